//! An unpacked game, with a mod laid over it.

mod banks;

use std::{
    collections::{BTreeMap, HashMap},
    fs, io,
    path::{Component, Path, PathBuf},
    sync::{Arc, Mutex, PoisonError},
};

use soulslight_engine::Profile;

use soulslight_edit::{Error, ErrorKind, Result};

use crate::{files, install};
pub(crate) use banks::{is_bank_in_any_form, is_folder, named_bank};

/// A folder's entries by their names in lower case.
type Listing = BTreeMap<String, PathBuf>;

/// Finds the game's files by their paths from its top, in any letter case, the mod's first.
///
/// Each folder is listed once, so files that are added later are not seen.
#[derive(Debug, Default)]
pub struct GameFolder {
    mod_dir: Option<PathBuf>,
    game_dir: Option<PathBuf>,
    /// Whether `game_dir` is only the folder that an input lies in, which could as well be a mod.
    game_is_guessed: bool,
    mod_is_new: bool,
    listings: Mutex<HashMap<PathBuf, Arc<Listing>>>,
}

impl GameFolder {
    /// A game, a mod, both or neither. `game_dir` may also be the folder that holds `Game`.
    ///
    /// It is an error if either is not what it is named as, or if they are of different games.
    pub fn new(game_dir: Option<&Path>, mod_dir: Option<&Path>) -> Result<Self> {
        Self::open(None, game_dir, mod_dir, false)
    }

    /// As [`GameFolder::new`], but the game or mod folder that `file` lies in stands for one that
    /// is not given.
    pub fn around(file: &Path, game_dir: Option<&Path>, mod_dir: Option<&Path>) -> Result<Self> {
        Self::open(Some(file), game_dir, mod_dir, false)
    }

    /// As [`GameFolder::around`], but `mod_dir` may be a new mod, which the first save starts.
    pub fn for_writing(
        file: &Path,
        game_dir: Option<&Path>,
        mod_dir: Option<&Path>,
    ) -> Result<Self> {
        Self::open(Some(file), game_dir, mod_dir, true)
    }

    fn open(
        file: Option<&Path>,
        game_dir: Option<&Path>,
        mod_dir: Option<&Path>,
        may_start_mod: bool,
    ) -> Result<Self> {
        let mut folder = Self {
            game_dir: game_dir.map(install::game_root).transpose()?,
            mod_is_new: mod_dir.map_or(Ok(false), |dir| install::check_mod(dir, may_start_mod))?,
            mod_dir: mod_dir.map(Path::to_owned),
            ..Self::default()
        };
        if let Some(file) = file.filter(|file| file.exists()) {
            folder.take_in(file);
        }
        let Some((mod_dir, game_dir)) = folder.mod_dir().zip(folder.game_dir()) else {
            return Ok(folder);
        };
        if files::real_path(mod_dir) == files::real_path(game_dir) {
            return Err(Error::file(
                ErrorKind::WrongFolder,
                mod_dir,
                "it is the game's own folder, not a mod's",
            ));
        }
        match (install::game_of(mod_dir), install::game_of(game_dir)) {
            (Some(modded), Some(game)) if modded != game => {
                let (game, mod_dir, modded) = (game.name, mod_dir.display(), modded.name);
                Err(Error::file(
                    ErrorKind::WrongFolder,
                    game_dir,
                    format!("it holds {game}, and {mod_dir} is a mod of {modded}"),
                ))
            }
            _ => Ok(folder),
        }
    }

    /// Takes the folder that `file` lies in for the game or the mod, if that is not given.
    fn take_in(&mut self, file: &Path) {
        let top = install::split(file).map(|(top, _)| top);
        let Some(top) = top.or_else(|| std::path::absolute(file).ok().filter(|it| it.is_dir()))
        else {
            return;
        };
        let is_install = install::is_install(&top);
        if self.game_dir.is_none() && !is_install {
            self.game_dir = install::install_above(&top);
        }
        if self.roots().any(|root| files::real_path(root).starts_with(files::real_path(&top)))
            && !is_install
            || self.relative(file).is_some()
        {
            return;
        }
        if self.game_dir.is_none() {
            self.game_is_guessed = !is_install && self.mod_dir.is_none();
            self.game_dir = Some(top);
        } else if self.mod_dir.is_none() && !is_install {
            self.mod_dir = Some(top);
        }
    }

    /// Whether the mod folder has no files of a mod yet.
    pub fn mod_is_new(&self) -> bool {
        self.mod_is_new
    }

    /// The game that the folders are for, if what they hold shows that.
    pub fn game(&self) -> Option<&'static Profile> {
        self.roots().rev().find_map(install::game_of)
    }

    /// Whether `path` is one of the game's own banks, or would be if it were there.
    pub fn is_game_file(&self, path: &Path) -> bool {
        let own = self.known_game_dir().map(files::real_path);
        install::lies_in_game(path, |top| {
            install::is_install(top) || Some(files::real_path(top)) == own
        })
    }

    /// The game folder, unless it could as well be a mod.
    pub(crate) fn known_game_dir(&self) -> Option<&Path> {
        self.game_dir().filter(|_| !self.game_is_guessed)
    }

    /// Makes it see the files that have come and gone since it listed their folders.
    pub fn refresh(&self) {
        self.listings.lock().unwrap_or_else(PoisonError::into_inner).clear();
    }

    /// The path of `file` from the top of the mod or the game, if it is in either.
    pub fn relative(&self, file: &Path) -> Option<PathBuf> {
        let under = |whole: fn(&Path) -> io::Result<PathBuf>| {
            let file = whole(file).ok()?;
            // A folder such as `Game/mod` lies in the game's, and is no part of it.
            let top = install::split(&file).map(|(top, _)| top);
            let top = top.unwrap_or_else(|| file.clone());
            let is_own = |root: &PathBuf| root.starts_with(&top);
            let roots = self.roots().filter_map(|root| whole(root).ok()).filter(is_own);
            roots.into_iter().find_map(|root| Some(file.strip_prefix(root).ok()?.to_owned()))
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

    /// The file that the game would load for `relative`, such as `mtd/allmaterialbnd.mtdbnd`, with
    /// `.dcx` or without.
    pub fn find(&self, relative: &str) -> Option<PathBuf> {
        let modded = self.mod_dir().and_then(|root| self.find_packed_or_not(root, relative));
        modded.filter(|path| self.is_served(path)).or_else(|| self.find_in_game(relative))
    }

    /// The game's own file for `relative`, with `.dcx` or without.
    pub fn find_in_game(&self, relative: &str) -> Option<PathBuf> {
        self.find_packed_or_not(self.game_dir()?, relative)
    }

    fn find_packed_or_not(&self, root: &Path, relative: &str) -> Option<PathBuf> {
        self.find_under(root, &format!("{relative}.dcx"))
            .or_else(|| self.find_under(root, relative))
    }

    /// Whether a mod loader would give the game this file of a mod. It does so only under the
    /// game's exact name, which ends in `.dcx` for all that we read but split binders.
    pub(crate) fn is_served(&self, path: &Path) -> bool {
        let is_loose_in_game = || {
            let relative = install::split(path)?.1;
            let own =
                self.find_packed_or_not(self.known_game_dir()?, &relative.to_string_lossy())?;
            Some(!files::name_ends_with(&own, ".dcx"))
        };
        [".dcx", "bhd", "bdt"].iter().any(|ending| files::name_ends_with(path, ending))
            || is_loose_in_game() == Some(true)
    }

    /// What is at exactly `relative` under one root, but for letter case.
    pub fn find_under(&self, root: &Path, relative: &str) -> Option<PathBuf> {
        let mut parts = relative.split(['/', '\\']).filter(|part| !part.is_empty());
        parts.try_fold(root.to_owned(), |folder, part| {
            self.listing(&folder).get(&part.to_lowercase()).cloned()
        })
    }

    /// The files in the folder at `relative` whose names end in `ending` or that and `.dcx`, by
    /// name.
    pub fn list(&self, relative: &str, ending: &str) -> Vec<PathBuf> {
        let mut found = BTreeMap::new();
        for root in self.roots().rev() {
            let Some(folder) = self.find_under(root, relative) else { continue };
            for (name, path) in self.listing(&folder).iter() {
                if let Some(stem) = name.strip_suffix(".dcx").unwrap_or(name).strip_suffix(ending)
                    && (Some(root) == self.game_dir() || self.is_served(path))
                {
                    found.insert(stem.to_owned(), path.clone());
                }
            }
        }
        found.into_values().collect()
    }

    /// The names in the folder at `relative` of the mod and of the game, in lower case.
    pub(crate) fn names_in(&self, relative: &str) -> Vec<String> {
        let folders = self.roots().filter_map(|root| self.find_under(root, relative));
        folders.flat_map(|folder| Vec::from_iter(self.listing(&folder).keys().cloned())).collect()
    }

    /// The error for a game that has none of a kind of thing, such as no map at all.
    pub(crate) fn lacks(&self, what: &str) -> Error {
        match self.roots().last() {
            Some(root) if install::has_archives(root) => install::still_packed(root, what),
            Some(root) => {
                let advice = "name the unpacked game's own folder, which holds its executable";
                Error::file(ErrorKind::WrongFolder, root, format!("it has no {what}; {advice}"))
            }
            None => {
                let problem = format!("there is no game folder to look for a {what} in");
                Error::new(ErrorKind::NoGameFolder, problem)
            }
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
