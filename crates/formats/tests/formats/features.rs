//! Run these with `--no-default-features` too.

use soulslight_formats::{Result, dcx, dds::Dds, tpf::Tpf};
use soulslight_testkit::{krak, tpf, wrap_dcx};

use crate::support::*;

#[test]
fn a_file_is_read_with_its_feature_and_names_that_without() {
    let unwrap = |file: Vec<u8>| dcx::unwrap(Box::new(file), 100).map(drop);
    let zstd = wrap_dcx(b"ZSTD", 5, b"\x28\xB5\x2F\xFD\x00\x80\x29\x00\x00hello");
    let package = tpf(&[("a", &[0])]);
    let texture = Dds::parse(Tpf::parse(&package).unwrap().0[0].1).map(drop);
    let cases: [(&str, bool, Result<()>); 3] = [
        ("`kraken` feature", cfg!(feature = "kraken"), unwrap(krak(b"hello"))),
        ("`zstd` feature", cfg!(feature = "zstd"), unwrap(zstd)),
        ("`textures` feature", cfg!(feature = "textures"), texture),
    ];
    for (feature, is_on, outcome) in cases {
        if is_on { assert_eq!(outcome, Ok(())) } else { assert_refused(outcome, feature) }
    }
}
