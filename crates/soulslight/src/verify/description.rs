//! `frame.json`, as `--dump` writes it or as a person types it.

use std::path::Path;

use glam::{Mat3, Vec3};
use serde::de::DeserializeOwned;
use serde_json::Value;
use soulslight_engine::{PackSettings, Passes, Profile, TILE_SIZE, View, shadow::Atlas};
use soulslight_scene::{Camera, MAX_FRAME_EDGE};

use crate::{Result, error::InFile, files, spelling};

/// The version of `frame.json`.
pub(crate) const FORMAT_VERSION: u32 = 1;
/// A dump of 2,048 lights takes 3 MB.
const MAX_SIZE: usize = 64 << 20;

const TOP_KEYS: &[&str] = &["version", "game", "camera", "constants", "points", "spots", "comment"];
const CAMERA_KEYS: &[&str] =
    &["eye", "target", "view_matrix", "fov", "size", "near", "far", "right", "up", "forward"];
const CONSTANT_KEYS: &[&str] = &[
    "point_count",
    "spot_count",
    "counter",
    "origin",
    "map_offset",
    "exposure",
    "exposure_term",
    "time",
    "passes",
    "shadow_size",
    "tile_size",
    "tiles",
    "pool_capacity",
    "slice_starts",
];

type Parsed<T> = std::result::Result<T, String>;

pub(super) struct Description {
    pub settings: PackSettings,
    pub passes: Passes,
    pub map_offset: Option<[f32; 4]>,
    pub knows_exposure: bool,
    pub point_count: Option<usize>,
    pub spot_count: Option<usize>,
    pub counter: Option<usize>,
}

impl Description {
    /// `game` serves if the file names none.
    pub fn open(path: &Path, game: Option<&'static Profile>) -> Result<Self> {
        let mut document: Value =
            serde_json::from_str(&files::read_text(path, MAX_SIZE)?).in_file(path)?;
        make_whole(&mut document);
        Self::parse(&document, game).in_file(path)
    }

    fn parse(document: &Value, game: Option<&'static Profile>) -> Parsed<Self> {
        let version = document.get("version").and_then(Value::as_u64);
        if let Some(version) = version.filter(|&version| version != u64::from(FORMAT_VERSION)) {
            return Err(format!(
                "it has version {version}, and this soulslight reads {FORMAT_VERSION}"
            ));
        }
        let top = Section::new("", Some(document), TOP_KEYS)?;
        top.get::<u32>("version")?;
        let camera = Section::new("camera.", top.find("camera"), CAMERA_KEYS)?;
        let constants = Section::new("constants.", top.find("constants"), CONSTANT_KEYS)?;

        let profile = top.choice("game", &Profile::ALL.map(|game| (game.id, game)))?.or(game);
        let profile = profile.ok_or("the bank's version names no game, so `game` is needed")?;
        let origin = constants.get("origin")?.map_or(Vec3::ZERO, Vec3::from_array);
        let exposure_term =
            constants.get("exposure_term")?.or(constants.get("exposure")?.map(f32::log2));
        let usual = PackSettings::new(profile, view(&camera, profile, origin)?);
        let atlas =
            match constants.get("shadow_size")? {
                None => usual.atlas,
                Some(0) => None,
                Some(size) => Some(Atlas::with_region_size(size).ok_or(
                    "`constants.shadow_size` must be 0, or a power of two from 64 to 2048",
                )?),
            };
        if constants.get("tile_size")?.is_some_and(|size: usize| size != TILE_SIZE) {
            return Err(format!("`constants.tile_size` must be {TILE_SIZE}, as in both games"));
        }
        let count = |key: &str, array: &str| -> Parsed<Option<usize>> {
            Ok(constants.get(key)?.or(top.find(array).and_then(Value::as_array).map(Vec::len)))
        };
        Ok(Self {
            settings: PackSettings {
                exposure_term: exposure_term.unwrap_or(usual.exposure_term),
                time: constants.get("time")?,
                origin,
                atlas,
                ..usual
            },
            passes: constants.choice("passes", &Passes::ALL)?.unwrap_or(profile.passes),
            map_offset: constants.get("map_offset")?.filter(|&offset| offset != [0.0; 4]),
            knows_exposure: exposure_term.is_some(),
            point_count: count("point_count", "points")?,
            spot_count: count("spot_count", "spots")?,
            counter: constants.get("counter")?,
        })
    }
}

/// A frame debugger shows a count as 1920.0, which is as good as 1920.
fn make_whole(value: &mut Value) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(make_whole),
        Value::Object(members) => members.values_mut().for_each(make_whole),
        _ => {
            if let Some(whole) =
                value.as_f64().filter(|number| f64::from(*number as u32) == *number)
            {
                *value = (whole as u32).into();
            }
        }
    }
}

fn view(camera: &Section<'_>, profile: &Profile, origin: Vec3) -> Parsed<View> {
    let (fov, size): (f32, [u32; 2]) = (camera.need("fov")?, camera.need("size")?);
    // Below 2, it is surely the game's own number, which is in radians.
    if !(2.0..180.0).contains(&fov) && camera.find("forward").is_none() {
        return Err(format!(
            "`camera.fov` is {fov}; it is the vertical angle in degrees, from 2 to 179"
        ));
    }
    if !size.iter().all(|edge| (1..=MAX_FRAME_EDGE).contains(edge)) {
        return Err(format!("each edge of `camera.size` must be from 1 to {MAX_FRAME_EDGE}"));
    }
    let lens = Camera { eye: Vec3::ZERO, target: Vec3::Z, fov }.view(size, profile);
    let (eye, rotation) = if let Some(rows) = camera.get::<Vec<[f32; 4]>>("view_matrix")? {
        let ([x, y, z] | [x, y, z, [0.0, 0.0, 0.0, 1.0]]) = rows[..] else {
            return Err("`camera.view_matrix` needs three rows, each an axis and then its offset; transpose one whose last row holds the offsets".into());
        };
        let to_world =
            Mat3::from_cols(Vec3::from_slice(&x), Vec3::from_slice(&y), Vec3::from_slice(&z));
        (origin - to_world * Vec3::new(x[3], y[3], z[3]), to_world.transpose())
    } else {
        let eye = Vec3::from_array(camera.need("eye")?);
        let aimed = camera
            .get("target")?
            .map(|target| View::look_at(eye, Vec3::from_array(target), 1.0, size).rotation);
        match [camera.get("right")?, camera.get("up")?, camera.get("forward")?] {
            [Some(right), Some(up), Some(forward)] => {
                let axes = Mat3::from_cols_array_2d(&[right, up, forward]).transpose();
                if aimed.is_some_and(|aimed| !aimed.row(2).abs_diff_eq(axes.row(2), 1e-3)) {
                    return Err(
                        "`camera.target` and `camera.forward` disagree; leave one out".into()
                    );
                }
                (eye, axes)
            }
            _ => (
                eye,
                aimed.ok_or(
                    "`camera` needs `target`; or `right`, `up` and `forward`; or `view_matrix`",
                )?,
            ),
        }
    };
    if !(rotation * rotation.transpose()).abs_diff_eq(Mat3::IDENTITY, 1e-2)
        || rotation.determinant() < 0.0
    {
        return Err(
            "the camera's right, up and forward are not unit axes of a left-handed frame".into()
        );
    }
    let (near, far) =
        (camera.get("near")?.unwrap_or(lens.near), camera.get("far")?.unwrap_or(lens.far));
    if !(0.0 < near && near < far) {
        return Err(format!("`camera.near` is {near}; it must be between 0 and `camera.far`"));
    }
    Ok(View { eye, rotation, near, far, ..lens })
}

/// One JSON object, whose keys are matched as people type them and must all be known.
struct Section<'a> {
    prefix: &'static str,
    members: Vec<(&'static str, &'a Value)>,
}

impl<'a> Section<'a> {
    fn new(prefix: &'static str, value: Option<&'a Value>, keys: &[&'static str]) -> Parsed<Self> {
        let mut section = Self { prefix, members: Vec::new() };
        let Some(value) = value else { return Ok(section) };
        let whole = prefix.strip_suffix('.').unwrap_or("the file");
        let object = value.as_object().ok_or(format!("{whole} must be one object, in braces"))?;
        for (name, member) in object {
            let Some(&key) = keys.iter().find(|key| spelling::plain(key) == spelling::plain(name))
            else {
                let nearest = spelling::nearest(name, keys.iter().copied(), 1)[0];
                return Err(format!(
                    "`{prefix}{name}` is not known; the nearest name is `{nearest}`"
                ));
            };
            if section.find(key).is_some() {
                return Err(format!("`{prefix}{key}` is given twice"));
            }
            section.members.push((key, member));
        }
        Ok(section)
    }

    fn find(&self, key: &str) -> Option<&'a Value> {
        self.members
            .iter()
            .find(|member| member.0 == key && !member.1.is_null())
            .map(|member| member.1)
    }

    fn get<T: DeserializeOwned>(&self, key: &str) -> Parsed<Option<T>> {
        let read = |value| {
            T::deserialize(value).map_err(|error| format!("`{}{key}`: {error}", self.prefix))
        };
        self.find(key).map(read).transpose()
    }

    fn need<T: DeserializeOwned>(&self, key: &str) -> Parsed<T> {
        self.get(key)?.ok_or(format!("`{}{key}` is missing", self.prefix))
    }

    fn choice<T: Copy>(&self, key: &str, choices: &[(&str, T)]) -> Parsed<Option<T>> {
        let choose = |word: String| {
            let found =
                choices.iter().find(|choice| spelling::plain(choice.0) == spelling::plain(&word));
            let names: Vec<&str> = choices.iter().map(|choice| choice.0).collect();
            found.map(|choice| choice.1).ok_or(format!(
                "`{}{key}` is \"{word}\", expected one of {}",
                self.prefix,
                names.join(", ")
            ))
        };
        self.get(key)?.map(choose).transpose()
    }
}
