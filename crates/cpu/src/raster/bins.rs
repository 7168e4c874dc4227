//! Each tile's triangles, in scene order. Every job fills a batch of its own, so none waits.

use rayon::prelude::*;
use soulslight_engine::{
    TILE_SIZE, View,
    lanes::{Kernel, Lanes, SimdLevel},
};
use soulslight_scene::{CLUSTER_SIZE, Frustum, GROUP_SIZE, Instance, Scene};

use super::{
    Projection, Triangle,
    project::{Corners, Projector, Sides},
};

const GROUP_TRIANGLES: usize = GROUP_SIZE * CLUSTER_SIZE;
/// Enough that uneven batches still keep all threads busy.
const BATCHES_PER_THREAD: usize = 8;

/// A group of clusters that may be in view.
#[derive(Debug, Clone, Copy)]
struct Job {
    instance: u32,
    group: u32,
    triangles: u32,
}

#[derive(Debug, Default)]
pub struct Bins {
    jobs: Vec<Job>,
    batches: Vec<Batch>,
    used: usize,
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
        self.jobs.clear();
        let instances = scene.instances.par_iter().enumerate().with_min_len(1024);
        let instances = instances.filter(|&(index, instance)| wanted(index, instance));
        self.jobs.par_extend(instances.flat_map_iter(|(index, instance)| {
            let frustum = Frustum::new(&projection.view, &instance.placing(&projection.view));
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

        let total: usize = self.jobs.iter().map(|job| job.triangles as usize).sum();
        let share =
            (total / (rayon::current_num_threads() * BATCHES_PER_THREAD)).max(GROUP_TRIANGLES);
        let mut load = 0;
        let shares: Vec<&[Job]> = (self.jobs.split_inclusive(|job| {
            load = if load >= share { 0 } else { load } + job.triangles as usize;
            load >= share
        }))
        .collect();
        self.used = shares.len();
        if self.batches.len() < self.used {
            self.batches.resize_with(self.used, Batch::default);
        }
        self.batches.par_iter_mut().zip(shares).with_max_len(1).for_each(|(batch, jobs)| {
            simd.run(FillBatch { batch, jobs, scene, projection });
        });
    }

    /// The triangles that may cover part of `tile`, in scene order.
    #[inline(always)]
    pub fn in_tile(&self, tile: usize) -> impl Iterator<Item = &Triangle> {
        self.batches[..self.used].iter().flat_map(move |batch| {
            let run = batch.starts[tile] as usize..batch.starts[tile + 1] as usize;
            batch.sorted[run].iter().map(|&index| &batch.triangles[index as usize])
        })
    }
}

struct FillBatch<'a> {
    batch: &'a mut Batch,
    jobs: &'a [Job],
    scene: &'a Scene,
    projection: &'a Projection,
}

impl Kernel for FillBatch<'_> {
    type Output = ();

    #[inline(always)]
    fn run<F: Lanes>(self, zero: F) {
        let Self { batch, jobs, scene, projection } = self;
        let mut projector =
            Projector { projection, in_mesh: Corners::ZERO, on_screen: Corners::ZERO };
        batch.reset(&projection.view);
        for job in jobs {
            let instance = (job.instance, &scene.instances[job.instance as usize]);
            projector.project_group(zero, instance, job.group as usize, batch);
        }
        batch.sort(projection.view.tile_count());
    }
}

#[derive(Debug, Default)]
pub(super) struct Batch {
    last_pixel: [i32; 2],
    columns: u32,
    triangles: Vec<Triangle>,
    /// A tile and a triangle that may cover part of it.
    pairs: Vec<[u32; 2]>,
    /// Where each tile's run of `sorted` starts.
    starts: Vec<u32>,
    sorted: Vec<u32>,
}

impl Batch {
    fn reset(&mut self, view: &View) {
        self.last_pixel = view.size.map(|pixels| pixels as i32 - 1);
        self.columns = view.tile_grid()[0] as u32;
        self.triangles.clear();
        self.pairs.clear();
    }

    /// Adds a triangle of projected `corners`, unless it faces away or covers no sample.
    #[inline(always)]
    pub fn push(&mut self, corners: [[f32; 3]; 3], sides: Sides, [instance, index]: [u32; 2]) {
        let [a, b, c] = corners;
        let mut triangle = Triangle {
            x: [a[0] as i32, b[0] as i32, c[0] as i32],
            y: [a[1] as i32, b[1] as i32, c[1] as i32],
            depth: [a[2], b[2], c[2]],
            instance,
            index,
        };
        match triangle.doubled_area() {
            1.. if sides.clockwise => {}
            ..=-1 if sides.counter_clockwise => {
                triangle.x.swap(1, 2);
                triangle.y.swap(1, 2);
                triangle.depth.swap(1, 2);
            }
            _ => return,
        }
        let [[left, right], [top, bottom]] = triangle.pixel_bounds([0, 0], self.last_pixel);
        if left > right || top > bottom {
            return;
        }
        let tiles = [left, right, top, bottom].map(|pixel| pixel as u32 / TILE_SIZE as u32);
        let id = self.triangles.len() as u32;
        self.triangles.push(triangle);
        if tiles[0] == tiles[1] && tiles[2] == tiles[3] {
            self.pairs.push([tiles[2] * self.columns + tiles[0], id]);
        } else {
            self.spread(id, tiles);
        }
    }

    fn spread(&mut self, id: u32, [left, right, top, bottom]: [u32; 4]) {
        let triangle = &self.triangles[id as usize];
        for row in top..=bottom {
            let (mut first, mut last) = (i64::from(left), i64::from(right));
            // A long, thin triangle touches few of the tiles in its box.
            if (right - left) * (bottom - top) > 1 {
                let (edge, reach) = (TILE_SIZE as i64, TILE_SIZE as i64 - 1);
                for (x_step, y_step, value) in
                    triangle.edges([0, (row as usize * TILE_SIZE) as i32])
                {
                    let best = value + reach * i64::from(x_step.max(0) + y_step.max(0));
                    match i64::from(x_step) * edge {
                        step @ 1.. => first = first.max(-best.div_euclid(step)),
                        step @ ..0 => last = last.min(best.div_euclid(-step)),
                        0 => {}
                    }
                }
            }
            self.pairs
                .extend((first..last + 1).map(|column| [row * self.columns + column as u32, id]));
        }
    }

    /// A counting sort, which keeps each tile's triangles in order.
    fn sort(&mut self, tile_count: usize) {
        self.starts.clear();
        self.starts.resize(tile_count + 2, 0);
        for &[tile, _] in &self.pairs {
            self.starts[tile as usize + 2] += 1;
        }
        let mut total = 0;
        for start in &mut self.starts {
            total += *start;
            *start = total;
        }
        self.sorted.resize(self.pairs.len(), 0);
        for &[tile, id] in &self.pairs {
            let next = &mut self.starts[tile as usize + 1];
            self.sorted[*next as usize] = id;
            *next += 1;
        }
    }
}
