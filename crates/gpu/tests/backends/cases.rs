//! The scenes that both back ends draw.

use std::sync::Arc;

use fastrand::Rng;
use glam::{Affine3A, Mat3, Quat, Vec2, Vec3, Vec4};
use soulslight_engine::{
    Light, Passes, Profile, View,
    shadow::{Atlas, Shadow},
};
use soulslight_formats::dds::{BlockFormat, Dds, Format};
use soulslight_game::demo_bank;
use soulslight_import::{Stage, demo};
use soulslight_scene::{
    Alpha, Camera, Channel, Encoding, Frame, Material, Mesh, Packing, Sample, Scene, Texture,
    TextureMap, Vertices, World, Wrap,
};

pub struct Case {
    pub name: &'static str,
    pub world: World,
    pub frame: Frame,
}

fn vector(rng: &mut Rng) -> Vec3 {
    Vec3::new(rng.f32(), rng.f32(), rng.f32()) * 2.0 - 1.0
}

pub fn frame(size: [u32; 2]) -> Frame {
    Frame::new(
        &Profile::ELDEN_RING,
        View::look_at(Vec3::new(0.5, 1.0, -9.0), Vec3::ZERO, 1.0, size),
    )
}

/// Squares of each of `materials`, turned and some mirrored, before a wall.
fn squares(rng: &mut Rng, materials: Vec<Material>) -> Scene {
    let corners = [[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, 1.0]].map(Vec2::from);
    let bare = Vertices {
        positions: corners.map(|it| it.extend(0.0)).into(),
        uvs: corners.map(|it| it * Vec2::new(0.7, -0.7)).into(),
        ..Vertices::default()
    };
    let full = Vertices {
        normals: corners.map(|it| (it * 0.3).extend(-1.0)).into(),
        tangents: vec![Vec4::new(1.0, 0.0, 0.0, -1.0); 4],
        colors: corners.map(|it| (it * 0.2 + 0.8).extend(1.0).extend(1.0)).into(),
        ..bare.clone()
    };
    let meshes = [bare, full]
        .map(|vertices| Arc::new(Mesh::new(vertices, vec![[0, 1, 2], [0, 2, 3]]).unwrap()));
    let mut scene = Scene::default();
    scene.add(
        &meshes[0],
        &Arc::default(),
        Affine3A::from_translation(Vec3::Z * 4.0) * Affine3A::from_scale(Vec3::splat(7.0)),
    );
    let count = 8 * materials.len();
    for (index, material) in
        materials.into_iter().map(Arc::new).flat_map(|it| vec![it; 8]).enumerate()
    {
        let turn = Quat::from_rotation_y(std::f32::consts::PI * (index / 4 % 2) as f32)
            * Quat::from_scaled_axis(vector(rng) * Vec3::new(0.02, 0.02, 3.0));
        let (scale, depth) = (
            Vec3::new([1.0, -1.0][index / 2 % 2], 0.8, 1.0),
            3.5 - 5.0 * index as f32 / count as f32,
        );
        let place = (vector(rng).truncate() * Vec2::new(5.0, 3.0)).extend(depth);
        scene.add(
            &meshes[index % 2],
            &material,
            Affine3A::from_scale_rotation_translation(scale, turn, place),
        );
    }
    scene
}

fn lights(rng: &mut Rng, count: usize, shadow_every: usize) -> Vec<Light> {
    let light = |index: usize| {
        let point = Light {
            source_radius: 0.5 + rng.f32() * 2.0,
            baked: index % 7 == 6,
            shadow: (index % shadow_every == 1).then_some(Shadow { strength: 0.9, depth_bias: 2 }),
            ..Light::point(
                vector(rng) * 5.0 - Vec3::Z * 2.0,
                2.0 + rng.f32() * 8.0,
                (vector(rng) + 1.0) / count as f32,
            )
        };
        let (axes, angles) = (
            Mat3::from_quat(Quat::from_scaled_axis(vector(rng))),
            [0.4 + rng.f32() * 1.5, 0.4 + rng.f32()],
        );
        if index.is_multiple_of(2) { point } else { point.into_spot(axes, angles, 0.0) }
    };
    (0..count).map(light).collect()
}

pub fn cases() -> Vec<Case> {
    let rng = &mut Rng::with_seed(1);
    let plain =
        Material { albedo: Vec4::new(0.8, 0.5, 0.3, 1.0), gloss: 0.6, ..Material::default() };
    let finishes = vec![
        plain.clone(),
        Material { metal: 1.0, two_sided: true, ..plain.clone() },
        Material { translucency: 0.5, emission: Vec3::Y * 0.01, two_sided: true, ..plain.clone() },
    ];
    let mut map = |encoding, wrap| {
        let texels: Vec<[u8; 4]> = (0..16).map(|_| [(); 4].map(|()| rng.u8(70..190))).collect();
        Some(
            TextureMap {
                wrap: [wrap; 2],
                ..Arc::new(Texture::new([4, 4], &texels, encoding).unwrap()).into()
            }
            .tiled([1.5, 1.0, 0.1, 0.0]),
        )
    };
    let base = Material {
        two_sided: true,
        albedo_map: map(Encoding::Srgb, Wrap::Repeat),
        ..plain.clone()
    };
    let mapped = vec![
        Material {
            normal_map: map(Encoding::Linear, Wrap::Repeat),
            finish_map: map(Encoding::Linear, Wrap::Repeat),
            metal: 1.0,
            packing: Packing::Game,
            ..base.clone()
        },
        Material {
            normal_map: map(Encoding::Linear, Wrap::Mirror),
            finish_map: map(Encoding::Linear, Wrap::Clamp),
            metal: 0.5,
            ..base.clone()
        },
        Material {
            alpha: Alpha::Test(0.5),
            emission: Vec3::splat(0.05),
            emission_map: map(Encoding::Srgb, Wrap::Repeat),
            ..base.clone()
        },
        Material {
            decal_map: map(Encoding::Srgb, Wrap::Repeat),
            blood_amount: 0.7,
            ..base.clone()
        },
    ];
    let masked =
        Vec::from([(0.8, Channel::Red), (20.0, Channel::Alpha)].map(|(translucency, channel)| {
            let translucency_map = map(Encoding::Srgb, Wrap::Repeat).map(|map| (map, channel));
            Material { translucency, translucency_map, ..base.clone() }
        }));
    let blocks: Vec<u8> = (0..16).map(|_| rng.u8(..)).collect();
    let compressed = [
        BlockFormat::Bc1,
        BlockFormat::Bc2,
        BlockFormat::Bc3,
        BlockFormat::Bc4,
        BlockFormat::Bc5,
        BlockFormat::Bc7,
    ]
    .map(|format| {
        let dds = Dds {
            format: Format::Blocks(format),
            srgb: false,
            levels: vec![([4, 4], &blocks[..format.block_size()])],
        };
        Material {
            albedo_map: Some(Arc::new(Texture::from_dds(&dds, 4, Encoding::Linear)).into()),
            ..base.clone()
        }
    });
    let mut broken = lights(rng, 8, 2);
    (broken[0].source_radius, broken[1].diffuse, broken[2].position, broken[4].radius) =
        (0.0, Vec3::NAN, Vec3::NAN, 0.0);

    let usual = frame([333, 190]);
    let mut case = |name, materials: &[Material], count, shadow_every, frame| Case {
        name,
        world: World::new(squares(rng, materials.into()), lights(rng, count, shadow_every)),
        frame,
    };
    let mut cases = vec![
        case("no lights", &finishes, 0, 1, frame([1, 1])),
        case("unshadowed", &finishes, 65, 1, usual),
        case("full buffers", &finishes, 2500, 1, frame([97, 65])),
        case(
            "sekiro, off centre",
            &finishes,
            20,
            1,
            Frame {
                profile: &Profile::SEKIRO,
                sample: Sample::pattern(4).next().unwrap(),
                ..usual
            },
        ),
        case("shadowed points and spots", &finishes, 12, 3, usual),
        case(
            "tiled shadows",
            &finishes,
            12,
            3,
            Frame { passes: Passes::TiledShadows, atlas: Atlas::with_region_size(256), ..usual },
        ),
        case("per light", &finishes, 30, 3, Frame { passes: Passes::PerLight, ..usual }),
        case("maps", &mapped, 9, 3, usual),
        case("blocks", &compressed, 9, 1, usual),
        case("blended", &[plain, Material { alpha: Alpha::Blend, ..base }], 12, 3, usual),
        case("translucency masks", &masked, 9, 3, usual),
        case("broken lights", &finishes, 0, 1, usual),
    ];
    cases.last_mut().unwrap().world.lights = broken;
    let lights: Vec<Light> = demo_bank().lights.iter().map(Light::from).collect();
    let Stage { scene, camera } = Stage::around(&lights, None);
    let through = |camera: Camera| Frame { view: camera.view([480, 270], usual.profile), ..usual };
    cases.push(Case {
        name: "stage",
        world: World::new(scene, lights.clone()),
        frame: through(camera),
    });
    cases.push(Case {
        name: "demo",
        world: World::new(demo::scene(), lights),
        frame: through(demo::camera()),
    });
    cases
}
