//! The renderer against ray casting and against the formulas in plain 64-bit arithmetic.

mod lighting;
mod raster;
mod reference;
mod support;
mod surfaces;
