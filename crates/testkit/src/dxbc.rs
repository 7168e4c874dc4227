//! DXBC, a compiled shader, with its reflection only.

use crate::File;

/// Where [`program`] keeps the type of its outer struct's one member.
pub const INNER_TYPE_AT: usize = 0x2C + 236 + 4;
/// The offset of the type of [`program`]'s outer struct, from the start of its reflection.
pub const OUTER_TYPE: usize = 124;

/// A Shader Model 5 program. Textures are a name and a register.
///
/// `cbMtdParam` holds `SAT_MtdParam` at byte 352, which holds a struct at 32, which holds each of
/// `colors` as a float4: so the first is at byte 384.
pub fn program(colors: &[&str], textures: &[(&str, usize)]) -> Vec<u8> {
    let bindings_at = 248 + 12 * colors.len();
    let mut rdef = File::zeros(bindings_at + 32 * (1 + textures.len()));
    rdef.words(0, &[1, 60, 1 + textures.len(), bindings_at, 0xFFFF_0500]).put(28, b"RD11");
    rdef.narrow(60, "cbMtdParam").words(64, &[1, 84, 512]);
    rdef.narrow(84, "SAT_MtdParam").words(88, &[352, 160, 2, OUTER_TYPE]);
    rdef.words(OUTER_TYPE, &[5, 1, 1 << 16, 236])
        .words(160, &[5, 1, colors.len() << 16, 248])
        .words(196, &[1 | 3 << 16, 1 | 4 << 16]);
    rdef.narrow(236, "inner").words(240, &[160, 32]);
    for (index, name) in colors.iter().enumerate() {
        rdef.narrow(248 + 12 * index, name).words(252 + 12 * index, &[196, 16 * index]);
    }
    rdef.narrow(bindings_at, "cbMtdParam").words(bindings_at + 20, &[3]);
    for (at, (name, register)) in (bindings_at + 32..).step_by(32).zip(textures) {
        rdef.narrow(at, name).words(at + 4, &[2, 0, 0, 0, *register]);
    }
    let mut file = File::zeros(0x2C);
    file.put(0, b"DXBC")
        .words(0x14, &[1, 0x2C + rdef.0.len(), 1, 0x24])
        .put(0x24, b"RDEF")
        .words(0x28, &[rdef.0.len()]);
    [file.0, rdef.0].concat()
}
