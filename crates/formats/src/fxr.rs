//! FXR, an effect, as far as its lights. Values that change with time are taken at their last key.

use crate::{
    Result,
    bytes::{Bytes, Record},
};

const MAGIC: &[u8] = b"FXR\0";
const MAX_DEPTH: usize = 64;
/// The most nodes and actions that are visited. Shared children could otherwise multiply.
const MAX_VISITS: usize = 1 << 18;

const LEVELS_OF_DETAIL: i16 = 2002;
const PROXY: i16 = 2001;
const TRANSFORM: i16 = 35;
const EFFECT_ID: i16 = 132;
const STATE_MAP: i16 = 199;
const POINT_LIGHT: i16 = 609;
const SPOT_LIGHT: i16 = 11000;

/// A node's transform: a translation in metres, then rotations about X, Y and Z in degrees. Its
/// matrix is T × Ry(y) × Rx(-x) × Rz(z).
pub type Step = [f32; 6];

/// A point or a spot light of an effect.
#[derive(Debug, Clone, PartialEq)]
pub struct Light {
    /// The diffuse colour as red, green, blue and alpha, and its multiplier.
    pub diffuse: ([f32; 4], f32),
    /// The colour of highlights as red, green, blue and alpha, and its multiplier.
    pub specular: ([f32; 4], f32),
    /// A point's radius or a spot's far plane, in metres.
    pub radius: f32,
    /// A spot's near plane, and its base's whole width and height, in metres; `None` for a point
    /// light. A spot shines along its own +Z.
    pub spot: Option<[f32; 3]>,
    /// The distance that the light's fall-off is scaled to, in metres.
    pub source_radius: f32,
    /// The strength of the light through thin surfaces, and a 32nd of its exponent.
    pub translucency: [f32; 2],
    /// The flicker's shortest and longest interval in seconds, and its least brightness; `None` for
    /// a steady light.
    pub flicker: Option<[f32; 3]>,
    /// The strength of the light's shadow, or `None` if it casts none.
    pub shadow: Option<f32>,
    /// The farthest from the camera that the light is drawn, in metres; 0 for no limit.
    pub view_distance: f32,
    /// At 1 the light keeps its brightness on screen whatever the exposure. At 0 it follows the
    /// exposure.
    pub exposure_weight: f32,
}

/// What a node adds to its effect.
#[derive(Debug, Clone, PartialEq)]
pub enum Content {
    /// A light.
    Light(Light),
    /// All the contents of the effect with this id.
    Effect(i32),
}

/// An effect's lights, in its first state and at its nearest level of detail.
#[derive(Debug, Clone, PartialEq)]
pub struct Effect {
    /// The effect's id, as in the name of its file.
    pub id: i32,
    /// Each light or included effect, with the transforms between the effect's frame and its own,
    /// outermost first.
    pub contents: Vec<(Vec<Step>, Content)>,
}

impl Effect {
    /// Whether `bytes` begin as an effect does.
    pub fn matches(bytes: &[u8]) -> bool {
        bytes.starts_with(MAGIC)
    }

    /// Reads a version 5 FXR.
    pub fn parse(bytes: &[u8]) -> Result<Self> {
        let file = Bytes { all: bytes, format: "FXR" };
        let header = file.header(MAGIC, 0x2C)?;
        if header.get::<u16>(6) != 5 {
            return Err(
                file.fault(6, format!("the version is {}, expected 5", header.get::<u16>(6)))
            );
        }
        let mut walk = Walk { file, visits: 0, contents: Vec::new() };
        walk.node(file.record(header.word(0x28), 48)?, Vec::new(), 0)?;
        Ok(Self { id: header.get(0x0C), contents: walk.contents })
    }
}

struct Walk<'a> {
    file: Bytes<'a>,
    visits: usize,
    contents: Vec<(Vec<Step>, Content)>,
}

/// An action's two lists of fields and two of properties.
struct Action<'a> {
    file: Bytes<'a>,
    fields: [Record<'a>; 2],
    properties: [Record<'a>; 2],
}

impl<'a> Walk<'a> {
    fn list(
        &mut self,
        owner: Record<'a>,
        count_at: usize,
        offset_at: usize,
        size: usize,
    ) -> Result<Vec<Record<'a>>> {
        let records = self.file.table(owner.long(offset_at), owner.word(count_at), size)?;
        self.visits += records.len();
        if self.visits > MAX_VISITS {
            return Err(self.file.fault(
                owner.at,
                format!("it has more than the limit of {MAX_VISITS} nodes and actions"),
            ));
        }
        Ok(records.collect())
    }

    fn action(&self, record: Record<'a>) -> Result<Action<'a>> {
        let pair = |offset_at: usize, counts_at: [usize; 2], size: usize| {
            let [first, second] = counts_at.map(|at| record.word(at) * size);
            let both = if first + second == 0 {
                Record { at: 0, bytes: &[] }
            } else {
                self.file.record(record.long(offset_at), first + second)?
            };
            Ok([
                Record { bytes: &both.bytes[..first], ..both },
                Record { at: both.at + first, bytes: &both.bytes[first..] },
            ])
        };
        Ok(Action {
            file: self.file,
            fields: pair(0x20, [0x08, 0x14], 4)?,
            properties: pair(0x30, [0x10, 0x1C], 40)?,
        })
    }

    fn node(&mut self, node: Record<'a>, mut steps: Vec<Step>, depth: usize) -> Result<()> {
        if depth == MAX_DEPTH {
            return Err(self.file.fault(
                node.at,
                format!("its nodes form a cycle, or nest more than {MAX_DEPTH} deep"),
            ));
        }
        let kind = node.get::<i16>(0);
        let own = self.list(node, 0x0C, 0x20, 64)?;
        let mut chosen = 0;
        for record in own {
            match record.get::<i16>(0) {
                EFFECT_ID if kind == PROXY => self
                    .contents
                    .push((steps.clone(), Content::Effect(self.action(record)?.field(0, 0, 0)))),
                STATE_MAP => {
                    let list = self
                        .list(record, 0x0C, 0x28, 16)?
                        .into_iter()
                        .next()
                        .filter(|list| list.word(8) > 0);
                    chosen = list
                        .map(|list| self.file.record(list.long(0), 4))
                        .transpose()?
                        .map_or(0, |state| state.word(0));
                }
                _ => {}
            }
        }
        // A state that maps to no config switches the node off.
        let configs = self.list(node, 0x08, 0x18, 32)?;
        if !configs.is_empty() {
            let Some(&config) = configs.get(chosen) else { return Ok(()) };
            for record in self.list(config, 0x0C, 0x18, 64)? {
                let action = self.action(record)?;
                match record.get::<i16>(0) {
                    TRANSFORM if steps.len() < MAX_DEPTH => {
                        steps.push(std::array::from_fn(|at| action.field(0, at, 0.0)))
                    }
                    POINT_LIGHT => {
                        self.contents.push((steps.clone(), Content::Light(action.point()?)))
                    }
                    SPOT_LIGHT => {
                        self.contents.push((steps.clone(), Content::Light(action.spot()?)))
                    }
                    _ => {}
                }
            }
        }
        let children = self
            .list(node, 0x10, 0x28, 48)?
            .into_iter()
            .take(if kind == LEVELS_OF_DETAIL { 1 } else { usize::MAX });
        children.into_iter().try_for_each(|child| self.node(child, steps.clone(), depth + 1))
    }
}

impl Action<'_> {
    /// Field lists vary in length, and one that is missing takes its default.
    fn field<T: bytemuck::AnyBitPattern>(&self, list: usize, index: usize, default: T) -> T {
        if 4 * index < self.fields[list].bytes.len() {
            self.fields[list].get(4 * index)
        } else {
            default
        }
    }

    fn property<const N: usize>(
        &self,
        list: usize,
        index: usize,
        default: f32,
    ) -> Result<[f32; N]> {
        let Some(bytes) = self.properties[list].bytes.get(40 * index..40 * (index + 1)) else {
            return Ok([default; N]);
        };
        let record = Record { at: self.properties[list].at + 40 * index, bytes };
        let components = usize::from(bytes[0] & 3) + 1;
        let function = bytes[0] >> 4;
        let first = match function {
            0 | 1 => return Ok([function.into(); N]),
            2 => 0,
            3..=6 => {
                let keys = self.file.record(record.long(0x10), 4)?.word(0).max(1);
                1 + 2 * components + keys + (keys - 1) * components
            }
            _ => return Ok([default; N]),
        };
        let words =
            self.file.record(record.long(0x10).saturating_add(4 * first), 4 * components)?;
        Ok(std::array::from_fn(|at| words.get(4 * at.min(components - 1))))
    }

    fn number(&self, list: usize, index: usize, default: f32) -> Result<f32> {
        Ok(self.property::<1>(list, index, default)?[0])
    }

    /// What both kinds keep alike in `list` of their fields. `multipliers` is the list and index of
    /// the first of two, `softness` those of the source radius and the translucency, and `late` the
    /// indices of shadow darkness, view distance and exposure weight.
    fn light(
        &self,
        list: usize,
        multipliers: (usize, usize),
        softness: (usize, usize),
        late: [usize; 3],
    ) -> Result<Light> {
        let color = |which: usize| {
            Ok((
                self.property(0, which, 1.0)?,
                self.number(multipliers.0, multipliers.1 + which, 1.0)?,
            ))
        };
        let is_on = |index: usize| self.field(list, index, 0_i32) != 0;
        let soft = |index: usize| self.number(softness.0, softness.1 + index, 1.0);
        Ok(Light {
            diffuse: color(0)?,
            specular: color(usize::from(is_on(11)))?,
            radius: 0.0,
            spot: None,
            source_radius: soft(0)?,
            translucency: [soft(1)?, soft(2)?],
            flicker: is_on(1).then(|| {
                [self.field(list, 7, 0.0), self.field(list, 8, 1.0), self.field(list, 9, 0.5)]
            }),
            shadow: is_on(10).then(|| self.field(list, late[0], 1.0)),
            view_distance: self.field(list, late[1], 0.0),
            exposure_weight: self.field(list, late[2], 0.0),
        })
    }

    fn point(&self) -> Result<Light> {
        // A few of Sekiro's keep Dark Souls III's layout, with one more field before these.
        let older = usize::from(self.properties[1].bytes.len() <= 2 * 40);
        let light = self.light(1, (1, 3), (1, 0), [13, 23, 28].map(|index| index + older))?;
        Ok(Light { radius: self.number(0, 2, 10.0)?, ..light })
    }

    fn spot(&self) -> Result<Light> {
        let spot =
            Some([self.number(0, 4, 0.01)?, self.number(0, 6, 50.0)?, self.number(0, 7, 50.0)?]);
        Ok(Light {
            radius: self.number(0, 5, 50.0)?,
            spot,
            ..self.light(0, (0, 2), (0, 8), [12, 18, 23])?
        })
    }
}
