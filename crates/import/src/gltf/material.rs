//! From glTF's metal and roughness to the games' surfaces.

use std::sync::Arc;

use glam::{Affine2, Vec3, Vec4};
use gltf_json::{
    self as json, Index,
    extensions::texture::TextureTransform,
    material::{AlphaMode, NormalTexture},
    texture::{Info, WrappingMode},
    validation::Checked::Valid,
};
use soulslight_scene::{Alpha, Material, TextureMap, Wrap};

use super::{
    Assets, Item, Result,
    images::{Role, Textures, gloss},
};

/// The brightest emission: the largest half float, as in the games' targets.
const MAX_EMISSION: f32 = 65504.0;

/// A material whose images are not yet decoded.
pub(super) struct MaterialRecipe {
    factors: Material,
    /// Albedo, normal, finish and emission.
    slots: [Option<Slot>; 4],
}

/// A map whose image is not yet decoded.
struct Slot {
    image: usize,
    role: Role,
    uv_set: u32,
    transform: Affine2,
    wrap: [Wrap; 2],
}

impl MaterialRecipe {
    /// Material `index`, or glTF's default material.
    pub fn new(assets: &Assets, index: Option<Index<json::Material>>) -> Result<Self> {
        let default = json::Material::default();
        let material = index.map_or(Ok(Item::root(&default)), |it| assets.materials.get(it))?;
        let extensions = material.extensions.clone().unwrap_or_default();
        let mut pbr = material.pbr_metallic_roughness.clone();
        // Of the older specular model, the diffuse colour carries over, as a matte non-metal.
        if let Some(older) = extensions.pbr_specular_glossiness {
            pbr.base_color_factor.0 = older.diffuse_factor.0;
            pbr.base_color_texture = older.diffuse_texture;
            pbr.metallic_factor.0 = 0.0;
        }
        let roughness = pbr.roughness_factor.0.clamp(0.0, 1.0);
        let metal = pbr.metallic_factor.0.clamp(0.0, 1.0);
        let strength = extensions.emissive_strength.map_or(1.0, |it| it.emissive_strength.0);
        let bounded = |emission: f32| emission.clamp(0.0, MAX_EMISSION);
        let key = "diffuseTransmissionFactor";
        let transmission = extensions.others.get("KHR_materials_diffuse_transmission");
        let translucency = material.decode(key, transmission.and_then(|it| it.get(key)))?;
        let normal = material.normal_texture.as_ref();
        let factors = Material {
            albedo: Vec4::from(pbr.base_color_factor.0).clamp(Vec4::ZERO, Vec4::ONE),
            normal_scale: normal.map_or(1.0, |it| it.scale.clamp(-1e3, 1e3)),
            gloss: gloss(roughness),
            metal,
            translucency: translucency.unwrap_or(0f32).clamp(0.0, 1.0),
            emission: Vec3::from(material.emissive_factor.0)
                .map(|part| bounded(bounded(part) * bounded(strength))),
            alpha: match material.alpha_mode {
                Valid(AlphaMode::Mask) => Alpha::Test(material.alpha_cutoff.unwrap_or_default().0),
                Valid(AlphaMode::Blend) => Alpha::Blend,
                _ => Alpha::Opaque,
            },
            two_sided: material.double_sided,
            ..Material::default()
        };
        let slot = |info: &Option<Info>, role| {
            let Some(Info { index, tex_coord, extensions, .. }) = info else { return Ok(None) };
            let moved = extensions.as_ref().and_then(|it| it.texture_transform.clone());
            Slot::new(assets, &material, *index, *tex_coord, moved, role)
        };
        // The crate types the transform of every map but this one.
        let normal_slot = |NormalTexture { index, tex_coord, extensions, .. }: &NormalTexture| {
            let key = "KHR_texture_transform";
            let moved = material.decode(key, extensions.as_ref().and_then(|it| it.others.get(key)));
            Slot::new(assets, &material, *index, *tex_coord, moved?, Role::Normal)
        };
        let finish = Role::Finish([roughness, metal].map(f32::to_bits));
        let slots = [
            slot(&pbr.base_color_texture, Role::Color)?,
            normal.map_or(Ok(None), normal_slot)?,
            slot(&pbr.metallic_roughness_texture, finish)?,
            slot(&material.emissive_texture, Role::Color)?,
        ];
        let recipe = Self { factors, slots };
        if let Some(set) = recipe.uv_set()
            && recipe.slots.iter().flatten().any(|slot| slot.uv_set != set)
        {
            assets
                .warn(format!("{material}: its maps use several UV sets; all get TEXCOORD_{set}"));
        }
        Ok(recipe)
    }

    /// The UV set of its first map.
    pub fn uv_set(&self) -> Option<u32> {
        self.slots.iter().flatten().next().map(|slot| slot.uv_set)
    }

    pub fn images(&self) -> impl Iterator<Item = (usize, Role)> {
        self.slots.iter().flatten().map(|slot| (slot.image, slot.role))
    }

    pub fn material(&self, textures: &Textures) -> Arc<Material> {
        let [albedo_map, normal_map, finish_map, emission_map] =
            self.slots.each_ref().map(|slot| {
                let &Slot { image, role, transform, wrap, .. } = slot.as_ref()?;
                Some(TextureMap { texture: textures.get(image, role)?, transform, wrap })
            });
        let mut factors = self.factors.clone();
        if finish_map.is_some() {
            // Both are baked into the map.
            (factors.gloss, factors.metal) = (1.0, 1.0);
        }
        Arc::new(Material { albedo_map, normal_map, finish_map, emission_map, ..factors })
    }
}

impl Slot {
    fn new(
        assets: &Assets,
        material: &Item<json::Material>,
        texture: Index<json::Texture>,
        uv_set: u32,
        moved: Option<TextureTransform>,
        role: Role,
    ) -> Result<Option<Self>> {
        let texture = material.follow(&assets.textures, texture)?;
        let webp = texture.extensions.as_ref().and_then(|it| it.others.get("EXT_texture_webp"));
        let webp = texture.decode("source", webp.and_then(|it| it.get("source")))?;
        // The crate marks a missing source with the largest index.
        let plain = Some(texture.source.value()).filter(|&it| it != u32::MAX as usize);
        let Some(image) = plain.or(webp) else {
            assets.warn(format!("{texture}: it has no PNG, JPEG or WebP image, so it is left out"));
            return Ok(None);
        };
        if image >= assets.images.count() {
            return Err(texture.invalid(format!("there is no image {image}")));
        }
        let sampler = texture.sampler.map(|it| texture.follow(&assets.samplers, it)).transpose()?;
        let modes = sampler.map(|it| [it.wrap_s, it.wrap_t]).unwrap_or_default();
        let wrap = modes.map(|mode| match mode {
            Valid(WrappingMode::ClampToEdge) => Wrap::Clamp,
            Valid(WrappingMode::MirroredRepeat) => Wrap::Mirror,
            _ => Wrap::Repeat,
        });
        let TextureTransform { scale, rotation, offset, tex_coord, .. } = moved.unwrap_or_default();
        // Counter-clockwise in the picture, where V runs down.
        let transform =
            Affine2::from_scale_angle_translation(scale.0.into(), -rotation.0, offset.0.into());
        if !transform.is_finite() {
            return Err(texture.invalid("its transform is not finite"));
        }
        Ok(Some(Self { image, role, uv_set: tex_coord.unwrap_or(uv_set), transform, wrap }))
    }
}
