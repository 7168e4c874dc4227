use fastrand::Rng;
use glam::{Affine3A, DVec3, Mat3, Vec2, Vec3};
use soulslight_cpu::{GBuffer, Renderer, Surface};
use soulslight_engine::{
    Light, LightSet, Profile, View,
    lanes::{SimdLevel, Vector},
};
use soulslight_game::demo_bank;
use soulslight_import::demo;
use soulslight_scene::{Alpha, Frame, Image, Material, Scene, Target};

use crate::{reference::light_at, support::*};

fn wall(material: Material) -> Scene {
    let mut scene = Scene::default();
    add_square(&mut scene, square(), material, filling(10.0));
    scene
}

#[test]
fn tiled_shading_equals_shading_with_every_light() {
    let mut rng = Rng::with_seed(3);
    let mut lit = 0;
    for (round, count) in [1, 5, 20, 64, 65, 200].into_iter().enumerate() {
        let (profile, plain, loss) =
            [(&Profile::SEKIRO, 0.03, 0.0), (&Profile::ELDEN_RING, 0.04, 1.0)][round % 2];
        let frame = Frame { ambient: 0.0, ..random_frame(&mut rng, profile) };
        let (view, lights) = (frame.view, random_lights(&mut rng, count));
        let mut renderer = drawn(frame, &clutter(&mut rng), &lights);
        let images = [Target::Diffuse, Target::Specular, Target::Lit]
            .map(|target| linear(&mut renderer, target));
        for (x, y) in pixels(&frame) {
            let mut expected = [DVec3::ZERO; 3];
            if let Some((position, surface)) = renderer.gbuffer().pixel(x, y) {
                let normal = (view.rotation.transpose() * Vec3::from(surface.normal.0))
                    .as_dvec3()
                    .normalize();
                let (albedo, metal) =
                    (Vec3::from(surface.albedo.0).as_dvec3(), f64::from(surface.metal));
                for light in &lights {
                    let [diffuse, back, specular] = light_at(
                        light,
                        view.eye.as_dvec3(),
                        view.to_world(position).as_dvec3(),
                        normal,
                        &surface,
                    );
                    expected[0] += diffuse + back;
                    expected[1] += specular * (plain + (albedo - plain) * metal);
                }
                expected[2] = expected[0] * albedo * (1.0 - loss * metal) + expected[1];
                lit += usize::from(expected[1] != DVec3::ZERO);
            }
            for (image, expected) in images.iter().zip(expected) {
                let found = Vec3::from(image.at(x, y)).as_dvec3();
                let tolerance = 2e-5 + 1e-3 * expected.max_element();
                assert!(
                    found.abs_diff_eq(expected, tolerance),
                    "{found} is not {expected} at {x},{y} of round {round}"
                );
            }
        }
    }
    assert!(lit > 10_000, "only {lit} pixels had a highlight");
}

fn demo_picture(simd: SimdLevel, scene: &Scene) -> (Renderer, Image<[u8; 4]>) {
    let frame =
        Frame::new(&Profile::ELDEN_RING, demo::camera().view([333, 190], &Profile::ELDEN_RING));
    let (mut renderer, mut picture) = (Renderer::new(simd), Image::default());
    draw(&mut renderer, frame, scene, &Vec::from_iter(demo_bank().lights.iter().map(Light::from)));
    renderer.display(Target::Lit, &mut picture);
    (renderer, picture)
}

#[test]
fn each_simd_level_agrees_with_one_lane() {
    let scene = demo::scene();
    let (one_lane, expected) = demo_picture(SimdLevel::ONE_LANE, &scene);
    for level in SimdLevel::available() {
        let (renderer, picture) = demo_picture(level, &scene);
        // Fused steps may tip a mip level or an alpha test that is on its very edge.
        let depths =
            renderer.gbuffer().depths().pixels.into_iter().zip(one_lane.gbuffer().depths().pixels);
        assert!(depths.filter(|(a, b)| a != b).count() <= 3, "{}", level.name());
        let differs =
            |(a, b): &(&[u8; 4], &[u8; 4])| a.iter().zip(*b).any(|(a, b)| a.abs_diff(*b) > 1);
        assert!(
            picture.pixels.iter().zip(&expected.pixels).filter(differs).count() <= 10,
            "{}",
            level.name()
        );
    }
}

#[test]
fn the_count_of_threads_changes_nothing() {
    let scene = demo::scene();
    let [one, many] = [1, 7].map(|threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| linear(&mut demo_picture(SimdLevel::default(), &scene).0, Target::Lit))
    });
    assert!(one == many);
}

#[test]
fn a_reused_renderer_keeps_nothing_of_the_last_frame() {
    let mut rng = Rng::with_seed(4);
    let mut renderer = demo_picture(SimdLevel::default(), &demo::scene()).0;
    for _ in 0..4 {
        let (scene, lights) = (clutter(&mut rng), random_lights(&mut rng, 9));
        let frame = random_frame(&mut rng, &Profile::SEKIRO);
        draw(&mut renderer, frame, &scene, &lights);
        let mut fresh = drawn(frame, &scene, &lights);
        assert!(linear(&mut renderer, Target::Lit) == linear(&mut fresh, Target::Lit));
    }
}

#[test]
fn a_light_adds_exactly_nothing_past_its_radius() {
    let (frame, light) = (straight_ahead([64, 64]), Light::point(Vec3::Z * 7.0, 5.0, Vec3::ONE));
    let mut renderer = drawn(frame, &wall(Material::default()), &[light]);
    let image = linear(&mut renderer, Target::Diffuse);
    for (x, y) in pixels(&frame) {
        let distance = renderer.gbuffer().pixel(x, y).unwrap().0.distance(light.position);
        assert_eq!(image.at(x, y) == [0.0; 3], distance > 5.0);
    }
}

#[test]
fn a_wide_spot_is_cut_off_at_its_cull_sphere_as_in_the_game() {
    // 2 m from a wall with a range of 6 m, its cone reaches 5.6 m aside and its sphere only 3 m.
    let angles = [170_f32, 8.0].map(f32::to_radians);
    let spot = Light::point(Vec3::Z * 8.0, 6.0, Vec3::ONE).into_spot(Mat3::IDENTITY, angles, 0.0);
    let mut renderer = drawn(straight_ahead([1000, 1000]), &wall(Material::default()), &[spot]);
    let image = linear(&mut renderer, Target::Diffuse);
    let lit = |metres: f32| image.at(500 + (metres * 50.0) as u32, 500)[0] > 0.0;
    assert!(lit(0.0) && lit(2.8) && !lit(4.5));
}

#[test]
fn baked_lights_add_diffuse_light_and_enter_no_buffer() {
    let live = Light::point(Vec3::Z * 7.0, 9.0, Vec3::ONE);
    let (baked, frame, scene) =
        (Light { baked: true, ..live }, straight_ahead([40, 40]), wall(Material::default()));
    let mut renderer = drawn(frame, &scene, &[baked]);
    assert!(renderer.plan().records(LightSet::Listed).points.is_empty());
    assert_eq!(
        linear(&mut renderer, Target::Diffuse),
        linear(&mut drawn(frame, &scene, &[live]), Target::Diffuse)
    );
    assert_eq!(linear(&mut renderer, Target::Specular), Image::new([40, 40]));
    assert_eq!(
        linear(&mut drawn(Frame { baked: false, ..frame }, &scene, &[baked]), Target::Diffuse),
        Image::new([40, 40])
    );
}

#[test]
fn broken_lights_leave_the_others_and_a_finite_picture() {
    let good = Light::point(Vec3::Z * 7.0, 9.0, Vec3::ONE);
    let (frame, scene) =
        (straight_ahead([40, 40]), wall(Material { translucency: 1.0, ..Material::default() }));
    let expected = linear(&mut drawn(frame, &scene, &[good]), Target::Lit);
    let harmless = [
        Light { source_radius: 0.0, ..good },
        Light { source_radius: 1e-30, ..good },
        Light { radius: 0.0, ..good },
        Light { radius: f32::NAN, ..good },
        Light { position: Vec3::NAN, ..good },
        Light { diffuse: Vec3::INFINITY, ..good },
        good.into_spot(Mat3::NAN, [1.0; 2], 0.0),
        good.into_spot(Mat3::IDENTITY, [1.0; 2], 9.0),
    ];
    for broken in harmless {
        assert!(
            linear(&mut drawn(frame, &scene, &[broken, good]), Target::Lit) == expected,
            "{broken:?}"
        );
    }
    let extreme = [
        Light { diffuse: Vec3::MAX, ..good },
        Light { source_radius: -2.0, ..good },
        Light { specular: Vec3::MIN, ..good },
    ];
    let image = linear(&mut drawn(frame, &scene, &extreme.repeat(4)), Target::Lit);
    assert!(image.pixels.as_flattened().iter().all(|value| value.is_finite() && *value >= 0.0));
}

#[test]
fn a_callers_own_surfaces_go_through_exposure_and_the_tone_curve() {
    // Exposed, the three channels are 0.18, 1 and 4, whose tone values the table gives.
    let frame = Frame { ambient: 0.0, exposure: 2.0, ..straight_ahead([5, 5]) };
    let glowing = Surface {
        normal: Vector([0.0, 0.0, -1.0]),
        emission: Vector([0.09, 0.5, 2.0]),
        ..Surface::default()
    };
    let (mut renderer, mut picture) = (Renderer::default(), Image::default());
    let gbuffer = GBuffer::from_fn(&frame.view, |x, _| (x > 0).then_some((3.0, glowing)));
    renderer.set_gbuffer(Some(gbuffer.unwrap()));
    renderer.display(Target::Lit, &mut picture);
    assert_eq!(picture.size, [0, 0], "nothing has been drawn");
    draw(&mut renderer, frame, &Scene::default(), &[]);
    renderer.display(Target::Lit, &mut picture);
    let expected =
        [0.07681_f32, 0.5, 0.88186, 1.0].map(|y| (y.powf(1.0 / 2.2) * 255.0).round() as u8);
    assert_eq!([picture.at(0, 4), picture.at(4, 4)], [[0, 0, 0, 255], expected]);
}

#[test]
fn a_metal_reflects_the_ambient_light_by_each_pixels_own_angle() {
    // The middle pixel meets the wall head on. The last one's ray has the slope √24, so N·V is 0.2.
    let lens = straight_ahead([3, 1]);
    let view = View { half_extent: Vec2::new(1.5 * 24_f32.sqrt(), 1.0), ..lens.view };
    // An upright wall gets five eighths of the ambient light.
    let frame = Frame { ambient: 1.6, view, ..lens };
    for alpha in [Alpha::Opaque, Alpha::Blend] {
        let albedo = Vec3::splat(0.04).extend(1.0);
        let metal = Material { albedo, gloss: 0.5, metal: 1.0, alpha, ..Material::default() };
        let mut scene = Scene::default();
        add_square(
            &mut scene,
            square(),
            metal,
            filling(10.0) * Affine3A::from_scale(Vec3::splat(9.0)),
        );
        let image = linear(&mut drawn(frame, &scene, &[]), Target::Lit);
        for (x, expected) in [(1, 0.032971), (2, 0.196144)] {
            assert!((image.at(x, 0)[0] - expected).abs() < 2e-4, "{:?}", image.pixels);
        }
    }
}
