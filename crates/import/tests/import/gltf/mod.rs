//! glTF files built here, with expected values from the specification.

mod build;
mod files;
mod geometry;
mod materials;
