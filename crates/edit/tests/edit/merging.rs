//! Random edits on two sides, of lights that their ids and names do not tell apart.

use fastrand::Rng;
use soulslight_edit::merge;
use soulslight_formats::btl::{Bank, Light, Version};

fn torch(x: f32, y: f32) -> Light {
    Light { name: "Torch".into(), position: [x, y, 0.0], ..Light::default() }
}

/// One light's fate on one side.
fn edited(light: &Light, rng: &mut Rng) -> Option<Light> {
    let mut light = light.clone();
    match rng.u8(..5) {
        0 => return None,
        1 => light.diffuse_color = [rng.u8(..255), 0, 0],
        2 => light.position[1] += 0.5 + rng.f32(),
        3 => light.position[0] += 200.0 * rng.f32() + 0.5,
        _ => (light.radius, light.name) = (rng.f32(), "Renamed".into()),
    }
    Some(light)
}

#[test]
fn merging_edits_of_different_lights_gives_both_edits() {
    let mut rng = Rng::with_seed(10);
    let bank = |lights| Bank::new(Version::ELDEN_RING, lights);
    let sorted = |lights: &[Light]| {
        let mut all = Vec::from_iter(lights.iter().map(|it| (it.fixed_bytes(), it.name.clone())));
        all.sort();
        all
    };
    for case in 0..2000 {
        let (spacing, id) = (rng.choice([0.1, 3.0, 50.0]).unwrap(), [rng.u8(..2); 16]);
        let base = Vec::from_iter(
            (0..rng.u8(1..12)).map(|n| Light { id, ..torch(spacing * f32::from(n), 0.0) }),
        );
        let (mut sides, mut expected) = ([Vec::new(), Vec::new()], Vec::new());
        for light in &base {
            let editor = rng.usize(..3);
            let new = if editor < 2 { edited(light, &mut rng) } else { Some(light.clone()) };
            for (side, lights) in sides.iter_mut().enumerate() {
                lights.extend(if side == editor { new.clone() } else { Some(light.clone()) });
            }
            expected.extend(new);
        }
        for lights in sides.iter_mut().filter(|_| case % 2 == 0) {
            expected.push(Light { id, ..torch(100.0 * rng.f32(), 5.0) });
            lights.insert(rng.usize(..=lights.len()), expected.last().unwrap().clone());
        }
        let [ours, theirs] = sides.map(bank);
        let merged = merge(&bank(base), &ours, &theirs).unwrap();
        assert!(merged.conflicts.is_empty(), "case {case}");
        assert!(sorted(&merged.bank.lights) == sorted(&expected), "case {case}");
    }
}

#[test]
fn edits_of_the_same_lights_meet_where_one_side_only_nudged_and_removed() {
    let mut rng = Rng::with_seed(11);
    let bank = |lights| Bank::new(Version::ELDEN_RING, lights);
    for case in 0..500 {
        let base =
            Vec::from_iter((0..12_u8).map(|n| torch(30.0 * f32::from(n) + 5.0 * rng.f32(), 0.0)));
        let (mut ours, mut theirs, mut expected) = (Vec::new(), Vec::new(), Vec::new());
        for (n, light) in (0..).zip(&base) {
            let is_removed = rng.u8(..4) == 0;
            let color = if is_removed { light.diffuse_color } else { [n, 0, 0] };
            let moved = torch(light.position[0] + rng.f32(), 2.0 * rng.f32());
            theirs.push(Light { diffuse_color: color, ..light.clone() });
            expected.extend((!is_removed).then(|| Light { diffuse_color: color, ..moved.clone() }));
            ours.extend((!is_removed).then_some(moved));
        }
        let merged = merge(&bank(base), &bank(ours), &bank(theirs)).unwrap();
        assert!(merged.conflicts.is_empty() && merged.bank.lights == expected, "case {case}");
    }
}
