//! Banks built byte by byte from the format's tables, never by the writer under test.

use soulslight_formats::btl::{Bank, Flag, Layout, Light, LightKind, Version};
use soulslight_testkit::File;

const VERSIONS: [u32; 8] = [1, 2, 5, 6, 15, 16, 18, 19];
const RECORD_SIZES: [usize; 4] = [0xC0, 0xC8, 0xE8, 0xF0];

/// Noise wherever the format allows it, the names' padding and the header's included.
fn noisy_bank(version: u32, record_size: usize, names: &[&[u16]], seed: u64) -> Vec<u8> {
    let mut rng = fastrand::Rng::with_seed(seed);
    let mut noise = |length| (0..length).map(|_| rng.u8(..)).collect::<Vec<u8>>();
    let (width, type_at, texture_at) =
        if record_size == 0xC0 { (4, 0x14, 0xAC) } else { (8, 0x18, 0xB0) };
    let mut block = Vec::new();
    let mut records = Vec::new();
    for (index, name) in names.iter().enumerate() {
        let mut record = File(noise(record_size));
        record.put(0x10, &(block.len() as u64).to_le_bytes()[..width]);
        record.words(type_at, &[index % 3]);
        record.put(texture_at, &[0; 8][..width]);
        records.extend(record.0);
        block.extend(name.iter().chain(&[0]).flat_map(|unit| unit.to_le_bytes()));
        block.extend(noise(index * 5 % 16));
    }
    let mut header = File(noise(0x3C));
    header.words(0, &[2, version as usize, names.len(), block.len()]).words(0x14, &[record_size]);
    [header.0, block, records].concat()
}

const NAMES: [&[u16]; 4] = [&[0x677E, 0x660E], &[], &[0x61, 0xD800, 0x62], &[0xFEFF, 0x7A]];

fn sample() -> Vec<u8> {
    noisy_bank(18, 0xE8, &NAMES, 1)
}

fn changed(before: &[u8], after: &[u8]) -> Vec<usize> {
    assert_eq!(before.len(), after.len());
    (0..before.len()).filter(|&at| before[at] != after[at]).collect()
}

fn error_of(bytes: &[u8]) -> String {
    Bank::parse(bytes).unwrap_err().to_string()
}

#[test]
fn every_version_writes_back_at_every_record_size() {
    for version in VERSIONS {
        for size in RECORD_SIZES {
            for count in 0..=NAMES.len() {
                let bytes = noisy_bank(version, size, &NAMES[..count], version.into());
                let bank = Bank::parse(&bytes).unwrap();
                assert_eq!((bank.version.number(), bank.lights.len()), (version, count));
                assert_eq!(bank.to_bytes().unwrap(), bytes, "version {version}, size {size}");
            }
        }
    }
}

#[test]
fn an_edit_changes_only_its_own_bytes() {
    type Edit = fn(&mut Light);
    // The offsets in 64-bit and in 32-bit records, and the bytes expected there.
    let edits: [(Edit, usize, usize, &[u8]); 9] = [
        (|light| light.kind = LightKind::Point, 0x18, 0x14, &[0]),
        (|light| light.diffuse_color = [1, 2, 3], 0x1D, 0x19, &[1, 2, 3]),
        (|light| light.position[1] = 1.0, 0x3C, 0x38, &[0, 0, 0x80, 0x3F]),
        (|light| light.radius = 8.0, 0x58, 0x54, &[0, 0, 0, 0x41]),
        (|light| light.source_radius = 0.5, 0xA4, 0xA0, &[0, 0, 0, 0x3F]),
        (|light| light.shadow_strength = -0.0, 0xAC, 0xA8, &[0, 0, 0, 0x80]),
        (|light| light.horizontal_angle = 2.0, 0xB8, 0xB0, &[0, 0, 0, 0x40]),
        (|light| light.baked = Flag::ON, 0xC0, 0xB8, &[1]),
        (|light| light.view_distance = 2.0, 0xC4, 0xBC, &[0, 0, 0, 0x40]),
    ];
    for size in RECORD_SIZES {
        let bytes = noisy_bank(6, size, &NAMES, 7);
        for (edit, wide, narrow, value) in edits {
            let mut bank = Bank::parse(&bytes).unwrap();
            edit(&mut bank.lights[1]);
            let mut expected = File(bytes.clone());
            expected.put(bytes.len() - 3 * size + if size == 0xC0 { narrow } else { wide }, value);
            assert_ne!(expected.0, bytes);
            assert_eq!(bank.to_bytes().unwrap(), expected.0);
        }
    }
}

#[test]
fn names_are_decoded_whole() {
    let names: Vec<_> =
        Bank::parse(&sample()).unwrap().lights.into_iter().map(|l| l.name).collect();
    assert_eq!(names, ["松明", "", "a\u{FFFD}b", "\u{FEFF}z"]);
}

#[test]
fn a_name_that_fits_is_changed_in_place() {
    let mut bank = Bank::parse(&sample()).unwrap();
    bank.lights[0].name = "篝火".into();
    assert_eq!(changed(&sample(), &bank.to_bytes().unwrap()), [0x3C, 0x3D, 0x3E, 0x3F]);
}

#[test]
fn a_longer_name_lays_the_block_out_as_the_games_do() {
    let mut bank = Bank::parse(&sample()).unwrap();
    bank.lights[0].name = "12345678".into();
    bank.lights[1].texture_name = "t".into();
    let bytes = bank.to_bytes().unwrap();
    let records = &bytes[0x3C + 96..];
    assert_eq!(bytes[0xC], 96);
    assert_eq!(
        records.chunks(0xE8).map(|record| record[0x10]).collect::<Vec<_>>(),
        [0, 32, 64, 80]
    );
    assert_eq!(records[0xE8 + 0xB0], 48);
    assert_eq!(bytes[0x3C + 64..][..8], [0x61, 0, 0, 0xD8, 0x62, 0, 0, 0], "the lone surrogate");
    assert_eq!(Bank::parse(&bytes).unwrap().lights[1].texture_name, "t");
}

#[test]
fn renaming_a_light_leaves_one_that_shared_its_name() {
    let mut bytes = sample();
    let second = bytes.len() - 3 * 0xE8;
    bytes[second + 0x10..][..8].fill(0);
    let mut bank = Bank::parse(&bytes).unwrap();
    bank.lights[1].name = "x".into();
    let lights = Bank::parse(&bank.to_bytes().unwrap()).unwrap().lights;
    assert_eq!([&*lights[0].name, &*lights[1].name], ["松明", "x"]);
}

#[test]
fn lights_can_be_added_and_removed() {
    let mut bank = Bank::new(Version::SEKIRO, Vec::new());
    for name in ["a", "bb", "ccc"] {
        bank.lights.insert(0, Light { name: name.into(), ..Light::default() });
        let reread = Bank::parse(&bank.to_bytes().unwrap()).unwrap();
        assert_eq!(reread.lights[0].name, name);
        assert_eq!(reread.lights, bank.lights);
        bank = reread;
    }
    bank.lights.truncate(1);
    assert_eq!(bank.to_bytes().unwrap().len(), 0x3C + 16 + 0xE8);
}

#[test]
fn a_version_15_bank_has_the_shipped_sizes() {
    let mut bank = Bank::new(Version::new(15).unwrap(), Vec::new());
    assert_eq!((bank.layout, bank.to_bytes().unwrap().len()), (Layout::Extended, 60));
    bank.lights.push(Light { name: "ten letters".into(), ..Light::default() });
    assert_eq!(bank.to_bytes().unwrap().len(), 332);
}

#[test]
fn names_that_could_not_be_read_back_are_not_written() {
    for name in ["a\0b".to_owned(), "x".repeat(1025)] {
        let bank = Bank::new(Version::SEKIRO, vec![Light { name, ..Light::default() }]);
        assert!(bank.to_bytes().unwrap_err().to_string().starts_with("light 0"));
    }
}

#[test]
fn every_truncation_and_any_extra_byte_is_refused() {
    let bytes = sample();
    for length in 0..bytes.len() {
        assert!(error_of(&bytes[..length]).contains("cut short"), "{length} bytes");
    }
    assert!(error_of(&[bytes, vec![0]].concat()).contains("1 stray bytes"));
}

#[test]
fn errors_give_the_place_and_the_value() {
    let last = sample().len() - 0xE8;
    let cases = [
        (0, 3, "not a light bank".to_owned()),
        (4, 17, "byte 0x4: the version is 17".to_owned()),
        (8, u32::MAX, "bank of 4294967295 lights".to_owned()),
        (0xC, u32::MAX, "4294967295 bytes of names".to_owned()),
        (0x14, 0xD8, "the record size is 216".to_owned()),
        (last + 0x18, 7, format!("light 3, byte {:#x}: type is 7", last + 0x18)),
        (last + 0x10, 9999, "the name at offset 9999".to_owned()),
    ];
    for (at, word, expected) in cases {
        let bytes = File(sample()).put(at, &word.to_le_bytes()).0.clone();
        assert!(error_of(&bytes).contains(&expected), "{}", error_of(&bytes));
    }
}

#[test]
fn a_damaged_bank_is_refused_or_writes_back() {
    let mut rng = fastrand::Rng::with_seed(3);
    let mut accepted = 0;
    for round in 0..4000 {
        let mut bytes = noisy_bank(16, RECORD_SIZES[round % 4], &NAMES, 5);
        for _ in 0..4 {
            let at = rng.usize(..bytes.len());
            bytes[at] = if rng.bool() { rng.u8(..) } else { rng.u8(..16) };
        }
        if let Ok(bank) = Bank::parse(&bytes) {
            assert_eq!(bank.to_bytes().unwrap(), bytes);
            accepted += 1;
        }
    }
    assert!((1000..4000).contains(&accepted));
}
