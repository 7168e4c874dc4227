//! FXR, an effect.

use crate::{File, float_bytes};

/// An effect of one node, turned by `degrees`, with a light `action` whose first properties are
/// `constants`.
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
