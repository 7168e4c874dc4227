//! Real game files, from the folder that `SOULSLIGHT_CORPUS` names.

use std::{fs, path::PathBuf};

/// Stormveil's bank of 216 lights.
pub const STORMVEIL: &str = "elden-ring/map/m10/m10_00_00_00/m10_00_00_00_0000.btl.dcx";

/// The path of the corpus's file or folder `name`.
pub fn corpus(name: &str) -> PathBuf {
    PathBuf::from(std::env::var_os("SOULSLIGHT_CORPUS").expect("SOULSLIGHT_CORPUS is set"))
        .join(name)
}

/// The bytes of the corpus's file `name`, as stored.
pub fn read(name: &str) -> Vec<u8> {
    fs::read(corpus(name)).unwrap()
}

/// Each file whose name has `ending`, with the SHA-256 of its unpacked bytes.
pub fn sources(ending: &str) -> Vec<(String, String)> {
    let table = fs::read_to_string(corpus("SOURCES.tsv")).unwrap();
    let rows = table.lines().map(|row| row.split('\t').collect::<Vec<_>>());
    let found: Vec<_> = rows
        .filter(|row| row[0].ends_with(ending))
        .map(|row| (row[0].into(), row[4].into()))
        .collect();
    assert!(!found.is_empty());
    found
}
