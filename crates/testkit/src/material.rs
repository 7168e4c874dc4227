//! Material definitions: Elden Ring's MATBIN and Sekiro's MTD.

use crate::{File, float_bytes};

/// A slot's name, its texture's path, and its scale.
pub type Slot<'a> = (&'a str, &'a str, [f32; 2]);

/// A MATBIN of the shader `family`. Parameters are a name, a type code and the value's
/// bytes.
pub fn matbin(family: &str, parameters: &[(&str, usize, Vec<u8>)], slots: &[Slot<'_>]) -> Vec<u8> {
    let slots_at = 0x38 + 40 * parameters.len();
    let mut file = File::zeros(slots_at + 48 * slots.len());
    file.put(0, b"MAB\0\x02").words(0x1C, &[parameters.len(), slots.len()]);
    for (at, (name, code, bytes)) in (0x38..).step_by(40).zip(parameters) {
        file.wide(at, name).point(at + 8, bytes).words(at + 0x14, &[*code]);
    }
    for (at, (name, path, scale)) in (slots_at..).step_by(48).zip(slots) {
        file.wide(at, name).wide(at + 8, path).floats(at + 0x14, scale);
    }
    file.wide(0x08, &format!(r"N:\GR\SPX\{family}.spx")).wide(0x10, "source.matxml");
    file.0
}

/// An MTD of the shader `family`. Every block's length is overstated and all filler is junk.
/// The description is `説明①`.
pub fn mtd(family: &str, parameters: &[(&str, &[f32])], slots: &[Slot<'_>]) -> Vec<u8> {
    enum Piece<'a> {
        Mark(u8),
        Word(usize),
        Text(&'a [u8], u8),
        Open(usize, usize, u8),
        Floats(&'a [f32]),
    }
    use Piece::*;
    let shader = format!("{family}.spx");
    let mut pieces = vec![
        Open(0, 3, 1),
        Open(1, 2, 0xB0),
        Text(b"MTD ", 0x34),
        Word(1000),
        Mark(1),
        Open(2, 4, 0xA3),
    ];
    pieces.extend([
        Text(shader.as_bytes(), 0xA3),
        Text(b"\x90\xE0\x96\xBE\x87\x40", 3),
        Word(1),
        Open(3, 4, 0xA3),
        Word(0),
        Mark(3),
        Word(parameters.len()),
    ]);
    for (name, floats) in parameters {
        let kind = ["float", "float2", "float3", "float4"][floats.len() - 1];
        pieces.extend([
            Open(4, 4, 0xA3),
            Text(name.as_bytes(), 0xA3),
            Text(kind.as_bytes(), 4),
            Word(1),
        ]);
        pieces.extend([
            Open(0x1002, 1, 0xCA),
            Word(floats.len()),
            Floats(floats),
            Mark(4),
            Word(0),
        ]);
    }
    pieces.extend([Mark(3), Word(slots.len())]);
    for (name, path, scale) in slots {
        pieces.extend([
            Open(0x2000, 5, 0xA3),
            Text(name.as_bytes(), 0x35),
            Word(1),
            Mark(0x35),
            Word(0),
        ]);
        pieces.extend([Word(0xA3), Text(path.as_bytes(), 0xBA), Word(2), Floats(scale)]);
    }
    pieces.extend([Mark(4), Word(0), Mark(4), Word(0), Mark(4), Word(0)]);

    let mut file = Vec::new();
    for piece in pieces {
        let (words, bytes, mark) = match piece {
            Mark(mark) => (vec![], vec![], Some(mark)),
            Word(word) => (vec![word], vec![], None),
            Text(text, mark) => (vec![text.len()], text.to_vec(), Some(mark)),
            Open(kind, version, mark) => (vec![0, 99_999, kind, version], vec![], Some(mark)),
            Floats(floats) => (vec![], float_bytes(floats), None),
        };
        file.extend(
            words.into_iter().flat_map(|word| (word as u32).to_le_bytes()).chain(bytes).chain(mark),
        );
        file.resize(file.len().next_multiple_of(4), 0xEE);
    }
    file
}
