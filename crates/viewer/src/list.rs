//! The searchable list of lights.

use eframe::egui::{Button, RichText, ScrollArea, TextEdit, Ui};
use soulslight::edit::Comparison;

use crate::{command::Command, editor::Editor, markers};

#[derive(Default)]
pub struct List {
    search: String,
    /// The light that was last scrolled to.
    followed: Option<usize>,
}

impl List {
    /// The lights that pass the search, which is a test such as `radius>5`, or else words that
    /// must each be in a light's index, name or type.
    pub fn found(&self, editor: &Editor) -> Vec<usize> {
        let (test, words) = (self.search.parse::<Comparison>(), self.search.to_lowercase());
        let lights = editor.document.bank().lights.iter().enumerate();
        let passing = lights.filter(|(index, light)| match &test {
            Ok(test) => test.holds(light),
            Err(_) => words.split_whitespace().all(|word| {
                format!("{index} {} {}", light.name.to_lowercase(), light.kind.name())
                    .contains(word)
            }),
        });
        passing.map(|(index, _)| index).collect()
    }

    pub fn show(&mut self, ui: &mut Ui, editor: &mut Editor) -> Option<Command> {
        let mut chosen = None;
        ui.add_space(4.0);
        let search = TextEdit::singleline(&mut self.search).hint_text("Search, or test: radius>5");
        ui.add(search.desired_width(f32::INFINITY)).accessible_name("Search");
        let found = self.found(editor);
        ui.horizontal_wrapped(|ui| {
            for (label, command) in
                [("Add", Command::Add), ("Copy", Command::Copy), ("Delete", Command::Delete)]
            {
                if ui.add_enabled(command.is_possible(Some(editor)), Button::new(label)).clicked() {
                    chosen = Some(command);
                }
            }
            ui.weak(format!("{} of {}", found.len(), editor.lights.len()));
        });
        ui.separator();

        let height = ui.spacing().interact_size.y;
        let row_of = |light: Option<usize>| found.binary_search(&light?).ok();
        let mut rows = ScrollArea::vertical().auto_shrink(false);
        if let Some(row) = row_of(editor.primary()).filter(|_| self.followed != editor.primary()) {
            let top = row as f32 * (height + ui.spacing().item_spacing.y);
            rows = rows.vertical_scroll_offset((top - ui.available_height() / 2.0).max(0.0));
        }
        rows.show_rows(ui, height, found.len(), |ui, visible| {
            for row in visible {
                let index = found[row];
                let response =
                    ui.add_sized([ui.available_width(), height], row_button(ui, editor, index));
                let modifiers = ui.input(|input| input.modifiers);
                if response.double_clicked() && modifiers.is_none() {
                    editor.select(index, false);
                    chosen = Some(Command::Frame);
                } else if let Some(from) =
                    row_of(editor.primary()).filter(|_| response.clicked() && modifiers.shift)
                {
                    // The light that the range started from stays the one shown.
                    editor.selection = found[from.min(row)..=from.max(row)].to_vec();
                    if from < row {
                        editor.selection.reverse();
                    }
                } else if response.clicked() {
                    editor.select(index, modifiers.command);
                }
            }
        });
        self.followed = editor.primary();
        chosen
    }
}

fn row_button(ui: &Ui, editor: &Editor, index: usize) -> Button<'static> {
    let stored = &editor.document.bank().lights[index];
    let mut name = RichText::new(format!("{index}  {}", stored.name));
    let mut remarks = vec![markers::State::of(editor, index).word()];
    if editor.problems_of(index).next().is_some() {
        name = name.color(ui.visuals().warn_fg_color);
        remarks.push("⚠");
    }
    let remarks = RichText::new(remarks.join(" ")).weak().small();
    Button::selectable(editor.selection.contains(&index), name).right_text(remarks).truncate()
}
