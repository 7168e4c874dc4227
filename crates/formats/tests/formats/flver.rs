//! Models.

use soulslight_formats::flver::{Flver, HEADER_SIZE};
use soulslight_testkit::{BUFFER, FACE_SET, File, MESH, NODES, flver};

use crate::support::*;

fn wall() -> Vec<u8> {
    flver("Wall.mtd", &[("albedo", "a.tif", [2.0, 3.0])])
}

#[test]
fn materials_nodes_and_bounds_are_read() {
    let bytes = wall();
    let model = Flver::parse(&bytes).unwrap();
    assert_eq!(model.bounds, [[-20.0, -20.0, 4.0], [20.0, 20.0, 4.0]]);
    assert_eq!(Flver::bounds(&bytes[..HEADER_SIZE]), Ok(model.bounds));
    let material = &model.materials[0];
    let slot = &material.textures[0];
    assert_eq!(
        [&material.name, &material.definition, &slot.name, &slot.path].map(|text| text.decode()),
        ["wall", "Wall.mtd", "albedo", "a.tif"]
    );
    assert_eq!(slot.scale, Some([2.0, 3.0]));
    assert_eq!(
        Vec::from_iter(model.nodes.iter().map(|it| (it.translation[2], it.scale[0], it.parent))),
        [(1.0, 1.0, Some(1)), (2.0, 2.0, None)]
    );
}

#[test]
fn vertices_are_decoded() {
    let mesh = Flver::parse(&wall()).unwrap().meshes.remove(0);
    assert_eq!(mesh.triangles, [[0, 1, 2], [0, 2, 3]]);
    assert!(!mesh.two_sided);
    assert_eq!(mesh.vertices.positions[1], [10.0, -10.0, 0.0]);
    assert_eq!(mesh.vertices.normals, [[0.0, 0.0, -1.0]; 4]);
    assert_eq!(mesh.vertices.tangents, [[0.0, -1.0, 0.0, -1.0]; 4]);
    assert_eq!(mesh.vertices.uvs, [[0.0, 1.0], [1.0, 1.0], [1.0, 0.0], [0.0, 0.0]]);
    assert_eq!(mesh.vertices.nodes, [0; 4]);
}

#[test]
fn a_strip_keeps_its_winding_and_restarts_at_the_greatest_index() {
    let indices = [0, 1, 3, 2, u16::MAX, 0].map(u16::to_le_bytes);
    let mut file = File(wall());
    file.put(FACE_SET + 4, &[1]).put(wall().len() - 12, indices.as_flattened());
    assert_eq!(Flver::parse(&file.0).unwrap().meshes[0].triangles, [[0, 1, 3], [2, 3, 1]]);
}

#[test]
fn lower_levels_of_detail_and_motion_blur_copies_are_left_out() {
    for flags in [0x0100_0000, 0x8000_0000] {
        assert_eq!(Flver::parse(&with_word(&wall(), FACE_SET, flags)).unwrap().meshes, []);
    }
}

#[test]
fn bad_indices_and_cycles_are_named() {
    for (at, word, cause) in [
        (MESH + 4, 1, "material 1 of 1"),
        (BUFFER + 4, 3, "layout 3 of 1"),
        (wall().len() - 12, 4, "vertex 4 of 4"),
        (NODES + 0x1C, 2, "node 2 of 2"),
        (NODES + 128 + 0x1C, 0, "cycle"),
        (FACE_SET + 0x18, 8, "8 bits"),
        (0x68, 0x8000_0000, "SpeedTree"),
    ] {
        assert_refused(Flver::parse(&with_word(&wall(), at, word)), cause);
    }
}

#[test]
fn damage_is_refused() {
    assert_survives_damage(&wall(), |bytes| Flver::parse(bytes).map(drop));
}
