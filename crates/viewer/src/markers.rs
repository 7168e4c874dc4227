//! The lights as they are drawn over the picture.

use std::f32::consts::TAU;

use eframe::egui::{Color32, Painter, Pos2, Rect, Rgba, Stroke, StrokeKind, Vec2, vec2};
use glam::Vec3;
use soulslight::engine::{Light, LightSet, PackSettings, Shape, Unlisted};

use crate::{editor::Editor, lens::Lens};

/// A marker's radius, in points.
const SIZE: f32 = 5.0;
/// How near to a marker or a handle the pointer must be, in points.
pub const GRASP: f32 = 9.0;

/// What the game makes of a light, from where the camera is.
#[derive(Clone, Copy, PartialEq)]
pub enum State {
    Live,
    Baked,
    Faded,
    Off,
}

impl State {
    pub fn of(editor: &Editor, index: usize) -> Self {
        let settings =
            PackSettings::new(editor.profile, editor.camera.view([1, 1], editor.profile));
        let light = &editor.lights[index];
        match settings.excludes(light, LightSet::Listed) {
            Some(Unlisted::Directional | Unlisted::ClosedSpot) => Self::Off,
            Some(Unlisted::Baked) => Self::Baked,
            _ if settings.fade(light) < 1.0 => Self::Faded,
            _ => Self::Live,
        }
    }

    pub fn word(self) -> &'static str {
        match self {
            Self::Live => "",
            Self::Baked => "baked",
            Self::Faded => "faded",
            Self::Off => "off",
        }
    }
}

/// Each light that is in the picture, and where.
pub fn places<'a>(editor: &'a Editor, lens: &'a Lens) -> impl Iterator<Item = (usize, Pos2)> + 'a {
    let placed = editor
        .lights
        .iter()
        .enumerate()
        .filter_map(|(index, light)| Some((index, lens.project(light.position)?)));
    placed.filter(|(_, place)| lens.rect.contains(*place))
}

/// The light under the pointer. Where there are several, it is the one after the selected one, so
/// that clicking again reaches each in turn.
pub fn under(pointer: Pos2, editor: &Editor, lens: &Lens) -> Option<usize> {
    let mut near: Vec<_> =
        places(editor, lens).filter(|it| it.1.distance(pointer) < GRASP).collect();
    near.sort_by(|a, b| a.1.distance(pointer).total_cmp(&b.1.distance(pointer)));
    let next =
        near.iter().position(|it| Some(it.0) == editor.primary()).map_or(0, |place| place + 1);
    near.get(next).or(near.first()).map(|it| it.0)
}

pub fn paint(painter: &Painter, editor: &Editor, lens: &Lens, hovered: Option<usize>) {
    for &index in editor.selection.iter().chain(&hovered) {
        let light = &editor.lights[index];
        reach(painter, lens, light, Stroke::new(1.0, hue(light).gamma_multiply(0.6)));
    }
    for (index, place) in places(editor, lens) {
        let (color, edge) = (hue(&editor.lights[index]), Stroke::new(1.0, Color32::BLACK));
        match State::of(editor, index) {
            State::Live => _ = painter.circle(place, SIZE, color, edge),
            State::Baked => {
                let square = Rect::from_center_size(place, Vec2::splat(1.5 * SIZE));
                painter.rect(square, 0.0, color.gamma_multiply(0.7), edge, StrokeKind::Outside);
            }
            State::Faded => _ = painter.circle_stroke(place, SIZE, Stroke::new(1.5, color)),
            State::Off => {
                for arm in [vec2(SIZE, SIZE), vec2(SIZE, -SIZE)] {
                    painter
                        .line_segment([place - arm, place + arm], Stroke::new(2.0, Color32::GRAY));
                }
            }
        }
        if editor.selection.contains(&index) {
            painter.circle_stroke(place, GRASP, Stroke::new(1.5, Color32::WHITE));
        }
    }
}

/// The light's colour at full brightness.
fn hue(light: &Light) -> Color32 {
    let color = if light.diffuse == Vec3::ZERO { light.specular } else { light.diffuse };
    let color = color / color.max_element();
    if color.is_finite() { Rgba::from_rgb(color.x, color.y, color.z).into() } else { Color32::GRAY }
}

/// A point's sphere, or a spot's cone out to its radius.
fn reach(painter: &Painter, lens: &Lens, light: &Light, stroke: Stroke) {
    const STEPS: u8 = 48;
    let rim = |direction: &dyn Fn(f32, f32) -> Vec3, step: u8| {
        let (sin, cos) = (TAU * f32::from(step) / f32::from(STEPS)).sin_cos();
        light.position + direction(cos, sin).normalize() * light.radius
    };
    let ring = |direction: &dyn Fn(f32, f32) -> Vec3| {
        (0..STEPS).for_each(|step| {
            lens.line(painter, [rim(direction, step), rim(direction, step + 1)], stroke)
        });
    };
    match light.shape {
        Shape::Point => {
            for [a, b] in [[Vec3::X, Vec3::Y], [Vec3::Y, Vec3::Z], [Vec3::Z, Vec3::X]] {
                ring(&|cos, sin| a * cos + b * sin);
            }
        }
        Shape::Spot(cone) => {
            let side = |cos, sin| {
                cone.axes * Vec3::new(cone.half_slopes[0] * cos, cone.half_slopes[1] * sin, 1.0)
            };
            ring(&side);
            (0..STEPS)
                .step_by(6)
                .for_each(|step| lens.line(painter, [light.position, rim(&side, step)], stroke));
        }
        Shape::ClosedSpot | Shape::Directional => {}
    }
}
