//! Lights Sekiro and Elden Ring maps the way the games do, outside the games.
//!
//! ```
//! use soulslight::{BankFile, engine::{LightSet, PackSettings, Profile, Records, View}};
//! use soulslight::{game::MapOffset, glam::Vec3};
//!
//! let mut file = BankFile::open("demo")?;
//! file.bank.lights[0].diffuse_power *= 2.0;
//!
//! let view = View::look_at(Vec3::new(0.0, 2.0, -10.0), Vec3::Y, 1.0, [1920, 1080]);
//! let mut records = Records::default();
//! let lights = MapOffset::default().place(&file.bank);
//! records.pack(&lights, &PackSettings::new(&Profile::ELDEN_RING, view), LightSet::Listed);
//! assert_eq!(records.spot_lights, [0]);
//! # Ok::<(), soulslight::Error>(())
//! ```
//!
//! Data flows one way, and a caller can enter or leave at any step:
//!
//! | Module | From | To |
//! |---|---|---|
//! | [`formats`] | bytes | typed files |
//! | [`engine`] | lights and materials | records, tile lists and constants |
//! | [`edit`] | banks | edited, compared, merged and checked banks, and their text forms |
//! | [`game`] | game and mod folders | opened files, and safe saves |
//! | `import` | maps, models and glTF | a `World` |
//! | `Renderer` | a `World` | pictures |
//!
//! `Preview` is the short way from a path to a picture. It and the last two rows need the `render`
//! feature, which is on by default. Positions are in the games' world frame: left-handed, +Y up,
//! metres.

#[cfg(feature = "render")]
pub mod capture;
#[cfg(feature = "render")]
pub mod explain;
#[cfg(feature = "render")]
mod image_file;
#[cfg(feature = "render")]
mod preview;
mod record;
#[cfg(feature = "render")]
mod renderer;
mod serialize;
pub mod summary;

pub use glam;
pub use record::Record;
pub use soulslight_edit as edit;
pub use soulslight_edit::{Error, ErrorKind, InFile, Location, Result, Warning, WarningKind};
pub use soulslight_game as game;
pub use soulslight_game::{
    BankFile, DEMO, Document, Form, GameFolder, SaveOptions, Saved, materials,
};
#[cfg(feature = "gpu")]
pub use soulslight_gpu as gpu;
#[cfg(feature = "render")]
pub use {
    image_file::{ImageFormat, picture_name, save_exr, save_png},
    preview::{Baked, FrameReport, MAX_FRAME_PIXELS, Options, Preview},
    renderer::{Backend, DEFAULT_SAMPLES, Measurement, Renderer, Show},
    soulslight_cpu as cpu, soulslight_import as import,
    soulslight_import::{BankChoice, Geometry, Input, Progress},
    soulslight_scene::World,
};

/// The games' files as typed values, one module for each format.
pub mod formats {
    pub use soulslight_formats::{
        Error, Source, Text, binder, btl, dcx, dds, dxbc, flver, fxr, material, metaparam, msb,
        param, tpf,
    };
}

/// The games' rules: records, tile lists, shadows, shading terms and material binding.
pub mod engine {
    pub use soulslight_engine::{
        Cone, DepthRange, Entry, Flicker, Light, LightPass, LightRecord, LightSet, Lookup,
        MAX_RECORDS, Organizer, PackSettings, Passes, PerLightRecord, PointRecord, Profile,
        Projection, Records, Shape, Slices, SpotRecord, TILE_SIZE, TileLists, Unlisted, View,
        binding, color_bytes, lanes::SimdLevel, shading, shadow, squared_color, tone,
    };
}

/// What is drawn, and how a frame of it is planned.
#[cfg(feature = "render")]
pub mod scene {
    pub use soulslight_scene::{
        Alpha, Bounds, Camera, Channel, Encoding, Frame, FramePlan, Image, Instance,
        MAX_FRAME_EDGE, Material, Mesh, Packing, RenderBackend, Sample, Scene, Target, Texture,
        TextureMap, Vertices, World, Wrap,
    };
}

#[cfg(all(doctest, feature = "render"))]
#[doc = include_str!("../../../README.md")]
struct Readme;

#[cfg(all(doctest, feature = "render"))]
#[doc = include_str!("../../../docs/library.md")]
struct Guide;
