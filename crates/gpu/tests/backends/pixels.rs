//! The GPU's images against the CPU's. A failure leaves a difference image in the target folder.

use std::path::Path;

use glam::{Mat3, Vec2, Vec3};
use soulslight_cpu as cpu;
use soulslight_engine::{LightSet, lanes::Vector, shading::ShadingLight, shadow::DEPTH_STEPS};
use soulslight_scene::{Image, RenderBackend, Target};

use crate::cases::Case;

/// A pixel agrees if each channel is within this share of its brightest, plus [`FLOOR`].
const TOLERANCE: f32 = 0.03;
/// The share that an outlier may be past the values round it. Sharp highlights feel the half floats
/// that the GPU keeps normals in.
const OUTLIER_TOLERANCE: f32 = 0.1;
/// In scene units: under one step of the display at Elden Ring's exposure.
const FLOOR: f32 = 2e-4;
/// Depths that differ by more than this share are those of two surfaces.
const OTHER_SURFACE: f32 = 1e-3;
/// Depths within this share of each other may be rounded into either order.
const SAME_DEPTH: f32 = 2e-5;
/// The share of the pixels that may be outside [`TOLERANCE`].
const OUTLIERS: f32 = 0.005;
/// The share of the pixels that may differ for a cause that does not bound their error.
const UNBOUNDED: f32 = 0.001;

/// Pixels. The rasterizers may round a vertex, and so an edge, differently.
const NUDGE: f32 = 1.0 / 64.0;

type Values = Image<[f32; 3]>;

/// How a pixel differs, from the least to the worst.
#[derive(Debug, Clone, Copy, PartialEq)]
enum Difference {
    WithinTolerance,
    /// It is near the range of the CPU's 3 × 3 pixels round it, and of the CPU's values there with
    /// the sample moved by [`NUDGE`] or the textures by up to one mip level.
    Bounded,
    /// The rasterizers see different triangles in the pixel, or in a shadow texel that it reads: at
    /// the edge of a triangle or of an alpha test, or where two triangles lie at one depth.
    Coverage,
    Unexplained,
}

/// One case as the CPU draws it.
pub struct Reference<'a> {
    case: &'a Case,
    pub renderer: cpu::Renderer,
    /// Each target as it is, and then with its sample or its mip levels moved.
    images: Vec<(Target, Vec<Values>)>,
}

impl<'a> Reference<'a> {
    pub fn new(case: &'a Case) -> Self {
        let mut renderer = cpu::Renderer::default();
        let mut images =
            Vec::from([Target::Diffuse, Target::Specular, Target::Lit].map(|it| (it, Vec::new())));
        let mips = [-1.0, -0.5, 0.5, 1.0].map(|mip_bias| (Vec2::ZERO, mip_bias));
        let nudges = [Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y].map(|way| (way * NUDGE, 0.0));
        for (offset, mip_bias) in mips.into_iter().chain(nudges).chain([(Vec2::ZERO, 0.0)]) {
            let mut frame = case.frame;
            frame.sample.offset += offset;
            frame.sample.mip_bias += mip_bias;
            renderer.draw(&case.world, frame).unwrap();
            for (target, images) in &mut images {
                images.insert(0, Image::default());
                renderer.linear(*target, &mut images[0]);
            }
        }
        Self { case, renderer, images }
    }

    /// A sentence for each target in which `gpu`, which has drawn the case, differs too much.
    pub fn failures(&self, gpu: &mut dyn RenderBackend) -> Vec<String> {
        let depths = [self.renderer.gbuffer().depths(), gpu.depths().unwrap()];
        let atlases = [self.renderer.atlas().to_image(), gpu.atlas_image().unwrap()];
        // A ray is slow, and a picture that needs many has failed anyway.
        let mut rays = 0..100;
        let mut coverage_differs = |x, y| {
            let [a, b] = depths.each_ref().map(|depths| depths.at(x, y));
            (a - b).abs() > OTHER_SURFACE * a
                || self.shadow_differs(&atlases, x, y)
                || rays.next().is_some() && self.is_depth_tie(x, y)
        };
        let mut failures = Vec::new();
        for (target, expected) in &self.images {
            let mut found = Image::default();
            gpu.linear(*target, &mut found).unwrap();
            let [width, height] = found.size;
            assert_eq!(found.size, expected[0].size);
            let classify = |at: u32| {
                let (x, y) = (at % width, at / width);
                let moved = expected[1..].iter().map(|image| image.at(x, y));
                if is_within([expected[0].at(x, y)], found.at(x, y), TOLERANCE) {
                    Difference::WithinTolerance
                } else if is_within(
                    neighbourhood(&expected[0], x, y).chain(moved),
                    found.at(x, y),
                    OUTLIER_TOLERANCE,
                ) {
                    Difference::Bounded
                } else if Vec3::from(found.at(x, y)).is_finite() && coverage_differs(x, y) {
                    Difference::Coverage
                } else {
                    Difference::Unexplained
                }
            };
            let image =
                Image { size: found.size, pixels: (0..width * height).map(classify).collect() };
            let [bounded, coverage, unexplained] =
                [Difference::Bounded, Difference::Coverage, Difference::Unexplained]
                    .map(|kind| image.pixels.iter().filter(|&&it| it == kind).count());
            let most = |share: f32| (share * image.pixels.len() as f32) as usize;

            if bounded + coverage > most(OUTLIERS) || coverage > most(UNBOUNDED) || unexplained > 0
            {
                let path = save(&image, &format!("{} {target:?}", self.case.name));
                failures
                    .push(format!("{bounded} blue, {coverage} yellow, {unexplained} red: {path}"));
            }
        }
        failures
    }

    /// Whether the ray through the pixel meets two triangles at the depth of its surface.
    fn is_depth_tie(&self, x: u32, y: u32) -> bool {
        let Some((position, _)) = self.renderer.gbuffer().pixel(x, y) else { return false };
        let ties = self.case.world.scene.instances.iter().flat_map(|instance| {
            let view_from_model = instance.view_from_model(&self.case.frame.view);
            let corner = move |index: u32| {
                view_from_model.transform_point3(instance.mesh.vertices().positions[index as usize])
            };
            instance.mesh.triangles().iter().filter(move |triangle| {
                let [a, b, c] = triangle.map(corner);
                let [u, v, along] = (Mat3::from_cols(a - b, a - c, position).inverse() * a).into();
                u > 0.0 && v > 0.0 && u + v < 1.0 && f32::abs(along - 1.0) < SAME_DEPTH
            })
        });
        ties.count() > 1
    }

    /// Whether a shadow texel that the pixel reads hides it in one atlas and not in the other.
    fn shadow_differs(&self, atlases: &[Image<u16>; 2], x: u32, y: u32) -> bool {
        let Some((position, _)) = self.renderer.gbuffer().pixel(x, y) else { return false };
        let position = Vector(position.into());
        let plan = self.renderer.plan();
        let records = plan.records(LightSet::Listed);
        let points = records.points.iter().map(ShadingLight::from);
        let lights = points.chain(records.spots.iter().map(ShadingLight::from));
        let in_range = lights.filter(|light| light.range_and_cone(position).factor() > 0.0);
        in_range.filter_map(|light| light.shadow).any(|shadow| {
            let size = plan.atlas().size() as f32;
            let point = shadow.locate(&plan.frame().view.rotation, size, position);
            let [u, v] = point.uv.map(|at| (at * size) as u32);
            let [a, b] = atlases.each_ref().map(|atlas| {
                neighbourhood(atlas, u, v).map(|texel| f32::from(texel) > point.depth * DEPTH_STEPS)
            });
            a.ne(b)
        })
    }
}

/// Whether each channel of `found` is within tolerance of its range over the `expected` pixels.
fn is_within(
    expected: impl IntoIterator<Item = [f32; 3]>,
    found: [f32; 3],
    tolerance: f32,
) -> bool {
    let widen = |[low, high]: [Vec3; 2], color: Vec3| [low.min(color), high.max(color)];
    let [low, high] = expected.into_iter().map(Vec3::from).fold([Vec3::MAX, Vec3::MIN], widen);
    let slack = FLOOR + tolerance * high.max_element();
    (Vec3::from(found).cmpge(low - slack) & Vec3::from(found).cmple(high + slack)).all()
}

fn neighbourhood<P: Copy + Default>(image: &Image<P>, x: u32, y: u32) -> impl Iterator<Item = P> {
    let around = |at: u32, size: u32| at.saturating_sub(1)..size.min(at + 2);
    around(y, image.size[1])
        .flat_map(move |y| around(x, image.size[0]).map(move |x| image.at(x, y)))
}

/// Writes a PPM file, and returns its path.
fn save(image: &Image<Difference>, name: &str) -> String {
    let colors = [[0, 0, 0], [0, 0, 255], [255, 255, 0], [255, 0, 0]];
    let mut bytes = format!("P6 {} {} 255\n", image.size[0], image.size[1]).into_bytes();
    bytes.extend(image.pixels.iter().flat_map(|&kind| colors[kind as usize]));
    let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("{name}.ppm"));
    std::fs::write(&path, bytes).unwrap();
    path.display().to_string()
}

#[test]
fn one_channel_that_is_off_is_not_averaged_away() {
    assert!(is_within([[1.0, 0.5, 0.0]], [1.029, 0.471, 0.029], TOLERANCE));
    assert!(!is_within([[1.0, 0.5, 0.0]], [1.0, 0.5, 0.031], TOLERANCE));
    assert!(!is_within([[1.0, 0.5, 0.0]], [1.0, f32::NAN, 0.0], TOLERANCE));
}
