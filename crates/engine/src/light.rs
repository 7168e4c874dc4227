//! A light as the renderer holds it between frames, whatever it came from.

use glam::{Affine3A, Mat3, Vec3};
use soulslight_formats::btl;

use crate::Flicker;

/// A light in the world: left-handed, +Y up, metres.
///
/// Colours are in the renderer's unit, in which 1 lights a white matte surface to scene value 1.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Light {
    /// The light's position in the world, in metres.
    pub position: Vec3,
    /// How far the light reaches, in metres.
    pub radius: f32,
    /// Which way the light shines.
    pub shape: Shape,
    /// The diffuse colour: linear red, green and blue, times the power.
    pub diffuse: Vec3,
    /// The colour of highlights: linear red, green and blue, times the power.
    pub specular: Vec3,
    /// The distance that the light's fall-off is scaled to, in metres.
    pub source_radius: f32,
    /// How strongly the light shines through translucent surfaces.
    pub translucency_strength: f32,
    /// A 32nd of the exponent of the glow through translucent surfaces.
    pub translucency_exponent: f32,
    /// The light fades out at a view depth of this many metres plus twice its radius. 0 asks for
    /// [the default](Self::view_distance_or_default), and infinity for no fade.
    pub view_distance: f32,
    /// From 0, which follows the exposure, to 1, which keeps its brightness on screen.
    pub exposure_weight: f32,
    /// Whether the game has the light in its ambient volumes instead of its per-frame lists.
    pub baked: bool,
    /// The shadow that the light casts, or `None` if it casts none.
    pub shadow: Option<Shadow>,
    /// How the light's brightness wavers, or `None` if it is steady.
    pub flicker: Option<Flicker>,
}

/// How a light casts its shadow.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Shadow {
    /// How dark the shadow is, from 0 (not at all) to 1.
    pub strength: f32,
    /// How far casters are pushed from the light, in steps of the atlas's 16-bit depth.
    pub depth_bias: i8,
}

/// Which way a light shines.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Shape {
    /// A point light, which shines every way.
    Point,
    /// A spot light, which shines within a cone.
    Spot(Cone),
    /// A spot that was given no angle, which the game leaves switched off.
    ClosedSpot,
    /// A bank's directional light, of which the game makes nothing.
    Directional,
}

/// A spot's elliptic cone.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Cone {
    /// Columns: the horizontal axis, the vertical axis and the beam, in the world.
    pub axes: Mat3,
    /// The tangents of half the horizontal and half the vertical angle.
    pub half_slopes: [f32; 2],
    /// Nothing nearer than this along the beam is lit, in metres.
    pub near: f32,
}

impl Light {
    /// A point light with a new bank light's settings, and `color` for both diffuse and specular.
    pub fn point(position: Vec3, radius: f32, color: Vec3) -> Self {
        let new = Self::from(&btl::Light::default());
        Self { position, radius, diffuse: color, specular: color, ..new }
    }

    /// The view distance in metres. Where none above 0 is set, it is the one that both games' base
    /// draw parameters give: 10 m plus 10 diameters, and at most 130 m.
    #[inline]
    pub fn view_distance_or_default(&self) -> f32 {
        let default = (10.0 + 10.0 * 2.0 * self.radius).min(130.0);
        if self.view_distance > 0.0 { self.view_distance } else { default }
    }

    /// The view depth at which the light begins to fade, in metres, at the High lighting quality.
    #[inline]
    pub fn fade_depth(&self) -> f32 {
        2.0 * self.radius + self.view_distance_or_default()
    }

    /// This light, moved and turned by a `transform` that does not scale.
    pub fn moved(&self, transform: &Affine3A) -> Self {
        let shape = match self.shape {
            Shape::Spot(cone) => {
                Shape::Spot(Cone { axes: Mat3::from(transform.matrix3) * cone.axes, ..cone })
            }
            shape => shape,
        };
        Self { position: transform.transform_point3(self.position), shape, ..*self }
    }

    /// This light as a spot along the Z column of `axes`, by the rules of the game's loader.
    ///
    /// `angles` are the full horizontal and vertical angles, in radians. Either stands in for the
    /// other where that is 0, and each is raised to 1°. The radius is raised to 1 m, and a `near`
    /// plane that is not above 0 becomes a 100th of it.
    pub fn into_spot(self, axes: Mat3, angles: [f32; 2], near: f32) -> Self {
        let angles = match angles.map(|angle| angle < f32::EPSILON) {
            [true, true] => return Self { shape: Shape::ClosedSpot, ..self },
            [true, false] => [angles[1]; 2],
            [false, true] => [angles[0]; 2],
            [false, false] => angles,
        };
        let radius = self.radius.max(1.0);
        let half_slopes = angles.map(|angle| (angle.max(1_f32.to_radians()) / 2.0).tan());
        let near = if near > 0.0 { near } else { radius * 0.01 };
        Self { radius, shape: Shape::Spot(Cone { axes, half_slopes, near }), ..self }
    }
}

impl From<&btl::Light> for Light {
    fn from(stored: &btl::Light) -> Self {
        let point = Self {
            position: stored.position.into(),
            radius: stored.radius,
            shape: Shape::Point,
            diffuse: squared_color(stored.diffuse_color) * stored.diffuse_power,
            specular: squared_color(stored.specular_color) * stored.specular_power,
            source_radius: stored.source_radius,
            translucency_strength: stored.translucency_strength,
            translucency_exponent: stored.translucency_exponent,
            view_distance: stored.view_distance,
            exposure_weight: stored.exposure_weight,
            baked: stored.baked.is_set(),
            shadow: stored.cast_shadows.is_set().then_some(Shadow {
                strength: stored.shadow_strength,
                depth_bias: stored.shadow_depth_bias,
            }),
            flicker: (stored.flicker_brightness != 1.0).then_some(Flicker {
                interval: [stored.flicker_interval_min, stored.flicker_interval_max],
                brightness: stored.flicker_brightness,
            }),
        };
        match stored.kind {
            btl::LightKind::Point => point,
            btl::LightKind::Directional => Self { shape: Shape::Directional, ..point },
            btl::LightKind::Spot => {
                let [x, y, z] = stored.rotation;
                let axes =
                    Mat3::from_rotation_y(y) * Mat3::from_rotation_x(x) * Mat3::from_rotation_z(z);
                let angles = [stored.horizontal_angle, stored.vertical_angle];
                point.into_spot(axes, angles.map(f32::to_radians), stored.near_plane)
            }
        }
    }
}

/// The linear colour of a bank's bytes. The games square them; they do not use the sRGB curve.
pub fn squared_color(bytes: [u8; 3]) -> Vec3 {
    let color = Vec3::from(bytes.map(f32::from)) / 255.0;
    color * color
}

/// The bytes whose [`squared_color`] is nearest to a linear colour from 0 to 1.
pub fn color_bytes(linear: Vec3) -> [u8; 3] {
    linear.to_array().map(|value| (value.sqrt() * 255.0).round() as u8)
}
