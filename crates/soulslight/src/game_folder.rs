//! An unpacked game, with a mod laid over it.

use std::{
    collections::{BTreeMap, HashMap},
    fs, io,
    path::{Component, Path, PathBuf},
    sync::{Arc, Mutex, PoisonError},
};

use crate::{Error, Result};

/// The folders at the top of either game that hold what we read.
const TOP_FOLDERS: [&str; 9] =
    ["map", "material", "mtd", "shader", "asset", "obj", "sfx", "parts", "chr"];
/// No file that we read lies deeper than `map/m10/m10_00_00_00/`.
const MAX_DEPTH: usize = 3;

/// A folder's entries by their names in lower case.
type Listing = BTreeMap<String, PathBuf>;

/// Finds the game's files by their paths from its top, in any letter case, the mod's first.
///
/// Each folder is listed once, so files that are added later are not seen.
#[derive(Debug, Default)]
pub struct GameFolder {
    mod_dir: Option<PathBuf>,
    game_dir: Option<PathBuf>,
    listings: Mutex<HashMap<PathBuf, Arc<Listing>>>,
}

impl GameFolder {
    /// A game, a mod, both or neither. `game_dir` may also be the folder that holds `Game`.
    pub fn new(game_dir: Option<&Path>, mod_dir: Option<&Path>) -> Result<Self> {
        // A mod folder is made when something is first saved into it.
        let mod_in_the_way = mod_dir.filter(|path| {
            path.exists()
                || !std::path::absolute(path)
                    .is_ok_and(|path| path.parent().is_some_and(Path::is_dir))
        });
        if let Some(wrong) =
            [game_dir, mod_in_the_way].into_iter().flatten().find(|path| !path.is_dir())
        {
            return Err(Error::file(wrong, "there is no such folder"));
        }
        let mut folder = Self { mod_dir: mod_dir.map(Path::to_owned), ..Self::default() };
        folder.game_dir = game_dir.map(|dir| {
            folder
                .listing(dir)
                .get("game")
                .filter(|inner| inner.is_dir())
                .map_or(dir, |inner| inner)
                .to_owned()
        });
        Ok(folder)
    }

    /// The same, where the game or mod folder that `file` lies in stands for one that is not given.
    pub fn around(file: &Path, game_dir: Option<&Path>, mod_dir: Option<&Path>) -> Result<Self> {
        let mut folder = Self::new(game_dir, mod_dir)?;
        let top = Self::split(file).map(|(top, _)| top).or(file.is_dir().then(|| file.to_owned()));
        if let Some(top) = top.filter(|_| file.exists() && folder.relative(file).is_none()) {
            if folder.game_dir.is_none() { &mut folder.game_dir } else { &mut folder.mod_dir }
                .get_or_insert(top);
        }
        Ok(folder)
    }

    /// The top of the game or mod folder that `file` seems to lie in, and its path from there.
    pub fn split(file: &Path) -> Option<(PathBuf, PathBuf)> {
        let file = std::path::absolute(file).ok()?;
        let is_top = |folder: &&Path| {
            folder
                .file_name()
                .is_some_and(|name| TOP_FOLDERS.iter().any(|top| name.eq_ignore_ascii_case(top)))
        };
        let top = file.ancestors().take(MAX_DEPTH + 1).find(is_top)?.parent()?;
        Some((top.to_owned(), file.strip_prefix(top).ok()?.to_owned()))
    }

    /// The path of `file` from the top of the mod or the game, if it is in either.
    pub fn relative(&self, file: &Path) -> Option<PathBuf> {
        let under = |whole: fn(&Path) -> io::Result<PathBuf>| {
            let file = whole(file).ok()?;
            self.roots()
                .find_map(|root| Some(file.strip_prefix(whole(root).ok()?).ok()?.to_owned()))
        };
        // A folder of the game may be a link to another disk.
        let as_written = || {
            under(|path| std::path::absolute(path)).filter(|it| {
                file.exists() && !it.components().any(|part| part == Component::ParentDir)
            })
        };
        under(|path| fs::canonicalize(path)).or_else(as_written)
    }

    /// The mod folder.
    pub fn mod_dir(&self) -> Option<&Path> {
        self.mod_dir.as_deref()
    }

    /// The game folder.
    pub fn game_dir(&self) -> Option<&Path> {
        self.game_dir.as_deref()
    }

    /// The mod folder and then the game folder.
    pub fn roots(&self) -> impl DoubleEndedIterator<Item = &Path> {
        self.mod_dir().into_iter().chain(self.game_dir())
    }

    /// The file at `relative`, such as `mtd/allmaterialbnd.mtdbnd`, with `.dcx` or without.
    pub fn find(&self, relative: &str) -> Option<PathBuf> {
        self.roots().find_map(|root| {
            self.find_under(root, &format!("{relative}.dcx"))
                .or_else(|| self.find_under(root, relative))
        })
    }

    /// What is at exactly `relative` under one root, but for letter case.
    pub fn find_under(&self, root: &Path, relative: &str) -> Option<PathBuf> {
        let mut parts = relative.split(['/', '\\']).filter(|part| !part.is_empty());
        parts.try_fold(root.to_owned(), |folder, part| {
            self.listing(&folder).get(&part.to_lowercase()).cloned()
        })
    }

    /// The files in the folder at `relative` whose names end in `ending` or that and `.dcx`, by name.
    pub fn list(&self, relative: &str, ending: &str) -> Vec<PathBuf> {
        let mut found = BTreeMap::new();
        for folder in self.roots().rev().filter_map(|root| self.find_under(root, relative)) {
            for (name, path) in self.listing(&folder).iter() {
                if let Some(stem) = name.strip_suffix(".dcx").unwrap_or(name).strip_suffix(ending) {
                    found.insert(stem.to_owned(), path.clone());
                }
            }
        }
        found.into_values().collect()
    }

    /// The error for a game that lacks `what`, which says so if it is still in its archives.
    pub(crate) fn lacks(&self, what: &str) -> Error {
        let packed = |root: &&Path| {
            ["data0.bhd", "data1.bhd"]
                .iter()
                .any(|archive| self.find_under(root, archive).is_some())
        };
        match (self.roots().find(packed), self.roots().last()) {
            (Some(root), _) => Error::file(
                root,
                format!(
                    "it has no {what}, because the game is still packed in its Data archives; unpack it with UXM Selective Unpacker first"
                ),
            ),
            (None, Some(root)) => Error::file(
                root,
                format!(
                    "it has no {what}; name the unpacked game's own folder, which holds its executable"
                ),
            ),
            (None, None) => Error::Request(format!(
                "there is nowhere to look for a {what}; name the unpacked game with --game-dir"
            )),
        }
    }

    fn listing(&self, folder: &Path) -> Arc<Listing> {
        let mut listings = self.listings.lock().unwrap_or_else(PoisonError::into_inner);
        let list = || {
            let entries = fs::read_dir(folder).into_iter().flatten().flatten();
            Arc::new(
                entries
                    .map(|entry| (entry.file_name().to_string_lossy().to_lowercase(), entry.path()))
                    .collect(),
            )
        };
        listings.entry(folder.to_owned()).or_insert_with(list).clone()
    }
}
