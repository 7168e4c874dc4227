//! The questions that stop everything else until they are answered.

use std::path::{Path, PathBuf};

use eframe::egui::{Button, Context, Id, Key, Modal, TextEdit, Ui};

/// What would lose unsaved edits.
#[derive(Clone)]
pub enum Leaving {
    Open(PathBuf),
    Quit,
}

pub enum Prompt {
    Unsaved(Leaving),
    Open { name: String },
    SaveAs { name: String, then: Option<Leaving>, problem: Option<String> },
    GameFile { path: PathBuf, then: Option<Leaving> },
}

pub enum Answer {
    Cancel,
    /// Save, and then leave.
    Save(Leaving),
    Discard(Leaving),
    Open(PathBuf),
    SaveAs(PathBuf, Option<Leaving>),
    /// Replace this file of the game's own.
    SaveInPlace(PathBuf, Option<Leaving>),
    SaveElsewhere(Option<Leaving>),
}

impl Prompt {
    pub fn show(&mut self, context: &Context) -> Option<Answer> {
        let modal = Modal::new(Id::unique("prompt")).show(context, |ui| {
            ui.set_width(460.0);
            self.ask(ui)
        });
        let cancelled = modal.should_close().then_some(Answer::Cancel);
        modal.inner.or(cancelled)
    }

    fn ask(&mut self, ui: &mut Ui) -> Option<Answer> {
        match self {
            Self::Unsaved(leaving) => {
                ui.heading("There are unsaved edits");
                let (save, discard) =
                    (Answer::Save(leaving.clone()), Answer::Discard(leaving.clone()));
                buttons(ui, [("Save them", save), ("Discard them", discard)])
            }
            Self::GameFile { path, then } => {
                ui.heading("Replace the game's own file?");
                ui.label(path.display().to_string());
                ui.label(
                    "It is safer to save the bank in a mod, under the same path from the mod's \
                     folder. An update or a repair of the game can undo a change to its own files.",
                );
                let elsewhere = Answer::SaveElsewhere(then.clone());
                let in_place = Answer::SaveInPlace(path.clone(), then.clone());
                buttons(ui, [("Save elsewhere", elsewhere), ("Replace the game's file", in_place)])
            }
            Self::Open { name } => {
                ui.heading("Open");
                ui.label("A bank in any form, a map's name or layout, a model, or `demo`.");
                let entered = file_name(ui, name, rfd::FileDialog::pick_file);
                let open = || Answer::Open(path_of(name));
                buttons(ui, [("Open it", open())]).or(entered.then(open))
            }
            Self::SaveAs { name, then, problem } => {
                ui.heading("Save as");
                ui.label(
                    "The ending chooses the form: .btl.dcx, .btl, .toml, .json, .csv or .glb.",
                );
                let entered = file_name(ui, name, rfd::FileDialog::save_file);
                if let Some(problem) = problem {
                    ui.colored_label(ui.visuals().error_fg_color, &*problem);
                }
                let save = || Answer::SaveAs(path_of(name), then.clone());
                if path_of(name).exists() {
                    ui.colored_label(
                        ui.visuals().warn_fg_color,
                        "There is a file of that name already.",
                    );
                    buttons(ui, [("Replace it", save())])
                } else {
                    buttons(ui, [("Save it", save())]).or(entered.then(save))
                }
            }
        }
    }
}

/// Windows puts quotes round a path that is copied.
fn path_of(name: &str) -> PathBuf {
    name.trim().trim_matches('"').into()
}

/// A box to type a path in, beside the desktop's dialog, which not every desktop has. Returns
/// whether the user has finished with either.
fn file_name(
    ui: &mut Ui,
    name: &mut String,
    dialog: fn(rfd::FileDialog) -> Option<PathBuf>,
) -> bool {
    let row = ui.horizontal(|ui| {
        let typed = ui.add(TextEdit::singleline(name).desired_width(370.0)).accessible_name("Path");
        let entered = typed.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
        if ui.memory(|memory| memory.focused().is_none()) {
            typed.request_focus();
        }
        if !ui.button("Browse…").clicked() {
            return entered;
        }
        let start = path_of(name);
        let folder = start.parent().filter(|folder| folder.is_dir()).unwrap_or(Path::new("."));
        let chosen = dialog(rfd::FileDialog::new().set_directory(folder));
        chosen.map(|path| *name = path.display().to_string()).is_some()
    });
    row.inner
}

fn buttons<const N: usize>(ui: &mut Ui, choices: [(&str, Answer); N]) -> Option<Answer> {
    ui.add_space(8.0);
    let row = ui.horizontal(|ui| {
        let all = choices.into_iter().chain([("Cancel", Answer::Cancel)]);
        all.fold(None, |chosen, (label, answer)| {
            ui.add(Button::new(label)).clicked().then_some(answer).or(chosen)
        })
    });
    row.inner
}
