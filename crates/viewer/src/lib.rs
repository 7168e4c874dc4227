//! The soulslight window: move a light and see the game's answer at once.
//!
//! Lighting and files are the [`soulslight`] library's. This crate turns keys and the mouse into
//! calls of it, and shows what comes back. `docs/viewer.md` is the manual.

mod app;
mod bars;
mod command;
mod editor;
mod fields;
mod handles;
mod inspector;
mod lens;
mod list;
mod markers;
mod navigation;
mod prompt;
mod viewport;
mod watch;
mod worker;

pub use app::Viewer;
use eframe::egui::{Color32, Theme, Vec2, ViewportBuilder};
use soulslight::{Input, Options};

/// Why there is no window.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// There is no desktop to put it on.
    #[error("there is no display to open a window on; `soulslight render` draws to a file instead")]
    NoDisplay,
    /// The desktop or its graphics driver refused.
    #[error("the window cannot be opened: {0}; `soulslight render` draws to a file instead")]
    Window(String),
}

/// Whether there is a desktop to open a window on.
pub fn has_display() -> bool {
    let is_set = |name| std::env::var_os(name).is_some_and(|value| !value.is_empty());
    cfg!(any(windows, target_os = "macos"))
        || ["DISPLAY", "WAYLAND_DISPLAY", "WAYLAND_SOCKET"].into_iter().any(is_set)
}

/// Shows `input` in a window of `options.size` points until the user closes it.
/// It must be called on the main thread.
pub fn run(input: Input, options: Options) -> Result<(), Error> {
    const SMALLEST: Vec2 = Vec2::new(800.0, 480.0);
    const LARGEST: Vec2 = Vec2::splat(8192.0);
    if !has_display() {
        return Err(Error::NoDisplay);
    }
    let size = Vec2::from(options.size.map(|edge| edge as f32)).clamp(SMALLEST, LARGEST);
    let viewport = ViewportBuilder::default().with_inner_size(size).with_min_inner_size(SMALLEST);
    // Dithering would change the picture's bytes.
    let window = eframe::NativeOptions { viewport, dithering: false, ..Default::default() };
    let start: eframe::AppCreator<'_> = Box::new(|window| {
        window.egui_ctx.set_theme(Theme::Dark);
        // The theme's own weak text and errors are too dark to read at length.
        window.egui_ctx.all_styles_mut(|style| {
            style.visuals.weak_text_alpha = 0.9;
            style.visuals.error_fg_color = Color32::LIGHT_RED;
        });
        Ok(Box::new(Viewer::new(input, options)))
    });
    eframe::run_native("soulslight", window, start)
        .map_err(|error| Error::Window(error.to_string()))
}
