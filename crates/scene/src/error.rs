//! What cannot be made or drawn.

use glam::Vec3;

/// Why a mesh or a texture cannot be made.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[allow(missing_docs, reason = "each message explains its fields")]
pub enum Invalid {
    /// A vertex attribute is neither empty nor as long as the positions.
    #[error("it has {positions} positions but {length} {attribute}")]
    AttributeLength { attribute: &'static str, length: usize, positions: usize },
    /// A triangle's index has no vertex.
    #[error("a triangle names vertex {index} of {vertices}")]
    Index { index: u32, vertices: usize },
    /// A vertex's position is not finite.
    #[error("vertex {vertex} is at {position}")]
    Position { vertex: usize, position: Vec3 },
    /// A texture is empty or too large.
    #[error("it is {width} x {height} texels; each edge must be from 1 to {limit}")]
    TextureSize { width: u32, height: u32, limit: u32 },
    /// The count of a texture's texels does not match its size.
    #[error("it is {width} x {height} but has {texels} texels")]
    TexelCount { width: u32, height: u32, texels: usize },
}

/// Why a view cannot be drawn.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs, reason = "each message explains its fields")]
pub enum FrameError {
    /// The screen is empty or too large.
    #[error("the frame is {width} x {height} pixels; each edge must be from 1 to {limit}")]
    Size { width: u32, height: u32, limit: u32 },
    /// The games' lighting is defined only in perspective.
    #[error("an orthographic view can be drawn as a shadow face, but cannot be lit")]
    Orthographic,
}
