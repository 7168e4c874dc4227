//! The lights of a map's effects: those that its layout places, and those attached to its parts.

use std::collections::{BTreeSet, HashMap};

use glam::Affine3A;
use rayon::prelude::*;
use soulslight_edit::{Result, Warning, WarningKind, in_parallel};
use soulslight_engine::Light;
use soulslight_formats::{file_stem, param::Attachment};
use soulslight_game::effect_table;

use super::{
    Loader, Map, Placement,
    dummies::{self, Dummy},
    effect_library::EffectLibrary,
    layout::matrix,
    model::ModelFile,
};
use crate::progress::Ticker;

/// Parts, dummies and lights multiply, so small files could fill the memory. Stormveil has about
/// 400.
const MAX_ATTACHED: usize = 1 << 16;

/// A light that an effect adds to a map.
#[derive(Debug, Clone)]
pub struct EffectLight {
    /// The light, in the world.
    pub light: Light,
    /// The id of the effect that is placed or attached.
    pub effect: i32,
    /// The name of the region that places the effect, or of the part that it is attached to.
    pub owner: String,
    /// The id of the part's dummy, if the effect is attached.
    pub dummy: Option<i32>,
}

impl EffectLight {
    /// What messages call the light, such as `effect 830030 on dummy 200 of AEG027_115_1000`.
    pub fn name(&self) -> String {
        let Self { effect, owner, .. } = self;
        match self.dummy {
            Some(dummy) => format!("effect {effect} on dummy {dummy} of {owner}"),
            None => format!("effect {effect} at {owner}"),
        }
    }
}

impl Loader {
    /// The lights of `map`'s placed effects, and then of its attached ones.
    pub fn effect_lights(
        &self,
        map: &Map,
        warnings: &mut Vec<Warning>,
    ) -> Result<Vec<EffectLight>> {
        let mut library = EffectLibrary::new(self, map.name);
        let mut lights = Vec::new();
        for placed in &map.effects {
            let transform = matrix(placed.position, placed.rotation.map(f32::to_radians), [1.0; 3]);
            lights.extend(library.lights(placed.id).iter().map(|light| EffectLight {
                light: light.moved(&transform),
                effect: placed.id,
                owner: placed.name.clone(),
                dummy: None,
            }));
        }

        // A model is opened only if one of its effects has a light.
        let mut attached = self.attachments(map, warnings);
        attached.retain(|(_, it)| !library.lights(it.effect).is_empty());
        let models = self.dummies_of(attached.iter().map(|(part, _)| &*part.model).collect())?;
        let most = lights.len() + MAX_ATTACHED;
        for (part, Attachment { effect, dummy: id }) in attached {
            for dummy in models[&*part.model].iter().filter(|dummy| dummy.id == id) {
                let transform = part.transform * dummy.transform;
                let own = library.lights(effect).iter().filter(|_| transform.is_finite());
                lights.extend(own.map(|light| EffectLight {
                    light: carried(light, &transform),
                    effect,
                    owner: part.name.clone(),
                    dummy: Some(id),
                }));
                if lights.len() > most {
                    lights.truncate(most);
                    let message = format!("only {MAX_ATTACHED} attached lights are kept");
                    warnings.push(Warning::new(WarningKind::Overflow, message));
                    return Ok(lights);
                }
            }
        }
        Ok(lights)
    }

    /// The effects that the game's table gives the parts. It is read only if a part names a row.
    fn attachments<'a>(
        &self,
        map: &'a Map,
        warnings: &mut Vec<Warning>,
    ) -> Vec<(&'a Placement, Attachment)> {
        if map.placements.iter().all(|part| part.effect_row.is_none()) {
            return Vec::new();
        }
        let table = effect_table(&self.folder, map.profile, warnings).unwrap_or_else(|error| {
            let message = format!("the lights of torches and candles are left out: {error}");
            warnings.push(Warning::new(WarningKind::MissingFiles, message));
            Default::default()
        });
        let of_part = |part: &'a Placement| {
            let row = part.effect_row.and_then(|row| table.rows.get(&row));
            row.into_iter().flatten().filter(|it| it.dummy > 0).map(move |&it| (part, it))
        };
        map.placements.iter().flat_map(of_part).collect()
    }

    /// The dummies of each of `models`. One that cannot be read has none.
    fn dummies_of<'a>(&self, models: BTreeSet<&'a str>) -> Result<HashMap<&'a str, Vec<Dummy>>> {
        let ticker = Ticker::new(&self.progress, "effects", models.len());
        let read = |model: &str| {
            let opened = self.folder.find(model).map(|path| Ok((ModelFile::open(&path)?, path)));
            let (file, path) = self.missing.load("model", file_stem(model), opened)?;
            self.missing.load("dummy list", file_stem(model), Some(dummies::read(&file, &path)))
        };
        in_parallel(Vec::from_iter(models).into_par_iter().with_max_len(1), |model| {
            ticker.item(|| (model, read(model).unwrap_or_default()))
        })
    }
}

/// A scale in `transform` moves the light, but changes neither its radius nor its cone.
fn carried(light: &Light, transform: &Affine3A) -> Light {
    let turn = dummies::facing(transform.z_axis.into(), transform.y_axis.into());
    Light { position: transform.transform_point3(light.position), ..light.moved(&turn) }
}
