use std::sync::Arc;

use glam::{Affine2, Vec2, Vec3, Vec4};
use soulslight_engine::binding::Binding;

use crate::Texture;

/// What a surface is made of. Each map multiplies the value beside it.
#[derive(Debug, Clone)]
pub struct Material {
    /// The base colour: linear red, green and blue, then alpha, each from 0 to 1.
    pub albedo: Vec4,
    /// A texture that multiplies the albedo's colour and alpha.
    pub albedo_map: Option<TextureMap>,
    /// Red tilts the normal along the tangent and green along the bitangent (see
    /// [`Vertices::tangents`](crate::Vertices::tangents)); 128 is flat.
    pub normal_map: Option<TextureMap>,
    /// The factor on the tilt that the normal map gives.
    pub normal_scale: f32,
    /// Gloss, from 0 (matte) to 1 (polished).
    pub gloss: f32,
    /// How metallic the surface is, from 0 to 1.
    pub metal: f32,
    /// A texture that multiplies gloss and metal, in the channels that `packing` gives.
    pub finish_map: Option<TextureMap>,
    /// Which channels hold gloss and metal.
    pub packing: Packing,
    /// τ: 0 for most surfaces, about 0.5 for cloth and leaves, and at most 10.
    pub translucency: f32,
    /// A texture that multiplies τ before it is limited to 10, and the channel that does so.
    pub translucency_map: Option<(TextureMap, Channel)>,
    /// Emitted light: linear red, green and blue, in scene units before exposure.
    pub emission: Vec3,
    /// A texture that multiplies the emission.
    pub emission_map: Option<TextureMap>,
    /// Blood: a colour to add, and in alpha the share of the albedo that is left.
    pub decal_map: Option<TextureMap>,
    /// How far the blood decal is blended in, from 0.
    pub blood_amount: f32,
    /// What alpha does.
    pub alpha: Alpha,
    /// Whether back faces are drawn too, with their normals turned round.
    pub two_sided: bool,
    /// The game's files that the material was made from, if any.
    pub source: Option<Arc<MaterialSource>>,
}

/// The names of the game's files behind a [`Material`], without folders and extensions.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct MaterialSource {
    /// The model that wears the material.
    pub model: String,
    /// The material's definition.
    pub material: String,
    /// The textures that are drawn.
    pub textures: Vec<String>,
    /// The textures that would be drawn, but are absent or cannot be read.
    pub missing_textures: Vec<String>,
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
            packing: Packing::Plain,
            translucency: 0.0,
            translucency_map: None,
            emission: Vec3::ZERO,
            emission_map: None,
            decal_map: None,
            blood_amount: 0.0,
            alpha: Alpha::Opaque,
            two_sided: false,
            source: None,
        }
    }
}

impl Material {
    /// With a game material's alpha reference, albedo multiplier and blood amount.
    pub fn bound(self, binding: &Binding) -> Self {
        let alpha = binding
            .alpha_reference()
            .filter(|_| self.alpha != Alpha::Blend)
            .map_or(self.alpha, Alpha::Test);
        let albedo = self.albedo * binding.albedo_multiplier().extend(1.0);
        Self { albedo, alpha, blood_amount: binding.blood_amount(), ..self }
    }

    /// The material's albedo, normal, finish, emission, decal and translucency maps.
    pub fn maps(&self) -> [Option<&TextureMap>; 6] {
        [
            self.albedo_map.as_ref(),
            self.normal_map.as_ref(),
            self.finish_map.as_ref(),
            self.emission_map.as_ref(),
            self.decal_map.as_ref(),
            self.translucency_map.as_ref().map(|(map, _)| map),
        ]
    }
}

/// The channel of a texture that holds a mask. Its number is its place in a texel.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Channel {
    /// The first channel.
    Red = 0,
    /// The last channel.
    Alpha = 3,
}

/// Where a material's maps keep gloss and metal.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Packing {
    /// In the finish map's red and green.
    Plain,
    /// As in the games: in the normal map's blue, and the finish map's red.
    Game,
}

/// What a material's alpha does.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Alpha {
    /// Alpha is ignored.
    Opaque,
    /// The surface has holes where alpha is below this.
    Test(f32),
    /// The surface is laid over what is behind it by the forward pass. It casts no shadow and
    /// receives none.
    Blend,
}

/// A texture as one material uses it.
#[derive(Debug, Clone)]
pub struct TextureMap {
    /// The texture that is sampled.
    pub texture: Arc<Texture>,
    /// From the mesh's UV to the picture, whose top left is (0, 0) and bottom right (1, 1).
    pub transform: Affine2,
    /// What lies past the picture's edges, along U and along V.
    pub wrap: [Wrap; 2],
}

impl TextureMap {
    /// Tiled by a row of `FC_TextureTilingScale`, such as [`Binding::tiling_of`] gives.
    pub fn tiled(self, [u, v, u_offset, v_offset]: [f32; 4]) -> Self {
        let transform = Affine2::from_scale_angle_translation(
            Vec2::new(u, v),
            0.0,
            Vec2::new(u_offset, v_offset),
        );
        Self { transform, ..self }
    }
}

impl From<Arc<Texture>> for TextureMap {
    /// The whole texture, repeating.
    fn from(texture: Arc<Texture>) -> Self {
        Self { texture, transform: Affine2::IDENTITY, wrap: [Wrap::Repeat; 2] }
    }
}

/// What lies past a texture's edge.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Wrap {
    /// The texture repeats.
    Repeat,
    /// The texture repeats as its mirror image.
    Mirror,
    /// The texels at the texture's edge go on for ever.
    Clamp,
}
