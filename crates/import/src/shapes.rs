//! Geometry made by code, for the stage and the demo.

use std::{
    f32::consts::{PI, TAU},
    sync::Arc,
};

use glam::{Affine3A, Vec2, Vec3, vec2, vec3};
use soulslight_scene::{Material, Mesh, Scene, Vertices};

/// One vertex of a [`Form`].
#[derive(Debug, Clone, Copy)]
pub struct Vertex {
    pub position: Vec3,
    pub normal: Vec3,
    pub uv: Vec2,
    /// A linear factor on the albedo.
    pub tint: Vec3,
}

/// A mesh in the making. Collecting forms joins them.
#[derive(Debug, Clone, Default)]
pub struct Form {
    vertices: Vec<Vertex>,
    triangles: Vec<[u32; 3]>,
}

impl Form {
    /// The smooth surface through `point(uv)`, for UV from 0 to 1. Seen from its front, U runs
    /// right and V down.
    pub fn sheet([columns, rows]: [u32; 2], point: impl Fn(Vec2) -> Vec3) -> Self {
        let cell = vec2(columns as f32, rows as f32).recip();
        let step = cell / 16.0;
        let vertex = |uv: Vec2| {
            // Just inside the edge, since a pole has no slope of its own.
            let inside = uv.clamp(step, 1.0 - step);
            let slope = |axis: Vec2| point(inside + step * axis) - point(inside - step * axis);
            let normal = slope(Vec2::X).cross(slope(Vec2::Y)).normalize_or(Vec3::Y);
            Vertex { position: point(uv), normal, uv, tint: Vec3::ONE }
        };
        let corners = grid(columns + 1, rows + 1).map(|[x, y]| vec2(x as f32, y as f32) * cell);
        let quads = grid(columns, rows).map(|[x, y]| {
            let [top, bottom] = [y, y + 1].map(|y| y * (columns + 1) + x);
            [top, bottom, bottom + 1, top + 1]
        });
        Self { vertices: corners.map(vertex).collect(), triangles: quads.flat_map(split).collect() }
    }

    /// A rectangle round the origin that faces -Z.
    pub fn card(size: Vec2) -> Self {
        Self::sheet([1, 1], |uv| (vec2(uv.x - 0.5, 0.5 - uv.y) * size).extend(0.0))
    }

    /// A flat ring round the origin that faces -Z.
    pub fn ring(inner: f32, outer: f32, sides: u32) -> Self {
        Self::lathe(&[[inner, 0.0], [outer, 0.0]], sides)
            .placed(Affine3A::from_rotation_x(-PI / 2.0))
    }

    /// `[radius, height]` pairs from the top down, turned about Y, with a crease at each.
    pub fn lathe(profile: &[[f32; 2]], sides: u32) -> Self {
        let band = |&[upper, lower]: &[[f32; 2]; 2]| {
            Self::sheet([sides, 1], |uv| turned(Vec2::from(upper).lerp(lower.into(), uv.y), uv.x))
        };
        profile.array_windows().map(band).collect()
    }

    /// A sphere of radius 1 round the origin.
    pub fn sphere(sides: u32) -> Self {
        Self::sheet([sides, sides / 2], |uv| turned((uv.y * PI).sin_cos().into(), uv.x))
    }

    /// An open pipe along `path`, which gives a centre and a radius from 0 to 1. The path must
    /// never run along `across`.
    pub fn tube(cells: [u32; 2], across: Vec3, path: impl Fn(f32) -> (Vec3, f32)) -> Self {
        Self::sheet(cells, |uv| {
            let (center, radius) = path(uv.y);
            let along = (path(uv.y + 0.01).0 - path(uv.y - 0.01).0).normalize();
            let side = along.cross(across).normalize();
            let (sin, cos) = (uv.x * TAU).sin_cos();
            center + (side * cos + along.cross(side) * sin) * radius
        })
    }

    /// A box round the origin, with edges rounded over `bevel`.
    pub fn block(size: Vec3, bevel: f32) -> Self {
        let bevel = bevel.min(size.min_element() / 2.5);
        // A corner's bits are its signs along X, Y and Z. It has a vertex on each of its faces.
        let vertex = |[axis, corner]: [u32; 2]| {
            let signs = Vec3::from([1, 2, 4].map(|bit| if corner & bit == 0 { -1.0 } else { 1.0 }));
            let normal = Vec3::AXES[axis as usize] * signs;
            let position = (size / 2.0 - bevel) * signs + normal * bevel;
            Vertex { position, normal, uv: Vec2::ZERO, tint: Vec3::ONE }
        };
        let mut triangles = Vec::with_capacity(44);
        for [axis, corner] in grid(3, 8) {
            let [u, v] = [(axis + 1) % 3, (axis + 2) % 3];
            let at = |flip: u32, face: u32| (corner ^ flip) * 3 + face;
            let mirrored = corner.count_ones() % 2 == 0;
            let mut add = |[a, b, c]: [u32; 3]| {
                triangles.push(if mirrored { [a, b, c] } else { [a, c, b] });
            };
            if corner & !(1 << axis) == 0 {
                let face = [0, 1 << u, 1 << u | 1 << v, 1 << v].map(|flip| at(flip, axis));
                split(face).into_iter().for_each(&mut add);
            }
            if corner & 1 << axis == 0 {
                let edge = [at(0, u), at(1 << axis, u), at(1 << axis, v), at(0, v)];
                split(edge).into_iter().for_each(&mut add);
            }
            if axis == 0 {
                add([at(0, 0), at(0, 1), at(0, 2)]);
            }
        }
        Self { vertices: grid(3, 8).map(vertex).collect(), triangles }
    }

    /// This form after `change` to each vertex.
    pub fn edited(mut self, change: impl FnMut(&mut Vertex)) -> Self {
        self.vertices.iter_mut().for_each(change);
        self
    }

    /// This form under a transform that does not mirror.
    pub fn placed(self, transform: Affine3A) -> Self {
        let for_normals = transform.matrix3.inverse().transpose();
        self.edited(|vertex| {
            vertex.position = transform.transform_point3(vertex.position);
            vertex.normal = (for_normals * vertex.normal).normalize();
        })
    }

    /// This form, moved.
    pub fn at(self, x: f32, y: f32, z: f32) -> Self {
        self.edited(|vertex| vertex.position += vec3(x, y, z))
    }

    /// `count` copies, each turned about `axis` by `step` radians more than the last.
    pub fn fanned(&self, count: u32, axis: Vec3, step: f32) -> Self {
        let turn = |index: u32| Affine3A::from_axis_angle(axis, index as f32 * step);
        (0..count).map(|index| self.clone().placed(turn(index))).collect()
    }

    /// Joins `other` to this form.
    pub fn add(&mut self, other: Self) {
        let first = self.vertices.len() as u32;
        self.triangles.extend(other.triangles.iter().map(|corners| corners.map(|i| i + first)));
        self.vertices.extend(other.vertices);
    }

    /// The finished mesh.
    pub fn mesh(self) -> Arc<Mesh> {
        let each = || self.vertices.iter();
        let vertices = Vertices {
            positions: each().map(|vertex| vertex.position).collect(),
            normals: each().map(|vertex| vertex.normal).collect(),
            uvs: each().map(|vertex| vertex.uv).collect(),
            colors: each().map(|vertex| vertex.tint.extend(1.0)).collect(),
            tangents: Vec::new(),
        };
        Arc::new(Mesh::new(vertices, self.triangles).expect("forms are made from finite numbers"))
    }
}

impl FromIterator<Form> for Form {
    fn from_iter<I: IntoIterator<Item = Form>>(parts: I) -> Self {
        let mut whole = Self::default();
        parts.into_iter().for_each(|part| whole.add(part));
        whole
    }
}

/// Lets a scene take forms.
pub trait Put {
    /// Adds a form that is used once, where it stands.
    fn put(&mut self, form: Form, material: &Arc<Material>);
}

impl Put for Scene {
    fn put(&mut self, form: Form, material: &Arc<Material>) {
        self.add(&form.mesh(), material, Affine3A::IDENTITY);
    }
}

/// Shows `emission` from both sides and reflects nothing, as a black metal does not.
pub fn glowing(emission: Vec3) -> Material {
    Material { albedo: glam::Vec4::W, metal: 1.0, emission, two_sided: true, ..Material::default() }
}

/// Every `[column, row]`, row by row.
pub fn grid(columns: u32, rows: u32) -> impl Iterator<Item = [u32; 2]> {
    (0..rows).flat_map(move |row| (0..columns).map(move |column| [column, row]))
}

fn split([a, b, c, d]: [u32; 4]) -> [[u32; 3]; 2] {
    [[a, b, c], [a, c, d]]
}

/// A radius and a height, a share of a full turn about Y.
fn turned(profile: Vec2, turns: f32) -> Vec3 {
    // A whole turn must give the very same point, or the seam would crack.
    let (sin, cos) = (turns.fract() * TAU).sin_cos();
    vec3(cos * profile.x, profile.y, sin * profile.x)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// By the divergence theorem, so it is right only for a closed form that faces outwards.
    fn volume(form: &Form) -> f32 {
        let cone = |corners: &[u32; 3]| {
            let [a, b, c] = corners.map(|i| form.vertices[i as usize]);
            let outward = (c.position - a.position).cross(b.position - a.position);
            assert!(outward.dot(a.normal + b.normal + c.normal) > -1e-6, "{a:?} faces inwards");
            outward.dot(a.position) / 6.0
        };
        form.triangles.iter().map(cone).sum()
    }

    #[test]
    fn solids_are_closed_and_face_outwards() {
        let circle = |t: f32| (Vec2::from_angle(t * TAU).extend(0.0) * 2.0, 0.5);
        // Bevels of 0.1 take 0.005 m² from 21.6 m of edge, and 5/6 of a litre from each corner.
        let bevelled = 6.0 - 0.005 * 21.6 - 8.0 * 0.001 * 5.0 / 6.0;
        let cases = [
            (Form::block(vec3(1.0, 2.0, 3.0), 0.1), bevelled, 1e-4),
            (Form::sphere(96), 4.0 / 3.0 * PI, 0.02),
            (Form::lathe(&[[0.0, 3.0], [1.0, 0.0], [0.0, 0.0]], 96), PI, 0.01),
            (Form::tube([64, 96], Vec3::Z, circle), PI * PI, 0.05),
        ];
        for (form, expected, tolerance) in cases {
            let found = volume(&form.at(1.0, 2.0, 3.0));
            assert!((found - expected).abs() < tolerance, "{found} m³, expected {expected}");
        }
    }

    #[test]
    fn flat_forms_face_back_along_z() {
        for form in [Form::card(Vec2::ONE), Form::ring(0.0, 1.0, 8)] {
            assert!(form.vertices.iter().all(|vertex| vertex.normal.z < -0.999));
        }
    }
}
