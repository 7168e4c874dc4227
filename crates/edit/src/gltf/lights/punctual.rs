//! What glTF can say of a light, and how a change to that reaches the stored one.

use glam::{Mat3, Vec3};
use soulslight_engine::color_bytes;
use soulslight_formats::btl::{Light, LightKind};

use super::CANDELA_PER_POWER;

/// Metres. Blender's own rounding is a hundred times less.
const POSITION_TOLERANCE: f32 = 1e-4;
/// Of a unit axis, or as a share of any other value.
const TOLERANCE: f32 = 2e-5;
/// Editors hold single floats, and square them.
const LARGEST: f32 = 1e12;

/// A glTF light in the games' frame. Every value is finite and within glTF's limits.
pub(super) struct Punctual {
    pub kind: LightKind,
    pub position: Vec3,
    /// Right, up and the beam.
    pub axes: Mat3,
    /// Linear.
    pub color: Vec3,
    pub candela: f32,
    /// Blender neither reads nor, by default, writes it.
    pub range: Option<f32>,
    /// A spot's full angle, in degrees.
    pub angle: f32,
}

fn tame(number: f32) -> f32 {
    if number.is_finite() { number.clamp(-LARGEST, LARGEST) } else { 0.0 }
}

fn differs(old: f32, new: f32) -> bool {
    (old - new).abs() > TOLERANCE * old.abs().max(1e-6)
}

fn widest_angle(light: &Light) -> f32 {
    tame(light.horizontal_angle).max(tame(light.vertical_angle))
}

impl Punctual {
    pub fn of(light: &Light) -> Self {
        let [x, y, z] = light.rotation.map(tame);
        Self {
            kind: light.kind,
            position: light.position.map(tame).into(),
            axes: Mat3::from_rotation_y(y) * Mat3::from_rotation_x(x) * Mat3::from_rotation_z(z),
            color: light.diffuse_color.map(|byte| (f32::from(byte) / 255.0).powi(2)).into(),
            candela: tame(light.diffuse_power).max(0.0) * CANDELA_PER_POWER,
            range: Some(tame(light.radius))
                .filter(|&radius| radius > 0.0 && light.kind != LightKind::Directional),
            angle: widest_angle(light).clamp(1.0, 179.0),
        }
    }

    /// Changes the fields of `light` that would not be written as this.
    pub fn apply(&self, light: &mut Light) {
        let old = Self::of(light);
        light.kind = self.kind;
        let slack = POSITION_TOLERANCE.max(4.0 * f32::EPSILON * old.position.abs().max_element());
        for axis in (0..3).filter(|&axis| (old.position - self.position)[axis].abs() > slack) {
            // Adding 0 takes the sign off a zero that the mirror gave one.
            light.position[axis] = self.position[axis] + 0.0;
        }
        if !old.axes.abs_diff_eq(self.axes, TOLERANCE) {
            light.rotation = angles(self.axes);
        }
        if let Some(range) = self.range.filter(|&new| old.range.is_none_or(|old| differs(old, new)))
        {
            light.radius = range;
        }
        if self.kind == LightKind::Spot && (old.kind != self.kind || differs(old.angle, self.angle))
        {
            let widest = widest_angle(light);
            if widest > 0.0 {
                light.horizontal_angle = light.horizontal_angle / widest * self.angle;
                light.vertical_angle = light.vertical_angle / widest * self.angle;
            } else {
                light.vertical_angle = self.angle;
            }
        }
        self.apply_brightness(&old, light);
    }

    /// Highlights follow: in colour if they had the same, and in power by the same factor.
    fn apply_brightness(&self, old: &Self, light: &mut Light) {
        let excess = self.color.max_element().max(1.0);
        let color = color_bytes(self.color / excess);
        if light.specular_color == light.diffuse_color {
            light.specular_color = color;
        }
        light.diffuse_color = color;
        let candela = self.candela * excess;
        if differs(old.candela, candela) {
            light.diffuse_power = candela / CANDELA_PER_POWER;
            if old.candela > 0.0 {
                light.specular_power *= candela / old.candela;
            }
        }
    }
}

/// The angles of Ry × Rx × Rz. The roll is whatever the other two leave, so that it stays right
/// for a beam straight down, where yaw and roll turn about one axis.
fn angles(axes: Mat3) -> [f32; 3] {
    let beam = axes.z_axis;
    let level = beam.x.hypot(beam.z);
    let (x, y) = ((-beam.y).atan2(level), if level > 1e-6 { beam.x.atan2(beam.z) } else { 0.0 });
    let right = (Mat3::from_rotation_y(y) * Mat3::from_rotation_x(x)).transpose() * axes.x_axis;
    [x, y, right.y.atan2(right.x)].map(|angle| if angle.abs() < 1e-6 { 0.0 } else { angle })
}
