//! DDS headers, and one block of each format, built from Direct3D's description of them.

use soulslight_formats::dds::{
    BlockFormat::{self, *},
    Dds, Format,
};
use soulslight_testkit::File;

use crate::support::*;

/// Red then blue as the two colours. The first four texels have indices 0 to 3.
const COLORS: [u8; 8] = [0x00, 0xF8, 0x1F, 0x00, 0b1110_0100, 0, 0, 0];
/// 210 then 0 as the two values. The first four texels have indices 0, 1, 2 and 7.
const RAMP: [u8; 8] = [210, 0, 0b1000_1000, 0b0000_1110, 0, 0, 0, 0];

/// Fields of a value and a width, from the lowest bit up.
fn bits(fields: &[(u128, u32)]) -> [u8; 16] {
    fields.iter().rev().fold(0, |word, (value, width)| word << width | value).to_le_bytes()
}

#[track_caller]
fn assert_starts(format: BlockFormat, block: &[u8], expected: &[[u8; 4]]) {
    assert_eq!(block.len(), format.block_size());
    assert_eq!(format.decode(block)[..expected.len()], *expected);
}

#[test]
fn colours_lie_at_thirds_and_alpha_follows_the_format() {
    let with = |alphas: [u8; 4]| {
        let colors = [[255, 0, 0], [0, 0, 255], [170, 0, 85], [85, 0, 170]];
        [0, 1, 2, 3].map(|at| [colors[at][0], colors[at][1], colors[at][2], alphas[at]])
    };
    assert_starts(Bc1, &COLORS, &with([255; 4]));
    assert_starts(Bc2, &[[0xF0, 0x51, 0, 0, 0, 0, 0, 0], COLORS].concat(), &with([0, 255, 17, 85]));
    assert_starts(Bc3, &[RAMP, COLORS].concat(), &with([210, 0, 180, 30]));
    // With the lesser colour first, index 3 is a hole.
    assert_starts(Bc1, &[0x1F, 0x00, 0x00, 0xF8, 0b11, 0, 0, 0], &[[0; 4], [0, 0, 255, 255]]);
}

#[test]
fn missing_channels_are_0_and_missing_alpha_is_full() {
    assert_starts(Bc4, &RAMP, &[210, 0, 180, 30].map(|red| [red, 0, 0, 255]));
    let block = [[9, 0, 0, 0, 0, 0, 0, 0], RAMP].concat();
    assert_starts(Bc5, &block, &[210, 0, 180, 30].map(|green| [9, green, 0, 255]));
}

#[test]
fn bc6_is_clamped_to_1() {
    // In mode 11 an end of n is the half float 31 n + 15: 0.2505 for 429, and 65,504 for 1,023.
    assert_starts(Bc6, &bits(&[(3, 5), (1023, 10), (429, 10), (0, 10)]), &[[255, 64, 0, 255]]);
}

#[test]
fn bc7_ends_share_a_low_bit() {
    // Mode 6: both ends of each channel, each end's low bit, then indices of three and four bits.
    let ends = [10, 100, 20, 110, 30, 120, 127, 0].map(|end| (end, 7));
    let block = bits(&[&[(64, 7)][..], &ends, &[(1, 1), (0, 1), (0, 3), (15, 4)]].concat());
    assert_starts(Bc7, &block, &[[21, 41, 61, 255], [200, 220, 240, 0]]);
}

/// 8 × 4 texels in four levels, with room for blocks of 16 bytes.
fn dds(code: &[u8; 4], dxgi: usize) -> Vec<u8> {
    let mut file = File::zeros(148 + 5 * 16);
    file.put(0, b"DDS ").words(12, &[4, 8]).words(28, &[4]).put(84, code).words(128, &[dxgi]);
    file.0
}

#[test]
fn the_format_comes_from_its_code_or_its_dxgi_number() {
    let read = |code, dxgi| Dds::parse(&dds(code, dxgi)).map(|it| (it.format, it.srgb));
    for (code, dxgi, format) in [
        (b"DXT1", 71, Bc1),
        (b"DXT3", 74, Bc2),
        (b"DXT5", 77, Bc3),
        (b"ATI1", 80, Bc4),
        (b"ATI2", 83, Bc5),
    ] {
        assert_eq!(read(code, 0), Ok((Format::Blocks(format), false)));
        assert_eq!(read(b"DX10", dxgi), Ok((Format::Blocks(format), false)));
    }
    for (dxgi, format, srgb) in
        [(72, Bc1, true), (95, Bc6, false), (98, Bc7, false), (99, Bc7, true)]
    {
        assert_eq!(read(b"DX10", dxgi), Ok((Format::Blocks(format), srgb)));
    }
    assert_refused(read(b"DX10", 81), "DXGI format is 81");
    assert_refused(read(b"RGBG", 0), "\"RGBG\"");
}

#[test]
fn levels_halve_down_to_one_texel_and_must_all_be_there() {
    let bytes = dds(b"DX10", 98);
    let levels = Dds::parse(&bytes).unwrap().levels;
    assert_eq!(
        Vec::from_iter(levels.iter().map(|(size, blocks)| (*size, blocks.len()))),
        [([8, 4], 32), ([4, 2], 16), ([2, 1], 16), ([1, 1], 16)]
    );
    assert_survives_damage(&bytes, |bytes| Dds::parse(bytes).map(drop));
}

#[test]
fn uncompressed_texels_follow_their_masks_or_their_dxgi_number() {
    let first = |mut file: File, start: usize| {
        file.put(start, &[0x10, 0xF8, 0x30, 0x40]).words(28, &[1]).0.resize(start + 128, 0);
        let Dds { format: Format::Plain(format), levels, .. } = Dds::parse(&file.0).unwrap() else {
            panic!("it was read as blocks")
        };
        let texels = Vec::from_iter(format.decode(levels[0].1));
        assert_eq!(texels.len(), 8 * 4);
        texels[0]
    };
    // 16 of 31 is 132 of 255.
    for (dxgi, texel) in [
        (28, [0x10, 0xF8, 0x30, 0x40]),
        (91, [0x30, 0xF8, 0x10, 0x40]),
        (88, [0x30, 0xF8, 0x10, 255]),
        (61, [0x10, 0, 0, 255]),
        (85, [255, 0, 132, 255]),
    ] {
        assert_eq!(first(File(dds(b"DX10", dxgi)), 148), texel, "{dxgi}");
    }
    // The flags, no code, the bits of a texel, and the masks.
    for (format, texel) in [
        ([0x41, 0, 32, 0xFF_0000, 0xFF00, 0xFF, 0xFF00_0000], [0x30, 0xF8, 0x10, 0x40]),
        ([0x40, 0, 24, 0xFF_0000, 0xFF00, 0xFF, 0xFF00_0000], [0x30, 0xF8, 0x10, 255]),
        ([0x2_0001, 0, 16, 0xFF, 0, 0, 0xFF00], [0x10, 0x10, 0x10, 0xF8]),
    ] {
        let mut file = File(dds(&[0; 4], 0));
        file.words(80, &format);
        assert_eq!(first(file, 128), texel, "{format:?}");
    }
}
