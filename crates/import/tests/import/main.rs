//! The demo, the stage, maps and glTF files, as scenes.

mod attached;
mod demo;
mod gltf;
mod maps;
mod rays;
mod stage;
