//! One list of scenes on both back ends. A failure leaves a difference image in the target folder.

use std::{path::Path, sync::Arc};

use fastrand::Rng;
use soulslight::{
    Backend, BankFile, Error, Options, Preview, Show, cpu,
    engine::{
        Light, LightSet, Organizer, Passes, Profile, Records, TileLists, View,
        shadow::{Atlas, Shadow},
    },
    formats::dds::{BlockFormat, Dds},
    glam::{Affine3A, Mat3, Quat, Vec2, Vec3, Vec4},
    gpu::{self, Adapters, Gpu, Method, wgpu},
    save_png,
    scene::{
        Alpha, Encoding, Frame, Image, Map, Material, Mesh, Sample, Scene, Stage, Target, Texture,
        Vertices, Wrap, demo,
    },
};

/// Lists may differ only for a light that would be listed if it were this much larger, in metres,
/// and not if it were this much smaller.
const GRAZING: f32 = 0.01;
/// A pixel agrees if its channels are within this share of its brightest, plus [`FLOOR`].
const TOLERANCE: f32 = 0.03;
/// In scene units: under one step of the display at Elden Ring's exposure.
const FLOOR: f32 = 2e-4;

struct Case {
    name: &'static str,
    scene: Scene,
    lights: Vec<Light>,
    frame: Frame,
    /// The share of pixels that may differ: on edges, and where a card picks another mip level.
    outliers: f32,
}

fn vector(rng: &mut Rng) -> Vec3 {
    Vec3::new(rng.f32(), rng.f32(), rng.f32()) * 2.0 - 1.0
}

fn frame(size: [u32; 2]) -> Frame {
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

fn cases() -> Vec<Case> {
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
            Map {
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
            packing: soulslight::scene::Packing::Game,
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
        let dds =
            Dds { format, srgb: false, levels: vec![([4, 4], &blocks[..format.block_size()])] };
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
        scene: squares(rng, materials.into()),
        lights: lights(rng, count, shadow_every),
        frame,
        outliers: 0.005,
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
        Case { lights: broken, ..case("broken lights", &finishes, 0, 1, usual) },
    ];
    let lights: Vec<Light> = demo::bank().lights.iter().map(Light::from).collect();
    let Stage { scene, camera } = Stage::around(&lights, None);
    let through = |camera: soulslight::scene::Camera| Frame {
        view: camera.view([480, 270], usual.profile),
        ..usual
    };
    cases.push(Case {
        name: "stage",
        scene,
        lights: lights.clone(),
        frame: through(camera),
        outliers: 0.03,
    });
    cases.push(Case {
        name: "demo",
        scene: demo::scene(),
        lights,
        frame: through(demo::camera()),
        outliers: 0.03,
    });
    cases
}

/// The CPU's lists with every light grown by `margin`.
fn lists_with_margin(renderer: &cpu::Renderer, margin: f32) -> TileLists {
    let mut records: Records = renderer.lights(LightSet::Listed).records().clone();
    records.points.iter_mut().for_each(|point| point.radius += margin);
    for spot in &mut records.spots {
        (spot.cull_sphere[3], spot.min_depth, spot.max_depth) =
            (spot.cull_sphere[3] + margin, spot.min_depth - margin, spot.max_depth + margin);
    }
    let Frame { view, passes, .. } = renderer.frame;
    Organizer::default()
        .organize(&records, &view, Some(renderer.gbuffer().depth_ranges()), passes)
        .clone()
}

/// Tiles where `inner` has an entry or a bit that `outer` lacks.
fn tiles_outside(inner: &TileLists, outer: &TileLists, bits: u32) -> usize {
    let differs = |&tile: &usize| {
        [(inner.points(tile), outer.points(tile)), (inner.spots(tile), outer.spots(tile))]
            .iter()
            .any(|(inner, outer)| {
                inner.iter().any(|it| {
                    !outer
                        .iter()
                        .any(|other| other.record() == it.record() && it.0 & !other.0 & bits == 0)
                })
            })
    };
    (0..inner.lookup().len()).filter(differs).count()
}

fn compare(
    case: &Case,
    target: Target,
    expected: &Image<[f32; 3]>,
    found: &Image<[f32; 3]>,
) -> Result<(), String> {
    let excess = |(a, b): (&[f32; 3], &[f32; 3])| {
        (Vec3::from(*a) - Vec3::from(*b)).abs().element_sum()
            / (3.0 * (FLOOR + TOLERANCE * Vec3::from(*a).max_element()))
    };
    let excesses: Vec<f32> = expected.pixels.iter().zip(&found.pixels).map(excess).collect();
    let share = excesses.iter().filter(|excess| !(0.0..=1.0).contains(*excess)).count() as f32
        / excesses.len() as f32;
    if found.size == expected.size && share <= case.outliers {
        return Ok(());
    }
    let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("{} {target:?}.png", case.name));
    let pixels = excesses
        .iter()
        .map(|&excess| if excess <= 1.0 { [(excess * 160.0) as u8; 4] } else { [255, 0, 0, 255] })
        .collect();
    save_png(&Image { size: expected.size, pixels }, &path).unwrap();
    Err(format!("{:.2}% of pixels differ: see {}", share * 100.0, path.display()))
}

#[test]
#[ignore = "needs a GPU adapter"]
fn both_back_ends_draw_every_scene_alike() {
    let gpu = Gpu::request(Adapters::Any).unwrap();
    let mut renderers = [Method::Tuned, Method::Plain]
        .map(|method| gpu::Renderer::new(&gpu, frame([1, 1]), method).unwrap());
    let mut failures = Vec::new();
    for case in cases() {
        let mut on_cpu = cpu::Renderer::new(case.frame);
        on_cpu.rasterize(&case.scene);
        on_cpu.place_lights(&case.lights);
        let [tight, loose] = [-GRAZING, GRAZING].map(|margin| lists_with_margin(&on_cpu, margin));
        for on_gpu in &mut renderers {
            on_gpu.frame = case.frame;
            on_gpu.rasterize(&case.scene).unwrap();
            on_gpu.place_lights(&case.lights).unwrap();
            let lists = on_gpu.lists().unwrap();
            let outside =
                |bits| tiles_outside(&tight, &lists, bits) + tiles_outside(&lists, &loose, bits);
            // One pixel on a silhouette can change a tile's depths, and so its bits 31.
            if outside(!0 >> 1) > 0 || outside(!0) > lists.lookup().len() / 50 {
                failures.push(format!("{}: the lists of {} tiles differ", case.name, outside(!0)));
            }
            for target in [Target::Diffuse, Target::Specular, Target::Lit] {
                let mut expected = Image::default();
                on_cpu.linear(target, &mut expected);
                failures.extend(
                    compare(&case, target, &expected, &on_gpu.linear(target).unwrap()).err(),
                );
            }
            let (mut expected, found) = (Image::default(), on_gpu.display(Target::Lit).unwrap());
            on_cpu.display(Target::Lit, &mut expected);
            let steps: usize = expected
                .pixels
                .as_flattened()
                .iter()
                .zip(found.pixels.as_flattened())
                .map(|(a, b)| usize::from(a.abs_diff(*b)))
                .sum();
            failures.extend((steps > 2 * expected.pixels.len()).then(|| {
                format!("{}: the display differs by over half a step on average", case.name)
            }));
        }
    }
    assert!(failures.is_empty(), "{failures:#?}");
}

fn demo_on(backend: Backend, size: [u32; 2]) -> Preview {
    Preview::open("demo", &Options { backend, size, ..Options::default() }).unwrap()
}

#[test]
#[ignore = "needs a GPU adapter"]
fn an_edit_gives_what_a_fresh_frame_would() {
    let (mut preview, mut bank) =
        (demo_on(Backend::Gpu, [96, 54]), BankFile::open("demo").unwrap().bank);
    let before = preview.picture(Show::Lit, 1).unwrap();
    bank.lights[1].position[0] += 1.0;
    preview.set_bank(bank.clone());
    let mut fresh = Preview::new(
        bank,
        "demo",
        &Options { backend: Backend::Gpu, size: [96, 54], ..Options::default() },
    )
    .unwrap();
    let after = preview.picture(Show::Lit, 1).unwrap();
    assert!(after != before && after == fresh.picture(Show::Lit, 1).unwrap());
}

#[test]
#[ignore = "needs a GPU adapter"]
fn a_small_or_lost_device_falls_back_or_is_a_clear_error() {
    let adapter =
        pollster::block_on(wgpu::Instance::default().request_adapter(&Default::default())).unwrap();
    let required_limits = wgpu::Limits { max_texture_dimension_2d: 2048, ..Default::default() };
    let (device, queue) = pollster::block_on(
        adapter.request_device(&wgpu::DeviceDescriptor { required_limits, ..Default::default() }),
    )
    .unwrap();
    let gpu = Gpu::new(device, queue);
    let mut strict = gpu::Renderer::new(&gpu, frame([2049, 8]), Method::Tuned).unwrap();
    assert!(strict.rasterize(&Scene::default()).unwrap_err().to_string().contains("limit is 2048"));

    for (size, cause) in [([2049, 8], "limit is 2048"), ([64, 36], "lost")] {
        let mut preview = demo_on(Backend::Prefer(gpu.clone()), size);
        assert!(preview.is_on_gpu());
        if cause == "lost" {
            gpu.device.destroy();
        }
        assert!(
            preview.picture(Show::Lit, 2).unwrap()
                == demo_on(Backend::Cpu, size).picture(Show::Lit, 2).unwrap()
        );
        let notes = preview.notes().unwrap().join("\n");
        assert!(notes.contains("drawn on the CPU") && notes.contains(cause), "{notes}");
    }
    strict.frame = frame([8, 8]);
    assert!(matches!(strict.rasterize(&Scene::default()).map_err(Error::from), Err(Error::Gpu(_))));
}
