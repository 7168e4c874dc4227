//! Where the lights of attached effects stand, and how many real maps have.

use std::{collections::BTreeMap, fs};

use glam::Vec3;
use soulslight_engine::{Profile, Shape};
use soulslight_formats::{
    binder::Binder,
    flver::Dummies,
    param::{Attachment, EffectTable},
};
use soulslight_game::{GameFolder, effect_table, files};
use soulslight_import::{Input, OpenOptions, Subject, maps::EffectLight};
use soulslight_testkit::{corpus::*, *};
use tempfile::TempDir;

const REGULATION: &str = "loose/regulation.112.decrypted.bin";
const COMMON: &str = "sfx/sfxbnd_commoneffects.ffxbnd";
const MODEL: &str = "asset/aeg/aeg001/aeg001_002.geombnd";
const TABLE: &str = "regulation-bin/AssetModelSfxParam.param";
const AT_ORIGIN: Dummy = (200, -1, [[0.0; 3], [0.0, 0.0, 1.0], [0.0, 1.0, 0.0]]);

struct Game(TempDir);

impl Game {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    /// Variant 0 of `AEG001_002` has effect 7 on dummy 200, and on dummy -1.
    fn with_torch(dummies: &[Dummy]) -> Self {
        let game = Self::new();
        game.write(TABLE, effect_param(ASSET_EFFECTS, &[(1_002_000, &[[7, -1], [7, 200]])]));
        game.write(MODEL, model(dummies));
        game.write(COMMON, spots(&[7], 9.0));
        game
    }

    fn write(&self, name: &str, bytes: Vec<u8>) {
        let path = self.0.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
    }

    fn open(&self, map: &str, layout: Vec<u8>) -> Subject {
        self.write(&format!("map/mapstudio/{map}.msb"), layout);
        let options = OpenOptions { game_dir: Some(self.0.path().into()), ..Default::default() };
        Subject::open(&Input::from(map), &options).unwrap()
    }

    fn lights(&self, layout: Vec<u8>) -> Vec<EffectLight> {
        self.open("m10_00_00_00", layout).lighting.effects
    }

    fn real_table(&self) -> EffectTable {
        self.write("map/empty", Vec::new());
        self.write("regulation.bin", read(REGULATION));
        table_in(self.0.path(), &Profile::ELDEN_RING)
    }
}

fn table_in(folder: &std::path::Path, game: &Profile) -> EffectTable {
    effect_table(&GameFolder::new(Some(folder), None).unwrap(), game, &mut Vec::new()).unwrap()
}

fn model(dummies: &[Dummy]) -> Vec<u8> {
    binder(&[("a.flver", flver_with_dummies("Wall", &[], dummies))])
}

/// A binder of effects that each have one spot along +Z.
fn spots(ids: &[i32], radius: f32) -> Vec<u8> {
    let white: &[f32] = &[1.0; 4];
    let spot = fxr(0, [0.0; 3], 11000, &[white, white, &[1.0], &[1.0], &[0.1], &[radius]]);
    let names = Vec::from_iter(ids.iter().map(|id| format!("f{id:09}.fxr")));
    binder(&Vec::from_iter(names.iter().map(|name| (&**name, spot.clone()))))
}

fn torch(name: &str, place: [f32; 9]) -> Vec<u8> {
    msb_with_variants(&[(name, ASSET, "AEG001_002", place)], &[0], &[], None)
}

#[track_caller]
fn assert_near(found: Vec3, expected: [f32; 3]) {
    assert!(found.abs_diff_eq(expected.into(), 1e-4), "{found} is not {expected:?}");
}

#[test]
fn an_effect_starts_at_every_dummy_of_its_id_through_the_node_and_the_part() {
    let game = Game::with_torch(&[
        (200, 0, [[1.0, 2.0, 3.0], [0.0, -0.4, 0.0], [0.0, 0.0, 0.3]]),
        (201, -1, AT_ORIGIN.2),
        (-1, -1, AT_ORIGIN.2),
        (200, -1, [[1.0, 0.0, 0.0], [5.0, 0.0, 0.0], [0.0; 3]]),
        (200, -1, [[0.0; 3], [0.0, 1.0, 0.0], [0.0; 3]]),
    ]);
    // The part triples, turns +Z to +X and +X to -Z, and moves. Node 0 takes p to 2p + (0, 0, 4).
    let lights = game.lights(torch("a", [10.0, 0.0, 0.0, 0.0, 90.0, 0.0, 3.0, 3.0, 3.0]));
    let expected = [
        [[40.0, 12.0, -6.0], [1.0, 0.0, 0.0], [0.0, -1.0, 0.0]],
        [[10.0, 0.0, -3.0], [0.0, 1.0, 0.0], [0.0, 0.0, -1.0]],
        [[10.0, 0.0, 0.0], [0.0, 1.0, 0.0], [1.0, 0.0, 0.0]],
    ];
    assert_eq!(lights.len(), expected.len());
    for (EffectLight { light, .. }, [position, up, beam]) in lights.iter().zip(expected) {
        let Shape::Spot(cone) = light.shape else { panic!("{light:?}") };
        assert_near(light.position, position);
        assert_near(cone.axes.y_axis, up);
        assert_near(cone.axes.z_axis, beam);
        assert_eq!(light.radius, 9.0);
    }
}

#[test]
fn a_part_that_is_hidden_or_has_its_lights_off_has_none() {
    let game = Game::with_torch(&[AT_ORIGIN]);
    let with_flag = |at: usize| {
        // The part is the last entry: its fields, then "a", then its type data.
        let (mut layout, size) = (File(torch("a", self::at(0.0, 0.0, 0.0))), 0x70 + 4 + 0x1E);
        let part = layout.0.len() - size;
        layout.words(part + 0x60, &[size]).0.extend(&File::zeros(0x18).put(at, &[1]).0);
        game.lights(layout.0).len()
    };
    assert_eq!([0x00, 0x14, 0x16].map(with_flag), [1, 0, 0]);
}

#[test]
fn nothing_after_a_models_nodes_is_read() {
    let game = Game::with_torch(&[]);
    let start = flver_with_dummies("Wall", &[], &[AT_ORIGIN])[..MESH + 64].to_vec();
    game.write(MODEL, binder(&[("a.flver", start)]));
    assert_eq!(game.lights(torch("a", at(0.0, 0.0, 0.0))).len(), 1);
}

#[test]
fn a_tile_has_its_parents_torches_and_takes_an_effect_from_the_nearest_binder() {
    let game = Game::with_torch(&[AT_ORIGIN]);
    game.write("map/mapstudio/m60_21_18_01.msb", torch("m60_42_36_00-a", at(1.0, 2.0, 3.0)));
    let nearer_and_nearer =
        ["commoneffects_dlc01", "commoneffects_dlc02", "m60", "m60_21_18_01", "m60_42_36_00"];
    for (name, radius) in nearer_and_nearer.into_iter().zip([1.0, 2.0, 3.0, 4.0, 5.0]) {
        game.write(&format!("sfx/sfxbnd_{name}.ffxbnd"), spots(&[7], radius));
        let light = game.open("m60_42_36_00", msb(&[], &[], None)).lighting.effects[0].light;
        assert_eq!(light.radius, radius, "{name}");
        assert_near(light.position, [129.0, 2.0, 131.0]);
    }
}

#[test]
fn attached_lights_have_a_limit() {
    let game = Game::with_torch(&[AT_ORIGIN; 300]);
    let parts = [("a", ASSET, "AEG001_002", at(0.0, 0.0, 0.0)); 300];
    let subject = game.open("m10_00_00_00", msb_with_variants(&parts, &[0; 300], &[], None));
    assert_eq!(subject.lighting.effects.len(), 65_536);
    assert!(subject.warnings()[0].message.contains("only 65536 attached lights"));
}

#[test]
#[ignore = "needs SOULSLIGHT_CORPUS"]
fn real_layouts_have_the_effects_that_an_independent_reader_counted() {
    let (elden_ring, sekiro) =
        (Game::new().real_table(), table_in(&corpus("sekiro"), &Profile::SEKIRO));
    assert_eq!(elden_ring.rows.len(), 1293);
    assert_eq!(elden_ring.rows.values().flatten().count(), 1332);
    assert_eq!(elden_ring.rows[&217_000_000], [Attachment { effect: 800_023, dummy: 200 }]);
    assert_eq!(sekiro.rows[&116_000_000], [Attachment { effect: 839_530, dummy: 200 }]);
    // Parts with a row, their slots, and the commonest effect with its count.
    for (game, table, map, expected) in [
        ("elden-ring", &elden_ring, "m10_00_00_00", (428, 428, (810_202, 162))),
        ("elden-ring", &elden_ring, "m30_00_00_00", (79, 84, (800_370, 45))),
        ("elden-ring", &elden_ring, "m60_42_36_00", (9, 9, (803_310, 4))),
        ("elden-ring", &elden_ring, "m60_42_37_00", (29, 29, (800_400, 9))),
        ("sekiro", &sekiro, "m10_00_00_00", (84, 87, (839_531, 70))),
        ("sekiro", &sekiro, "m11_00_00_00", (147, 147, (839_531, 60))),
        ("sekiro", &sekiro, "m11_01_00_00", (177, 181, (839_531, 39))),
    ] {
        let path = corpus(&format!("{game}/map/mapstudio/{map}.msb.dcx"));
        let parts = files::read_layout(&path).unwrap().parts;
        let rows = Vec::from_iter(parts.iter().filter_map(|it| table.rows.get(&it.effect_row?)));
        let mut counts = BTreeMap::new();
        rows.iter().copied().flatten().for_each(|it| *counts.entry(it.effect).or_insert(0) += 1);
        let slots = counts.values().sum::<i32>();
        let commonest = counts.into_iter().max_by_key(|it| it.1).unwrap();
        assert_eq!((rows.len(), slots, commonest), expected, "{game} {map}");
    }
}

#[test]
#[ignore = "needs SOULSLIGHT_CORPUS"]
fn stormveil_has_428_lights_if_each_model_has_the_dummy_and_each_effect_a_light() {
    let (game, name) = (Game::new(), "elden-ring/map/mapstudio/m10_00_00_00.msb.dcx");
    let (table, layout) = (game.real_table(), files::read_layout(&corpus(name)).unwrap());
    let (mut effects, mut models) = (Vec::new(), BTreeMap::<_, BTreeMap<_, _>>::new());
    for part in &layout.parts {
        for slot in part.effect_row.and_then(|row| table.rows.get(&row)).into_iter().flatten() {
            let dummies = models.entry(&layout.models[part.model.unwrap()]).or_default();
            dummies.insert(slot.dummy, (slot.dummy as i16, -1, AT_ORIGIN.2));
            effects.push(slot.effect);
        }
    }
    assert_eq!(models.len(), 32);
    for (name, dummies) in models {
        let dummies = Vec::from_iter(dummies.into_values());
        game.write(&format!("asset/aeg/{}/{name}.geombnd", &name[..6]), model(&dummies));
    }
    game.write(COMMON, spots(&effects, 9.0));
    let lights = game.lights(read(name));
    assert_eq!(lights.len(), 428);
    assert_eq!(lights.iter().find(|it| it.owner == "AEG217_007_2000").unwrap().effect, 800_020);
}

#[test]
#[ignore = "needs SOULSLIGHT_CORPUS"]
fn the_catacombs_flame_is_followed_from_its_part_to_its_light() {
    let game = Game::new();
    game.write("regulation.bin", read(REGULATION));
    game.write("sfx/sfxbnd_m30.ffxbnd.dcx", read("elden-ring/sfx/sfxbnd_m30.ffxbnd.dcx"));
    // The corpus lacks the model.
    game.write("asset/aeg/aeg027/aeg027_115.geombnd", model(&[AT_ORIGIN]));
    let layout = read("elden-ring/map/mapstudio/m30_00_00_00.msb.dcx");
    let mut lights = game.open("m30_00_00_00", layout).lighting.effects;
    lights.retain(|it| it.owner == "AEG027_115_1000");
    let [EffectLight { light, effect: 830_030, .. }] = &lights[..] else { panic!("{lights:?}") };
    assert!(light.position.abs_diff_eq(Vec3::new(-63.7, 51.019, -1.874), 1e-3), "{light:?}");
    assert_near(light.diffuse, [254.0, 225.0, 154.0].map(|it: f32| (it / 255.0).powi(2) * 3.2));
    assert_eq!((light.radius, light.source_radius, light.exposure_weight), (4.5, 0.5, 0.8));
    assert_eq!((light.shape, light.shadow), (Shape::Point, None));
}

#[test]
#[ignore = "needs SOULSLIGHT_CORPUS"]
fn a_real_model_has_its_effect_at_its_dummy() {
    let name = "asset/aeg/aeg099/aeg099_135.geombnd.dcx";
    let (game, bytes) = (Game::new(), read(&format!("elden-ring/{name}")));
    let binder = Binder::open(Box::new(bytes.clone())).unwrap();
    let member = binder.members().iter().find(|it| it.has_extension(".flver")).unwrap();
    let dummy = Dummies::parse(&binder.read(member).unwrap()).unwrap().dummies[0];
    assert_near(dummy.forward.into(), [0.0, 0.0, 0.432023]);
    assert_near(dummy.up.unwrap().into(), [0.0, 0.279785, 0.0]);

    game.write(name, bytes);
    game.write("regulation.bin", read(REGULATION));
    game.write(COMMON, spots(&[806_050], 9.0));
    let part = ("a", ASSET, "AEG099_135", at(0.0, 0.0, 0.0));
    let lights = game.lights(msb_with_variants(&[part], &[0], &[], None));
    assert_eq!(lights.len(), 1);
    assert_near(lights[0].light.position, [0.101318, 1.845459, -0.613088]);
}
