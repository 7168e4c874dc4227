//! FLVER2, a model.

use crate::{File, Slot, float_bytes};

/// Where [`flver`] has its two nodes.
pub const NODES: usize = 0xA0;
/// Where [`flver`] has its mesh.
pub const MESH: usize = NODES + 2 * 128;
/// Where [`flver`] has its face set.
pub const FACE_SET: usize = MESH + 48;
/// Where [`flver`] has its vertex buffer.
pub const BUFFER: usize = FACE_SET + 32;

/// A dummy's id, its parent node, and its position, forward and up. An up of zero is not valid.
pub type Dummy = (i16, i16, [[f32; 3]; 3]);

/// A square of 40 m across the model's Z = 4 that faces -Z, with U along +X and V along -Y. Its
/// vertices belong to a node that is 1 m along Z, whose parent comes after it and doubles it.
pub fn flver(definition: &str, slots: &[Slot<'_>]) -> Vec<u8> {
    flver_with_dummies(definition, slots, &[])
}

/// As [`flver`], with `dummies` before its other tables.
pub fn flver_with_dummies(definition: &str, slots: &[Slot<'_>], dummies: &[Dummy]) -> Vec<u8> {
    let [material, nodes, mesh, face_set, buffer] =
        [0x80, NODES, MESH, FACE_SET, BUFFER].map(|at| at + 64 * dummies.len());
    let layout = buffer + 32;
    let textures = layout + 16;
    let mut file = File::zeros(textures + 32 * slots.len());
    file.put(0, b"FLVER\0L\0").words(8, &[0x2001A]).words(0x14, &[dummies.len(), 1, 2, 1, 1]);
    file.floats(0x28, &[-20.0, -20.0, 4.0, 20.0, 20.0, 4.0]).put(0x48, &[16, 1]);
    file.words(0x50, &[1, 1, slots.len()]);
    for (at, (id, parent, [position, forward, up])) in (0x80..).step_by(64).zip(dummies) {
        file.floats(at, position).floats(at + 0x10, forward).floats(at + 0x20, up);
        file.put(at + 0x1C, [*id, *parent].map(i16::to_le_bytes).as_flattened());
        file.put(at + 0x2F, &[(*up != [0.0; 3]).into()]);
    }
    file.wide(material, "wall").wide(material + 4, definition).words(material + 8, &[slots.len()]);
    for (at, z, parent, scale) in [(nodes, 1.0, 1_i16, 1.0), (nodes + 128, 2.0, -1, 2.0)] {
        file.floats(at + 8, &[z]).put(at + 0x1C, &parent.to_le_bytes());
        file.floats(at + 0x20, &[scale; 3]);
    }
    file.words(mesh + 0x20, &[1, 0, 1]).point(mesh + 0x24, &[0; 4]).point(mesh + 0x2C, &[0; 4]);
    file.put(face_set + 5, &[1]).words(face_set + 8, &[6, 4 * 24]).words(buffer + 8, &[24, 4]);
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

/// The square of [`flver`], cut into `cells` by `cells`.
pub fn fine_flver(definition: &str, cells: usize) -> Vec<u8> {
    let mut file = File(flver(definition, &[]));
    let mut data = Vec::new();
    let across = cells + 1;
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
