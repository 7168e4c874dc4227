//! From glTF's metal and roughness to the games' surfaces.

use std::sync::Arc;

use glam::{Affine2, Vec3, Vec4};
use soulslight_scene::{Alpha, Map, Material, Wrap};

use super::{
    Object, Result, Source,
    images::{Role, Textures},
};

/// The brightest emission: the largest half float, as in the games' targets.
const MAX_EMISSION: f32 = 65504.0;

/// The games' gloss for a glTF roughness.
pub(super) fn gloss(roughness: f32) -> f32 {
    ((1.0 - roughness) / 0.95).powi(2).clamp(0.0, 1.0)
}

/// A material whose images are not yet decoded.
pub(super) struct Surface {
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

impl Surface {
    /// Material `index`, or glTF's default material.
    pub fn new(source: &Source, root: &Object, index: Option<usize>) -> Result<Self> {
        let material = index.map_or(Ok(Object::empty()), |index| root.item("materials", index))?;
        let fraction = |path, default: f32| Ok(material.or(path, default)?.clamp(0.0, 1.0));
        // Of the older specular model, the diffuse colour carries over, as a matte non-metal.
        let older = "extensions.KHR_materials_pbrSpecularGlossiness";
        let (color, default_metal) = match material.find("pbrMetallicRoughness") {
            None if material.find(older).is_some() => (format!("{older}.diffuse"), 0.0),
            _ => ("pbrMetallicRoughness.baseColor".into(), 1.0),
        };
        let albedo = Vec4::from(material.or(&format!("{color}Factor"), [1.0; 4])?);
        let roughness = fraction("pbrMetallicRoughness.roughnessFactor", 1.0)?;
        let metal = fraction("pbrMetallicRoughness.metallicFactor", default_metal)?;
        let emission = Vec3::from(material.or("emissiveFactor", [0.0; 3])?);
        let strength = "extensions.KHR_materials_emissive_strength.emissiveStrength";
        let strength = material.or(strength, 1f32)?.clamp(0.0, MAX_EMISSION);
        let translucency =
            "extensions.KHR_materials_diffuse_transmission.diffuseTransmissionFactor";
        let factors = Material {
            albedo: albedo.clamp(Vec4::ZERO, Vec4::ONE),
            normal_scale: material.or("normalTexture.scale", 1f32)?.clamp(-1e3, 1e3),
            gloss: gloss(roughness),
            metal,
            translucency: fraction(translucency, 0.0)?,
            emission: emission
                .map(|part| (part.clamp(0.0, MAX_EMISSION) * strength).min(MAX_EMISSION)),
            alpha: match material.or("alphaMode", "OPAQUE")? {
                "MASK" => Alpha::Test(material.or("alphaCutoff", 0.5)?),
                "BLEND" => Alpha::Blend,
                _ => Alpha::Opaque,
            },
            two_sided: material.or("doubleSided", false)?,
            ..Material::default()
        };
        let slot = |path: &str, role| Slot::new(source, &material, path, role);
        let finish = Role::Finish([roughness, metal].map(f32::to_bits));
        let slots = [
            slot(&format!("{color}Texture"), Role::Color)?,
            slot("normalTexture", Role::Normal)?,
            slot("pbrMetallicRoughness.metallicRoughnessTexture", finish)?,
            slot("emissiveTexture", Role::Color)?,
        ];
        let surface = Self { factors, slots };
        if let Some(set) = surface.uv_set()
            && surface.slots.iter().flatten().any(|slot| slot.uv_set != set)
        {
            source
                .warn(format!("{material}: its maps use several UV sets; all get TEXCOORD_{set}"));
        }
        Ok(surface)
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
                Some(Map { texture: textures.get(image, role)?, transform, wrap })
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
    fn new(source: &Source, material: &Object, path: &str, role: Role) -> Result<Option<Self>> {
        let Some(info) = material.part(path) else { return Ok(None) };
        let texture = info.require("index", "textures")?;
        let webp = texture.follow("extensions.EXT_texture_webp.source", "images")?;
        let Some(image) = texture.follow("source", "images")?.or(webp) else {
            source.warn(format!("{texture}: it has no PNG, JPEG or WebP image, so it is left out"));
            return Ok(None);
        };
        let sampler = texture.follow("sampler", "samplers")?.unwrap_or_else(Object::empty);
        let wrap = [sampler.get("wrapS")?, sampler.get("wrapT")?].map(|code| match code {
            Some(33071) => Wrap::Clamp,
            Some(33648) => Wrap::Mirror,
            _ => Wrap::Repeat,
        });
        let moved = info.part("extensions.KHR_texture_transform").unwrap_or_else(Object::empty);
        let transform = Affine2::from_scale_angle_translation(
            moved.or("scale", [1.0; 2])?.into(),
            // Counter-clockwise in the picture, where V runs down.
            -moved.or("rotation", 0f32)?,
            moved.or("offset", [0.0; 2])?.into(),
        );
        if !transform.is_finite() {
            return Err(material.invalid(format!("the transform of {path} is not finite")));
        }
        let uv_set = moved.or("texCoord", info.or("texCoord", 0)?)?;
        Ok(Some(Self { image: image.index, role, uv_set, transform, wrap }))
    }
}
