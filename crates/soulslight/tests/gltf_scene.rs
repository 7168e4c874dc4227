//! glTF files built here, with expected values from the specification.

use std::path::Path;

use soulslight::gltf_scene;

#[test]
#[ignore = "needs SOULSLIGHT_CORPUS"]
fn blender_exports_load() {
    let corpus = std::env::var_os("SOULSLIGHT_CORPUS").expect("SOULSLIGHT_CORPUS is not set");
    for (name, triangles) in [("CornellBox.glb", 36), ("DepthOfFieldExample.glb", 10_610)] {
        let import = gltf_scene::load(&Path::new(&corpus).join("loose").join(name)).unwrap();
        assert_eq!((import.scene.triangle_count(), import.warnings), (triangles, vec![]), "{name}");
    }
}
