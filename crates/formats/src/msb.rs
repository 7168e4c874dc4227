//! MSB, a map's layout, as far as drawing needs it. Positions are in the layout's own frame:
//! left-handed, +Y up, metres.

use crate::{
    Result,
    bytes::{Bytes, Record},
};

const MAGIC: &[u8] = b"MSB ";
/// Sekiro has eight.
const MAX_SECTIONS: usize = 32;
/// The revisions of Sekiro's sections and of Elden Ring's. Dark Souls III's is 3.
const REVISIONS: [usize; 2] = [35, 73];

/// The type of a layout's part.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum PartKind {
    /// A piece of the map itself.
    MapPiece,
    /// One of Sekiro's props.
    Object,
    /// One of Elden Ring's props.
    Asset,
    /// A place where the player starts.
    Player,
    /// An enemy, a collision mesh or a dummy, with its type code.
    Other(u32),
}

/// One thing that a layout places. Its matrix is T × Ry × Rz × Rx × S, on column vectors.
#[derive(Debug, Clone, PartialEq)]
pub struct Part {
    /// The part's name.
    pub name: String,
    /// The part's type.
    pub kind: PartKind,
    /// An index into [`Layout::models`], or `None` for a part with no model.
    pub model: Option<usize>,
    /// The part's position in the map's frame (left-handed, +Y up), in metres.
    pub position: [f32; 3],
    /// The part's rotation about X, Y and Z, in degrees.
    pub rotation: [f32; 3],
    /// The factors along the part's own X, Y and Z.
    pub scale: [f32; 3],
    /// Whether the part is off in the released game, or drawn only into shadows or reflections.
    pub hidden: bool,
    /// The id of the part's row in the [table of attached effects](crate::param::EffectTable),
    /// which need not have it. `None` for a part that has no attached effect.
    pub effect_row: Option<i32>,
    /// Whether the lights of the part's effects are switched off.
    pub effect_lights_off: bool,
}

/// An effect that a layout places.
#[derive(Debug, Clone, PartialEq)]
pub struct PlacedEffect {
    /// The name of the region that holds the effect.
    pub name: String,
    /// The effect's id, as in the name of its FXR file.
    pub id: i32,
    /// The effect's position in the map's frame (left-handed, +Y up), in metres.
    pub position: [f32; 3],
    /// The effect's rotation about X, Y and Z, in degrees. Its matrix is Ry × Rz × Rx.
    pub rotation: [f32; 3],
    /// Whether the effect waits for a script to start it.
    pub starts_disabled: bool,
}

/// A map's layout (MSB): the models and effects that it places.
#[derive(Debug, Clone, PartialEq, Default)]
pub struct Layout {
    /// Whether the layout is Sekiro's rather than Elden Ring's.
    pub is_sekiro: bool,
    /// The models' names, such as `m100000` or `AEG230_298`.
    pub models: Vec<String>,
    /// The parts that are placed, in file order.
    pub parts: Vec<Part>,
    /// The effects that are placed, in file order.
    pub effects: Vec<PlacedEffect>,
    /// Sekiro's `MapOffset`, from a light bank's frame to the map's: X, Y and Z in metres, which
    /// are added after a turn about Y by the fourth value, in degrees. `None` if the map has none.
    pub map_offset: Option<[f32; 4]>,
}

impl Layout {
    /// Whether `bytes` begin as a layout does.
    pub fn matches(bytes: &[u8]) -> bool {
        bytes.starts_with(MAGIC)
    }

    /// Reads an unpacked layout of Sekiro or Elden Ring.
    pub fn parse(bytes: &[u8]) -> Result<Self> {
        let file = Bytes { all: bytes, format: "MSB" };
        let sections = sections(file)?;
        // An editor may write another revision, so that only explains a failure.
        let revision = file.record(0x10, 4)?.word(0);
        Self::read(file, &sections).map_err(|error| {
            let [sekiro, elden_ring] = REVISIONS;
            let problem = format!(
                "it seems to be another game's layout: its revision is {revision}, where \
                 Sekiro's is {sekiro} and Elden Ring's is {elden_ring}"
            );
            if REVISIONS.contains(&revision) { error } else { file.fault(0x10, problem) }
        })
    }

    fn read(file: Bytes<'_>, sections: &[(String, Vec<usize>)]) -> Result<Self> {
        let find = |name: &str| {
            sections.iter().find(|section| section.0 == name).map(|section| &section.1)
        };
        let entries = |name: &str, size: usize| {
            let offsets =
                find(name).ok_or_else(|| file.fault(0x10, format!("it has no {name}")))?;
            offsets.iter().map(|&at| file.record(at, size)).collect::<Result<Vec<_>>>()
        };
        // Offsets inside an entry count from its start.
        let inside = |entry: Record<'_>, field: usize, size: usize| {
            file.record(entry.at.saturating_add(entry.long(field)), size)
        };
        let name = |entry: Record<'_>| {
            Ok(file
                .utf16(entry.at.saturating_add(entry.long(0)))?
                .decode()
                .chars()
                .take(256)
                .collect())
        };

        let mut layout =
            Self { is_sekiro: find("MAPSTUDIO_PARTS_POSE_ST").is_some(), ..Self::default() };
        layout.models =
            entries("MODEL_PARAM_ST", 12)?.into_iter().map(name).collect::<Result<_>>()?;
        for event in entries("EVENT_PARAM_ST", 0x28)?
            .into_iter()
            .filter(|event| layout.is_sekiro && event.word(0x0C) == 9)
        {
            layout.map_offset = layout.map_offset.or(Some(inside(event, 0x20, 16)?.get(0)));
        }
        for region in
            entries("POINT_PARAM_ST", 0x60)?.into_iter().filter(|region| region.word(0x08) == 5)
        {
            let disabled_at = if layout.is_sekiro { 0x14 } else { 0x04 };
            let data = inside(region, 0x58, disabled_at + 4)?;
            layout.effects.push(PlacedEffect {
                name: name(region)?,
                id: data.get(0),
                position: region.get(0x14),
                rotation: region.get(0x20),
                starts_disabled: data.word(disabled_at) != 0,
            });
        }
        let (type_at, model_at) = if layout.is_sekiro { (0x08, 0x10) } else { (0x0C, 0x14) };
        for part in entries("PARTS_PARAM_ST", 0x70)? {
            let model = usize::try_from(part.get::<i32>(model_at)).ok();
            if let Some(index) = model.filter(|&index| index >= layout.models.len()) {
                return Err(file.fault(
                    part.at + model_at,
                    format!("a part names model {index} of {}", layout.models.len()),
                ));
            }
            let kind = match part.get(type_at) {
                0 => PartKind::MapPiece,
                1 => PartKind::Object,
                4 => PartKind::Player,
                13 => PartKind::Asset,
                code => PartKind::Other(code),
            };
            let entity = (part.long(0x60) != 0).then(|| inside(part, 0x60, 0x18)).transpose()?;
            let hidden = !layout.is_sekiro && part.word(0x44) == 1
                || entity.is_some_and(|it| it.bytes[0x12] != 0 || it.bytes[0x14] != 0);
            let variant_at = match kind {
                PartKind::Object => Some(0x18),
                PartKind::Asset => Some(0x1C),
                _ => None,
            };
            let variant = variant_at.filter(|_| part.long(0x68) != 0);
            let variant = variant.map(|at| inside(part, 0x68, at + 2).map(|data| data.get(at)));
            let effect_row = (model.zip(variant.transpose()?))
                .and_then(|(model, variant)| effect_row(&layout.models[model], variant));
            layout.parts.push(Part {
                name: name(part)?,
                kind,
                model,
                position: part.get(0x20),
                rotation: part.get(0x2C),
                scale: part.get(0x38),
                hidden,
                effect_row,
                effect_lights_off: entity.is_some_and(|it| it.bytes[0x16] != 0),
            });
        }
        Ok(layout)
    }
}

/// Variant 4 of `AEG217_007` has row 217007004. A negative variant has none.
fn effect_row(model: &str, variant: i16) -> Option<i32> {
    let number: i32 = model.replace(|it: char| !it.is_ascii_digit(), "").parse().ok()?;
    number.checked_mul(1000)?.checked_add(u16::try_from(variant).ok()?.into())
}

/// Each section's name and its entries' offsets.
fn sections(file: Bytes<'_>) -> Result<Vec<(String, Vec<usize>)>> {
    let mut sections = Vec::new();
    let mut at = file.header(MAGIC, 0x10)?.bytes.len();
    while at != 0 {
        if sections.len() == MAX_SECTIONS {
            return Err(file.fault(at, "its sections form a cycle"));
        }
        let head = file.record(at, 0x10)?;
        let mut offsets: Vec<usize> =
            file.table(at + 0x10, head.word(4), 8)?.map(|offset| offset.long(0)).collect();
        // No entry is smaller than this, so more of them than would fit must overlap.
        if offsets.len() > file.all.len() / 16 {
            return Err(file.fault(
                at + 4,
                format!("a section has {} entries, which the file cannot hold", offsets.len()),
            ));
        }
        at = offsets
            .pop()
            .ok_or_else(|| file.fault(at + 4, "a section does not say where the next is"))?;
        sections.push((file.utf16(head.long(8))?.to_string(), offsets));
    }
    Ok(sections)
}
