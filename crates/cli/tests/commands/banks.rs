use std::process::Stdio;

use serde_json::json;
use soulslight::formats::btl::Light;

use crate::support::*;

#[test]
fn show_lists_lights_and_keeps_their_names_as_text() {
    let folder = Folder::new();
    folder.write_bank(
        "a.btl",
        vec![lamp(), Light { name: "a\n\x1b[2J".into(), radius: f32::NAN, ..lamp() }],
    );
    let text = folder.run("show a.btl").0;
    assert!(text.contains("version 18") && text.contains("灯り") && text.contains(r"a\n\u{1b}[2J"));
    assert_eq!(text.lines().count(), 5);
    assert!(folder.run("show a.btl --light 0").0.lines().any(|line| line.split_whitespace().eq([
        "0xA4",
        "source_radius",
        "2.0",
        "metres"
    ])));
    let lights = &folder.json("show a.btl")["lights"];
    assert_eq!(
        [&lights[0]["position"], &lights[1]["radius"]],
        [&json!([0.0, 0.0, 8.0]), &json!("nan")]
    );
}

#[test]
fn convert_goes_there_and_back_whatever_the_letter_case() {
    let folder = Folder::new();
    folder.write_bank("a.btl", vec![lamp()]);
    folder.run("convert a.btl new/B.BTL.DCX");
    assert_eq!(&folder.read("new/B.BTL.DCX")[0x28..0x2C], b"DFLT");
    folder.run("convert new/B.BTL.DCX c.btl");
    assert_eq!(folder.read("c.btl"), folder.read("a.btl"));
    folder.refuses("convert a.btl a.txt", &["a.txt", ".btl.dcx"]);
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let folder = Folder::new();
    folder.write_bank("a.btl", vec![lamp(); 5000]);
    let mut child =
        folder.command("show a.btl").stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    drop(child.stdout.take());
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success() && output.stderr.is_empty());
}
