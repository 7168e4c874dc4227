//! PARAM, a table of parameters.

use crate::File;

/// The type of Elden Ring's table of attached effects.
pub const ASSET_EFFECTS: &str = "ASSET_MODEL_SFX_PARAM_ST";
/// The type of Sekiro's table of attached effects.
pub const OBJECT_EFFECTS: &str = "MODEL_SFX_PARAM_ST";

/// A table of attached effects. A row is an id and its first slots, each an effect and a dummy.
pub fn effect_param(type_name: &str, rows: &[(usize, &[[i32; 2]])]) -> Vec<u8> {
    let data = 0x40 + 24 * rows.len();
    let mut file = File::zeros(data);
    file.put(0x0A, &(rows.len() as u16).to_le_bytes()).put(0x2D, &[0x85, 7]).words(0x30, &[data]);
    for (at, (id, slots)) in (0x40..).step_by(24).zip(rows) {
        let mut row = File::zeros(128);
        for (at, slot) in (0..).step_by(16).zip(*slots) {
            row.put(at, slot.map(i32::to_le_bytes).as_flattened());
        }
        file.words(at, &[*id]).point(at + 8, &row.0);
    }
    file.narrow(0x10, type_name);
    file.0
}
