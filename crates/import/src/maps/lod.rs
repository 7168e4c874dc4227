//! What some frames can see of a map, and how finely.

use glam::{Affine3A, Vec3};
use soulslight_engine::{Light, LightSet, PackSettings, Projection, Records, View, shadow::Atlas};
use soulslight_scene::{Bounds, Frame, Frustum};

/// A caster out of sight needs its textures only for their holes. In texels a metre.
const CASTER_TEXELS: f32 = 32.0;

/// A light that has a shadow.
#[derive(Debug, Clone, Copy, PartialEq)]
struct Shadow {
    center: Vec3,
    radius: f32,
    /// The metres that one of its texels spans, a metre away.
    texel: f32,
}

/// The cameras and the shadows that decide a level of detail.
#[derive(Debug, Clone, PartialEq)]
pub struct LodContext {
    views: Vec<View>,
    shadows: Vec<Shadow>,
    full_detail: bool,
}

/// What is needed of one placing of a model.
#[derive(Debug, Clone, Copy)]
pub(super) struct LodRequest {
    /// Whether it is in view, or near enough to a light to be in its shadow.
    pub is_needed: bool,
    /// How sharp its textures must be, for each metre of the model.
    pub texels_per_metre: f32,
    /// Metres of the model that span no more than a pixel, nor more than a texel of any shadow.
    pub max_error: f32,
}

impl LodRequest {
    pub const EVERYTHING: Self =
        Self { is_needed: true, texels_per_metre: f32::INFINITY, max_error: 0.0 };
}

impl LodContext {
    /// For `frames` that have these `lights`, in the world. With `full_detail`, or with no frame,
    /// no mesh is simplified.
    pub fn new(lights: &[Light], frames: &[Frame], full_detail: bool) -> Self {
        let mut shadows = Vec::new();
        let mut records = Records::default();
        for settings in frames.iter().map(Frame::pack_settings) {
            // The parts are the same with shadows off, so that only the shadows differ.
            let settings = PackSettings { atlas: settings.atlas.or(Some(Atlas::GAME)), ..settings };
            records.pack(lights, &settings, LightSet::Listed);
            shadows.extend(records.faces.iter().filter(|face| face.is_drawable()).map(|face| {
                Shadow {
                    center: face.view.eye,
                    radius: face.view.far,
                    texel: face.view.pixel_step().abs().min_element(),
                }
            }));
        }
        shadows.dedup();
        let views = frames.iter().map(|frame| frame.view).collect();
        Self { views, shadows, full_detail: full_detail || frames.is_empty() }
    }

    /// For a model with these `bounds`, which `transform` takes to the world.
    pub(super) fn request(&self, bounds: &Bounds, transform: &Affine3A) -> LodRequest {
        let placed = bounds.transformed(transform);
        let texels = self.shadows.iter().filter_map(|shadow| {
            let squared = placed.distance_squared(shadow.center);
            (squared < shadow.radius * shadow.radius).then(|| shadow.texel * squared.sqrt())
        });
        let texel = texels.reduce(f32::min);
        let mut request = LodRequest {
            is_needed: texel.is_some(),
            texels_per_metre: 0.0,
            max_error: texel.unwrap_or(f32::INFINITY),
        };
        for view in &self.views {
            let to_view = view.view_from_model(transform);
            let pixel = pixel_size(view, &placed, &bounds.transformed(&to_view));
            let is_large = placed.half_size().length() / pixel > 0.5 || self.full_detail;
            let is_seen = is_large && Frustum::new(view, &to_view).touches(bounds);
            let texels = if is_seen { 1.0 / pixel } else { CASTER_TEXELS.min(1.0 / pixel) };
            request.is_needed |= is_seen;
            request.texels_per_metre = request.texels_per_metre.max(texels);
            request.max_error = request.max_error.min(pixel);
        }
        let axes = transform.matrix3;
        let stretch = axes.x_axis.length().max(axes.y_axis.length()).max(axes.z_axis.length());
        request.texels_per_metre *= stretch;
        request.max_error = if self.full_detail { 0.0 } else { request.max_error / stretch };
        request
    }
}

/// The metres that a pixel of `view` spans at the nearest point of a box.
fn pixel_size(view: &View, in_world: &Bounds, in_view: &Bounds) -> f32 {
    if view.projection == Projection::Orthographic {
        return view.pixel_step().x;
    }
    let distance = in_world.distance_squared(view.eye).sqrt().max(view.near);
    // Away from the screen's middle a pixel takes in a smaller angle, by the cosine squared.
    let at_corner = view.half_extent.extend(1.0).length_recip();
    let cosine = (in_view.min.z / distance).max(at_corner).min(1.0);
    view.pixel_step().x * distance * cosine * cosine
}
