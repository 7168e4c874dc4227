//! The thread that loads and draws, so that the interface never waits for either.

use std::{
    ops::ControlFlow,
    path::Path,
    sync::{
        Arc,
        mpsc::{Receiver, Sender, channel},
    },
    time::{Duration, Instant},
};

use eframe::egui::Context;
use glam::Vec2;
use soulslight::{
    Baked, Document, GameFolder, Input, Options, Preview, Progress, Result, Show, Warning,
    explain::{LightReport, PixelReport},
    formats::btl::Bank,
    game::MapOffset,
    scene::{Camera, Frame, Image},
};

/// A state of a bank, equal only to itself.
#[derive(Clone)]
pub struct Revision(pub Arc<Bank>);

impl PartialEq for Revision {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

/// How the user wants the lights drawn.
#[derive(Clone, Copy, PartialEq)]
pub struct Look {
    pub show: Show,
    pub exposure: f32,
    pub baked: Baked,
    /// The moment of the flicker, in seconds.
    pub time: Option<f64>,
}

/// Everything that decides a picture.
#[derive(Clone, PartialEq)]
pub struct Shot {
    pub bank: Revision,
    pub camera: Camera,
    pub size: [u32; 2],
    pub look: Look,
}

/// What the interface wants to show now.
#[derive(Clone, PartialEq)]
pub struct Request {
    pub shot: Shot,
    /// The bank on the other side of the wipe.
    pub before: Option<Revision>,
    /// None while the camera moves, when no one could read the answers.
    pub questions: Option<Questions>,
}

#[derive(Clone, Copy, PartialEq)]
pub struct Questions {
    pub light: Option<usize>,
    /// From 0 to 1 across and down the picture.
    pub pixel: Option<Vec2>,
}

#[derive(Default)]
pub struct Answers {
    pub light: Option<LightReport>,
    pub pixel: Option<PixelReport>,
    pub warnings: Vec<Warning>,
}

pub enum Job {
    /// Of those that are waiting, only the last is drawn.
    Draw(Request),
    Focus {
        bank: Revision,
        light: usize,
        from: Camera,
    },
}

pub struct Opened {
    pub document: Document,
    /// What to call a bank that has no file.
    pub name: String,
    pub camera: Camera,
    pub frame: Frame,
    pub baked: Baked,
    pub offset: MapOffset,
}

pub struct Picture {
    pub shot: Shot,
    pub image: Image<[u8; 4]>,
    pub took: Duration,
    pub on_gpu: bool,
}

pub enum Reply {
    /// A stage of loading, and the share of it that is done.
    Progress(&'static str, f32),
    Opened(Box<Opened>),
    Picture(Picture),
    Before(Image<[u8; 4]>),
    Answers(Box<Answers>),
    Focused(Camera),
    Failed(String),
    /// This many more jobs are drawn or passed over.
    Done(usize),
}

/// The interface's end. The thread ends when this is dropped.
pub struct Worker {
    pub jobs: Sender<Job>,
    pub replies: Receiver<Reply>,
}

impl Worker {
    /// Starts loading `input`.
    pub fn open(input: Input, options: Options, context: Context) -> Self {
        let ((jobs, waiting), (sender, replies)) = (channel(), channel());
        // Fails once the interface has dropped its end.
        let send = move |reply| sender.send(reply).map(|()| context.request_repaint()).is_ok();
        std::thread::spawn(move || {
            let report = send.clone();
            let progress = Progress::new(move |step, done, total| {
                match report(Reply::Progress(step, done as f32 / total.max(1) as f32)) {
                    true => ControlFlow::Continue(()),
                    false => ControlFlow::Break(()),
                }
            });
            let reply = |reply| _ = send(reply);
            match Painter::open(input, Options { roam: true, progress, ..options }) {
                Ok((painter, opened)) => {
                    reply(Reply::Opened(Box::new(opened)));
                    painter.serve(&waiting, &reply);
                }
                Err(error) => reply(Reply::Failed(error.to_string())),
            }
        });
        Self { jobs, replies }
    }
}

struct Painter {
    preview: Preview,
    options: Options,
    /// The bank that the preview holds.
    bank: Option<Revision>,
    /// What the interface has on each side of the wipe.
    sent: Option<Shot>,
    sent_before: Option<Shot>,
}

impl Painter {
    fn open(input: Input, options: Options) -> Result<(Self, Opened)> {
        // A mod that the first save will start has nothing to draw from yet.
        let (game_dir, mod_dir) = (options.game_dir.as_deref(), options.mod_dir.as_deref());
        let is_new = GameFolder::for_writing(Path::new(""), game_dir, mod_dir)?.mod_is_new();
        let drawn =
            Options { mod_dir: options.mod_dir.clone().filter(|_| !is_new), ..options.clone() };
        let preview = Preview::open(input, &drawn)?;
        let path = &preview.lighting().path;
        // The demo and a rig of lights have no file.
        let document = match path.is_file() || matches!(Input::from(path), Input::Map(_)) {
            true => Document::open(path, GameFolder::for_writing(path, game_dir, mod_dir)?)?,
            false => Document::new(preview.bank().clone()),
        };
        let opened = Opened {
            document,
            name: path.display().to_string(),
            camera: preview.camera(),
            frame: preview.frame(),
            baked: options.baked,
            offset: preview.lighting().offset,
        };
        Ok((Self { preview, options, bank: None, sent: None, sent_before: None }, opened))
    }

    fn serve(mut self, waiting: &Receiver<Job>, reply: &impl Fn(Reply)) {
        let tell = |outcome: Result<()>| {
            outcome.unwrap_or_else(|error| reply(Reply::Failed(error.to_string())));
        };
        let mut next = waiting.recv().ok();
        while let Some(first) = next {
            let (mut latest, mut count) = (None, 0);
            for job in std::iter::once(first).chain(waiting.try_iter()) {
                count += 1;
                match job {
                    Job::Draw(request) => latest = Some(request),
                    Job::Focus { bank, light, from } => {
                        self.hold(&bank);
                        (self.sent, self.sent_before) = (None, None);
                        tell(
                            self.preview
                                .focus_on_light(light, from)
                                .map(|to| reply(Reply::Focused(to))),
                        );
                    }
                }
            }
            latest.iter().for_each(|request| tell(self.draw(request, reply)));
            // Answers wait for a pause, so that they never hold up a picture.
            next = waiting.try_recv().ok();
            if let (None, Some(Request { shot, questions: Some(questions), .. })) = (&next, latest)
            {
                tell(
                    self.answer(&shot, questions)
                        .map(|answers| reply(Reply::Answers(answers.into()))),
                );
            }
            reply(Reply::Done(count));
            next = next.or_else(|| waiting.recv().ok());
        }
    }

    fn hold(&mut self, bank: &Revision) {
        if self.bank.as_ref() != Some(bank) {
            self.preview.set_bank(Bank::clone(&bank.0));
            self.bank = Some(bank.clone());
        }
    }

    fn prepare(&mut self, shot: &Shot) -> Result<&mut Preview> {
        self.hold(&shot.bank);
        let Look { exposure, baked, time, .. } = shot.look;
        let options = Options {
            size: shot.size,
            exposure: Some(exposure),
            baked,
            time,
            ..self.options.clone()
        };
        self.preview.set_view(shot.camera, &options)?;
        Ok(&mut self.preview)
    }

    /// One sample a pixel, since more would mean drawing the surfaces again after each edit.
    fn picture(&mut self, shot: &Shot) -> Result<Image<[u8; 4]>> {
        self.prepare(shot)?.picture(shot.look.show, 1)
    }

    fn draw(
        &mut self,
        Request { shot, before, .. }: &Request,
        reply: &impl Fn(Reply),
    ) -> Result<()> {
        let before = before.clone().map(|bank| Shot { bank, ..shot.clone() });
        if let Some(before) = before.filter(|before| self.sent_before.as_ref() != Some(before)) {
            reply(Reply::Before(self.picture(&before)?));
            self.sent_before = Some(before);
        }
        if self.sent.as_ref() != Some(shot) {
            let start = Instant::now();
            let image = self.picture(shot)?;
            let (took, on_gpu) = (start.elapsed(), self.preview.is_on_gpu());
            reply(Reply::Picture(Picture { shot: shot.clone(), image, took, on_gpu }));
            self.sent = Some(shot.clone());
        }
        Ok(())
    }

    fn answer(&mut self, shot: &Shot, questions: Questions) -> Result<Answers> {
        let preview = self.prepare(shot)?;
        let mut answers = Answers { warnings: preview.warnings()?, ..Answers::default() };
        if let Some(light) = questions.light {
            answers.light = Some(preview.explain_light(light)?);
        }
        if let Some(share) = questions.pixel {
            let [x, y] = [0, 1].map(|axis| {
                ((share[axis] * shot.size[axis] as f32) as u32).min(shot.size[axis] - 1)
            });
            answers.pixel = Some(preview.explain_pixel(x, y)?);
        }
        Ok(answers)
    }
}
