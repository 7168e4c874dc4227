//! BND4 and its split form.

use soulslight_formats::{Result, binder::Binder};
use soulslight_testkit::{File, binder, krak, split_binder};

use crate::support::*;

fn open(bytes: &[u8]) -> Result<Binder> {
    Binder::open(Box::new(bytes.to_vec()))
}

fn sample() -> Vec<u8> {
    binder(&[(r"N:\a\石.MATBIN", b"plain".to_vec()), ("b.tpf.dcx", krak(b"inner"))])
}

#[test]
fn members_are_listed_and_read_out_of_their_own_wrappers() {
    for file in [sample(), krak(&sample())] {
        let binder = open(&file).unwrap();
        let [first, second] = binder.members() else { panic!("{binder:?}") };
        assert_eq!((&*first.name, first.id, second.id), (r"N:\a\石.MATBIN", 0, 1));
        assert!(first.is_named("石.matbin") && !first.is_named("石"));
        assert!(second.has_extension(".TPF") && !second.has_extension(".matbin"));
        assert_eq!(binder.read(second).unwrap(), b"inner");
        assert_eq!(binder.start_of(second, 2).unwrap(), b"in");
        assert_eq!(binder.start_of(first, 99).unwrap(), b"plain");
        assert_eq!(binder.map(|_, bytes| bytes.unwrap().to_vec()), [b"plain", b"inner"]);
    }
}

#[test]
fn a_split_binders_members_are_in_its_data() {
    let [index, data] = split_binder("a.tpf.dcx", &krak(b"inner"));
    let binder = Binder::open_split(&index, Box::new(data.clone())).unwrap();
    assert_eq!(binder.read(&binder.members()[0]).unwrap(), b"inner");
    assert_refused(Binder::open_split(&index, Box::new(data[1..].to_vec())), "cut short");
}

#[test]
fn a_damaged_block_loses_only_the_member_in_it() {
    let mut file = File(krak(&binder(&[("filler", vec![0; 3 << 18]), ("b", b"whole".to_vec())])));
    // The second stored block becomes a Kraken block of the same length.
    file.put(0x4C + 0x40002, &[0x8C, 6, 0x03, 0xFF, 0xFC]);
    let contents = open(&file.0).unwrap().map(|_, bytes| bytes.map(<[u8]>::to_vec));
    assert_refused(contents[0].clone(), "corrupt");
    assert_eq!(contents[1].as_ref().unwrap(), b"whole");
}

#[test]
fn other_layouts_are_named() {
    assert_refused(open(&with_word(&sample(), 0x08, 0x100)), "big-endian");
    assert_refused(open(&with_word(&sample(), 0x20, 8)), "cannot have 8 bytes");
    let compressed = open(&with_word(&sample(), 0x40, 0xC0)).unwrap();
    assert_refused(compressed.read(&compressed.members()[0]), "has compressed it");
}

#[test]
fn damage_is_refused() {
    assert_survives_damage(&sample(), |bytes| open(bytes).map(|it| drop(it.map(|_, _| ()))));
}
