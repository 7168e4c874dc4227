//! Banks in a game or a mod folder: which to read, and where to write.

use std::{
    collections::{BTreeSet, HashSet},
    path::{Path, PathBuf},
};

use soulslight_engine::Profile;
use soulslight_formats::btl::Bank;

use soulslight_edit::{Error, ErrorKind, InFile, Result, spelling};

use super::GameFolder;
use crate::{
    BankFile, BankName, Clue, DEMO, Form, MAX_BANK_SIZE, MapName, files, identify_game, install,
};

/// Whether this is the name of a bank in one of the game's own forms. Backups' names are not.
pub(crate) fn is_bank(path: &Path) -> bool {
    files::name_ends_with(path, ".btl") || files::name_ends_with(path, ".btl.dcx")
}

impl GameFolder {
    /// The file that the game would load in place of `path`: the mod's, if it has one. A map's name
    /// stands for its bank 0000, and `m10_00_00_00_0001` for another.
    pub fn source_of(&self, path: &Path) -> Result<PathBuf> {
        if let Some(name) = named_bank(path) {
            return self.find_bank(name).ok_or_else(|| self.no_bank(name));
        }
        let modded = self.twin_under(self.mod_dir(), path).filter(|_| !path.is_dir());
        Ok(modded.unwrap_or_else(|| path.to_owned()))
    }

    /// The file that the game would load for the bank called `name`.
    pub fn find_bank(&self, name: BankName) -> Option<PathBuf> {
        let found = Profile::ALL.into_iter().find_map(|game| self.find(&name.path_in(game)));
        // A map's folder may have been copied out of the game.
        found.or_else(|| self.find_in_game(&format!("{name}.btl"))).or_else(|| {
            let folder = self.mod_dir().filter(|dir| dir.ends_with(name.map.to_string()))?;
            self.find_under(folder, &format!("{name}.btl.dcx"))
        })
    }

    /// Whether the mod or the game has the layout or the folder of `map`.
    pub fn has_map(&self, map: MapName) -> bool {
        self.find(&map.layout()).is_some()
            || Profile::ALL.iter().any(|game| !self.names_in(&map.folder_in(game)).is_empty())
    }

    /// The error for a bank that neither the mod nor the game has.
    pub fn no_bank(&self, BankName { map, number }: BankName) -> Error {
        if self.has_map(map) {
            return Error::new(ErrorKind::NoBank, format!("{map} has no bank {number:04}"));
        }
        let areas = self.names_in("map").into_iter().filter(|name| name.len() == 3);
        let places = areas
            .map(|area| format!("map/{area}"))
            .chain(["map", "map/mapstudio"].map(String::from));
        let names = places.flat_map(|place| self.names_in(&place));
        let maps = BTreeSet::from_iter(
            names.filter_map(|it| Some(MapName::at_start_of(&it)?.to_string())),
        );
        match spelling::nearest(&map.to_string(), maps.iter().map(String::as_str), 3) {
            near if near.is_empty() => self.lacks(&format!("map {map}")),
            near => Error::new(
                ErrorKind::NotFound,
                format!("there is no map {map}; the nearest are {}", near.join(", ")),
            ),
        }
    }

    /// The bank that the game shipped in the place of the one at `path`, if that is known. It is
    /// empty for a bank that the mod adds to one of the game's maps.
    pub fn shipped_bank(&self, path: &Path) -> Result<Option<Bank>> {
        let name = BankName::of_file(path);
        let by_place = || {
            let relative = install::split(path)?.1.to_string_lossy().to_lowercase();
            self.find_in_game(&relative[..relative.rfind(".btl")? + ".btl".len()])
        };
        let own = match self.known_game_dir() {
            _ if self.is_game_file(path) && path.exists() => Some(path.to_owned()),
            Some(_) => by_place().or_else(|| self.own_bank(name?)),
            None => return Ok(None),
        };
        let Some(own) = own else {
            let has_map = |name: BankName| self.find_in_game(&name.map.layout());
            let game = self.game().filter(|_| name.and_then(has_map).is_some());
            return Ok(game.map(|game| Bank::new(game.bank_version, Vec::new())));
        };
        // Editors keep the original beside a file that they change in place.
        match BankFile::open(files::with_ending(&own, ".bak")) {
            Ok(original) => Ok(Some(original.bank)),
            Err(_) if files::real_path(&own) == files::real_path(path) => Ok(None),
            Err(_) => Ok(Some(BankFile::open(own)?.bank)),
        }
    }

    /// The bank that the baked light came from, for the bank at `path`: the shipped one, or else
    /// the original that the first save kept beside it.
    pub fn bank_as_baked(&self, path: &Path) -> Result<Option<Bank>> {
        let original = || {
            let bytes = files::read(&files::with_ending(path, ".bak"), MAX_BANK_SIZE).ok()?;
            Some(BankFile::from_bytes(&bytes, path).ok()?.bank)
        };
        Ok(self.shipped_bank(path)?.or_else(original))
    }

    /// The game's own file for the bank called `name`.
    pub fn own_bank(&self, name: BankName) -> Option<PathBuf> {
        Profile::ALL.into_iter().find_map(|game| self.find_in_game(&name.path_in(game)))
    }

    /// A loose `.btl` in the mod that stands where the bank at `path` would, and is not served.
    pub fn unserved_twin_of(&self, path: &Path) -> Option<PathBuf> {
        let (top, relative) = install::split(path)?;
        let relative = relative.to_string_lossy().to_lowercase();
        let root = self.mod_dir().or(Some(&*top).filter(|_| !self.is_game_file(path)))?;
        let loose = relative.strip_suffix(".dcx").unwrap_or(&relative);
        let is_shadowed = self.find_under(root, &format!("{loose}.dcx")).is_some();
        self.find_under(root, loose)
            .filter(|it| is_bank(it) && !self.is_served(it) && (!is_shadowed || loose == relative))
    }

    fn twin_under(&self, root: Option<&Path>, path: &Path) -> Option<PathBuf> {
        self.find_under(root?, &self.relative(path)?.to_string_lossy())
    }

    /// Where a change to the file at `path` is saved: in the mod folder, if there is one.
    pub fn destination_of(&self, path: &Path) -> Result<PathBuf> {
        let Some(mod_dir) = self.mod_dir() else { return Ok(path.to_owned()) };
        let relative = self.relative(path).ok_or_else(|| {
            let problem = "it is in neither the game nor the mod folder, so its place in the mod \
                           is not known";
            Error::file(ErrorKind::WrongFolder, path, problem)
        })?;
        let destination = self.place_under(mod_dir, &relative);
        let own = self.twin_under(self.game_dir(), path).map(|own| files::real_path(&own));
        if own.is_some_and(|own| own == files::real_path(&destination)) {
            let problem = "it is a link to the game's own file; replace the link with a copy";
            return Err(Error::file(ErrorKind::WouldLoseWork, &destination, problem));
        }
        Ok(destination)
    }

    /// Where the bank called `name` is saved if it is a new one, and an empty bank for it. `None`
    /// if there is no such map, or if its game is not known.
    pub fn new_bank(&self, name: BankName) -> Option<(PathBuf, Bank)> {
        let layout = self.find(&name.map.layout()).and_then(|path| files::read_layout(&path).ok());
        let of_layout = || identify_game(Clue::Layout(layout.as_ref()?), None);
        let game = of_layout().or_else(|| self.game()).filter(|_| self.has_map(name.map))?;
        let path =
            self.place_under(self.roots().next()?, format!("{}.dcx", name.path_in(game)).as_ref());
        Some((path, Bank::new(game.bank_version, Vec::new())))
    }

    /// `relative` under `root`, where the folders that are there keep their own letter case.
    fn place_under(&self, root: &Path, relative: &Path) -> PathBuf {
        relative.iter().fold(root.to_owned(), |folder, part| {
            self.find_under(&folder, &part.to_string_lossy()).unwrap_or_else(|| folder.join(part))
        })
    }

    /// The bank at `path`, or every bank under that folder, each as the game would load it.
    pub fn banks(&self, path: &Path) -> Result<Vec<PathBuf>> {
        self.files(path, is_bank)
    }

    /// The file at `path`, or those under that folder that are `wanted`, the mod's in place of the
    /// game's.
    pub(crate) fn files(&self, path: &Path, wanted: fn(&Path) -> bool) -> Result<Vec<PathBuf>> {
        if !is_folder(path) {
            return Ok(vec![self.source_of(path)?]);
        }
        let mut found = Vec::new();
        for root in std::iter::once(path.to_owned())
            .chain(self.twin_under(self.mod_dir(), path).filter(|it| it.exists()))
        {
            let game = self.known_game_dir().map(files::real_path);
            let is_game = game == Some(files::real_path(&root));
            // The other folders in a game's are mods and tools.
            let is_own = |entry: &walkdir::DirEntry| {
                !is_game || entry.depth() != 1 || install::is_top_folder(entry.path())
            };
            for entry in
                walkdir::WalkDir::new(&root).follow_links(true).into_iter().filter_entry(is_own)
            {
                match entry {
                    Ok(entry) if entry.file_type().is_file() && wanted(entry.path()) => {
                        found.push(self.source_of(entry.path())?)
                    }
                    Err(error) if error.depth() == 0 => {
                        return Err(std::io::Error::from(error)).in_file(&root);
                    }
                    // A bank that cannot be looked at is named when it is opened.
                    Err(error) => {
                        found.extend(error.path().filter(|path| is_bank(path)).map(Path::to_owned))
                    }
                    Ok(_) => {}
                }
            }
        }
        // One file can be reached by two ways, and must not be edited twice.
        let mut seen = HashSet::new();
        found.sort();
        found.retain(|file| seen.insert(files::real_path(file)));
        if found.is_empty() {
            return Err(Error::file(
                ErrorKind::NotFound,
                path,
                "there is no .btl or .btl.dcx under it",
            ));
        }
        Ok(found)
    }
}

/// The bank that `path` is the bare name of. That wins over a folder of the same name, which
/// `./m10_00_00_00` names.
pub(crate) fn named_bank(path: &Path) -> Option<BankName> {
    BankName::parse(path.to_str()?).filter(|_| !path.is_file())
}

/// Whether `path` stands for all the banks under a folder.
pub(crate) fn is_folder(path: &Path) -> bool {
    path.is_dir() && path.as_os_str() != DEMO && named_bank(path).is_none()
}

/// Whether the file at `path` is meant to be a bank, in any form, even if it is a broken one. Mods
/// also hold settings and tables as TOML, JSON and CSV.
pub(crate) fn is_bank_in_any_form(path: &Path) -> bool {
    let Some(form) = Form::named_by(path).filter(|form| !form.is_binary()) else {
        return is_bank(path);
    };
    let is_twin = is_bank(&path.with_extension(""));
    is_twin
        || files::read(path, MAX_BANK_SIZE).is_ok_and(|bytes| {
            let says = |words: &[&str]| {
                let start = encoding_rs::UTF_8.decode(&bytes[..bytes.len().min(1 << 20)]).0;
                let start = start.to_lowercase().replace(' ', "");
                words.iter().all(|word| start.contains(word))
            };
            match form {
                Form::Toml if says(&["[[light"]) => true,
                Form::Json if says(&["\"version\"", "\"lights\":["]) => true,
                Form::Csv if says(&["version", "radius", "position"]) => true,
                Form::Gltf | Form::Glb => says(&["\"soulslight_"]),
                _ => BankFile::from_bytes(&bytes, path).is_ok_and(|it| !it.bank.lights.is_empty()),
            }
        })
}
