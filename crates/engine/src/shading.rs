//! What one light adds to one point of a surface: one function a term. `docs/lighting.md` gives
//! each as an equation. Positions and directions are in view space.

use std::f32::consts::PI;

use crate::{
    LightRecord, PointRecord, Profile, SpotRecord,
    lanes::{Lanes, Mask, Vector, exp2, log2, power},
    shadow::ShadowRecord,
};

/// Keeps a division finite where its numerator is 0 too.
pub const TINY: f32 = 1e-12;
/// No light is left this many source radii away, and its square still fits every product.
pub const MAX_K: f32 = 1e12;
/// Gloss 1 is the exponent 2^13.
pub const GLOSS_STOPS: f32 = 13.0;

/// The greatest τ. The games' translucency lane holds τ over this.
pub const MAX_TRANSLUCENCY: f32 = 10.0;

/// What shading reads of a record of either kind.
#[derive(Debug, Clone, Copy)]
pub struct ShadingLight<'a> {
    /// The light's position in view space, in metres.
    pub position: [f32; 3],
    /// 1 / the square of the light's radius in metres.
    pub inverse_radius_squared: f32,
    /// The linear diffuse colour, in scene units.
    pub diffuse: [f32; 3],
    /// 1 / the source radius in metres.
    pub inverse_source_radius: f32,
    /// The linear specular colour, in scene units.
    pub specular: [f32; 3],
    /// The back light's strength, a 32nd of its exponent, and a word that is not read.
    pub translucency: [f32; 3],
    /// A spot's rows from view space to its cone, or `None` for a point light.
    pub view_to_light: Option<&'a [[f32; 4]; 4]>,
    /// The light's shadow this frame, or `None` if it has none.
    pub shadow: Option<ShadowRecord<'a>>,
}

impl<'a> From<&'a PointRecord> for ShadingLight<'a> {
    fn from(record: &'a PointRecord) -> Self {
        let [red, green, blue, inverse_source_radius] = record.diffuse;
        Self {
            position: record.position,
            inverse_radius_squared: record.inverse_radius_squared,
            diffuse: [red, green, blue],
            inverse_source_radius,
            specular: std::array::from_fn(|channel| record.specular[channel]),
            translucency: record.translucency,
            view_to_light: None,
            shadow: record.is_shadowed().then_some(ShadowRecord::Point(record)),
        }
    }
}

impl<'a> From<&'a SpotRecord> for ShadingLight<'a> {
    fn from(record: &'a SpotRecord) -> Self {
        let SpotRecord { position, range, diffuse, specular, translucency, .. } = *record;
        let [red, green, blue, inverse_source_radius] = diffuse;
        Self {
            position,
            inverse_radius_squared: 1.0 / (range * range),
            diffuse: [red, green, blue],
            inverse_source_radius,
            specular: std::array::from_fn(|channel| specular[channel]),
            translucency,
            view_to_light: Some(&record.view_to_light),
            shadow: record.is_shadowed().then_some(ShadowRecord::Spot(record)),
        }
    }
}

impl ShadingLight<'_> {
    /// Whether every number that shading reads is finite. Other lights are left out of a picture.
    pub fn is_finite(&self) -> bool {
        let matrix = self.view_to_light.map_or(&[][..], |rows| rows.as_flattened());
        let strength = self.shadow.map_or(0.0, |shadow| shadow.strength());
        let others = [self.inverse_radius_squared, self.inverse_source_radius, strength];
        [&self.position, &others, &self.diffuse, &self.specular, &self.translucency[..2], matrix]
            .iter()
            .all(|words| words.iter().all(|word| word.is_finite()))
    }

    /// The light's window and cone at a view-space `position`, in metres.
    #[inline(always)]
    pub fn range_and_cone<F: Lanes>(&self, position: Vector<F>) -> RangeAndCone<F> {
        let to_light = Vector::splat(position.0[0], &self.position) - position;
        let distance_squared = to_light.dot(to_light);
        let cone = match self.view_to_light {
            Some(rows) => cone(rows, position),
            None => distance_squared.splat(1.0),
        };
        let window = window(distance_squared, self.inverse_radius_squared);
        RangeAndCone { to_light, distance_squared, window, cone }
    }

    /// Whether the light makes highlights.
    #[inline(always)]
    pub fn has_specular(&self) -> bool {
        self.specular != [0.0; 3]
    }
}

/// A light's window and cone: the cheap terms, which tell whether to work out the others.
#[derive(Debug, Clone, Copy)]
pub struct RangeAndCone<F> {
    to_light: Vector<F>,
    distance_squared: F,
    /// The range [`window`], which falls from 1 at the light to 0 at its radius.
    pub window: F,
    /// A spot's [`cone`], from 1 on its beam to 0 at its edge. It is 1 for a point light.
    pub cone: F,
}

impl<F: Lanes> RangeAndCone<F> {
    /// The factor on everything that the light adds.
    #[inline(always)]
    pub fn factor(&self) -> F {
        self.window * self.cone
    }
}

/// What shading reads of a surface.
#[derive(Debug, Clone, Copy)]
pub struct SurfacePoint<F> {
    /// P: the position in view space, in metres.
    pub position: Vector<F>,
    /// N: the normal in view space, of length 1.
    pub normal: Vector<F>,
    /// 1 / the distance to the camera.
    pub inverse_distance: F,
    /// N·V, with V the direction to the camera.
    pub facing: F,
    /// The specular exponent, 2^(13 × gloss).
    pub exponent: F,
    /// τ: 0 on most surfaces, and up to 10.
    pub translucency: F,
}

impl<F: Lanes> SurfacePoint<F> {
    /// A point with `gloss` from 0 to 1.
    #[inline(always)]
    pub fn new(position: Vector<F>, normal: Vector<F>, gloss: F, translucency: F) -> Self {
        let inverse_distance = position.dot(position).sqrt().inverse();
        let facing = -normal.dot(position) * inverse_distance;
        let exponent = exp2(gloss * GLOSS_STOPS);
        Self { position, normal, inverse_distance, facing, exponent, translucency }
    }
}

/// Every term of one light at one point.
#[derive(Debug, Clone, Copy)]
pub struct Terms<F> {
    /// d: the distance from the point to the light, in metres.
    pub distance: F,
    /// The window and the cone.
    pub range_and_cone: RangeAndCone<F>,
    /// A: the diffuse fall-off with distance, from [`attenuation`].
    pub attenuation: F,
    /// w: how far the light wraps round the surface, from [`wrap`].
    pub wrap: F,
    /// Λ: the wrapped Lambert term, from [`lambert`].
    pub lambert: F,
    /// The glow through a translucent surface, from [`back_light`].
    pub back_light: F,
    /// The highlight, from [`specular`].
    pub lobe: F,
}

impl<F: Lanes> Terms<F> {
    /// The terms of `light` at `surface`. Those of highlights and of translucency are worked out
    /// only if asked for, and are otherwise as if the light or the surface had none.
    #[inline(always)]
    pub fn of<const SPECULAR: bool, const TRANSLUCENT: bool>(
        light: &ShadingLight<'_>,
        surface: &SurfacePoint<F>,
        range_and_cone: RangeAndCone<F>,
    ) -> Self {
        let zero = surface.facing.splat(0.0);
        let RangeAndCone { to_light, distance_squared, .. } = range_and_cone;
        let distance = distance_squared.max_scalar(TINY).sqrt();
        let inverse_distance = distance.inverse();
        let k = (distance * light.inverse_source_radius).min_scalar(MAX_K);
        let n_dot_l = surface.normal.dot(to_light) * inverse_distance;
        let l_dot_e =
            to_light.dot(surface.position) * (inverse_distance * surface.inverse_distance);
        let wrap = wrap(k);
        let tau = surface.translucency;
        let cosine = if TRANSLUCENT { translucent_cosine(n_dot_l, tau) } else { n_dot_l };
        Self {
            distance,
            range_and_cone,
            attenuation: attenuation(k),
            wrap,
            lambert: lambert(wrap, cosine),
            back_light: if TRANSLUCENT { back_light(light, surface, l_dot_e) } else { zero },
            lobe: if SPECULAR { specular(k, surface, n_dot_l, l_dot_e) } else { zero },
        }
    }

    /// The factor on the light's diffuse colour, before any shadow.
    #[inline(always)]
    pub fn diffuse(&self) -> F {
        self.range_and_cone.factor() * self.attenuation * self.lambert
    }

    /// The factor on the light's diffuse colour for what shines through, which no shadow dims.
    #[inline(always)]
    pub fn transmitted(&self) -> F {
        self.range_and_cone.factor() * self.attenuation * self.back_light
    }

    /// The factor on the light's specular colour and the surface's reflectance, before any shadow.
    #[inline(always)]
    pub fn specular(&self) -> F {
        self.range_and_cone.factor() * self.lobe
    }
}

/// The sum of the lights at a point of a surface, in scene units.
#[derive(Debug, Clone, Copy)]
pub struct LightSum<F> {
    /// The diffuse light, before the surface's albedo.
    pub diffuse: Vector<F>,
    /// The specular light, before the surface's reflectance.
    pub specular: Vector<F>,
}

impl<F: Lanes> LightSum<F> {
    /// A sum of no lights, in the lane type of `zero`.
    #[inline(always)]
    pub fn new(zero: F) -> Self {
        Self { diffuse: Vector([zero; 3]), specular: Vector([zero; 3]) }
    }

    /// Adds `light` to the given `lanes`. If the light has a shadow, `visibility` is asked for
    /// that shadow's factor in the lanes that the light reaches.
    #[inline(always)]
    pub fn add_light(
        &mut self,
        light: &ShadingLight<'_>,
        point: &SurfacePoint<F>,
        lanes: F::Mask,
        visibility: impl FnOnce(&ShadowRecord<'_>, F::Mask) -> F,
    ) {
        let cheap = light.range_and_cone(point.position);
        let lanes = lanes & cheap.factor().positive();
        if !lanes.any() {
            return;
        }
        let whole = point.facing.splat(1.0).only(lanes);
        let seen = match &light.shadow {
            Some(shadow) => whole * visibility(shadow, lanes),
            None => whole,
        };
        if (point.translucency.positive() & lanes).any() {
            let terms = Terms::of::<true, true>(light, point, cheap);
            let diffuse = terms.diffuse().mul_add(seen, terms.transmitted() * whole);
            self.add_factors(light, diffuse, Some(terms.specular() * seen));
            return;
        }
        if !seen.abs().positive().any() {
            return;
        }
        if light.has_specular() {
            let terms = Terms::of::<true, false>(light, point, cheap);
            self.add_factors(light, terms.diffuse() * seen, Some(terms.specular() * seen));
        } else {
            let terms = Terms::of::<false, false>(light, point, cheap);
            self.add_factors(light, terms.diffuse() * seen, None);
        }
    }

    #[inline(always)]
    fn add_factors(&mut self, light: &ShadingLight<'_>, diffuse: F, specular: Option<F>) {
        self.diffuse = Vector::splat(diffuse, &light.diffuse).mul_add(diffuse, self.diffuse);
        if let Some(specular) = specular {
            self.specular =
                Vector::splat(specular, &light.specular).mul_add(specular, self.specular);
        }
    }
}

/// W: falls to 0 at the light's radius.
#[inline(always)]
pub fn window<F: Lanes>(distance_squared: F, inverse_radius_squared: f32) -> F {
    distance_squared.affine(-inverse_radius_squared, 1.0).max_scalar(0.0)
}

/// A spot's elliptic cone, cut by its near plane. There is no inner cone.
#[inline(always)]
pub fn cone<F: Lanes>(rows: &[[f32; 4]; 4], position: Vector<F>) -> F {
    let x = position.through(rows[0]);
    let y = position.through(rows[1]);
    let w = position.through(rows[3]);
    let spread = x.mul_add(x, y * y) / (w * w).max_scalar(TINY);
    (-spread + 1.0).max_scalar(0.0).only(position.through(rows[2]).positive())
}

/// A: the diffuse fall-off, with `k` the distance over the source radius.
#[inline(always)]
pub fn attenuation<F: Lanes>(k: F) -> F {
    (k * k).affine(0.7, 1.0).inverse()
}

/// w: how far the light wraps round a surface, from 1 at the light to 0 far from it.
#[inline(always)]
pub fn wrap<F: Lanes>(k: F) -> F {
    let root = k.splat(1.4) / (k + 1.4);
    root * root
}

/// Λ: the wrapped Lambert term. `cosine` is N·L, not clamped.
#[inline(always)]
pub fn lambert<F: Lanes>(wrap: F, cosine: F) -> F {
    cosine.mix(cosine.splat(1.0), wrap).max_scalar(0.0)
}

/// What stands for N·L on a surface whose `tau` is above 0.
#[inline(always)]
pub fn translucent_cosine<F: Lanes>(n_dot_l: F, tau: F) -> F {
    F::select(tau.positive(), (n_dot_l + tau).max_scalar(0.0) / tau.affine(2.0, 1.0), n_dot_l)
}

/// The glow of a light behind a translucent surface. E points from the camera to the surface.
#[inline(always)]
pub fn back_light<F: Lanes>(light: &ShadingLight<'_>, surface: &SurfacePoint<F>, l_dot_e: F) -> F {
    let [strength, exponent, _] = light.translucency;
    let face_on = surface.facing.affine(0.5, 0.5).max_scalar(0.0);
    power(l_dot_e.saturate(), 32.0 * exponent) * surface.translucency * strength * face_on * face_on
}

/// GGX's alpha: the surface's own far from the light, and wider near it. `spread` is 1 + k².
#[inline(always)]
pub fn lobe_width<F: Lanes>(spread: F, surface_exponent: F) -> F {
    let limit = spread * 10.0;
    let exponent = limit * surface_exponent / (limit + surface_exponent);
    let gloss = (log2(exponent) * (1.0 / GLOSS_STOPS)).saturate();
    let roughness = gloss.sqrt().affine(-0.95, 1.0);
    roughness * roughness
}

/// The highlight: 2.5 / (1 + k²) × D × sat(N·L) × Vis, over one division.
#[inline(always)]
pub fn specular<F: Lanes>(k: F, surface: &SurfacePoint<F>, n_dot_l: F, l_dot_e: F) -> F {
    let spread = k.mul_add(k, k.splat(1.0));
    let alpha = lobe_width(spread, surface.exponent);
    let alpha_squared = alpha * alpha;
    // |L + V|² = 2 - 2 L·E, so H itself is never needed.
    let along_normal = n_dot_l + surface.facing;
    let n_dot_h_squared =
        (along_normal * along_normal / l_dot_e.affine(-2.0, 2.0).max_scalar(TINY)).min_scalar(1.0);
    let peak = n_dot_h_squared.mul_add(alpha_squared, -n_dot_h_squared + 1.0);
    let lit = n_dot_l.max_scalar(0.0);
    let masking = surface.facing.max(lit).mix(k.splat(1.0), alpha * 0.5);
    alpha_squared * (lit * (2.5 / PI)) / (peak * peak * (masking * spread))
}

/// F0: the specular reflectance of a surface with this linear `albedo`, and `metal` from 0 to 1.
#[inline(always)]
pub fn reflectance<F: Lanes>(profile: &Profile, albedo: Vector<F>, metal: F) -> Vector<F> {
    let plain = Vector([metal.splat(profile.plain_reflectance); 3]);
    (albedo - plain).mul_add(metal, plain)
}

/// The share of the ambient light that a surface reflects. `facing` is N·V, `gloss` is from 0 to 1,
/// and `reflectance` is F0.
#[inline(always)]
pub fn ambient_reflection<F: Lanes>(facing: F, gloss: F, reflectance: Vector<F>) -> Vector<F> {
    let q = gloss.saturate().sqrt();
    let fresnel =
        exp2(log2(facing.saturate().affine(-0.999, 1.0)) * (q * 5.0)) / q.affine(-3.0, 4.0);
    reflectance.mul_add((-fresnel + 1.0) * q.affine(0.6, 0.4), Vector([fresnel * q; 3]))
}

/// What multiplies the summed diffuse light.
#[inline(always)]
pub fn diffuse_albedo<F: Lanes>(profile: &Profile, albedo: Vector<F>, metal: F) -> Vector<F> {
    albedo * metal.affine(-profile.metal_diffuse_loss, 1.0)
}

/// A surface's colour under a blood `decal`, whose `clear` alpha is the share that it leaves.
#[inline(always)]
pub fn blood_blend<F: Lanes>(
    color: Vector<F>,
    decal: Vector<F>,
    clear: F,
    amount: f32,
) -> Vector<F> {
    color.mul_add(clear - 1.0, decal).mul_add(clear.splat(amount), color)
}
