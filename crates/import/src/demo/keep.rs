//! The keep: its stairs, portal, rose window and towers.

use std::f32::consts::TAU;

use glam::{Affine2, Affine3A, Vec2, Vec3, vec2, vec3, vec4};
use soulslight_scene::{Alpha, Encoding, Material, Scene, TextureMap};

use super::{
    masonry::{Mason, Opening, SURROUND, column, spire},
    noise::{Dice, paint, ramp},
    palette::Palette,
    yard::banner,
};
use crate::shapes::{Form, glowing};

/// The Z of its face.
pub const FRONT: f32 = 12.0;
/// The height of its threshold.
pub const TERRACE: f32 = 1.5;
const EAVES: f32 = 12.0;
const RIDGE: f32 = 16.5;
const HALF_WIDTH: f32 = 5.0;
const DOOR: Opening = Opening::arch(0.0, TERRACE, 1.35, 2.8);
const ROSE: Opening = Opening::circle(vec2(0.0, 10.6), 1.6);

pub fn scene(palette: &Palette) -> Scene {
    let mut scene = Scene::default();
    let mason = &mut Mason(Dice::new(2));
    let front = Affine3A::from_translation(Vec3::Z * FRONT);
    let mut add = |form: Form, material| scene.add(&form.mesh(), material, front);
    let (glass, grille) = (stained_glass(palette).into(), grille(palette).into());
    add(facade(mason), &palette.stone);
    add(portal(mason), &palette.stone);
    add(tracery().at(ROSE.center.x, ROSE.center.y, 0.1), &palette.stone);
    add(stairs(mason), &palette.wet_stone);
    add(parapets(mason), &palette.stone);
    add(ROSE.pane().at(0.0, 0.0, 0.2), &glass);
    add(Form::card(vec2(3.2, 2.6)).at(0.0, 5.2, 1.1), &grille);
    for x in [-3.55, 3.55] {
        add(banner(vec2(1.35, 5.2), x).at(x, 11.2, -0.35), &palette.banner);
        add(Form::block(vec3(1.7, 0.07, 0.5), 0.02).at(x, 11.22, -0.2), &palette.iron);
    }

    let (tower, roof) =
        (mason.tower(1.55, 12.375).mesh(), spire(1.7, 4.6).at(0.0, 13.0, 0.0).mesh());
    for side in [-1.0, 1.0] {
        let place = Affine3A::from_translation(vec3(side * 6.1, 0.0, FRONT + 0.4));
        scene.add(&tower, &palette.stone, place * Affine3A::from_rotation_y(side));
        scene.add(&roof, &palette.slate, place);
    }
    scene
}

fn facade(mason: &mut Mason) -> Form {
    let span = |y: f32| {
        let half = HALF_WIDTH * ((RIDGE - y) / (RIDGE - EAVES)).min(1.0);
        -half..half
    };
    let mut facade = mason.wall(RIDGE - 0.3, span, &[DOOR.grown(2.0 * SURROUND), ROSE]);
    facade.add(mason.ledge(span(0.0), [8.3, -0.2], [0.22, 0.4]));
    let slope = vec2(HALF_WIDTH, EAVES - RIDGE);
    let coping = mason.ledge(0.0..slope.length(), [0.4, -0.5], [0.5, 1.0]);
    let coping = coping.placed(Affine3A::from_rotation_z(slope.to_angle()));
    facade.add(coping.fanned(2, Vec3::Y, TAU / 2.0).at(0.0, RIDGE, 0.2));
    facade.add(mason.block(vec3(0.6, 1.0, 1.5), vec3(0.0, RIDGE + 0.1, 0.2)));
    facade.add(spire(0.3, 1.3).at(0.0, RIDGE + 0.6, -0.2));
    for index in -2..=2_i32 {
        let jamb = 1.5 - 0.55 * index.abs() as f32;
        facade.add(Opening::arch(0.75 * index as f32, 12.9, 0.3, jamb).moulding(0.08));
    }
    // The hall, as far as it is seen through the door.
    let inner_door = Opening::arch(-0.6, TERRACE, 0.8, 2.0);
    facade.add(mason.wall(8.0, |_| -4.0..4.0, &[inner_door]).at(0.0, 0.0, 5.0));
    facade.add(mason.block(vec3(9.0, 8.0, 0.4), vec3(0.0, 4.0, 7.0)));
    facade
}

/// Three arches, each set back within the last.
fn portal(mason: &mut Mason) -> Form {
    let mut portal = DOOR.grown(3.0 * SURROUND).moulding(0.1).at(0.0, 0.0, -0.08);
    for order in [0.0, 1.0, 2.0] {
        let (arch, depth) = (DOOR.grown(order * SURROUND), 0.4 * (2.0 - order));
        if depth > 0.0 {
            portal.add(mason.surround(&arch).at(0.0, 0.0, depth));
        }
        portal.add(arch.moulding(0.08).at(0.0, 0.0, depth - 0.08));
        for side in [-1.0, 1.0] {
            portal.add(column(0.12, DOOR.jamb).at(side * arch.half_width, TERRACE, depth - 0.12));
        }
    }
    portal
}

fn stairs(mason: &mut Mason) -> Form {
    let mut stairs = mason.ledge(-HALF_WIDTH..HALF_WIDTH, [TERRACE, -1.5], [TERRACE, 8.0]);
    for step in (0..9).map(|step| step as f32) {
        let edge = [TERRACE * (1.0 - step / 9.0), -2.0 - 0.42 * step];
        // A dark riser under a jutting tread stands for the shade in the corner.
        let riser = mason.ledge(-3.7..3.7, [edge[0] - 0.06, edge[1] + 0.05], [0.2, 0.5]);
        stairs.add(riser.edited(|vertex| vertex.tint *= 0.5));
        stairs.add(mason.ledge(-3.7..3.7, edge, [0.07, 0.55]).edited(|vertex| vertex.tint *= 2.4));
    }
    stairs
}

/// The stepped walls beside the stairs, on which the braziers stand.
fn parapets(mason: &mut Mason) -> Form {
    let mut walls = Form::default();
    for (x, [top, z]) in [-4.1, 4.1].into_iter().flat_map(|x| [(x, [2.1, -2.4]), (x, [1.3, -4.4])])
    {
        for course in [0.0, 1.0, 2.0] {
            let center = vec3(x, top * (course + 0.5) / 3.0, z);
            walls.add(mason.block(vec3(0.9, top / 3.0, 2.0), center));
        }
        walls.add(mason.block(vec3(1.1, 0.16, 2.15), vec3(x, top + 0.05, z)));
    }
    walls
}

/// Twelve petals round a hub.
fn tracery() -> Form {
    let hoop =
        |y: f32, radius: f32, thickness| Opening::circle(Vec2::Y * y, radius).moulding(thickness);
    let spoke = Form::block(vec3(0.07, 0.75, 0.12), 0.02).at(0.0, 0.8, 0.0);
    let mut petal = spoke.placed(Affine3A::from_rotation_z(TAU / 24.0));
    petal.add(hoop(1.25, 0.31, 0.045));
    let mut rose = petal.fanned(12, Vec3::Z, TAU / 12.0);
    rose.add(hoop(0.0, 0.42, 0.07));
    rose.add(hoop(0.0, 2.0, 0.1).at(0.0, 0.0, -0.2));
    rose
}

fn stained_glass(palette: &Palette) -> Material {
    let color = |uv: Vec2| {
        let at = uv * 2.0 - 1.0;
        let shard = palette.noise.at((at.abs() * 14.0).floor() * 0.37);
        let glass = vec3(1.0, 0.7, 0.3).lerp(vec3(0.66, 0.3, 0.12), ramp(0.1, 0.85, at.length()));
        (glass * (0.3 + shard)).extend(1.0)
    };
    let fit = Affine2::from_scale_angle_translation(
        Vec2::splat(0.5 / ROSE.half_width),
        0.0,
        Vec2::splat(0.5),
    );
    let emission_map =
        paint(128, Encoding::Srgb, color).map(|map| TextureMap { transform: fit, ..map });
    Material { emission_map, ..glowing(Vec3::splat(0.2)) }
}

/// A portcullis, with spikes along its foot.
fn grille(palette: &Palette) -> Material {
    let bars = |uv: Vec2| {
        let from_bar = ((uv * vec2(11.0, 8.0)).fract() - 0.5).abs();
        let upright = 0.13 * ramp(1.0, 0.92, uv.y) - from_bar.x;
        let rail = if uv.y < 0.87 { 0.11 - from_bar.y } else { -1.0 };
        Vec3::ONE.extend(ramp(-0.03, 0.03, upright.max(rail)))
    };
    Material {
        albedo_map: paint(256, Encoding::Srgb, bars),
        alpha: Alpha::Test(0.5),
        two_sided: true,
        albedo: vec4(0.015, 0.014, 0.013, 1.0),
        gloss: 0.0,
        ..Material::clone(&palette.iron)
    }
}
