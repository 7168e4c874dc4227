//! The whole way of a bank, in a build that may have no renderer.

use soulslight::{
    BankFile,
    edit::merge,
    engine::{LightSet, PackSettings, Profile, Records, View},
    game::MapOffset,
    glam::Vec3,
};

#[test]
fn a_bank_is_opened_edited_merged_saved_and_packed() {
    let base = BankFile::open("demo").unwrap().bank;
    let [mut ours, mut theirs] = [base.clone(), base.clone()];
    ours.lights[0].diffuse_color = [255, 0, 0];
    theirs.lights[0].diffuse_power = 7.0;

    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.btl.dcx");
    BankFile::from(merge(&base, &ours, &theirs).unwrap().bank).save(&path).unwrap();

    let lights = MapOffset::default().place(&BankFile::open(&path).unwrap().bank);
    let view = View::look_at(Vec3::new(0.0, 2.0, -10.0), Vec3::Y, 1.0, [1920, 1080]);
    let mut records = Records::default();
    records.pack(&lights, &PackSettings::new(&Profile::ELDEN_RING, view), LightSet::Listed);
    assert_eq!(records.spots[0].diffuse[..3], [7.0, 0.0, 0.0]);
}
