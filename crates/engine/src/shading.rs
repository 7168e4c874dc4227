//! What one light adds to one point of a surface: one function a term. `docs/lighting.md` gives
//! each as an equation. Positions and directions are in view space.

use std::f32::consts::PI;

use crate::{
    PerLightRecord, PointRecord, Profile, SpotRecord,
    lanes::{Lanes, Vector, exp2, log2, power},
    shadow::ShadowSource,
};

/// Keeps a division finite where its numerator is 0 too.
pub const TINY: f32 = 1e-12;
/// No light is left this many source radii away, and its square still fits every product.
pub const MAX_K: f32 = 1e12;
/// Gloss 1 is the exponent 2^13.
pub const GLOSS_STOPS: f32 = 13.0;

/// What shading reads of a record of either kind.
#[derive(Debug, Clone, Copy)]
pub struct Source<'a> {
    /// Metres.
    pub position: [f32; 3],
    /// 1 / radius².
    pub inverse_radius_squared: f32,
    /// The colour, then 1 / the source radius.
    pub diffuse: [f32; 4],
    /// The colour, then a word that is not read.
    pub specular: [f32; 4],
    /// Strength, a 32nd of the exponent, and a word that is not read.
    pub translucency: [f32; 3],
    /// A spot's matrix.
    pub view_to_light: Option<&'a [[f32; 4]; 4]>,
    /// Its shadow this frame.
    pub shadow: Option<ShadowSource<'a>>,
}

impl<'a> From<&'a PointRecord> for Source<'a> {
    fn from(record: &'a PointRecord) -> Self {
        let shadow = (record.light_type > 0.0).then_some(ShadowSource::Point(record));
        Self { shadow, ..Self::from(PerLightRecord::from(record)) }
    }
}

impl From<PerLightRecord> for Source<'_> {
    fn from(record: PerLightRecord) -> Self {
        let PointRecord {
            position, inverse_radius_squared, diffuse, specular, translucency, ..
        } = (&record).into();
        let (view_to_light, shadow) = (None, None);
        Self {
            position,
            inverse_radius_squared,
            diffuse,
            specular,
            translucency,
            view_to_light,
            shadow,
        }
    }
}

impl<'a> From<&'a SpotRecord> for Source<'a> {
    fn from(record: &'a SpotRecord) -> Self {
        let SpotRecord { position, range, diffuse, specular, translucency, .. } = *record;
        Self {
            position,
            inverse_radius_squared: 1.0 / (range * range),
            diffuse,
            specular,
            translucency,
            view_to_light: Some(&record.view_to_light),
            shadow: (record.light_type > 0.0).then_some(ShadowSource::Spot(record)),
        }
    }
}

impl Source<'_> {
    /// Whether every number that shading reads is finite. Other lights are left out of a picture.
    pub fn is_finite(&self) -> bool {
        let matrix = self.view_to_light.map_or(&[][..], |rows| rows.as_flattened());
        let others =
            [self.inverse_radius_squared, self.shadow.map_or(0.0, |shadow| shadow.strength())];
        [
            &self.position,
            &others[..],
            &self.diffuse,
            &self.specular[..3],
            &self.translucency[..2],
            matrix,
        ]
        .iter()
        .all(|words| words.iter().all(|word| word.is_finite()))
    }

    /// How much of it gets to `position` at all.
    #[inline(always)]
    pub fn reach<F: Lanes>(&self, position: Vector<F>) -> Reach<F> {
        let to_light = Vector::splat(position.0[0], &self.position) - position;
        let distance_squared = to_light.dot(to_light);
        let cone = match self.view_to_light {
            Some(rows) => cone(rows, position),
            None => distance_squared.splat(1.0),
        };
        let window = window(distance_squared, self.inverse_radius_squared);
        Reach { to_light, distance_squared, window, cone }
    }

    /// Whether it makes highlights.
    #[inline(always)]
    pub fn has_specular(&self) -> bool {
        self.specular[..3] != [0.0; 3]
    }
}

/// The cheap terms, which tell whether the others are worth working out.
#[derive(Debug, Clone, Copy)]
pub struct Reach<F> {
    to_light: Vector<F>,
    distance_squared: F,
    /// See [`window`].
    pub window: F,
    /// See [`cone`]; 1 for a point light.
    pub cone: F,
}

impl<F: Lanes> Reach<F> {
    /// The factor on everything that the light adds.
    #[inline(always)]
    pub fn factor(&self) -> F {
        self.window * self.cone
    }
}

/// What shading reads of a surface.
#[derive(Debug, Clone, Copy)]
pub struct SurfacePoint<F> {
    /// P, in metres.
    pub position: Vector<F>,
    /// N, of length 1.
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
    /// d, in metres.
    pub distance: F,
    /// The window and the cone.
    pub reach: Reach<F>,
    /// See [`attenuation`].
    pub attenuation: F,
    /// See [`wrap`].
    pub wrap: F,
    /// See [`lambert`].
    pub lambert: F,
    /// See [`back_light`].
    pub back_light: F,
    /// See [`specular`].
    pub lobe: F,
}

impl<F: Lanes> Terms<F> {
    /// The terms of `light` at `surface`. Those of highlights and of translucency are worked out
    /// only if asked for, and are otherwise as if the light or the surface had none.
    #[inline(always)]
    pub fn of<const SPECULAR: bool, const TRANSLUCENT: bool>(
        light: &Source<'_>,
        surface: &SurfacePoint<F>,
        reach: Reach<F>,
    ) -> Self {
        let zero = surface.facing.splat(0.0);
        let Reach { to_light, distance_squared, .. } = reach;
        let distance = distance_squared.floored_at(TINY).sqrt();
        let inverse_distance = distance.inverse();
        let k = (distance * light.diffuse[3]).capped_at(MAX_K);
        let n_dot_l = surface.normal.dot(to_light) * inverse_distance;
        let l_dot_e =
            to_light.dot(surface.position) * (inverse_distance * surface.inverse_distance);
        let wrap = wrap(k);
        let tau = surface.translucency;
        let cosine = if TRANSLUCENT { translucent_cosine(n_dot_l, tau) } else { n_dot_l };
        Self {
            distance,
            reach,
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
        self.reach.factor() * self.attenuation * self.lambert
    }

    /// The factor on the light's diffuse colour for what shines through, which no shadow dims.
    #[inline(always)]
    pub fn transmitted(&self) -> F {
        self.reach.factor() * self.attenuation * self.back_light
    }

    /// The factor on the light's specular colour and the surface's reflectance, before any shadow.
    #[inline(always)]
    pub fn specular(&self) -> F {
        self.reach.factor() * self.lobe
    }
}

/// W: falls to 0 at the light's radius.
#[inline(always)]
pub fn window<F: Lanes>(distance_squared: F, inverse_radius_squared: f32) -> F {
    distance_squared.affine(-inverse_radius_squared, 1.0).floored_at(0.0)
}

/// A spot's elliptic cone, cut by its near plane. There is no inner cone.
#[inline(always)]
pub fn cone<F: Lanes>(rows: &[[f32; 4]; 4], position: Vector<F>) -> F {
    let (x, y, w) =
        (position.through(rows[0]), position.through(rows[1]), position.through(rows[3]));
    let spread = x.mul_add(x, y * y) / (w * w).floored_at(TINY);
    (-spread + 1.0).floored_at(0.0).only(position.through(rows[2]).positive())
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
    cosine.mix(cosine.splat(1.0), wrap).floored_at(0.0)
}

/// What stands for N·L on a surface whose `tau` is above 0.
#[inline(always)]
pub fn translucent_cosine<F: Lanes>(n_dot_l: F, tau: F) -> F {
    F::select(tau.positive(), (n_dot_l + tau).floored_at(0.0) / tau.affine(2.0, 1.0), n_dot_l)
}

/// The glow of a light behind a translucent surface. E points from the camera to the surface.
#[inline(always)]
pub fn back_light<F: Lanes>(light: &Source<'_>, surface: &SurfacePoint<F>, l_dot_e: F) -> F {
    let [strength, exponent, _] = light.translucency;
    let face_on = surface.facing.affine(0.5, 0.5).floored_at(0.0);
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
        (along_normal * along_normal / l_dot_e.affine(-2.0, 2.0).floored_at(TINY)).capped_at(1.0);
    let peak = n_dot_h_squared.mul_add(alpha_squared, -n_dot_h_squared + 1.0);
    let lit = n_dot_l.floored_at(0.0);
    let masking = surface.facing.max(lit).mix(k.splat(1.0), alpha * 0.5);
    alpha_squared * (lit * (2.5 / PI)) / (peak * peak * (masking * spread))
}

/// F0: the specular reflectance of a surface with this linear `albedo`, and `metal` from 0 to 1.
#[inline(always)]
pub fn reflectance<F: Lanes>(profile: &Profile, albedo: Vector<F>, metal: F) -> Vector<F> {
    let plain = Vector([metal.splat(profile.plain_reflectance); 3]);
    (albedo - plain).mul_add(metal, plain)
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
