//! soulslight's side: from lights to records to tile lists, with a depth range for every tile.

use glam::{Mat3, Vec3};
use soulslight_engine::{
    DepthRange, Light, LightSet, Organizer, PackSettings, Profile, Records, View,
};

use crate::scene::{FAR, FOV_Y, NEAR, SCREEN, Scene};

pub struct Lists {
    lights: Vec<Light>,
    settings: PackSettings,
    ranges: Vec<DepthRange>,
    records: Records,
    organizer: Organizer,
}

impl Lists {
    pub fn new(scene: &Scene) -> Self {
        let downward = Mat3::from_rotation_x(90_f32.to_radians());
        let lights = scene.lights.iter().map(|light| {
            let point = Light::point(light.position.into(), light.radius, Vec3::ONE);
            // No light fades out, so that all of them are timed.
            let point = Light { view_distance: f32::INFINITY, ..point };
            light
                .spot_half_angle
                .map_or(point, |half| point.into_spot(downward, [2.0 * half; 2], 0.0))
        });
        let eye = Vec3::from(scene.eye);
        let view =
            View { near: NEAR, far: FAR, ..View::look_at(eye, eye + Vec3::Z, FOV_Y, SCREEN) };
        let range =
            |tile: usize| DepthRange { near: (tile % 50) as f32, far: (tile % 50 + 20) as f32 };
        Self {
            lights: lights.collect(),
            settings: PackSettings::new(&Profile::SEKIRO, view),
            ranges: (0..view.tile_count()).map(range).collect(),
            records: Records::default(),
            organizer: Organizer::default(),
        }
    }

    /// One frame. Returns how many entries it wrote.
    pub fn run(&mut self) -> usize {
        self.records.pack(&self.lights, &self.settings, LightSet::Listed);
        let lists = self.organizer.organize(
            &self.records,
            &self.settings.view,
            Some(&self.ranges),
            self.settings.profile.passes,
        );
        lists.entries().len()
    }
}
