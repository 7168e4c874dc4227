use soulslight::formats::{
    btl::{Bank, Version},
    dcx::Header,
};

use crate::support::*;

fn bank() -> Vec<u8> {
    Bank::new(Version::SEKIRO, vec![lamp()]).to_bytes().unwrap()
}

fn with(mut bytes: Vec<u8>, at: usize, value: &[u8]) -> Vec<u8> {
    bytes[at..at + value.len()].copy_from_slice(value);
    bytes
}

#[test]
fn every_truncation_of_a_bank() {
    let folder = Folder::new();
    for bytes in [bank(), Header::DEFLATE.pack(&bank()).unwrap()] {
        for length in 0..bytes.len() {
            folder.write("cut.btl", &bytes[..length]);
            folder.refuses("show cut.btl", &["cut.btl", "cut short"]);
        }
    }
}

#[test]
fn each_kind_of_damage_gets_one_line_from_every_command() {
    let packed = Header::DEFLATE.pack(&bank()).unwrap();
    let kraken = with(packed.clone(), 0x28, b"KRAK");
    let body_length = (packed.len() - 0x4C - 6) as u8;
    let cases = [
        (with(bank(), 8, &[0xFF; 4]), "4294967295 lights"),
        (with(bank(), 4, &[17]), "the version is 17"),
        (with(packed.clone(), 0x1C, &[0xFF; 4]), "the limit is"),
        (with(packed.clone(), 0x1C, &[0, 0, 0, 9]), "more than the declared 9"),
        (with(packed, 0x28, b"EDGE"), "EDGE"),
        (with(kraken, 0x4C, &[0x8C, 6, 0, 0, body_length]), "corrupt"),
        (b"name,radius\n".to_vec(), "not a light bank"),
    ];
    let folder = Folder::new();
    for (bytes, cause) in cases {
        folder.write("bad.dcx", bytes);
        for line in [
            "show bad.dcx",
            "render bad.dcx",
            "explain bad.dcx --light 0",
            "convert bad.dcx out.btl",
        ] {
            folder.refuses(line, &["bad.dcx", cause]);
        }
    }
    assert!(!folder.path("out.btl").exists() && !folder.path("bad.png").exists());
}

#[test]
fn requests_that_cannot_be_met() {
    let folder = Folder::new();
    folder.write("old.btl", with(bank(), 4, &[6]));
    folder.write("bad.glb", "glTF");
    for (line, cause) in [
        ("render none.btl", "none.btl"),
        ("render old.btl", "--game"),
        ("render --scene bad.glb", "bad.glb"),
        ("render -o a.jpg", ".png or .exr"),
        ("render --size 0x5", "0x5"),
        ("render --size 16000x16000", "pixels in all"),
        ("render --fov 180", "field of view"),
        ("render --exposure -1", "not stops"),
        ("render --eye -1,2,3 --target -1,2,3", "move one"),
        ("render --size 8x8 -o old.btl/a.png", "cannot be written"),
        ("explain demo --light 9999", "no light 9999"),
        ("explain demo --pixel 1920,0", "1919,1079"),
    ] {
        folder.refuses(line, &[cause]);
    }
    folder.run("render old.btl --game sekiro --size 8x8");
}

#[test]
#[cfg(target_os = "linux")]
fn input_past_the_limits_is_refused_in_little_memory() {
    let folder = Folder::new();
    for name in ["a.toml", "a.glb", "a.msb", "a.flver"] {
        std::fs::File::create(folder.path(name)).unwrap().set_len(3 << 30).unwrap();
    }
    let packed = soulslight::formats::dcx::Header::DEFLATE.pack(&bank()).unwrap();
    folder.write("a.btl.dcx", with(packed.clone(), 0x1C, &[0x40]));
    folder.write("a.matbinbnd.dcx", with(packed, 0x1C, &[0xF0]));
    for line in [
        "show a.toml",
        "render --scene a.glb",
        "show a.msb",
        "render a.flver",
        "show a.btl.dcx",
        "show a.matbinbnd.dcx",
    ] {
        let capped = format!("ulimit -v 262144 && exec \"$0\" {line}");
        let mut shell = std::process::Command::new("sh");
        shell.args(["-c", &capped, env!("CARGO_BIN_EXE_soulslight")]).current_dir(folder.path("."));
        let output = shell.output().unwrap();
        let said = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.code() == Some(2) && said.contains("limit"), "`{line}` said: {said}");
    }
}

#[test]
fn a_lone_path_to_nothing_is_named_as_a_file() {
    Folder::new().refuses("absent.btl", &["absent.btl", "os error 2"]);
}
