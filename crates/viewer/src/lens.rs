//! Between the world and the window.

use eframe::egui::{Painter, Pos2, Rect, Stroke};
use glam::{Vec2, Vec3};
use soulslight::engine::View;

/// A view, and the part of the window that its picture fills.
#[derive(Clone, Copy)]
pub struct Lens {
    pub view: View,
    pub rect: Rect,
}

impl Lens {
    /// Points on the screen for each unit of slope, rightwards and upwards.
    fn scale(&self) -> Vec2 {
        Vec2::new(self.rect.width(), -self.rect.height()) / (2.0 * self.view.half_extent)
    }

    fn on_screen(&self, in_view: Vec3) -> Option<Pos2> {
        let offset = in_view.truncate() / in_view.z * self.scale();
        offset.is_finite().then(|| self.rect.center() + offset.to_array().into())
    }

    /// Where a world position is drawn, unless it is behind the camera.
    pub fn project(&self, position: Vec3) -> Option<Pos2> {
        self.on_screen(Some(self.view.to_view(position)).filter(|it| it.z >= self.view.near)?)
    }

    /// The world position that is drawn at `place` and is as far ahead as `like`.
    pub fn unproject(&self, place: Pos2, like: Vec3) -> Vec3 {
        let offset = place - self.rect.center();
        let slopes = Vec2::new(offset.x, offset.y) / self.scale();
        self.view.to_world(slopes.extend(1.0) * self.view.to_view(like).z)
    }

    /// The metres that one point of the screen covers at `position`.
    pub fn metres_per_point(&self, position: Vec3) -> f32 {
        self.view.to_view(position).z / self.scale().x
    }

    /// Draws the part of a line in the world that is ahead of the camera.
    pub fn line(&self, painter: &Painter, ends: [Vec3; 2], stroke: Stroke) {
        let ([a, b], near) = (ends.map(|end| self.view.to_view(end)), self.view.near);
        let cut =
            |end: Vec3| if end.z < near { a.lerp(b, (near - a.z) / (b.z - a.z)) } else { end };
        if let (true, Some(a), Some(b)) =
            (a.z.max(b.z) > near, self.on_screen(cut(a)), self.on_screen(cut(b)))
        {
            painter.line_segment([a, b], stroke);
        }
    }
}
