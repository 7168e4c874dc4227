//! The flags that several commands share.

use std::{
    ops::ControlFlow,
    path::{Path, PathBuf},
    str::FromStr,
};

use clap::{
    Args,
    builder::{PossibleValuesParser, TypedValueParser},
};
use indicatif::{ProgressBar, ProgressStyle};
use soulslight::{
    Backend, Baked, BankChoice, DEMO, GameFolder, Geometry, Input, Options, Preview, Progress,
    SaveOptions,
    engine::{Passes, Profile, SimdLevel, shadow::Atlas},
    glam::Vec3,
};

const SWITCH: [(&str, bool); 2] = [("on", true), ("off", false)];

#[derive(Args)]
pub struct FrameFlags {
    /// A light bank in any form, a map's name such as m10_00_00_00, a model, or `demo`
    /// [default: the demo, or a rig of three lights for a glTF scene]
    input: Option<PathBuf>,

    /// For a map or a model, the bank to light it with: a file, or a number such as 0002
    #[arg(long, value_name = "BANK", help_heading = "Scene")]
    bank: Option<PathBuf>,

    /// Frame light N of the bank
    #[arg(long, value_name = "N")]
    pub light: Option<usize>,

    /// What the lights fall on: a .glb or .gltf file, `demo` or `stage`
    /// [default: the bank's own map, or else the stage]
    #[arg(long, value_name = "FILE", help_heading = "Scene")]
    scene: Option<PathBuf>,

    /// How finely a map is drawn. `auto` drops what is finer than a pixel or hidden behind walls
    #[arg(long = "detail", value_name = "DETAIL", default_value = "auto", ignore_case = true)]
    #[arg(action = clap::ArgAction::Set, help_heading = "Scene")]
    #[arg(value_parser = one_of([("auto", false), ("full", true)]))]
    full_detail: bool,

    /// Whose rules to draw by [default: from the bank's version]
    #[arg(long, ignore_case = true, help_heading = "Scene", value_parser = game())]
    game: Option<&'static Profile>,

    /// Baked light: as the game has it, none, or as if the edited bank were baked again
    #[arg(long, default_value = "on", ignore_case = true, help_heading = "Lighting")]
    #[arg(value_parser = one_of(Baked::ALL))]
    baked: Baked,

    /// The ambient stand-in, in scene units [default: dim]
    #[arg(long, value_name = "LEVEL", allow_negative_numbers = true, help_heading = "Lighting")]
    ambient: Option<f32>,

    /// Draw the shadows of lights that cast them
    #[arg(long, default_value = "on", ignore_case = true, action = clap::ArgAction::Set)]
    #[arg(help_heading = "Lighting", value_parser = one_of(SWITCH))]
    shadows: bool,

    /// Texels along a shadow face: a power of two from 64 to 2048 [default: by distance]
    #[arg(long, value_name = "TEXELS", help_heading = "Lighting")]
    #[arg(value_parser = atlas)]
    shadow_size: Option<Atlas>,

    /// Which of the game's passes draw the lights [default: the game's, tiled]
    #[arg(long, hide_short_help = true, ignore_case = true, help_heading = "Lighting")]
    #[arg(value_parser = one_of(Passes::ALL))]
    passes: Option<Passes>,

    /// Show lights that flicker as they are at this moment [default: their mean brightness]
    #[arg(long, value_name = "SECONDS", allow_negative_numbers = true, help_heading = "Lighting")]
    time: Option<f64>,

    /// The origin of the game's render frame, which shadowed records' centres are measured from
    #[arg(long, hide_short_help = true, value_name = "X,Y,Z", default_value = "0,0,0")]
    #[arg(allow_hyphen_values = true, help_heading = "Lighting", value_parser = point)]
    origin: Vec3,

    /// Where the camera stands, in the game's world frame (left-handed, +Y up, metres)
    #[arg(long, value_name = "X,Y,Z", allow_hyphen_values = true, help_heading = "Camera")]
    #[arg(value_parser = point)]
    eye: Option<Vec3>,

    /// What the camera looks at
    #[arg(long, value_name = "X,Y,Z", allow_hyphen_values = true, help_heading = "Camera")]
    #[arg(value_parser = point)]
    target: Option<Vec3>,

    /// The vertical field of view, in degrees
    #[arg(long, value_name = "DEG", allow_negative_numbers = true, help_heading = "Camera")]
    fov: Option<f32>,

    /// The picture's size, in pixels
    #[arg(long, value_name = "WxH", default_value = "1920x1080", help_heading = "Camera")]
    #[arg(value_parser = size)]
    size: [u32; 2],

    /// The factor on all light before the tone curve [default: 18 for Elden Ring, 1.4 for Sekiro]
    #[arg(long, value_name = "FACTOR", allow_negative_numbers = true, help_heading = "Camera")]
    exposure: Option<f32>,

    /// What draws the frame. `auto` is the CPU for a still, and a hardware GPU in the viewer
    #[arg(long, default_value = "auto", ignore_case = true, help_heading = "Machine")]
    #[arg(value_parser = one_of([
        ("auto", Backend::Auto), ("cpu", Backend::Cpu), ("gpu", Backend::Gpu),
    ]))]
    pub backend: Backend,

    /// How many threads to use [default: one a core]
    #[arg(long, value_name = "N", help_heading = "Machine")]
    #[arg(value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,

    /// The vector instructions to use [default: the widest]
    #[arg(long, hide_short_help = true, value_name = "LEVEL", ignore_case = true)]
    #[arg(help_heading = "Machine")]
    #[arg(value_parser = one_of(SimdLevel::available().map(|level| (level.name(), level))))]
    simd: Option<SimdLevel>,

    #[command(flatten)]
    folders: FolderFlags,
}

impl FrameFlags {
    pub fn options(&self) -> Result<Options, rayon::ThreadPoolBuildError> {
        if let Some(threads) = self.threads {
            rayon::ThreadPoolBuilder::new().num_threads(threads.into()).build_global()?;
        }
        let Self { game, light, eye, target, fov, size, exposure, ambient, baked, .. } = *self;
        let (passes, time, origin) = (self.passes, self.time, self.origin);
        let atlas = self.shadows.then_some(self.shadow_size.unwrap_or(Atlas::GAME));
        let (geometry, simd) = (self.scene.as_deref().map(geometry), self.simd.unwrap_or_default());
        Ok(Options {
            game_dir: self.folders.game_dir.clone(),
            mod_dir: self.folders.mod_dir.clone(),
            bank: self.bank.as_deref().map(bank_choice),
            full_detail: self.full_detail,
            geometry,
            game,
            light,
            eye,
            target,
            fov,
            size,
            exposure,
            ambient,
            baked,
            passes,
            atlas,
            time,
            origin,
            backend: self.backend.clone(),
            simd,
            ..Options::default()
        })
    }

    /// Opens the input, with a progress bar if standard error is a terminal.
    pub fn open(&self, backend: Backend) -> Result<Preview, Box<dyn std::error::Error>> {
        let bar = ProgressBar::new(0)
            .with_style(ProgressStyle::with_template("{msg:9} {wide_bar} {pos}/{len}")?);
        let shown = bar.clone();
        let progress = Progress::new(move |stage, done, total| {
            shown.set_message(stage);
            shown.update(|state| {
                state.set_len(total as u64);
                state.set_pos(done as u64);
            });
            ControlFlow::Continue(())
        });
        let options = Options { backend, progress, ..self.options()? };
        let preview = Preview::open(self.input(), &options);
        bar.finish_and_clear();
        Ok(preview?)
    }

    pub fn input(&self) -> Input {
        match (&self.input, self.scene.as_deref().map(geometry)) {
            (Some(path), _) => path.into(),
            (None, Some(Geometry::Gltf(scene))) => Input::Scene(scene),
            (None, _) => Input::Demo,
        }
    }

    /// What the picture is named after.
    pub fn subject(&self) -> &Path {
        self.input.as_deref().or(self.scene.as_deref()).unwrap_or(Path::new(DEMO))
    }
}

#[derive(Args)]
pub struct FolderFlags {
    /// The unpacked game [default: the one that the input lies in]
    #[arg(long, value_name = "DIR", help_heading = "Game")]
    game_dir: Option<PathBuf>,

    /// A mod folder laid over it
    #[arg(long, value_name = "DIR", help_heading = "Game")]
    mod_dir: Option<PathBuf>,
}

impl FolderFlags {
    pub fn around(&self, input: &Path) -> soulslight::Result<GameFolder> {
        GameFolder::around(input, self.game_dir.as_deref(), self.mod_dir.as_deref())
    }

    pub fn for_writing(&self, input: &Path) -> soulslight::Result<GameFolder> {
        GameFolder::for_writing(input, self.game_dir.as_deref(), self.mod_dir.as_deref())
    }
}

#[derive(Args)]
pub struct SaveFlags {
    /// Let the save replace one of the game's own files
    #[arg(long)]
    in_place: bool,
}

impl SaveFlags {
    pub fn options(&self) -> SaveOptions {
        SaveOptions { in_place: self.in_place, ..SaveOptions::default() }
    }
}

pub fn game() -> impl TypedValueParser<Value = &'static Profile> {
    one_of(Profile::ALL.map(|game| (game.id, game)))
}

fn bank_choice(path: &Path) -> BankChoice {
    let number = path.to_str().and_then(|text| text.parse().ok());
    number.map_or_else(|| BankChoice::File(path.to_owned()), BankChoice::Number)
}

fn geometry(path: &Path) -> Geometry {
    match path.to_str() {
        Some(DEMO) => Geometry::Demo,
        Some("stage") => Geometry::Stage,
        _ => Geometry::Gltf(path.to_owned()),
    }
}

/// A parser of one of the named values, which help and errors list.
pub fn one_of<T: Clone + Send + Sync + 'static>(
    choices: impl IntoIterator<Item = (&'static str, T)>,
) -> impl TypedValueParser<Value = T> {
    let choices: Vec<(&str, T)> = choices.into_iter().collect();
    PossibleValuesParser::new(choices.iter().map(|choice| choice.0)).try_map(move |word| {
        let found = choices.iter().find(|choice| choice.0.eq_ignore_ascii_case(&word));
        found.map(|choice| choice.1.clone()).ok_or("it is not one of the choices")
    })
}

fn list<T: FromStr, const N: usize>(text: &str, separators: &[char]) -> Option<[T; N]> {
    let parts: Option<Vec<T>> =
        text.split(separators).map(|part| part.trim().parse().ok()).collect();
    parts?.try_into().ok()
}

pub fn point(text: &str) -> Result<Vec3, &'static str> {
    let point = list(text, &[',']).map(Vec3::from_array).filter(|point| point.is_finite());
    point.ok_or("expected three numbers with commas between, such as -12.5,3,40")
}

fn atlas(text: &str) -> Result<Atlas, &'static str> {
    text.parse()
        .ok()
        .and_then(Atlas::with_region_size)
        .ok_or("expected the edge of one face: 64, 128, 256, 512, 1024 or 2048")
}

fn size(text: &str) -> Result<[u32; 2], &'static str> {
    list(text, &['x', 'X', '×']).ok_or("expected a width and a height, such as 1920x1080")
}

pub fn pixel(text: &str) -> Result<[u32; 2], &'static str> {
    list(text, &[',']).ok_or("expected a column and a row from the top left, such as 812,440")
}
