//! What a frame needs, and how much of that the last frame has already done.

use glam::Vec3;
use soulslight_engine::{
    LightSet, Profile, Records, View,
    shadow::{Atlas, Face, Region},
};

use crate::{Frame, FrameError, World, check_camera};

/// The first stage that a back end must run again. It must run all later stages too, and those
/// compare as less.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Stale {
    /// The last frame's results all still hold.
    Nothing,
    /// The shadow faces that were not kept, the tile lists and the light targets.
    Lights,
    /// The G-buffer.
    Surfaces,
    /// Whatever the back end derives from the scene's instances, meshes and materials.
    Scene,
}

/// The part of a frame that is the same on every back end: the packed records, the shadow faces
/// to draw, and what has changed since the last frame.
#[derive(Debug)]
pub struct FramePlan {
    world: World,
    frame: Frame,
    records: [Records; 2],
    is_forgotten: bool,
    /// The face that each region of the atlas holds, unless its casters have changed since.
    drawn: Vec<Option<Face>>,
    kept: Vec<Option<usize>>,
    /// Where the previous frame's faces lay.
    last_regions: Vec<Region>,
}

impl Default for FramePlan {
    /// The plan of an empty world on a screen of no pixels.
    fn default() -> Self {
        let view = View::look_at(Vec3::ZERO, Vec3::Z, 1.0, [1, 1]);
        Self {
            world: World::default(),
            frame: Frame::new(&Profile::ELDEN_RING, View { size: [0, 0], ..view }),
            records: Default::default(),
            is_forgotten: false,
            drawn: Vec::new(),
            kept: Vec::new(),
            last_regions: Vec::new(),
        }
    }
}

impl FramePlan {
    /// Plans `frame` of `world`, and returns what the back end must redo before the next update.
    /// Meshes and materials are compared by address. After an error the plan is unchanged.
    pub fn update(&mut self, world: &World, frame: Frame) -> Result<Stale, FrameError> {
        check_camera(&frame.view)?;
        let stale = self.compare(world, frame);
        self.last_regions.clone_from(&self.records[LightSet::Listed as usize].regions);
        if stale >= Stale::Lights {
            let settings = frame.pack_settings();
            let [listed, baked] = &mut self.records;
            listed.pack(&world.lights, &settings, LightSet::Listed);
            let baked_lights = if frame.baked { world.baked_lights() } else { &[] };
            baked.pack(baked_lights, &settings, LightSet::Baked);
        }
        self.match_faces();
        Ok(stale)
    }

    /// Makes the next update keep no surface, light or shadow, as when timing whole frames.
    pub fn forget(&mut self) {
        self.is_forgotten = true;
        self.drawn.clear();
    }

    /// Takes on `world` and `frame`, and finds what differs from the last.
    fn compare(&mut self, world: &World, frame: Frame) -> Stale {
        let World { scene, lights, baked } = world;
        let changed = self.world.scene.update(scene);
        for face in &mut self.drawn {
            face.take_if(|face| changed.iter().any(|instance| instance.casts_into(&face.view)));
        }
        let lights_differ = self.world.lights != *lights || self.world.baked != *baked;
        if lights_differ {
            self.world.lights.clone_from(lights);
            self.world.baked.clone_from(baked);
        }
        let last = std::mem::replace(&mut self.frame, frame);
        let is_forgotten = std::mem::take(&mut self.is_forgotten);
        if !changed.is_empty() {
            Stale::Scene
        } else if is_forgotten || last.view != frame.view || last.sample != frame.sample {
            Stale::Surfaces
        } else if lights_differ || last != frame {
            Stale::Lights
        } else {
            Stale::Nothing
        }
    }

    fn match_faces(&mut self) {
        let faces = &self.records[LightSet::Listed as usize].faces;
        self.kept.clear();
        for (region, &face) in faces.iter().enumerate() {
            let in_place = self.drawn.get(region) == Some(&Some(face));
            let elsewhere = || self.drawn.iter().position(|&old| old == Some(face));
            let kept = in_place.then_some(region).or_else(elsewhere);
            // Two lights may have equal faces, and a region's texels can move to only one.
            kept.inspect(|&old| self.drawn[old] = None);
            self.kept.push(kept);
        }
        self.drawn.clear();
        self.drawn.extend(faces.iter().copied().map(Some));
    }

    /// The world that was planned last.
    pub fn world(&self) -> &World {
        &self.world
    }

    /// The frame that was planned last. Before the first, its view has no pixels.
    pub fn frame(&self) -> &Frame {
        &self.frame
    }

    /// The packed records of one set of lights.
    pub fn records(&self, set: LightSet) -> &Records {
        &self.records[set as usize]
    }

    /// The layout of the shadow atlas. A frame with no shadows has the game's, with no regions.
    pub fn atlas(&self) -> Atlas {
        self.frame.atlas.unwrap_or(Atlas::GAME)
    }

    /// Each region of the atlas in order: its face, and the region of the previous frame that
    /// holds that face's texels, or `None` if the face must be drawn.
    pub fn shadow_regions(&self) -> impl ExactSizeIterator<Item = (&Face, Option<usize>)> {
        self.records(LightSet::Listed).faces.iter().zip(self.kept.iter().copied())
    }

    /// Whether region `index` has a face that the previous frame left on the same texels.
    pub fn is_in_place(&self, index: usize) -> bool {
        let region = self.records(LightSet::Listed).regions[index];
        self.kept[index].is_some_and(|old| self.last_regions[old] == region)
    }
}
