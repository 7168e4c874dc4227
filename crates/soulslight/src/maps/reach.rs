//! What a frame can see of a map, and how finely.

use glam::{Affine3A, Vec3};
use soulslight_engine::{Light, LightSet, PackSettings, Records, View, shadow::Atlas};
use soulslight_scene::{Bounds, Frustum};

/// A caster out of sight needs its textures only for their holes. In texels a metre.
const CASTER_SHARPNESS: f32 = 32.0;

/// A light that has a shadow.
#[derive(Debug, Clone, Copy, PartialEq)]
struct Shadow {
    center: Vec3,
    radius: f32,
    /// The metres that one of its texels spans, a metre away.
    texel: f32,
}

/// What one camera and the shadows in its view can reach.
#[derive(Debug, Clone, PartialEq)]
pub struct Reach {
    pub(super) view: View,
    shadows: Vec<Shadow>,
    pub(crate) full_detail: bool,
}

/// What a frame needs of one placing of a model.
#[derive(Debug, Clone, Copy)]
pub(super) struct Demand {
    /// Its radius on the screen in pixels, or 0 if it is out of view.
    pub size: f32,
    /// Whether it is near enough to a light to be in its shadow.
    pub casts: bool,
    /// The texels that its textures need for each metre of the model.
    pub sharpness: f32,
    /// Metres of the model that span no more than a pixel, nor more than a texel of any shadow.
    pub grain: f32,
}

impl Reach {
    /// The reach of the frame that has these `lights`, in the world, and `settings`. With
    /// `full_detail` no mesh is simplified, and no part is left out for being hidden.
    pub fn new(lights: &[Light], settings: &PackSettings, full_detail: bool) -> Self {
        // The parts are the same with shadows off, so that only the shadows differ.
        let settings = PackSettings { atlas: settings.atlas.or(Some(Atlas::GAME)), ..*settings };
        let mut records = Records::default();
        records.pack(lights, &settings, LightSet::Listed);
        let faces = records.faces.iter().filter(|face| face.is_drawable());
        let mut shadows = Vec::from_iter(faces.map(|face| Shadow {
            center: face.view.eye,
            radius: face.view.far,
            texel: face.view.slope_per_pixel().abs().min_element(),
        }));
        shadows.dedup();
        Self { view: settings.view, shadows, full_detail }
    }

    /// Whether a model is in view, even behind a wall, or near enough to a light to cast its
    /// shadow. `transform` takes the frame of its `bounds` to the world.
    pub fn takes_in(&self, bounds: &Bounds, transform: &Affine3A) -> bool {
        self.demand(bounds, transform).is_needed()
    }

    /// Of a model with these `bounds`, which `transform` takes to the world.
    pub(super) fn demand(&self, bounds: &Bounds, transform: &Affine3A) -> Demand {
        let (view, placed) = (&self.view, bounds.transformed(transform));
        let placing = view.placing(transform);
        let distance = placed.distance_squared(view.eye).sqrt().max(view.near);
        // Away from the screen's middle a pixel takes in a smaller angle, by the cosine squared.
        let at_corner = view.half_slopes.extend(1.0).length_recip();
        let cosine = (bounds.transformed(&placing).min.z / distance).max(at_corner).min(1.0);
        let pixel = view.slope_per_pixel().x * distance * cosine * cosine;
        let size = placed.half_size().length() / pixel;
        let is_seen =
            (size > 0.5 || self.full_detail) && Frustum::new(view, &placing).touches(bounds);
        let texels = self.shadows.iter().filter_map(|shadow| {
            let squared = placed.distance_squared(shadow.center);
            (squared < shadow.radius * shadow.radius).then(|| shadow.texel * squared.sqrt())
        });
        let texel = texels.reduce(f32::min);
        let axes = transform.matrix3;
        let stretch = axes.x_axis.length().max(axes.y_axis.length()).max(axes.z_axis.length());
        Demand {
            size: if is_seen { size } else { 0.0 },
            casts: texel.is_some(),
            sharpness: stretch
                * if is_seen { 1.0 / pixel } else { CASTER_SHARPNESS.min(1.0 / pixel) },
            grain: if self.full_detail { 0.0 } else { pixel.min(texel.unwrap_or(pixel)) / stretch },
        }
    }
}

impl Demand {
    pub const EVERYTHING: Self =
        Self { size: f32::INFINITY, casts: true, sharpness: f32::INFINITY, grain: 0.0 };

    pub fn is_needed(&self) -> bool {
        self.size > 0.0 || self.casts
    }
}
