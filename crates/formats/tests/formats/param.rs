//! Tables of attached effects.

use soulslight_formats::param::{Attachment, EffectTable};
use soulslight_testkit::{ASSET_EFFECTS, OBJECT_EFFECTS, effect_param};

use crate::support::*;

fn sample(type_name: &str) -> Vec<u8> {
    let gaps = [[-1, -1], [7, 200], [0, 0], [0, 9], [0, 0], [0, 0], [0, 0], [8, -1]];
    effect_param(type_name, &[(30, &gaps), (20, &[]), (30, &[[9, 201]])])
}

#[test]
fn empty_slots_are_skipped_and_the_first_row_of_an_id_is_kept() {
    let filled = [(7, 200), (8, -1)].map(|(effect, dummy)| Attachment { effect, dummy });
    for type_name in [ASSET_EFFECTS, OBJECT_EFFECTS] {
        let rows = [(20, Vec::new()), (30, filled.to_vec())].into();
        assert_eq!(EffectTable::parse(&sample(type_name)), Ok(EffectTable { rows }));
    }
}

#[test]
fn another_table_another_form_and_overlapping_rows_are_refused() {
    assert_refused(EffectTable::parse(&sample("LOD_BANK")), "its type is \"LOD_BANK\"");
    let with = |at, word| EffectTable::parse(&with_word(&sample(ASSET_EFFECTS), at, word));
    assert_refused(with(0x2C, 0x07_04_00), "byte 0x2c: its flags are [00, 04, 07]");
    // The index ends at 0x88, and the first row at 0x108.
    assert_refused(with(0x48, 0x87), "byte 0x48: row 30 starts at 0x87");
    assert_refused(with(0x60, 0x107), "byte 0x60: row 20 starts at 0x107");
    assert_refused(with(0x60, 0x1000), "cut short");
}

#[test]
fn damage_is_refused() {
    assert_survives_damage(&sample(ASSET_EFFECTS), |bytes| EffectTable::parse(bytes).map(drop));
}
