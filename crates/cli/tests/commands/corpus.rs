//! Real game files, from the folder that `SOULSLIGHT_CORPUS` names.

use sha2::{Digest, Sha256};
use soulslight_testkit::corpus::*;

use crate::support::*;

fn sha256(bytes: &[u8]) -> String {
    format!("{:x}", Sha256::digest(bytes))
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
}

#[test]
#[ignore = "needs SOULSLIGHT_CORPUS"]
fn stormveil_light_32_has_the_shadow_fields_that_were_read_back() {
    // The two recorded views stand about 32 m and 23 m from it.
    ["-90,20,15", "-99,22,15"].into_iter().for_each(check_light_32);
}

fn check_light_32(eye: &str) {
    let folder = Folder::new();
    folder.write("a.dcx", read(STORMVEIL));
    let camera = format!("--eye {eye} --target -122,22,15 --size 320x180");
    folder.run(&format!("render a.dcx {camera} --origin -88,16,16 --dump frame"));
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

#[test]
#[ignore = "needs SOULSLIGHT_CORPUS and a GPU adapter"]
fn a_real_asset_looks_the_same_on_both_back_ends() {
    let (folder, model) =
        (Folder::new(), corpus("elden-ring/asset/aeg/aeg230/aeg230_298.geombnd.dcx"));
    let [cpu, gpu] = ["cpu", "gpu"].map(|backend| {
        let line = format!("render --size 320x180 --backend {backend} -o {backend}.png");
        assert!(folder.command(&line).arg(&model).output().unwrap().status.success());
        folder.picture(&format!("{backend}.png"))
    });
    assert!(cpu.iter().filter(|&&value| value > 0.3).count() > 3000);
    let apart = cpu.iter().zip(gpu.iter()).filter(|(cpu, gpu)| (*cpu - *gpu).abs() > 0.05).count();
    assert!(apart < cpu.len() / 100, "{apart}");
}
