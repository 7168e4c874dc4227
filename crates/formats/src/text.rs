use std::{borrow::Cow, fmt};

/// A string as a file stores it, decoded only when it is asked for.
#[derive(Clone, PartialEq)]
pub enum Text<'a> {
    /// Little-endian UTF-16 units, with no terminator.
    Utf16(&'a [[u8; 2]]),
    /// Shift-JIS with Windows' extensions.
    ShiftJis(&'a [u8]),
    /// Text that is already decoded.
    Plain(Cow<'a, str>),
}

impl Text<'_> {
    /// The text as UTF-8. What cannot be decoded becomes U+FFFD.
    pub fn decode(&self) -> Cow<'_, str> {
        match self {
            Self::Utf16(units) => {
                // Sized for ASCII, as nearly all names are; the decoder asks for more if need be.
                let mut text = String::with_capacity(units.len() + 4);
                let mut decoder = encoding_rs::UTF_16LE.new_decoder_without_bom_handling();
                let mut rest = units.as_flattened();
                while let (encoding_rs::CoderResult::OutputFull, read, _) =
                    decoder.decode_to_string(rest, &mut text, true)
                {
                    rest = &rest[read..];
                    text.reserve(2 * rest.len() + 4);
                }
                text.into()
            }
            Self::ShiftJis(bytes) => encoding_rs::SHIFT_JIS.decode_without_bom_handling(bytes).0,
            Self::Plain(text) => Cow::Borrowed(text),
        }
    }

    /// Whether the text has no characters.
    pub fn is_empty(&self) -> bool {
        matches!(self, Self::Utf16([]) | Self::ShiftJis([]))
            || matches!(self, Self::Plain(text) if text.is_empty())
    }

    /// Whether the text ends with `ending`, which must be ASCII. UTF-16 is not decoded for this.
    #[inline]
    pub fn ends_with(&self, ending: &str) -> bool {
        match self {
            Self::Utf16(units) => {
                units.len() >= ending.len()
                    && ending
                        .bytes()
                        .rev()
                        .zip(units.iter().rev())
                        .all(|(byte, unit)| *unit == [byte, 0])
            }
            _ => self.decode().ends_with(ending),
        }
    }
}

impl Default for Text<'_> {
    fn default() -> Self {
        "".into()
    }
}

impl<'a> From<&'a str> for Text<'a> {
    fn from(text: &'a str) -> Self {
        Self::Plain(text.into())
    }
}

impl From<String> for Text<'_> {
    fn from(text: String) -> Self {
        Self::Plain(text.into())
    }
}

impl fmt::Display for Text<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.pad(&self.decode())
    }
}

impl fmt::Debug for Text<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.decode().fmt(out)
    }
}

/// The last part of a path as the games store one, with either kind of slash.
pub fn file_name(path: &str) -> &str {
    &path
        [path.bytes().rposition(|byte| matches!(byte, b'\\' | b'/')).map_or(0, |slash| slash + 1)..]
}

/// The last part of a game path, without `.dcx` and then without its extension.
pub fn file_stem(path: &str) -> &str {
    let name = file_name(path);
    match name.rsplit_once('.') {
        Some((rest, extension)) if extension.eq_ignore_ascii_case("dcx") => {
            rest.rsplit_once('.').map_or(rest, |split| split.0)
        }
        Some((stem, _)) => stem,
        None => name,
    }
}
