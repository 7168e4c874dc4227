//! The strips along the top and the bottom of the window.

use eframe::egui::{
    Align, Area, Button, ComboBox, Context, Frame, Grid, Id, Label, Layout, Rect, RichText, Slider,
    SliderClamping, Ui,
};
use soulslight::{Baked, Document, Show, game::ExternalChange};

use crate::{
    command::Command,
    editor::{Editor, show_name},
    viewport::Viewport,
};

const CONTROLS: [[&str; 2]; 10] = [
    ["Right drag", "look round"],
    ["W A S D, Q E", "fly; Shift is faster"],
    ["Alt + drag", "orbit"],
    ["Middle drag", "pan"],
    ["Wheel", "nearer and further"],
    ["Click, or drag a box", "select; Ctrl adds"],
    ["Drag an arrow, or their centre", "move the selected lights"],
    ["Drag the yellow ring", "aim the selected spots"],
    ["Dot, square", "a live light, a baked light"],
    ["Ring, cross", "faded with distance, off"],
];

pub fn menus(ui: &mut Ui, editor: Option<&Editor>) -> Option<Command> {
    let mut chosen = None;
    for (title, commands) in Command::MENUS {
        ui.menu_button(title, |ui| {
            for &command in commands {
                let (name, keys) = command.describe();
                let button = Button::new(name).shortcut_text(ui.ctx().format_shortcut(&keys));
                if ui.add_enabled(command.is_possible(editor), button).clicked() {
                    chosen = Some(command);
                }
            }
        });
    }
    ui.menu_button("Help", |ui| {
        Grid::new("controls").show(ui, |ui| {
            for [control, effect] in CONTROLS {
                ui.strong(control);
                ui.label(effect);
                ui.end_row();
            }
        });
    });
    chosen
}

pub fn tools(ui: &mut Ui, editor: &mut Editor, viewport: &mut Viewport) {
    let look = &mut editor.look;
    ui.separator();
    ComboBox::from_label("View").selected_text(show_name(look.show)).show_ui(ui, |ui| {
        for (name, show) in Show::ALL {
            ui.selectable_value(&mut look.show, show, name);
        }
    });
    ui.separator();
    let exposure = Slider::new(&mut look.exposure, 0.01..=1000.0).logarithmic(true);
    ui.add(exposure.clamping(SliderClamping::Edits).text("Exposure"));
    ui.separator();
    let baked = ComboBox::from_label("Baked light").selected_text(baked_label(look.baked)).show_ui(
        ui,
        |ui| {
            for (_, baked) in Baked::ALL {
                ui.selectable_value(&mut look.baked, baked, baked_label(baked));
            }
        },
    );
    baked.response.on_hover_text("The light that the game holds in its ambient volumes");
    if ui.checkbox(&mut editor.plays_flicker, "Play flicker").changed() {
        look.time = None;
    }
    ui.checkbox(&mut viewport.shows_markers, "Markers");
    let mut wipes = editor.wipe.is_some();
    if ui
        .checkbox(&mut wipes, "Wipe")
        .on_hover_text("Compare with the game's own bank, or else with the bank as it was opened")
        .changed()
    {
        editor.wipe = wipes.then_some(0.5);
    }
    let mut inspects = editor.probe.is_some();
    if ui
        .checkbox(&mut inspects, "Inspect a pixel")
        .on_hover_text("Click the picture to see what each light adds there")
        .changed()
    {
        editor.probe = inspects.then_some(glam::Vec2::splat(0.5));
    }
}

fn baked_label(baked: Baked) -> &'static str {
    match baked {
        Baked::On => "as in the game",
        Baked::Off => "none",
        Baked::Edited => "as edited",
    }
}

/// Says what another program has done to the file, for as long as that stands in the way.
/// It lies over the top of the `picture`, which so keeps its size.
pub fn external_change(context: &Context, editor: &mut Editor, picture: Rect) {
    let Some(change) = editor.document.external_change().cloned() else { return };
    let area = Area::new(Id::unique("outside")).fixed_pos(picture.shrink(8.0).min);
    area.show(context, |ui| {
        Frame::popup(ui.style()).show(ui, |ui| {
            ui.set_width((picture.width() - 32.0).max(200.0));
            ui.horizontal_wrapped(|ui| {
                match change {
                    ExternalChange::Broken(problem) => {
                        ui.colored_label(
                            ui.visuals().error_fg_color,
                            format!("This is the last good bank. {problem}"),
                        );
                    }
                    ExternalChange::Changed(_) => {
                        ui.colored_label(
                            ui.visuals().warn_fg_color,
                            "Another program has saved this bank, and you have unsaved edits.",
                        );
                        if ui
                            .button("Load the file")
                            .on_hover_text("Undo brings your edits back")
                            .clicked()
                        {
                            editor.update(Document::take_external_change);
                        }
                    }
                }
                if ui.button("Save over the file").clicked() {
                    editor.save(Document::overwrite);
                }
            });
        });
    });
}

/// One line high whatever it says, since a change of the picture's size would redraw it.
pub fn status(ui: &mut Ui, editor: &Editor) {
    ui.horizontal(|ui| {
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            if let Some((picture, _)) = &editor.picture {
                let ([width, height], took) = (picture.shot.size, picture.took.as_millis());
                let machine = if picture.on_gpu { "GPU" } else { "CPU" };
                ui.weak(format!(
                    "{}, {width}×{height} on the {machine} in {took} ms",
                    editor.profile.name
                ));
            }
            let text = match &editor.status {
                Err(problem) => RichText::new(problem).color(ui.visuals().error_fg_color),
                Ok(news) if news.is_empty() => {
                    let warnings =
                        Vec::from_iter(editor.answers.warnings.iter().map(ToString::to_string));
                    RichText::new(warnings.join("; ")).color(ui.visuals().warn_fg_color)
                }
                Ok(news) => RichText::new(news),
            };
            ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                ui.add(Label::new(text).truncate())
            });
        });
    });
}
