//! Why the graphics device cannot do what was asked.

use soulslight_scene::{FrameError, RenderError};

/// The result of anything that needs the graphics device.
pub type Result<T> = std::result::Result<T, Error>;

/// Why the graphics device cannot do what was asked.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The computer has no suitable adapter.
    #[error(
        "no Vulkan, Direct3D 12 or Metal adapter was found; install your graphics card's driver \
         (on Debian or Ubuntu, mesa-vulkan-drivers also has a software one)"
    )]
    NoAdapter,
    /// No back end can draw the frame.
    #[error(transparent)]
    Frame(#[from] FrameError),
    /// The work is past one of the device's limits.
    #[error("{what} needs {needed}, and the graphics device's limit is {limit}")]
    Limit {
        /// What is too large, and in what unit.
        what: &'static str,
        /// The size that is needed, in that unit.
        needed: u64,
        /// The greatest size that the device allows, in that unit.
        limit: u64,
    },
    /// The device was lost. The text is the driver's reason.
    #[error("the graphics device failed: it was lost {0}")]
    Lost(String),
    /// The device ran out of memory or refused a command. The source is wgpu's error.
    #[error("the graphics device failed: {}", on_one_line(.0))]
    Device(#[source] Box<dyn std::error::Error + Send + Sync>),
    /// A call to the device panicked, and the device gave no reason.
    #[error("the graphics device failed: it stopped answering")]
    Unresponsive,
    /// The tile lists that were read back point outside their own entries.
    #[error("the graphics device failed: its tile lists contradict themselves")]
    CorruptLists,
}

fn on_one_line(cause: &impl ToString) -> String {
    Vec::from_iter(cause.to_string().split_whitespace()).join(" ")
}

impl Error {
    pub(crate) fn device(cause: impl std::error::Error + Send + Sync + 'static) -> Self {
        Self::Device(Box::new(cause))
    }

    pub(crate) fn check(what: &'static str, needed: u64, limit: u64) -> Result<()> {
        if needed > limit { Err(Self::Limit { what, needed, limit }) } else { Ok(()) }
    }
}

impl From<Error> for RenderError {
    fn from(error: Error) -> Self {
        match error {
            Error::Frame(error) => Self::Frame(error),
            error => Self::Device(Box::new(error)),
        }
    }
}
