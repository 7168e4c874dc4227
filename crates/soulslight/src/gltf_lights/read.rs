use std::collections::HashSet;

use glam::{Mat3, Vec3};
use soulslight_formats::btl::{Bank, Light, LightKind};

use super::{COUNT, EXTENSION, INDEX, STORED_BANK, STORED_LIGHT, label, punctual::Punctual};
use crate::{
    edit::{copy_of, fresh_id},
    error::in_parallel,
    gltf_scene::{Error, Hierarchy, Object, Result, container},
    text,
};

const KEEP_EXTRAS: &str = "export it with extras (in Blender, Include > Custom Properties)";
const KEEP_LIGHTS: &str = "export it with lights (in Blender, Include > Punctual Lights)";

/// Reads a bank from a `.gltf` or a `.glb` that began as one of [`write`](super::write)'s.
///
/// Its lights keep their order. Copies and new lights follow them, with new ids.
pub fn read(bytes: &[u8]) -> std::result::Result<Bank, String> {
    let bank = container::parse(bytes).and_then(|(document, _)| bank(&Object::root(&document)));
    bank.map_err(|error| error.to_string())
}

/// The names of the lights in a glTF that did not begin as a bank's, such as an editor's own lamp.
pub(crate) fn new_lights(bytes: &[u8]) -> Result<Vec<String>> {
    let (document, _) = container::parse(bytes)?;
    let root = Object::root(&document);
    let mut names = Vec::new();
    for node in &Hierarchy::new(&root)?.shown {
        let is_light = node.part(&format!("extensions.{EXTENSION}")).is_some();
        if is_light && node.get::<&str>(&format!("extras.{STORED_LIGHT}"))?.is_none() {
            names.push(node.or("name", "")?.to_owned());
        }
    }
    Ok(names)
}

/// Whether `bytes` are a glTF that has geometry.
pub(crate) fn has_meshes(bytes: &[u8]) -> bool {
    container::parse(bytes).is_ok_and(|(document, _)| Object::root(&document).count("meshes") > 0)
}

/// A light's node.
struct Found<'a> {
    node: &'a Object<'a>,
    label: &'a str,
    punctual: Punctual,
    /// Its old index, and its extras as text and as read. A new light has none.
    stored: Option<(usize, &'a str, Bank)>,
}

fn bank(root: &Object) -> Result<Bank> {
    container::check_support(root)?;
    let hierarchy = Hierarchy::new(root)?;
    let found: Vec<_> = in_parallel(&hierarchy.shown, |node| Found::at(root, &hierarchy, node))?;
    let found: Vec<Found> = found.into_iter().flatten().collect();

    let mut bank = None;
    for node in &hierarchy.shown {
        if let Some((_, stored)) = extra(node, STORED_BANK)? {
            if found.is_empty() && node.or(&format!("extras.{COUNT}"), 0_usize)? > 0 {
                return Err(Error::new(
                    root,
                    format!("it has none of the bank's lights; {KEEP_LIGHTS}"),
                ));
            }
            bank.get_or_insert(stored);
        }
    }
    // Without the bank's own node, only padding is lost.
    let bank = bank.or_else(|| Some(found.iter().find_map(|it| it.stored.as_ref())?.2.clone()));
    let mut bank = bank.ok_or_else(|| {
        let lights = if found.is_empty() { format!(", and {KEEP_LIGHTS}") } else { String::new() };
        Error::new(root, format!("it has no bank's stored fields; begin from a converted bank, and {KEEP_EXTRAS}{lights}"))
    })?;
    bank.lights = lights(&bank, &found)?;
    Ok(bank)
}

fn lights(bank: &Bank, found: &[Found]) -> Result<Vec<Light>> {
    let mut lights = Vec::with_capacity(found.len());
    for Found { node, label, punctual, stored } in found {
        let (index, text, old) = match stored {
            Some((_, _, own)) if (own.version, own.layout) != (bank.version, bank.layout) => {
                return Err(Error::new(
                    node,
                    "it is from a bank of another version; export one bank at a time",
                ));
            }
            Some((index, text, own)) => (*index, Some(*text), own.lights[0].clone()),
            None => (usize::MAX, None, Light { id: fresh_id(), ..bank.new_light() }),
        };
        let (mut light, old_label) = (old.clone(), label::of(index, &old.name));
        punctual.apply(&mut light);
        if let Some(name) = label::new_name(label, &old_label) {
            light.name = name.replace('\0', "");
        }
        // Of a light and its copies, the one that is most as it was written is the light itself.
        lights.push(((index, *label != old_label, !light.same(&old)), text, light));
    }
    lights.sort_by_key(|light| light.0);
    let (mut seen, mut kept, mut added) = (HashSet::new(), Vec::new(), Vec::new());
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

/// The JSON bank in one of a node's extras.
fn extra<'a>(node: &Object<'a>, name: &str) -> Result<Option<(&'a str, Bank)>> {
    let Some(text) = node.get(&format!("extras.{name}"))? else { return Ok(None) };
    let bank =
        text::json::read(text).map_err(|problem| Error::new(node, format!("{name}: {problem}")))?;
    Ok(Some((text, bank)))
}

impl<'a> Found<'a> {
    fn at(root: &Object, hierarchy: &Hierarchy, node: &'a Object<'a>) -> Result<Option<Self>> {
        let (label, stored) = (node.or("name", "")?, extra(node, STORED_LIGHT)?);
        let refuse = |problem: String| Err(Error::new(node, problem));
        let index = match (node.get(&format!("extensions.{EXTENSION}.light"))?, &stored) {
            (None, None) => return Ok(None),
            (None, Some(_)) => {
                return refuse(format!("it has no point, spot or sun light; {KEEP_LIGHTS}"));
            }
            (_, None) if label::after_number(label).is_some() => {
                return refuse(format!("its stored fields are gone; {KEEP_EXTRAS}"));
            }
            (_, Some((_, own))) if own.lights.len() != 1 => {
                return refuse(format!("{STORED_LIGHT} must hold one light"));
            }
            (Some(index), _) => index,
        };
        let lights = root.part(&format!("extensions.{EXTENSION}")).unwrap_or_else(Object::empty);
        let punctual = punctual(&lights.item("lights", index)?, hierarchy, node)?;
        let index = node.or(&format!("extras.{INDEX}"), usize::MAX)?;
        Ok(Some(Self {
            node,
            label,
            punctual,
            stored: stored.map(|(text, own)| (index, text, own)),
        }))
    }
}

fn punctual(light: &Object, hierarchy: &Hierarchy, node: &Object) -> Result<Punctual> {
    let name: &str = light.need("type")?;
    let kind = LightKind::ALL.into_iter().find(|kind| kind.name() == name);
    let kind = kind.ok_or_else(|| light.invalid(format!("its type is {name:?}")))?;
    let world = hierarchy.world(node)?;
    // A scale, even a mirroring one, moves a light and does not change it.
    let beam = Vec3::from(world.z_axis).normalize_or(Vec3::Z);
    let right = Vec3::from(world.y_axis).cross(beam).normalize_or(beam.any_orthonormal_vector());
    let (color, candela) = (Vec3::from(light.or("color", [1.0; 3])?), light.or("intensity", 1.0)?);
    let (range, half_angle) =
        (light.get("range")?, light.or("spot.outerConeAngle", std::f32::consts::FRAC_PI_4)?);
    let numbers = [color.x, color.y, color.z, candela, range.unwrap_or(0.0), half_angle];
    if !numbers.iter().all(|number: &f32| number.is_finite() && *number >= 0.0) {
        return Err(Error::new(
            light,
            "its colour, intensity, range and angle cannot be negative or infinite",
        ));
    }
    Ok(Punctual {
        kind,
        position: world.translation.into(),
        axes: Mat3::from_cols(right, beam.cross(right), beam),
        color,
        candela,
        range: range.filter(|&range| range > 0.0),
        angle: (2.0 * half_angle).to_degrees().min(179.0),
    })
}
