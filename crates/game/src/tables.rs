//! Finding a table of the game's parameters. Elden Ring's are encrypted, and we hold no key.

use std::path::{Path, PathBuf};

use soulslight_edit::{Error, ErrorKind, InFile, Result, Warning, WarningKind};
use soulslight_engine::Profile;
use soulslight_formats::{
    binder::{Binder, MAX_UNPACKED_SIZE},
    dcx::{self, Dcx},
    param::EffectTable,
};
use walkdir::WalkDir;

use crate::{GameFolder, files};

const SEKIRO_BINDER: &str = "param/gameparam/gameparam.parambnd";
const REGULATION: &str = "regulation.bin";
/// What WitchyBND unpacks the regulation into.
const UNPACKED: &str = "regulation-bin";
const HOW_TO_UNPACK: &str =
    "unpack it with WitchyBND, and keep the folder regulation-bin beside it";
/// The encryption's block, in bytes.
const BLOCK_SIZE: usize = 16;

/// A table's bytes, and what messages call it.
type Table = (Vec<u8>, PathBuf);

/// The table of the effects that `game` attaches to its models. If it is not there, the error says
/// how to supply it. If the game's own stands in for a mod's, that is added to `warnings`.
pub fn effect_table(
    folder: &GameFolder,
    game: &Profile,
    warnings: &mut Vec<Warning>,
) -> Result<EffectTable> {
    let (bytes, source) = if *game == Profile::SEKIRO {
        let path = folder.find(SEKIRO_BINDER).ok_or_else(|| {
            not_found(format!("the folder has no {SEKIRO_BINDER}.dcx; unpack it from the game"))
        })?;
        member(&files::open_binder(&path)?, &path, "ModelSfxParam.param")?
    } else {
        of_regulation(folder, "AssetModelSfxParam.param", warnings)?
    };
    EffectTable::parse(&bytes).in_file(&source)
}

fn of_regulation(folder: &GameFolder, name: &str, warnings: &mut Vec<Warning>) -> Result<Table> {
    let mut encrypted: Option<PathBuf> = None;
    for root in folder.roots() {
        let file = folder.find_under(root, REGULATION);
        let binder = file.as_deref().map(open_regulation).transpose()?.flatten();
        let table = match (file.as_deref().zip(binder), folder.find_under(root, UNPACKED)) {
            (Some((path, binder)), _) => member(&binder, path, name)?,
            (None, Some(unpacked)) => loose(&unpacked, name)?,
            (None, None) => {
                encrypted = encrypted.or(file);
                continue;
            }
        };
        warnings.extend(encrypted.map(|modded| {
            let message = format!("it is encrypted, so the game's own is used; {HOW_TO_UNPACK}");
            Warning::new(WarningKind::Approximated, message).in_file(&modded)
        }));
        return Ok(table);
    }
    Err(not_found(match encrypted {
        Some(path) => format!("{} is encrypted; {HOW_TO_UNPACK}", path.display()),
        None => format!("the folder has no {REGULATION}; copy the game's there, {HOW_TO_UNPACK}"),
    }))
}

/// `None` if the file is encrypted, which shows only in its length and its lack of a magic.
fn open_regulation(path: &Path) -> Result<Option<Binder>> {
    let mut bytes = files::read(path, MAX_UNPACKED_SIZE)?;
    if Dcx::matches(&bytes) {
        // Decrypting leaves the cipher's padding behind.
        bytes.truncate(dcx::declared_size(&bytes).in_file(path)?);
    } else if !Binder::matches(&bytes) && !bytes.is_empty() && bytes.len() % BLOCK_SIZE == 0 {
        return Ok(None);
    }
    Binder::open(Box::new(bytes)).map(Some).in_file(path)
}

fn member(binder: &Binder, path: &Path, name: &str) -> Result<Table> {
    let member = binder.members().iter().find(|member| member.is_named(name));
    let (member, source) = (member.ok_or_else(|| lacks(path, name))?, path.join(name));
    Ok((binder.read(member).in_file(&source)?, source))
}

/// The folders above a member differ between the regulation's versions.
fn loose(unpacked: &Path, name: &str) -> Result<Table> {
    let mut entries = WalkDir::new(unpacked).sort_by_file_name().into_iter().flatten();
    let entry = entries.find(|entry| entry.file_name().eq_ignore_ascii_case(name));
    let path = entry.ok_or_else(|| lacks(unpacked, name))?.into_path();
    Ok((files::read(&path, MAX_UNPACKED_SIZE)?, path))
}

fn lacks(path: &Path, name: &str) -> Error {
    Error::file(ErrorKind::NotFound, path, format!("it has no {name}"))
}

fn not_found(problem: String) -> Error {
    Error::new(ErrorKind::NotFound, problem)
}
