//! Each tile's triangles, in scene order. Every job fills a chunk of its own, so none waits.

use glam::Affine3A;
use rayon::prelude::*;
use soulslight_engine::{
    View,
    lanes::{Kernel, Lanes, SimdLevel},
};
use soulslight_scene::{Bounds, CLUSTER_SIZE, Frustum, GROUP_SIZE, Instance, Scene};

use super::{
    HiZBuffer, Triangle, Viewport,
    chunk::Chunk,
    project::{Corners, Projector},
};

const GROUP_TRIANGLES: usize = GROUP_SIZE * CLUSTER_SIZE;
/// Enough that uneven chunks still keep all threads busy.
const CHUNKS_PER_THREAD: usize = 8;

/// A group of clusters that may be in view.
#[derive(Debug, Clone, Copy)]
pub struct Job {
    instance: u32,
    group: u32,
    triangles: u32,
}

impl Job {
    /// From its mesh's frame to view space, and its box in the former.
    fn placed<'a>(&self, scene: &'a Scene, view: &View) -> (Affine3A, &'a Bounds) {
        let instance = &scene.instances[self.instance as usize];
        (instance.view_from_model(view), &instance.mesh.groups()[self.group as usize])
    }
}

#[derive(Debug, Default)]
pub struct Bins {
    jobs: Vec<Job>,
    chunks: Vec<Chunk>,
    used: usize,
    /// Each tile's triangles, if they were [set](Bins::set) rather than projected.
    given: Vec<Vec<Triangle>>,
}

impl Bins {
    /// Bins the instances of `scene` that are `wanted`.
    pub fn fill(
        &mut self,
        simd: SimdLevel,
        scene: &Scene,
        viewport: &Viewport,
        wanted: impl Fn(usize, &Instance) -> bool + Sync,
    ) {
        self.choose(scene, &viewport.view, wanted);
        self.project(simd, scene, viewport, &HiZBuffer::default());
    }

    /// Chooses the groups in view of the instances that are `wanted`, and counts their triangles.
    pub fn choose(
        &mut self,
        scene: &Scene,
        view: &View,
        wanted: impl Fn(usize, &Instance) -> bool + Sync,
    ) -> usize {
        self.jobs.clear();
        let instances = scene.instances.par_iter().enumerate().with_min_len(1024);
        let instances = instances.filter(|&(index, instance)| wanted(index, instance));
        self.jobs.par_extend(instances.flat_map_iter(|(index, instance)| {
            let frustum = Frustum::new(view, &instance.view_from_model(view));
            let mesh = &instance.mesh;
            let groups = mesh.groups().iter().zip(mesh.triangles().chunks(GROUP_TRIANGLES));
            (0..).zip(groups).filter(move |(_, (bounds, _))| frustum.touches(bounds)).map(
                move |(group, (_, triangles))| Job {
                    instance: index as u32,
                    group,
                    triangles: triangles.len() as u32,
                },
            )
        }));
        self.chosen_triangles()
    }

    fn chosen_triangles(&self) -> usize {
        self.jobs.iter().map(|job| job.triangles as usize).sum()
    }

    /// Takes away the chosen groups, in order of their distance.
    pub fn take_nearest_first(&mut self, scene: &Scene, view: &View) -> std::vec::IntoIter<Job> {
        let mut jobs = std::mem::take(&mut self.jobs);
        jobs.par_sort_by_cached_key(|job| {
            let (view_from_model, bounds) = job.placed(scene, view);
            view_from_model.transform_point3(bounds.center()).length_squared().to_bits()
        });
        jobs.into_iter()
    }

    /// Bins the next `size` or so triangles that `hi_z` does not hide. False if there are none.
    pub fn project_batch(
        &mut self,
        simd: SimdLevel,
        scene: &Scene,
        viewport: &Viewport,
        hi_z: &HiZBuffer,
        waiting: &mut impl Iterator<Item = Job>,
        size: usize,
    ) -> bool {
        self.jobs.clear();
        let mut taken = 0;
        while taken < size
            && let Some(job) = waiting.next()
        {
            let (view_from_model, bounds) = job.placed(scene, &viewport.view);
            if !hi_z.is_occluded(viewport, &view_from_model, bounds) {
                taken += job.triangles as usize;
                self.jobs.push(job);
            }
        }
        self.project(simd, scene, viewport, hi_z);
        taken > 0
    }

    /// Puts what `fill` gives each of `tile_count` tiles in place of what was binned.
    pub fn set(&mut self, tile_count: usize, fill: impl Fn(usize, &mut Vec<Triangle>) + Sync) {
        self.used = 0;
        self.given.resize_with(tile_count, Vec::new);
        self.given.par_iter_mut().enumerate().for_each(|(tile, triangles)| {
            triangles.clear();
            fill(tile, triangles);
        });
    }

    /// Bins the chosen groups, but for the clusters that `hi_z` hides.
    pub fn project(
        &mut self,
        simd: SimdLevel,
        scene: &Scene,
        viewport: &Viewport,
        hi_z: &HiZBuffer,
    ) {
        let total = self.chosen_triangles();
        let share =
            (total / (rayon::current_num_threads() * CHUNKS_PER_THREAD)).max(GROUP_TRIANGLES);
        let mut load = 0;
        let shares: Vec<&[Job]> = (self.jobs.split_inclusive(|job| {
            load = if load >= share { 0 } else { load } + job.triangles as usize;
            load >= share
        }))
        .collect();
        self.used = shares.len();
        self.given.clear();
        if self.chunks.len() < self.used {
            self.chunks.resize_with(self.used, Chunk::default);
        }
        self.chunks.par_iter_mut().zip(shares).with_max_len(1).for_each(|(chunk, jobs)| {
            simd.run(FillChunk { chunk, jobs, scene, viewport, hi_z });
        });
    }

    /// The triangles that may cover part of `tile`, in the order that they were binned.
    #[inline(always)]
    pub fn in_tile(&self, tile: usize) -> impl Iterator<Item = &Triangle> {
        let projected = self.chunks[..self.used].iter().flat_map(move |chunk| chunk.in_tile(tile));
        self.given.get(tile).map_or(&[][..], Vec::as_slice).iter().chain(projected)
    }
}

struct FillChunk<'a> {
    chunk: &'a mut Chunk,
    jobs: &'a [Job],
    scene: &'a Scene,
    viewport: &'a Viewport,
    hi_z: &'a HiZBuffer,
}

impl Kernel for FillChunk<'_> {
    type Output = ();

    #[inline(always)]
    fn run<F: Lanes>(self, zero: F) {
        let Self { chunk, jobs, scene, viewport, hi_z } = self;
        let mut projector =
            Projector { viewport, hi_z, in_mesh: Corners::ZERO, on_screen: Corners::ZERO };
        chunk.reset(viewport);
        for job in jobs {
            let instance = &scene.instances[job.instance as usize];
            projector.project_group(zero, job.instance, instance, job.group as usize, chunk);
        }
        chunk.sort(viewport.view.tile_count());
    }
}
