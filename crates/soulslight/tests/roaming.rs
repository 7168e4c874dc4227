//! A preview whose camera moves through a map.

use soulslight::{
    Backend, BankFile, Options, Preview, Show,
    formats::btl::{Bank, Flag, Light, Version},
    glam::Vec3,
    scene::Camera,
};
use soulslight_testkit::{
    fine_flver,
    wall_game::{self, BANK, MODEL},
};

#[test]
fn a_roaming_camera_and_an_edited_light_get_the_detail_that_they_need() {
    let folder = tempfile::tempdir().unwrap();
    wall_game::write(folder.path());
    std::fs::write(folder.path().join(MODEL), fine_flver("Wall", 128)).unwrap();
    let lamp =
        Light { position: [0.0, 0.0, 8.0], radius: 8.0, view_distance: 300.0, ..Light::default() };
    let far = Camera { eye: Vec3::NEG_Z * 200.0, target: Vec3::ZERO, fov: 90.0 };
    let options = Options {
        roam: true,
        size: [101; 2],
        eye: Some(far.eye),
        target: Some(far.target),
        fov: Some(far.fov),
        backend: Backend::Cpu,
        ..Options::default()
    };
    let bank = Bank::new(Version::ELDEN_RING, vec![lamp]);
    BankFile::from(bank).save(folder.path().join(BANK)).unwrap();
    let mut preview = Preview::open(folder.path().join(BANK), &options).unwrap();
    let is_whole = |preview: &mut Preview| {
        assert!(preview.values(Show::Depth, 1).unwrap().at(50, 50)[0] > 0.0);
        preview.world().scene.triangle_count() == 2 * 128 * 128
    };
    assert!(!is_whole(&mut preview));
    preview.set_view(Camera { eye: Vec3::NEG_Z, ..far }, &options).unwrap();
    assert!(is_whole(&mut preview));
    preview.set_view(far, &options).unwrap();
    assert!(!is_whole(&mut preview));

    let mut bank = preview.bank().clone();
    bank.lights[0].cast_shadows = Flag::ON;
    let unlit = preview.bank().clone();
    preview.set_bank(bank.clone());
    assert!(is_whole(&mut preview));

    // Its detail is forgotten and its file is gone, so it stays coarse.
    preview.set_bank(unlit);
    std::fs::remove_file(folder.path().join(MODEL)).unwrap();
    preview.set_bank(bank);
    assert!(!is_whole(&mut preview));
}
