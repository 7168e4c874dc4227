//! A shader family's inputs.

use soulslight_formats::metaparam::{Dynamic, Kind, Metaparam, Texture};
use soulslight_testkit::metaparam;

use crate::support::*;

fn sample() -> Vec<u8> {
    let parameters = [("color", 36, [13, 0, 1]), ("on", 40, [0; 3]), ("uv", 0, [2, 2, 0])];
    metaparam(&[("albedo", 2, "group_1")], &parameters, &["color_1_0"])
}

#[test]
fn textures_and_both_kinds_of_parameter_are_read() {
    let read = Metaparam::parse(&sample()).unwrap();
    assert_eq!(read.buffer_size, 256);
    let albedo = Texture {
        name: "albedo".into(),
        register: 2,
        default: String::new(),
        group: "group_1".into(),
    };
    assert_eq!(read.textures, [albedo]);
    assert_eq!(
        Vec::from_iter(read.parameters.iter().map(|it| (
            &*it.name,
            it.kind,
            it.start,
            it.renderer_only
        ))),
        [
            ("color", Kind::Color { srgb: true }, 36, false),
            ("on", Kind::Bool, 40, false),
            ("uv", Kind::Floats(2), 0, true)
        ]
    );
    assert_eq!(read.parameters[0].default, [1.0; 5]);
    assert_eq!(read.dynamic, [Dynamic { name: "color_1_0".into(), default: 1.0 }]);
}

#[test]
fn another_layout_is_refused() {
    for (bytes, cause) in [
        (with_word(&sample(), 8, 4), "the version is 4"),
        (with_word(&sample(), 0x34, 65537), "65537 bytes"),
        (with_word(&sample(), 0x0C, 5000), "5000 records"),
        (with_word(&sample(), 0x98, 4), "lies in the header"),
        (metaparam(&[], &[("color", 36, [7, 0, 1])], &[]), "type 7"),
    ] {
        assert_refused(Metaparam::parse(&bytes), cause);
    }
}

#[test]
fn damage_is_refused() {
    assert_survives_damage(&sample(), |bytes| Metaparam::parse(bytes).map(drop));
}
