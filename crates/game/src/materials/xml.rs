//! WitchyBND's XML of a MATBIN or an MTD.

use quick_xml::{Reader, escape::unescape, events::Event};
use soulslight_edit::{Error, ErrorKind, Result};
use soulslight_formats::material::{Definition, Format, Parameter, TextureSlot, Value};

/// Real files nest five deep.
const MAX_DEPTH: usize = 32;

#[derive(Default)]
struct Element {
    name: String,
    /// Bytes from the start of the file.
    at: usize,
    text: String,
    children: Vec<Element>,
}

/// A place in the file, and what is wrong there.
type Fault = (usize, String);

pub(super) fn parse(text: &str) -> Result<Definition<'static>> {
    let located = |(at, problem)| Error::new(ErrorKind::Malformed, problem).on_line_of(text, at);
    tree(text).and_then(|root| definition(&root)).map_err(located)
}

fn tree(text: &str) -> Result<Element, Fault> {
    let mut reader = Reader::from_str(text);
    reader.config_mut().expand_empty_elements = true;
    let (mut open, mut text_start) = (Vec::<Element>::new(), 0);
    loop {
        let at = reader.buffer_position() as usize;
        match reader.read_event().map_err(|error| (at, error.to_string()))? {
            Event::Start(_) if open.len() == MAX_DEPTH => {
                return Err((at, format!("elements nest more than {MAX_DEPTH} deep")));
            }
            Event::Start(tag) => {
                let name = String::from_utf8_lossy(tag.local_name().as_ref()).into_owned();
                open.push(Element { name, at, ..Element::default() });
            }
            // Text and references come in pieces, and are taken together at the next markup.
            Event::Text(_) | Event::GeneralRef(_) => continue,
            Event::Eof => return Err((at, "the file is cut short".into())),
            markup => {
                let Some(element) = open.last_mut() else { continue };
                element.text +=
                    &unescape(&text[text_start..at]).map_err(|error| (at, error.to_string()))?;
                if let Event::CData(data) = &markup {
                    element.text += &String::from_utf8_lossy(data);
                }
                if let Some(done) = open.pop_if(|_| matches!(markup, Event::End(_))) {
                    let Some(parent) = open.last_mut() else { return Ok(done) };
                    parent.children.push(done);
                }
            }
        }
        text_start = reader.buffer_position() as usize;
    }
}

impl Element {
    fn child(&self, name: &str) -> Option<&Self> {
        self.children.iter().find(|child| child.name.eq_ignore_ascii_case(name))
    }

    fn need(&self, name: &str) -> Result<&Self, Fault> {
        self.child(name).ok_or_else(|| (self.at, format!("<{}> has no <{name}>", self.name)))
    }

    fn text_of(&self, name: &str) -> String {
        self.child(name).map_or("", |child| child.text.trim()).to_owned()
    }

    fn items(&self, name: &str) -> &[Self] {
        self.child(name).map_or(&[], |list| &list.children)
    }

    /// Its children's numbers, or its own.
    fn numbers<T: std::str::FromStr>(&self, expected: &str) -> Result<Vec<T>, Fault> {
        let leaves =
            if self.children.is_empty() { std::slice::from_ref(self) } else { &self.children };
        let number = |leaf: &Self| {
            leaf.text
                .trim()
                .parse()
                .map_err(|_| (leaf.at, format!("\"{}\" is not {expected}", leaf.text.trim())))
        };
        leaves.iter().map(number).collect()
    }
}

const FLOAT: &str = "a number with a full stop, such as 0.5";

fn definition(root: &Element) -> Result<Definition<'static>, Fault> {
    let (format, description, textures, scale) = match &*root.name.to_uppercase() {
        "MATBIN" => (Format::Matbin, "SourcePath", "Samplers", "Unk14"),
        "MTD" => (Format::Mtd, "Description", "Textures", "UnkFloats"),
        _ => {
            return Err((
                root.at,
                format!("the root is <{}>, expected <MATBIN> or <MTD>", root.name),
            ));
        }
    };
    let texture = |element: &Element| {
        let floats = element
            .child(scale)
            .filter(|scale| !scale.children.is_empty())
            .map(|scale| scale.numbers(FLOAT));
        let scale = floats.transpose()?.and_then(|floats| floats.first_chunk().copied());
        Ok(TextureSlot {
            name: element.need("Type")?.text.trim().to_owned().into(),
            path: element.text_of("Path").into(),
            scale,
        })
    };
    Ok(Definition {
        shader: root.need("ShaderPath")?.text.trim().to_owned().into(),
        description: root.text_of(description).into(),
        textures: root.items(textures).iter().map(texture).collect::<Result<_, Fault>>()?,
        ..Definition::new(
            format,
            root.items("Params").iter().map(parameter).collect::<Result<_, Fault>>()?,
        )
    })
}

fn parameter(element: &Element) -> Result<Parameter<'static>, Fault> {
    let (name, kind, stored) =
        (element.need("Name")?.text.trim(), element.need("Type")?, element.need("Value")?);
    let word = kind.text.trim().to_lowercase();
    let (base, digit) = word.split_at(word.trim_end_matches(['2', '3', '4', '5']).len());
    let (value, count) = match (base, stored.text.trim().to_lowercase().as_str()) {
        ("bool", "true" | "1") => (Value::Bool(true), 1),
        ("bool", "false" | "0") => (Value::Bool(false), 1),
        ("bool", other) => {
            return Err((stored.at, format!("\"{other}\" is neither true nor false")));
        }
        ("int", _) => {
            stored.numbers("a whole number").map(|ints| (Value::ints(&ints), ints.len()))?
        }
        ("float", _) => {
            stored.numbers(FLOAT).map(|floats| (Value::floats(&floats), floats.len()))?
        }
        _ => {
            return Err((
                kind.at,
                format!(
                    "the type is \"{}\", expected Bool, Int, Int2, Float or Float2 to Float5",
                    kind.text.trim()
                ),
            ));
        }
    };
    if count != digit.parse().unwrap_or(1) {
        return Err((
            stored.at,
            format!("{name} is a {} but has {count} values", kind.text.trim()),
        ));
    }
    Ok(Parameter::new(name.to_owned(), value))
}
