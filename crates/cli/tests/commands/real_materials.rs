//! The corpus's material binders, against a census that an independent reader made.

use std::collections::HashMap;

use serde_json::{Value, json};
use soulslight::{
    engine::{
        Profile,
        binding::{Gap, Inputs, bind},
    },
    formats::{binder::Binder, material::Definition, metaparam::Metaparam},
    materials::Census,
};

use soulslight_testkit::{corpus::*, *};

use crate::{materials::constant, support::*};

const SEKIRO: &str = "sekiro/mtd/allmaterialbnd.mtdbnd.dcx";
const BASE: &str = "elden-ring/material/allmaterial.matbinbnd.dcx";
const DLC: &str = "elden-ring/material/allmaterial_dlc01.matbinbnd.dcx";

fn each_material<T: Send>(name: &str, work: impl Fn(&Definition<'_>) -> T + Sync) -> Vec<T> {
    Binder::open(Box::new(read(name)))
        .unwrap()
        .map(|_, bytes| work(&Definition::parse(bytes.unwrap()).unwrap()))
}

#[test]
#[ignore = "needs SOULSLIGHT_CORPUS"]
fn all_20_298_materials_are_read_with_the_published_counts() {
    for (name, expected) in
        [(SEKIRO, [3170, 257, 83]), (BASE, [15_103, 707, 1869]), (DLC, [2025, 105, 455])]
    {
        let census = Census::of_binder(corpus(name)).unwrap();
        assert_eq!([census.materials, census.families.len(), census.untidy], expected);
        assert!(census.unreadable.is_empty());
    }
    let sekiro = Census::of_binder(corpus(SEKIRO)).unwrap();
    let types = json!({"bool": 18_247, "float": 30_144, "float2": 5687, "float3": 7703, "float4": 8343, "int": 7625, "int2": 3166});
    assert_eq!((json!(sekiro.parameters), sekiro.textures), (types, 23_395));
    let count = |gap| sekiro.findings.iter().filter(|it| it.gap == gap).count();
    assert_eq!([Gap::NoIntensity, Gap::ZeroGroup, Gap::HalfZeroScale].map(count), [8, 4, 19]);
    let base = Census::of_binder(corpus(BASE)).unwrap().findings;
    let short: Vec<_> = base
        .iter()
        .filter(|it| it.gap == Gap::ShortValue)
        .map(|it| (&*it.material, &*it.name))
        .collect();
    assert_eq!(short, [("C[c2200]_AlphaWing.matbin", "C_c2200__Body_snp_0_float2_2")]);
}

#[test]
#[ignore = "needs SOULSLIGHT_CORPUS"]
fn the_materials_that_were_read_back_from_the_games() {
    let folder = Folder::new();
    folder.write("game/mtd/allmaterialbnd.mtdbnd.dcx", read(SEKIRO));
    let bound = |name: &str, game: &str, metaparam| {
        folder.write("a.metaparam", metaparam);
        folder.json(&format!("bind {name} --game-dir {game} --metaparam a.metaparam"))
    };
    let assert_color = |bound: &Value, name: &str, expected: [f64; 3]| {
        (0..3).for_each(|at| assert_near(&constant(bound, name)["value"][at], expected[at]))
    };

    let [first, third] =
        [0, 2].map(|at| format!("Character_AN_Blend_AMSN__Fresnel__snp_0_color_{at}"));
    let court = bound(
        "P_BD_M_9040_Court.mtd",
        "game",
        metaparam(&[], &[(&first, 0, [12, 0, 1]), (&third, 0, [12, 0, 1])], &[]),
    );
    assert_color(&court, &first, [10.0, 10.0, 7.22672558]);
    assert_color(&court, &third, [0.289773375, 0.191887334, 0.144408002]);

    let muffler = bound(
        "P_BD_M_9040_tops1_Maffler",
        "game",
        metaparam(&[("Texture2D_1", 0, "group_2"), ("Texture2D_2", 7, "group_3")], &[], &[]),
    );
    let row =
        |at: usize| [muffler["tiling"][at]["row"].clone(), muffler["tiling"][at]["from"].clone()];
    assert_eq!(
        [row(0), row(1)],
        [
            [json!([18.0, 6.0, -8.5, -2.5]), json!("material")],
            [json!([51.0, 17.0, -25.0, -8.0]), json!("UV group")]
        ]
    );

    folder.write("ring/material/allmaterial.matbinbnd.dcx", read(BASE));
    let name = "M_AMSN_V__cheap_A__snp_0_color_2";
    let unflagged =
        bound("AEG004_113_exLOD", "ring", metaparam(&[], &[(name, 36, [13, 0, 0])], &[]));
    assert_color(&unflagged, name, [0.901961 * 1.1, 0.784314 * 1.1, 0.901961 * 1.1]);
}

#[test]
#[ignore = "needs SOULSLIGHT_CORPUS"]
fn every_family_with_real_uv_groups_gives_finite_rows() {
    let families: HashMap<String, Value> =
        serde_json::from_slice(&read("loose/er_shader_sampler_groups.json")).unwrap();
    let metaparams: HashMap<&String, Metaparam> = (families.iter())
        .filter_map(|(family, groups)| {
            let slots = groups.as_object()?.iter().flat_map(|(group, slots)| {
                slots
                    .as_array()
                    .unwrap()
                    .iter()
                    .map(move |slot| (slot[0].as_str().unwrap(), &**group))
            });
            let textures: Vec<_> =
                slots.zip(0..).map(|((name, group), register)| (name, register, group)).collect();
            Some((family, Metaparam::parse(&metaparam(&textures, &[], &[])).unwrap()))
        })
        .collect();
    let rows = |definition: &Definition<'_>| {
        let metaparam = metaparams.get(&definition.family())?;
        let binding = bind(&Inputs {
            metaparam: Some(metaparam),
            ..Inputs::new(&Profile::ELDEN_RING, definition)
        })
        .unwrap();
        assert!(
            binding.tiling.iter().all(|row| row.row().unwrap().iter().all(|word| word.is_finite()))
        );
        assert_eq!(
            binding.tiling.iter().filter(|row| row.register.is_some()).count(),
            metaparam.textures.len()
        );
        Some(())
    };
    // Over all three binders, 424 materials have a family with no bundle.
    assert!(
        [BASE, DLC].iter().flat_map(|name| each_material(name, rows)).flatten().count()
            >= 15_103 + 2025 - 424
    );
}
