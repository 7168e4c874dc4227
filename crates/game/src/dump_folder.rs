//! Writing buffers into a folder without replacing someone else's, such as a real capture's.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
};

use serde::{Deserialize, Serialize};

use soulslight_edit::{Error, ErrorKind, Result};

use crate::{
    batch::{Batch, Expected},
    files,
};

const MANIFEST: &str = "written-by-soulslight.json";
const VERSION: u32 = 1;
/// More than the largest light target takes.
const MAX_FILE_SIZE: usize = 1 << 30;

/// The files that we have written into a folder, each with the CRC-32 of what we wrote.
#[derive(Serialize, Deserialize, Default)]
struct Manifest {
    version: u32,
    files: BTreeMap<String, u32>,
}

/// A set of files that is being written into one folder.
pub struct DumpFolder {
    folder: PathBuf,
    manifest: Manifest,
    batch: Batch,
}

impl DumpFolder {
    /// Refuses a folder that has a file of one of these `names` which is not as we wrote it.
    pub fn open(folder: &Path, names: &[impl AsRef<str>]) -> Result<Self> {
        let manifest = files::read(&folder.join(MANIFEST), 1 << 20).ok();
        let manifest: Manifest =
            manifest.and_then(|bytes| serde_json::from_slice(&bytes).ok()).unwrap_or_default();
        for name in names.iter().map(AsRef::as_ref).filter(|name| folder.join(name).exists()) {
            let path = folder.join(name);
            let is_ours = match manifest.files.get(name) {
                Some(&sum) => crc32fast::hash(&files::read(&path, MAX_FILE_SIZE)?) == sum,
                None => false,
            };
            if !is_ours {
                let problem = "soulslight did not write it, so it may be a real capture; dump \
                               into another folder, or delete it first";
                return Err(Error::file(ErrorKind::WouldLoseWork, &path, problem));
            }
        }
        Ok(Self { folder: folder.to_owned(), manifest, batch: Batch::default() })
    }

    /// Prepares the file called `name`.
    pub fn add(&mut self, name: &str, bytes: &[u8]) -> Result<()> {
        self.manifest.files.insert(name.into(), crc32fast::hash(bytes));
        let path = self.folder.join(name);
        self.batch.add(&path, bytes, Expected::Anything, &path)
    }

    /// Puts the files in their places.
    pub fn finish(mut self) -> Result<()> {
        let path = self.folder.join(MANIFEST);
        let text = serde_json::to_vec_pretty(&Manifest { version: VERSION, ..self.manifest });
        self.batch.add(&path, &text.expect("its keys are strings"), Expected::Anything, &path)?;
        self.batch.commit()
    }
}
