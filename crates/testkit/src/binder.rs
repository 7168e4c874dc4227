//! BND4, and its split form, BHF4 with BDF4.

use crate::File;

/// A BND4 of `members`, each a name and its bytes. A member's id is its index.
pub fn binder(members: &[(&str, Vec<u8>)]) -> Vec<u8> {
    let mut file = File::zeros(0x40 + 36 * members.len());
    file.put(0, b"BND4")
        .put(0x0A, &[1])
        .words(0x0C, &[members.len(), 0x40])
        .words(0x20, &[36])
        .put(0x30, &[1, 0x74]);
    for (index, (name, bytes)) in members.iter().enumerate() {
        let at = 0x40 + 36 * index;
        file.words(at, &[0x40, !0, bytes.len(), 0, bytes.len(), 0, 0, index]).wide(at + 0x20, name);
    }
    let end = file.0.len();
    file.words(0x28, &[end]);
    for (index, (_, bytes)) in members.iter().enumerate() {
        file.point(0x40 + 36 * index + 0x18, bytes);
    }
    file.0
}

/// The index and the data of a split binder of one member.
pub fn split_binder(name: &str, bytes: &[u8]) -> [Vec<u8>; 2] {
    let mut index = File(binder(&[(name, bytes.to_vec())]));
    index.0.truncate(index.0.len() - bytes.len());
    index.put(0, b"BHF4").words(0x28, &[0]).words(0x58, &[0x30]);
    [index.0, [&File::zeros(0x30).put(0, b"BDF4").0, bytes].concat()]
}
