//! A castle courtyard at night, for the demo's bank to light, so that no game is needed.
//!
//! The keep's door faces -Z from (0, 1.5, 12), the cloister runs along the -X side, and the
//! flagstones lie at height 0. Everything is made by code from fixed seeds.

mod cloister;
mod fire;
mod growth;
mod keep;
mod masonry;
mod noise;
mod palette;
mod sky;
mod yard;

use glam::vec3;
use rayon::prelude::*;
use soulslight_scene::{Camera, Scene};

use palette::Palette;

/// The courtyard, the castle round it and the sky.
pub fn scene() -> Scene {
    let palette = Palette::new();
    let parts: [fn(&Palette) -> Scene; 6] =
        [keep::scene, cloister::scene, yard::scene, fire::scene, growth::scene, sky::scene];
    Scene { instances: parts.par_iter().flat_map_iter(|part| part(&palette).instances).collect() }
}

/// The view across the courtyard to the keep, composed for a 16:9 picture.
pub fn camera() -> Camera {
    Camera { eye: vec3(3.0, 1.8, -10.5), target: vec3(1.6, 5.3, 12.0), fov: 56.0 }
}
