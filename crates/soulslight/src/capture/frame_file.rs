//! `frame.json`, as a dump writes it or as a person types it.

use std::path::Path;

use glam::{Mat3, Vec3};
use serde::{Deserialize, Serialize, de::IgnoredAny};
use serde_json::Value;
use soulslight_edit::{
    Error, ErrorKind, InFile, Result,
    spelling::{nearest, plain},
    text::json::malformed,
};
use soulslight_engine::{PackSettings, Passes, Profile, TILE_SIZE, View, shadow::Atlas};
use soulslight_game::{MapOffset, files};
use soulslight_scene::{Camera, MAX_FRAME_EDGE};

pub(super) const FORMAT_VERSION: u32 = 1;
/// A dump of 2,048 lights takes 3 MB.
const MAX_SIZE: usize = 64 << 20;

/// Keys are read in their plain spelling, which the aliases give. `R` is a record.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct FrameFile<R> {
    pub version: Option<u32>,
    pub game: Option<String>,
    pub camera: FrameCamera,
    #[serde(default)]
    pub constants: Constants,
    pub points: Option<Vec<R>>,
    pub spots: Option<Vec<R>>,
    #[serde(rename = "comment", skip_serializing)]
    pub _comment: Option<IgnoredAny>,
}

/// A camera as reports and `frame.json` give it, in the world: left-handed, +Y up, metres.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct FrameCamera {
    /// Where the camera stands.
    pub eye: Option<[f32; 3]>,
    /// What it looks at.
    pub target: Option<[f32; 3]>,
    /// The vertical field of view, in degrees.
    pub fov: f32,
    /// The picture's width and height, in pixels.
    pub size: [u32; 2],
    /// The distance of the near plane.
    pub near: Option<f32>,
    /// The distance of the far plane.
    pub far: Option<f32>,
    /// The unit direction to the camera's right.
    pub right: Option<[f32; 3]>,
    /// The unit direction to the top of the picture.
    pub up: Option<[f32; 3]>,
    /// The unit direction that the camera looks in.
    pub forward: Option<[f32; 3]>,
    #[serde(alias = "viewmatrix", skip_serializing)]
    view_matrix: Option<Vec<[f32; 4]>>,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Constants {
    #[serde(alias = "tilesize")]
    pub tile_size: Option<usize>,
    pub tiles: Option<[usize; 2]>,
    #[serde(alias = "pointcount")]
    pub point_count: Option<usize>,
    #[serde(alias = "spotcount")]
    pub spot_count: Option<usize>,
    pub counter: Option<usize>,
    #[serde(alias = "poolcapacity")]
    pub pool_capacity: Option<usize>,
    #[serde(alias = "slicestarts")]
    pub slice_starts: Option<Vec<f32>>,
    pub origin: Option<[f32; 3]>,
    #[serde(alias = "mapoffset")]
    pub map_offset: Option<[f32; 4]>,
    pub passes: Option<String>,
    #[serde(alias = "shadowsize")]
    pub shadow_size: Option<u32>,
    pub time: Option<f64>,
    pub exposure: Option<f32>,
    #[serde(alias = "exposureterm")]
    pub exposure_term: Option<f32>,
}

/// What a `frame.json` says, with defaults for what it leaves out.
pub(super) struct Description {
    pub settings: PackSettings,
    pub passes: Passes,
    pub map_offset: MapOffset,
    pub knows_exposure: bool,
    pub point_count: Option<usize>,
    pub spot_count: Option<usize>,
    pub counter: Option<usize>,
}

fn fault(problem: impl Into<String>) -> Error {
    Error::new(ErrorKind::Malformed, problem)
}

impl Description {
    /// `game` serves if the file names none.
    pub fn open(path: &Path, game: Option<&'static Profile>) -> Result<Self> {
        Self::parse(&files::read_text(path, MAX_SIZE)?, game).in_file(path)
    }

    fn parse(text: &str, game: Option<&'static Profile>) -> Result<Self> {
        let document = as_meant(serde_json::from_str(text).map_err(malformed)?)?;
        if let Some(version) =
            document["version"].as_u64().filter(|&it| it != u64::from(FORMAT_VERSION))
        {
            return Err(fault(format!(
                "it has version {version}, and this soulslight reads {FORMAT_VERSION}"
            )));
        }
        let file: FrameFile<IgnoredAny> =
            serde_path_to_error::deserialize(document).map_err(|cause| {
                let key = cause.path().to_string();
                with_nearest_key(malformed(cause.into_inner()))
                    .at(|it| it.part = Some(key).filter(|key| key != "."))
            })?;
        let constants = file.constants;
        let profile =
            choice("game", file.game, &Profile::ALL.map(|game| (game.id, game)))?.or(game);
        let profile = profile
            .ok_or_else(|| fault("the bank's version names no game, so `game` is needed"))?;
        let origin = Vec3::from(constants.origin.unwrap_or_default());
        let exposure_term = constants.exposure_term.or(constants.exposure.map(f32::log2));
        let usual = PackSettings::new(profile, file.camera.view(profile, origin)?);
        let atlas = match constants.shadow_size {
            None => usual.atlas,
            Some(0) => None,
            Some(size) => Some(Atlas::with_region_size(size).ok_or_else(|| {
                fault("`constants.shadow_size` must be 0, or a power of two from 64 to 2048")
            })?),
        };
        if constants.tile_size.is_some_and(|size| size != TILE_SIZE) {
            return Err(fault(format!(
                "`constants.tile_size` must be {TILE_SIZE}, as in both games"
            )));
        }
        Ok(Self {
            settings: PackSettings {
                exposure_term: exposure_term.unwrap_or(usual.exposure_term),
                time: constants.time,
                origin,
                atlas,
                ..usual
            },
            passes: choice("constants.passes", constants.passes, &Passes::ALL)?
                .unwrap_or(profile.passes),
            map_offset: MapOffset(constants.map_offset.unwrap_or_default()),
            knows_exposure: exposure_term.is_some(),
            point_count: constants.point_count.or(file.points.map(|records| records.len())),
            spot_count: constants.spot_count.or(file.spots.map(|records| records.len())),
            counter: constants.counter,
        })
    }
}

/// `value` with its keys in their plain spelling, and with a debugger's 1920.0 as 1920.
fn as_meant(value: Value) -> Result<Value> {
    Ok(match value {
        Value::Array(items) => items.into_iter().map(as_meant).collect::<Result<_>>()?,
        Value::Object(members) => {
            let mut plainly = serde_json::Map::new();
            for (key, member) in members.into_iter().filter(|(_, member)| !member.is_null()) {
                if plainly.insert(plain(&key), as_meant(member)?).is_some() {
                    return Err(fault(format!("`{key}` is given twice")));
                }
            }
            plainly.into()
        }
        _ => match value.as_f64().filter(|&number| f64::from(number as u32) == number) {
            Some(whole) => (whole as u32).into(),
            None => value,
        },
    })
}

/// Serde names an unknown key and then all the known ones, each between backticks.
fn with_nearest_key(mut error: Error) -> Error {
    let mut keys = error.message.split('`').skip(1).step_by(2);
    if let Some(unknown) = keys.next().filter(|_| error.message.starts_with("unknown field")) {
        let nearest = nearest(unknown, keys, 1).concat();
        error.message = format!("it is not known; the nearest name is `{nearest}`");
    }
    error
}

fn choice<T: Copy>(key: &str, word: Option<String>, choices: &[(&str, T)]) -> Result<Option<T>> {
    let Some(word) = word else { return Ok(None) };
    let found = choices.iter().find(|choice| plain(choice.0) == plain(&word));
    let names = Vec::from_iter(choices.iter().map(|choice| choice.0)).join(", ");
    Ok(Some(
        found.ok_or_else(|| fault(format!("`{key}` is \"{word}\", expected one of {names}")))?.1,
    ))
}

impl FrameCamera {
    /// `camera`, with the size, the planes and the axes of its `view`.
    pub fn new(camera: Camera, view: &View) -> Self {
        let [right, up, forward] = [0, 1, 2].map(|row| Some(view.rotation.row(row).into()));
        Self {
            eye: Some(camera.eye.into()),
            target: Some(camera.target.into()),
            fov: camera.fov,
            size: view.size,
            near: Some(view.near),
            far: Some(view.far),
            right,
            up,
            forward,
            view_matrix: None,
        }
    }

    fn view(&self, profile: &Profile, origin: Vec3) -> Result<View> {
        let Self { fov, size, .. } = *self;
        // Below 2, it is surely the game's own number, which is in radians.
        if !(2.0..180.0).contains(&fov) && self.forward.is_none() {
            return Err(fault(format!(
                "`camera.fov` is {fov}; it is the vertical angle in degrees, from 2 to 179"
            )));
        }
        if !size.iter().all(|edge| (1..=MAX_FRAME_EDGE).contains(edge)) {
            return Err(fault(format!(
                "each edge of `camera.size` must be from 1 to {MAX_FRAME_EDGE}"
            )));
        }
        let (eye, rotation) = self.pose(origin)?;
        let is_rigid = (rotation * rotation.transpose()).abs_diff_eq(Mat3::IDENTITY, 1e-2);
        if !is_rigid || rotation.determinant() < 0.0 {
            return Err(fault(
                "the camera's right, up and forward are not unit axes of a left-handed frame",
            ));
        }
        let lens = Camera { eye: Vec3::ZERO, target: Vec3::Z, fov }.view(size, profile);
        let (near, far) = (self.near.unwrap_or(lens.near), self.far.unwrap_or(lens.far));
        if !(0.0 < near && near < far) {
            return Err(fault(format!(
                "`camera.near` is {near}; it must be between 0 and `camera.far`"
            )));
        }
        Ok(View { eye, rotation, near, far, ..lens })
    }

    /// Where the camera stands, and the turn from the world to view space.
    fn pose(&self, origin: Vec3) -> Result<(Vec3, Mat3)> {
        if let Some(rows) = &self.view_matrix {
            let ([x, y, z] | [x, y, z, [0.0, 0.0, 0.0, 1.0]]) = rows[..] else {
                return Err(fault(
                    "`camera.view_matrix` needs three rows, each an axis and then its offset; \
                     transpose one whose last row holds the offsets",
                ));
            };
            let to_world =
                Mat3::from_cols(Vec3::from_slice(&x), Vec3::from_slice(&y), Vec3::from_slice(&z));
            return Ok((origin - to_world * Vec3::new(x[3], y[3], z[3]), to_world.transpose()));
        }
        let eye = self.eye.map(Vec3::from).ok_or_else(|| fault("`camera.eye` is missing"))?;
        let aimed =
            self.target.map(|target| View::look_at(eye, target.into(), 1.0, self.size).rotation);
        let (Some(right), Some(up), Some(forward)) = (self.right, self.up, self.forward) else {
            let needs = "`camera` needs `target`; or `right`, `up` and `forward`; or `view_matrix`";
            return Ok((eye, aimed.ok_or_else(|| fault(needs))?));
        };
        if aimed.is_some_and(|aimed| !aimed.row(2).abs_diff_eq(forward.into(), 1e-3)) {
            return Err(fault("`camera.target` and `camera.forward` disagree; leave one out"));
        }
        Ok((eye, Mat3::from_cols_array_2d(&[right, up, forward]).transpose()))
    }
}
