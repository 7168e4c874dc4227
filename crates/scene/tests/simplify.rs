//! Simplified meshes against what the grid's geometry says they must be.

use std::collections::HashMap;

use glam::{Vec2, Vec3};
use soulslight_scene::{Mesh, Vertices, simplify};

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

fn simplified(mesh: &Mesh, cell: f32) -> Option<Mesh> {
    simplify(&[mesh.clone().into()], cell)?.pop()
}

fn area(mesh: &Mesh) -> f32 {
    let corners =
        mesh.triangles().iter().map(|it| it.map(|at| mesh.vertices().positions[at as usize]));
    corners.map(|[a, b, c]| (b - a).cross(c - a).length() / 2.0).sum()
}

fn ramp(uv: Vec2) -> Vec3 {
    Vec3::new(uv.x * 7.9, uv.x * 0.2, uv.y * 7.9) + Vec3::new(-300.0, 40.0, 100.0)
}

#[test]
fn a_fine_plane_keeps_two_triangles_between_each_four_cells_and_stays_flat() {
    let coarse = simplified(&mesh(sheet(100, ramp)), 0.5).unwrap();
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
    // Two meshes, which meet along two rings.
    let halves = [0.0, 0.5]
        .map(|start| mesh(sheet(90, |uv| ring(Vec2::new(uv.x, start + uv.y / 2.0)))).into());
    let mut edges = HashMap::new();
    for coarse in simplify(&halves, 0.2).unwrap() {
        assert!(coarse.triangles().len() < 2 * 90 * 90);
        for corners in coarse.triangles() {
            let [a, b, c] = corners
                .map(|at| coarse.vertices().positions[at as usize].to_array().map(f32::to_bits));
            for (from, to) in [(a, b), (b, c), (c, a)] {
                *edges.entry((from.min(to), from.max(to))).or_insert(0) += from.cmp(&to) as i32;
            }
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
    let coarse = simplified(&mesh(vertices), 0.5).unwrap();
    let last = coarse.triangles().last().unwrap();
    assert_eq!(last.map(|at| coarse.vertices().positions[at as usize]), wall);
}

#[test]
fn nothing_is_made_of_a_coarse_mesh_or_for_a_senseless_cell() {
    assert!(simplified(&mesh(sheet(10, ramp)), 0.5).is_none());
    for cell in [0.0, -1.0, 1e-30, f32::NAN] {
        assert!(simplified(&mesh(sheet(100, ramp)), cell).is_none(), "{cell}");
    }
    assert!(simplified(&mesh(Vertices::default()), 1.0).is_none());
    assert!(simplified(&mesh(sheet(100, ramp)), 100.0).unwrap().triangles().is_empty());
}

#[test]
fn a_tile_keeps_its_rim_so_that_no_crack_opens_beside_it() {
    for (cell, turn) in [(0.5, 0.0), (0.3, 0.0), (0.5, 0.4), (0.25, 1.0)] {
        let tile = mesh(sheet(64, |uv| glam::Quat::from_rotation_z(turn) * (uv * 4.0).extend(0.0)));
        let lost = 16.0 - area(&simplified(&tile, cell).unwrap());
        // Means would lose about half a cell all round, which is 8 m times the cell.
        assert!(
            lost.abs() < if turn == 0.0 { 1e-3 } else { 0.4 * cell },
            "{lost} at {cell}, {turn}"
        );
    }
}
