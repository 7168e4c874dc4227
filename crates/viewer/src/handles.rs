//! The handles that move and aim the selected lights.

use eframe::egui::{Color32, Painter, Pos2, Stroke, Vec2};
use glam::Vec3;
use soulslight::{
    edit::aimed,
    engine::{Light, Shape},
    formats::btl::LightKind,
};

use crate::{editor::Editor, lens::Lens, markers::GRASP};

/// Lengths on the screen when seen from the side, in points.
const ARROW: f32 = 70.0;
const BEAM: f32 = 110.0;
const AXES: [(Vec3, Color32); 3] = [
    (Vec3::X, Color32::from_rgb(240, 80, 80)),
    (Vec3::Y, Color32::from_rgb(110, 220, 90)),
    (Vec3::Z, Color32::from_rgb(90, 140, 255)),
];

#[derive(Clone, Copy, PartialEq)]
pub enum Handle {
    /// Moves across the screen.
    Center,
    /// Moves along one of the world's axes.
    Axis(usize),
    /// Turns a spot's beam.
    Aim,
}

impl Handle {
    const ALL: [Self; 5] = [Self::Center, Self::Aim, Self::Axis(0), Self::Axis(1), Self::Axis(2)];

    /// From the light to the handle's tip, in the world.
    fn arm(self, light: &Light, lens: &Lens) -> Option<Vec3> {
        let points = match (self, light.shape) {
            (Self::Center, _) => Vec3::ZERO,
            (Self::Axis(axis), _) => AXES[axis].0 * ARROW,
            (Self::Aim, Shape::Spot(cone)) => cone.axes.z_axis * BEAM,
            (Self::Aim, _) => return None,
        };
        Some(points * lens.metres_per_point(light.position))
    }

    /// Its root and its tip on the screen. An arrow that points at the camera has none.
    fn ends(self, editor: &Editor, lens: &Lens) -> Option<[Pos2; 2]> {
        let light = &editor.lights[editor.primary()?];
        let (root, tip) =
            (lens.project(light.position)?, lens.project(light.position + self.arm(light, lens)?)?);
        (!matches!(self, Self::Axis(_)) || root.distance(tip) > GRASP).then_some([root, tip])
    }

    pub fn under(pointer: Pos2, editor: &Editor, lens: &Lens) -> Option<Self> {
        let distance = |handle: Self| {
            let [root, tip] = handle.ends(editor, lens)?;
            // An arrow can be held anywhere along it, but gives way to the other handles.
            let (nearest, handicap) = match handle {
                Self::Axis(_) => {
                    (root.lerp(tip, share_along(pointer - root, tip - root).clamp(0.0, 1.0)), GRASP)
                }
                _ => (tip, 0.0),
            };
            Some(nearest.distance(pointer))
                .filter(|&it| it < GRASP)
                .map(|it| (handle, it + handicap))
        };
        Self::ALL.into_iter().filter_map(distance).min_by(|a, b| a.1.total_cmp(&b.1)).map(|it| it.0)
    }

    /// Follows the pointer's `motion` on the screen.
    pub fn drag(self, motion: Vec2, editor: &mut Editor, lens: &Lens) -> Option<()> {
        let ([root, tip], light) = (self.ends(editor, lens)?, &editor.lights[editor.primary()?]);
        let arm = self.arm(light, lens)?;
        let offset = match self {
            Self::Axis(_) => arm * share_along(motion, tip - root),
            _ => lens.unproject(tip + motion, light.position + arm) - light.position,
        };
        let offset = Some(editor.offset.to_world().inverse().transform_vector3(offset))
            .filter(|it| it.is_finite())?;
        editor.change("handle", |light| {
            if self != Self::Aim {
                light.position = (Vec3::from(light.position) + offset).into();
            } else if light.kind == LightKind::Spot {
                light.rotation = aimed(light.rotation, offset);
            }
            Ok(())
        });
        Some(())
    }
}

fn share_along(offset: Vec2, line: Vec2) -> f32 {
    offset.dot(line) / line.length_sq()
}

pub fn paint(painter: &Painter, editor: &Editor, lens: &Lens, active: Option<Handle>) {
    for handle in Handle::ALL {
        let Some([root, tip]) = handle.ends(editor, lens) else { continue };
        let width = if active == Some(handle) { 3.5 } else { 2.0 };
        match handle {
            Handle::Center => {
                _ = painter.circle_stroke(root, GRASP, Stroke::new(width, Color32::WHITE))
            }
            Handle::Axis(axis) => {
                let (way, stroke) = ((tip - root).normalized(), Stroke::new(width, AXES[axis].1));
                painter.line_segment([root + way * GRASP, tip], stroke);
                for side in [way.rot90(), -way.rot90()] {
                    painter.line_segment([tip, tip - way * 9.0 + side * 4.0], stroke);
                }
            }
            Handle::Aim => {
                painter.line_segment([root, tip], Stroke::new(1.0, Color32::YELLOW));
                painter.circle_stroke(tip, 6.0, Stroke::new(width, Color32::YELLOW));
            }
        }
    }
}
