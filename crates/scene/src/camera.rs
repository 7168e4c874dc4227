use glam::Vec3;
use soulslight_engine::{Profile, View};

use crate::Bounds;

/// An upright perspective camera in the world.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Camera {
    /// The camera's position in the world, in metres.
    pub eye: Vec3,
    /// A point in the world that the camera looks at, in metres.
    pub target: Vec3,
    /// The full vertical field of view, in degrees.
    pub fov: f32,
}

impl Camera {
    /// The field of view of a camera that is placed for the user, in degrees.
    pub const DEFAULT_FOV: f32 = 50.0;

    /// A camera that frames `bounds`, from the -Z side and a little above.
    pub fn framing(bounds: Bounds) -> Self {
        let (target, radius) = bounds.sphere();
        let distance = radius / (Self::DEFAULT_FOV.to_radians() / 2.0).sin();
        let eye = target + Vec3::new(0.25, 0.35, -1.0).normalize() * distance;
        Self { eye, target, fov: Self::DEFAULT_FOV }
    }

    /// This camera, moved along its line of sight until `points`, which are in the world, nearly
    /// fill a screen of `size` pixels.
    pub fn filled_by(self, points: impl IntoIterator<Item = Vec3>, size: [u32; 2]) -> Self {
        /// The share of the screen's width or height that the points may take.
        const FILL: f32 = 0.94;
        let view = View::look_at(self.eye, self.target, self.fov.to_radians(), size);
        let least_distance = |point: Vec3| {
            let point = view.rotation * (point - self.target);
            let to_fit = (point.truncate().abs() / (FILL * view.half_extent)).max_element();
            // A point on the line of sight fits at any distance, and must not touch the eye.
            to_fit.max(0.5 * point.length()) - point.z
        };
        let distance = points.into_iter().map(least_distance).fold(0.0, f32::max);
        let eye = self.target + (self.eye - self.target).normalize() * distance;
        if eye.is_finite() && eye != self.target { Self { eye, ..self } } else { self }
    }

    /// The camera's view on a screen of `size` pixels, with the game's near plane.
    pub fn view(&self, size: [u32; 2], profile: &Profile) -> View {
        let view = View::look_at(self.eye, self.target, self.fov.to_radians(), size);
        View { near: profile.near, ..view }
    }
}
