//! The corpus's layouts, models, textures and effects.

use soulslight::{
    BankFile,
    formats::{binder::Binder, dcx::Dcx, dds::Dds, flver::Flver, fxr, msb::Layout, tpf::Tpf},
    glam::Vec3,
    maps::{Map, Model},
};

use crate::{corpus::*, support::*};

fn unpacked(name: &str) -> Vec<u8> {
    Dcx::parse(&read(name)).unwrap().unpack(1 << 30).unwrap()
}

/// From the head of a layout's sixth section. A section's last offset is that of the next.
fn parts_declared(bytes: &[u8]) -> usize {
    let word = |at: usize| u32::from_le_bytes(bytes[at..at + 4].try_into().unwrap()) as usize;
    let sixth = (0..5).fold(0x10, |at, _| word(at + 8 + 8 * word(at + 4)));
    word(sixth + 4) - 1
}

#[test]
#[ignore = "needs SOULSLIGHT_CORPUS"]
fn every_layout_texture_and_effect_is_read() {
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
    for (name, _) in sources(".tpf.dcx") {
        for (texture, bytes) in Tpf::parse(&unpacked(&name)).unwrap().0 {
            let end = Dds::parse(bytes).unwrap().levels.last().unwrap().1.as_ptr_range().end;
            assert_eq!(end, bytes.as_ptr_range().end, "{texture}'s levels fill its file");
        }
    }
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

#[test]
#[ignore = "needs SOULSLIGHT_CORPUS"]
fn posed_vertices_lie_within_the_stored_bounds() {
    // The one loose model is a mod's, whose editor left the old box round a longer blade.
    assert_eq!(Model::open(&corpus("loose/WP_A_0300.flver")).unwrap().meshes().count(), 1);
    for (name, _) in [".geombnd.dcx", ".mapbnd.dcx"].into_iter().flat_map(sources) {
        let model = Model::open(&corpus(&name)).unwrap();
        let vertices = model.meshes().flat_map(|mesh| &mesh.vertices().positions);
        let farthest = vertices.map(|&it| model.bounds.distance_squared(it)).reduce(f32::max);
        assert!(farthest.unwrap() < 1e-4, "{name}: {farthest:?}");
    }
}

#[test]
#[ignore = "needs SOULSLIGHT_CORPUS"]
fn sekiros_offsets_bring_lights_to_the_parts() {
    for (map, offset) in
        [("m10_00_00_00", [0.0, -800.0, 0.0, 0.0]), ("m11_00_00_00", [90.0, 3.0, -40.0, 20.0])]
    {
        let layout =
            Layout::parse(&unpacked(&format!("sekiro/map/mapstudio/{map}.msb.dcx"))).unwrap();
        assert_eq!(layout.map_offset, Some(offset));
        let bank =
            BankFile::open(corpus(&format!("sekiro/map/{map}/{map}_0000.btl.dcx"))).unwrap().bank;
        let median = |offset| {
            let nearest = |light: &soulslight::formats::btl::Light| {
                let light = Map::bank_to_world(offset).transform_point3(light.position.into());
                layout
                    .parts
                    .iter()
                    .map(|part| Vec3::from(part.position).distance(light))
                    .fold(f32::MAX, f32::min)
            };
            let mut distances: Vec<f32> = bank.lights.iter().map(nearest).collect();
            distances.sort_by(f32::total_cmp);
            distances[distances.len() / 2]
        };
        assert!(median(offset) < 6.0 && median([0.0; 4]) > 6.0, "{map}: {}", median(offset));
    }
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

#[test]
#[ignore = "needs SOULSLIGHT_CORPUS"]
fn a_model_read_in_parts_is_the_model_read_whole() {
    let mut skipped = 0;
    for (name, _) in [".geombnd.dcx", ".mapbnd.dcx"].into_iter().flat_map(sources) {
        let (whole, binder) = (unpacked(&name), Binder::open(Box::new(read(&name))).unwrap());
        for member in binder.members().iter().filter(|member| member.has_extension(".flver")) {
            let (whole, mut scratch) = (&whole[member.range.clone()], Vec::new());
            let tables = binder.start_of(member, Flver::data_offset(whole).unwrap()).unwrap();
            let parts = binder
                .read_parts(member, &Flver::parts_read(&tables).unwrap(), &mut scratch)
                .unwrap();
            assert!(Flver::parse(&parts).unwrap() == Flver::parse(whole).unwrap(), "{name}");
            skipped += usize::from(*parts != *whole);
        }
    }
    assert!(skipped > 0);
}
