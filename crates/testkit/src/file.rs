//! Little-endian bytes, written at offsets.

/// A file under construction.
#[derive(Default)]
pub struct File(pub Vec<u8>);

impl File {
    /// A file of `size` zero bytes.
    pub fn zeros(size: usize) -> Self {
        Self(vec![0; size])
    }

    /// Writes `bytes` at the offset `at`.
    pub fn put(&mut self, at: usize, bytes: &[u8]) -> &mut Self {
        self.0[at..at + bytes.len()].copy_from_slice(bytes);
        self
    }

    /// Writes each of `words` as a `u32`, from the offset `at`.
    pub fn words(&mut self, at: usize, words: &[usize]) -> &mut Self {
        self.put(
            at,
            &words.iter().flat_map(|&word| (word as u32).to_le_bytes()).collect::<Vec<_>>(),
        )
    }

    /// Writes `floats` from the offset `at`.
    pub fn floats(&mut self, at: usize, floats: &[f32]) -> &mut Self {
        self.put(at, &float_bytes(floats))
    }

    /// Appends `bytes`, and writes their offset at `at`.
    pub fn point(&mut self, at: usize, bytes: &[u8]) -> &mut Self {
        let offset = self.0.len();
        self.0.extend(bytes);
        self.words(at, &[offset])
    }

    /// Appends `text` as terminated UTF-16, and writes its offset at `at`.
    pub fn wide(&mut self, at: usize, text: &str) -> &mut Self {
        self.point(at, &utf16(text))
    }

    /// Appends `text` as terminated bytes, and writes its offset at `at`.
    pub fn narrow(&mut self, at: usize, text: &str) -> &mut Self {
        self.point(at, format!("{text}\0").as_bytes())
    }
}

/// `text` as UTF-16, with a terminator.
pub fn utf16(text: &str) -> Vec<u8> {
    text.encode_utf16().chain([0]).flat_map(u16::to_le_bytes).collect()
}

/// The bytes of `floats`.
pub fn float_bytes(floats: &[f32]) -> Vec<u8> {
    floats.iter().flat_map(|float| float.to_le_bytes()).collect()
}
