//! MSB, a map's layout.

use crate::{File, float_bytes};

/// The part type of a piece of the map.
pub const MAP_PIECE: usize = 0;
/// The part type of one of Sekiro's props.
pub const OBJECT: usize = 1;
/// The part type of a player start.
pub const PLAYER: usize = 4;
/// The part type of one of Elden Ring's props.
pub const ASSET: usize = 13;

/// A part's name, type, model, and position, rotation and scale.
pub type Part<'a> = (&'a str, usize, &'a str, [f32; 9]);

/// The position, rotation and scale of a [`Part`] that is only moved.
pub fn at(x: f32, y: f32, z: f32) -> [f32; 9] {
    [x, y, z, 0.0, 0.0, 0.0, 1.0, 1.0, 1.0]
}

/// A layout. With a `MapOffset` it is Sekiro's. Effects are an id and a position.
pub fn msb(parts: &[Part<'_>], effects: &[(usize, [f32; 3])], offset: Option<[f32; 4]>) -> Vec<u8> {
    msb_with_variants(parts, &[], effects, offset)
}

/// As [`msb`], but each of the first parts has one of `variants`, the end of its effects' row id.
pub fn msb_with_variants(
    parts: &[Part<'_>],
    variants: &[i16],
    effects: &[(usize, [f32; 3])],
    offset: Option<[f32; 4]>,
) -> Vec<u8> {
    let entry = |size, name: &str, fill: &dyn Fn(&mut File) -> &mut File| {
        let mut entry = File::zeros(size);
        fill(entry.wide(0, name));
        entry.0
    };
    let (type_at, model_at) = if offset.is_some() { (0x08, 0x10) } else { (0x0C, 0x14) };
    let models = parts.iter().map(|part| entry(0x28, part.2, &|it| it));
    let events = offset.iter().map(|offset| {
        entry(0x28, "offset", &|it| it.words(0x0C, &[9]).point(0x20, &float_bytes(offset)))
    });
    let regions = effects.iter().map(|(id, position)| {
        entry(0x60, "torch", &|it| {
            let data = File::zeros(0x18).words(0, &[*id]).0.clone();
            it.words(8, &[5]).floats(0x14, position).point(0x58, &data)
        })
    });
    let placed = parts.iter().enumerate().map(|(index, (name, kind, _, place))| {
        entry(0x70, name, &|it| {
            if let Some(variant) = variants.get(index) {
                let before = vec![0xFF; if *kind == OBJECT { 0x18 } else { 0x1C }];
                it.point(0x68, &[&before[..], &variant.to_le_bytes()].concat());
            }
            it.words(type_at, &[*kind]).words(model_at, &[index]).floats(0x20, place)
        })
    });
    let mut sections: Vec<(&str, Vec<Vec<u8>>)> = vec![
        ("MODEL_PARAM_ST", models.collect()),
        ("EVENT_PARAM_ST", events.collect()),
        ("POINT_PARAM_ST", regions.collect()),
    ];
    sections.extend(offset.map(|_| ("MAPSTUDIO_PARTS_POSE_ST", Vec::new())));
    sections.push(("PARTS_PARAM_ST", placed.collect()));

    let mut file = File(b"MSB \x01\0\0\0\x10\0\0\0\0\0\x01\xFF".to_vec());
    let mut link = None;
    for (name, entries) in sections {
        let head = file.0.len();
        link.map(|link| file.words(link, &[head]));
        file.0.resize(head + 0x18 + 8 * entries.len(), 0);
        let revision = if offset.is_some() { 35 } else { 73 };
        file.words(head, &[revision, entries.len() + 1]).wide(head + 8, name);
        for (at, entry) in (head + 0x10..).step_by(8).zip(&entries) {
            file.point(at, entry);
        }
        link = Some(head + 0x10 + 8 * entries.len());
    }
    file.0
}
