//! Times a map's first picture from several cameras, and roaming it, as a Markdown table.
//!
//! Its arguments are a game folder and a map's name. Each picture is drawn by a new process, which
//! is given a camera's number too.

use std::{error::Error, process::Command, time::Instant};

use soulslight::{
    Backend, DEFAULT_SAMPLES, Options, Preview, Show,
    glam::Vec3,
    import::{OpenOptions, Subject},
    scene::Camera,
};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const RUNS: usize = 7;

fn timed<T>(work: impl FnOnce() -> T) -> (T, f64) {
    let start = Instant::now();
    (work(), start.elapsed().as_secs_f64())
}

fn cameras(game: &str, middle: Vec3) -> Vec<(String, Options)> {
    let usual =
        Options { game_dir: Some(game.into()), backend: Backend::Cpu, ..Options::default() };
    let looking =
        |from: Vec3| Options { eye: Some(middle + from), target: Some(middle), ..usual.clone() };
    let lights = [0, 32, 100, 200]
        .map(|light| (format!("light {light}"), Options { light: Some(light), ..usual.clone() }));
    let mut cameras = vec![("a player start".into(), usual.clone())];
    cameras.extend(lights);
    cameras.push(("over the roofs".into(), looking(Vec3::new(60.0, 50.0, 60.0))));
    cameras.push(("from the air".into(), looking(Vec3::new(0.0, 150.0, -300.0))));
    cameras.push(("end to end".into(), looking(Vec3::new(-150.0, 70.0, -250.0))));
    cameras
}

/// The seconds to load, to the first picture, and for the next frame.
fn first_picture(name: &str, options: &Options) -> Result<[f64; 3]> {
    let (preview, load) = timed(|| Preview::open(name, options));
    let mut preview = preview?;
    let (picture, draw) = timed(|| preview.picture(Show::Lit, DEFAULT_SAMPLES));
    let (next, frame) = timed(|| preview.measure(1));
    picture.and(next)?;
    Ok([load, load + draw, frame])
}

/// The seconds of a frame that jumps to `start`, and of one while the camera then steps sideways.
fn roaming_frames(roamed: &mut Preview, start: Camera, options: &Options) -> Result<[f64; 2]> {
    let mut frame = |step: usize| -> Result<f64> {
        let aside = Vec3::X * 0.05 * step as f32;
        let camera = Camera { eye: start.eye + aside, target: start.target + aside, ..start };
        let (drawn, seconds) =
            timed(|| roamed.set_view(camera, options).and_then(|()| roamed.picture(Show::Lit, 1)));
        Ok(drawn.map(|_| seconds)?)
    };
    Ok([frame(0)?, median((1..=RUNS).map(frame).collect::<Result<_>>()?)])
}

fn median(mut values: Vec<f64>) -> f64 {
    *values.select_nth_unstable_by(RUNS / 2, f64::total_cmp).1
}

fn main() -> Result<()> {
    let arguments: Vec<String> = std::env::args().filter(|word| word != "--bench").collect();
    match &arguments[..] {
        [_, game, name] => table(game, name),
        [_, game, name, camera, middle] => {
            let cameras = cameras(game, Vec3::from_array(serde_json::from_str(middle)?));
            println!("{:?}", first_picture(name, &cameras[camera.parse::<usize>()?].1)?);
            Ok(())
        }
        _ => Err("name a game folder and a map".into()),
    }
}

fn table(game: &str, name: &str) -> Result<()> {
    let options = OpenOptions { game_dir: Some(game.into()), ..OpenOptions::default() };
    let map = Subject::open(&name.into(), &options)?.map.ok_or("the map has no layout")?;
    let positions = map.placements.iter().map(|it| Vec3::from(it.transform.translation));
    let middle = positions.sum::<Vec3>() / map.placements.len() as f32;
    println!("| Camera | Load, s | First picture, s | Next frame, s | Roaming: jump, step, s |");
    println!("|---|--:|--:|--:|--:|");
    let usual = &cameras(game, middle)[0].1;
    let (roamed, whole) = timed(|| Preview::open(name, &Options { roam: true, ..usual.clone() }));
    let mut roamed = roamed?;
    for (number, (camera, options)) in cameras(game, middle).into_iter().enumerate() {
        let Ok(start) = Preview::open(name, &options).map(|it| it.camera()) else { continue };
        let [jump, step] = roaming_frames(&mut roamed, start, &options)?;
        let run = |_| -> Result<[f64; 3]> {
            let arguments = [game, name, &number.to_string(), &middle.to_string()];
            let output = Command::new(std::env::current_exe()?).args(arguments).output()?;
            Ok(serde_json::from_slice(&output.stdout)?)
        };
        let runs = (0..RUNS).map(run).collect::<Result<Vec<_>>>()?;
        let [load, first, frame] =
            [0, 1, 2].map(|column| median(runs.iter().map(|run| run[column]).collect()));
        println!("| {camera} | {load:.2} | {first:.2} | {frame:.2} | {jump:.2}, {step:.2} |");
    }
    println!("\nLoading the whole map to roam takes {whole:.2} s.");
    Ok(())
}
