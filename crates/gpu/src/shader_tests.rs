//! The shaders against the Rust side, through naga and with no device.

use naga::{Expression, Literal, Module, TypeInner, valid};
use soulslight_engine::{
    Entry, LightRecord, Lookup, MAX_RECORDS, PointRecord, Slices, SpotRecord, TILE_SIZE, shading,
    tone,
};

use crate::{
    constants::Constants,
    lighting::{LINE_WORDS, PATCH_SIZE},
    materials::{MaterialConstants, TextureMapConstants},
    shaders::{MESHES, ORGANIZE, SCREEN, SHADE},
};

fn parsed(source: &str) -> Module {
    naga::front::wgsl::parse_str(source)
        .unwrap_or_else(|error| panic!("{}", error.emit_to_string(source)))
}

fn layout_of(module: &Module, name: &str) -> (Vec<(String, usize)>, usize) {
    let (_, found) = module.types.iter().find(|(_, it)| it.name.as_deref() == Some(name)).unwrap();
    let TypeInner::Struct { members, span } = &found.inner else { panic!("{name} is no struct") };
    (
        members
            .iter()
            .map(|member| (member.name.clone().unwrap(), member.offset as usize))
            .collect(),
        *span as usize,
    )
}

#[test]
fn every_program_is_valid_with_no_optional_capability() {
    for source in [ORGANIZE, SHADE, MESHES, SCREEN] {
        let mut validator =
            valid::Validator::new(valid::ValidationFlags::all(), valid::Capabilities::default());
        validator
            .validate(&parsed(source))
            .unwrap_or_else(|error| panic!("{}", error.emit_to_string(source)));
    }
}

#[test]
fn shared_structs_have_rusts_layouts() {
    fn record<R: LightRecord>() -> Vec<(&'static str, usize)> {
        R::FIELDS.iter().map(|field| (field.0, field.1)).collect()
    }
    let lookup = [
        ("first", 0),
        ("counts", std::mem::offset_of!(Lookup, points)),
        ("opaque_counts", std::mem::offset_of!(Lookup, opaque_points)),
    ];
    let structs = [
        ("PointRecord", record::<PointRecord>(), size_of::<PointRecord>()),
        ("SpotRecord", record::<SpotRecord>(), size_of::<SpotRecord>()),
        ("Lookup", lookup.into(), size_of::<Lookup>()),
        ("Constants", Constants::OFFSETS.into(), size_of::<Constants>()),
        (
            "TextureMapConstants",
            TextureMapConstants::OFFSETS.into(),
            size_of::<TextureMapConstants>(),
        ),
        ("MaterialConstants", MaterialConstants::OFFSETS.into(), size_of::<MaterialConstants>()),
    ];
    for (name, offsets, size) in structs {
        let offsets =
            offsets.into_iter().map(|(field, offset)| (field.to_owned(), offset)).collect();
        assert_eq!(layout_of(&parsed(MESHES), name), (offsets, size), "{name}");
    }
}

#[test]
fn constants_have_rusts_values() {
    let whole = |value: usize| Literal::U32(value as u32);
    let constants = [
        (SHADE, "TILE_SIZE", whole(TILE_SIZE)),
        (SHADE, "MAX_RECORDS", whole(MAX_RECORDS)),
        (SHADE, "SLICE_COUNT", whole(Slices::COUNT)),
        (SHADE, "OPAQUE_BIT", Literal::U32(Entry::OPAQUE)),
        (SHADE, "PATCH_SIZE", Literal::U32(PATCH_SIZE)),
        (ORGANIZE, "WORDS", whole(LINE_WORDS)),
        (SHADE, "TINY", Literal::F32(shading::TINY)),
        (SHADE, "MAX_K", Literal::F32(shading::MAX_K)),
        (SHADE, "GLOSS_STOPS", Literal::F32(shading::GLOSS_STOPS)),
        (MESHES, "MAX_TRANSLUCENCY", Literal::F32(shading::MAX_TRANSLUCENCY)),
        (SHADE, "DISPLAY_GAMMA", Literal::F32(tone::DISPLAY_GAMMA)),
    ];
    for (source, name, value) in constants {
        let module = parsed(source);
        let (_, constant) =
            module.constants.iter().find(|(_, it)| it.name.as_deref() == Some(name)).unwrap();
        assert_eq!(module.global_expressions[constant.init], Expression::Literal(value), "{name}");
    }
}
