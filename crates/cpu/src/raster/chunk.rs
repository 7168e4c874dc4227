//! One thread's triangles, sorted by tile.

use soulslight_engine::TILE_SIZE;

use super::{Triangle, Viewport, project::Sides, triangle::Edge};

#[derive(Debug, Default)]
pub(super) struct Chunk {
    last_pixel: [i32; 2],
    spread: [i32; 2],
    columns: u32,
    triangles: Vec<Triangle>,
    /// A tile and a triangle that may cover part of it.
    pairs: Vec<[u32; 2]>,
    /// Where each tile's run of `sorted` starts.
    starts: Vec<u32>,
    sorted: Vec<u32>,
}

impl Chunk {
    /// Once it is sorted, the triangles that may cover part of `tile`.
    #[inline(always)]
    pub fn in_tile(&self, tile: usize) -> impl Iterator<Item = &Triangle> {
        let run = self.starts[tile] as usize..self.starts[tile + 1] as usize;
        self.sorted[run].iter().map(|&index| &self.triangles[index as usize])
    }

    pub fn reset(&mut self, Viewport { view, spread, .. }: &Viewport) {
        self.spread = *spread;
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
        let area = triangle.doubled_area();
        if !((area > 0) & sides.clockwise | (area < 0) & sides.counter_clockwise) {
            return;
        }
        // By index, since a branch on the winding of a two-sided mesh cannot be predicted.
        let order = [0, 1 + usize::from(area < 0), 2 - usize::from(area < 0)];
        let Triangle { x, y, depth, .. } = triangle;
        (triangle.x, triangle.y, triangle.depth) =
            (order.map(|at| x[at]), order.map(|at| y[at]), order.map(|at| depth[at]));
        let [[left, right], [top, bottom]] =
            triangle.pixel_bounds([[0, 0], self.last_pixel], self.spread);
        if left > right || top > bottom {
            return;
        }
        let tiles = [left, right, top, bottom].map(|pixel| pixel as u32 / TILE_SIZE as u32);
        let id = self.triangles.len() as u32;
        self.triangles.push(triangle);
        if tiles[0] == tiles[1] && tiles[2] == tiles[3] {
            self.pairs.push([tiles[2] * self.columns + tiles[0], id]);
        } else {
            self.scatter(id, tiles);
        }
    }

    fn scatter(&mut self, id: u32, [left, right, top, bottom]: [u32; 4]) {
        let triangle = &self.triangles[id as usize];
        for row in top..=bottom {
            let (mut first, mut last) = (i64::from(left), i64::from(right));
            // A long, thin triangle touches few of the tiles in its box.
            if (right - left) * (bottom - top) > 1 {
                let edge = TILE_SIZE as i64;
                let reach = TILE_SIZE as i64 - i64::from(self.spread == [0; 2]);
                for Edge { x_step, y_step, value, .. } in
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
    pub fn sort(&mut self, tile_count: usize) {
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
