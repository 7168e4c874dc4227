//! MATBIN and MTD.

use soulslight_formats::material::{Definition, Format, Value};
use soulslight_testkit::{Slot, float_bytes, matbin, mtd};

use crate::support::*;

const SLOT: Slot<'_> = ("C__snp_Texture2D_7_AlbedoMap", "a.tif", [2.0, 3.0]);
const COLOR: [f32; 5] = [0.5, 1.0, 0.0, 1.0, 4.0];

fn stone() -> Vec<u8> {
    let parameters = [
        ("on", 0, vec![1]),
        ("color", 12, float_bytes(&COLOR)),
        ("g_BlendMode", 4, vec![2, 0, 0, 0]),
    ];
    matbin("C[Stone]", &parameters, &[SLOT])
}

fn cloth() -> Vec<u8> {
    mtd("C_cloth", &[("color", &COLOR[..4]), ("one", &[2.0])], &[SLOT])
}

#[track_caller]
fn assert_has_the_slot(definition: &Definition<'_>) {
    let [slot] = &definition.textures[..] else { panic!("{:?}", definition.textures) };
    assert_eq!((&*slot.name.decode(), &*slot.path.decode(), slot.scale.unwrap()), SLOT);
}

#[test]
fn a_matbin_is_read() {
    let bytes = stone();
    let stone = Definition::parse(&bytes).unwrap();
    assert_eq!((stone.format, &*stone.family(), stone.untidy), (Format::Matbin, "C[Stone]", false));
    assert_eq!(
        ["on", "color", "g_BlendMode", "absent"].map(|name| stone.get(name)),
        [Some(Value::Bool(true)), Some(Value::floats(&COLOR)), Some(Value::ints(&[2])), None]
    );
    assert!(stone.draws_forward());
    assert_has_the_slot(&stone);
    assert!(Definition::parse(&[&bytes[..], b"stale"].concat()).unwrap().untidy);
}

#[test]
fn a_value_that_is_shorter_than_its_type_stops_at_the_next_name() {
    let bytes = matbin("C", &[("short", 9, float_bytes(&[3.0]))], &[SLOT]);
    let short = &Definition::parse(&bytes).unwrap().parameters[0];
    assert_eq!((short.value, short.type_name()), (Value::floats(&[3.0]), "float2"));
}

#[test]
fn an_mtd_is_read_despite_overstated_lengths() {
    let bytes = cloth();
    let cloth = Definition::parse(&bytes).unwrap();
    assert_eq!((cloth.format, &*cloth.family(), cloth.untidy), (Format::Mtd, "C_cloth", true));
    assert_eq!(cloth.description.decode(), "説明①");
    assert_eq!(cloth.get("color"), Some(Value::floats(&COLOR[..4])));
    assert_eq!(cloth.get("one"), Some(Value::floats(&[2.0])));
    assert!(!cloth.draws_forward());
    assert_has_the_slot(&cloth);
}

#[test]
fn unknown_versions_types_and_marks_are_named() {
    assert_refused(Definition::parse(&with_word(&stone(), 4, 3)), "the version is 3");
    assert_refused(Definition::parse(&matbin("C", &[("odd", 7, vec![0])], &[])), "odd has type 7");
    assert_refused(Definition::parse(&with_word(&cloth(), 0x10, 9)), "0x10: the mark is 0x09");
}

#[test]
fn damage_is_refused() {
    for bytes in [stone(), cloth()] {
        assert_survives_damage(&bytes, |bytes| Definition::parse(bytes).map(drop));
    }
}
