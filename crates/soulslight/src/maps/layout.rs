//! What a map places, and where.

use std::path::{Path, PathBuf};

use glam::{Affine3A, EulerRot, Quat, Vec3};
use soulslight_engine::Profile;
use soulslight_formats::msb::{Layout, Part, PartKind, PlacedEffect};

use super::{MapName, Missing};
use crate::{GameFolder, Result, error::InFile, files};

/// The most bytes of a layout. Stormveil's has 12 MB.
const MAX_LAYOUT_SIZE: usize = 512 << 20;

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
    /// The model's binder, from the top of the game folder and without `.dcx`.
    pub model: String,
    /// From the model's frame to the world.
    pub transform: Affine3A,
}

/// A map's layout, with those of the open-world tiles above it. The world is the map's own frame.
#[derive(Debug, Clone)]
pub struct Map {
    /// Its name.
    pub name: MapName,
    /// Its game.
    pub profile: &'static Profile,
    /// The pieces, objects and assets that are drawn.
    pub placements: Vec<Placement>,
    /// Where the player may start: a point on the ground, and the way that he faces.
    pub starts: Vec<(Vec3, Vec3)>,
    /// The effects that run from the start.
    pub effects: Vec<PlacedEffect>,
    /// See [`Layout::map_offset`]; zeros if it has none.
    pub offset: [f32; 4],
}

impl Map {
    /// The layout of the map called `name`, if the folder has one.
    pub fn find(folder: &GameFolder, name: MapName) -> Option<PathBuf> {
        folder.find(&format!("map/mapstudio/{name}.msb"))
    }

    /// The game that the layout at `path` is of.
    pub fn game_of(path: &Path) -> Result<&'static Profile> {
        Ok(game_of(&read(path)?))
    }

    /// Reads the layout at `path`. A parent tile that cannot be read goes to `missing`.
    pub fn open(
        folder: &GameFolder,
        name: MapName,
        path: &Path,
        missing: &Missing,
    ) -> Result<Self> {
        let layout = read(path)?;
        let profile = game_of(&layout);
        let facing =
            |part: &Part| Quat::from_rotation_y(part.rotation[1].to_radians()) * Vec3::NEG_Z;
        let starts = layout
            .parts
            .iter()
            .filter(|part| part.kind == PartKind::Player)
            .map(|part| (part.position.into(), facing(part)));
        let mut map = Self {
            name,
            profile,
            placements: placements(&layout, name, "", Vec3::ZERO).collect(),
            starts: starts.filter(|start: &(Vec3, Vec3)| (start.0 + start.1).is_finite()).collect(),
            effects: layout
                .effects
                .iter()
                .filter(|effect| !effect.starts_disabled)
                .cloned()
                .collect(),
            offset: layout.map_offset.unwrap_or_default(),
        };
        for parent in name.parents() {
            if let Some(layout) = missing.load(
                "layout",
                &parent.to_string(),
                Self::find(folder, parent).map(|path| read(&path)),
            ) {
                map.placements.extend(placements(
                    &layout,
                    parent,
                    &format!("{name}-"),
                    parent.center() - name.center(),
                ));
            }
        }
        Ok(map)
    }

    /// From the frame of a bank whose map has this [`offset`](Map::offset) to the world.
    pub fn bank_to_world([x, y, z, yaw]: [f32; 4]) -> Affine3A {
        matrix([x, y, z], [0.0, yaw.to_radians(), 0.0], [1.0; 3])
    }
}

fn game_of(layout: &Layout) -> &'static Profile {
    if layout.is_sekiro { &Profile::SEKIRO } else { &Profile::ELDEN_RING }
}

fn read(path: &Path) -> Result<Layout> {
    Layout::parse(&files::read_unpacked(path, MAX_LAYOUT_SIZE)?).in_file(path)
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
                PartKind::MapPiece => format!(
                    "{}/{map}_{}.mapbnd",
                    map.folders()[usize::from(layout.is_sekiro)],
                    name.get(1..)?
                ),
                PartKind::Object => format!("obj/{name}.objbnd"),
                PartKind::Asset => format!("asset/aeg/{}/{name}.geombnd", name.get(..6)?),
                _ => return None,
            };
            let transform = Affine3A::from_translation(shift)
                * matrix(part.position, part.rotation.map(f32::to_radians), part.scale);
            transform.is_finite().then_some(Placement { model, transform })
        })
}
