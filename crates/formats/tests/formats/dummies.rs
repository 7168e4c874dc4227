//! The dummies of models.

use soulslight_formats::flver::{Dummies, Dummy, Flver, HEADER_SIZE};
use soulslight_testkit::{flver, flver_with_dummies};

use crate::support::*;

/// The header, two dummies, a material and two nodes.
const SIZE: usize = 0x80 + 2 * 64 + 32 + 2 * 128;
const VECTORS: [[f32; 3]; 3] = [[1.0, 2.0, 3.0], [4.0, 5.0, 6.0], [7.0, 8.0, 9.0]];

fn torch() -> Vec<u8> {
    flver_with_dummies("Wall.mtd", &[], &[(200, 1, VECTORS), (201, -1, [[0.0; 3]; 3])])
}

#[test]
fn dummies_are_read_from_the_start_of_a_model() {
    assert_eq!(Dummies::size(&torch()[..HEADER_SIZE]), Ok(SIZE));
    let Dummies { dummies, nodes } = Dummies::parse(&torch()[..SIZE]).unwrap();
    let [position, forward, up] = VECTORS;
    let first = Dummy { id: 200, position, forward, up: Some(up), parent: Some(1) };
    let second = Dummy { id: 201, position: [0.0; 3], forward: [0.0; 3], up: None, parent: None };
    assert_eq!(dummies, [first, second]);
    assert_eq!(Vec::from_iter(nodes.iter().map(|it| it.parent)), [Some(1), None]);
    assert_eq!(Flver::parse(&torch()), Flver::parse(&flver("Wall.mtd", &[])));
}

#[test]
fn a_dummy_that_is_nowhere_is_refused() {
    let with = |at, word| Dummies::parse(&with_word(&torch(), at, word));
    assert_refused(with(0xDC, 2 << 16), "byte 0xde: dummy 1 names node 2 of 2");
    assert_refused(with(0x84, 0x7FC0_0000), "byte 0x80: dummy 0 is at [1.0, NaN, 3.0]");
}

#[test]
fn damage_is_refused() {
    assert_survives_damage(&torch()[..SIZE], |bytes| Dummies::parse(bytes).map(drop));
}
