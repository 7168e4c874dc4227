//! Converting a bank's file to another form or version, and merging two edits of one.

use std::path::Path;

use soulslight_formats::btl::Version;

use soulslight_edit::{
    Diff, Error, ErrorKind, Merged, Result, Warning, WarningKind, change_version, gltf, merge,
    text::comments::{Comment, CommentChanges, Place, renumbered},
    words::counted,
};

use crate::{
    BankFile, Form, SaveOptions, Saved,
    bank_file::{Lineage, commit},
    files,
};

/// Saves the bank at `input` as `output`, in another `version` if one is given. It returns what was
/// saved, and a warning for each thing that the new version loses or that a glTF file brings in.
///
/// With no `output` it writes the bank's [twin](BankFile::twin_of), unless that is newer than
/// `input` and has other lights.
pub fn convert(
    input: &Path,
    output: Option<&Path>,
    version: Option<Version>,
    options: SaveOptions,
) -> Result<(Saved, Vec<Warning>)> {
    let file = BankFile::open(input)?;
    let (bank, mut notes) = change_version(&file.bank, version.unwrap_or(file.bank.version));
    let converted = file.with_bank(bank);
    let twin = converted.twin_of(input);
    if output.is_none() && !is_older(&twin, input) {
        let diff = BankFile::open(&twin).map(|twin| Diff::new(&twin.bank, &converted.bank));
        if let Some(diff) = diff.ok().filter(|diff| !diff.is_empty()) {
            let (input, changes) = (input.display(), diff.tally());
            let problem = format!(
                "it is newer than {input} and differs, so replacing it would lose edits \
                 ({changes}); convert the other way, or name it as the output to replace it"
            );
            return Err(Error::file(ErrorKind::WouldLoseWork, &twin, problem));
        }
    }
    let save = || converted.save_with(output.unwrap_or(&twin), options);
    let (saved, new) = rayon::join(save, || new_lights(&file));
    notes.extend(new);
    Ok((saved?, notes))
}

/// About the lights of a glTF file that did not come from a bank, such as Blender's own lamp.
fn new_lights(file: &BankFile) -> Option<Warning> {
    let (_, bytes) =
        file.source.as_ref().filter(|_| matches!(file.form, Form::Gltf | Form::Glb))?;
    let new = gltf::lights::new_lights(bytes).ok().filter(|new| !new.is_empty())?;
    let names = Vec::from_iter(new.iter().take(8).map(|name| format!("{name:?}"))).join(", ");
    let message =
        format!("it has {} that the bank did not have: {names}", counted(new.len(), "light"));
    Some(Warning::new(WarningKind::NewLights, message))
}

/// False also where a coarse clock cannot tell.
fn is_older(one: &Path, other: &Path) -> bool {
    let modified = |path: &Path| path.metadata().and_then(|it| it.modified()).ok();
    modified(one).zip(modified(other)).is_some_and(|(one, other)| one < other)
}

/// [Merges](merge) the banks at `ours` and `theirs`, which both began as `base`, and saves
/// the result as `output`. The comments and notes of both sides are merged too.
pub fn merge_files(
    base: &Path,
    ours: &Path,
    theirs: &Path,
    output: &Path,
    options: SaveOptions,
) -> Result<(Merged, Saved)> {
    if base.metadata().is_ok_and(|base| base.is_file() && base.len() == 0) {
        let problem = "the base is empty, as git gives it when both sides added the file; merge \
                       them with the game's own bank as the base";
        return Err(Error::file(ErrorKind::Malformed, base, problem));
    }
    // Git names its scratch copy as our side and as the output.
    let is_scratch =
        Form::named_by(output).is_none() && files::real_path(output) == files::real_path(ours);
    let (base, ours, theirs) =
        (BankFile::open(base)?, BankFile::open(ours)?, BankFile::open(theirs)?);
    let merged = merge(&base.bank, &ours.bank, &theirs.bank)?;
    let comments = |form| match theirs.form == form {
        true => their_comments(&base, &theirs, &merged, form),
        false => CommentChanges::default(),
    };
    let matching = Some(&merged.ours.to_merged);
    let file = ours.with_bank(merged.bank.clone());
    let pending =
        file.prepare(output, options, Lineage { matching, comments: Some(&comments), is_scratch })?;
    let saved = commit(vec![(&file, pending)])?.remove(0);
    Ok((merged, saved))
}

/// What `theirs` did to the comments of `base`, by the indices of the merged bank.
fn their_comments(
    base: &BankFile,
    theirs: &BankFile,
    merged: &Merged,
    form: Form,
) -> CommentChanges {
    let before = renumbered(base.comments(form), &merged.theirs.from_base.new_of_old);
    let CommentChanges { added, removed } =
        CommentChanges::between(&before, &theirs.comments(form));
    let places = &merged.theirs.to_merged.new_of_old;
    // A new comment on a light that we removed is kept, at the end.
    let placed = |comment: Comment| match comment.light.map(|light| places[light]) {
        Some(None) => Comment { light: None, place: Place::End, ..comment },
        light => Comment { light: light.flatten(), ..comment },
    };
    CommentChanges {
        added: added.into_iter().map(placed).collect(),
        removed: renumbered(removed, places),
    }
}
