//! The shadow atlas on the card: only its top left, as far as the regions in use reach.

use soulslight_engine::{
    LightSet,
    shadow::{DEPTH_STEPS, Face, Region},
};
use soulslight_scene::{FramePlan, Sample, Scene};
use wgpu::TextureView;

use crate::{
    Gpu, Result,
    clock::{Clock, TimedPass},
    draws::{Assets, Lens},
    pipelines::{Key, MeshPass},
    shaders::{self, size_of_view},
    targets::{ATLAS, render_pass},
};

/// A texture that shadow faces can be drawn into.
pub fn texture(gpu: &Gpu, size: [u32; 2]) -> Result<TextureView> {
    gpu.check_texture("the shadow atlas's edge, in texels,", size)?;
    Ok(shaders::target(&gpu.device, size, ATLAS, wgpu::TextureUsages::RENDER_ATTACHMENT))
}

/// Records the drawing of each face of `plan` that its region of `atlas` does not hold yet.
pub fn update(
    atlas: &mut Option<TextureView>,
    gpu: &Gpu,
    clock: &mut Clock,
    encoder: &mut wgpu::CommandEncoder,
    assets: &mut Assets,
    plan: &FramePlan,
) -> Result<()> {
    let records = plan.records(LightSet::Listed);
    let needed = Region::extent(&records.regions);
    let held = atlas.as_ref().map_or([0; 2], size_of_view);
    let grows = needed[0] > held[0] || needed[1] > held[1];
    if grows {
        *atlas = Some(texture(gpu, needed)?);
    }
    // Part of a depth texture cannot be copied, so a face that has moved is drawn again.
    let mut stale =
        (0..records.faces.len()).filter(|&it| grows || !plan.is_in_place(it)).peekable();
    if stale.peek().is_none() {
        clock.skip(TimedPass::Shadows);
        return Ok(());
    }
    let mut pass =
        render_pass(encoder, &[], atlas.as_ref(), false, clock.render(TimedPass::Shadows));
    stale.try_for_each(|index| {
        let (face, corner) = (&records.faces[index], records.regions[index].corner);
        draw_face(gpu, &mut pass, assets, &plan.world().scene, face, corner)
    })
}

/// Records the drawing of `face` with its top left texel at `[x, y]`.
pub fn draw_face(
    gpu: &Gpu,
    pass: &mut wgpu::RenderPass<'_>,
    assets: &mut Assets,
    scene: &Scene,
    face: &Face,
    [x, y]: [u32; 2],
) -> Result<()> {
    let [width, height] = face.view.size;
    pass.set_viewport(x as f32, y as f32, width as f32, height as f32, 0.0, 1.0);
    pass.set_scissor_rect(x, y, width, height);
    pass.set_pipeline(assets.pipelines.get(Key::ClearRegion));
    pass.draw(0..3, 0..1);
    let depth_bias = f32::from(face.depth_bias) / DEPTH_STEPS;
    let lens = Lens { view: face.view, sample: Sample::CENTER, depth_bias };
    if face.is_drawable() { assets.draw(gpu, pass, scene, MeshPass::Shadow, &lens) } else { Ok(()) }
}
