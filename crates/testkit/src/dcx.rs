//! DCX, the compressed wrapper.

/// A DCX that declares `size` unpacked bytes, round a `payload` that is already in `codec`.
pub fn wrap_dcx(codec: &[u8; 4], size: usize, payload: &[u8]) -> Vec<u8> {
    let tag = |letters: &[u8; 4]| u32::from_be_bytes(*letters);
    #[rustfmt::skip]
    let words = [
        tag(b"DCX\0"), 0x11000, 0x18, 0x24, 0x44, 0x4C, tag(b"DCS\0"), size as u32,
        payload.len() as u32, tag(b"DCP\0"), tag(codec), 0x20, 9 << 24, 0, 0, 0,
        0x10100, tag(b"DCA\0"), 8,
    ];
    [words.map(u32::to_be_bytes).as_flattened(), payload].concat()
}

/// An Oodle stream that holds `contents` uncompressed, in blocks of 256 KiB.
pub fn stored_blocks(contents: &[u8]) -> Vec<u8> {
    contents.chunks(0x40000).flat_map(|block| [&[0xCC, 6], block].concat()).collect()
}

/// A `KRAK` DCX that holds `contents` in stored blocks.
pub fn krak(contents: &[u8]) -> Vec<u8> {
    wrap_dcx(b"KRAK", contents.len(), &stored_blocks(contents))
}
