//! TPF, a package of textures.

use crate::File;

/// A package of named BC1 textures of one row of blocks, each of one RGB565 colour.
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
