//! The window as a whole: what is open, what is loading, and where each panel goes.

use std::sync::mpsc::TryRecvError;

use eframe::egui::{
    CentralPanel, Context, Id, Modal, Panel, Popup, Pos2, ProgressBar, Ui, ViewportCommand,
};
use soulslight::{
    Document, Input, Options,
    edit::Action,
    scene::{Camera, Image},
};

use crate::{
    bars,
    command::Command,
    editor::Editor,
    fields, inspector,
    list::List,
    prompt::{Answer, Leaving, Prompt},
    viewport::Viewport,
    worker::{Reply, Worker},
};

struct Loading {
    input: Input,
    options: Options,
    /// Started by the first frame, which has a context for it to wake.
    worker: Option<Worker>,
    progress: (&'static str, f32),
}

impl Loading {
    fn new(input: Input, options: Options) -> Self {
        Self { input, options, worker: None, progress: ("opening", 0.0) }
    }
}

/// The viewer, to be shown in a window or in any other egui `Ui`.
pub struct Viewer {
    /// For whatever is opened after the first input.
    options: Options,
    loading: Option<Loading>,
    editor: Option<Editor>,
    /// Why nothing is open.
    failure: Option<String>,
    prompt: Option<Prompt>,
    list: List,
    viewport: Viewport,
    title: String,
    may_close: bool,
    /// As the last frame ended: Escape takes the focus from a text box before a frame begins.
    was_typing: bool,
    /// Whether the letter of a shortcut may still be down. Ctrl+S must not fly backwards.
    in_shortcut: bool,
}

impl Viewer {
    /// A viewer that will load `input` when it is first shown.
    pub fn new(input: Input, options: Options) -> Self {
        Self {
            options: Options {
                bank: None,
                light: None,
                eye: None,
                target: None,
                ..options.clone()
            },
            loading: Some(Loading::new(input, options)),
            editor: None,
            failure: None,
            prompt: None,
            list: List::default(),
            viewport: Viewport::default(),
            title: String::new(),
            may_close: false,
            was_typing: false,
            in_shortcut: false,
        }
    }

    /// The bank that is open.
    pub fn document(&self) -> Option<&Document> {
        Some(&self.editor.as_ref()?.document)
    }

    /// The picture on the screen, without markers, as opaque RGBA.
    pub fn picture(&self) -> Option<&Image<[u8; 4]>> {
        Some(&self.editor.as_ref()?.picture.as_ref()?.0.image)
    }

    /// The camera, in the world.
    pub fn camera(&self) -> Option<Camera> {
        Some(self.editor.as_ref()?.camera)
    }

    /// The indices of the selected lights, in the order that they were chosen.
    pub fn selection(&self) -> &[usize] {
        self.editor.as_ref().map_or(&[], |editor| &editor.selection)
    }

    /// Where a world position in metres is drawn in the window, in points.
    pub fn place_of(&self, position: glam::Vec3) -> Option<Pos2> {
        self.viewport.lens?.project(position)
    }

    /// Whether it is loading, or the picture of the latest change is still to come.
    pub fn is_busy(&self) -> bool {
        self.loading.is_some() || self.editor.as_ref().is_some_and(Editor::is_busy)
    }

    /// Runs one frame of the interface.
    pub fn show(&mut self, ui: &mut Ui) {
        let context = &ui.ctx().clone();
        self.load(context);
        let is_free = self.prompt.is_none() && self.loading.is_none();
        let takes_keys = is_free && !Popup::is_any_open(context);
        let mut command = takes_keys.then(|| Command::pressed(context, self.was_typing)).flatten();
        self.in_shortcut = context.input(|it| {
            it.modifiers.command
                || (self.in_shortcut || command.is_some()) && !it.keys_down.is_empty()
        });
        let may_fly = is_free && !self.was_typing && !self.in_shortcut;
        let dropped =
            context.input(|input| Some(input.raw.dropped_files.first()?.path().to_owned()));
        if let Some(path) = dropped.filter(|_| is_free) {
            self.ask_to_leave(Leaving::Open(path), context);
        }
        if let Some(editor) = &mut self.editor {
            editor.receive();
            let (pressed, held) = context.input(|it| {
                (it.pointer.any_pressed(), it.pointer.any_down() || it.pointer.any_released())
            });
            if pressed || !held && !context.text_edit_focused() {
                editor.end_gesture();
            }
        }

        Panel::top("menus").show(ui, |ui| {
            ui.horizontal_wrapped(|ui| {
                command = bars::menus(ui, self.editor.as_ref()).or(command);
                if let Some(editor) = &mut self.editor {
                    bars::tools(ui, editor, &mut self.viewport);
                }
            });
        });
        match &mut self.editor {
            Some(editor) => {
                Panel::bottom("status").show(ui, |ui| bars::status(ui, editor));
                Panel::right("fields").default_size(340.0).show(ui, |ui| fields::show(ui, editor));
                Panel::left("lights").default_size(250.0).show(ui, |ui| {
                    command = self.list.show(ui, editor).or(command);
                });
                bars::external_change(context, editor, ui.available_rect_before_wrap());
                CentralPanel::no_frame().show(ui, |ui| self.viewport.show(ui, editor, may_fly));
                inspector::show(context, editor);
            }
            None => drop(CentralPanel::default().show(ui, |ui| self.show_nothing(ui))),
        }

        if let Some(answer) = self.prompt.as_mut().and_then(|prompt| prompt.show(context)) {
            self.follow(answer, context);
        }
        self.ask_about_game_file(None);
        if let Some(command) = command.filter(|command| command.is_possible(self.editor.as_ref())) {
            self.obey(command, context);
            context.request_repaint();
        }
        self.show_loading(context);
        self.name_window(context);
        self.was_typing = context.text_edit_focused();
    }

    fn show_nothing(&self, ui: &mut Ui) {
        ui.vertical_centered(|ui| {
            ui.add_space(60.0);
            if let Some(failure) = &self.failure {
                ui.colored_label(ui.visuals().error_fg_color, failure);
            }
            ui.label("Drop a bank here, or choose Open in the File menu.");
        });
    }

    /// What is open stays open until its successor has loaded.
    fn load(&mut self, context: &Context) {
        let Some(mut loading) = self.loading.take() else { return };
        let start =
            || Worker::open(loading.input.clone(), loading.options.clone(), context.clone());
        let worker = loading.worker.take().unwrap_or_else(start);
        let problem = loop {
            match worker.replies.try_recv() {
                Ok(Reply::Progress(stage, share)) => loading.progress = (stage, share),
                Ok(Reply::Opened(opened)) => {
                    let mut editor = Editor::new(*opened, worker, context.clone());
                    editor
                        .selection
                        .extend(loading.options.light.filter(|&it| it < editor.lights.len()));
                    (self.editor, self.list) = (Some(editor), List::default());
                    return;
                }
                Ok(Reply::Failed(problem)) => break problem,
                Ok(_) => {}
                Err(TryRecvError::Disconnected) => break "loading has stopped".into(),
                Err(TryRecvError::Empty) => {
                    return self.loading = Some(Loading { worker: Some(worker), ..loading });
                }
            }
        };
        match &mut self.editor {
            Some(editor) => editor.status = Err(problem),
            None => self.failure = Some(problem),
        }
    }

    /// Modal, since an edit that was made meanwhile would be lost.
    fn show_loading(&mut self, context: &Context) {
        let Some(Loading { input, progress: (stage, share), .. }) = &self.loading else { return };
        let modal = Modal::new(Id::unique("loading")).show(context, |ui| {
            ui.set_width(360.0);
            ui.label(format!("Loading {}", input.to_path().display()));
            ui.add(ProgressBar::new(*share).text(*stage));
            ui.button("Stop loading").clicked()
        });
        if modal.inner {
            self.loading = None;
        }
    }

    fn name_window(&mut self, context: &Context) {
        let title = self.editor.as_ref().map_or("soulslight".into(), |editor| {
            format!(
                "{}{} - soulslight",
                editor.name(),
                if editor.document.is_edited() { "*" } else { "" }
            )
        });
        if title != self.title {
            context.send_viewport_cmd(ViewportCommand::Title(title.clone()));
            self.title = title;
        }
    }

    fn obey(&mut self, command: Command, context: &Context) {
        match (command, &mut self.editor) {
            (Command::Open, _) => self.prompt = Some(Prompt::Open { name: String::new() }),
            (Command::Quit, _) => self.ask_to_leave(Leaving::Quit, context),
            (Command::Save, _) => self.save(None, context),
            (Command::SaveAs, _) => self.ask_for_name(None),
            (_, None) => {}
            (Command::Undo, Some(editor)) => editor.update(|it| it.history.undo()),
            (Command::Redo, Some(editor)) => editor.update(|it| it.history.redo()),
            (Command::Add, Some(editor)) => editor.act(Action::Add),
            (Command::Copy, Some(editor)) => editor.act(Action::Copy),
            (Command::Delete, Some(editor)) => editor.act(Action::Remove),
            (Command::SelectAll, Some(editor)) => editor.selection = self.list.found(editor),
            (Command::SelectNone, Some(editor)) => editor.selection.clear(),
            (Command::Frame, Some(editor)) => editor.frame_selection(),
            (Command::CopyCamera, Some(editor)) => {
                context.copy_text(editor.render_flags());
                editor.status = Ok(format!("copied {}", editor.render_flags()));
            }
        }
    }

    fn follow(&mut self, answer: Answer, context: &Context) {
        self.prompt = None;
        context.request_repaint();
        match answer {
            Answer::Cancel => {}
            Answer::Save(leaving) => self.save(Some(leaving), context),
            Answer::Discard(leaving) => self.leave(leaving, context),
            Answer::Open(path) => self.ask_to_leave(Leaving::Open(path), context),
            Answer::SaveElsewhere(then) => {
                self.prompt = Some(Prompt::SaveAs { name: String::new(), then, problem: None })
            }
            Answer::SaveInPlace(path, then) => {
                self.editor.iter_mut().for_each(|editor| editor.document.permit(&path));
                if self.document().and_then(Document::destination).as_ref() == Some(&path) {
                    self.save(then, context);
                } else {
                    self.follow(Answer::SaveAs(path, then), context);
                }
            }
            Answer::SaveAs(path, then) => {
                let Some(editor) = &mut self.editor else { return };
                if editor.save(|document| document.save_as(&path)) {
                    then.into_iter().for_each(|leaving| self.leave(leaving, context));
                } else if editor.blocked_save.is_some() {
                    self.ask_about_game_file(then);
                } else {
                    let (name, problem) = (path.display().to_string(), editor.status.clone().err());
                    self.prompt = Some(Prompt::SaveAs { name, then, problem });
                }
            }
        }
    }

    fn save(&mut self, then: Option<Leaving>, context: &Context) {
        let Some(editor) = &mut self.editor else { return };
        if editor.document.path().is_none() {
            self.ask_for_name(then);
        } else if editor.save(Document::save) {
            then.into_iter().for_each(|leaving| self.leave(leaving, context));
        } else {
            self.ask_about_game_file(then);
        }
    }

    /// Asks whether to go on with a save that was stopped at one of the game's own files.
    fn ask_about_game_file(&mut self, then: Option<Leaving>) {
        if let Some(path) = self.editor.as_mut().and_then(|editor| editor.blocked_save.take()) {
            self.prompt = Some(Prompt::GameFile { path, then });
        }
    }

    fn ask_for_name(&mut self, then: Option<Leaving>) {
        let file = self.document().and_then(Document::destination);
        let name = file.map_or(String::new(), |file| file.display().to_string());
        self.prompt = Some(Prompt::SaveAs { name, then, problem: None });
    }

    fn ask_to_leave(&mut self, leaving: Leaving, context: &Context) {
        if self.document().is_some_and(Document::is_edited) {
            self.prompt = Some(Prompt::Unsaved(leaving));
        } else {
            self.leave(leaving, context);
        }
    }

    fn leave(&mut self, leaving: Leaving, context: &Context) {
        context.request_repaint();
        match leaving {
            Leaving::Open(path) => {
                self.loading = Some(Loading::new(path.into(), self.options.clone()))
            }
            Leaving::Quit => {
                self.may_close = true;
                context.send_viewport_cmd(ViewportCommand::Close);
            }
        }
    }
}

impl eframe::App for Viewer {
    /// This runs even while the window is minimized, when it can still be told to close.
    fn logic(&mut self, context: &Context, _: &mut eframe::Frame) {
        let is_closing = context.input(|input| input.viewport().close_requested());
        if is_closing && !self.may_close && self.document().is_some_and(Document::is_edited) {
            context.send_viewport_cmd(ViewportCommand::CancelClose);
            context.send_viewport_cmd(ViewportCommand::Minimized(false));
            (self.prompt, self.loading) = (Some(Prompt::Unsaved(Leaving::Quit)), None);
        }
    }

    fn ui(&mut self, ui: &mut Ui, _: &mut eframe::Frame) {
        self.show(ui);
    }
}
