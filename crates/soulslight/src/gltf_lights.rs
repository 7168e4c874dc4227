//! Banks as glTF lights.

use soulslight_formats::btl::Bank;

/// Reads a bank from a `.gltf` or a `.glb`.
pub fn read(_bytes: &[u8]) -> Result<Bank, String> {
    Err("glTF lights cannot be read yet".into())
}

/// Writes a bank as a `.gltf`, or as a `.glb` if `binary`.
pub fn write(_bank: &Bank, _binary: bool) -> Vec<u8> {
    Vec::new()
}
