//! Layouts, models, textures and effects, built byte by byte from the formats' tables.

use crate::build::*;

pub const MAP_PIECE: usize = 0;
pub const OBJECT: usize = 1;
pub const PLAYER: usize = 4;
pub const ASSET: usize = 13;

/// A part's name, type, model, and position, rotation and scale.
pub type Part<'a> = (&'a str, usize, &'a str, [f32; 9]);

pub fn at(x: f32, y: f32, z: f32) -> [f32; 9] {
    [x, y, z, 0.0, 0.0, 0.0, 1.0, 1.0, 1.0]
}

/// With a `MapOffset` it is Sekiro's. Effects are an id and a position.
pub fn msb(parts: &[Part<'_>], effects: &[(usize, [f32; 3])], offset: Option<[f32; 4]>) -> Vec<u8> {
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
        entry(0x68, name, &|it| {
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

    let (mut file, mut link) = (File(b"MSB \x01\0\0\0\x10\0\0\0\0\0\x01\xFF".to_vec()), None);
    for (name, entries) in sections {
        let head = file.0.len();
        link.map(|link| file.words(link, &[head]));
        file.0.resize(head + 0x18 + 8 * entries.len(), 0);
        file.words(head + 4, &[entries.len() + 1]).wide(head + 8, name);
        for (at, entry) in (head + 0x10..).step_by(8).zip(&entries) {
            file.point(at, entry);
        }
        link = Some(head + 0x10 + 8 * entries.len());
    }
    file.0
}

/// Where [`flver`] has its tables.
pub const NODES: usize = 0xA0;
pub const MESH: usize = NODES + 2 * 128;
pub const FACE_SET: usize = MESH + 48;
pub const BUFFER: usize = FACE_SET + 32;

/// A square of 40 m across the model's Z = 4 that faces -Z, with U along +X and V along -Y. Its
/// vertices belong to a node that is 1 m along Z, whose parent comes after it and doubles it.
pub fn flver(definition: &str, slots: &[Slot<'_>]) -> Vec<u8> {
    let (layout, textures) = (BUFFER + 32, BUFFER + 48);
    let mut file = File::zeros(textures + 32 * slots.len());
    file.put(0, b"FLVER\0L\0").words(8, &[0x2001A]).words(0x18, &[1, 2, 1, 1]);
    file.floats(0x28, &[-20.0, -20.0, 4.0, 20.0, 20.0, 4.0]).put(0x48, &[16, 1]);
    file.words(0x50, &[1, 1, slots.len()]);
    file.wide(0x80, "wall").wide(0x84, definition).words(0x88, &[slots.len()]);
    for (at, z, parent, scale) in [(NODES, 1.0, 1_i16, 1.0), (NODES + 128, 2.0, -1, 2.0)] {
        file.floats(at + 8, &[z]).put(at + 0x1C, &parent.to_le_bytes());
        file.floats(at + 0x20, &[scale; 3]);
    }
    file.words(MESH + 0x20, &[1, 0, 1]).point(MESH + 0x24, &[0; 4]).point(MESH + 0x2C, &[0; 4]);
    file.put(FACE_SET + 5, &[1]).words(FACE_SET + 8, &[6, 4 * 24]).words(BUFFER + 8, &[24, 4]);
    let members = [[0, 0x02, 0], [12, 0x11, 3], [16, 0x11, 6], [20, 0x15, 5]];
    let members = members.map(|[offset, code, semantic]| [0, offset, code, semantic, 0]);
    file.words(layout, &[4])
        .point(layout + 12, &File::zeros(80).words(0, members.as_flattened()).0);
    for (at, (name, path, scale)) in (textures..).step_by(32).zip(slots) {
        file.wide(at, path).wide(at + 4, name).floats(at + 8, scale);
    }

    let mut data = Vec::new();
    for (x, y) in [(-1_i16, -1_i16), (1, -1), (1, 1), (-1, 1)] {
        data.extend(float_bytes(&[f32::from(10 * x), f32::from(10 * y), 0.0]));
        data.extend([127, 127, 0, 0, 127, 0, 127, 0]);
        data.extend([1024 * (1 + x), 1024 * (1 - y)].map(i16::to_le_bytes).as_flattened());
    }
    data.extend([0, 1, 2, 0, 2, 3].map(u16::to_le_bytes).as_flattened());
    file.words(0x10, &[data.len()]).point(0x0C, &data);
    file.0
}

/// BC1 textures of one row of blocks, each of one RGB565 colour.
pub fn tpf(textures: &[(&str, &[u16])]) -> Vec<u8> {
    let mut file = File::zeros(16 + 20 * textures.len());
    file.put(0, b"TPF\0").words(8, &[textures.len()]).put(13, &[3, 1]);
    for (at, (name, colors)) in (16..).step_by(20).zip(textures) {
        let mut dds = File::zeros(128);
        dds.put(0, b"DDS ").words(12, &[4, 4 * colors.len()]).words(28, &[1]).put(84, b"DXT1");
        dds.0.extend(colors.iter().flat_map(|&color| u64::from(color).to_le_bytes()));
        file.wide(at + 12, name).words(at + 4, &[dds.0.len()]).point(at, &dds.0);
    }
    file.0
}

/// One node, turned by `degrees`, with a light `action` whose first properties are `constants`.
pub fn fxr(id: usize, degrees: [f32; 3], action: usize, constants: &[&[f32]]) -> Vec<u8> {
    let (node, config, turn, light, properties) = (0x30, 0x60, 0x80, 0xC0, 0x100);
    let mut file = File::zeros(properties + 40 * constants.len());
    file.put(0, b"FXR\0\0\0\x05").words(0x0C, &[id]).words(0x28, &[node]);
    file.words(node, &[2200, 0, 1]).words(node + 0x18, &[config]);
    file.words(config + 0x0C, &[2]).words(config + 0x18, &[turn]);
    let fields = float_bytes([[0.0; 3], degrees].as_flattened());
    file.words(turn, &[35, 0, 6]).point(turn + 0x20, &fields);
    file.words(light, &[action, 0, 0, 0, constants.len()]).words(light + 0x30, &[properties]);
    for (at, values) in (properties..).step_by(40).zip(constants) {
        file.words(at, &[0x20 + values.len() - 1, 0, values.len()]);
        file.point(at + 0x10, &float_bytes(values));
    }
    file.0
}

/// The index and the data of a split binder of one member.
pub fn split_binder(name: &str, bytes: &[u8]) -> [Vec<u8>; 2] {
    let mut index = File(binder(&[(name, bytes.to_vec())]));
    index.0.truncate(index.0.len() - bytes.len());
    index.put(0, b"BHF4").words(0x28, &[0]).words(0x58, &[0x30]);
    [index.0, [&File::zeros(0x30).put(0, b"BDF4").0, bytes].concat()]
}

/// The square of [`flver`], cut into `cells` by `cells`.
pub fn fine_flver(definition: &str, cells: usize) -> Vec<u8> {
    let (mut file, mut data, across) = (File(flver(definition, &[])), Vec::new(), cells + 1);
    for at in 0..across * across {
        let [x, y] =
            [at % across, at / across].map(|step| 20.0 * step as f32 / cells as f32 - 10.0);
        data.extend(float_bytes(&[x, y, 0.0]));
        data.extend([127, 127, 0, 0, 127, 0, 127, 0, 0, 0, 0, 0]);
    }
    file.words(FACE_SET + 8, &[6 * cells * cells, data.len()])
        .words(BUFFER + 12, &[across * across]);
    for at in (0..cells * cells).map(|at| at + at / cells) {
        let corners = [0, 1, across + 1, 0, across + 1, across];
        data.extend(corners.map(|step| ((at + step) as u16).to_le_bytes()).as_flattened());
    }
    file.words(0x10, &[data.len()]).point(0x0C, &data);
    file.0
}
