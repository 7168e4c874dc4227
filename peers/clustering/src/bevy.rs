//! Bevy's CPU light clustering, lifted out of its schedule so that it can be timed alone.

use bevy_app::{App, PostUpdate, TaskPoolOptions, TaskPoolPlugin};
use bevy_asset::AssetPlugin;
use bevy_camera::visibility::ViewVisibility;
use bevy_camera::{Camera, CameraProjection, PerspectiveProjection, RenderTargetInfo};
use bevy_ecs::prelude::*;
use bevy_ecs::schedule::graph::Direction;
use bevy_ecs::schedule::{NodeId, SystemKey};
use bevy_light::cluster::{
    ClusterConfig, ClusterZConfig, ClusterableObjects, Clusters, GlobalClusterSettings,
};
use bevy_light::{LightPlugin, PointLight, SimulationLightSystems, SpotLight};
use bevy_math::Vec3;
use bevy_transform::components::{GlobalTransform, Transform};

use crate::scene::{FAR, FOV_Y, Light, NEAR, SCREEN, Scene};

pub struct Clustering {
    world: World,
    schedule: Schedule,
    system: SystemKey,
    camera: Entity,
    grid: [u32; 3],
}

impl Clustering {
    /// `grid` counts columns, rows and depth slices.
    pub fn new(scene: &Scene, grid: [u32; 3]) -> Self {
        let mut app = App::new();
        let task_pool_options = TaskPoolOptions::with_num_threads(1);
        app.add_plugins((
            TaskPoolPlugin { task_pool_options },
            AssetPlugin::default(),
            LightPlugin,
        ));
        let mut world = std::mem::take(app.world_mut());

        // The renderer would set these. With storage buffers Bevy puts no cap on the lights.
        world.insert_resource(GlobalClusterSettings {
            supports_storage_buffers: true,
            clustered_decals_are_usable: false,
            gpu_clustering: None,
            max_uniform_buffer_clusterable_objects: usize::MAX,
            view_cluster_bindings_max_indices: usize::MAX,
        });
        let camera = spawn_camera(&mut world, scene.eye, grid);
        for light in &scene.lights {
            spawn_light(&mut world, light);
        }

        let mut schedule = world.resource_mut::<Schedules>().remove(PostUpdate).unwrap();
        let system = find_clustering_system(&schedule);
        schedule.graph_mut().systems.get_mut(system).unwrap().initialize(&mut world);
        Self { world, schedule, system, camera, grid }
    }

    /// Assigns every light to its clusters, as Bevy does once a frame.
    pub fn run(&mut self) {
        let system = self.schedule.graph_mut().systems.get_mut(self.system).unwrap();
        system.run((), &mut self.world).unwrap();
    }

    /// The total length of the last run's lists.
    ///
    /// Panics if Bevy skipped the work or changed the grid, since its time would then mean nothing.
    pub fn checked_entries(&self) -> usize {
        let clusters = self.world.get::<Clusters>(self.camera).unwrap();
        assert_eq!(clusters.dimensions.to_array(), self.grid, "Bevy changed the grid");
        let ClusterableObjects::Cpu(lists) = &clusters.clusterable_objects else {
            panic!("Bevy left the clustering to the GPU");
        };
        let points: u32 = lists.iter().map(|list| list.counts.point_lights).sum();
        let spots: u32 = lists.iter().map(|list| list.counts.spot_lights).sum();
        assert!(points > 0 && spots > 0, "Bevy assigned {points} points and {spots} spots");
        (points + spots) as usize
    }
}

/// The system is private, but it is the only member of a public set.
fn find_clustering_system(schedule: &Schedule) -> SystemKey {
    let graph = schedule.graph();
    let set = SimulationLightSystems::AssignLightsToClusters.intern();
    let set = NodeId::Set(graph.system_sets.get_key(set).unwrap());
    let members: Vec<_> = graph.hierarchy().neighbors_directed(set, Direction::Outgoing).collect();
    let [NodeId::System(system)] = members[..] else {
        panic!("expected one clustering system, found {members:?}");
    };
    system
}

/// Fills in by hand what the window and camera systems would compute.
fn spawn_camera(world: &mut World, eye: [f32; 3], grid: [u32; 3]) -> Entity {
    let projection = PerspectiveProjection {
        fov: FOV_Y,
        aspect_ratio: SCREEN[0] as f32 / SCREEN[1] as f32,
        near: NEAR,
        far: FAR,
        ..Default::default()
    };
    let transform = GlobalTransform::from_translation(right_handed(eye));
    let mut camera = Camera::default();
    camera.computed.clip_from_view = projection.get_clip_from_view();
    camera.computed.target_info =
        Some(RenderTargetInfo { physical_size: SCREEN.into(), scale_factor: 1.0 });
    let config = ClusterConfig::XYZ {
        dimensions: grid.into(),
        z_config: ClusterZConfig::default(),
        dynamic_resizing: false,
    };
    let frustum = projection.compute_frustum(&transform);
    world.spawn((camera, transform, frustum, config, Clusters::default())).id()
}

fn spawn_light(world: &mut World, light: &Light) {
    let transform =
        Transform::from_translation(right_handed(light.position)).looking_to(Vec3::NEG_Y, Vec3::Z);
    let mut entity = world.spawn((GlobalTransform::from(transform), ViewVisibility::VISIBLE));
    let range = light.radius;
    match light.spot_half_angle {
        Some(outer_angle) => entity.insert(SpotLight { range, outer_angle, ..Default::default() }),
        None => entity.insert(PointLight { range, ..Default::default() }),
    };
}

/// Bevy is right-handed and looks along -Z, so flipping Z gives it the same picture.
fn right_handed([x, y, z]: [f32; 3]) -> Vec3 {
    Vec3::new(x, y, -z)
}
