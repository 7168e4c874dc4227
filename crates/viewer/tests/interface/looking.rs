use eframe::egui::{Key, PointerButton, vec2};
use egui_kittest::kittest::Queryable;
use glam::Vec3;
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

#[test]
fn keys_that_are_meant_for_something_else_leave_the_camera_and_the_selection() {
    let (mut window, _, _folder) = open("a.btl");
    window.select(0);
    let camera = window.0.state().camera();
    // Ctrl is let go before the letter.
    window.0.key_down_modifiers(eframe::egui::Modifiers::COMMAND, Key::S);
    window.0.run_steps(4);
    window.0.key_up(Key::S);
    window.start_filling("name", "was");
    [Key::W, Key::Delete, Key::Escape].into_iter().for_each(|key| window.0.key_press(key));
    window.settle();
    assert_eq!(window.bank().lights[0].name, "was");
    assert_eq!((window.0.state().camera(), window.0.state().selection()), (camera, &[0][..]));
}

#[test]
fn the_camera_is_copied_as_flags() {
    let (mut window, _, _folder) = open("a.btl");
    let [width, height] = window.0.state().picture().unwrap().size;
    window.click("Baked light");
    window.click("none");
    window.command(Key::K);
    let camera = "--eye 0,3,-9 --target 0,1,0 --fov 50 --exposure 18";
    assert!(window.says(&format!("{camera} --size {width}x{height} --baked off")));
}

#[test]
fn the_list_says_which_lights_are_faded_or_off() {
    let (_, path, _folder) = open("a.btl");
    // With a view distance of 1 m, the lamp fades at a depth of 13 m.
    let far = Options { eye: Some(Vec3::new(0.0, 3.0, -20.0)), ..options() };
    let mut window = Window::open(&path, far);
    window.select(1);
    for (field, value, state) in
        [("view_distance", "1", "faded"), ("vertical_angle_degrees", "0", "off")]
    {
        assert!(!window.says(&format!("Lamp {state}")));
        window.fill(field, value);
        assert!(window.says(&format!("Lamp {state}")));
    }
}

#[test]
fn flicker_plays_and_stops_at_its_mean() {
    let (mut window, _, _folder) = open("a.btl");
    window.select(0);
    window.fill("flicker_interval_max", "0.3");
    window.fill("flicker_brightness", "0.2");
    let still = window.pixels().to_vec();
    window.0.get_by_label("Play flicker").click();
    window.wait(|window| window.state().picture().unwrap().pixels != still);
    window.click("Play flicker");
    assert!(window.pixels() == still);
}

#[test]
fn a_light_that_is_nowhere_is_not_framed() {
    let (mut window, _, _folder) = open("a.btl");
    let camera = window.0.state().camera();
    window.select(0);
    window.fill("position.x", "1e30");
    window.0.key_press(Key::F);
    window.wait_for("cannot be framed");
    assert_eq!(window.0.state().camera(), camera);
}
