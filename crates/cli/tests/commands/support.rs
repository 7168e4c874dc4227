use std::{
    fs,
    path::PathBuf,
    process::{Command, Output},
};

use serde_json::{Value, json};
use soulslight::{
    BankFile,
    formats::btl::{Bank, Light, Version},
};

/// A scratch folder to run the program in.
pub struct Folder(tempfile::TempDir);

impl Folder {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    pub fn text(&self, name: &str) -> String {
        String::from_utf8(self.read(name)).unwrap()
    }

    pub fn lights(&self, name: &str) -> Vec<Light> {
        BankFile::open(self.path(name)).unwrap().bank.lights
    }

    /// The lights of each problem that a `check` of one bank finds.
    #[track_caller]
    pub fn findings(&self, status: i32, line: &str) -> Value {
        let report: Value =
            serde_json::from_str(&self.expect(status, &format!("{line} --json")).0).unwrap();
        let findings = report["banks"][0]["findings"].as_array().unwrap().iter();
        findings.map(|it| (it["problem"].as_str().unwrap(), it["lights"].clone())).collect()
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), bytes).unwrap();
    }

    pub fn write_bank(&self, name: &str, lights: Vec<Light>) {
        self.write(name, Bank::new(Version::ELDEN_RING, lights).to_bytes().unwrap());
    }

    pub fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_soulslight"));
        command.args(line.split_whitespace()).current_dir(self.0.path());
        command
    }

    /// Standard output and standard error of a run that must end with `status`.
    #[track_caller]
    pub fn expect(&self, status: i32, line: &str) -> (String, String) {
        let Output { status: found, stdout, stderr } = self.command(line).output().unwrap();
        let [stdout, stderr] = [stdout, stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        assert_eq!(found.code(), Some(status), "`{line}` said: {stderr}{stdout}");
        (stdout, stderr)
    }

    #[track_caller]
    pub fn run(&self, line: &str) -> (String, String) {
        self.expect(0, line)
    }

    #[track_caller]
    pub fn json(&self, line: &str) -> Value {
        serde_json::from_str(&self.run(&format!("{line} --json")).0).unwrap()
    }

    /// Checks for status 2 and one line that has each of `words`.
    #[track_caller]
    pub fn refuses(&self, line: &str, words: &[&str]) {
        let (stdout, stderr) = self.expect(2, line);
        assert!(stdout.is_empty() && stderr.lines().count() == 1, "`{line}` said: {stderr}");
        assert!(words.iter().all(|word| stderr.contains(word)), "`{line}` said: {stderr}");
    }

    pub fn picture(&self, name: &str) -> image::Rgb32FImage {
        image::open(self.path(name)).unwrap().into_rgb32f()
    }

    /// `wall.gltf`: a white, matte square of 40 m across the world's Z = 10, facing the origin.
    pub fn write_wall(&self) {
        let corners: [[f32; 2]; 6] =
            [[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, -1.0], [1.0, 1.0], [-1.0, 1.0]];
        let bytes: Vec<u8> = corners
            .iter()
            .flat_map(|&[x, y]| [x * 20.0, y * 20.0, -10.0])
            .flat_map(f32::to_le_bytes)
            .collect();
        self.write("wall.bin", bytes);
        let document = json!({
            "asset": {"version": "2.0"},
            "nodes": [{"mesh": 0}],
            "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "material": 0}]}],
            "materials": [{"pbrMetallicRoughness": {"metallicFactor": 0}}],
            "accessors": [{"bufferView": 0, "componentType": 5126, "count": 6, "type": "VEC3"}],
            "bufferViews": [{"buffer": 0, "byteLength": 72}],
            "buffers": [{"uri": "wall.bin", "byteLength": 72}],
        });
        self.write("wall.gltf", document.to_string());
    }
}

/// Looks at the wall, with pixel 50,50 straight ahead.
pub const AT_WALL: &str = "--scene wall.gltf --eye 0,0,0 --target 0,0,1 --fov 90 --size 101x101";

/// 2 m before the wall, where the table of diffuse values gives 0.551471.
pub fn lamp() -> Light {
    Light {
        name: "灯り".into(),
        position: [0.0, 0.0, 8.0],
        radius: 8.0,
        source_radius: 2.0,
        ..Light::default()
    }
}

#[track_caller]
pub fn assert_near(found: &Value, expected: f64) {
    assert!((found.as_f64().unwrap() - expected).abs() < 1e-5, "{found} is not {expected}");
}
