//! METAPARAM, a shader family's inputs.

use crate::File;

/// A version 6 metaparam with a buffer of 256 bytes.
///
/// Textures are a name, a register and a UV group. Parameters are a name, a start word, and the
/// bytes for type, use and sRGB; each defaults to 1.
pub fn metaparam(
    textures: &[(&str, u8, &str)],
    parameters: &[(&str, usize, [u8; 3])],
    dynamic: &[&str],
) -> Vec<u8> {
    let parameters_at = 0x98 + 48 * textures.len() + 40;
    let dynamic_at = parameters_at + 80 * parameters.len();
    let mut file = File::zeros(dynamic_at + 96 * dynamic.len());
    file.put(0, b"SMD").words(
        8,
        &[
            6,
            textures.len(),
            dynamic_at,
            0,
            dynamic_at,
            0,
            parameters_at,
            0,
            dynamic.len(),
            parameters.len(),
            0x401,
            256,
        ],
    );
    for (at, (name, register, group)) in (0x98..).step_by(48).zip(textures) {
        file.wide(at, name).put(at + 9, &[*register]).wide(at + 0x10, "").wide(at + 0x18, group);
    }
    for (at, (name, start, kind)) in (parameters_at..).step_by(80).zip(parameters) {
        file.wide(at, name)
            .words(at + 0x24, &[*start])
            .put(at + 0x2C, kind)
            .floats(at + 0x34, &[1.0; 5]);
    }
    for (at, name) in (dynamic_at..).step_by(96).zip(dynamic) {
        file.wide(at, name).floats(at + 0x34, &[1.0]);
    }
    file.0
}
