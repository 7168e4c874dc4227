//! The GPU back end against the CPU's, and both against values worked out on paper.

mod cases;
mod device;
mod faces;
mod lists;
mod parity;
mod pixels;

use soulslight_gpu::{Adapters, Gpu, Method, Renderer};

fn on_gpu(method: Method) -> Renderer {
    Renderer::new(&Gpu::request(Adapters::Any).unwrap(), method).unwrap()
}
