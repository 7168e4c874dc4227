//! The uniform that every lighting shader reads: `Constants` in `frame.wgsl`.

use soulslight_engine::{LightPass, Passes, Records, Slices, shadow::Atlas};
use soulslight_scene::Frame;

/// Declares a struct that a shader shares, and lists its offsets for the test that compares them.
macro_rules! shared_struct {
    (pub struct $name:ident { $($field:ident: $type:ty,)* }) => {
        #[repr(C)]
        #[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
        pub struct $name { $(pub $field: $type,)* }

        #[cfg(test)]
        impl $name {
            pub const OFFSETS: &[(&str, usize)] =
                &[$((stringify!($field), std::mem::offset_of!(Self, $field))),*];
        }
    };
}
pub(crate) use shared_struct;

shared_struct! {
    pub struct Constants {
        rotation: [[f32; 4]; 3],
        slice_starts: [f32; 16],
        counts: [u32; 4],
        size: [u32; 2],
        tile_grid: [u32; 2],
        pixel_step: [f32; 2],
        sample_offset: [f32; 2],
        depth_terms: [f32; 2],
        near: f32,
        far: f32,
        atlas_size: f32,
        pool_size: u32,
        atlas_texel: [f32; 2],
        hemisphere: [f32; 2],
        sky: f32,
        exposure: f32,
        contrast: f32,
        white_balance: f32,
        plain_reflectance: f32,
        metal_diffuse_loss: f32,
        marks_shadowed: u32,
        per_light_only: u32,
        has_lights_alone: u32,
        pad: u32,
    }
}

impl Constants {
    /// `atlas_extent` is the size of the texture that holds the atlas's top left.
    pub fn new(
        frame: &Frame,
        [listed, baked]: [&Records; 2],
        pool_size: u32,
        atlas_extent: [u32; 2],
    ) -> Self {
        let Frame { view, profile, passes, .. } = frame;
        let starts = Slices::new(view).starts;
        let is_per_light = |is_shadowed| passes.pass_for(is_shadowed) == LightPass::PerLight;
        Self {
            rotation: [0, 1, 2].map(|column| view.rotation.col(column).extend(0.0).into()),
            slice_starts: std::array::from_fn(|at| starts.get(at).copied().unwrap_or(f32::MAX)),
            counts: [
                listed.points.len(),
                listed.spots.len(),
                baked.points.len(),
                baked.spots.len(),
            ]
            .map(|count| count as u32),
            size: view.size,
            tile_grid: view.tile_grid().map(|tiles| tiles as u32),
            pixel_step: view.pixel_step().into(),
            sample_offset: frame.sample.offset.into(),
            depth_terms: view.depth_terms(),
            near: view.near,
            far: view.far,
            atlas_size: frame.atlas.unwrap_or(Atlas::GAME).size() as f32,
            pool_size,
            atlas_texel: atlas_extent.map(|texels| 1.0 / texels as f32),
            hemisphere: frame.hemisphere(),
            sky: frame.sky(),
            exposure: frame.exposure,
            contrast: profile.tone_curve.contrast,
            white_balance: profile.tone_curve.white_balance,
            plain_reflectance: profile.plain_reflectance,
            metal_diffuse_loss: profile.metal_diffuse_loss,
            marks_shadowed: passes.marks(true).into(),
            per_light_only: (*passes == Passes::PerLight).into(),
            has_lights_alone: listed.shadowed().chain(baked.shadowed()).any(is_per_light).into(),
            pad: 0,
        }
    }
}
