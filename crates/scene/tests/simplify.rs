//! Simplified meshes against what the grid's geometry says they must be.

use std::collections::HashMap;

use glam::{Vec2, Vec3};
use soulslight_scene::{Mesh, Vertices};

/// `cells` by `cells` squares whose triangles share no vertices, with UVs from 0 to 1.
fn sheet(cells: u32, point: impl Fn(Vec2) -> Vec3) -> Vertices {
    let corners = [[0, 0], [1, 0], [1, 1], [0, 0], [1, 1], [0, 1]];
    let square = |at: u32| {
        corners.map(|[x, y]| {
            Vec2::new((at % cells + x) as f32, (at / cells + y) as f32) / cells as f32
        })
    };
    let uvs = Vec::from_iter((0..cells * cells).flat_map(square));
    Vertices { positions: uvs.iter().map(|&uv| point(uv)).collect(), uvs, ..Vertices::default() }
}

fn mesh(vertices: Vertices) -> Mesh {
    let triangles = (0..vertices.positions.len() as u32 / 3)
        .map(|at| [0, 1, 2].map(|corner| 3 * at + corner))
        .collect();
    Mesh::new(vertices, triangles).unwrap()
}

fn ramp(uv: Vec2) -> Vec3 {
    Vec3::new(uv.x * 7.9, uv.x * 0.2, uv.y * 7.9) + Vec3::new(-300.0, 40.0, 100.0)
}

#[test]
fn a_fine_plane_keeps_two_triangles_between_each_four_cells_and_stays_flat() {
    let coarse = mesh(sheet(100, ramp)).simplified(0.5).unwrap();
    assert_eq!(coarse.triangles().len(), 2 * 15 * 15);
    let Vertices { positions, uvs, .. } = coarse.vertices();
    for (&position, &uv) in positions.iter().zip(uvs) {
        assert!((position - ramp(uv)).abs().max_element() <= 0.5, "{position} has UV {uv}");
        assert!((position.y - 40.0 - (position.x + 300.0) * 0.2 / 7.9).abs() < 1e-4, "{position}");
    }
}

#[test]
fn a_closed_shape_stays_closed_even_where_its_triangles_differ_in_size() {
    let ring = |uv: Vec2| {
        // Steps round the ring run from tiny to large. Its ends meet exactly.
        let [round, tube] = [uv.x.powi(8), uv.y].map(|turns| turns.fract() * std::f32::consts::TAU);
        Vec3::new(round.cos(), 0.0, round.sin()) * (9.0 + 4.0 * tube.cos())
            + Vec3::Y * 4.0 * tube.sin()
    };
    let (fine, cell) = (mesh(sheet(90, ring)), 0.2);
    let coarse = fine.simplified(cell).unwrap();
    assert!(coarse.triangles().len() < fine.triangles().len());
    let mut edges = HashMap::new();
    for corners in coarse.triangles() {
        let [a, b, c] =
            corners.map(|at| coarse.vertices().positions[at as usize].to_array().map(f32::to_bits));
        for (from, to) in [(a, b), (b, c), (c, a)] {
            *edges.entry((from.min(to), from.max(to))).or_insert(0) += from.cmp(&to) as i32;
        }
    }
    assert!(edges.len() > 1000 && edges.values().all(|&balance| balance == 0));
}

#[test]
fn a_large_triangle_does_not_move() {
    let mut vertices = sheet(100, ramp);
    let wall = [[0.11, 0.11], [0.52, 0.13], [0.3, 0.77]].map(|uv| ramp(uv.into()) + Vec3::Y * 0.1);
    vertices.positions.extend(wall);
    vertices.uvs.extend([Vec2::ZERO; 3]);
    let coarse = mesh(vertices).simplified(0.5).unwrap();
    let last = coarse.triangles().last().unwrap();
    assert_eq!(last.map(|at| coarse.vertices().positions[at as usize]), wall);
}

#[test]
fn nothing_is_made_of_a_coarse_mesh_or_for_a_senseless_cell() {
    assert!(mesh(sheet(10, ramp)).simplified(0.5).is_none());
    for cell in [0.0, -1.0, 1e-30, f32::NAN] {
        assert!(mesh(sheet(100, ramp)).simplified(cell).is_none(), "{cell}");
    }
    assert!(mesh(Vertices::default()).simplified(1.0).is_none());
    assert!(mesh(sheet(100, ramp)).simplified(100.0).unwrap().triangles().is_empty());
}
