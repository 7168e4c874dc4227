//! Game files built byte by byte from the formats' tables.

/// A file under construction.
#[derive(Default)]
pub struct File(pub Vec<u8>);

impl File {
    pub fn zeros(size: usize) -> Self {
        Self(vec![0; size])
    }

    pub fn put(&mut self, at: usize, bytes: &[u8]) -> &mut Self {
        self.0[at..at + bytes.len()].copy_from_slice(bytes);
        self
    }

    pub fn words(&mut self, at: usize, words: &[usize]) -> &mut Self {
        self.put(
            at,
            &words.iter().flat_map(|&word| (word as u32).to_le_bytes()).collect::<Vec<_>>(),
        )
    }

    pub fn floats(&mut self, at: usize, floats: &[f32]) -> &mut Self {
        self.put(at, &float_bytes(floats))
    }

    /// Appends `bytes`, and writes their offset at `at`.
    pub fn point(&mut self, at: usize, bytes: &[u8]) -> &mut Self {
        let offset = self.0.len();
        self.0.extend(bytes);
        self.words(at, &[offset])
    }

    pub fn wide(&mut self, at: usize, text: &str) -> &mut Self {
        self.point(at, &utf16(text))
    }

    pub fn narrow(&mut self, at: usize, text: &str) -> &mut Self {
        self.point(at, format!("{text}\0").as_bytes())
    }
}

pub fn utf16(text: &str) -> Vec<u8> {
    text.encode_utf16().chain([0]).flat_map(u16::to_le_bytes).collect()
}

pub fn float_bytes(floats: &[f32]) -> Vec<u8> {
    floats.iter().flat_map(|float| float.to_le_bytes()).collect()
}

/// A KRAK of stored blocks.
pub fn krak(contents: &[u8]) -> Vec<u8> {
    let payload: Vec<u8> =
        contents.chunks(0x40000).flat_map(|block| [&[0xCC, 6], block].concat()).collect();
    let mut file =
        File(soulslight::formats::dcx::Header::DEFLATE.pack(&[]).unwrap()[..0x4C].to_vec());
    file.put(
        0x1C,
        [contents.len(), payload.len()].map(|size| (size as u32).to_be_bytes()).as_flattened(),
    )
    .put(0x28, b"KRAK");
    [file.0, payload].concat()
}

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

/// A slot's name, its texture's path, and its scale.
pub type Slot<'a> = (&'a str, &'a str, [f32; 2]);

/// Parameters are a name, a type code and the value's bytes.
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

/// Every block's length is overstated and all filler is junk. The description is `説明①`.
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

/// Textures are a name, a register and a UV group. Parameters are a name, a start word, and the
/// bytes for type, use and sRGB; each defaults to 1.
pub fn metaparam(
    textures: &[(&str, u8, &str)],
    parameters: &[(&str, usize, [u8; 3])],
    dynamic: &[&str],
) -> Vec<u8> {
    let parameters_at = 0x98 + 48 * textures.len() + 40;
    let dynamic_at = parameters_at + 80 * parameters.len();
    let mut file = File::zeros(dynamic_at + 96 * dynamic.len());
    file.put(0, b"SMD").words(
        8,
        &[
            6,
            textures.len(),
            dynamic_at,
            0,
            dynamic_at,
            0,
            parameters_at,
            0,
            dynamic.len(),
            parameters.len(),
            0x401,
            256,
        ],
    );
    for (at, (name, register, group)) in (0x98..).step_by(48).zip(textures) {
        file.wide(at, name).put(at + 9, &[*register]).wide(at + 0x10, "").wide(at + 0x18, group);
    }
    for (at, (name, start, kind)) in (parameters_at..).step_by(80).zip(parameters) {
        file.wide(at, name)
            .words(at + 0x24, &[*start])
            .put(at + 0x2C, kind)
            .floats(at + 0x34, &[1.0; 5]);
    }
    for (at, name) in (dynamic_at..).step_by(96).zip(dynamic) {
        file.wide(at, name).floats(at + 0x34, &[1.0]);
    }
    file.0
}

/// Where [`program`] keeps the type of its outer struct's one member, and that struct's own type.
pub const INNER_TYPE_AT: usize = 0x2C + 236 + 4;
pub const OUTER_TYPE: usize = 124;

/// `cbMtdParam` holds `SAT_MtdParam` at byte 352, which holds a struct at 32, which holds each of
/// `colors` as a float4: so the first is at byte 384.
pub fn program(colors: &[&str], textures: &[(&str, usize)]) -> Vec<u8> {
    let bindings_at = 248 + 12 * colors.len();
    let mut rdef = File::zeros(bindings_at + 32 * (1 + textures.len()));
    rdef.words(0, &[1, 60, 1 + textures.len(), bindings_at, 0xFFFF_0500]).put(28, b"RD11");
    rdef.narrow(60, "cbMtdParam").words(64, &[1, 84, 512]);
    rdef.narrow(84, "SAT_MtdParam").words(88, &[352, 160, 2, OUTER_TYPE]);
    rdef.words(OUTER_TYPE, &[5, 1, 1 << 16, 236])
        .words(160, &[5, 1, colors.len() << 16, 248])
        .words(196, &[1 | 3 << 16, 1 | 4 << 16]);
    rdef.narrow(236, "inner").words(240, &[160, 32]);
    for (index, name) in colors.iter().enumerate() {
        rdef.narrow(248 + 12 * index, name).words(252 + 12 * index, &[196, 16 * index]);
    }
    rdef.narrow(bindings_at, "cbMtdParam").words(bindings_at + 20, &[3]);
    for (at, (name, register)) in (bindings_at + 32..).step_by(32).zip(textures) {
        rdef.narrow(at, name).words(at + 4, &[2, 0, 0, 0, *register]);
    }
    let mut file = File::zeros(0x2C);
    file.put(0, b"DXBC")
        .words(0x14, &[1, 0x2C + rdef.0.len(), 1, 0x24])
        .put(0x24, b"RDEF")
        .words(0x28, &[rdef.0.len()]);
    [file.0, rdef.0].concat()
}
