//! Banks as TOML, JSON, CSV and glTF.

use fastrand::Rng;
use soulslight_edit::{ErrorKind, gltf::lights, text};
use soulslight_formats::{
    btl::{Bank, Light, Version},
    dcx::Dcx,
};
use soulslight_testkit::{File, corpus::*, utf16};

const NAMES: [&str; 14] = [
    "",
    "篝火_001",
    "=1+1",
    "-2",
    "1-2",
    "TRUE",
    "'tis",
    " é ",
    "a,b;\"c\"",
    "two\r\nlines",
    "@x",
    "MAR1",
    "\u{1F525}\\",
    "1,5",
];

/// Noise in every byte that may hold it, with the floats that text is worst at.
fn random_bank(rng: &mut Rng, version: usize, size: usize) -> Vec<u8> {
    let odd = [
        0x8000_0000,
        0x7FC0_0000,
        0xFFC0_1234,
        0x7F80_0000,
        0xFF80_0000,
        1,
        0x7F7F_FFFF,
        0x15AE_43FD,
        0x4049_0FDB,
        0,
    ];
    let (count, narrow) = (rng.usize(..6), usize::from(size == 0xC0) * 4);
    let (mut names, mut records) = (Vec::new(), Vec::new());
    for _ in 0..count {
        let words: Vec<usize> = (0..size / 4)
            .map(|_| if rng.bool() { rng.u32(..) as usize } else { odd[rng.usize(..odd.len())] })
            .collect();
        let mut record = File::zeros(size);
        record
            .words(0, &words)
            .words(0x10, &[names.len(), 0])
            .words(0x18 - narrow, &[rng.usize(..3)])
            .words(0xB0 - narrow, &[0, 0]);
        records.extend(record.0);
        names.extend(utf16(NAMES[rng.usize(..NAMES.len())]));
        names.extend((0..rng.usize(..9)).map(|_| rng.u8(..)));
    }
    [
        File::zeros(0x3C)
            .words(0, &[2, version, count, names.len(), rng.usize(..2), size])
            .0
            .clone(),
        names,
        records,
    ]
    .concat()
}

fn survives_every_form(bytes: &[u8]) {
    let bank = Bank::parse(bytes).unwrap();
    assert!(text::toml::read(&text::toml::write(&bank)).unwrap().to_bytes().unwrap() == bytes);
    assert!(text::json::read(&text::json::write(&bank)).unwrap().to_bytes().unwrap() == bytes);
    for binary in [false, true] {
        assert!(lights::read(&lights::write(&bank, binary)).unwrap().to_bytes().unwrap() == bytes);
    }
    let sheet = text::csv::read(&text::csv::write(&bank, b',')).unwrap();
    assert!(sheet.same_lights(&bank) && sheet.layout == bank.layout);
}

#[test]
fn random_banks_survive_every_form() {
    let mut rng = Rng::with_seed(1);
    for (version, size) in
        [(2, 0xC0), (6, 0xC8), (15, 0xF0), (16, 0xE8), (18, 0xE8), (19, 0xF0)].repeat(40)
    {
        survives_every_form(&random_bank(&mut rng, version, size));
    }
}

#[test]
#[ignore = "needs SOULSLIGHT_CORPUS"]
fn corpus_banks_survive_every_form() {
    for (name, _) in sources(".btl.dcx") {
        survives_every_form(&Dcx::parse(&read(&name)).unwrap().unpack(1 << 30).unwrap());
    }
}

#[test]
fn long_toml_is_read_as_short_toml_is() {
    let tables: String = (0..600).map(|n| format!("[[light]]\nradius = {n}\n")).collect();
    let read = |end: &str| text::toml::read(&format!("version = 18\n{tables}{end}"));
    assert!(read("").unwrap().lights.iter().map(|it| it.radius as u32).eq(0..600));
    let error = read("radus = 1").unwrap_err();
    assert_eq!((error.kind, error.location.line), (ErrorKind::Malformed, Some(1202)));
    let name = "[[light]]\n".repeat(300);
    assert_eq!(read(&format!("name = '''{name}'''")).unwrap().lights.pop().unwrap().name, name);
}

#[test]
fn csv_names_are_never_formulas_numbers_or_dates() {
    let lights = NAMES.map(|name| Light { name: name.into(), ..Light::default() });
    let text = text::csv::write(&Bank::new(Version::SEKIRO, lights.into()), b',');
    assert!(text.starts_with("\u{FEFF}name,type,"));
    for start in ["篝火_001,", "'=1+1,", "'-2,", "'1-2,", "'TRUE,", "'@x,", "'MAR1,"] {
        assert!(text.contains(&format!("\n{start}")), "{start}");
    }
}
