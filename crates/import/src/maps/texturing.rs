//! Putting textures on loaded models, each as sharp as its nearest use needs.

use std::{collections::HashMap, sync::Arc};

use soulslight_edit::Result;
use soulslight_engine::Profile;

use super::{
    Loader, Parts,
    levels::Level,
    loader::LoadedModel,
    model::Piece,
    parts::TexturedModel,
    surfaces::BoundMaterial,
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
        let material = |(piece, surface): (Piece, Arc<BoundMaterial>)| {
            Arc::new(surface.material(piece.two_sided, profile, |wanted| {
                textures.get(&name_of(wanted)).cloned()
            }))
        };
        let textured = |LoadedModel { path, bounds, places, levels, pieces, .. }| TexturedModel {
            path,
            bounds,
            levels,
            materials: pieces.into_iter().map(|piece| piece.map(material)).collect(),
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
                need.area =
                    wanted.path.rsplit(['\\', '/']).nth(2).unwrap_or_default().to_lowercase();
                if need.packages.len() < MOST_PACKAGES {
                    need.packages.extend(packages.iter().cloned());
                }
            }
        }
    }
    needs
}
