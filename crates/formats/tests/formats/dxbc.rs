//! A compiled shader's reflection.

use soulslight_formats::dxbc::Program;
use soulslight_testkit::{File, INNER_TYPE_AT, OUTER_TYPE, program};

use crate::support::*;

fn sample() -> Vec<u8> {
    program(&["first", "second"], &[("albedo", 7)])
}

#[test]
fn nested_members_are_flattened_to_offsets_in_their_buffer() {
    let reflection = Program::parse(&sample()).unwrap().reflection.unwrap();
    assert_eq!(reflection.textures, [("albedo".into(), 7)]);
    let [buffer] = &reflection.buffers[..] else { panic!("{reflection:?}") };
    assert_eq!((&*buffer.name, buffer.register, buffer.size), ("cbMtdParam", Some(3), 512));
    assert_eq!(
        Vec::from_iter(buffer.members.iter().map(|it| (&*it.path, it.offset))),
        [("SAT_MtdParam.inner.first", 384), ("SAT_MtdParam.inner.second", 400)]
    );
    let first = &buffer.members[0];
    assert_eq!((first.name(), first.columns, first.rows), ("first", 4, 1));
    assert!(first.is_float && first.used);
}

#[test]
fn a_dxil_container_has_parts_but_no_reflection() {
    let read = Program::parse(&File(sample()).put(0x24, b"DXIL").0).unwrap();
    assert_eq!(
        read,
        Program { parts: vec![("DXIL".into(), sample().len() - 0x2C)], reflection: None }
    );
}

#[test]
fn cycles_and_other_shader_models_are_named() {
    for (bytes, cause) in [
        (with_word(&sample(), INNER_TYPE_AT, OUTER_TYPE), "cycle"),
        (with_word(&sample(), 0x2C + 28, 0), "Shader Model 5"),
        (program(&[], &[("albedo", 128)]), "t128"),
        (program(&["color"; 9], &[]), "at byte 512 of cbMtdParam"),
    ] {
        assert_refused(Program::parse(&bytes), cause);
    }
}

#[test]
fn damage_is_refused() {
    assert_survives_damage(&sample(), |bytes| Program::parse(bytes).map(drop));
}
