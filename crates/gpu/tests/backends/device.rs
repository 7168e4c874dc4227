//! A renderer that is reused, too small for its frame, or lost.

use soulslight_gpu::{Error, Gpu, Method, Renderer, wgpu};
use soulslight_scene::{Image, RenderBackend, RenderError, Target, World};

use crate::{
    cases::{cases, frame},
    on_gpu,
};

fn picture(renderer: &mut Renderer) -> Image<[u8; 4]> {
    let mut image = Image::default();
    renderer.display(Target::Lit, &mut image).unwrap();
    image
}

#[test]
#[ignore = "needs a GPU adapter"]
fn an_edit_gives_what_a_whole_frame_would() {
    let mut case = cases().into_iter().find(|case| case.name == "tiled shadows").unwrap();
    let (mut reused, mut whole) = (on_gpu(Method::Tuned), on_gpu(Method::Tuned));
    let edits: [fn(&mut World); 4] = [
        |_| (),
        |world| world.lights[1].position.x += 1.0,
        |world| world.lights[1].shadow = None,
        |world| world.scene.instances.truncate(9),
    ];
    for (step, edit) in edits.into_iter().enumerate() {
        let before = picture(&mut reused);
        edit(&mut case.world);
        reused.draw(&case.world, case.frame).unwrap();
        whole.forget();
        whole.draw(&case.world, case.frame).unwrap();
        let after = picture(&mut reused);
        assert!(after != before && after == picture(&mut whole), "edit {step}");
    }
}

#[test]
#[ignore = "needs a GPU adapter"]
fn a_small_or_lost_device_is_a_typed_error() {
    let adapter =
        pollster::block_on(wgpu::Instance::default().request_adapter(&Default::default())).unwrap();
    let required_limits = wgpu::Limits { max_texture_dimension_2d: 2048, ..Default::default() };
    let descriptor = wgpu::DeviceDescriptor { required_limits, ..Default::default() };
    let (device, queue) = pollster::block_on(adapter.request_device(&descriptor)).unwrap();
    let gpu = Gpu::new(device, queue);
    let mut renderer = Renderer::new(&gpu, Method::Tuned).unwrap();
    let failure =
        |renderer: &mut Renderer, size| match renderer.draw(&World::default(), frame(size)) {
            Err(RenderError::Device(error)) => *error.downcast::<Error>().unwrap(),
            other => panic!("{other:?}"),
        };
    for _ in 0..2 {
        let error = failure(&mut renderer, [2049, 8]);
        assert!(matches!(error, Error::Limit { needed: 2049, limit: 2048, .. }), "{error}");
        assert_eq!(picture(&mut renderer).size, [0, 0]);
    }
    renderer.draw(&World::default(), frame([8, 8])).unwrap();
    assert_eq!(picture(&mut renderer).size, [8, 8]);
    gpu.device.destroy();
    let error = failure(&mut renderer, [9, 9]);
    assert!(matches!(error, Error::Lost(_)), "{error}");
}
