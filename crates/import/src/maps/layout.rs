//! What a map places, and where.

use std::path::Path;

use glam::{Affine3A, EulerRot, Quat, Vec3};
use soulslight_edit::Result;
use soulslight_engine::Profile;
use soulslight_formats::{
    file_stem,
    msb::{Layout, Part, PartKind, PlacedEffect},
};
use soulslight_game::{Clue, GameFolder, MapName, MapOffset, files::read_layout, identify_game};
use soulslight_scene::Instance;

use super::missing::Missing;

/// T × Ry × Rz × Rx × S, as parts and nodes have it. `rotation` is in radians.
pub(super) fn matrix(translation: [f32; 3], [x, y, z]: [f32; 3], scale: [f32; 3]) -> Affine3A {
    Affine3A::from_scale_rotation_translation(
        scale.into(),
        Quat::from_euler(EulerRot::YZX, y, z, x),
        translation.into(),
    )
}

/// One model in the world.
#[derive(Debug, Clone)]
pub struct Placement {
    /// The part's name.
    pub name: String,
    /// The model's binder, from the top of the game folder and without `.dcx`.
    pub model: String,
    /// From the model's frame to the world.
    pub transform: Affine3A,
    /// The row of the attached effects whose lights the part has.
    pub effect_row: Option<i32>,
}

/// A place where the player may start.
#[derive(Debug, Clone, Copy)]
pub struct PlayerStart {
    /// A point on the ground, in metres.
    pub position: Vec3,
    /// The unit direction that the player faces.
    pub facing: Vec3,
}

/// A map's layout, with those of the open-world tiles above it. The world is the map's own frame.
#[derive(Debug, Clone)]
pub struct Map {
    /// The map's name.
    pub name: MapName,
    /// The game that the map is of.
    pub profile: &'static Profile,
    /// The pieces, objects and assets that are drawn.
    pub placements: Vec<Placement>,
    /// Where the player may start.
    pub starts: Vec<PlayerStart>,
    /// The effects that run from the start.
    pub effects: Vec<PlacedEffect>,
    /// From the frame of the map's banks to the world.
    pub offset: MapOffset,
}

impl Map {
    /// The part that `instance` is a mesh of, if it is of this map.
    pub fn part_of(&self, instance: &Instance) -> Option<&Placement> {
        let model = &instance.material.source.as_ref()?.model;
        let mut parts = self.placements.iter();
        parts.find(|it| it.transform == instance.transform && file_stem(&it.model) == model)
    }

    /// Reads the layout at `path`. A parent tile that cannot be read goes to `missing`.
    pub(super) fn open(
        folder: &GameFolder,
        name: MapName,
        path: &Path,
        missing: &Missing,
    ) -> Result<Self> {
        let layout = read_layout(path)?;
        let start = |part: &Part| PlayerStart {
            position: part.position.into(),
            facing: Quat::from_rotation_y(part.rotation[1].to_radians()) * Vec3::NEG_Z,
        };
        let starts = layout.parts.iter().filter(|part| part.kind == PartKind::Player).map(start);
        let mut map = Self {
            name,
            profile: game_of(&layout),
            placements: placements(&layout, name, "", Vec3::ZERO).collect(),
            starts: starts.filter(|it| (it.position + it.facing).is_finite()).collect(),
            effects: layout.effects.iter().filter(|it| !it.starts_disabled).cloned().collect(),
            offset: MapOffset(layout.map_offset.unwrap_or_default()),
        };
        for parent in name.parents() {
            let layout = folder.find(&parent.layout()).map(|path| read_layout(&path));
            if let Some(layout) = missing.load("layout", &parent.to_string(), layout) {
                let shift = parent.center() - name.center();
                map.placements.extend(placements(&layout, parent, &format!("{name}-"), shift));
            }
        }
        Ok(map)
    }
}

fn game_of(layout: &Layout) -> &'static Profile {
    identify_game(Clue::Layout(layout), None).expect("a layout is of one of the games")
}

/// The drawn parts of the layout of `map` whose names have `prefix`, moved by `shift`.
fn placements<'a>(
    layout: &'a Layout,
    map: MapName,
    prefix: &'a str,
    shift: Vec3,
) -> impl Iterator<Item = Placement> + 'a {
    layout
        .parts
        .iter()
        .filter(move |part| !part.hidden && part.name.starts_with(prefix))
        .filter_map(move |part| {
            let name = layout.models[part.model?].to_lowercase();
            let model = match part.kind {
                PartKind::MapPiece => {
                    format!("{}/{map}_{}.mapbnd", map.folder_in(game_of(layout)), name.get(1..)?)
                }
                PartKind::Object => format!("obj/{name}.objbnd"),
                PartKind::Asset => format!("asset/aeg/{}/{name}.geombnd", name.get(..6)?),
                _ => return None,
            };
            let transform = Affine3A::from_translation(shift)
                * matrix(part.position, part.rotation.map(f32::to_radians), part.scale);
            let effect_row = part.effect_row.filter(|_| !part.effect_lights_off);
            let name = part.name.clone();
            transform.is_finite().then_some(Placement { name, model, transform, effect_row })
        })
}
