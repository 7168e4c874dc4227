//! Texture packages.

use soulslight_formats::tpf::Tpf;
use soulslight_testkit::tpf;

use crate::support::*;

fn sample() -> Vec<u8> {
    tpf(&[("stone_a", &[0xF800]), ("stone_n", &[0x07E0, 0x001F])])
}

#[test]
fn each_texture_has_its_name_and_its_dds() {
    let bytes = sample();
    let Tpf(textures) = Tpf::parse(&bytes).unwrap();
    assert_eq!(
        Vec::from_iter(textures.iter().map(|(name, dds)| (name.to_string(), dds.len()))),
        [("stone_a".into(), 128 + 8), ("stone_n".into(), 128 + 16)]
    );
    assert!(textures.iter().all(|(_, dds)| dds.starts_with(b"DDS ")));
}

#[test]
fn a_consoles_package_is_refused() {
    assert_refused(Tpf::parse(&with_word(&sample(), 12, 4)), "platform 4");
}

#[test]
fn damage_is_refused() {
    assert_survives_damage(&sample(), |bytes| Tpf::parse(bytes).map(drop));
}
