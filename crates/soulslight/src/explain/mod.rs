//! Why a light is or is not drawn, and what each light adds to a pixel.

mod light;
mod pixel;
mod source;

use soulslight_cpu as cpu;
use soulslight_edit::Matching;
use soulslight_formats::btl::Bank;
use soulslight_import::Lighting;

pub(crate) use light::explain_light;
pub use light::{LightReport, Unframed};
pub(crate) use pixel::explain_pixel;
pub use pixel::{LightAtPixel, PixelReport, SurfaceAtPixel, TERM_NAMES};
pub use source::SourceAtPixel;

/// The bank that the baked set of the renderer's frame came from, and its lights paired with those
/// of the edited bank.
fn baked_bank<'a>(cpu: &cpu::Renderer, lighting: &'a Lighting) -> (&'a Bank, Matching) {
    let baked = if cpu.plan().world().baked.is_some() { &lighting.shipped } else { &lighting.bank };
    (baked, Matching::new(&baked.lights, &lighting.bank.lights))
}
