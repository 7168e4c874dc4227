//! Files and documents lose neither their own edits nor those of another program.

use std::{error::Error, fs, io, path::Path};

use soulslight_edit::ErrorKind;
use soulslight_formats::btl::{Bank, Light, Version};
use soulslight_game::{BankFile, Document, ExternalChange, GameFolder};
use soulslight_testkit::wall_game::{self, BANK};

fn bank(radius: f32) -> Bank {
    Bank::new(Version::ELDEN_RING, vec![Light { radius, ..Light::default() }])
}

/// As another program would.
fn write(path: &Path, radius: f32) {
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, bank(radius).to_bytes().unwrap()).unwrap();
}

fn radius(path: &Path) -> f32 {
    BankFile::open(path).unwrap().bank.lights[0].radius
}

#[test]
fn a_missing_file_gives_its_kind_its_path_and_the_systems_error() {
    let error = BankFile::open("no/such.btl").unwrap_err();
    assert_eq!(error.kind, ErrorKind::NotFound);
    assert_eq!(error.location.file.as_deref(), Some("no/such.btl".as_ref()));
    assert!(error.source().unwrap().is::<io::Error>());
}

#[test]
fn a_file_is_not_saved_over_what_another_program_saved_meanwhile() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.btl");
    write(&path, 8.0);
    let mut file = BankFile::open(&path).unwrap();
    for radius in [1.0, 2.0] {
        file.bank.lights[0].radius = radius;
        file.save(&path).unwrap();
    }
    write(&path, 3.0);
    assert_eq!(file.save(folder.path().join("./a.btl")).unwrap_err().kind, ErrorKind::Changed);
    assert_eq!(radius(&path), 3.0);
}

#[test]
fn a_document_follows_its_file_until_it_has_edits_of_its_own() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.btl");
    write(&path, 1.0);
    let mut document = Document::open(&path, GameFolder::default()).unwrap();
    write(&path, 2.0);
    assert!(document.reload() && !document.is_edited());

    document.history.change(bank(3.0), false);
    write(&path, 4.0);
    assert_eq!(document.save().unwrap_err().kind, ErrorKind::Changed);
    assert!(matches!(document.external_change(), Some(ExternalChange::Changed(_))));
    document.take_external_change();
    assert_eq!(document.bank().lights[0].radius, 4.0);

    document.history.undo();
    document.save().unwrap();
    assert_eq!([radius(&path), radius(&path.with_extension("btl.bak"))], [3.0, 4.0]);
}

#[test]
fn one_of_the_games_own_files_is_replaced_only_with_permission() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join(BANK);
    wall_game::write(folder.path());
    fs::write(folder.path().join("game/eldenring.exe"), []).unwrap();
    write(&path, 1.0);
    assert_eq!(BankFile::from(bank(2.0)).save(&path).unwrap_err().kind, ErrorKind::GameFile);

    let mut document = Document::new(bank(2.0));
    assert_eq!(document.save().unwrap_err().kind, ErrorKind::NoOutput);
    assert_eq!(document.save_as(&path).unwrap_err().kind, ErrorKind::GameFile);
    assert_eq!(radius(&path), 1.0);
    document.permit(&path);
    document.save_as(&path).unwrap();
    assert_eq!(radius(&path), 2.0);
}
