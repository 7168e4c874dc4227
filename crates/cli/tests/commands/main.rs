//! The real program, run in scratch folders on files that the tests build.

mod attached;
mod bad_input;
mod baking;
mod banks;
mod comments;
mod corpus;
mod edits;
mod empty_pictures;
mod folders;
mod forms;
mod frames;
mod gltf_lights;
mod manual;
mod map_detail;
mod maps;
mod materials;
mod merging;
mod plan;
mod real_materials;
mod saving;
mod support;
mod textures;
mod verify;
