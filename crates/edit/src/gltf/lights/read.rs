use std::{collections::HashSet, f32::consts::FRAC_PI_4};

use glam::{Affine3A, Mat3, Mat4, Vec3};
use gltf_json::{Index, Node, extensions::scene::khr_lights_punctual as khr, validation::Checked};
use soulslight_formats::btl::{Bank, Light, LightKind};

use super::{COUNT, EXTENSION, INDEX, STORED_BANK, STORED_LIGHT, label, punctual::Punctual};
use crate::{
    Result,
    change::{copy_of, fresh_id},
    gltf::{Document, Hierarchy, Item, List, mirrored},
    in_parallel, text,
};

const KEEP_EXTRAS: &str = "export it with extras (in Blender, Include > Custom Properties)";
const KEEP_LIGHTS: &str = "export it with lights (in Blender, Include > Punctual Lights)";

/// Reads a bank from a `.gltf` or a `.glb` that began as one of [`write`](super::write)'s.
///
/// Its lights keep their order. Copies and new lights follow them, with new ids.
pub fn read(bytes: &[u8]) -> Result<Bank> {
    let document = Document::parse(bytes)?;
    document.check_support()?;
    let Hierarchy { worlds, shown } = Hierarchy::new(&document)?;
    let definitions = document.part("extensions").part(EXTENSION).list("lights");
    let found: Vec<_> = in_parallel(&shown, |node| Found::at(node, &definitions, &worlds))?;
    let found: Vec<Found> = found.into_iter().flatten().collect();

    let root = Item::root(&());
    let mut bank = None;
    for node in &shown {
        if let Some((_, stored)) = stored_bank(node, STORED_BANK)? {
            if found.is_empty() && extra(node, COUNT)?.unwrap_or(0_usize) > 0 {
                return Err(root.fault(format!("it has none of the bank's lights; {KEEP_LIGHTS}")));
            }
            bank.get_or_insert(stored);
        }
    }
    // Without the bank's own node, only padding is lost.
    let bank = bank.or_else(|| Some(found.iter().find_map(|it| it.stored.as_ref())?.2.clone()));
    let mut bank = bank.ok_or_else(|| {
        let lights = if found.is_empty() { format!(", and {KEEP_LIGHTS}") } else { String::new() };
        let problem = "it has no bank's stored fields; begin from a converted bank";
        root.fault(format!("{problem}, and {KEEP_EXTRAS}{lights}"))
    })?;
    bank.lights = lights(&bank, &found)?;
    Ok(bank)
}

/// The names of the lights in a glTF that did not begin as a bank's, such as an editor's own lamp.
pub fn new_lights(bytes: &[u8]) -> Result<Vec<String>> {
    let document = Document::parse(bytes)?;
    let mut names = Vec::new();
    for node in &Hierarchy::new(&document)?.shown {
        if light_index(node).is_some() && extra::<&str>(node, STORED_LIGHT)?.is_none() {
            names.push(node.name.to_owned());
        }
    }
    Ok(names)
}

/// Whether `bytes` are a glTF that has geometry.
pub fn has_meshes(bytes: &[u8]) -> bool {
    Document::parse(bytes).is_ok_and(|document| !document.texts("meshes").is_empty())
}

/// A light's node.
struct Found<'a> {
    node: &'a Item<'a, Node>,
    punctual: Punctual,
    /// Its old index, and its extras as text and as read. A new light has none.
    stored: Option<(usize, &'a str, Bank)>,
}

fn lights(bank: &Bank, found: &[Found]) -> Result<Vec<Light>> {
    let mut lights = Vec::with_capacity(found.len());
    for Found { node, punctual, stored } in found {
        let (index, text, old) = match stored {
            Some((_, _, own)) if (own.version, own.layout) != (bank.version, bank.layout) => {
                let problem = "it is from a bank of another version; export one bank at a time";
                return Err(node.fault(problem));
            }
            Some((index, text, own)) => (*index, Some(*text), own.lights[0].clone()),
            None => (usize::MAX, None, Light { id: fresh_id(), ..bank.new_light() }),
        };
        let old_label = label::of(index, &old.name);
        let mut light = old.clone();
        punctual.apply(&mut light);
        if let Some(name) = label::new_name(node.name, &old_label) {
            light.name = name.replace('\0', "");
        }
        // Of a light and its copies, the one that is most as it was written is the light itself.
        lights.push(((index, node.name != old_label, !light.same(&old)), text, light));
    }
    lights.sort_by_key(|light| light.0);
    let mut seen = HashSet::new();
    let (mut kept, mut added) = (Vec::new(), Vec::new());
    for ((index, ..), text, light) in lights {
        match text {
            Some(text) if seen.insert((index, text)) => kept.push(light),
            Some(_) => added.push(copy_of(&light)),
            None => added.push(light),
        }
    }
    kept.append(&mut added);
    Ok(kept)
}

fn light_index(node: &Node) -> Option<Index<khr::Light>> {
    Some(node.extensions.as_ref()?.khr_lights_punctual.as_ref()?.light)
}

fn extra<'a, T: serde::Deserialize<'a>>(node: &Item<'a, Node>, name: &str) -> Result<Option<T>> {
    node.decode(name, node.extras.get(name))
}

/// The JSON bank in one of a node's extras, as text and as read.
fn stored_bank<'a>(node: &Item<'a, Node>, name: &str) -> Result<Option<(&'a str, Bank)>> {
    let Some(text) = extra(node, name)? else { return Ok(None) };
    let bank = text::json::read(text).map_err(|error| node.fault(format!("{name}: {error}")))?;
    Ok(Some((text, bank)))
}

impl<'a> Found<'a> {
    fn at(
        node: &'a Item<Node>,
        lights: &List<khr::Light>,
        worlds: &[Mat4],
    ) -> Result<Option<Self>> {
        let stored = stored_bank(node, STORED_LIGHT)?;
        let refuse = |problem: String| Err(node.fault(problem));
        let light = match (light_index(node), &stored) {
            (None, None) => return Ok(None),
            (None, Some(_)) => {
                return refuse(format!("it has no point, spot or sun light; {KEEP_LIGHTS}"));
            }
            (_, None) if label::after_number(node.name).is_some() => {
                return refuse(format!("its stored fields are gone; {KEEP_EXTRAS}"));
            }
            (_, Some((_, own))) if own.lights.len() != 1 => {
                return refuse(format!("{STORED_LIGHT} must hold one light"));
            }
            (Some(index), _) => lights.get(index)?,
        };
        let punctual = punctual(&light, mirrored(node, worlds[node.index])?)?;
        let index = extra(node, INDEX)?.unwrap_or(usize::MAX);
        Ok(Some(Self { node, punctual, stored: stored.map(|(text, own)| (index, text, own)) }))
    }
}

fn punctual(light: &Item<khr::Light>, world: Affine3A) -> Result<Punctual> {
    let kind = match light.type_ {
        Checked::Valid(khr::Type::Point) => LightKind::Point,
        Checked::Valid(khr::Type::Spot) => LightKind::Spot,
        Checked::Valid(khr::Type::Directional) => LightKind::Directional,
        Checked::Invalid => return Err(light.invalid("its type is not point, spot or directional")),
    };
    // A scale, even a mirroring one, moves a light and does not change it.
    let beam = Vec3::from(world.z_axis).normalize_or(Vec3::Z);
    let right = Vec3::from(world.y_axis).cross(beam).normalize_or(beam.any_orthonormal_vector());
    let &khr::Light { color: [red, green, blue], intensity: candela, range, .. } = light.value;
    let half_angle = light.spot.as_ref().map_or(FRAC_PI_4, |spot| spot.outer_cone_angle);
    let numbers = [red, green, blue, candela, range.unwrap_or(0.0), half_angle];
    if !numbers.iter().all(|number| number.is_finite() && *number >= 0.0) {
        let problem = "its colour, intensity, range and angle cannot be negative or infinite";
        return Err(light.fault(problem));
    }
    Ok(Punctual {
        kind,
        position: world.translation.into(),
        axes: Mat3::from_cols(right, beam.cross(right), beam),
        color: light.color.into(),
        candela,
        range: range.filter(|&range| range > 0.0),
        angle: (2.0 * half_angle).to_degrees().min(179.0),
    })
}
