//! Which instance is seen at a pixel.

use soulslight_engine::{TILE_SIZE, lanes::Mask};
use soulslight_scene::{FramePlan, Instance};

use crate::{
    raster::{Bins, Cover, Viewport},
    surface::Context,
    tile::{Place, Plane, index_of},
};

/// The nearest instance of `bins` at a pixel on the screen. The G-buffer does not keep that, so the
/// depth test of the pixel's tile is replayed.
pub fn instance_at<'a>(plan: &'a FramePlan, bins: &Bins, x: u32, y: u32) -> Option<&'a Instance> {
    let (frame, scene, x, y) = (plan.frame(), &plan.world().scene, x as usize, y as usize);
    let viewport = Viewport::new(&frame.view, frame.sample.offset);
    let context = Context::new(scene, bins, &viewport, frame.sample.mip_bias);
    let tile = y / TILE_SIZE * frame.view.tile_grid()[0] + x / TILE_SIZE;
    let place = Place::new(&frame.view, frame.sample.offset, tile);
    let pixel = index_of(x % TILE_SIZE, y % TILE_SIZE);
    let (mut depths, mut nearest) = (Plane::default(), None);
    for triangle in bins.in_tile(tile) {
        let cover = Cover::new(triangle, &place);
        context.test_depth(0.0_f32, triangle, &cover, &place, &mut depths, |at, passes| {
            if at == pixel && passes.any() {
                nearest = Some(triangle.instance);
            }
        });
    }
    scene.instances.get(nearest? as usize)
}
