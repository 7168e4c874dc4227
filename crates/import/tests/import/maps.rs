//! Loading maps and models.

use std::{
    fs,
    ops::ControlFlow,
    sync::{
        Arc,
        atomic::{AtomicUsize, Ordering},
    },
};

use glam::Vec3;
use soulslight_edit::{ErrorKind, Result};
use soulslight_engine::Profile;
use soulslight_formats::{btl::Light, dcx::Dcx, msb::Layout};
use soulslight_game::{BankFile, MapOffset};
use soulslight_import::{Extent, Input, OpenOptions, Progress, Subject, maps::Model};
use soulslight_scene::{Camera, Channel, Frame};
use soulslight_testkit::{corpus::*, wall_game::*, *};

/// A map with one wall ahead of the origin, and one behind it.
fn two_walls(progress: Progress) -> (tempfile::TempDir, Result<Subject>) {
    let folder = tempfile::tempdir().unwrap();
    wall_game::write(folder.path());
    let behind = ("behind", ASSET, WALL.2, at(0.0, 0.0, -14.0));
    fs::write(folder.path().join(LAYOUT), msb(&[WALL, behind], &[], None)).unwrap();
    let input = Input::from(folder.path().join(LAYOUT));
    let subject = Subject::open(&input, &OpenOptions { progress, ..OpenOptions::default() });
    (folder, subject)
}

#[test]
fn what_is_loaded_is_what_any_of_the_views_shows() {
    let [ahead, behind] = [Vec3::Z, Vec3::NEG_Z].map(|target| {
        let camera = Camera { eye: Vec3::ZERO, target, fov: 60.0 };
        Frame::new(&Profile::ELDEN_RING, camera.view([64, 64], &Profile::ELDEN_RING))
    });
    let (_folder, subject) = two_walls(Progress::default());
    let mut subject = subject.unwrap();
    let mut depths = |extent| {
        let instances = subject.load(extent).unwrap().scene.instances;
        let mut depths = Vec::from_iter(instances.iter().map(|it| it.bounds().min.z.round()));
        depths.sort_by(f32::total_cmp);
        depths
    };
    let both = [ahead, behind];
    assert_eq!(depths(Extent::Views(&both[..1])), [10.0]);
    assert_eq!(depths(Extent::Views(&both[1..])), [-10.0]);
    assert_eq!(depths(Extent::Views(&both)), [-10.0, 10.0]);
    assert_eq!(depths(Extent::Everything(None)), [-10.0, 10.0]);
}

#[test]
fn loading_stops_at_any_step_and_can_be_done_again() {
    let stops_at = |last: usize| {
        let calls = Arc::new(AtomicUsize::new(0));
        let (_folder, subject) = two_walls(Progress::new(move |_, _, _| {
            match calls.fetch_add(1, Ordering::Relaxed) == last {
                true => ControlFlow::Break(()),
                false => ControlFlow::Continue(()),
            }
        }));
        if let Err(error) = &subject {
            return error.kind == ErrorKind::Cancelled;
        }
        let mut subject = subject.unwrap();
        let Err(error) = subject.load(Extent::Everything(None)) else { return false };
        assert_eq!(error.kind, ErrorKind::Cancelled);
        let instances = subject.load(Extent::Everything(None)).unwrap().scene.instances;
        assert!(instances.len() == 2 && instances[0].material.albedo_map.is_some());
        assert_eq!(subject.warnings().len(), 0, "{:?}", subject.warnings());
        true
    };
    assert!((0..).take_while(|&last| stops_at(last)).count() >= 3);
}

#[test]
fn a_model_of_many_blocks_is_the_same_in_a_binder_as_loose() {
    let (folder, whole) = (tempfile::tempdir().unwrap(), fine_flver("Wall", 250));
    let bound = krak(&binder(&[("pad", vec![0; 300_000]), ("a.flver", whole.clone())]));
    let [bound, loose] = [bound, whole].map(|bytes| {
        fs::write(folder.path().join("a"), bytes).unwrap();
        Model::open(&folder.path().join("a")).unwrap()
    });
    let [bound, loose] = [&bound, &loose].map(|model| model.meshes().next().unwrap());
    assert_eq!(bound.triangles().len(), 2 * 250 * 250);
    assert!(bound.triangles() == loose.triangles());
    assert!(bound.vertices().positions == loose.vertices().positions);
}

#[test]
fn a_translucent_family_takes_its_mask_from_its_own_slot() {
    let path = r"N:\GR\tex\AET001_002_a.tif";
    let factor = [("M_snp_0_float_0", 8, 3_f32.to_le_bytes().into())];
    for (family, slot, expected) in [
        ("M[Translucency]_Pivot_e", "M_snp_Texture2D_3_NormalMap", (3.0, Some(Channel::Alpha))),
        ("M[AMSN]_Translucency", "M_snp_Texture2D_1_Mask1Map", (1.0, Some(Channel::Red))),
        ("M[AMSN]_Translucency", "M_snp_Texture2D_3_NormalMap", (0.0, None)),
        ("M[AMSN]", "M_snp_Texture2D_1_Mask1Map", (0.0, None)),
    ] {
        let folder = tempfile::tempdir().unwrap();
        wall_game::write(folder.path());
        let material = matbin(family, &factor, &[(slot, path, [0.0; 2])]);
        fs::write(folder.path().join(MATERIALS), binder(&[("Wall.matbin", material)])).unwrap();
        let input = Input::from(folder.path().join(LAYOUT));
        let mut subject = Subject::open(&input, &OpenOptions::default()).unwrap();
        let material = &subject.load(Extent::Everything(None)).unwrap().scene.instances[0].material;
        let channel = material.translucency_map.as_ref().map(|it| it.1);
        assert_eq!((material.translucency, channel), expected, "{family}");
    }
}

fn unpacked(name: &str) -> Vec<u8> {
    Dcx::parse(&read(name)).unwrap().unpack(1 << 30).unwrap()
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
            let nearest = |light: &Light| {
                let light = MapOffset(offset).to_world().transform_point3(light.position.into());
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
