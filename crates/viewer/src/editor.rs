//! One open bank: the selection, the camera, and the pictures that the worker has sent of it.

use std::{
    path::{Path, PathBuf},
    sync::mpsc::TryRecvError,
};

use eframe::egui::{ColorImage, Context, TextureHandle, TextureOptions};
use glam::Vec2;
use soulslight::{
    Baked, Document, ErrorKind, Saved, Show,
    edit::{Action, Edit, Finding, Problem, Selection},
    engine::{Light, Profile},
    formats::btl::{self, Bank},
    game::MapOffset,
    scene::{Camera, Image},
};

use crate::{
    watch::Watch,
    worker::{
        Answers, Job, Look, Opened, Picture, Questions, Reply, Request, Revision, Shot, Worker,
    },
};

/// About how many pixels the CPU draws while the camera moves.
const COARSE_PIXELS: f32 = 150_000.0;
/// How long the camera must be still before a full picture is drawn, in seconds.
const SETTLING: f64 = 0.15;

/// The last thing that happened, for the status bar: news, or an error.
pub type Status = Result<String, String>;

pub struct Editor {
    pub document: Document,
    name: String,
    pub profile: &'static Profile,
    pub offset: MapOffset,
    /// The bank's lights in the world.
    pub lights: Vec<Light>,
    pub findings: Vec<Finding>,
    /// Indices in the order that they were chosen. The last is the one that the panel shows.
    pub selection: Vec<usize>,
    pub camera: Camera,
    pub look: Look,
    pub plays_flicker: bool,
    /// Where the wipe stands, from 0 to 1 across the picture.
    pub wipe: Option<f32>,
    /// The inspected pixel, from 0 to 1 across and down the picture.
    pub probe: Option<Vec2>,
    pub picture: Option<(Picture, TextureHandle)>,
    pub before: Option<TextureHandle>,
    pub answers: Answers,
    pub status: Status,
    /// The game's own file that the last save would have replaced.
    pub blocked_save: Option<PathBuf>,
    /// What the drag or the typing that is under way changes. All of it is one step to undo.
    gesture: Option<&'static str>,
    asked: Option<Request>,
    /// The pixels of a picture that is not coarse.
    size: Vec2,
    moved_at: f64,
    jobs_out: usize,
    worker: Worker,
    watch: Option<Watch>,
    context: Context,
}

impl Editor {
    pub fn new(opened: Opened, worker: Worker, context: Context) -> Self {
        let Opened { document, name, camera, frame, baked, offset } = opened;
        let news = document
            .new_mod()
            .map(|dir| format!("saving will start a new mod in {}", dir.display()));
        let mut editor = Self {
            document,
            name,
            profile: frame.profile,
            offset,
            lights: Vec::new(),
            findings: Vec::new(),
            selection: Vec::new(),
            camera,
            look: Look { show: Show::Lit, exposure: frame.exposure, baked, time: frame.time },
            plays_flicker: false,
            wipe: None,
            probe: None,
            picture: None,
            before: None,
            answers: Answers::default(),
            status: Ok(news.unwrap_or_default()),
            blocked_save: None,
            gesture: None,
            asked: None,
            size: Vec2::ONE,
            moved_at: f64::NEG_INFINITY,
            jobs_out: 0,
            worker,
            watch: None,
            context,
        };
        editor.watch_file();
        // It may have been saved while its map was loading.
        editor.update(Document::reload);
        editor
    }

    pub fn name(&self) -> String {
        let file = self.document.path().and_then(Path::file_name);
        file.map_or_else(|| self.name.clone(), |name| name.to_string_lossy().into_owned())
    }

    pub fn primary(&self) -> Option<usize> {
        self.selection.last().copied()
    }

    /// Chooses `index` alone, or else adds it to the selection or takes it out.
    pub fn select(&mut self, index: usize, toggles: bool) {
        match self.selection.iter().position(|&chosen| chosen == index) {
            _ if !toggles => self.selection = vec![index],
            Some(place) => _ = self.selection.remove(place),
            None => self.selection.push(index),
        }
    }

    pub fn problems_of(&self, index: usize) -> impl Iterator<Item = Problem> {
        // A removed light's index is one of the game's bank.
        let has =
            move |it: &&Finding| it.problem != Problem::BakedRemoved && it.lights.contains(&index);
        self.findings.iter().filter(has).map(|finding| finding.problem)
    }

    /// Does something to the document, and brings all that follows from its bank up to date.
    pub fn update<T>(&mut self, work: impl FnOnce(&mut Document) -> T) -> T {
        let outcome = work(&mut self.document);
        self.lights = self.offset.place(self.document.bank());
        self.selection.retain(|&index| index < self.lights.len());
        self.findings = self.document.findings();
        self.gesture = None;
        self.context.request_repaint();
        outcome
    }

    /// Changes each selected light, as part of the `gesture` of that name.
    pub fn change(
        &mut self,
        gesture: &'static str,
        change: impl Fn(&mut btl::Light) -> soulslight::Result<()>,
    ) {
        let mut bank = Bank::clone(self.document.bank());
        let outcome = self.selection.iter().try_for_each(|&index| change(&mut bank.lights[index]));
        let continues = self.gesture == Some(gesture);
        if outcome.is_ok()
            && (self.update(|document| document.history.change(bank, continues)) || continues)
        {
            self.gesture = Some(gesture);
        }
        self.status = outcome.map(|()| String::new()).map_err(|error| error.to_string());
    }

    pub fn end_gesture(&mut self) {
        self.gesture = None;
    }

    /// Adds a light where the camera looks, or copies or removes the selected ones.
    pub fn act(&mut self, action: Action) {
        let indices = self.selection.iter().map(|&index| index..=index).collect();
        let edit = Edit {
            selection: Selection { indices, ..Selection::default() },
            action,
            ..Edit::default()
        };
        let mut bank = match edit.apply(self.document.bank()) {
            Ok(applied) => applied.bank,
            Err(problem) => return self.status = Err(problem.to_string()),
        };
        if let (Action::Add, Some(light)) = (action, bank.lights.last_mut()) {
            light.position =
                self.offset.to_world().inverse().transform_point3(self.camera.target).into();
        }
        self.selection = (self.lights.len()..bank.lights.len()).collect();
        self.update(|document| document.history.change(bank, false));
    }

    /// Returns whether it was saved.
    pub fn save(&mut self, save: impl FnOnce(&mut Document) -> soulslight::Result<Saved>) -> bool {
        self.status = match self.update(save) {
            Err(error) if error.kind == ErrorKind::GameFile => {
                self.blocked_save = error.location.file;
                Err("not saved".into())
            }
            outcome => outcome.map(|saved| saved.to_string()).map_err(|error| error.to_string()),
        };
        let is_saved = self.status.is_ok();
        if is_saved {
            self.watch_file();
        }
        is_saved
    }

    fn watch_file(&mut self) {
        let files =
            self.document.path().map(Path::to_owned).into_iter().chain(self.document.destination());
        match Watch::new(files.collect(), self.context.clone()) {
            Ok(watch) => self.watch = Some(watch),
            Err(error) => {
                self.status = Err(format!("other programs' saves will not be seen: {error}"))
            }
        }
    }

    pub fn frame_selection(&mut self) {
        if let Some(light) = self.primary() {
            self.send(Job::Focus { bank: self.revision(), light, from: self.camera });
        }
    }

    /// The flags that make `render` draw what is on the screen.
    pub fn render_flags(&self) -> String {
        let (Camera { eye, target, fov }, Look { show, exposure, baked, time }) =
            (self.camera, self.look);
        let [eye, target] = [eye, target].map(|it| format!("{},{},{}", it.x, it.y, it.z));
        let mut flags =
            vec![format!("--eye {eye} --target {target} --fov {fov} --exposure {exposure}")];
        flags.push(format!("--size {}x{}", self.size.x.round(), self.size.y.round()));
        flags.extend((show != Show::Lit).then(|| format!("--view {}", show_name(show))));
        flags.extend((baked != Baked::On).then(|| format!("--baked {}", baked.name())));
        flags.extend(time.map(|time| format!("--time {time}")));
        flags.join(" ")
    }

    fn revision(&self) -> Revision {
        Revision(self.document.bank().clone())
    }

    fn send(&mut self, job: Job) {
        self.jobs_out += usize::from(self.worker.jobs.send(job).is_ok());
    }

    /// Whether a picture or an answer is still to come.
    pub fn is_busy(&self) -> bool {
        self.jobs_out > 0
            || self
                .asked
                .as_ref()
                .is_none_or(|it| it.questions.is_none() || it.shot.bank != self.revision())
    }

    /// Takes in what the worker and the watch have sent.
    pub fn receive(&mut self) {
        if self.watch.as_ref().is_some_and(Watch::was_touched) && self.update(Document::reload) {
            self.status = Ok(format!("reloaded {}", self.name()));
        }
        loop {
            match self.worker.replies.try_recv() {
                Ok(Reply::Picture(picture)) => {
                    let texture = self.texture(&picture.image);
                    self.picture = Some((picture, texture));
                }
                Ok(Reply::Before(image)) => self.before = Some(self.texture(&image)),
                Ok(Reply::Answers(answers)) => self.answers = *answers,
                // The stage may have changed, even if the camera has not.
                Ok(Reply::Focused(camera)) => (self.camera, self.asked) = (camera, None),
                Ok(Reply::Failed(problem)) => self.status = Err(problem),
                Ok(Reply::Done(count)) => self.jobs_out -= count,
                Ok(Reply::Progress(..) | Reply::Opened(_)) => {}
                Err(TryRecvError::Empty) => return,
                Err(TryRecvError::Disconnected) => {
                    self.jobs_out = 0;
                    return self.status =
                        Err("drawing has stopped; save, and open the bank again".into());
                }
            }
        }
    }

    fn texture(&self, image: &Image<[u8; 4]>) -> TextureHandle {
        let size = image.size.map(|edge| edge as usize);
        let image = ColorImage::from_rgba_premultiplied(size, image.pixels.as_flattened());
        self.context.load_texture("picture", image, TextureOptions::LINEAR)
    }

    /// Asks for a picture of `size` pixels, unless that is the one that was last asked for.
    pub fn request(&mut self, size: Vec2) {
        self.size = size;
        let now = self.context.input(|input| input.time);
        if self.asked.as_ref().is_some_and(|asked| asked.shot.camera != self.camera) {
            self.moved_at = now;
        }
        let is_moving = now < self.moved_at + SETTLING;
        if is_moving {
            self.context.request_repaint_after_secs(SETTLING as f32);
        }
        if self.plays_flicker && self.jobs_out == 0 {
            self.look.time = Some(now);
        }
        let on_gpu = self.picture.as_ref().is_some_and(|(picture, _)| picture.on_gpu);
        let scale = if is_moving && !on_gpu {
            (COARSE_PIXELS / size.element_product()).sqrt().min(0.5)
        } else {
            1.0
        };
        let size = (size * scale).to_array().map(|edge| (edge.round() as u32).max(1));
        let request = Request {
            shot: Shot { bank: self.revision(), camera: self.camera, size, look: self.look },
            before: self.wipe.map(|_| Revision(self.document.before().clone())),
            questions: (!is_moving)
                .then_some(Questions { light: self.primary(), pixel: self.probe }),
        };
        if self.asked.as_ref() != Some(&request) {
            self.asked = Some(request.clone());
            self.send(Job::Draw(request));
        }
    }
}

/// A view's name on the command line.
pub fn show_name(show: Show) -> &'static str {
    Show::ALL.iter().find(|named| named.1 == show).map_or("", |named| named.0)
}
