use eframe::egui::{Key, PointerButton, vec2};
use soulslight::{Backend, BankFile, Options, Preview, Show};

use crate::{Window, bank, open, options};

#[test]
fn the_picture_is_the_librarys_and_is_left_alone_while_nothing_changes() {
    let (mut window, path, _folder) = open("a.btl");
    let size = window.0.state().picture().unwrap().size;
    let mut preview =
        Preview::open(path, &Options { size, backend: Backend::Cpu, ..options() }).unwrap();
    assert!(window.pixels() == preview.picture(Show::Lit, 1).unwrap().pixels);

    let drawn = window.pixels().as_ptr();
    window.select(1);
    assert_eq!(window.pixels().as_ptr(), drawn);
    window.0.remove_cursor();
    // Long enough for any fade to end.
    window.0.run_steps(60);
    assert_eq!(window.0.run(), 1);
}

#[test]
fn the_picture_is_coarse_only_while_the_camera_flies() {
    let (mut window, _, _folder) = open("a.btl");
    let (full, start) = (window.pixels().len(), window.0.state().camera().unwrap());
    window.0.key_down(Key::W);
    window.wait(|window| window.state().picture().unwrap().pixels.len() < full);
    window.0.key_up(Key::W);
    window.settle();
    assert_eq!(window.pixels().len(), full);
    assert!(window.0.state().camera().unwrap().eye.z > start.eye.z);
}

#[test]
fn looking_round_keeps_the_eye() {
    let (mut window, _, _folder) = open("a.btl");
    let (start, marker) = (window.0.state().camera().unwrap(), window.marker(0));
    window.drag(PointerButton::Secondary, [marker, marker + vec2(40.0, 0.0)]);
    assert_eq!(window.0.state().camera().unwrap().eye, start.eye);
    assert!(window.marker(0).x < marker.x - 20.0);
}

#[test]
fn framing_a_far_light_takes_the_stage_there() {
    let (folder, mut bank) = (tempfile::tempdir().unwrap(), bank());
    let path = folder.path().join("a.btl");
    bank.lights[1].position = [900.0, 50.0, 0.0];
    BankFile::from(bank).save(&path).unwrap();
    let mut window = Window::open(&path, options());
    window.select(1);
    window.0.key_press(Key::F);
    window.settle();
    let (size, light) = (window.0.state().picture().unwrap().size, Some(1));
    let framed = Options { size, light, backend: Backend::Cpu, ..Options::default() };
    assert!(
        window.pixels()
            == Preview::open(path, &framed).unwrap().picture(Show::Lit, 1).unwrap().pixels
    );
}

#[test]
fn the_inspector_names_the_lights_of_a_pixel() {
    let (mut window, _, _folder) = open("a.btl");
    assert!(!window.says("tile"));
    window.click("Inspect a pixel");
    assert!(window.says("tile"));
}
