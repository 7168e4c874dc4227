//! Wrappers built byte by byte from the format's tables.

use soulslight_formats::dcx::{Codec, Dcx, Header};
use soulslight_testkit::{stored_blocks, wrap_dcx};

const BLOCK: usize = 0x40000;
const LIMIT: usize = 1 << 28;

fn unpack(file: &[u8]) -> Result<Vec<u8>, String> {
    Dcx::parse(file).and_then(|dcx| dcx.unpack(LIMIT)).map_err(|error| error.to_string())
}

fn noise(length: usize) -> Vec<u8> {
    let mut bytes = vec![0; length];
    fastrand::Rng::with_seed(length as u64).fill(&mut bytes);
    bytes
}

/// `hello` in each codec.
fn greetings() -> [(&'static [u8; 4], Vec<u8>); 4] {
    [
        (b"DFLT", b"\x78\xDA\x01\x05\x00\xFA\xFFhello\x06\x2C\x02\x15".to_vec()),
        (b"KRAK", stored_blocks(b"hello")),
        (b"KRAK", b"\x8C\x02\xBF\xFFhello".to_vec()),
        // The stock frame header: no content size, and a 64 MiB window.
        (b"ZSTD", b"\x28\xB5\x2F\xFD\x00\x80\x29\x00\x00hello".to_vec()),
    ]
}

#[test]
fn each_codec_is_read_with_any_padding() {
    for (codec, payload) in greetings() {
        let padded = |length| [wrap_dcx(codec, 5, &payload), vec![0; length]].concat();
        for length in 0..16 {
            assert_eq!(unpack(&padded(length)).unwrap(), b"hello");
        }
        assert!(unpack(&padded(16)).unwrap_err().contains("16 stray bytes"));
    }
}

#[test]
fn stored_and_filled_blocks_are_read_across_block_ends() {
    for length in [0, 1, BLOCK - 1, BLOCK, BLOCK + 1, 20 * BLOCK + 7] {
        let contents = noise(length);
        assert!(unpack(&wrap_dcx(b"KRAK", length, &stored_blocks(&contents))).unwrap() == contents);
    }
    let filled = wrap_dcx(b"KRAK", BLOCK + 2, b"\x8C\x06\x07\xFF\xFFa\x0C\x06\x07\xFF\xFFb");
    assert!(unpack(&filled).unwrap() == [vec![b'a'; BLOCK], vec![b'b'; 2]].concat());
}

#[test]
fn a_new_file_has_the_header_that_the_games_load() {
    let contents = noise(1000);
    let file = Header::DEFLATE.pack(&contents).unwrap();
    assert_eq!(file, wrap_dcx(b"DFLT", 1000, &file[0x4C..]));
    assert_eq!(file[0x4C..0x4E], [0x78, 0xDA]);
    assert_eq!(unpack(&file).unwrap(), contents);
}

#[test]
fn a_deflate_header_is_kept_and_any_other_replaced() {
    for (codec, payload) in greetings() {
        let mut file = wrap_dcx(codec, 5, &payload);
        (file[0x06], file[0x13], file[0x17]) = (0, 0x24, 0x2C);
        let header = Dcx::parse(&file).unwrap().header();
        let saved = header.pack(b"hello").unwrap();
        assert_eq!(saved[..0x20] == file[..0x20], header.codec() == Codec::Deflate);
        assert_eq!(&saved[0x28..0x2C], b"DFLT");
    }
}

#[test]
fn an_overstated_payload_size_is_forgiven() {
    for (codec, payload) in greetings() {
        let mut file = wrap_dcx(codec, 5, &payload);
        file[0x22] = 1;
        assert_eq!(unpack(&file).unwrap(), b"hello");
    }
}

#[test]
fn every_truncation_is_called_that() {
    for (codec, payload) in greetings() {
        let file = wrap_dcx(codec, 5, &payload);
        for length in 0..file.len() {
            assert!(unpack(&file[..length]).unwrap_err().contains("cut short"), "{length} bytes");
        }
    }
}

#[test]
fn a_wrong_declared_size_is_refused() {
    for (codec, payload) in greetings() {
        assert!(
            unpack(&wrap_dcx(codec, 4, &payload)).unwrap_err().contains("more than the declared 4")
        );
        assert!(
            unpack(&wrap_dcx(codec, LIMIT, &payload)).unwrap_err().contains("declared 268435456")
        );
        assert!(
            unpack(&wrap_dcx(codec, LIMIT + 1, &payload)).unwrap_err().contains("the limit is")
        );
    }
}

#[test]
fn unknown_codecs_are_named() {
    assert!(unpack(&wrap_dcx(b"EDGE", 1, b"x")).unwrap_err().contains("the codec is \"EDGE\""));
    assert!(
        unpack(&wrap_dcx(b"KRAK", 1, b"\x8C\x0Cxxxx")).unwrap_err().contains("the decoder is 12")
    );
    assert!(unpack(b"DCP\0DFLT").unwrap_err().contains("PS3"));
}

#[test]
fn noise_in_a_kraken_block_is_an_error() {
    for length in 20..500_u32 {
        let frame = [&[0x8C, 0x06], &(length - 1).to_be_bytes()[1..]].concat();
        let file = wrap_dcx(b"KRAK", 4000, &[frame, noise(length as usize)].concat());
        assert!(unpack(&file).unwrap_err().contains("corrupt"));
    }
}

#[test]
fn a_zstandard_checksum_is_compared() {
    // The low half of "hello"'s XXH64.
    let frame =
        |sum: u32| [b"\x28\xB5\x2F\xFD\x04\x80\x29\x00\x00hello", &sum.to_le_bytes()[..]].concat();
    assert_eq!(unpack(&wrap_dcx(b"ZSTD", 5, &frame(0x889F_6DA3))).unwrap(), b"hello");
    assert!(unpack(&wrap_dcx(b"ZSTD", 5, &frame(0x889F_6DA2))).unwrap_err().contains("checksum"));
}

#[test]
fn a_header_is_read_from_half_a_block() {
    let (contents, half) = (noise(BLOCK / 2 + 100), BLOCK / 2);
    let length = |top: u32, length: usize| (top | length as u32).to_be_bytes()[1..].to_vec();
    // A chunk that is as long as its contents is stored, but only in mode 0.
    let file = |mode: u32| {
        let (first, second) = contents.split_at(half);
        let chunks =
            [&length(1 << 23, half), first, &length(1 << 23 | mode << 19, 100), second].concat();
        let block = [&[0x8C, 6][..], &length(0, chunks.len() - 1), &chunks].concat();
        soulslight_formats::dcx::unwrap(Box::new(wrap_dcx(b"KRAK", contents.len(), &block)), LIMIT)
            .unwrap()
    };
    let (whole, damaged) = (file(0), file(1));
    for count in [1, half, half + 1, half + 100] {
        assert!(whole.start(count).unwrap() == contents[..count]);
    }
    assert!(damaged.start(half).unwrap() == contents[..half]);
    assert!(damaged.start(half + 1).unwrap_err().to_string().contains("corrupt"));
}
