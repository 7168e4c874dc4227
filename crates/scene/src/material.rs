use std::sync::Arc;

use glam::{Affine2, Vec3, Vec4};

use crate::Texture;

/// What a surface is made of. Each map multiplies the value beside it.
#[derive(Debug, Clone)]
pub struct Material {
    /// Linear red, green and blue, then alpha, each from 0 to 1.
    pub albedo: Vec4,
    /// Colour and alpha.
    pub albedo_map: Option<Map>,
    /// Red tilts the normal along the tangent and green along the bitangent (see
    /// [`Vertices::tangents`](crate::Vertices::tangents)); 128 is flat. Blue is not read.
    pub normal_map: Option<Map>,
    /// Scales that tilt.
    pub normal_scale: f32,
    /// From 0 (matte) to 1 (polished).
    pub gloss: f32,
    /// From 0 to 1.
    pub metal: f32,
    /// Gloss in red, and metal in green.
    pub finish_map: Option<Map>,
    /// τ: 0 for most surfaces, about 0.5 for cloth and leaves, and at most 10.
    pub translucency: f32,
    /// Linear red, green and blue, in scene units before exposure.
    pub emission: Vec3,
    /// Colour.
    pub emission_map: Option<Map>,
    /// What alpha does.
    pub alpha: Alpha,
    /// Whether back faces are drawn too, with their normals turned round.
    pub two_sided: bool,
}

impl Default for Material {
    /// White, matte and opaque.
    fn default() -> Self {
        Self {
            albedo: Vec4::ONE,
            albedo_map: None,
            normal_map: None,
            normal_scale: 1.0,
            gloss: 0.0,
            metal: 0.0,
            finish_map: None,
            translucency: 0.0,
            emission: Vec3::ZERO,
            emission_map: None,
            alpha: Alpha::Opaque,
            two_sided: false,
        }
    }
}

/// What a material's alpha does.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Alpha {
    /// Nothing.
    Opaque,
    /// The surface has holes where alpha is below this.
    Test(f32),
    /// The surface is laid over what is behind it by the forward pass. It casts no shadow and
    /// receives none.
    Blend,
}

/// A texture as one material uses it.
#[derive(Debug, Clone)]
pub struct Map {
    /// The picture.
    pub texture: Arc<Texture>,
    /// From the mesh's UV to the picture, whose top left is (0, 0) and bottom right (1, 1).
    pub transform: Affine2,
    /// What lies past the picture's edges, along U and along V.
    pub wrap: [Wrap; 2],
}

impl From<Arc<Texture>> for Map {
    /// The whole texture, repeating.
    fn from(texture: Arc<Texture>) -> Self {
        Self { texture, transform: Affine2::IDENTITY, wrap: [Wrap::Repeat; 2] }
    }
}

/// What lies past a texture's edge.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Wrap {
    /// The texture again.
    Repeat,
    /// Its mirror image.
    Mirror,
    /// Its edge texels.
    Clamp,
}
