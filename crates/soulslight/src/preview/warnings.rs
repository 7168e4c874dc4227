//! What the user should know about a frame.

use soulslight_edit::{
    Diff, Finding, Problem, Warning, WarningKind, breaking_problem, words::name_lights,
};
use soulslight_engine::{LightSet, MAX_RECORDS, shadow::Atlas};
use soulslight_import::Lighting;
use soulslight_scene::FramePlan;

use super::Baked;

/// About the edits that the picture does not show, and about light that is there twice.
pub(super) fn of_baking(lighting: &Lighting, baked: Baked) -> Vec<Warning> {
    let findings = Diff::new(&lighting.shipped, &lighting.bank).baking_findings();
    let of = |problems: &[Problem]| {
        let found = findings.iter().filter(|it| problems.contains(&it.problem));
        let mut lights = Vec::from_iter(found.flat_map(|it| it.lights.iter().copied()));
        lights.sort_unstable();
        Some(lights).filter(|lights| !lights.is_empty())
    };
    let edited = of(&[Problem::BakedChanged, Problem::NeverBaked])
        .map(|it| format!("the edit of {}", name_lights(&it)));
    let removed = of(&[Problem::BakedRemoved])
        .map(|it| format!("the removal of the game's {}", name_lights(&it)));
    let unseen = Vec::from_iter(edited.into_iter().chain(removed)).join(" and ");
    let unseen = (!unseen.is_empty()).then(|| {
        Warning::new(
            WarningKind::EditNotShown,
            format!("not shown, since the game keeps its baked light: {unseen}"),
        )
    });
    let twice = of(&[Problem::BakedTwice]).map(|lights| {
        let message = "drawn twice, as in the game: live, and as it was baked";
        Warning::new(WarningKind::Problem(Problem::BakedTwice), message).about(lights)
    });
    match baked {
        Baked::On => unseen.into_iter().chain(twice).collect(),
        Baked::Edited if !findings.is_empty() => {
            let message = "baked light is shown as edited, which the game will not show";
            vec![Warning::new(WarningKind::NotAsInGame, message)]
        }
        _ => Vec::new(),
    }
}

/// About the frame of `plan`, whose tile lists have this many `entries`.
pub(super) fn of_frame(plan: &FramePlan, entries: usize) -> Vec<Warning> {
    let overflow = |message: String| Warning::new(WarningKind::Overflow, message);
    let [listed, baked] = [LightSet::Listed, LightSet::Baked].map(|set| plan.records(set));
    let mut warnings = Vec::new();
    for (records, kind) in [(listed, "lights"), (baked, "baked lights")] {
        let count = records.crowded_out;
        warnings.extend((count > 0).then(|| {
            let room = format!("the largest {MAX_RECORDS} points and {MAX_RECORDS} spots");
            overflow(format!("{count} {kind} in view are left out: the buffers hold {room}"))
        }));
    }
    if [listed, baked].iter().all(|records| records.points.is_empty() && records.spots.is_empty()) {
        warnings.push(Warning::new(WarningKind::NoLight, "no light reaches this view"));
    }
    if !plan.world().scene.instances.iter().any(|it| it.may_show_in(&plan.frame().view)) {
        let message = "the picture is empty, since nothing that is drawn lies in this view";
        warnings.push(Warning::new(WarningKind::NoSurface, message));
    }
    let game = plan.frame().profile;
    let capacity = game.pool_capacity(plan.frame().view.tile_count());
    if entries > capacity {
        warnings.push(overflow(format!(
            "the tile lists hold {entries} entries, which would overflow {}'s pool of {capacity}; \
             the picture has them all",
            game.name
        )));
    }
    if !listed.unshadowed.is_empty() {
        let filled = format!(
            "larger lights have filled the atlas, which holds at most {}",
            Atlas::MAX_LIGHTS
        );
        let lights = listed.unshadowed.iter().map(|&index| index as usize).collect();
        warnings.push(overflow(format!("drawn with no shadow, since {filled}")).about(lights));
    }
    let mut drawn = Vec::from_iter(
        listed.point_lights.iter().chain(&listed.spot_lights).map(|&it| it as usize),
    );
    drawn.sort_unstable();
    let broken =
        drawn.into_iter().filter_map(|it| Some((breaking_problem(&plan.world().lights[it])?, it)));
    warnings.extend(
        Finding::grouped(broken).into_iter().map(|it| Warning::from(it.problem).about(it.lights)),
    );
    warnings
}
