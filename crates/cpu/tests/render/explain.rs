use fastrand::Rng;
use glam::Vec3;
use soulslight_cpu::RecordKind;
use soulslight_engine::{Light, LightPass, LightSet, Passes, Profile, shadow::Shadow};
use soulslight_scene::{Frame, Material, Scene, Target};

use crate::support::*;

const SHADOW: Option<Shadow> = Some(Shadow { strength: 0.8, depth_bias: 2 });

#[test]
fn the_contributions_add_up_to_the_light_targets() {
    let mut rng = Rng::with_seed(6);
    let mut shadowed = 0;
    for (name, passes) in Passes::ALL.repeat(2) {
        let frame = Frame { passes, ..random_frame(&mut rng, &Profile::ELDEN_RING) };
        let mut lights = random_lights(&mut rng, 30);
        lights.iter_mut().step_by(3).for_each(|light| light.shadow = SHADOW);
        lights.iter_mut().step_by(7).for_each(|light| light.baked = true);
        lights[2].diffuse = Vec3::NAN;
        let mut renderer = drawn(frame, &clutter(&mut rng), &lights);
        let targets = [Target::Diffuse, Target::Specular].map(|it| linear(&mut renderer, it));

        for (x, y) in pixels(&frame) {
            let all = renderer.contributions(x, y).unwrap();
            shadowed += usize::from(all.iter().any(|it| it.visibility < 0.5));
            let sums: [Vec3; 2] =
                [all.iter().map(|it| it.diffuse).sum(), all.iter().map(|it| it.specular).sum()];
            for (sum, target) in sums.into_iter().zip(&targets) {
                // One lane does not fuse its steps, as vectors may.
                let expected = Vec3::from(target.at(x, y));
                let tolerance = 2e-5 + 1e-3 * expected.max_element();
                assert!(sum.abs_diff_eq(expected, tolerance), "{sum} at {x},{y} in {name}");
            }
        }

        assert!(renderer.contributions(frame.view.size[0], 0).is_none());
    }
    assert!(shadowed > 1000, "only {shadowed} pixels were in a shadow");
}

#[test]
fn each_light_is_named_with_its_record_and_its_pass() {
    let mut scene = Scene::default();
    add_square(&mut scene, square(), Material::default(), filling(10.0));
    let lamp = Light { source_radius: 2.0, ..Light::point(Vec3::Z * 8.0, 8.0, Vec3::ONE) };
    let lights = [
        lamp.into_spot(glam::Mat3::IDENTITY, [1.0; 2], 0.0),
        Light { baked: true, ..lamp },
        Light { shadow: SHADOW, ..lamp },
        Light::point(Vec3::Z * 3.0, 1.0, Vec3::ONE),
    ];
    let all = drawn(straight_ahead([31, 31]), &scene, &lights).contributions(15, 15).unwrap();
    assert_eq!(
        Vec::from_iter(all.iter().map(|it| (it.light, it.kind, it.set, it.record, it.pass))),
        [
            (2, RecordKind::Point, LightSet::Listed, 0, Some(LightPass::PerLight)),
            (3, RecordKind::Point, LightSet::Listed, 1, None),
            (0, RecordKind::Spot, LightSet::Listed, 0, Some(LightPass::Tiled)),
            (1, RecordKind::Point, LightSet::Baked, 0, Some(LightPass::Tiled)),
        ]
    );
    // (1 - 2² / 8²) / (1 + 0.7), for all but the light that ends 6 m short of the wall.
    for (found, expected) in all.iter().zip([0.551471, 0.0, 0.551471, 0.551471]) {
        assert!((found.diffuse.x - expected).abs() < 1e-4, "{found:?}");
    }
}
