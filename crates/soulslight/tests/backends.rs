//! A preview on the GPU back end. The `gpu` crate's own tests compare it with the CPU's.

use soulslight::{
    Backend, BankFile, Options, Preview, Show,
    gpu::{Gpu, wgpu},
};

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
fn a_small_or_lost_device_falls_back() {
    let adapter =
        pollster::block_on(wgpu::Instance::default().request_adapter(&Default::default())).unwrap();
    let required_limits = wgpu::Limits { max_texture_dimension_2d: 2048, ..Default::default() };
    let (device, queue) = pollster::block_on(
        adapter.request_device(&wgpu::DeviceDescriptor { required_limits, ..Default::default() }),
    )
    .unwrap();
    let gpu = Gpu::new(device, queue);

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
        let notes = String::from_iter(preview.warnings().unwrap().iter().map(ToString::to_string));
        assert!(notes.contains("drawn on the CPU") && notes.contains(cause), "{notes}");
    }
}
