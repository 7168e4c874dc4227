//! Real game files, from the folder that `SOULSLIGHT_CORPUS` names.

use std::{fs, path::PathBuf};

use sha2::{Digest, Sha256};
use soulslight::{BankFile, formats::dcx::Dcx};

use crate::support::*;

pub const STORMVEIL: &str = "elden-ring/map/m10/m10_00_00_00/m10_00_00_00_0000.btl.dcx";

pub fn corpus(name: &str) -> PathBuf {
    PathBuf::from(std::env::var_os("SOULSLIGHT_CORPUS").expect("SOULSLIGHT_CORPUS is set"))
        .join(name)
}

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

fn sha256(bytes: &[u8]) -> String {
    format!("{:x}", Sha256::digest(bytes))
}

#[test]
#[ignore = "needs SOULSLIGHT_CORPUS"]
fn every_wrapper_unpacks_to_its_hash() {
    for (name, hash) in sources(".dcx") {
        assert_eq!(
            sha256(&Dcx::parse(&read(&name)).unwrap().unpack(1 << 30).unwrap()),
            hash,
            "{name}"
        );
    }
}

#[test]
#[ignore = "needs SOULSLIGHT_CORPUS"]
fn every_bank_round_trips_and_is_drawn() {
    for (name, hash) in sources(".btl.dcx") {
        let folder = Folder::new();
        folder.write("a.btl.dcx", read(&name));
        folder.run("convert a.btl.dcx b.btl");
        let told = folder.run("convert a.btl.dcx c.btl.dcx").1;
        folder.run("convert c.btl.dcx d.btl");
        assert_eq!(
            [sha256(&folder.read("b.btl")), sha256(&folder.read("d.btl"))],
            [&*hash; 2],
            "{name}"
        );
        let was_deflate = name.starts_with("dark-souls-3");
        assert_eq!(told.contains("as DFLT"), !was_deflate);
        assert_eq!(folder.read("c.btl.dcx")[..0x1C], read(&name)[..0x1C], "{name}");

        folder.run(&format!(
            "render b.btl --size 160x90 {}",
            if was_deflate { "--game sekiro" } else { "" }
        ));
        assert!(
            folder.picture("b.png").iter().filter(|&&value| value > 0.3).count() > 100,
            "{name}"
        );
    }
}

#[test]
#[ignore = "needs SOULSLIGHT_CORPUS"]
fn stormveil_lists_lights_32_and_116_but_not_35_and_127() {
    let folder = Folder::new();
    folder.write("a.dcx", read(STORMVEIL));
    let gate = "--eye -90,20,15 --target -122,22,15 --size 320x180";
    let explain = |light| folder.json(&format!("explain a.dcx {gate} --light {light}"));
    assert_eq!(
        [32, 116, 35, 127].map(|light| explain(light)["listed"].clone()),
        [true, true, false, false]
    );
    assert!([35, 127].iter().all(|&light| explain(light)["drawn_as_baked"] == true));
    for (channel, expected) in [0.4429066, 0.2491350, 0.1107266, 2.0].into_iter().enumerate() {
        assert_near(&explain(32)["record"]["diffuse"][channel], expected);
    }

    let lights = BankFile::open(corpus(STORMVEIL)).unwrap().bank.lights;
    let casters: Vec<usize> =
        (0..lights.len()).filter(|&at| lights[at].cast_shadows.is_set()).collect();
    assert_eq!(
        (lights.len(), lights.iter().filter(|light| light.baked.is_set()).count()),
        (216, 161)
    );
    assert_eq!(casters, [26, 28, 31, 32, 35, 97, 133, 136, 137]);
}

#[test]
#[ignore = "needs SOULSLIGHT_CORPUS"]
fn corrupt_oodle_streams_never_panic() {
    let mut rng = fastrand::Rng::with_seed(1);
    let folder = Folder::new();
    for name in [STORMVEIL, "sekiro/map/m11_00_00_00/m11_00_00_00_0002.btl.dcx"] {
        let mut refused = 0;
        for _ in 0..300 {
            let mut bytes = read(name);
            let at = rng.usize(0x4C..bytes.len());
            bytes[at] ^= rng.u8(1..);
            folder.write("a.dcx", &bytes);
            // The format has no checksum, so some damage still reads as a bank.
            if BankFile::from_bytes(&bytes, name.as_ref()).is_err() {
                folder.refuses("show a.dcx", &["a.dcx"]);
                refused += 1;
            }
        }
        assert!(refused > 50);
    }
}

#[test]
#[ignore = "needs SOULSLIGHT_CORPUS"]
fn stormveil_light_32_has_the_shadow_fields_that_were_read_back() {
    let folder = Folder::new();
    folder.write("a.dcx", read(STORMVEIL));
    folder.run("render a.dcx --eye -110,24,10 --target -122,22,15 --size 320x180 --origin -88,16,16 --dump frame");
    let frame: serde_json::Value =
        serde_json::from_slice(&folder.read("frame/frame.json")).unwrap();
    let at = frame["points"]
        .as_array()
        .unwrap()
        .iter()
        .position(|record| record["light"] == 32)
        .unwrap();
    let words: Vec<f32> = folder.read("frame/points.bin")[208 * at..][..208]
        .as_chunks()
        .0
        .iter()
        .map(|&word| f32::from_le_bytes(word))
        .collect();

    let (near, far) = (0.008_f32, 8.0_f32);
    assert_eq!(
        (words[16], &words[20..24]),
        (1.0, &[far / (far - near), -near * far / (far - near), 0.0, 1.0][..])
    );
    assert_eq!(format!("{:.3?}", &words[24..28]), "[-34.254, 8.079, -0.550, 1.000]");
    let centers =
        [[32.0, 32.0], [160.0, 32.0], [32.0, 160.0], [160.0, 160.0], [288.0, 32.0], [416.0, 32.0]];
    assert_eq!(
        &words[28..],
        centers.map(|[x, y]| [29.0, -29.0, x, y].map(|texels: f32| texels / 4096.0)).as_flattened()
    );
    folder.run("verify frame --bank a.dcx");
}
