//! Walls, arches and towers, laid stone by stone.
//!
//! Each is built upright with its face at Z = 0, looking along -Z.

use std::{
    f32::consts::{FRAC_PI_2, PI, TAU},
    ops::Range,
};

use glam::{Affine3A, Quat, Vec2, Vec3, vec2, vec3};

use super::noise::Dice;
use crate::shapes::Form;

/// The height of a row of stones, in metres.
pub const COURSE: f32 = 0.375;
/// The width of the ring round an opening. Being over a course, it covers the wall's ragged edge.
pub const SURROUND: f32 = 0.4;

/// A pointed arch on straight jambs or, with no jambs, a circle.
#[derive(Clone, Copy)]
pub struct Opening {
    /// Midway between the points where the curve begins.
    pub center: Vec2,
    pub half_width: f32,
    /// How far past the middle each side's curve is centred.
    pub point: f32,
    pub jamb: f32,
}

impl Opening {
    pub const fn arch(x: f32, sill: f32, half_width: f32, jamb: f32) -> Self {
        Self { center: vec2(x, sill + jamb), half_width, point: 0.6 * half_width, jamb }
    }

    pub const fn circle(center: Vec2, radius: f32) -> Self {
        Self { center, half_width: radius, point: 0.0, jamb: 0.0 }
    }

    pub fn grown(self, by: f32) -> Self {
        Self { half_width: self.half_width + by, ..self }
    }

    /// The point of its right edge that is `t` of the way from the curve's start to its top.
    fn curve(&self, t: f32) -> Vec2 {
        let radius = self.half_width + self.point;
        let start = if self.jamb > 0.0 { 0.0 } else { -FRAC_PI_2 };
        let angle = start + t * ((self.point / radius).acos() - start);
        Vec2::from_angle(angle) * radius - Vec2::X * self.point
    }

    /// What it takes from the course that begins at height `y`.
    fn gap(&self, y: f32) -> Option<Range<f32>> {
        let (bottom, top) = (y - self.center.y, y + COURSE - self.center.y);
        let rise = 0_f32.clamp(bottom, top);
        let rise = if self.jamb > 0.0 && top > 0.01 - self.jamb { rise.max(0.0) } else { rise };
        let half = ((self.half_width + self.point).powi(2) - rise * rise).sqrt() - self.point;
        let under_sill = self.jamb > 0.0 && rise < 0.0;
        // A little wider, so that the wall ends inside the surround.
        let (x, reach) = (self.center.x, half + 0.05);
        (half > 0.0 && !under_sill).then_some(x - reach..x + reach)
    }

    /// `right` and its twin on the left, moved to this opening.
    fn both_sides(&self, right: Form, depth: f32) -> Form {
        right.fanned(2, Vec3::Y, PI).at(self.center.x, self.center.y, depth)
    }

    /// A round moulding along its edge.
    pub fn moulding(&self, radius: f32) -> Form {
        let mut side = Form::tube([6, 12], Vec3::Z, |t| (self.curve(t).extend(0.0), radius));
        if self.jamb > 0.0 {
            let shaft = Form::lathe(&[[radius, 0.0], [radius, -self.jamb]], 6);
            side.add(shaft.at(self.half_width, 0.0, 0.0));
        }
        weathered(self.both_sides(side, 0.0), Vec3::ONE)
    }

    /// A flat sheet that fills it, with UVs in metres from its centre.
    pub fn pane(&self) -> Form {
        let pane = Form::sheet([1, 13], |uv| {
            let t = 1.0 - uv.y * 13.0 / 12.0;
            let edge = self.curve(t.max(0.0)) + Vec2::Y * self.jamb * 12.0 * t.min(0.0);
            vec3(edge.x * (2.0 * uv.x - 1.0), edge.y, 0.0)
        });
        pane.edited(|vertex| vertex.uv = vertex.position.truncate()).at(
            self.center.x,
            self.center.y,
            0.0,
        )
    }
}

/// Gives `form` the tint, and a grain that runs unbroken round its edges.
pub fn weathered(form: Form, tint: Vec3) -> Form {
    form.edited(|vertex| {
        let Vec3 { x, y, z } = vertex.position;
        vertex.uv = vec2(x + 0.8 * z, -y - 0.6 * z) / 2.5;
        vertex.tint *= tint;
    })
}

/// Cuts and lays stones, no two alike.
pub struct Mason(pub Dice);

impl Mason {
    /// Gives `form` a stone's own shade, and sets it a little askew at `center`.
    pub fn set(&mut self, form: Form, center: Vec3) -> Form {
        let tint = (self.0.offset(0.035) + 1.0) * self.0.between(0.6, 1.1);
        let askew = Quat::from_scaled_axis(self.0.offset(0.012));
        weathered(form.placed(Affine3A::from_rotation_translation(askew, center)), tint)
    }

    /// A stone that is seen from all sides.
    pub fn block(&mut self, size: Vec3, center: Vec3) -> Form {
        self.set(Form::block(size, 0.035), center)
    }

    /// A stone whose sides are in joints, and so are dark.
    pub fn ashlar(&mut self, size: Vec3, center: Vec3) -> Form {
        let stone = Form::block(size + 0.012, self.0.between(0.025, 0.05))
            .edited(|vertex| vertex.tint *= 0.3 + 0.7 * vertex.normal.z.abs());
        let proud = Vec3::Z * self.0.between(-0.015, 0.015);
        self.set(stone, center + proud)
    }

    /// Cuts `span` into stones of about `length`, as each one's middle and length.
    pub fn cut(&mut self, span: Range<f32>, length: f32) -> Vec<(f32, f32)> {
        let mut stones = Vec::new();
        let mut start = span.start;
        while start < span.end - 0.02 {
            let end = start + length * self.0.between(0.6, 1.4);
            let end = if end > span.end - 0.3 * length { span.end } else { end };
            stones.push(((start + end) / 2.0, end - start));
            start = end;
        }
        stones
    }

    /// A ledge or step whose top front edge is at `y` and `z`.
    pub fn ledge(&mut self, span: Range<f32>, [y, z]: [f32; 2], [height, depth]: [f32; 2]) -> Form {
        let stones = self.cut(span, 1.2).into_iter();
        let center = |x| vec3(x, y - height / 2.0, z + depth / 2.0);
        stones.map(|(x, length)| self.block(vec3(length, height, depth), center(x))).collect()
    }

    /// A wall over `span(y)` at each height, with a surround to each of `openings`.
    pub fn wall(
        &mut self,
        height: f32,
        span: impl Fn(f32) -> Range<f32>,
        openings: &[Opening],
    ) -> Form {
        let mut wall: Form = openings.iter().map(|opening| self.surround(opening)).collect();
        for y in (0..(height / COURSE).round() as u32).map(|course| course as f32 * COURSE) {
            let Range { mut start, end } = span(y);
            let mut gaps: Vec<_> = openings.iter().filter_map(|opening| opening.gap(y)).collect();
            gaps.sort_by(|a, b| a.start.total_cmp(&b.start));
            for gap in gaps.into_iter().chain(std::iter::once(end..end)) {
                for (x, length) in self.cut(start..gap.start, 0.8) {
                    wall.add(
                        self.ashlar(vec3(length, COURSE, 0.5), vec3(x, y + COURSE / 2.0, 0.25)),
                    );
                }
                start = gap.end;
            }
        }
        wall
    }

    /// The wedges and jamb stones round `opening`.
    pub fn surround(&mut self, opening: &Opening) -> Form {
        let count = (opening.curve(0.0).distance(opening.curve(0.5)) * 6.0).ceil();
        let mut side = Form::default();
        for index in 0..count as u32 {
            let wedge = Form::block(vec3(SURROUND, 0.3, 0.66), 0.03).edited(|vertex| {
                let Vec3 { x, y, z } = vertex.position;
                let t = (index as f32 + 0.5 + y / 0.3) / count;
                vertex.position = opening.grown(x + SURROUND / 2.0).curve(t).extend(z);
                let outward = (opening.curve(t) + Vec2::X * opening.point).normalize();
                vertex.normal = outward.rotate(vertex.normal.truncate()).extend(vertex.normal.z);
            });
            side.add(self.set(wedge, Vec3::ZERO));
        }
        for (y, height) in self.cut(-opening.jamb..0.0, 0.5) {
            let center = vec3(opening.half_width + SURROUND / 2.0, y, 0.0);
            side.add(self.block(vec3(SURROUND, height, 0.66), center));
        }
        opening.both_sides(side, 0.25)
    }

    /// A parapet on corbels, with merlons, on top of a wall of height `y`.
    pub fn battlement(&mut self, span: Range<f32>, y: f32) -> Form {
        let mut top = self.ledge(span.clone(), [y + 0.45, -0.3], [0.45, 0.8]);
        for index in 0..((span.end - span.start) / 0.7) as u32 {
            let x = span.start + 0.45 + 0.7 * index as f32;
            top.add(self.block(vec3(0.24, 0.4, 0.4), vec3(x, y - 0.2, -0.06)));
            if index % 2 == 0 {
                top.add(self.block(vec3(0.85, 0.75, 0.45), vec3(x, y + 0.82, -0.07)));
            }
        }
        top
    }

    /// A round tower about the Y axis, with a battlement.
    pub fn tower(&mut self, radius: f32, height: f32) -> Form {
        let girth = TAU * radius;
        let mut flat = self.wall(height, |y| 7.0 * y..7.0 * y + girth, &[]);
        flat.add(self.battlement(0.0..girth, height));
        flat.edited(|vertex| {
            let turn = Quat::from_rotation_y(-vertex.position.x / radius);
            vertex.position = turn * vec3(0.0, vertex.position.y, vertex.position.z - radius);
            vertex.normal = turn * vertex.normal;
        })
    }
}

/// A column from height 0, with a moulded base and capital.
pub fn column(radius: f32, height: f32) -> Form {
    let base = [[1.0, 2.2], [1.35, 1.9], [1.35, 1.6], [1.15, 1.4], [1.7, 1.0], [1.7, 0.0]];
    let capital = [[0.0, 0.0], [1.9, 0.0], [1.9, -0.5], [1.1, -1.8], [1.3, -2.0], [1.0, -2.3]];
    let sized = |lift: f32| move |[r, y]: [f32; 2]| [r * radius, y * radius + lift];
    let profile = [capital.map(sized(height)), base.map(sized(0.0))];
    weathered(Form::lathe(profile.as_flattened(), 12), Vec3::splat(0.9))
}

/// A steep roof of lapped rings from height 0, with a spike.
pub fn spire(radius: f32, height: f32) -> Form {
    let mut profile = vec![[0.0, 1.2 * height]];
    for t in (1..=16).map(|ring| ring as f32 / 16.0) {
        let (r, y) = (radius * t * (0.7 + 0.3 * t * t), height * (1.0 - t));
        profile.extend([[r + 0.03 * radius, y], [r, y]]);
    }
    weathered(Form::lathe(&profile, 16), Vec3::ONE)
}
