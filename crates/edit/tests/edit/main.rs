//! Edits, merges, checks and text forms, on banks that the tests build.

mod fields;
mod forms;
mod gltf_lights;
mod merging;
mod values;
