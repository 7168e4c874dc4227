use glam::{Affine3A, Mat3, Mat3A, Vec2, Vec3};

use crate::{Profile, TILE_SIZE};

/// A perspective camera on a screen of pixels, as the lighting stages see it.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct View {
    /// The camera's place in the world, in metres.
    pub eye: Vec3,
    /// Turns a world direction into view space: its rows are the camera's right, up and forward.
    pub rotation: Mat3,
    /// The tangents of half the horizontal and half the vertical field of view.
    pub half_slopes: Vec2,
    /// Width and height, in pixels.
    pub size: [u32; 2],
    /// The near plane, in metres.
    pub near: f32,
    /// The far plane, in metres.
    pub far: f32,
}

impl View {
    /// An upright view from `eye` to another point, `target`, with square pixels and Elden Ring's
    /// near and far planes. `vertical_fov` is in radians.
    pub fn look_at(eye: Vec3, target: Vec3, vertical_fov: f32, size: [u32; 2]) -> Self {
        let forward = (target - eye).normalize_or(Vec3::Z);
        let right = Vec3::Y.cross(forward).normalize_or(Vec3::X);
        let slope = (vertical_fov / 2.0).tan();
        Self {
            eye,
            rotation: Mat3::from_cols(right, forward.cross(right), forward).transpose(),
            half_slopes: Vec2::new(slope * size[0] as f32 / size[1] as f32, slope),
            size,
            near: Profile::ELDEN_RING.near,
            far: 10_000.0,
        }
    }

    /// A world position in view space.
    #[inline]
    pub fn to_view(&self, world: Vec3) -> Vec3 {
        self.rotation * (world - self.eye)
    }

    /// A view-space position in the world.
    pub fn to_world(&self, view: Vec3) -> Vec3 {
        self.rotation.transpose() * view + self.eye
    }

    /// From a frame to view space, given the `transform` from that frame to the world.
    #[inline(always)]
    pub fn placing(&self, transform: &Affine3A) -> Affine3A {
        let rotation = Mat3A::from(self.rotation);
        let translation = rotation * (transform.translation - self.eye.to_vec3a());
        Affine3A { matrix3: rotation * transform.matrix3, translation }
    }

    /// Columns and rows of tiles. The last of each may hang over the screen's edge.
    pub fn tile_grid(&self) -> [usize; 2] {
        self.size.map(|pixels| (pixels as usize).div_ceil(TILE_SIZE))
    }

    /// Tiles on the screen.
    pub fn tile_count(&self) -> usize {
        self.tile_grid().iter().product()
    }

    /// How the ray through the screen changes from one pixel to the next, rightwards and downwards.
    #[inline]
    pub fn slope_per_pixel(&self) -> Vec2 {
        self.half_slopes * Vec2::new(2.0 / self.size[0] as f32, -2.0 / self.size[1] as f32)
    }

    /// View-space x / z and y / z at `pixel`, counted from the screen's top left corner.
    #[inline]
    pub fn slopes_at(&self, pixel: Vec2) -> Vec2 {
        (pixel - Vec2::from(self.size.map(|pixels| pixels as f32 / 2.0))) * self.slope_per_pixel()
    }

    /// `[a, b]` of the reversed depth `a / z - b`, which is 1 at the near plane and 0 at the far.
    #[inline]
    pub fn depth_terms(&self) -> [f32; 2] {
        let b = self.near / (self.far - self.near);
        [b * self.far, b]
    }

    /// Whether a view-space sphere lies wholly outside one of the view's six planes.
    #[inline]
    pub fn misses(&self, center: Vec3, radius: f32) -> bool {
        let outside = center.truncate().abs() - self.half_slopes * center.z;
        let reach = (self.half_slopes * self.half_slopes + 1.0).map(f32::sqrt) * radius;
        outside.cmpgt(reach).any()
            | (center.z + radius < self.near)
            | (center.z - radius > self.far)
    }
}
