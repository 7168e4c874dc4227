//! The window that says what each light adds to one pixel.

use eframe::egui::{Context, Label, RichText, Window};

use crate::editor::Editor;

pub fn show(context: &Context, editor: &mut Editor) {
    let Some(text) = editor.probe.and(editor.answers.pixel.as_ref()) else { return };
    let (mut is_open, corner) =
        (true, context.content_rect().left_bottom() + [250.0, -340.0].into());
    let window = Window::new("Pixel").default_pos(corner).default_size([820.0, 260.0]).scroll(true);
    window.open(&mut is_open).show(context, |ui| {
        ui.add(Label::new(RichText::new(text).monospace()).extend());
    });
    editor.probe = editor.probe.filter(|_| is_open);
}
