//! A bank that is being edited: its history, and how it stands to its file.

use std::{
    collections::VecDeque,
    path::{Path, PathBuf},
    sync::Arc,
};

use soulslight_formats::btl::Bank;

use crate::{
    BankFile, DEMO, Error, GameFolder, Options, Preview, Result, SaveOptions, Saved,
    bank_folder::named_bank,
    batch::Expected,
    edit::{Finding, lint},
};

/// The most lights that all the steps of a history hold between them: about 500 MB.
const HISTORY_LIGHTS: usize = 2_000_000;

/// How a document's file differs from what was last read from it or saved to it.
#[derive(Debug, Clone)]
pub enum Outside {
    /// Another program saved this while there were unsaved edits.
    Changed(Arc<Bank>),
    /// It cannot be read, for this reason.
    Broken(String),
}

/// A bank with undo, which loses neither its own edits nor those of another program.
#[derive(Debug)]
pub struct Document {
    path: Option<PathBuf>,
    folder: GameFolder,
    /// Whether the user has named the very file to save into, so that the mod folder has no say.
    is_named: bool,
    /// The game's file that the user has agreed to replace.
    permitted: Option<PathBuf>,
    /// What the file last held, and how.
    saved: BankFile,
    bank: Arc<Bank>,
    opened: Arc<Bank>,
    own: Option<Arc<Bank>>,
    earlier: VecDeque<Arc<Bank>>,
    later: Vec<Arc<Bank>>,
    outside: Option<Outside>,
}

fn same(a: &Bank, b: &Bank) -> bool {
    (a.version, a.layout, a.lights.len()) == (b.version, b.layout, b.lights.len())
        && a.lights.iter().zip(&b.lights).all(|(a, b)| a.same(b))
}

impl Document {
    /// The bank of a `preview` that was opened with `options`. The demo and a rig have no file.
    pub fn of(preview: &Preview, options: &Options) -> Result<Self> {
        let (game_dir, mod_dir) = (options.game_dir.as_deref(), options.mod_dir.as_deref());
        let folder = GameFolder::for_writing(preview.path(), game_dir, mod_dir)?;
        let file = Some(preview.path()).filter(|path| path.as_os_str() != DEMO && path.is_file());
        let saved = file.map_or_else(|| Ok(preview.bank().clone().into()), BankFile::open)?;
        let new = || Some(folder.new_bank(named_bank(preview.path())?)?.0);
        let path = file.map(Path::to_owned).or_else(new);
        let bank = Arc::new(saved.bank.clone());
        let own = match &path {
            Some(path) => match folder.shipped_bank(path)? {
                None if folder.is_game_file(path) => Some(bank.clone()),
                shipped => shipped.map(Arc::new),
            },
            None => None,
        };
        Ok(Self {
            path,
            folder,
            is_named: false,
            permitted: None,
            saved,
            opened: bank.clone(),
            bank,
            own,
            earlier: VecDeque::new(),
            later: Vec::new(),
            outside: None,
        })
    }

    /// The bank as edited, in its own frame. Each change makes a new `Arc`.
    pub fn bank(&self) -> &Arc<Bank> {
        &self.bank
    }

    /// The file that it was last read from or saved to.
    pub fn path(&self) -> Option<&Path> {
        self.path.as_deref()
    }

    /// The file that [`Document::save`] writes: the mod's, for a file of a game with a mod over it.
    pub fn destination(&self) -> Option<PathBuf> {
        let path = self.path()?;
        // Files come and go while a document is open.
        self.folder.refresh();
        let in_mod = self.folder.destination_of(path).ok().filter(|_| !self.is_named);
        Some(in_mod.unwrap_or_else(|| path.to_owned()))
    }

    /// The mod folder, if the first save will start a new mod there.
    pub fn new_mod(&self) -> Option<&Path> {
        self.folder.mod_dir().filter(|_| self.folder.mod_is_new())
    }

    /// The game's own copy of the bank, if this is a mod's.
    pub fn own(&self) -> Option<&Arc<Bank>> {
        self.own.as_ref()
    }

    /// What to compare it with: the game's own copy, or else the bank as it was opened.
    pub fn before(&self) -> &Arc<Bank> {
        self.own().unwrap_or(&self.opened)
    }

    /// What `check` finds in it.
    pub fn findings(&self) -> Vec<Finding> {
        match &self.path {
            Some(path) => self.folder.findings(path, &self.bank, self.own.as_deref()),
            None => lint(&self.bank, None),
        }
    }

    /// Whether it differs from what was last read or saved.
    pub fn is_edited(&self) -> bool {
        !same(&self.bank, &self.saved.bank)
    }

    /// What [`Document::reload`] last found in its way.
    pub fn outside(&self) -> Option<&Outside> {
        self.outside.as_ref()
    }

    /// Puts `bank` in its place as one step of history, or as more of the last step if it
    /// `continues` that. Returns whether anything changed.
    pub fn change(&mut self, bank: Bank, continues: bool) -> bool {
        if same(&bank, &self.bank) {
            return false;
        }
        let old = std::mem::replace(&mut self.bank, Arc::new(bank));
        self.later.clear();
        if !continues {
            let steps = (HISTORY_LIGHTS / old.lights.len().max(1)).max(1);
            self.earlier.push_back(old);
            self.earlier.drain(..self.earlier.len().saturating_sub(steps));
        }
        true
    }

    /// Whether there is a step to undo, and whether there is one to redo.
    pub fn has_steps(&self) -> [bool; 2] {
        [!self.earlier.is_empty(), !self.later.is_empty()]
    }

    /// Goes back one step, if there is one.
    pub fn undo(&mut self) {
        if let Some(bank) = self.earlier.pop_back() {
            self.later.push(std::mem::replace(&mut self.bank, bank));
        }
    }

    /// Goes forward one step, if there is one.
    pub fn redo(&mut self) {
        if let Some(bank) = self.later.pop() {
            self.earlier.push_back(std::mem::replace(&mut self.bank, bank));
        }
    }

    /// Reads the file again, and returns whether it took a new bank from it, as a step that can be
    /// undone. With unsaved edits or a broken file it takes nothing: see [`Document::outside`].
    pub fn reload(&mut self) -> bool {
        // A map's first bank has a path before it has a file.
        let read = self.path.clone().filter(|path| path.exists() || self.saved.source.is_some());
        let Some(path) = self.destination().filter(|to| to.exists()).or(read) else {
            return false;
        };
        self.outside = None;
        match BankFile::open(&path) {
            Err(error) => self.outside = Some(Outside::Broken(error.to_string())),
            // Only its comments can have changed.
            Ok(file) if same(&file.bank, &self.saved.bank) => self.saved = file,
            Ok(file) if self.is_edited() && !same(&file.bank, &self.bank) => {
                self.outside = Some(Outside::Changed(Arc::new(file.bank)));
            }
            Ok(file) => {
                (self.path, self.saved) = (Some(path), file);
                return self.change(self.saved.bank.clone(), false);
            }
        }
        false
    }

    /// Takes the bank of [`Outside::Changed`] in place of the edits, as a step that can be undone.
    pub fn take_outside(&mut self) {
        if let Some(Outside::Changed(bank)) =
            self.outside.take_if(|it| matches!(it, Outside::Changed(_)))
        {
            self.saved.bank = Bank::clone(&bank);
            self.change(Arc::unwrap_or_clone(bank), false);
        }
    }

    /// Saves to [`Document::destination`], unless another program has changed what is there, or it
    /// is one of the game's own files and that was not [permitted](Document::permit).
    pub fn save(&mut self) -> Result<Saved> {
        self.reload();
        let path = self.file_to_save()?;
        if self.outside.is_some() && path.exists() {
            return Err(Error::Changed { path });
        }
        if self.saved.recall(&path).is_none() {
            self.saved.remember(&path, Expected::Absent);
        }
        self.write(path, false)
    }

    /// Saves to [`Document::destination`], whatever another program has made of it.
    pub fn overwrite(&mut self) -> Result<Saved> {
        self.write(self.file_to_save()?, true)
    }

    /// Saves in the form that `path` names. That is its file from then on.
    pub fn save_as(&mut self, path: &Path) -> Result<Saved> {
        let saved = self.write(path.to_owned(), false)?;
        self.is_named = true;
        Ok(saved)
    }

    /// Lets later saves replace `path`, which is one of the game's own files.
    pub fn permit(&mut self, path: &Path) {
        self.permitted = Some(path.to_owned());
    }

    fn file_to_save(&self) -> Result<PathBuf> {
        self.destination()
            .ok_or_else(|| Error::Request("this bank has no file yet; name one".into()))
    }

    fn write(&mut self, path: PathBuf, overwrite: bool) -> Result<Saved> {
        let in_place = self.permitted.as_ref() == Some(&path);
        if !in_place && self.folder.is_game_file(&path) {
            return Err(Error::GameFile { path });
        }
        let file = self.saved.with_bank(Bank::clone(&self.bank));
        let saved = file.save_with(&path, SaveOptions { in_place, overwrite })?;
        (self.path, self.saved, self.outside) = (Some(path), file, None);
        Ok(saved)
    }
}
