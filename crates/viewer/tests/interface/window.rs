//! The viewer with no display and no adapter, driven as a user would drive it.

use std::{
    path::Path,
    time::{Duration, Instant},
};

use eframe::egui::{Key, Modifiers};
use egui_kittest::{Harness, Node, kittest::Queryable};
use soulslight::{Backend, Options, formats::btl::Bank};
use soulslight_viewer::Viewer;

/// Only so that a fault fails instead of hanging.
const PATIENCE: Duration = Duration::from_secs(60);

pub struct Window(pub Harness<'static, Viewer>);

impl Window {
    pub fn open(input: &Path, options: Options) -> Self {
        let size = options.size.map(|edge| edge as f32);
        let viewer = Viewer::new(input.into(), Options { backend: Backend::Cpu, ..options });
        let builder = Harness::builder().with_size(size).with_step_dt(0.05).allow_missing_glyphs();
        let mut window =
            Self(builder.build_ui_state(|ui, viewer: &mut Viewer| viewer.show(ui), viewer));
        window.settle();
        window
    }

    /// Runs frames until `holds`.
    pub fn wait(&mut self, holds: impl Fn(&Harness<'static, Viewer>) -> bool) {
        let start = Instant::now();
        while !holds(&self.0) {
            assert!(start.elapsed() < PATIENCE, "the viewer never got there");
            std::thread::sleep(Duration::from_millis(1));
            self.0.step();
        }
    }

    pub fn settle(&mut self) {
        for _ in 0..2 {
            self.0.run_steps(2);
            self.wait(|window| !window.state().is_busy());
        }
    }

    pub fn click(&mut self, label: &str) {
        self.0.get_by_label(label).click();
        self.settle();
    }

    /// Presses `key` with Ctrl.
    pub fn command(&mut self, key: Key) {
        self.0.key_press_modifiers(Modifiers::COMMAND, key);
        self.settle();
    }

    /// Replaces what is in a box, and presses Enter.
    pub fn fill(&mut self, label: &str, text: &str) {
        self.start_filling(label, text);
        self.0.key_press(Key::Enter);
        self.settle();
    }

    /// The text arrives with the next frame.
    pub fn start_filling(&mut self, label: &str, text: &str) {
        self.input(label).focus();
        self.0.run_steps(2);
        self.command(Key::A);
        self.input(label).type_text(text);
    }

    /// A field's box has the name of the label before it.
    fn input<'a>(&'a self, label: &'a str) -> Node<'a> {
        self.0.get_all_by_label(label).last().unwrap()
    }

    /// Clicks a light's row in the list.
    pub fn select(&mut self, index: usize) {
        let row = format!("{index}  {}", self.bank().lights[index].name);
        let starts = |node: &egui_kittest::kittest::AccessKitNode<'_>| {
            node.label().is_some_and(|it| it.starts_with(&row))
        };
        self.0.get_by(starts).click();
        self.settle();
    }

    pub fn bank(&self) -> &Bank {
        self.0.state().document().unwrap().bank()
    }

    pub fn pixels(&self) -> &[[u8; 4]] {
        &self.0.state().picture().unwrap().pixels
    }
}
