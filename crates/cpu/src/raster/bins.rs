//! Each tile's triangles, in scene order. Every job fills a batch of its own, so none waits.

use glam::Affine3A;
use rayon::prelude::*;
use soulslight_engine::{
    View,
    lanes::{Kernel, Lanes, SimdLevel},
};
use soulslight_scene::{Bounds, CLUSTER_SIZE, Frustum, GROUP_SIZE, Instance, Scene};

use super::{
    Horizon, Projection, Triangle,
    batch::Batch,
    project::{Corners, Projector},
};

const GROUP_TRIANGLES: usize = GROUP_SIZE * CLUSTER_SIZE;
/// Enough that uneven batches still keep all threads busy.
const BATCHES_PER_THREAD: usize = 8;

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
        (instance.placing(view), &instance.mesh.groups()[self.group as usize])
    }
}

#[derive(Debug, Default)]
pub struct Bins {
    jobs: Vec<Job>,
    batches: Vec<Batch>,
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
        projection: &Projection,
        wanted: impl Fn(usize, &Instance) -> bool + Sync,
    ) {
        self.choose(scene, &projection.view, wanted);
        self.project(simd, scene, projection, &Horizon::default());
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
            let frustum = Frustum::new(view, &instance.placing(view));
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
            let (placing, bounds) = job.placed(scene, view);
            placing.transform_point3(bounds.center()).length_squared().to_bits()
        });
        jobs.into_iter()
    }

    /// Bins the next `size` or so triangles that `horizon` does not hide. False if there are none.
    pub fn project_wave(
        &mut self,
        simd: SimdLevel,
        scene: &Scene,
        projection: &Projection,
        horizon: &Horizon,
        waiting: &mut impl Iterator<Item = Job>,
        size: usize,
    ) -> bool {
        self.jobs.clear();
        let mut taken = 0;
        while taken < size
            && let Some(job) = waiting.next()
        {
            let (placing, bounds) = job.placed(scene, &projection.view);
            if !horizon.hides(projection, &placing, bounds) {
                taken += job.triangles as usize;
                self.jobs.push(job);
            }
        }
        self.project(simd, scene, projection, horizon);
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

    /// Bins the chosen groups, but for the clusters that `horizon` hides.
    pub fn project(
        &mut self,
        simd: SimdLevel,
        scene: &Scene,
        projection: &Projection,
        horizon: &Horizon,
    ) {
        let total = self.chosen_triangles();
        let share =
            (total / (rayon::current_num_threads() * BATCHES_PER_THREAD)).max(GROUP_TRIANGLES);
        let mut load = 0;
        let shares: Vec<&[Job]> = (self.jobs.split_inclusive(|job| {
            load = if load >= share { 0 } else { load } + job.triangles as usize;
            load >= share
        }))
        .collect();
        self.used = shares.len();
        self.given.clear();
        if self.batches.len() < self.used {
            self.batches.resize_with(self.used, Batch::default);
        }
        self.batches.par_iter_mut().zip(shares).with_max_len(1).for_each(|(batch, jobs)| {
            simd.run(FillBatch { batch, jobs, scene, projection, horizon });
        });
    }

    /// The triangles that may cover part of `tile`, in the order that they were binned.
    #[inline(always)]
    pub fn in_tile(&self, tile: usize) -> impl Iterator<Item = &Triangle> {
        let projected = self.batches[..self.used].iter().flat_map(move |batch| batch.in_tile(tile));
        self.given.get(tile).map_or(&[][..], Vec::as_slice).iter().chain(projected)
    }
}

struct FillBatch<'a> {
    batch: &'a mut Batch,
    jobs: &'a [Job],
    scene: &'a Scene,
    projection: &'a Projection,
    horizon: &'a Horizon,
}

impl Kernel for FillBatch<'_> {
    type Output = ();

    #[inline(always)]
    fn run<F: Lanes>(self, zero: F) {
        let Self { batch, jobs, scene, projection, horizon } = self;
        let mut projector =
            Projector { projection, horizon, in_mesh: Corners::ZERO, on_screen: Corners::ZERO };
        batch.reset(projection);
        for job in jobs {
            let instance = (job.instance, &scene.instances[job.instance as usize]);
            projector.project_group(zero, instance, job.group as usize, batch);
        }
        batch.sort(projection.view.tile_count());
    }
}
