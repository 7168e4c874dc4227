//! Banks as glTF lights (`KHR_lights_punctual`), for Blender and back.
//!
//! glTF can hold only a few of a light's fields, so each node also carries the whole stored light
//! in its `extras`. Reading starts from that, and takes from glTF only what differs from what
//! writing it would give. `docs/editing.md` has the settings that Blender needs.

mod label;
mod punctual;
mod read;
mod write;

pub use read::{has_meshes, new_lights, read};
pub use write::write;

/// The intensity of a light whose diffuse power is 1. Blender shows it as 92 W, which lights a
/// white wall 1.5 m away to about 1, as that power does from nearby in the games.
pub const CANDELA_PER_POWER: f32 = 5000.0;

const EXTENSION: &str = "KHR_lights_punctual";

// The names of the extras. Blender keeps a string as it is, and would retype a table's values.
/// A JSON bank of this one light, so that it needs no other node.
const STORED_LIGHT: &str = "soulslight_light";
/// Its place in its bank, since editors reorder nodes.
const INDEX: &str = "soulslight_index";
/// On an empty node: a JSON bank without its lights.
const STORED_BANK: &str = "soulslight_bank";
/// On the same node: how many lights were written.
const COUNT: &str = "soulslight_count";
