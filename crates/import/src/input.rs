//! What to open, and where to look for its files.

use std::path::{Path, PathBuf};

use soulslight_engine::Profile;
use soulslight_game::{DEMO, MapName, files};

use crate::{Progress, maps::Model};

/// What a picture is of. A path converts to the input that its name suggests.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Input {
    /// The built-in bank.
    Demo,
    /// A light bank in any form. One that is named after a map of the game folder is on that map.
    Bank(PathBuf),
    /// A map of the game folder.
    Map(MapName),
    /// A map, by the path of its layout or of its folder.
    MapAt(MapName, PathBuf),
    /// A `.flver`, or a binder of one.
    Model(PathBuf),
    /// The meshes of a glTF file.
    Scene(PathBuf),
}

impl<P: AsRef<Path>> From<P> for Input {
    fn from(path: P) -> Self {
        let path = path.as_ref();
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let is_layout = [".msb", ".msb.dcx"].iter().any(|it| files::name_ends_with(path, it));
        let is_map = |map: &MapName| is_layout || name.eq_ignore_ascii_case(&map.to_string());
        match MapName::at_start_of(&name).filter(is_map) {
            _ if path.as_os_str() == DEMO => Self::Demo,
            _ if Model::is_named_by(path) => Self::Model(path.to_owned()),
            Some(map) if !is_layout && path.as_os_str() == &*name => Self::Map(map),
            Some(map) => Self::MapAt(map, path.to_owned()),
            None => Self::Bank(path.to_owned()),
        }
    }
}

impl Input {
    /// The input as a user would type it.
    pub fn to_path(&self) -> PathBuf {
        match self {
            Self::Demo => DEMO.into(),
            Self::Map(map) => map.to_string().into(),
            Self::Bank(path) | Self::MapAt(_, path) | Self::Model(path) | Self::Scene(path) => {
                path.clone()
            }
        }
    }
}

/// The bank to light a map, a model or a scene with.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum BankChoice {
    /// The map's own bank of this number.
    Number(u16),
    /// A file in any form.
    File(PathBuf),
}

/// What the lights fall on.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Geometry {
    /// The demo's courtyard.
    Demo,
    /// A neutral floor, pillars and spheres, built round the lights.
    Stage,
    /// A `.glb` or `.gltf` file.
    Gltf(PathBuf),
}

/// How to open an [`Input`]. Whatever is `None` is chosen to suit the input.
#[derive(Debug, Clone, Default)]
pub struct OpenOptions {
    /// The unpacked game. The default is the one that the input lies in.
    pub game_dir: Option<PathBuf>,
    /// A mod folder that is laid over the game.
    pub mod_dir: Option<PathBuf>,
    /// The bank for a map, a model or a scene. The default is a map's bank 0000, or three lights.
    pub bank: Option<BankChoice>,
    /// What a bank's lights fall on. The default is its own map, or else the stage.
    pub geometry: Option<Geometry>,
    /// The game whose rules apply.
    pub game: Option<&'static Profile>,
    /// Whether a map's meshes are kept whole, however far they are.
    pub full_detail: bool,
    /// Who is told how loading goes.
    pub progress: Progress,
}
