use glam::{Mat3, Vec2, Vec3};

use super::Region;
use crate::{Light, Projection, Shape, View};

/// A point light's shadows begin at this share of its radius.
const NEAR_SHARE: f32 = 0.001;

/// Right, up and forward of each cube face, in the record's order.
const CUBE: [[Vec3; 3]; 6] = [
    [Vec3::NEG_Z, Vec3::Y, Vec3::X],
    [Vec3::Z, Vec3::Y, Vec3::NEG_X],
    [Vec3::X, Vec3::NEG_Z, Vec3::Y],
    [Vec3::X, Vec3::Z, Vec3::NEG_Y],
    [Vec3::X, Vec3::Y, Vec3::Z],
    [Vec3::NEG_X, Vec3::Y, Vec3::NEG_Z],
];

/// How one region of the atlas is drawn. Equal faces of equal casters give equal texels.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Face {
    /// The camera, in the world, whose screen is the whole region.
    pub view: View,
    /// How far casters are pushed from the light, in steps of the atlas's 16-bit depth.
    pub depth_bias: i8,
}

impl Face {
    /// The six faces of a point light or the one of a spot, each with an edge of `size` texels;
    /// none if it casts no shadow.
    pub fn all_of(light: &Light, size: u32) -> impl ExactSizeIterator<Item = Self> {
        let inner_share = 1.0 - (2 * Region::border(light)) as f32 / size as f32;
        let count = match (light.shadow, light.shape) {
            (Some(_), Shape::Point) => CUBE.len(),
            (Some(_), Shape::Spot(_)) => 1,
            _ => 0,
        };
        CUBE[..count].iter().map(move |&[right, up, forward]| {
            let (axes, half_slopes, near) = match light.shape {
                Shape::Spot(cone) => (cone.axes, cone.half_slopes.into(), cone.near),
                _ => (Mat3::from_cols(right, up, forward), Vec2::ONE, light.radius * NEAR_SHARE),
            };
            let view = View {
                eye: light.position,
                rotation: axes.transpose(),
                projection: Projection::Perspective,
                half_extent: half_slopes / inner_share,
                size: [size; 2],
                near,
                far: light.radius,
            };
            Self { view, depth_bias: light.shadow.map_or(0, |shadow| shadow.depth_bias) }
        })
    }

    /// Whether the projection is finite and not empty. Other faces stay cleared.
    pub fn is_drawable(&self) -> bool {
        let View { eye, rotation, half_extent, near, far, .. } = self.view;
        eye.is_finite()
            && rotation.is_finite()
            && half_extent.min_element() > 0.0
            && 0.0 < self.view.w(near)
            && near < far
            && (far - near).is_finite()
    }
}
