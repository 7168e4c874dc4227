//! A neutral stage for a bank that comes with no map.

mod crowd;
mod props;
mod site;

use glam::Vec3;
use soulslight_engine::Light;
use soulslight_scene::{Camera, Scene};

use site::Site;

/// Grey geometry built round some lights, and a camera that shows their colour, reach and cone.
///
/// The floor is ruled in world metres. Spheres run from matte to polished, a bead of its own colour
/// marks each light, and thin lines show a lone light's reach or cone.
#[derive(Debug, Clone)]
pub struct Stage {
    /// The floor, pillars, spheres and beads, and a screen for a spot that misses the floor.
    pub scene: Scene,
    /// Near enough that none of the lights on show has faded with distance.
    pub camera: Camera,
}

impl Stage {
    /// The stage for `lights[focus]`, or else for the bank's busiest place.
    ///
    /// A `focus` that is past the end, or whose light is at no finite place within 100 km of the
    /// origin, counts as none.
    pub fn around(lights: &[Light], focus: Option<usize>) -> Self {
        let focus = focus.and_then(|index| lights.get(index)).and_then(site::tamed);
        let site = focus.map_or_else(|| Site::shared(&crowd::busiest(lights)), Site::solo);
        Self::on(&site, lights)
    }

    /// The stage for the lights near `target`, a world position in metres. Its floor is never
    /// above that point.
    pub fn at(lights: &[Light], target: Vec3) -> Self {
        if !site::is_in_world(target) {
            return Self::around(lights, None);
        }
        Self::on(&Site::under(target, &crowd::near(lights, target)), lights)
    }

    fn on(site: &Site, lights: &[Light]) -> Self {
        let camera = site.camera();
        Self { scene: props::scene(site, &camera, lights), camera }
    }
}
