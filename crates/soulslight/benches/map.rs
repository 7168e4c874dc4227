//! Times a map's first picture beside the bare unpacking of its models, as a Markdown table.
//!
//! Its arguments are a game folder and a map's name.

use std::{collections::BTreeSet, error::Error, path::PathBuf, time::Instant};

use rayon::prelude::*;
use soulslight::{
    Backend, DEFAULT_SAMPLES, GameFolder, Options, Preview, Show,
    formats::dcx::Dcx,
    glam::{Affine3A, Vec3},
    maps::{Map, MapName, Missing, Model},
    scene::{Bounds, Frustum},
};

fn timed<T>(work: impl FnOnce() -> T) -> (T, f64) {
    let start = Instant::now();
    (work(), start.elapsed().as_secs_f64())
}

fn unpack<'a>(files: impl IntoParallelIterator<Item = &'a PathBuf>) -> f64 {
    let size =
        |path| Some(Dcx::parse(&std::fs::read(path).ok()?).ok()?.unpack(1 << 30).ok()?.len());
    timed(|| files.into_par_iter().filter_map(size).sum::<usize>()).1
}

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = std::env::args().filter(|word| word != "--bench").collect();
    let [_, game, name] = &arguments[..] else { return Err("name a game folder and a map".into()) };
    let folder = GameFolder::new(Some(game.as_ref()), None)?;
    let map_name = MapName::at_start_of(name).ok_or("that is no map's name")?;
    let layout = Map::find(&folder, map_name).ok_or("the map has no layout")?;
    let map = Map::open(&folder, map_name, &layout, &Missing::default())?;

    let names: BTreeSet<&str> = map.placements.iter().map(|it| &*it.model).collect();
    let with_bounds = |name: &str| {
        folder.find(name).and_then(|path| Some((Model::open(&path).ok()?.bounds, path)))
    };
    let models: Vec<(&str, (Bounds, PathBuf))> =
        names.into_par_iter().filter_map(|name| Some((name, with_bounds(name)?))).collect();
    println!(
        "Unpacking all {} models takes {:.2} s.\n",
        models.len(),
        unpack(models.par_iter().map(|it| &it.1.1))
    );

    let places = map.placements.iter().map(|it| Vec3::from(it.transform.translation));
    let middle = places.sum::<Vec3>() / map.placements.len() as f32;
    let usual =
        Options { game_dir: Some(game.into()), backend: Backend::Cpu, ..Options::default() };
    println!(
        "| Camera | Models in view | Unpack those, s | Load, s | First picture, s | Ratio | Next frame, s |"
    );
    println!("|---|--:|--:|--:|--:|--:|--:|");
    for (camera, options) in [
        ("a player start", usual.clone()),
        ("light 32", Options { light: Some(32), ..usual.clone() }),
        (
            "from the air",
            Options {
                eye: Some(middle + Vec3::new(0.0, 150.0, -300.0)),
                target: Some(middle),
                ..usual
            },
        ),
    ] {
        let (preview, load) = timed(|| Preview::open(name, &options));
        let mut preview = preview?;
        let (picture, draw) = timed(|| preview.picture(Show::Lit, DEFAULT_SAMPLES));
        let (next, frame) = timed(|| preview.measure(1));
        picture.and(next)?;

        let view = preview.frame().view;
        let to_view = Affine3A::from_mat3(view.rotation) * Affine3A::from_translation(-view.eye);
        let is_seen = |name: &str, bounds: &Bounds| {
            let mut places = map.placements.iter().filter(|it| it.model == name);
            places.any(|it| Frustum::new(&view, &(to_view * it.transform)).touches(bounds))
        };
        let seen: Vec<&PathBuf> =
            models.iter().filter(|it| is_seen(it.0, &it.1.0)).map(|it| &it.1.1).collect();
        let (count, bare, first) = (seen.len(), unpack(seen), load + draw);
        println!(
            "| {camera} | {count} | {bare:.2} | {load:.2} | {first:.2} | {:.1}× | {frame:.2} |",
            first / bare
        );
    }
    Ok(())
}
