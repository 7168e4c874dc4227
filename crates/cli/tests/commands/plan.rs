//! `show --plot`.

use soulslight::formats::btl::{Flag, Light, LightKind};

use crate::support::*;

fn plan(lights: Vec<Light>) -> String {
    let folder = Folder::new();
    folder.write_bank("a.btl", lights);
    folder.refuses("show a.btl --plot a.btl", &[".svg"]);
    folder.run("show a.btl --plot a.svg");
    String::from_utf8(folder.read("a.svg")).unwrap()
}

#[test]
fn x_is_right_and_z_is_up_to_scale() {
    // With their reach they span 152 m, which is 10 pixels a metre inside a margin of 40.
    let svg = plan(vec![
        Light { position: [0.0; 3], radius: 6.0, baked: Flag::ON, ..lamp() },
        Light {
            position: [140.0, 9.0, 140.0],
            radius: 6.0,
            kind: LightKind::Spot,
            vertical_angle: 60.0,
            ..lamp()
        },
    ]);
    assert!(
        svg.contains(r##"cx="100.0" cy="1500.0" r="60.0" color="#ffffff" class="baked""##),
        "{svg}"
    );
    // The spot's apex, and its two edges 30° off +Z.
    let cone = svg.lines().find(|line| line.starts_with("<polygon")).unwrap();
    assert!(
        ["1500.0,100.0", "1470.0,48.0", "1530.0,48.0", "live"]
            .iter()
            .all(|part| cone.contains(part)),
        "{cone}"
    );
    assert!(
        [">0</text>", ">1</text>", "h200.0", ">20 m<"].iter().all(|part| svg.contains(part)),
        "{svg}"
    );
}

#[test]
fn odd_names_and_numbers_leave_the_picture_whole() {
    let mut lights = vec![Light { name: "<b>&\u{1}\u{FFFF}".into(), ..lamp() }];
    for odd in [f32::NAN, f32::INFINITY, f32::MAX, -1.0] {
        let spot = Light { kind: LightKind::Spot, vertical_angle: 40.0, ..lamp() };
        lights.extend([
            Light { position: [odd, 0.0, -odd], ..lamp() },
            Light { radius: odd, ..lamp() },
            Light { rotation: [odd; 3], ..spot.clone() },
            Light { horizontal_angle: odd, radius: odd, ..spot },
        ]);
    }
    let svg = plan(lights);
    assert!(
        svg.contains("0 &lt;b&gt;&amp;\\u{1}\u{FFFD}:") && svg.contains("2 at no finite place")
    );
    assert!(!svg.contains("NaN") && !svg.contains("inf"), "{svg}");
    assert!(plan(Vec::new()).contains("0 lights"));
}
