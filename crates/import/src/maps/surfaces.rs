//! From a game material to one that can be drawn: its base layer, through constant binding.

use std::sync::Arc;

use glam::{Vec3, Vec4};
use soulslight_engine::{
    Profile,
    binding::{Binding, Inputs, ModelTexture, bind},
};
use soulslight_formats::{
    file_stem,
    material::{Definition, Format, Value},
};
use soulslight_game::materials::{MaterialLibrary, ModelMaterial};
use soulslight_scene::{Alpha, Channel, Encoding, Material, Packing, Texture, TextureMap};

use super::missing::Missing;

/// sRGB 128, which an empty albedo slot is thought to be.
const MID_GREY: f32 = 0.216;

/// For albedo, normal, metal and emission: the words in a slot's name, and how it is stored.
const ROLES: [(&[&str], Encoding); 4] = [
    (&["AlbedoMap", "g_DiffuseTexture"], Encoding::Srgb),
    (&["NormalMap", "g_BumpmapTexture"], Encoding::Linear),
    (&["MetallicMap", "ReflectanceMap"], Encoding::Linear),
    (&["EmissiveMap"], Encoding::Srgb),
];

/// Where a translucent material has its τ: the word in the slot's name, the channel of that
/// texture, and the factor on it.
fn translucency(definition: &Definition) -> Option<(&'static str, Channel, f32)> {
    let family = definition.family();
    if family.starts_with("M[Translucency]") {
        let factor = definition.parameters.iter().find(|it| it.name.ends_with("_float_0"))?;
        Some(("NormalMap", Channel::Alpha, *factor.value.to_floats().first()?))
    } else {
        family.contains("_Translucency").then_some(("Mask1Map", Channel::Red, 1.0))
    }
}

/// A texture that a surface wants.
#[derive(Debug, Clone)]
pub(super) struct TextureRequest {
    pub path: String,
    pub encoding: Encoding,
    /// Its row of `FC_TextureTilingScale`.
    pub tiling: [f32; 4],
}

/// A material that lacks only its textures.
#[derive(Debug, Clone)]
pub(super) struct BoundMaterial {
    pub name: String,
    binding: Binding,
    blended: bool,
    /// The channel of the last texture that holds τ, and the factor on it.
    translucency: Option<(Channel, f32)>,
    /// In the order of [`ROLES`], and then the one that holds τ.
    pub textures: [Option<TextureRequest>; 5],
}

impl BoundMaterial {
    /// `None` for a shadow's stand-in, which is never drawn.
    pub fn new(
        material: &ModelMaterial,
        library: &MaterialLibrary,
        profile: &Profile,
        missing: &Missing,
    ) -> Option<Self> {
        let name = file_stem(&material.definition);
        if name.eq_ignore_ascii_case("M[Shadow]") {
            return None;
        }
        let file = missing.load("material", name, library.find(&material.definition).transpose());
        let definition =
            file.as_ref().and_then(|file| missing.load("material", name, Some(file.definition())));
        let mut definition =
            definition.unwrap_or_else(|| Definition::new(Format::Matbin, Vec::new()));
        // A path in the model wins, and its slots count even where the definition is missing.
        for (binding, path) in material.textures.iter().filter(|texture| texture.0.has_path) {
            match definition.textures.iter_mut().find(|slot| slot.name.decode() == binding.name) {
                Some(slot) => slot.path = path.as_str().into(),
                None => definition.textures.push(soulslight_formats::material::TextureSlot {
                    name: binding.name.as_str().into(),
                    path: path.as_str().into(),
                    scale: None,
                }),
            }
        }

        let family = definition.family();
        let model: Vec<ModelTexture> = material.textures.iter().map(|it| it.0.clone()).collect();
        let metaparam = library
            .metaparam(&family)
            .transpose()
            .and_then(|found| missing.load("metaparam", &family, Some(found)));
        let alone = Inputs { model: &model, ..Inputs::new(profile, &definition) };
        let binding = bind(&Inputs { metaparam: metaparam.as_deref(), ..alone })
            .or_else(|_| bind(&alone))
            .unwrap_or_default();

        let is_layered = ["Mb2", "Mb4", "GSBlendMap"].iter().any(|word| family.contains(word));
        let request = |(words, encoding): (&[&str], Encoding)| {
            let of_role = || {
                definition.textures.iter().filter(|slot| {
                    !slot.path.is_empty()
                        && words.iter().any(|word| slot.name.decode().contains(word))
                })
            };
            // Layer 0 of those families is an overlay, and layer 1 the base.
            let slot = of_role()
                .find(|slot| is_layered && slot.name.ends_with("Map_1"))
                // Characters and equipment lay shared details, such as fur, over their own.
                .or_else(|| of_role().find(|slot| !is_shared_detail(&slot.path.decode())))
                .or_else(|| of_role().next())?;
            Some(TextureRequest {
                path: slot.path.to_string(),
                encoding,
                tiling: binding.tiling_of(&slot.name.decode()),
            })
        };
        let [albedo, normal, metal, emission] = ROLES.map(request);
        let translucency = translucency(&definition);
        let mask = translucency.and_then(|(word, ..)| request((&[word], Encoding::Linear)));
        let textures = [albedo, normal, metal, emission, mask];
        let translucency = translucency.map(|(_, channel, factor)| (channel, factor.max(0.0)));
        let blended = definition.get("g_BlendMode") == Some(Value::ints(&[2]))
            || definition.get("g_GX_bMeshDecal") == Some(Value::Bool(true));
        Some(Self { name: name.into(), binding, blended, translucency, textures })
    }

    /// With whichever of its textures `find` has, and neutral values for the rest.
    pub fn material(
        &self,
        two_sided: bool,
        profile: &Profile,
        find: impl Fn(&TextureRequest) -> Option<Arc<Texture>>,
    ) -> Material {
        let map = |wanted: &Option<TextureRequest>| {
            Some(TextureMap::from(find(wanted.as_ref()?)?).tiled(wanted.as_ref()?.tiling))
        };
        let [albedo_map, normal_map, finish_map, emission_map, mask] =
            self.textures.each_ref().map(map);
        let translucent = mask.zip(self.translucency);
        // Without its picture, a decal or a pane would be a grey sheet over what matters.
        let grey = Vec3::splat(MID_GREY).extend(if self.blended { 0.0 } else { 1.0 });
        Material {
            albedo: if albedo_map.is_some() { Vec4::ONE } else { grey },
            gloss: if normal_map.is_some() { 1.0 } else { 0.2 },
            metal: f32::from(finish_map.is_some()),
            emission: Vec3::splat(f32::from(emission_map.is_some()) / profile.exposure),
            alpha: if self.blended { Alpha::Blend } else { Alpha::Opaque },
            packing: Packing::Game,
            translucency: translucent.as_ref().map_or(0.0, |(_, (_, factor))| *factor),
            translucency_map: translucent.map(|(mask, (channel, _))| (mask, channel)),
            albedo_map,
            normal_map,
            finish_map,
            emission_map,
            two_sided,
            ..Material::default()
        }
        .bound(&self.binding)
    }
}

fn is_shared_detail(path: &str) -> bool {
    file_stem(path).get(..3).is_some_and(|start| start.eq_ignore_ascii_case("aat"))
}
