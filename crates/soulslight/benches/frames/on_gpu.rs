//! The tables that need an adapter. Each names the one that it ran on.

use soulslight::{
    engine::SimdLevel,
    gpu::{Adapters, Gpu, Method, Renderer},
    scene::{Image, RenderBackend},
};

use crate::{Drawing, medians, scenes::Case};

fn gpu() -> Gpu {
    let gpu = Gpu::request(Adapters::Any).expect("an adapter");
    println!("Adapter: {}\n", gpu.name());
    gpu
}

/// Draws a whole frame, with nothing read back, and returns its passes' times in milliseconds.
fn whole_frame(renderer: &mut dyn RenderBackend, case: &Case) -> Vec<(&'static str, f64)> {
    let mut draw = || {
        renderer.forget();
        renderer.draw(&case.world, case.frame)?;
        renderer.finish(&mut Image::default())?;
        renderer.timings()
    };
    draw()
        .expect("a frame")
        .into_iter()
        .map(|(name, time)| (name, time.as_secs_f64() * 1e3))
        .collect()
}

pub fn backends(cases: &[Case]) {
    let gpu = gpu();
    println!("| Scene | CPU, ms | Adapter, ms | Ratio | Its passes, ms |\n|---|--:|--:|--:|---|");
    for case in cases {
        let mut on_cpu = Drawing::new(case, SimdLevel::default());
        let mut on_gpu = Renderer::new(&gpu, Method::Tuned).expect("a renderer");
        let mut passes = whole_frame(&mut on_gpu, case);
        let [cpu, gpu] = medians(|index| {
            if index == 0 { on_cpu.whole_frame() } else { passes = whole_frame(&mut on_gpu, case) }
        });
        let passes: Vec<String> =
            passes.iter().map(|(name, time)| format!("{name} {time:.1}")).collect();
        println!(
            "| {} | {cpu:.1} | {gpu:.1} | {:.1}× | {} |",
            case.name,
            gpu / cpu,
            passes.join(", ")
        );
    }
}

/// Organize and shade at 1440p with 1,024 points and 1,024 spots, by timestamp queries.
pub fn methods(_: &[Case]) {
    let (gpu, mut case) = (gpu(), Case::hills("crowd", 100, 2400));
    case.frame.view.size = [2560, 1440];
    println!("| Method | Records | Organize, ms | Shade, ms | Both, ms |\n|---|--:|--:|--:|--:|");
    let [plain, tuned] = [Method::Plain, Method::Tuned].map(|method| {
        let mut renderer = Renderer::new(&gpu, method).expect("a renderer");
        let mut frames: Vec<[f64; 2]> = (0..11)
            .map(|_| {
                let passes = whole_frame(&mut renderer, &case);
                ["organize", "shade"].map(|name| {
                    passes.iter().find(|pass| pass.0 == name).expect("timestamp queries").1
                })
            })
            .collect();
        let [organize, shade] =
            *frames.select_nth_unstable_by(5, |a, b| (a[0] + a[1]).total_cmp(&(b[0] + b[1]))).1;
        let records = renderer.plan().records(soulslight::engine::LightSet::Listed);
        let (points, spots) = (records.points.len(), records.spots.len());
        println!(
            "| {method:?} | {points} + {spots} | {organize:.3} | {shade:.3} | {:.3} |",
            organize + shade
        );
        organize + shade
    });
    println!("\nTuned is {:.2}× as fast as the game's way.", plain / tuned);
}
