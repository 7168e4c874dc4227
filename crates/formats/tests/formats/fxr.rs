//! The lights of effects.

use soulslight_formats::fxr::{Content, Effect, Light};
use soulslight_testkit::{File, fxr};

use crate::support::*;

const ORANGE: [f32; 4] = [1.0, 0.5, 0.0, 3.0];

/// An orange point light whose other values are all missing from its file.
const POINT: Light = Light {
    diffuse: (ORANGE, 1.0),
    specular: (ORANGE, 1.0),
    radius: 6.0,
    spot: None,
    source_radius: 1.0,
    translucency: [1.0; 2],
    flicker: None,
    shadow: None,
    view_distance: 0.0,
    exposure_weight: 0.0,
};

fn spot() -> Vec<u8> {
    let constants: [&[f32]; 7] = [&ORANGE, &[1.0; 4], &[2.0], &[5.0], &[0.1], &[9.0], &[4.0]];
    fxr(8, [-65.0, -75.0, -35.0], 11000, &constants)
}

#[test]
fn a_point_light_takes_defaults_and_its_diffuse_colour_for_highlights() {
    let effect = Effect::parse(&fxr(7, [0.0; 3], 609, &[&ORANGE, &[1.0; 4], &[6.0]]));
    let contents = vec![(vec![[0.0; 6]], Content::Light(POINT))];
    assert_eq!(effect, Ok(Effect { id: 7, contents }));
}

#[test]
fn a_spot_has_its_cone_and_its_nodes_turn() {
    let color = (ORANGE, 2.0);
    let light = Light {
        diffuse: color,
        specular: color,
        radius: 9.0,
        spot: Some([0.1, 4.0, 50.0]),
        ..POINT
    };
    let steps = vec![[0.0, 0.0, 0.0, -65.0, -75.0, -35.0]];
    assert_eq!(Effect::parse(&spot()).unwrap().contents, [(steps, Content::Light(light))]);
}

#[test]
fn cycles_and_other_versions_are_named() {
    let own_child = [1, 0, 0, 0, 0, 0, 0x30];
    assert_refused(
        Effect::parse(&File(spot()).words(0x40, &own_child).words(0x38, &[0]).0),
        "cycle",
    );
    assert_refused(Effect::parse(&with_word(&spot(), 4, 4 << 16)), "the version is 4");
}

#[test]
fn damage_is_refused() {
    assert_survives_damage(&spot(), |bytes| Effect::parse(bytes).map(drop));
}
