//! Telling what a folder is: a game, a mod, or a slip of the hand.

use std::{
    fs,
    path::{Path, PathBuf},
};

use soulslight_engine::Profile;

use soulslight_edit::{Error, ErrorKind, Result};

use crate::{MapName, files};

/// The folders at the top of either game that hold what we read.
const TOP_FOLDERS: [&str; 11] =
    ["map", "material", "mtd", "shader", "asset", "obj", "sfx", "parts", "chr", "param", "other"];
/// What else a mod may have at its top.
const OTHER_TOP_NAMES: [&str; 14] = [
    "regulation.bin",
    "regulation-bin",
    "action",
    "cutscene",
    "event",
    "expression",
    "facegen",
    "font",
    "menu",
    "movie",
    "msg",
    "script",
    "sd",
    "sound",
];
/// No file that we read lies deeper than `map/m10/m10_00_00_00/`.
const MAX_DEPTH: usize = 3;
/// A game has its first archives even once it is unpacked, and a mod never has them.
const ARCHIVES: [&str; 2] = ["data0.bhd", "data1.bhd"];
/// The programs of the games that have light banks.
const PROGRAMS: [&str; 6] = [
    "eldenring.exe",
    "sekiro.exe",
    "nightreign.exe",
    "armoredcore6.exe",
    "darksoulsiii.exe",
    "darksoulsii.exe",
];

/// The names in `folder`, in lower case, with their paths.
fn entries(folder: &Path) -> impl Iterator<Item = (String, PathBuf)> + use<> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    entries.map(|entry| (entry.file_name().to_string_lossy().to_lowercase(), entry.path()))
}

fn has_any(folder: &Path, names: &[&str]) -> bool {
    entries(folder).any(|(name, _)| names.contains(&&*name))
}

fn child(folder: &Path, name: &str) -> Option<PathBuf> {
    entries(folder).find(|entry| entry.0 == name).map(|entry| entry.1)
}

/// Whether `path` has the name of a folder at the top of a game.
pub(crate) fn is_top_folder(path: &Path) -> bool {
    path.file_name()
        .is_some_and(|name| TOP_FOLDERS.iter().any(|top| name.eq_ignore_ascii_case(top)))
}

/// The top of the game or mod folder that `file` seems to lie in, and its path from there.
pub(crate) fn split(file: &Path) -> Option<(PathBuf, PathBuf)> {
    let file = std::path::absolute(file).ok()?;
    let top = file.ancestors().take(MAX_DEPTH + 1).find(|it| is_top_folder(it))?.parent()?;
    Some((top.to_owned(), file.strip_prefix(top).ok()?.to_owned()))
}

/// Whether a game is installed in `folder`, as its program or its archives show.
pub(crate) fn is_install(folder: &Path) -> bool {
    entries(folder).any(|(name, _)| PROGRAMS.contains(&&*name) || ARCHIVES.contains(&&*name))
}

/// Whether `folder` has the archives that a game ships in.
pub(crate) fn has_archives(folder: &Path) -> bool {
    has_any(folder, &ARCHIVES)
}

/// The unpacked game that the mod at `top` lies inside, as `Game/mod` does.
pub(crate) fn install_above(top: &Path) -> Option<PathBuf> {
    let found = top.ancestors().skip(1).take(MAX_DEPTH).find(|it| is_install(it))?;
    has_any(found, &TOP_FOLDERS).then(|| found.to_owned())
}

/// Whether `path` is a bank's place among the game's own files, in a folder that `is_game`. A text
/// form beside one is the user's.
pub(crate) fn lies_in_game(path: &Path, is_game: impl Fn(&Path) -> bool) -> bool {
    [path, &files::real_path(path)].into_iter().any(|path| {
        (files::name_ends_with(path, ".dcx") || files::name_ends_with(path, ".btl"))
            && split(path).is_some_and(|(top, _)| is_game(&top))
    })
}

/// The error for a save that would replace one of the game's own files.
pub(crate) fn game_file(path: &Path) -> Error {
    Error::file(ErrorKind::GameFile, path, "it is one of the game's own files")
}

/// Whether `path` is one of an installed game's own files.
pub(crate) fn is_game_file(path: &Path) -> bool {
    lies_in_game(path, is_install)
}

/// The game that the folder of a game or a mod is for, if what it holds shows that.
pub(crate) fn game_of(root: &Path) -> Option<&'static Profile> {
    let is_map = |(name, _): (String, PathBuf)| MapName::at_start_of(&name).is_some();
    let maps = || child(root, "map").into_iter().flat_map(|map| entries(&map));
    let has_areas = || {
        maps().any(|(name, area)| {
            name.len() == 3 && entries(&area).any(|it| it.1.is_dir() && is_map(it))
        })
    };
    let sole = |elden_ring: bool, sekiro: bool| match (elden_ring, sekiro) {
        (true, false) => Some(&Profile::ELDEN_RING),
        (false, true) => Some(&Profile::SEKIRO),
        _ => None,
    };
    if has_any(root, &PROGRAMS) {
        return sole(has_any(root, &["eldenring.exe"]), has_any(root, &["sekiro.exe"]));
    }
    sole(
        has_any(root, &["material", "asset"]) || has_areas(),
        has_any(root, &["obj"]) || maps().any(is_map),
    )
}

/// The folder of the game that `given` names: itself, or the `Game` in it.
pub(crate) fn game_root(given: &Path) -> Result<PathBuf> {
    if !given.is_dir() {
        return Err(Error::file(ErrorKind::NotFound, given, "there is no such folder"));
    }
    let root = child(given, "game").filter(|inner| inner.is_dir()).unwrap_or(given.to_owned());
    if has_any(&root, &TOP_FOLDERS) {
        Ok(root)
    } else if is_install(&root) {
        Err(still_packed(&root, "folder such as map"))
    } else {
        let advice = "name the unpacked game's own folder, which holds its executable";
        Err(Error::file(ErrorKind::WrongFolder, given, format!("it holds no game; {advice}")))
    }
}

/// The error for a game that lacks `what` because that has not been unpacked.
pub(crate) fn still_packed(root: &Path, what: &str) -> Error {
    let cause = "because the game is still packed in its Data archives";
    Error::file(
        ErrorKind::WrongFolder,
        root,
        format!("it has no {what}, {cause}; unpack it with UXM Selective Unpacker first"),
    )
}

fn holds_mod(folder: &Path) -> bool {
    has_any(folder, &TOP_FOLDERS) || has_any(folder, &OTHER_TOP_NAMES)
}

/// Checks that `given` is a mod's folder. It returns true if it has no mod's files yet, which only
/// a caller that `may_start` one accepts, unless the folder is there and empty.
pub(crate) fn check_mod(given: &Path, may_start: bool) -> Result<bool> {
    let refuse = |problem: String| Err(Error::file(ErrorKind::WrongFolder, given, problem));
    let whole = files::real_path(given);
    if !given.is_dir() {
        let can_be_made = !given.exists() && whole.parent().is_some_and(Path::is_dir);
        return if may_start && can_be_made {
            Ok(true)
        } else {
            refuse("there is no such folder".into())
        };
    }
    if is_install(given) {
        return refuse("it is the game's own folder, not a mod's".into());
    }
    if holds_mod(given) {
        return Ok(false);
    }
    let mut visible = Vec::from_iter(entries(given).filter(|(name, _)| !name.starts_with('.')));
    visible.sort();
    if let Some((_, inner)) = visible.iter().find(|(_, inner)| holds_mod(inner)) {
        return refuse(format!("it is not a mod's own folder; is {} meant?", inner.display()));
    }
    if let Some((top, _)) = split(&whole).filter(|_| !visible.is_empty()) {
        return refuse(format!("it is a part of a mod or a game; is {} meant?", top.display()));
    }
    if may_start || visible.is_empty() {
        Ok(true)
    } else {
        refuse("it holds none of a mod's folders, such as map or material".into())
    }
}
