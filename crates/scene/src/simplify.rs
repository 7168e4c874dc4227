//! Coarser meshes, for where a triangle is smaller than a pixel.
//!
//! This is Rossignac and Borrel's vertex clustering, but only positions are merged: each corner
//! keeps its own normal and UV, so hard edges and texture seams stay where they are.

use foldhash::{HashMap, HashMapExt};
use glam::{Vec3, Vec3A};

use crate::{Mesh, Vertices};

/// The corners of a triangle larger than this many cells' faces stay put. Moving one would tilt a
/// whole wall through the posters on it.
const LARGE_AREA: f32 = 8.0;
/// Bits of a cell's key for each axis.
const AXIS_BITS: u32 = 21;
/// How many triangles tell whether a mesh is fine enough to be worth the work.
const PROBES: usize = 128;

/// The vertices in one cube of the grid.
#[derive(Clone, Copy, Default)]
struct Cell {
    /// Measured from the mesh's least corner, where it keeps its digits.
    sum: Vec3,
    count: u32,
    is_fixed: bool,
}

impl Mesh {
    /// The mesh without its features that are finer than a grid of `cell` metres; or nothing, if
    /// that would save few triangles.
    ///
    /// A vertex moves only within its own cube of the grid, and a flat surface stays in its plane.
    /// What is closed stays closed, but what is thinner than a cell may vanish.
    pub fn simplified(&self, cell: f32) -> Option<Self> {
        let (positions, triangles) = (&self.vertices().positions, self.triangles());
        let (origin, per_metre) = (self.bounds().min, 1.0 / cell);
        let cells_across = (self.bounds().max - origin).max_element() * per_metre;
        let key = |position: Vec3| {
            // Adding 2^23 leaves a whole number in a float's low bits, rounded to the nearest.
            let place = (Vec3A::from(position) - Vec3A::from(origin)) * per_metre - 0.5;
            let [x, y, z] = (place.max(Vec3A::ZERO) + (1 << 23) as f32)
                .to_array()
                .map(|at| u64::from(at.to_bits()) % (1 << AXIS_BITS));
            x | y << AXIS_BITS | z << (2 * AXIS_BITS)
        };
        let probes = triangles.iter().step_by(triangles.len() / PROBES + 1);
        let collapses =
            |corners: &&[u32; 3]| !differ(corners.map(|at| key(positions[at as usize])));
        if !(0.0..(1 << AXIS_BITS) as f32).contains(&cells_across)
            || 2 * probes.clone().filter(collapses).count() < probes.len()
        {
            return None;
        }

        let (mut cells, mut numbers) =
            (Vec::<Cell>::new(), HashMap::with_capacity(positions.len() / 4));
        let enter = |&position: &Vec3| {
            let number = *numbers.entry(key(position)).or_insert_with(|| {
                cells.push(Cell::default());
                cells.len() as u32 - 1
            });
            cells[number as usize].sum += position - origin;
            cells[number as usize].count += 1;
            number
        };
        let cell_of: Vec<u32> = positions.iter().map(enter).collect();
        let cells_of = |corners: &[u32; 3]| corners.map(|at| cell_of[at as usize] as usize);

        let large = (2.0 * LARGE_AREA * cell * cell).powi(2);
        for corners in triangles {
            let [a, b, c] = corners.map(|at| Vec3A::from(positions[at as usize]));
            if (b - a).cross(c - a).length_squared() > large {
                cells_of(corners).into_iter().for_each(|number| cells[number].is_fixed = true);
            }
        }
        // Most go, and which cannot be predicted: each is written, and only a survivor stepped over.
        let (mut survivors, mut count) = (vec![[0; 3]; triangles.len()], 0);
        for corners in triangles {
            let [a, b, c] = cells_of(corners);
            let merges = |one: usize, other: usize| (one == other) & !cells[one].is_fixed;
            survivors[count] = *corners;
            count += usize::from(!(merges(a, b) | merges(b, c) | merges(c, a)));
        }
        let mut triangles = survivors[..count].to_vec();
        let used = renumber(&mut triangles, positions.len());
        let moved = |&at: &usize| match cells[cell_of[at] as usize] {
            Cell { is_fixed: true, .. } => positions[at],
            Cell { sum, count, .. } => origin + sum / count as f32,
        };
        let Vertices { normals, uvs, tangents, colors, .. } = self.vertices();
        let vertices = Vertices {
            positions: used.iter().map(moved).collect(),
            normals: pick(normals, &used),
            uvs: pick(uvs, &used),
            tangents: pick(tangents, &used),
            colors: pick(colors, &used),
        };
        Self::new(vertices, triangles).ok()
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
