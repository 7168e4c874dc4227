//! Coarser meshes, for where a triangle is smaller than a pixel.
//!
//! This is Rossignac and Borrel's vertex clustering, but only positions are merged: each corner
//! keeps its own normal and UV, so hard edges and texture seams stay where they are.

use std::sync::Arc;

use foldhash::{HashMap, HashMapExt};
use glam::{Vec3, Vec3A};

use crate::{Bounds, Mesh, Vertices};

/// The corners of a triangle larger than this many cells' faces stay put. Moving one would tilt a
/// whole wall through the posters on it.
const LARGE_AREA: f32 = 8.0;
/// Bits of a cell's key for each axis.
const AXIS_BITS: u32 = 21;
/// How many of each mesh's triangles tell whether the work is worth it.
const PROBES: usize = 64;
/// A cell is on a rim or a ridge if moving it could add this many cells' faces for each cell moved.
const LEAST_PULL: f32 = 0.2;

/// The vertices in one cube of the grid.
#[derive(Clone, Copy, Default)]
struct Cell {
    /// Where they go, from the grid's origin; at first, their sum.
    point: Vec3A,
    /// The way to move it that adds most area. It is nothing inside a flat surface.
    pull: Vec3A,
    count: u32,
    is_fixed: bool,
}

struct Grid {
    origin: Vec3A,
    /// A cube's edge, in metres.
    edge: f32,
    cells: Vec<Cell>,
}

/// One mesh on its way through a [`Grid`].
struct Draft<'a> {
    mesh: &'a Mesh,
    /// Each vertex's index in the grid's cells.
    cell_of: Vec<u32>,
    survivors: Vec<[u32; 3]>,
}

/// `meshes`, which share a frame, without their features that are finer than a grid of `cell`
/// metres. Returns `None` if that would save few triangles.
///
/// A vertex moves only within its own cube of the grid. A flat surface stays in its plane and a
/// straight rim on its line, and meshes that meet stay joined. What is thinner than a cell may
/// vanish.
pub fn simplify(meshes: &[Arc<Mesh>], cell: f32) -> Option<Vec<Mesh>> {
    let bounds: Bounds = meshes.iter().map(|mesh| mesh.bounds()).collect();
    let mut grid = Grid { origin: bounds.min.into(), edge: cell, cells: Vec::new() };
    let cells_across = (bounds.max - bounds.min).max_element() / cell;
    if !(0.0..(1 << AXIS_BITS) as f32).contains(&cells_across) || !grid.halves(meshes) {
        return None;
    }
    let vertex_count: usize = meshes.iter().map(|mesh| mesh.vertices().positions.len()).sum();
    let mut numbers = HashMap::with_capacity(vertex_count / 4);
    let mut drafts = Vec::from_iter(meshes.iter().map(|mesh| grid.enter(mesh, &mut numbers)));
    grid.cells.iter_mut().for_each(|cell| cell.point /= cell.count as f32);
    drafts.iter_mut().for_each(|draft| grid.collapse(draft));
    grid.spread_rims(&drafts);
    drafts.into_iter().map(|draft| grid.finish(draft)).collect()
}

impl Grid {
    fn key(&self, position: Vec3) -> u64 {
        // Adding 2^23 leaves a whole number in a float's low bits, rounded to the nearest.
        let place = (Vec3A::from(position) - self.origin) * self.edge.recip() - 0.5;
        let [x, y, z] = (place.max(Vec3A::ZERO) + (1 << 23) as f32)
            .to_array()
            .map(|at| u64::from(at.to_bits()) % (1 << AXIS_BITS));
        x | y << AXIS_BITS | z << (2 * AXIS_BITS)
    }

    /// Whether, by a sample, at least half of the triangles would collapse.
    fn halves(&self, meshes: &[Arc<Mesh>]) -> bool {
        let balance = |mesh: &Arc<Mesh>| -> isize {
            let positions = &mesh.vertices().positions;
            let step = mesh.triangles().len() / PROBES + 1;
            let vote = |corners: &[u32; 3]| {
                if differ(corners.map(|at| self.key(positions[at as usize]))) { -1 } else { 1 }
            };
            step as isize * mesh.triangles().iter().step_by(step).map(vote).sum::<isize>()
        };
        meshes.iter().map(balance).sum::<isize>() > 0
    }

    /// Adds a mesh's vertices to their cells, and fixes the cells of its large triangles.
    fn enter<'a>(&mut self, mesh: &'a Mesh, numbers: &mut HashMap<u64, u32>) -> Draft<'a> {
        let positions = &mesh.vertices().positions;
        let enter = |&position: &Vec3| {
            let number = *numbers.entry(self.key(position)).or_insert_with(|| {
                self.cells.push(Cell::default());
                self.cells.len() as u32 - 1
            });
            let cell = &mut self.cells[number as usize];
            (cell.point, cell.count) =
                (cell.point + (Vec3A::from(position) - self.origin), cell.count + 1);
            number
        };
        let draft =
            Draft { mesh, cell_of: positions.iter().map(enter).collect(), survivors: Vec::new() };
        let large = (2.0 * LARGE_AREA * self.edge * self.edge).powi(2);
        for corners in mesh.triangles() {
            let [a, b, c] = corners.map(|at| Vec3A::from(positions[at as usize]));
            if (b - a).cross(c - a).length_squared() > large {
                draft
                    .cells_of(corners)
                    .into_iter()
                    .for_each(|number| self.cells[number].is_fixed = true);
            }
        }
        draft
    }

    /// Finds the triangles whose corners stay apart, and adds their pull to their cells.
    fn collapse(&mut self, draft: &mut Draft<'_>) {
        // Most go, unpredictably: each is written, and only a survivor is stepped over.
        let (mut survivors, mut count) = (vec![[0; 3]; draft.mesh.triangles().len()], 0);
        for corners in draft.mesh.triangles() {
            let [a, b, c] = draft.cells_of(corners);
            let merges = |one: usize, other: usize| (one == other) & !self.cells[one].is_fixed;
            survivors[count] = *corners;
            count += usize::from(!(merges(a, b) | merges(b, c) | merges(c, a)));
        }
        draft.survivors = survivors[..count].to_vec();
        for corners in &draft.survivors {
            let numbers = draft.cells_of(corners);
            let [a, b, c] = numbers.map(|number| self.cells[number].point);
            let normal = (b - a).cross(c - a).normalize_or_zero() / 2.0;
            for (number, far_edge) in numbers.into_iter().zip([c - b, a - c, b - a]) {
                self.cells[number].pull += normal.cross(far_edge);
            }
        }
    }

    /// A mean would draw a rim inwards and open a crack between models that abut, so a cell there
    /// takes its outermost vertex.
    fn spread_rims(&mut self, drafts: &[Draft<'_>]) {
        let least = (LEAST_PULL * self.edge).powi(2);
        for cell in &mut self.cells {
            cell.pull = if cell.pull.length_squared() > least { cell.pull } else { Vec3A::ZERO };
        }
        for Draft { mesh, cell_of, .. } in drafts {
            for (&position, &number) in mesh.vertices().positions.iter().zip(cell_of) {
                let cell = &mut self.cells[number as usize];
                let point = Vec3A::from(position) - self.origin;
                let is_further = (point - cell.point).dot_into_vec(cell.pull).cmpgt(Vec3A::ZERO);
                cell.point = Vec3A::select(is_further, point, cell.point);
            }
        }
    }

    fn finish(&self, Draft { mesh, cell_of, mut survivors }: Draft<'_>) -> Option<Mesh> {
        let Vertices { positions, normals, uvs, tangents, colors } = mesh.vertices();
        let used = renumber(&mut survivors, positions.len());
        let moved = |&at: &usize| match self.cells[cell_of[at] as usize] {
            Cell { is_fixed: true, .. } => positions[at],
            Cell { point, .. } => (self.origin + point).into(),
        };
        let vertices = Vertices {
            positions: used.iter().map(moved).collect(),
            normals: pick(normals, &used),
            uvs: pick(uvs, &used),
            tangents: pick(tangents, &used),
            colors: pick(colors, &used),
        };
        Mesh::new(vertices, survivors).ok()
    }
}

impl Draft<'_> {
    fn cells_of(&self, corners: &[u32; 3]) -> [usize; 3] {
        corners.map(|at| self.cell_of[at as usize] as usize)
    }
}

fn differ([a, b, c]: [u64; 3]) -> bool {
    a != b && b != c && c != a
}

/// Numbers the vertices in the order that `triangles` use them, and returns their old numbers.
fn renumber(triangles: &mut [[u32; 3]], vertex_count: usize) -> Vec<usize> {
    let (mut new_numbers, mut used) = (vec![u32::MAX; vertex_count], Vec::new());
    for corner in triangles.as_flattened_mut() {
        let number = &mut new_numbers[*corner as usize];
        if *number == u32::MAX {
            *number = used.len() as u32;
            used.push(*corner as usize);
        }
        *corner = *number;
    }
    used
}

fn pick<T: Copy>(values: &[T], used: &[usize]) -> Vec<T> {
    if values.is_empty() { Vec::new() } else { used.iter().map(|&at| values[at]).collect() }
}
