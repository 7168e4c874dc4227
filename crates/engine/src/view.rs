use glam::{Affine3A, Mat3, Mat3A, Vec2, Vec3};

use crate::{Profile, lanes::Lanes};

/// The edge of a tile, in pixels. Tiles are counted row by row from the top left.
pub const TILE_SIZE: usize = 32;
/// The far plane of [`View::look_at`], in metres.
const DEFAULT_FAR: f32 = 10_000.0;

/// How view space maps to the screen: x and y are divided by w.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Projection {
    /// All rays meet at the eye, and w is view-space z.
    Perspective,
    /// All rays are parallel to view-space +Z, and w is 1. The near plane may be behind the eye.
    Orthographic,
}

/// A camera on a screen of pixels, as the lighting stages see it.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct View {
    /// The camera's place in the world, in metres.
    pub eye: Vec3,
    /// Turns a world direction into view space: its rows are the camera's right, up and forward.
    pub rotation: Mat3,
    /// Whether the view is in perspective.
    pub projection: Projection,
    /// Half the width and half the height of what is in view 1 m in front of the eye, in metres.
    /// In perspective, these are the tangents of half the horizontal and vertical fields of view.
    pub half_extent: Vec2,
    /// Width and height, in pixels.
    pub size: [u32; 2],
    /// The near plane, in metres.
    pub near: f32,
    /// The far plane, in metres.
    pub far: f32,
}

impl View {
    /// An upright perspective view from `eye` to `target`, both in the world and in metres, with
    /// square pixels and Elden Ring's near and far planes. `vertical_fov` is in radians.
    pub fn look_at(eye: Vec3, target: Vec3, vertical_fov: f32, size: [u32; 2]) -> Self {
        let forward = (target - eye).normalize_or(Vec3::Z);
        let right = Vec3::Y.cross(forward).normalize_or(Vec3::X);
        let slope = (vertical_fov / 2.0).tan();
        Self {
            eye,
            rotation: Mat3::from_cols(right, forward.cross(right), forward).transpose(),
            projection: Projection::Perspective,
            half_extent: Vec2::new(slope * size[0] as f32 / size[1] as f32, slope),
            size,
            near: Profile::ELDEN_RING.near,
            far: DEFAULT_FAR,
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

    /// The transform from a model's frame to view space, given its `transform` to the world.
    #[inline(always)]
    pub fn view_from_model(&self, transform: &Affine3A) -> Affine3A {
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

    /// How [`View::xy_at`] changes from one pixel to the next, rightwards and downwards.
    #[inline]
    pub fn pixel_step(&self) -> Vec2 {
        self.half_extent * Vec2::new(2.0 / self.size[0] as f32, -2.0 / self.size[1] as f32)
    }

    /// View-space x and y, in metres, where the ray through `pixel` has z = 1. Pixels are counted
    /// from the screen's top left corner.
    #[inline]
    pub fn xy_at(&self, pixel: Vec2) -> Vec2 {
        (pixel - Vec2::from(self.size.map(|pixels| pixels as f32 / 2.0))) * self.pixel_step()
    }

    /// The homogeneous w at view-space `z`: `z` in perspective, and 1 in an orthographic view.
    #[inline(always)]
    pub fn w<F: Lanes>(&self, z: F) -> F {
        match self.projection {
            Projection::Perspective => z,
            Projection::Orthographic => z.splat(1.0),
        }
    }

    /// `[a, b]` of the reversed depth `(a - b × z) / w`, which is 1 at the near plane and 0 at the
    /// far plane. In perspective that is `a / z - b`.
    #[inline]
    pub fn depth_terms(&self) -> [f32; 2] {
        let b = self.w(self.near) / (self.far - self.near);
        [b * self.far, b]
    }

    /// 1 / w and the reversed depth at view-space `z`, which is in metres.
    #[inline(always)]
    pub fn project_depth<F: Lanes>(&self, z: F) -> (F, F) {
        let [a, b] = self.depth_terms();
        match self.projection {
            Projection::Perspective => {
                let inverse_z = z.inverse();
                (inverse_z, inverse_z * a - b)
            }
            Projection::Orthographic => (z.splat(1.0), z * -b + a),
        }
    }

    /// View-space z, in metres, at a reversed `depth`.
    #[inline(always)]
    pub fn view_depth<F: Lanes>(&self, depth: F) -> F {
        let [a, b] = self.depth_terms();
        match self.projection {
            Projection::Perspective => depth.splat(a) / (depth + b),
            Projection::Orthographic => (-depth + a) / depth.splat(b),
        }
    }

    /// The near, left, right, bottom, top and far planes in view space, each a normal that is not
    /// of unit length and an offset. A point is in view where no `normal · point + offset` is
    /// negative.
    #[inline(always)]
    pub fn planes(&self) -> [(Vec3, f32); 6] {
        let [slope, offset] = self.sides();
        [
            (Vec3::Z, -self.near),
            (Vec3::new(1.0, 0.0, slope.x), offset.x),
            (Vec3::new(-1.0, 0.0, slope.x), offset.x),
            (Vec3::new(0.0, 1.0, slope.y), offset.y),
            (Vec3::new(0.0, -1.0, slope.y), offset.y),
            (Vec3::NEG_Z, self.far),
        ]
    }

    /// Whether a view-space sphere, in metres, lies wholly outside one of the view's six planes.
    #[inline]
    pub fn misses(&self, center: Vec3, radius: f32) -> bool {
        let slope = self.sides()[0];
        let outside = center.truncate().abs() - self.half_extent * self.w(center.z);
        outside.cmpgt((slope * slope + 1.0).map(f32::sqrt) * radius).any()
            | (center.z + radius < self.near)
            | (center.z - radius > self.far)
    }

    /// The distance from the eye to the furthest point in view, in metres.
    pub fn bounding_radius(&self) -> f32 {
        (self.half_extent * self.w(self.far)).extend(self.far.max(-self.near)).length()
    }

    /// The slopes and the offsets of the side planes, where |x| and |y| are slope × z + offset.
    #[inline(always)]
    fn sides(&self) -> [Vec2; 2] {
        match self.projection {
            Projection::Perspective => [self.half_extent, Vec2::ZERO],
            Projection::Orthographic => [Vec2::ZERO, self.half_extent],
        }
    }
}
