//! Map layouts.

use soulslight_formats::msb::{Layout, Part, PartKind, PlacedEffect};
use soulslight_testkit::{ASSET, MAP_PIECE, OBJECT, PLAYER, at, msb, msb_with_variants};

use crate::support::*;

const MAP_OFFSET: [f32; 4] = [90.0, 3.0, -40.0, 20.0];

fn sample(offset: Option<[f32; 4]>) -> Vec<u8> {
    let place = [1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0, 8.0, 9.0];
    msb_with_variants(
        &[("wall", ASSET, "AEG001_002", place)],
        &[4],
        &[(7, [1.0, 0.0, 9.0])],
        offset,
    )
}

#[test]
fn each_games_parts_and_effects_are_read() {
    for map_offset in [None, Some(MAP_OFFSET)] {
        let wall = Part {
            name: "wall".into(),
            kind: PartKind::Asset,
            model: Some(0),
            position: [1.0, 2.0, 3.0],
            rotation: [4.0, 5.0, 6.0],
            scale: [7.0, 8.0, 9.0],
            hidden: false,
            effect_row: Some(1_002_004),
            effect_lights_off: false,
        };
        let torch = PlacedEffect {
            name: "torch".into(),
            id: 7,
            position: [1.0, 0.0, 9.0],
            rotation: [0.0; 3],
            starts_disabled: false,
        };
        let expected = Layout {
            is_sekiro: map_offset.is_some(),
            models: vec!["AEG001_002".into()],
            parts: vec![wall],
            effects: vec![torch],
            map_offset,
        };
        assert_eq!(Layout::parse(&sample(map_offset)), Ok(expected));
    }
}

#[test]
fn part_types_are_told_apart() {
    let parts = [MAP_PIECE, OBJECT, PLAYER, 5].map(|kind| ("a", kind, "m", at(0.0, 0.0, 0.0)));
    let layout = Layout::parse(&msb(&parts, &[], None)).unwrap();
    assert_eq!(
        Vec::from_iter(layout.parts.iter().map(|part| part.kind)),
        [PartKind::MapPiece, PartKind::Object, PartKind::Player, PartKind::Other(5)]
    );
}

#[test]
fn a_part_may_be_off_or_have_no_model_but_not_a_missing_one() {
    let bytes = sample(None);
    // The part is the last entry: its fields, then "wall", then its type data.
    let with = |field, word| Layout::parse(&with_word(&bytes, bytes.len() - 0x98 + field, word));
    assert!(with(0x44, 1).unwrap().parts[0].hidden);
    assert_eq!(with(0x14, !0).unwrap().parts[0].model, None);
    assert_refused(with(0x14, 1), "model 1 of 1");
}

#[test]
fn only_a_prop_with_a_variant_and_a_number_names_a_row_of_effects() {
    let row = |kind, model, variant| {
        let bytes =
            msb_with_variants(&[("a", kind, model, at(0.0, 0.0, 0.0))], &[variant], &[], None);
        Layout::parse(&bytes).unwrap().parts[0].effect_row
    };
    assert_eq!(row(OBJECT, "o116000", 0), Some(116_000_000));
    assert_eq!(row(ASSET, "AEG217_007", 4), Some(217_007_004));
    assert_eq!(row(ASSET, "AEG217_007", -1), None);
    assert_eq!(row(MAP_PIECE, "m116000", 0), None);
    assert_eq!([row(ASSET, "AEG", 0), row(ASSET, "AEG9999_999", 0)], [None; 2]);
}

#[test]
fn a_cycle_of_sections_is_named() {
    assert_refused(Layout::parse(&with_word(&msb(&[], &[], None), 0x20, 0x10)), "cycle");
}

#[test]
fn damage_is_refused() {
    for offset in [None, Some(MAP_OFFSET)] {
        assert_survives_damage(&sample(offset), |bytes| Layout::parse(bytes).map(drop));
    }
}
