//! The numbers and rules of material binding that were read back from the games.

use soulslight_engine::{
    Profile,
    binding::{Binding, Buffer, Inputs, Mark, ModelTexture, Origin, Reason, bind},
};
use soulslight_formats::{
    dxbc::{ConstantBuffer, Member, Reflection},
    material::{Definition, Format, Parameter, TextureSlot, Value},
    metaparam::{self, Dynamic, Kind, Metaparam},
};

const SRGB: Kind = Kind::Color { srgb: true };

fn material(parameters: &[(&'static str, Value)]) -> Definition<'static> {
    Definition::new(
        Format::Matbin,
        parameters.iter().map(|&(name, value)| Parameter::new(name, value)).collect(),
    )
}

fn declared(name: &str, kind: Kind, start: usize) -> metaparam::Parameter {
    metaparam::Parameter {
        name: name.into(),
        kind,
        start,
        renderer_only: false,
        default: [0.5, 0.25, 1.0, 0.75, 2.0],
    }
}

fn family(parameters: Vec<metaparam::Parameter>) -> Metaparam {
    Metaparam { buffer_size: 256, parameters, ..Metaparam::default() }
}

fn program(buffer: &str, members: &[(&str, usize, usize)]) -> Reflection {
    let member = |&(path, offset, columns): &(&str, usize, usize)| Member {
        path: path.into(),
        offset,
        is_float: true,
        columns,
        rows: 1,
        used: true,
    };
    let buffer = ConstantBuffer {
        name: buffer.into(),
        register: None,
        size: 512,
        members: members.iter().map(member).collect(),
    };
    Reflection { buffers: vec![buffer], textures: Vec::new() }
}

fn elden_ring(definition: &Definition<'_>, metaparam: &Metaparam) -> Binding {
    bind(&Inputs { metaparam: Some(metaparam), ..Inputs::new(&Profile::ELDEN_RING, definition) })
        .unwrap()
}

fn floats<const N: usize>(binding: &Binding, buffer: Buffer, at: usize) -> [f32; N] {
    bytemuck::pod_collect_to_vec(&binding.bytes(buffer)[at..at + 4 * N]).try_into().unwrap()
}

#[track_caller]
fn assert_near(found: [f32; 4], expected: [f64; 4]) {
    assert!(
        found.iter().zip(expected).all(|(&a, b)| (f64::from(a) - b).abs() <= 4e-7 * b),
        "{found:?}"
    );
}

fn reason(binding: &Binding, name: &str) -> Option<Reason> {
    binding.unplaced.iter().find(|it| it.name == name).map(|it| it.reason)
}

#[test]
fn sekiros_colours_find_their_members_by_the_parameters_own_names() {
    let definition = Definition {
        shader: r"N:\spx\Character_AMSN_[DetailBlend]_cloth.spx".into(),
        ..material(&[
            ("Base__snp_0_color_0", Value::floats(&[1.0, 1.0, 0.862_745_17, 0.5])),
            ("Base__snp_0_color_0-Intensity", Value::floats(&[10.0])),
            ("Base__snp_0_color_2", Value::floats(&[0.780_392_2, 0.647_058_84, 0.568_627_5, 1.0])),
            ("Base__snp_0_color_2-Intensity", Value::floats(&[0.5])),
            ("Base__snp_0_float_1", Value::floats(&[3.0])),
        ])
    };
    let metaparam = family(vec![
        declared("Base__snp_0_color_0", SRGB, 0),
        declared("Base__snp_0_color_2", SRGB, 0),
        declared("Base__snp_0_float_1", Kind::Floats(1), 0),
    ]);
    let program = program(
        "cbMtdParam",
        &[("SAT.Base__snp_0_color_2", 400, 4), ("SAT.Base__snp_0_color_0", 384, 4)],
    );
    let inputs = Inputs {
        metaparam: Some(&metaparam),
        program: Some(&program),
        ..Inputs::new(&Profile::SEKIRO, &definition)
    };
    let binding = bind(&inputs).unwrap();
    assert_near(floats(&binding, Buffer::Material, 384), [10.0, 10.0, 7.22672558, 0.5]);
    assert_near(
        floats(&binding, Buffer::Material, 400),
        [0.289773375, 0.191887334, 0.144408002, 1.0],
    );
    assert_eq!(
        (binding.unplaced.len(), reason(&binding, "Base__snp_0_float_1")),
        (1, Some(Reason::NotInProgram))
    );

    // Without one file or the other, neither colour is guessed into the buffer.
    for (inputs, why) in [
        (Inputs { metaparam: None, ..inputs }, Reason::NeedsMetaparam),
        (Inputs { program: None, ..inputs }, Reason::NeedsProgram),
    ] {
        let binding = bind(&inputs).unwrap();
        assert!(binding.bytes(Buffer::Material).iter().skip(100).all(|&byte| byte == 0));
        assert_eq!(reason(&binding, "Base__snp_0_color_0"), Some(why));
    }
}

#[test]
fn elden_rings_words() {
    let odd = f32::from_bits(0xFFC0_1234);
    let definition = material(&[
        ("raw", Value::floats(&[0.901961, 0.784314, 0.901961, 0.3, 1.1])),
        ("flagged", Value::floats(&[0.5, 0.0, 1.0, 0.3, 20.0])),
        ("on", Value::Bool(true)),
        ("bits", Value::floats(&[odd, -0.0, 0.024_705_887])),
        ("private", Value::floats(&[9.0])),
        ("unknown", Value::ints(&[1])),
    ]);
    let binding = elden_ring(
        &definition,
        &family(vec![
            declared("raw", Kind::Color { srgb: false }, 36),
            declared("flagged", SRGB, 40),
            declared("on", Kind::Bool, 44),
            declared("bits", Kind::Floats(3), 45),
            declared("absent", SRGB, 48),
            metaparam::Parameter { renderer_only: true, ..declared("private", Kind::Floats(1), 0) },
        ]),
    );
    assert_near(
        floats(&binding, Buffer::Material, 144),
        [0.901961 * 1.1, 0.784314 * 1.1, 0.901961 * 1.1, 0.3],
    );
    assert_near(
        floats(&binding, Buffer::Material, 160),
        [0.5_f64.powf(2.2) * 20.0, 0.0, 20.0, 0.3],
    );
    assert_eq!(
        floats(&binding, Buffer::Material, 176).map(f32::to_bits),
        [1, 0xFFC0_1234, 0x8000_0000, 0.024_705_887_f32.to_bits()]
    );
    assert_near(
        floats(&binding, Buffer::Material, 192),
        [0.5_f64.powf(2.2) * 2.0, 0.25_f64.powf(2.2) * 2.0, 2.0, 0.75],
    );
    assert_eq!(
        (binding.bytes(Buffer::Material).len(), floats(&binding, Buffer::Material, 0)),
        (256, [0.0])
    );
    assert_eq!(
        ["private", "unknown", "on"].map(|name| reason(&binding, name)),
        [Some(Reason::RendererOnly), Some(Reason::Unused), None]
    );
    let absent = binding.constants.iter().find(|it| it.name == "absent").unwrap();
    assert_eq!((absent.origin, absent.mark), (Origin::MetaparamDefault, Mark::Inferred));
}

#[test]
fn the_alpha_reference_and_the_blood_amount_in_each_game() {
    for (profile, alpha_at, blood_at) in
        [(&Profile::SEKIRO, 80, 96), (&Profile::ELDEN_RING, 16, 48)]
    {
        for (a, b, blood) in [
            (64, 128, 1.0),
            (70, 192, 0.9),
            (96, 0, 0.0),
            (100, 0, 1.0),
            (128, 0, 1.0),
            (0, 0, 1.0),
        ] {
            let definition = material(&[
                ("g_AlphaRef", Value::ints(&[a, b])),
                ("g_BloodAmount", Value::floats(&[blood])),
            ]);
            let binding = bind(&Inputs::new(profile, &definition)).unwrap();
            let x = if a == 0 { -100.0 } else { (a as f32 - 0.0001) / 255.0 };
            assert_eq!(
                (
                    floats(&binding, Buffer::Material, alpha_at),
                    floats(&binding, Buffer::Material, blood_at)
                ),
                ([x, b as f32 / 255.0], [blood])
            );
            assert_eq!(binding.alpha_reference().is_some_and(|x| x < a as f32 / 255.0), a != 0);
        }
        assert_eq!(
            floats(
                &bind(&Inputs::new(profile, &material(&[]))).unwrap(),
                Buffer::Material,
                blood_at
            ),
            [0.0]
        );
    }
}

#[test]
fn dynamic_parameters_are_matched_by_name_and_can_be_set() {
    let dynamic = (0..5)
        .map(|at| Dynamic { name: format!("M_AMSN_V__snp_0_color_0_{at}"), default: 1.0 })
        .collect();
    let (metaparam, mut definition) = (Metaparam { dynamic, ..family(Vec::new()) }, material(&[]));
    assert!(
        elden_ring(&definition, &metaparam).bytes(Buffer::Dynamic).is_empty(),
        "an unseen family's place is not known"
    );
    definition.shader = "M[AMSN_V].spx".into();
    let bytes = elden_ring(&definition, &metaparam).bytes(Buffer::Dynamic);
    assert_eq!(&bytes[272..], [1.0_f32; 4].map(f32::to_le_bytes).as_flattened());

    let program = program(
        "cbMatDynParam",
        &[("CA.M_AMSN_V_snp_0_color_0_1", 16, 1), ("CA.M_AMSN_V_snp_0_color_0_0", 20, 1)],
    );
    let overrides = [
        ("M_AMSN_V__snp_0_color_0", &[0.5, 0.25][..]),
        ("g_BloodAmount", &[0.75]),
        ("typo", &[1.0]),
    ]
    .map(|(name, numbers)| (name.to_owned(), Value::floats(numbers)));
    let inputs = Inputs {
        metaparam: Some(&metaparam),
        program: Some(&program),
        overrides: &overrides,
        ..Inputs::new(&Profile::ELDEN_RING, &definition)
    };
    let binding = bind(&inputs).unwrap();
    assert_eq!(floats(&binding, Buffer::Dynamic, 16), [0.25, 0.5]);
    assert_eq!(
        (binding.albedo_multiplier().to_array(), binding.blood_amount(), reason(&binding, "typo")),
        ([0.5, 0.25, 1.0], 0.75, Some(Reason::Unused))
    );
}

#[test]
fn tiling_rows_are_centred_by_register_in_the_games_order() {
    let name = |n: u8| format!("C__snp_Texture2D_{n}_AlbedoMap");
    let slot = |n, scale| TextureSlot { name: name(n).into(), path: "".into(), scale: Some(scale) };
    let definition = Definition {
        textures: vec![
            slot(7, [4.0, 4.0]),
            slot(1, [18.0, 6.0]),
            slot(2, [0.0; 2]),
            slot(3, [0.0; 2]),
            slot(4, [0.0; 2]),
            slot(9, [2.0; 2]),
        ],
        ..material(&[("group_2_CommonUV-UVParam", Value::floats(&[51.0, 17.0]))])
    };
    let texture = |(n, register, group): (u8, u8, &str)| metaparam::Texture {
        name: name(n),
        register,
        group: group.into(),
        ..Default::default()
    };
    let metaparam = Metaparam {
        textures: [
            (7, 1, "group_2"),
            (1, 0, "group_2"),
            (2, 7, "group_2"),
            (3, 2, "group_5"),
            (4, 3, ""),
        ]
        .map(texture)
        .into(),
        ..family(vec![metaparam::Parameter {
            renderer_only: true,
            ..declared("group_5_CommonUV-UVParam", Kind::Floats(2), 0)
        }])
    };
    let model = [(7, true, 1.0), (1, false, 1.0), (4, false, 160.0)]
        .map(|(n, has_path, scale)| ModelTexture { name: name(n), has_path, scale: [scale; 2] });
    for (profile, bare) in [
        (&Profile::SEKIRO, [1.0, 1.0, 0.0, 0.0]),
        (&Profile::ELDEN_RING, [160.0, 160.0, -79.5, -79.5]),
    ] {
        let inputs = Inputs {
            metaparam: Some(&metaparam),
            model: &model,
            ..Inputs::new(profile, &definition)
        };
        let binding = bind(&inputs).unwrap();
        let expected = [
            (1, [1.0, 1.0, 0.0, 0.0]),
            (0, [18.0, 6.0, -8.5, -2.5]),
            (7, [51.0, 17.0, -25.0, -8.0]),
            (2, [0.5, 0.25, 0.25, 0.375]),
            (3, bare),
        ];
        assert_eq!(
            expected
                .map(|(register, _)| (register, floats(&binding, Buffer::Tiling, 16 * register))),
            expected
        );
        assert_eq!(binding.tiling[5].register, None, "a slot that the family lacks");

        let unknown = bind(&Inputs { metaparam: None, ..inputs }).unwrap().tiling;
        assert_eq!([unknown[1].scale, unknown[2].scale], [Some([18.0, 6.0]), None]);
    }
}

#[test]
fn a_layout_that_cannot_be_right_is_refused() {
    let cases = [
        (vec![declared("a", SRGB, 16381)], "a starts at word 16381, beyond"),
        (vec![declared("a", Kind::Bool, usize::MAX)], "beyond"),
        (vec![declared("a", SRGB, 0), declared("b", Kind::Bool, 0)], "a and b both lie at byte 0"),
    ];
    for (parameters, cause) in cases {
        let (metaparam, definition) = (family(parameters), material(&[]));
        let error = bind(&Inputs {
            metaparam: Some(&metaparam),
            ..Inputs::new(&Profile::ELDEN_RING, &definition)
        })
        .unwrap_err();
        assert!(error.to_string().contains(cause), "{error}");
    }
}

#[test]
fn a_start_past_the_stated_size_fails_only_if_a_program_confirms_that_size() {
    // Words 61 to 64 end four bytes past the metaparam's 256.
    let (metaparam, definition) = (family(vec![declared("a", SRGB, 61)]), material(&[]));
    let inputs =
        Inputs { metaparam: Some(&metaparam), ..Inputs::new(&Profile::ELDEN_RING, &definition) };
    let binding = bind(&inputs).unwrap();
    assert_eq!(binding.past_stated_size, ["a"]);
    assert_eq!(binding.bytes(Buffer::Material)[256..260], 0.75_f32.to_le_bytes());

    let mut reflection = program("cbMtdParam", &[]);
    assert!(bind(&Inputs { program: Some(&reflection), ..inputs }).is_ok());
    reflection.buffers[0].size = 256;
    let error = bind(&Inputs { program: Some(&reflection), ..inputs }).unwrap_err();
    assert!(error.to_string().contains("word 61, beyond a buffer of 256 bytes"), "{error}");
}
