//! The games' local lighting as pure functions, from lights to records to tile lists to shading.
//!
//! The world is left-handed with +Y up, in metres. View space has +X right, +Y up and +Z forward.
//!
//! ```
//! use glam::Vec3;
//! use soulslight_engine::{Light, LightSet, Organizer, PackSettings, Profile, Records, View};
//!
//! let torch = Light::point(Vec3::new(0.0, 2.0, 10.0), 8.0, Vec3::new(0.44, 0.25, 0.11));
//! let view = View::look_at(Vec3::ZERO, Vec3::Z, 60_f32.to_radians(), [1920, 1080]);
//! let settings = PackSettings::new(&Profile::ELDEN_RING, view);
//!
//! let mut records = Records::default();
//! records.pack(&[torch], &settings, LightSet::Listed);
//! let mut organizer = Organizer::default();
//! let lists = organizer.organize(&records, &view, None, settings.profile.passes);
//! assert_eq!(lists.lookup().len(), 60 * 34);
//! assert_eq!(lists.points(17 * 60 + 30)[0].record(), 0);
//! ```

pub mod binding;
mod flicker;
pub mod lanes;
mod light;
mod mark;
mod pack;
mod passes;
mod profile;
mod records;
pub mod shading;
pub mod shadow;
mod tiles;
pub mod tone;
mod view;

pub use flicker::Flicker;
pub use light::{Cone, Light, Shape, color_bytes, squared_color};
pub use pack::{LightSet, PackSettings, Records, Unlisted};
pub use passes::{LightPass, MAX_LIGHTS_PER_PASS, Passes};
pub use profile::{MaterialLayout, Profile};
pub use records::{LightRecord, MAX_RECORDS, PerLightRecord, PointRecord, SpotRecord};
pub use tiles::{DepthRange, Entry, Lookup, Organizer, Slices, TileLists};
pub use view::{Projection, TILE_SIZE, View};
