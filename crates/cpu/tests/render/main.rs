//! The renderer against ray casting and against the formulas in plain 64-bit arithmetic.

mod blocks;
mod explain;
mod forward;
mod lighting;
mod occlusion;
mod raster;
mod reference;
mod shadows;
mod support;
mod surfaces;
