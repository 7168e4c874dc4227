//! A bank that is being edited, and how it stands to its file.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use soulslight_edit::{Error, ErrorKind, Finding, History, Result, lint};
use soulslight_formats::btl::Bank;

use crate::{
    BankFile, DEMO, GameFolder, SaveOptions, Saved, bank_findings,
    batch::{Expected, changed},
    folder::named_bank,
    install,
};

/// How a document's file differs from what was last read from it or saved to it.
#[derive(Debug, Clone)]
pub enum ExternalChange {
    /// Another program saved this bank while the document had unsaved edits.
    Changed(Arc<Bank>),
    /// The file cannot be read, for this reason.
    Broken(Error),
}

/// An open bank with undo, which loses neither its own edits nor those of another program.
#[derive(Debug)]
pub struct Document {
    /// The bank as it is edited, in its own frame, with its earlier states.
    pub history: History,
    path: Option<PathBuf>,
    folder: GameFolder,
    /// Whether the user has named the very file to save into, so that the mod folder has no say.
    is_named: bool,
    /// The game's file that the user has agreed to replace.
    permitted: Option<PathBuf>,
    /// What the file last held, and how.
    saved: BankFile,
    opened: Arc<Bank>,
    own: Option<Arc<Bank>>,
    external_change: Option<ExternalChange>,
}

impl Document {
    /// A document for a bank that has no file yet.
    pub fn new(bank: Bank) -> Self {
        Self::of(bank.into(), None, GameFolder::default())
    }

    /// Opens the bank that `path` stands for in `folder`: a file, a map's name, or the demo. A map
    /// that has no bank gets an empty one.
    pub fn open(path: &Path, folder: GameFolder) -> Result<Self> {
        let absent = named_bank(path).filter(|&name| folder.find_bank(name).is_none());
        let (path, file) = match absent.and_then(|name| folder.new_bank(name)) {
            Some((path, bank)) => (path, bank.into()),
            None => {
                let path = folder.source_of(path)?;
                (path.clone(), BankFile::open(path)?)
            }
        };
        let own = match folder.shipped_bank(&path)? {
            None if folder.is_game_file(&path) => Some(file.bank.clone()),
            shipped => shipped,
        };
        let path = Some(path).filter(|path| path.as_os_str() != DEMO);
        Ok(Self { own: own.map(Arc::new), ..Self::of(file, path, folder) })
    }

    fn of(saved: BankFile, path: Option<PathBuf>, folder: GameFolder) -> Self {
        let opened = Arc::new(saved.bank.clone());
        Self {
            history: History::new(opened.clone()),
            path,
            folder,
            is_named: false,
            permitted: None,
            saved,
            opened,
            own: None,
            external_change: None,
        }
    }

    /// The bank as it is edited, in its own frame. Each change makes a new `Arc`.
    pub fn bank(&self) -> &Arc<Bank> {
        self.history.bank()
    }

    /// The file that the bank was last read from or saved to.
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

    /// The game's own copy of the bank, if that is known.
    pub fn own(&self) -> Option<&Arc<Bank>> {
        self.own.as_ref()
    }

    /// The bank to compare the edits with: the game's own copy, or else the bank as it was opened.
    pub fn before(&self) -> &Arc<Bank> {
        self.own().unwrap_or(&self.opened)
    }

    /// What a check finds in the bank as it is edited.
    pub fn findings(&self) -> Vec<Finding> {
        match &self.path {
            Some(path) => bank_findings(&self.folder, path, self.bank(), self.own.as_deref()),
            None => lint(self.bank(), None),
        }
    }

    /// Whether the bank differs from what was last read or saved.
    pub fn is_edited(&self) -> bool {
        !self.bank().same_lights(&self.saved.bank)
    }

    /// What [`Document::reload`] last found in its way.
    pub fn external_change(&self) -> Option<&ExternalChange> {
        self.external_change.as_ref()
    }

    /// Reads the file again, and returns whether it took a new bank from it, as a step that can be
    /// undone. With unsaved edits or a broken file it takes nothing, and sets
    /// [`Document::external_change`].
    pub fn reload(&mut self) -> bool {
        // A map's first bank has a path before it has a file.
        let read = self.path.clone().filter(|path| path.exists() || self.saved.source.is_some());
        let Some(path) = self.destination().filter(|to| to.exists()).or(read) else {
            return false;
        };
        self.external_change = None;
        match BankFile::open(&path) {
            Err(error) => self.external_change = Some(ExternalChange::Broken(error)),
            // Only its comments can have changed.
            Ok(file) if file.bank.same_lights(&self.saved.bank) => self.saved = file,
            Ok(file) if self.is_edited() && !file.bank.same_lights(self.bank()) => {
                self.external_change = Some(ExternalChange::Changed(Arc::new(file.bank)));
            }
            Ok(file) => {
                self.path = Some(path);
                self.saved = file;
                return self.history.change(self.saved.bank.clone(), false);
            }
        }
        false
    }

    /// Takes the bank that another program saved in place of the edits, as a step that can be
    /// undone.
    pub fn take_external_change(&mut self) {
        let change = self.external_change.take_if(|it| matches!(it, ExternalChange::Changed(_)));
        if let Some(ExternalChange::Changed(bank)) = change {
            self.saved.bank = Bank::clone(&bank);
            self.history.change(Arc::unwrap_or_clone(bank), false);
        }
    }

    /// Saves to [`Document::destination`], unless another program has changed what is there, or it
    /// is one of the game's own files and that was not [permitted](Document::permit).
    pub fn save(&mut self) -> Result<Saved> {
        self.reload();
        let path = self.file_to_save()?;
        if self.external_change.is_some() && path.exists() {
            return Err(changed(&path));
        }
        if self.saved.recall(&path).is_none() {
            self.saved.remember(&path, Expected::Absent);
        }
        self.write(path, false)
    }

    /// Saves to [`Document::destination`], whatever another program has made of that file.
    pub fn overwrite(&mut self) -> Result<Saved> {
        self.write(self.file_to_save()?, true)
    }

    /// Saves in the form that `path` names. That is the document's file from then on.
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
            .ok_or_else(|| Error::new(ErrorKind::NoOutput, "this bank has no file yet"))
    }

    fn write(&mut self, path: PathBuf, overwrite: bool) -> Result<Saved> {
        let in_place = self.permitted.as_ref() == Some(&path);
        if !in_place && self.folder.is_game_file(&path) {
            return Err(install::game_file(&path));
        }
        let file = self.saved.with_bank(Bank::clone(self.bank()));
        let saved = file.save_with(&path, SaveOptions { in_place, overwrite })?;
        self.path = Some(path);
        self.saved = file;
        self.external_change = None;
        Ok(saved)
    }
}
