mod bind;
mod check;
mod convert;
mod explain;
mod render;
mod show;
mod verify;

pub use bind::Bind;
pub use check::Check;
pub use convert::Convert;
pub use explain::Explain;
pub use render::Render;
pub use show::Show;
pub use verify::Verify;
