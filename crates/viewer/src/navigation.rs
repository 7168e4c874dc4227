//! Flying and orbiting.

use eframe::egui::{Key, PointerButton, Response, Ui};
use glam::Vec3;
use soulslight::scene::Camera;

use crate::lens::Lens;

const RADIANS_PER_POINT: f32 = 0.005;
/// Just short of straight up, where an upright camera has no right and left.
const STEEPEST: f32 = 1.55;
/// The nearest that the wheel brings the eye to what it orbits, in metres. Then both move on.
const NEAREST: f32 = 0.5;
const FURTHEST: f32 = 5000.0;

/// Moves `camera` as the mouse over the picture and, if it `takes_keys`, the keyboard ask.
pub fn steer(camera: &mut Camera, ui: &Ui, picture: &Response, lens: &Lens, takes_keys: bool) {
    let (drag, ahead) = (picture.drag_delta(), camera.target - camera.eye);
    let (modifiers, wheel, seconds) =
        ui.input(|it| (it.modifiers, it.smooth_scroll_delta.y, it.stable_dt.min(0.1)));
    let (forward, distance) = (ahead.normalize_or(Vec3::Z), ahead.length());
    let right = Vec3::Y.cross(forward).normalize_or(Vec3::X);
    let turned = || {
        let yaw = forward.x.atan2(forward.z) + drag.x * RADIANS_PER_POINT;
        let pitch = (forward.y.clamp(-1.0, 1.0).asin() - drag.y * RADIANS_PER_POINT)
            .clamp(-STEEPEST, STEEPEST);
        Vec3::new(yaw.sin() * pitch.cos(), pitch.sin(), yaw.cos() * pitch.cos()) * distance
    };

    let (mut moved, mut shift) = (*camera, Vec3::ZERO);
    if drag.length() > 0.0 {
        if picture.dragged_by(PointerButton::Secondary) {
            moved.target = moved.eye + turned();
        } else if picture.dragged_by(PointerButton::Middle) {
            let metres = 2.0 * distance * lens.view.half_extent.y / lens.rect.height();
            shift += (forward.cross(right) * drag.y - right * drag.x) * metres;
        } else if modifiers.alt {
            moved.eye = moved.target - turned();
        }
    }
    if picture.hovered() && wheel != 0.0 {
        let wanted = (distance * (-0.003 * wheel).exp()).min(FURTHEST.max(distance));
        moved.eye = moved.target - forward * wanted.max(NEAREST);
        shift += forward * 4.0 * (NEAREST - wanted).max(0.0);
    }
    if takes_keys {
        let ways = [
            (Key::W, forward),
            (Key::S, -forward),
            (Key::D, right),
            (Key::A, -right),
            (Key::E, Vec3::Y),
            (Key::Q, Vec3::NEG_Y),
        ];
        let speed = distance.clamp(3.0, 30.0) * if modifiers.shift { 3.0 } else { 0.6 };
        for (_, way) in ways.into_iter().filter(|way| ui.input(|input| input.key_down(way.0))) {
            shift += way * speed * seconds;
            ui.ctx().request_repaint();
        }
    }
    moved = Camera { eye: moved.eye + shift, target: moved.target + shift, ..moved };
    if moved.eye.is_finite() && moved.target.is_finite() && moved.eye != moved.target {
        *camera = moved;
    }
}
