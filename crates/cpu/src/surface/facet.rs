//! A triangle's vertex attributes as functions of a tile's pixels.
//!
//! They come from the whole triangle in view space, so clipping never has to carry them.

use glam::{Affine3A, Mat3A, Vec3A, Vec4};
use soulslight_engine::{
    Projection,
    lanes::{Lanes, Vector},
};
use soulslight_scene::{Instance, Material};

use super::texture::Footprint;
use crate::{raster::Viewport, tile::Place};

/// Four attributes, each over w, which makes them linear on the screen: their steps for a
/// pixel rightwards and downwards, and their values at the tile's corner.
#[derive(Clone, Copy, Default)]
struct Gradient([[f32; 4]; 3]);

impl Gradient {
    #[inline(always)]
    fn at<F: Lanes>(&self, attribute: usize, [x, y]: [F; 2]) -> F {
        let [across, down, start] = &self.0;
        x.mul_add(x.splat(across[attribute]), y.affine(down[attribute], start[attribute]))
    }
}

/// What decides how a surface is worked out. Triangles that agree in it share the work.
#[derive(Clone, Copy)]
pub struct Recipe<'a> {
    pub material: &'a Material,
    /// Whether anything needs the UVs, or the depth that comes with them.
    pub textured: bool,
    /// Whether there are vertex colours.
    pub tinted: bool,
}

impl PartialEq for Recipe<'_> {
    #[inline(always)]
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self.material, other.material) & (self.tinted == other.tinted)
    }
}

/// An instance in view space.
pub struct Placed<'a> {
    instance: &'a Instance,
    view_from_model: Affine3A,
    /// Takes normals to view space, but for their length.
    view_from_normal: Mat3A,
    /// -1 for an instance that is mirrored.
    handedness: f32,
    projection: Projection,
    recipe: Recipe<'a>,
}

impl<'a> Placed<'a> {
    #[inline(always)]
    pub fn new(instance: &'a Instance, viewport: &Viewport) -> Self {
        let view_from_model = instance.view_from_model(&viewport.view);
        let Mat3A { x_axis: x, y_axis: y, z_axis: z } = view_from_model.matrix3;
        let handedness = x.dot(y.cross(z)).signum();
        let cofactors = Mat3A::from_cols(y.cross(z), z.cross(x), x.cross(y));
        let largest =
            cofactors.x_axis.abs().max(cofactors.y_axis.abs()).max(cofactors.z_axis.abs());
        let view_from_normal = cofactors * (handedness / largest.max_element());
        let material = &*instance.material;
        let tinted = !instance.mesh.vertices().colors.is_empty();
        let textured = tinted || material.maps().iter().any(|map| map.is_some());
        let recipe = Recipe { material, textured, tinted };
        Self {
            instance,
            view_from_model,
            view_from_normal,
            handedness,
            projection: viewport.view.projection,
            recipe,
        }
    }
}

/// One triangle in one tile.
#[derive(Clone, Copy)]
pub struct Facet<'a> {
    pub recipe: Recipe<'a>,
    normal: Gradient,
    /// U, V, and 1 itself.
    uv: Gradient,
    tangent: Gradient,
    color: Gradient,
}

impl<'a> Facet<'a> {
    #[inline(always)]
    pub fn new(placed: &Placed<'a>, triangle: u32, place: &Place) -> Self {
        let Placed { instance, view_from_model, view_from_normal, handedness, projection, recipe } =
            placed;
        let vertices = instance.mesh.vertices();
        let [i, j, k] = instance.mesh.triangles()[triangle as usize].map(|index| index as usize);
        let first = vertices.positions[i].to_vec3a();
        let apex = view_from_model.transform_point3a(first);
        // Edges are taken before the move into view space, where they would lose their digits.
        let edge_1 = view_from_model.matrix3 * (vertices.positions[j].to_vec3a() - first);
        let edge_2 = view_from_model.matrix3 * (vertices.positions[k].to_vec3a() - first);
        let inward = edge_1.cross(edge_2);
        let ray = if *projection == Projection::Perspective { apex } else { Vec3A::Z };
        let volume = inward.dot(ray);

        // At the screen's (x, y), the weights of 1, corner 1 and corner 2, each over w, are
        // rows · (x, y, 1).
        let rows = Mat3A::from_cols(inward, edge_2.cross(ray), ray.cross(edge_1)).transpose();
        let mut rows = rows * (1.0 / volume);
        if *projection == Projection::Orthographic {
            (rows.x_axis.x, rows.y_axis.x) = (0.0, 0.0);
            rows.z_axis = Vec3A::X - rows.x_axis * apex.x - rows.y_axis * apex.y;
        }
        let weights = [
            rows.x_axis * place.pixel_step.x,
            rows.y_axis * place.pixel_step.y,
            rows.x_axis * place.xy.x + rows.y_axis * place.xy.y + rows.z_axis,
        ];
        let gradient = |[a, b, c]: [Vec4; 3]| {
            let step =
                |weight: Vec3A| (a * weight.x + (b - a) * weight.y + (c - a) * weight.z).into();
            Gradient([step(weights[0]), step(weights[1]), step(weights[2])])
        };

        let from_behind = recipe.material.two_sided && volume * handedness < 0.0;
        let side = if from_behind { -1.0 } else { 1.0 };
        let outward = inward * -handedness;
        let normals = match &vertices.normals[..] {
            [] => [(outward.normalize() * side).extend(0.0); 3],
            normals => {
                let normal =
                    |i: usize| (*view_from_normal * normals[i].to_vec3a() * side).extend(0.0);
                [normal(i), normal(j), normal(k)]
            }
        };
        let none = Gradient::default();
        let mut facet = Self {
            recipe: *recipe,
            normal: gradient(normals),
            uv: none,
            tangent: none,
            color: none,
        };
        if recipe.tinted {
            facet.color = gradient([vertices.colors[i], vertices.colors[j], vertices.colors[k]]);
        }
        if !recipe.textured {
            return facet;
        }
        let uv =
            |i: usize| vertices.uvs.get(i).map_or(Vec4::Z, |uv| Vec4::new(uv.x, uv.y, 1.0, 0.0));
        let uvs = [uv(i), uv(j), uv(k)];
        facet.uv = gradient(uvs);
        if recipe.material.normal_map.is_some() {
            // From behind, the tangent and the bitangent turn round with the normal.
            facet.tangent = gradient(match &vertices.tangents[..] {
                [] => {
                    let (step_1, step_2) = (uvs[1] - uvs[0], uvs[2] - uvs[0]);
                    let turn = (step_1.x * step_2.y - step_1.y * step_2.x).signum();
                    let along_u =
                        (edge_1 * step_2.y - edge_2 * step_1.y).normalize_or_zero() * turn;
                    [along_u.extend(turn * handedness) * side; 3]
                }
                tangents => {
                    let tangent = |i: usize| {
                        let along = view_from_model.matrix3 * Vec3A::from_vec4(tangents[i]);
                        along.extend(tangents[i].w * handedness) * side
                    };
                    [tangent(i), tangent(j), tangent(k)]
                }
            });
        }
        facet
    }

    /// Sets the `lanes` of `attributes` to this triangle's, at `pixels` of the tile.
    #[inline(always)]
    pub fn blend_into<F: Lanes>(
        &self,
        attributes: &mut Attributes<F>,
        lanes: F::Mask,
        pixels: [F; 2],
    ) {
        let Attributes { normal, uv, tangent, color } = attributes;
        blend(normal, &self.normal, lanes, pixels);
        if self.recipe.textured {
            let [across, down, values] = uv;
            blend(values, &self.uv, lanes, pixels);
            for attribute in 0..3 {
                for (steps, axis) in [(&mut *across, 0), (&mut *down, 1)] {
                    let step = pixels[0].splat(self.uv.0[axis][attribute]);
                    steps[attribute] = F::select(lanes, step, steps[attribute]);
                }
            }
            if self.recipe.material.normal_map.is_some() {
                blend(tangent, &self.tangent, lanes, pixels);
            }
        }
        if self.recipe.tinted {
            blend(color, &self.color, lanes, pixels);
        }
    }
}

#[inline(always)]
fn blend<F: Lanes, const N: usize>(
    values: &mut [F; N],
    from: &Gradient,
    lanes: F::Mask,
    pixels: [F; 2],
) {
    for (attribute, value) in values.iter_mut().enumerate() {
        *value = F::select(lanes, from.at(attribute, pixels), *value);
    }
}

/// What [`Facet`]s have given a vector of pixels, each still over w.
pub struct Attributes<F> {
    normal: [F; 3],
    /// U, V and 1: their steps rightwards, their steps downwards, and their values.
    uv: [[F; 3]; 3],
    tangent: [F; 4],
    color: [F; 4],
}

impl<F: Lanes> Attributes<F> {
    #[inline(always)]
    pub fn new(zero: F) -> Self {
        Self { normal: [zero; 3], uv: [[zero; 3]; 3], tangent: [zero; 4], color: [zero; 4] }
    }

    #[inline(always)]
    fn depth(&self) -> F {
        self.uv[2][2].inverse()
    }

    #[inline(always)]
    pub fn normal(&self) -> Vector<F> {
        Vector(self.normal).normalize()
    }

    /// The unit tangent and bitangent at right angles to `normal`.
    #[inline(always)]
    pub fn tangents(&self, normal: Vector<F>) -> [Vector<F>; 2] {
        let [x, y, z, handedness] = self.tangent;
        let along = Vector([x, y, z]);
        let tangent = normal.mul_add(-normal.dot(along), along).normalize();
        let sign = F::select(handedness.positive(), x.splat(1.0), x.splat(-1.0));
        [tangent, normal.cross(tangent) * sign]
    }

    #[inline(always)]
    pub fn color(&self) -> (Vector<F>, F) {
        let [red, green, blue, alpha] = self.color;
        (Vector([red, green, blue]) * self.depth(), alpha * self.depth())
    }

    #[inline(always)]
    pub fn footprint(&self, lanes: u32, mip_scale: f32) -> Footprint<F> {
        let [across, down, values] = self.uv;
        let depth = self.depth();
        let uv = [values[0] * depth, values[1] * depth];
        let mut steps = [uv; 2];
        for (step, over_depth) in steps.iter_mut().zip([across, down]) {
            for axis in 0..2 {
                step[axis] = (-uv[axis]).mul_add(over_depth[2], over_depth[axis]) * depth;
            }
        }
        Footprint { uv, steps, lanes, mip_scale }
    }
}
