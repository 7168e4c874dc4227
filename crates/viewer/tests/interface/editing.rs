use std::fs;

use eframe::egui::{Key, PointerButton::Primary, vec2};
use soulslight::engine::{Light, Shape};

use crate::{bank, open};

#[test]
fn a_colour_is_changed_undone_redone_and_saved() {
    let (mut window, path, _folder) = open("a.btl");
    let (white, old_bytes) = (window.pixels().to_vec(), fs::read(&path).unwrap());
    window.select(0);
    window.fill("diffuse_color.g", "40");
    let purple = window.pixels().to_vec();
    let sum = |pixels: &[[u8; 4]], channel: usize| {
        pixels.iter().map(|it| u64::from(it[channel])).sum::<u64>()
    };
    assert!(sum(&purple, 1) < sum(&white, 1));
    assert_eq!(sum(&purple, 0), sum(&white, 0));

    window.command(Key::Z);
    assert!(window.pixels() == white);
    window.command(Key::Y);
    assert!(window.pixels() == purple);
    assert_eq!(fs::read(&path).unwrap(), old_bytes);

    window.command(Key::S);
    let mut expected = bank();
    expected.lights[0].diffuse_color = [255, 40, 255];
    assert_eq!(fs::read(&path).unwrap(), expected.to_bytes().unwrap());
    assert_eq!(fs::read(path.with_extension("btl.bak")).unwrap(), old_bytes);
}

#[test]
fn entering_a_box_and_leaving_it_changes_no_bit() {
    let (mut window, _, _folder) = open("a.btl");
    window.select(0);
    window.fill("diffuse_power", "0.123456789");
    for _ in 0..30 {
        window.0.key_press(Key::Tab);
    }
    window.settle();
    let mut expected = bank();
    expected.lights[0].diffuse_power = 0.123_456_79;
    assert_eq!(window.bank().lights, expected.lights);
}

#[test]
fn lights_in_a_box_move_together_along_an_arrow_as_one_step() {
    let (mut window, _, _folder) = open("a.btl");
    window
        .drag(Primary, [window.marker(0) - vec2(30.0, 30.0), window.marker(1) + vec2(30.0, 30.0)]);
    assert_eq!(window.0.state().selection(), [0, 1]);
    let arrow = window.marker(1) + vec2(45.0, 0.0);
    window.drag(Primary, [arrow, arrow + vec2(40.0, 15.0)]);
    let [torch, lamp] = [0, 1].map(|index| window.bank().lights[index].position);
    assert!(lamp[0] > 2.0 && (lamp[0] - torch[0] - 3.0).abs() < 1e-4, "{torch:?} {lamp:?}");
    assert_eq!(lamp[1..], [2.0, 0.0]);
    window.command(Key::Z);
    assert_eq!(window.bank().lights, bank().lights);
}

#[test]
fn a_spot_is_picked_by_its_marker_and_aimed_by_its_ring() {
    let (mut window, _, _folder) = open("a.btl");
    let marker = window.marker(1);
    window.drag(Primary, [marker; 2]);
    assert_eq!(window.0.state().selection(), [1]);
    window.drag(Primary, [marker + vec2(-3.0, 104.0), marker + vec2(-110.0, 0.0)]);
    let Shape::Spot(cone) = Light::from(&window.bank().lights[1]).shape else { panic!("no spot") };
    assert!(cone.axes.z_axis.x < -0.9, "{}", cone.axes.z_axis);
}

#[test]
fn lights_are_added_copied_and_deleted() {
    let (mut window, _, _folder) = open("a.btl");
    window.click("Add");
    assert_eq!(window.bank().lights[2].position, [0.0, 1.0, 0.0]);
    window.select(0);
    window.click("Copy");
    assert_eq!(window.0.state().selection(), [3]);
    window.select(1);
    window.click("Delete");
    window.0.key_press(Key::Delete);
    window.settle();
    let names: Vec<_> = window.bank().lights.iter().map(|light| &light.name).collect();
    assert_eq!(names, ["松明", "", "松明"]);
}

#[test]
fn a_finding_shows_beside_its_light() {
    let (mut window, _, _folder) = open("a.btl");
    window.select(1);
    assert!(!window.says("spot-off"));
    window.fill("vertical_angle_degrees", "0");
    assert!(window.says("spot-off"));
}

#[test]
fn the_search_takes_a_name_or_a_test() {
    let (mut window, _, _folder) = open("a.btl");
    for (search, found) in [("松", [0]), ("position.x>0", [1])] {
        window.fill("Search", search);
        window.command(Key::A);
        assert_eq!(window.0.state().selection(), found);
    }
}

#[test]
fn opening_the_colour_picker_on_several_lights_changes_none() {
    let (mut window, _, _folder) = open("a.btl");
    window.select(1);
    window.fill("diffuse_color.g", "180");
    window.fill("diffuse_color.b", "120");
    window.fill("diffuse_color.r", "240");
    let before = window.bank().lights.clone();
    window.command(Key::A);
    assert_eq!(window.0.state().selection(), [0, 1]);
    window.click("Pick diffuse_color");
    window.0.key_press(Key::Escape);
    window.settle();
    assert_eq!(window.bank().lights, before);
}

#[test]
fn an_edit_of_a_baked_light_is_not_shown_unless_that_is_asked_for() {
    let (_, path, _folder) = open("a.btl");
    let mut baked = bank();
    baked.lights[0].baked = soulslight::formats::btl::Flag::ON;
    soulslight::BankFile::from(baked).save(&path).unwrap();
    let mut window = crate::Window::open(&path, crate::options());
    let opened = window.pixels().to_vec();
    window.select(0);
    window.fill("diffuse_power", "2");
    assert!(window.pixels() == opened && window.says("not shown"));
    window.click("Baked light");
    window.click("as edited");
    assert!(window.pixels() != opened);
}
