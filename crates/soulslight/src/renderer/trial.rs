//! A tiny frame that a GPU must draw as the CPU does before it is trusted with a user's.

use glam::Vec3;
use soulslight_cpu as cpu;
use soulslight_engine::{Light, Profile, shadow::Shadow};
use soulslight_formats::btl;
use soulslight_import::Stage;
use soulslight_scene::{Frame, Image, RenderBackend, RenderError, Target, World};

const SIZE: [u32; 2] = [96, 64];
/// How far a channel may be from the CPU's, out of 255.
const TOLERANCE: u8 = 12;
/// The share of the pixels that may be further off. The two cover the edges of shapes differently.
const OUTLIERS: f32 = 0.05;

/// Whether `backend` draws the test frame as the CPU does.
pub(super) fn passes(backend: &mut dyn RenderBackend) -> Result<bool, RenderError> {
    Ok(agree(&picture(backend, &lights())?, &picture(&mut cpu::Renderer::default(), &lights())?))
}

/// The stage of all the test's lights, under `shining`.
fn picture(
    backend: &mut dyn RenderBackend,
    shining: &[Light],
) -> Result<Image<[u8; 4]>, RenderError> {
    let Stage { scene, camera } = Stage::around(&lights(), None);
    let frame = Frame::new(&Profile::ELDEN_RING, camera.view(SIZE, &Profile::ELDEN_RING));
    let mut image = Image::default();
    backend.draw(&World::new(scene, shining.into()), frame)?;
    backend.display(Target::Lit, &mut image).map(|()| image)
}

/// A point with a shadow, a spot and a baked light, each in its own channel.
fn lights() -> [Light; 3] {
    let point = |x: f32, color: Vec3| Light::point(Vec3::new(x, 3.0, 0.0), 6.0, 0.6 * color);
    let shadow = Shadow { strength: 1.0, depth_bias: btl::Light::default().shadow_depth_bias };
    let down = glam::Mat3::from_rotation_x(std::f32::consts::FRAC_PI_2);
    [
        Light { shadow: Some(shadow), ..point(-1.5, Vec3::X) },
        point(0.0, Vec3::Y).into_spot(down, [2.6; 2], 0.0),
        Light { baked: true, ..point(1.5, Vec3::Z) },
    ]
}

fn agree(found: &Image<[u8; 4]>, expected: &Image<[u8; 4]>) -> bool {
    let is_off =
        |(a, b): &(&[u8; 4], &[u8; 4])| a.iter().zip(*b).any(|(a, b)| a.abs_diff(*b) > TOLERANCE);
    let off = found.pixels.iter().zip(&expected.pixels).filter(is_off).count();
    found.size == expected.size && off as f32 <= OUTLIERS * expected.pixels.len() as f32
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_frame_that_lacks_any_one_light_fails() {
        let all = lights();
        let picture = |lights: &[Light]| picture(&mut cpu::Renderer::default(), lights).unwrap();
        assert!(agree(&picture(&all), &picture(&all)));
        for lost in 0..all.len() {
            let mut rest = all.to_vec();
            rest.remove(lost);
            assert!(!agree(&picture(&rest), &picture(&all)), "light {lost}");
        }
    }
}
