//! Times CPU frames and prints Markdown tables. Name a table to get that one alone.

mod on_gpu;
mod scenes;

use std::time::Instant;

use scenes::Case;
use soulslight::{
    cpu::Renderer,
    engine::{SimdLevel, shadow::Shadow},
    scene::{Image, RenderBackend, Target, World},
};

/// The median of each of `works`, in milliseconds. They take turns, so that noise falls on all.
fn medians<const N: usize>(mut work: impl FnMut(usize)) -> [f64; N] {
    let (start, mut times) = (Instant::now(), [const { Vec::new() }; N]);
    while times[0].len() < 7 || start.elapsed().as_secs() < 2 {
        for (index, times) in times.iter_mut().enumerate() {
            let start = Instant::now();
            work(index);
            times.push(start.elapsed().as_secs_f64() * 1e3);
        }
    }
    times.map(|mut times| {
        let middle = times.len() / 2;
        *times.select_nth_unstable_by(middle, f64::total_cmp).1
    })
}

fn pool(threads: usize) -> rayon::ThreadPool {
    rayon::ThreadPoolBuilder::new().num_threads(threads).build().expect("threads can be started")
}

struct Drawing<'a> {
    case: &'a Case,
    renderer: Renderer,
    picture: Image<[u8; 4]>,
}

impl<'a> Drawing<'a> {
    fn new(case: &'a Case, simd: SimdLevel) -> Self {
        let mut drawing = Self { case, renderer: Renderer::new(simd), picture: Image::default() };
        drawing.whole_frame();
        drawing
    }

    fn whole_frame(&mut self) {
        self.renderer.forget();
        self.draw(&self.case.world);
    }

    fn draw(&mut self, world: &World) {
        self.renderer.draw(world, self.case.frame).expect("a valid frame");
        self.shade();
    }

    fn shade(&mut self) {
        self.renderer.display(Target::Lit, &mut self.picture);
    }
}

fn threads(cases: &[Case]) {
    println!(
        "| Scene | Triangles | Lights | One thread, ms | Two, ms | Ratio | Geometry | Raster | Shade |"
    );
    println!("|---|--:|--:|--:|--:|--:|--:|--:|--:|");
    let pools = [pool(1), pool(2)];
    for case in cases {
        let mut drawing = Drawing::new(case, SimdLevel::default());
        let [one, two] = medians(|index| pools[index].install(|| drawing.whole_frame()));
        let (triangles, lights, last) = (
            case.world.scene.triangle_count(),
            case.world.lights.len(),
            drawing.renderer.stage_times(),
        );
        print!(
            "| {} | {triangles} | {lights} | {one:.1} | {two:.1} | {:.2}× |",
            case.name,
            one / two
        );
        for stage in [last.geometry, last.raster, last.shade] {
            print!(" {:.1} |", stage.as_secs_f64() * 1e3);
        }
        println!();
    }
}

fn lanes(cases: &[Case]) {
    println!(
        "| Scene | Instructions | Shading, ms | One lane, ms | Ratio |\n|---|---|--:|--:|--:|"
    );
    let pool = pool(1);
    for case in cases {
        for level in SimdLevel::available().skip(1) {
            let mut drawings = [level, SimdLevel::ONE_LANE].map(|level| Drawing::new(case, level));
            let [wide, one] = pool.install(|| medians(|index| drawings[index].shade()));
            println!(
                "| {} | {} | {wide:.1} | {one:.0} | {:.1}× |",
                case.name,
                level.name(),
                one / wide
            );
        }
    }
}

fn shadows(_: &[Case]) {
    println!(
        "| Shadowed lights of 48 | Whole frame, ms | Of it, shadow faces | After one light moved, ms | Ratio |"
    );
    println!("|--:|--:|--:|--:|--:|");
    let mut case = Case::hills("hills", 708, 48);
    for count in [0, 1, 9, 48] {
        case.world.lights[..count]
            .iter_mut()
            .for_each(|light| light.shadow = Some(Shadow { strength: 1.0, depth_bias: 2 }));
        let (mut drawing, mut moved, mut faces) =
            (Drawing::new(&case, SimdLevel::default()), case.world.clone(), 0.0);
        let [whole, edited] = medians(|index| {
            if index == 0 {
                drawing.whole_frame();
                faces = drawing.renderer.stage_times().shadows.as_secs_f64() * 1e3;
            } else {
                moved.lights[0].position.y += 0.001;
                drawing.draw(&moved);
            }
        });
        println!("| {count} | {whole:.1} | {faces:.1} | {edited:.1} | {:.1}× |", whole / edited);
    }
}

fn main() {
    let wanted: Vec<String> =
        std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    let cases = [Case::demo(), Case::hills("hills", 708, 32), Case::hills("crowd", 100, 2048)];
    type Table = fn(&[Case]);
    for (name, table) in [
        ("threads", threads as Table),
        ("lanes", lanes),
        ("shadows", shadows),
        ("backends", on_gpu::backends),
        ("methods", on_gpu::methods),
    ] {
        if wanted.is_empty() || wanted.iter().any(|word| word == name) {
            println!("\n## {name}\n");
            table(&cases);
        }
    }
}
