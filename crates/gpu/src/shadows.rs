//! The shadow atlas on the card: only its top left, as far as the regions in use reach.

use soulslight_engine::shadow::{Atlas, DEPTH_STEPS, Face};
use soulslight_scene::{Instance, Sample};

use crate::{
    Error, Gpu, Result,
    clock::{Clock, Stage},
    draws::{Assets, Lens},
    pipelines::{Key, Pass},
    programs::{self, size_of_view},
    targets::{ATLAS, render_pass},
};

#[derive(Debug, Default)]
pub struct Shadows {
    pub texture: Option<wgpu::TextureView>,
    /// What each region holds, if that is still good.
    drawn: Vec<Option<Face>>,
}

impl Shadows {
    pub fn forget_near(&mut self, changed: &[Instance]) {
        for face in &mut self.drawn {
            face.take_if(|face| changed.iter().any(|instance| instance.casts_into(&face.view)));
        }
    }

    pub fn forget_all(&mut self) {
        self.drawn.clear();
    }

    /// Records the drawing of each of `faces` that its region does not hold yet.
    pub fn update(
        &mut self,
        (gpu, clock): (&Gpu, &mut Clock),
        encoder: &mut wgpu::CommandEncoder,
        assets: &mut Assets,
        layout: Atlas,
        faces: &[Face],
    ) -> Result<()> {
        let needed = layout.extent(faces.len());
        let held = self.texture.as_ref().map_or([0; 2], size_of_view);
        if needed[0] > held[0] || needed[1] > held[1] {
            Error::check(
                "the shadow atlas's edge, in texels,",
                needed[0].into(),
                gpu.device.limits().max_texture_dimension_2d.into(),
            )?;
            self.texture = Some(programs::target(
                &gpu.device,
                needed,
                ATLAS,
                wgpu::TextureUsages::RENDER_ATTACHMENT,
            ));
            self.drawn.clear();
        }
        self.drawn.resize(faces.len(), None);
        let stale: Vec<usize> =
            (0..faces.len()).filter(|&index| self.drawn[index] != Some(faces[index])).collect();
        if stale.is_empty() {
            clock.skip(Stage::Shadows);
            return Ok(());
        }
        let mut pass =
            render_pass(encoder, (&[], self.texture.as_ref()), false, clock.render(Stage::Shadows));
        for index in stale {
            let (face, [x, y], edge) = (faces[index], layout.corner(index), layout.region_size());
            pass.set_viewport(x as f32, y as f32, edge as f32, edge as f32, 0.0, 1.0);
            pass.set_scissor_rect(x, y, edge, edge);
            pass.set_pipeline(assets.pipelines.get(Key::ClearRegion));
            pass.draw(0..3, 0..1);
            if face.is_drawable() {
                let lens = Lens {
                    view: face.view,
                    sample: Sample::CENTER,
                    depth_bias: f32::from(face.depth_bias) / DEPTH_STEPS,
                };
                assets.draw(gpu, &mut pass, Pass::Shadow, &lens)?;
            }
            self.drawn[index] = Some(face);
        }
        Ok(())
    }
}
