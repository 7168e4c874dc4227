//! Putting textures on loaded models, each as sharp as its nearest use needs.

use std::{collections::HashMap, path::Path, sync::Arc};

use soulslight_edit::Result;
use soulslight_engine::Profile;
use soulslight_formats::file_stem;
use soulslight_scene::{Material, MaterialSource};

use super::{
    Loader, Parts,
    levels::Level,
    loader::LoadedModel,
    model::Piece,
    parts::TexturedModel,
    surfaces::{BoundMaterial, TextureRequest},
    textures::{Name, Need, name_of},
};

/// A texture that many models share is looked for beside the first few of them.
const MOST_PACKAGES: usize = 16;

impl Loader {
    /// No texture is larger than `max_edge` texels each way.
    pub(super) fn load_textures(
        &self,
        models: Vec<LoadedModel>,
        profile: &Profile,
        max_edge: f32,
    ) -> Result<Parts> {
        let textures = self.textures(&needs(&models, max_edge))?;
        let find = |wanted: &TextureRequest| textures.get(&name_of(wanted)).cloned();
        let material = |model: &Path, (piece, surface): (Piece, Arc<BoundMaterial>)| {
            let names = |is_found: bool| {
                let wanted = surface.textures.iter().flatten();
                let wanted = wanted.filter(|wanted| find(wanted).is_some() == is_found);
                wanted.map(|wanted| file_stem(&wanted.path).to_owned()).collect()
            };
            let source = Some(Arc::new(MaterialSource {
                model: file_stem(&model.to_string_lossy()).to_lowercase(),
                material: surface.name.clone(),
                textures: names(true),
                missing_textures: names(false),
            }));
            Arc::new(Material { source, ..surface.material(piece.two_sided, profile, find) })
        };
        let textured = |LoadedModel { path, bounds, places, levels, pieces, .. }| TexturedModel {
            materials: pieces.into_iter().map(|piece| Some(material(&path, piece?))).collect(),
            path,
            bounds,
            levels,
            places: places
                .into_iter()
                .map(|(at, request)| (at, Level::within(request.max_error)))
                .collect(),
        };
        Ok(Parts(models.into_iter().map(textured).collect()))
    }
}

fn needs(models: &[LoadedModel], max_edge: f32) -> HashMap<Name, Need> {
    let mut needs: HashMap<Name, Need> = HashMap::new();
    for LoadedModel { places, pieces, packages, .. } in models {
        let texels_per_metre =
            places.iter().map(|place| place.1.texels_per_metre).fold(0.0, f32::max);
        for (piece, surface) in pieces.iter().flatten() {
            for wanted in surface.textures.iter().flatten() {
                // Twice what one sample a pixel needs, since a still takes a sharper level.
                let texels = 2.0 * texels_per_metre * piece.metres_per_uv
                    / wanted.tiling[0].abs().min(wanted.tiling[1].abs());
                let edge = (texels.min(max_edge).clamp(4.0, 16384.0) as u32).next_power_of_two();
                let need = needs.entry(name_of(wanted)).or_default();
                need.edge = need.edge.max(edge);
                need.owner =
                    wanted.path.rsplit(['\\', '/']).nth(2).unwrap_or_default().to_lowercase();
                if need.packages.len() < MOST_PACKAGES {
                    need.packages.extend(packages.iter().cloned());
                }
            }
        }
    }
    needs
}
