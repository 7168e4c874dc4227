use std::sync::Arc;

use glam::{Affine2, Affine3A, Vec2, Vec3, Vec4};
use soulslight_cpu::Surface;
use soulslight_scene::{
    Alpha, Channel, Encoding, Material, Scene, Texture, TextureMap, Vertices, Wrap,
};

use crate::support::*;

fn map(size: [u32; 2], encoding: Encoding, texel: impl Fn(u32, u32) -> [u8; 4]) -> TextureMap {
    let texels: Vec<_> =
        (0..size[0] * size[1]).map(|at| texel(at % size[0], at / size[0])).collect();
    Arc::new(Texture::new(size, &texels, encoding).unwrap()).into()
}

/// The surfaces of a square that fills a 16-pixel screen, row by row.
fn surfaces(vertices: Vertices, material: Material, turn: Affine3A) -> Vec<Option<Surface>> {
    let (mut scene, frame) = (Scene::default(), straight_ahead([16, 16]));
    add_square(&mut scene, vertices, material, filling(4.0) * turn);
    let renderer = drawn(frame, &scene, &[]);
    pixels(&frame).map(|(x, y)| renderer.gbuffer().pixel(x, y).map(|found| found.1)).collect()
}

fn plain(material: Material) -> Vec<Surface> {
    surfaces(square(), material, Affine3A::IDENTITY).into_iter().map(Option::unwrap).collect()
}

fn srgb(byte: u8) -> f32 {
    let v = f32::from(byte) / 255.0;
    if v <= 0.04045 { v / 12.92 } else { ((v + 0.055) / 1.055).powf(2.4) }
}

#[test]
fn each_map_is_upright_and_multiplies_its_value() {
    let ramp = |encoding| Some(map([16, 16], encoding, |x, y| [(y * 16 + x) as u8, 255, 0, 255]));
    let material = Material {
        albedo: Vec4::new(1.0, 0.5, 1.0, 1.0),
        albedo_map: ramp(Encoding::Srgb),
        gloss: 0.5,
        metal: 0.25,
        finish_map: ramp(Encoding::Linear),
        emission: Vec3::splat(40.0),
        emission_map: ramp(Encoding::Srgb),
        translucency: 0.7,
        ..Material::default()
    };
    for (byte, surface) in (0..=255).zip(plain(material)) {
        let close = |found: f32, expected: f32| (found - expected).abs() <= 2e-5 + expected * 0.006;
        assert!(
            close(surface.albedo.0[0], srgb(byte)) && close(surface.albedo.0[1], 0.5),
            "{byte}"
        );
        assert!(
            close(surface.gloss, f32::from(byte) / 510.0) && close(surface.metal, 0.25),
            "{byte}"
        );
        assert!(
            close(surface.emission.0[0] / 40.0, srgb(byte)) && close(surface.translucency, 0.7)
        );
    }
}

#[test]
fn a_fine_checker_averages_to_half_its_light() {
    let checker = map([512, 128], Encoding::Srgb, |x, y| [((x + y) % 2 * 255) as u8; 4]);
    for surface in plain(Material { albedo_map: Some(checker), ..Material::default() }) {
        assert!((surface.albedo.0[0] - 0.5).abs() < 0.006, "{surface:?}");
    }
}

#[test]
fn each_wrap_mode_past_the_edge() {
    // The screen spans U from -1 to 1 of an 8-texel ramp.
    let cases = [
        (Wrap::Repeat, [0, 1, 2, 3, 4, 5, 6, 7]),
        (Wrap::Mirror, [7, 6, 5, 4, 3, 2, 1, 0]),
        (Wrap::Clamp, [0; 8]),
    ];
    for (wrap, outside) in cases {
        let transform =
            Affine2::from_scale_angle_translation(Vec2::new(2.0, 1.0), 0.0, Vec2::NEG_X);
        let ramp = TextureMap {
            wrap: [wrap; 2],
            transform,
            ..map([8, 1], Encoding::Linear, |x, _| [x as u8 * 30; 4])
        };
        let row = plain(Material { albedo_map: Some(ramp), ..Material::default() });
        let found: Vec<u8> =
            row[..16].iter().map(|surface| (surface.albedo.0[0] * 8.5).round() as u8).collect();
        assert_eq!(found, [outside, [0, 1, 2, 3, 4, 5, 6, 7]].concat());
    }
}

#[test]
fn the_alpha_test_cuts_holes_and_keeps_its_own_value() {
    let albedo_map = Some(map([16, 1], Encoding::Srgb, |x, _| [255, 255, 255, x as u8 * 17]));
    let material = Material {
        albedo_map,
        alpha: Alpha::Test((8.0 * 17.0 - 0.01) / 255.0),
        ..Material::default()
    };
    for (at, surface) in surfaces(square(), material, Affine3A::IDENTITY).iter().enumerate() {
        assert_eq!(surface.is_some(), at % 16 >= 8, "pixel {at}");
    }
}

#[test]
fn a_normal_map_tilts_towards_its_pictures_right_and_top() {
    let (x, y) = (64.0 / 127.0, 32.0 / 127.0);
    let z = f32::sqrt(1.0 - x * x - y * y);
    let turns = [
        (Affine3A::IDENTITY, Vec3::new(x, y, -z)),
        (Affine3A::from_scale(Vec3::new(-1.0, 1.0, 1.0)), Vec3::new(-x, y, -z)),
        // From behind, a bump is a dent.
        (Affine3A::from_rotation_y(std::f32::consts::PI), Vec3::new(x, -y, -z)),
    ];
    let given = Vertices {
        normals: vec![Vec3::NEG_Z; 4],
        tangents: vec![Vec4::new(1.0, 0.0, 0.0, -1.0); 4],
        ..square()
    };
    for vertices in [square(), given] {
        for (turn, expected) in turns {
            let normal_map = Some(map([1, 1], Encoding::Linear, |_, _| [192, 160, 0, 0]));
            let material = Material { normal_map, two_sided: true, ..Material::default() };
            let normal =
                Vec3::from(surfaces(vertices.clone(), material, turn)[40].unwrap().normal.0);
            assert!(normal.abs_diff_eq(expected, 1e-3), "{normal} is not {expected}");
        }
    }
}

#[test]
fn attributes_follow_perspective() {
    let colors =
        square().positions.iter().map(|corner| Vec4::splat(corner.x * 0.5 + 0.5)).collect();
    let (mut scene, frame) = (Scene::default(), straight_ahead([64, 64]));
    let transform = filling(4.0) * Affine3A::from_rotation_y(1.2);
    add_square(&mut scene, Vertices { colors, ..square() }, Material::default(), transform);
    let renderer = drawn(frame, &scene, &[]);
    let seen: Vec<_> = pixels(&frame).filter_map(|(x, y)| renderer.gbuffer().pixel(x, y)).collect();
    assert!(seen.len() > 1000);
    for (position, surface) in seen {
        let expected = transform.inverse().transform_point3(position).x * 0.5 + 0.5;
        assert!((surface.albedo.0[0] - expected).abs() < 1e-3);
    }
}

#[test]
fn a_binding_gives_tiling_alpha_test_multiplier_and_blood() {
    use soulslight_engine::{
        Profile,
        binding::{Inputs, bind},
    };
    use soulslight_formats::{
        material::*,
        metaparam::{Dynamic, Metaparam},
    };

    let parameters = vec![
        Parameter::new("g_AlphaRef", Value::ints(&[51, 0])),
        Parameter::new("g_BloodAmount", Value::floats(&[0.5])),
    ];
    let textures =
        vec![TextureSlot { name: "albedo".into(), path: "".into(), scale: Some([2.0, 1.0]) }];
    let definition = Definition { textures, ..Definition::new(Format::Matbin, parameters) };
    let metaparam = Metaparam {
        dynamic: vec![Dynamic { name: "M_snp_0_color_0_1".into(), default: 0.25 }],
        ..Metaparam::default()
    };
    let binding = bind(&Inputs {
        metaparam: Some(&metaparam),
        ..Inputs::new(&Profile::ELDEN_RING, &definition)
    })
    .unwrap();

    // Twice across and centred, the screen starts halfway along the texture: at texel 4 of 8.
    let ramp = map([8, 1], Encoding::Linear, |x, _| [255, 255, 255, x as u8 * 17])
        .tiled(binding.tiling_of("albedo"));
    let decal_map = Some(map([1, 1], Encoding::Linear, |_, _| [51, 0, 0, 102]));
    let material =
        Material { albedo_map: Some(ramp), decal_map, ..Material::default() }.bound(&binding);
    for (at, surface) in surfaces(square(), material, Affine3A::IDENTITY).into_iter().enumerate() {
        assert_eq!(surface.is_some(), (at + 4) % 8 >= 3, "pixel {at}");
        // 0.5 × ((0.4 v - v) + decal) + v, with v = (1, 0.25, 1).
        assert!(surface.is_none_or(|it| {
            Vec3::from(it.albedo.0).abs_diff_eq(Vec3::new(0.8, 0.175, 0.7), 1e-4)
        }));
    }
}

#[test]
fn one_channel_of_a_mask_multiplies_translucency_up_to_10() {
    let mask = map([2, 2], Encoding::Linear, |_, _| [51, 0, 0, 204]);
    for (translucency, channel, expected) in [
        (3.0, Channel::Red, 0.6),
        (3.0, Channel::Alpha, 2.4),
        (20.0, Channel::Red, 4.0),
        (20.0, Channel::Alpha, 10.0),
    ] {
        let translucency_map = Some((mask.clone(), channel));
        let found = plain(Material { translucency, translucency_map, ..Material::default() })[0];
        assert!((found.translucency - expected).abs() < 1e-3, "{found:?}");
    }
}
