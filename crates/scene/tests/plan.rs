//! What a frame plan redoes, and what it refuses.

use std::sync::Arc;

use glam::{Affine3A, Vec2, Vec3};
use soulslight_engine::{Light, LightSet, Profile, Projection, View, shadow::Shadow};
use soulslight_scene::{
    Bounds, Frame, FrameError, FramePlan, Frustum, Mesh, Sample, Scene, Stale, Vertices, World,
};

fn frame() -> Frame {
    Frame::new(&Profile::ELDEN_RING, View::look_at(Vec3::ZERO, Vec3::Z, 1.0, [64, 64]))
}

/// A small triangle 2 m past the first of two lamps, which are out of each other's reach.
fn world() -> World {
    let positions = vec![Vec3::ZERO, Vec3::X * 0.1, Vec3::Y * 0.1];
    let mesh = Mesh::new(Vertices { positions, ..Vertices::default() }, vec![[0, 1, 2]]).unwrap();
    let mut scene = Scene::default();
    scene.add(&Arc::new(mesh), &Arc::default(), Affine3A::from_translation(Vec3::Z * 12.0));
    let shadow = Some(Shadow { strength: 1.0, depth_bias: 0 });
    let lamp = |z| Light { shadow, ..Light::point(Vec3::Z * z, 4.0, Vec3::ONE) };
    World::new(scene, vec![lamp(10.0), lamp(30.0)])
}

fn kept(plan: &FramePlan) -> Vec<Option<usize>> {
    plan.shadow_regions().map(|(_, kept)| kept).collect()
}

#[test]
fn each_change_makes_only_its_own_stages_stale() {
    let (mut plan, mut world, mut frame) = (FramePlan::default(), world(), frame());
    assert_eq!(plan.update(&world, frame), Ok(Stale::Scene));
    assert_eq!(plan.update(&world.clone(), frame), Ok(Stale::Nothing));
    world.lights[0].diffuse.x = 0.5;
    assert_eq!(plan.update(&world, frame), Ok(Stale::Lights));
    world.baked = Some(Vec::new());
    assert_eq!(plan.update(&world, frame), Ok(Stale::Lights));
    frame.exposure *= 2.0;
    assert_eq!(plan.update(&world, frame), Ok(Stale::Lights));
    frame.sample = Sample::pattern(2).next().unwrap();
    assert_eq!(plan.update(&world, frame), Ok(Stale::Surfaces));
    frame.view.eye.x = 1.0;
    assert_eq!(plan.update(&world, frame), Ok(Stale::Surfaces));
    plan.forget();
    assert_eq!(plan.update(&world, frame), Ok(Stale::Surfaces));
    assert_eq!(kept(&plan), [None; 12]);
    world.scene.instances[0].material = Arc::default();
    assert_eq!(plan.update(&world, frame), Ok(Stale::Scene));
}

#[test]
fn a_face_is_kept_wherever_it_moves_until_a_caster_in_it_changes() {
    let (mut plan, mut world) = (FramePlan::default(), world());
    plan.update(&world, frame()).unwrap();
    // The triangle was in the +Z face, the fifth, of the nearer lamp. The new one goes first.
    world.lights.push(Light { position: Vec3::Z * 9.0, ..world.lights[0] });
    world.scene.instances.clear();
    plan.update(&world, frame()).unwrap();
    let moved = (0..12).map(|old| (old != 4).then_some(old));
    assert_eq!(kept(&plan), Vec::from_iter([None; 6].into_iter().chain(moved)));
    assert!((0..18).all(|index| !plan.is_in_place(index)));
    plan.update(&world, frame()).unwrap();
    assert!((0..18).all(|index| plan.is_in_place(index)));
    // The first lamp's regions grow from one cell to four, and push the others along.
    world.lights[2].position.z = 1.0;
    plan.update(&world, frame()).unwrap();
    assert_eq!((kept(&plan)[6], plan.is_in_place(6)), (Some(6), false));
    world.lights.pop();
    plan.update(&world, frame()).unwrap();
    world.lights[1] = world.lights[0];
    plan.update(&world, frame()).unwrap();
    assert_eq!(kept(&plan), Vec::from_iter((0..12).map(|old| (old < 6).then_some(old))));
}

#[test]
fn baked_light_comes_from_the_worlds_own_list_where_it_has_one() {
    let (mut plan, mut world) = (FramePlan::default(), world());
    world.lights[0].baked = true;
    let mut packed = |world: &World, baked| {
        plan.update(world, Frame { baked, ..frame() }).unwrap();
        [LightSet::Listed, LightSet::Baked].map(|set| plan.records(set).point_lights.clone())
    };
    assert_eq!(packed(&world, true), [vec![1], vec![0]]);
    world.baked = Some(vec![world.lights[1], world.lights[1], world.lights[0]]);
    assert_eq!(packed(&world, true), [vec![1], vec![2]]);
    assert_eq!(packed(&world, false), [vec![1], vec![]]);
}

#[test]
fn an_orthographic_or_empty_frame_is_refused_and_changes_nothing() {
    let (mut plan, world, good) = (FramePlan::default(), world(), frame());
    plan.update(&world, good).unwrap();
    let mut refusal = |view| plan.update(&World::default(), Frame { view, ..good }).unwrap_err();
    assert_eq!(
        refusal(View { projection: Projection::Orthographic, ..good.view }),
        FrameError::Orthographic
    );
    assert!(matches!(refusal(View { size: [0, 9], ..good.view }), FrameError::Size { .. }));
    assert_eq!(plan.update(&world, good), Ok(Stale::Nothing));
}

#[test]
fn an_orthographic_frustum_is_a_box() {
    let projection = Projection::Orthographic;
    let view = View {
        projection,
        half_extent: Vec2::new(4.0, 2.0),
        near: -5.0,
        far: 50.0,
        ..frame().view
    };
    let frustum = Frustum::new(&view, &Affine3A::from_translation(Vec3::X));
    let touches = |x, y, z| {
        let center = Vec3::new(x, y, z);
        frustum.touches(&Bounds { min: center - 0.5, max: center + 0.5 })
    };
    for z in [-5.4, 1.0, 50.4] {
        assert!(touches(3.4, 2.4, z) && touches(-5.4, -2.4, z));
        assert!(!touches(3.6, 0.0, z) && !touches(-5.6, 0.0, z) && !touches(0.0, 2.6, z));
    }
    assert!(!touches(0.0, 0.0, -5.6) && !touches(0.0, 0.0, 50.6));
}
