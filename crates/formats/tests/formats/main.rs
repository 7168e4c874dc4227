//! Each reader against files that are built from its format's tables, and against real files.

#[cfg(feature = "kraken")]
mod binder;
mod btl;
#[cfg(all(feature = "kraken", feature = "textures", feature = "zstd"))]
mod corpus;
#[cfg(all(feature = "kraken", feature = "zstd"))]
mod dcx;
#[cfg(feature = "textures")]
mod dds;
mod dummies;
mod dxbc;
mod features;
mod flver;
mod fxr;
mod material;
mod metaparam;
mod msb;
mod param;
mod support;
mod tpf;
