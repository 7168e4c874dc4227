//! The viewer, tested through its widgets, its picture and its files.

mod editing;
mod files;
mod looking;
mod window;

use std::path::PathBuf;

use eframe::egui::{Event, Modifiers, PointerButton, Pos2};
use egui_kittest::kittest::Queryable;
use glam::Vec3;
use soulslight::{
    BankFile, Options,
    formats::btl::{Bank, Light, LightKind, Version},
};
use tempfile::TempDir;
use window::Window;

/// A point, and a spot that shines downwards.
fn bank() -> Bank {
    let torch = Light {
        name: "松明".into(),
        position: [-1.5, 2.0, 0.0],
        radius: 6.0,
        diffuse_power: 0.1,
        ..Light::default()
    };
    let lamp = Light {
        name: "Lamp".into(),
        kind: LightKind::Spot,
        position: [1.5, 2.0, 0.0],
        rotation: [90_f32.to_radians(), 0.0, 0.0],
        vertical_angle: 60.0,
        ..torch.clone()
    };
    Bank::new(Version::ELDEN_RING, vec![torch, lamp])
}

fn options() -> Options {
    let (eye, target) = (Some(Vec3::new(0.0, 3.0, -9.0)), Some(Vec3::Y));
    Options { size: [1100, 600], eye, target, ..Options::default() }
}

/// [`bank`] in a file called `name`, in a window.
fn open(name: &str) -> (Window, PathBuf, TempDir) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join(name);
    BankFile::from(bank()).save(&path).unwrap();
    (Window::open(&path, options()), path, folder)
}

impl Window {
    fn says(&self, text: &str) -> bool {
        self.0.query_all_by_label_contains(text).next().is_some()
    }

    fn wait_for(&mut self, text: &str) {
        self.wait(|window| window.query_all_by_label_contains(text).next().is_some());
        self.settle();
    }

    fn marker(&self, index: usize) -> Pos2 {
        self.0.state().place_of(self.bank().lights[index].position.into()).unwrap()
    }

    /// A drag that goes nowhere is a click.
    fn drag(&mut self, button: PointerButton, [from, to]: [Pos2; 2]) {
        let press = |pos, pressed| Event::PointerButton {
            pos,
            button,
            pressed,
            modifiers: Modifiers::NONE,
        };
        self.0.hover_at(from);
        self.0.event(press(from, true));
        (1..=4).for_each(|step| self.0.hover_at(from.lerp(to, step as f32 / 4.0)));
        self.0.event(press(to, false));
        self.settle();
    }
}
