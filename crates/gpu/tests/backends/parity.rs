//! Every case on both back ends, as strictly as `docs/fidelity.md` says.

use soulslight_gpu::Method;
use soulslight_scene::{RenderBackend, Target};

use crate::{cases::cases, lists::differing_tiles, on_gpu, pixels::Reference};

#[test]
#[ignore = "needs a GPU adapter"]
fn both_back_ends_draw_every_scene_alike() {
    let mut renderers = [Method::Tuned, Method::Plain].map(on_gpu);
    let mut failures = Vec::new();
    for case in cases() {
        let mut reference = Reference::new(&case);
        for on_gpu in &mut renderers {
            on_gpu.draw(&case.world, case.frame).unwrap();
            failures.extend(reference.failures(on_gpu));

            let on_cpu = &mut reference.renderer;
            let ranges = on_cpu.gbuffer().depth_ranges();
            let tiles = differing_tiles(on_cpu.plan(), ranges, &on_gpu.listed_tiles().unwrap());
            if !tiles.is_empty() {
                failures.push(format!("{}: the lists of tiles {tiles:?} differ", case.name));
            }

            let (mut expected, mut found) = Default::default();
            on_cpu.display(Target::Lit, &mut expected);
            on_gpu.display(Target::Lit, &mut found).unwrap();
            let bytes = expected.pixels.as_flattened().iter().zip(found.pixels.as_flattened());
            let steps: usize = bytes.map(|(a, b)| usize::from(a.abs_diff(*b))).sum();
            if steps > 2 * expected.pixels.len() {
                failures.push(format!("{}: the display is off by over half a step", case.name));
            }
        }
    }
    assert!(failures.is_empty(), "{failures:#?}");
}
