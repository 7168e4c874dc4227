//! Real game files. The counts of materials are from a census that an independent reader made.

use std::collections::HashSet;

use sha2::{Digest, Sha256};
use soulslight_formats::{
    binder::Binder, btl::Bank, dcx::Dcx, dds::Dds, flver::Flver, fxr, material::Definition,
    msb::Layout, tpf::Tpf,
};
use soulslight_testkit::corpus::*;

fn unpacked(name: &str) -> Vec<u8> {
    Dcx::parse(&read(name)).unwrap().unpack(1 << 30).unwrap()
}

fn sha256(bytes: &[u8]) -> String {
    format!("{:x}", Sha256::digest(bytes))
}

#[test]
#[ignore = "needs SOULSLIGHT_CORPUS"]
fn every_wrapper_unpacks_to_its_hash() {
    for (name, hash) in sources(".dcx") {
        assert_eq!(sha256(&unpacked(&name)), hash, "{name}");
    }
}

#[test]
#[ignore = "needs SOULSLIGHT_CORPUS"]
fn corrupt_oodle_streams_never_panic() {
    let mut rng = fastrand::Rng::with_seed(1);
    for name in [STORMVEIL, "sekiro/map/m11_00_00_00/m11_00_00_00_0002.btl.dcx"] {
        let refused = (0..300).filter(|_| {
            let mut bytes = read(name);
            let at = rng.usize(0x4C..bytes.len());
            bytes[at] ^= rng.u8(1..);
            // The format has no checksum, so some damage still reads as a bank.
            let unpacked = Dcx::parse(&bytes).and_then(|dcx| dcx.unpack(1 << 20));
            unpacked.and_then(|bytes| Bank::parse(&bytes)).is_err()
        });
        assert!(refused.count() > 50, "{name}");
    }
}

#[test]
#[ignore = "needs SOULSLIGHT_CORPUS"]
fn every_bank_writes_back_to_its_hash() {
    for (name, hash) in sources(".btl.dcx") {
        let bank = Bank::parse(&unpacked(&name)).unwrap();
        assert_eq!(sha256(&bank.to_bytes().unwrap()), hash, "{name}");
    }
}

#[test]
#[ignore = "needs SOULSLIGHT_CORPUS"]
fn stormveil_has_161_baked_lights_and_9_that_cast() {
    let lights = Bank::parse(&unpacked(STORMVEIL)).unwrap().lights;
    assert_eq!(lights.len(), 216);
    assert_eq!(lights.iter().filter(|light| light.baked.is_set()).count(), 161);
    let casters = (0..lights.len()).filter(|&at| lights[at].cast_shadows.is_set());
    assert_eq!(Vec::from_iter(casters), [26, 28, 31, 32, 35, 97, 133, 136, 137]);
}

#[test]
#[ignore = "needs SOULSLIGHT_CORPUS"]
fn all_20_298_materials_are_read_with_the_published_counts() {
    // Members, families, untidy files, then those with UV groups and with an alpha reference.
    for (name, expected) in [
        ("sekiro/mtd/allmaterialbnd.mtdbnd.dcx", [3170, 257, 83, 457, 3166]),
        ("elden-ring/material/allmaterial.matbinbnd.dcx", [15_103, 707, 1869, 14_424, 15_094]),
        ("elden-ring/material/allmaterial_dlc01.matbinbnd.dcx", [2025, 105, 455, 2017, 2025]),
    ] {
        let files = Binder::open(Box::new(read(name))).unwrap().map(|_, it| it.unwrap().to_vec());
        let all = Vec::from_iter(files.iter().map(|bytes| Definition::parse(bytes).unwrap()));
        let families: HashSet<String> = all.iter().map(Definition::family).collect();
        let untidy = all.iter().filter(|it| it.untidy).count();
        let with = |ending| {
            all.iter().filter(|it| it.parameters.iter().any(|it| it.name.ends_with(ending))).count()
        };
        let found = [all.len(), families.len(), untidy, with("-UVParam"), with("g_AlphaRef")];
        assert_eq!(found, expected, "{name}");
    }
}

#[test]
#[ignore = "needs SOULSLIGHT_CORPUS"]
fn every_model_has_triangles_and_unit_normals() {
    for (name, _) in [".geombnd.dcx", ".mapbnd.dcx"].into_iter().flat_map(sources) {
        let binder = Binder::open(Box::new(read(&name))).unwrap();
        // A shadow's stand-in, whose normals mean nothing, comes after the model.
        let member = binder.members().iter().find(|it| it.has_extension(".flver")).unwrap();
        let meshes = Flver::parse(&binder.read(member).unwrap()).unwrap().meshes;
        assert!(meshes.iter().any(|mesh| !mesh.triangles.is_empty()), "{name}");
        let normals = Vec::from_iter(meshes.iter().flat_map(|mesh| &mesh.vertices.normals));
        let unit = normals.iter().filter(|[x, y, z]| (x * x + y * y + z * z - 1.0).abs() < 0.05);
        assert!(unit.count() > normals.len() * 9 / 10, "{name}");
    }
}

/// From the head of a layout's sixth section. A section's last offset is that of the next.
fn parts_declared(bytes: &[u8]) -> usize {
    let word = |at: usize| u32::from_le_bytes(bytes[at..at + 4].try_into().unwrap()) as usize;
    let sixth = (0..5).fold(0x10, |at, _| word(at + 8 + 8 * word(at + 4)));
    word(sixth + 4) - 1
}

#[test]
#[ignore = "needs SOULSLIGHT_CORPUS"]
fn every_layout_has_the_parts_that_it_declares() {
    for (name, _) in sources(".msb.dcx") {
        let bytes = unpacked(&name);
        let layout = Layout::parse(&bytes);
        if name.starts_with("dark-souls-3") {
            assert!(layout.is_err(), "{name} is another game's");
            continue;
        }
        let layout = layout.unwrap();
        assert_eq!(layout.is_sekiro, name.starts_with("sekiro"));
        assert_eq!(layout.parts.len(), parts_declared(&bytes), "{name}");
        let is_empty_tile = name.ends_with("m60_32_41_00.msb.dcx");
        assert!(
            if is_empty_tile { layout.parts.is_empty() } else { layout.parts.len() > 100 },
            "{name}"
        );
    }
}

#[test]
#[ignore = "needs SOULSLIGHT_CORPUS"]
fn every_texture_is_filled_by_its_levels() {
    for (name, _) in sources(".tpf.dcx") {
        for (texture, bytes) in Tpf::parse(&unpacked(&name)).unwrap().0 {
            let end = Dds::parse(bytes).unwrap().levels.last().unwrap().1.as_ptr_range().end;
            assert_eq!(end, bytes.as_ptr_range().end, "{texture}'s levels fill its file");
        }
    }
}

#[test]
#[ignore = "needs SOULSLIGHT_CORPUS"]
fn every_effect_has_the_id_of_its_name() {
    let mut effects: Vec<_> =
        sources(".fxr").into_iter().map(|(name, _)| (read(&name), name)).collect();
    for (name, _) in sources(".ffxbnd.dcx") {
        let binder = Binder::open(Box::new(unpacked(&name))).unwrap();
        let members = binder.members().iter().filter(|member| member.has_extension(".fxr"));
        effects.extend(members.map(|it| (binder.read(it).unwrap(), it.name.to_string())));
    }
    let mut lights = 0;
    for (bytes, name) in effects {
        let effect = fxr::Effect::parse(&bytes).unwrap();
        assert!(name.ends_with(&format!("f{:09}.fxr", effect.id)), "{name}");
        lights +=
            effect.contents.iter().filter(|it| matches!(it.1, fxr::Content::Light(_))).count();
    }
    assert!(lights > 0);
}
