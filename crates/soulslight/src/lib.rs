//! Lights Sekiro and Elden Ring maps the way the games do, outside the games.

pub mod gltf_scene;
