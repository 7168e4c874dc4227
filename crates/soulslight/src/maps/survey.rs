//! Finding the parts that walls hide, before their models are read.
//!
//! The parts that look large are read and drawn in rounds, the largest first, and each round
//! passes over those that the rounds before it have hidden.

use std::sync::Arc;

use rayon::prelude::*;
use soulslight_cpu::Occluders;
use soulslight_engine::View;
use soulslight_scene::{Material, Scene};

use super::{
    levels::Level,
    loader::{Candidate, Loaded},
};

/// A part whose radius is less than this share of the screen's height hides too little to be drawn.
const LEAST_SIZE: f32 = 0.15;
/// The parts in the first round. Each round has twice those of the last.
const FIRST_ROUND: usize = 8;

/// Takes from `candidates` the places that neither show in `view` nor cast a shadow. `load` reads
/// one that may hide others.
pub(super) fn drop_hidden(
    candidates: &mut [Candidate],
    view: &View,
    load: impl Fn(&mut Candidate) + Sync,
) {
    let mut large = Vec::new();
    for (model, Candidate { places, .. }) in candidates.iter().enumerate() {
        let places = places.iter().filter(|place| place.1.size > LEAST_SIZE * view.size[1] as f32);
        large.extend(places.map(|&(transform, demand)| (model, transform, demand)));
    }
    large.sort_by(|a, b| b.2.size.total_cmp(&a.2.size));

    let materials =
        [false, true].map(|two_sided| Arc::new(Material { two_sided, ..Material::default() }));
    let (mut occluders, mut large) = (Occluders::new(view), large.into_iter());
    for count in (0..).map(|round| FIRST_ROUND << round) {
        let showing = large
            .by_ref()
            .filter(|(model, transform, _)| !occluders.hide(&candidates[*model].bounds, transform));
        let mut round = vec![Vec::new(); candidates.len()];
        showing
            .take(count)
            .for_each(|(model, transform, demand)| round[model].push((transform, demand)));
        let jobs = Vec::from_iter(candidates.iter_mut().zip(round).filter(|job| !job.1.is_empty()));
        if jobs.is_empty() {
            break;
        }
        let instances =
            jobs.into_par_iter().with_max_len(1).flat_map_iter(|(candidate, places)| {
                load(candidate);
                let mut scene = Scene::default();
                for (transform, demand) in places {
                    let Some(Loaded { levels, pieces, .. }) = &mut candidate.loaded else { break };
                    for (mesh, piece) in levels.at(Level::within(demand.grain)).iter().zip(&*pieces)
                    {
                        if let Some((piece, _)) = piece.as_ref().filter(|piece| piece.1.is_solid())
                        {
                            scene.add(mesh, &materials[usize::from(piece.two_sided)], transform);
                        }
                    }
                }
                scene.instances
            });
        occluders.add(&Scene { instances: instances.collect() });
    }
    candidates.par_iter_mut().for_each(|Candidate { bounds, places, .. }| {
        places.retain(|(transform, demand)| demand.casts || !occluders.hide(bounds, transform));
    });
}
