//! TPF, a package of textures.

use crate::File;

/// A package of named BC1 textures of one row of blocks, each of one RGB565 colour.
pub fn tpf(textures: &[(&str, &[u16])]) -> Vec<u8> {
    let dds = |colors: &[u16]| {
        let mut dds = File::zeros(128);
        dds.put(0, b"DDS ").words(12, &[4, 4 * colors.len()]).words(28, &[1]).put(84, b"DXT1");
        dds.0.extend(colors.iter().flat_map(|&color| u64::from(color).to_le_bytes()));
        dds.0
    };
    tpf_of_files(&Vec::from_iter(textures.iter().map(|&(name, colors)| (name, dds(colors)))))
}

/// A package of named DDS files.
pub fn tpf_of_files(textures: &[(&str, Vec<u8>)]) -> Vec<u8> {
    let mut file = File::zeros(16 + 20 * textures.len());
    file.put(0, b"TPF\0").words(8, &[textures.len()]).put(13, &[3, 1]);
    for (at, (name, dds)) in (16..).step_by(20).zip(textures) {
        file.wide(at + 12, name).words(at + 4, &[dds.len()]).point(at, dds);
    }
    file.0
}
