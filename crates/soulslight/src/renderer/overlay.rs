//! The heat map and its legend.

use glam::Vec3;
use soulslight_engine::TILE_SIZE;
use soulslight_scene::Image;

type Picture = Image<[u8; 4]>;

const WHITE: Vec3 = Vec3::splat(255.0);
/// Each step is lighter than the last, so that the map reads without colour too.
const RAMP: [Vec3; 5] = [
    Vec3::new(30.0, 40.0, 130.0),
    Vec3::new(130.0, 40.0, 150.0),
    Vec3::new(215.0, 70.0, 90.0),
    Vec3::new(245.0, 150.0, 30.0),
    Vec3::new(250.0, 240.0, 110.0),
];

/// Tints each tile of `picture` by its count, writes the count in it, and adds a legend.
pub(super) fn heat_map(picture: &mut Picture, counts: &[usize]) {
    let most = counts.iter().copied().max().unwrap_or(0).max(1);
    let columns = (picture.size[0] as usize).div_ceil(TILE_SIZE);
    for (tile, &count) in counts.iter().enumerate() {
        let corner = [tile % columns * TILE_SIZE, tile / columns * TILE_SIZE];
        paint(picture, corner, [TILE_SIZE - 1; 2], heat(count, most), 0.7);
        if count > 0 {
            let ink = if count * 4 > most * 3 { Vec3::ZERO } else { WHITE };
            write(
                picture,
                [corner[0] + 3, corner[1] + 3],
                if count < 1000 { 2 } else { 1 },
                &count.to_string(),
                ink,
            );
        }
    }
    legend(picture, "LIGHTS PER TILE", most, |count| heat(count, most));
}

/// Black for 0, then up the ramp to `most`.
fn heat(count: usize, most: usize) -> Vec3 {
    if count == 0 {
        return Vec3::ZERO;
    }
    let place = (count - 1) as f32 / (most - 1).max(1) as f32 * (RAMP.len() - 1) as f32;
    let below = (place as usize).min(RAMP.len() - 2);
    RAMP[below].lerp(RAMP[below + 1], place - below as f32)
}

/// Neighbouring slices get hues that are far apart.
pub(super) fn slice_color(slice: usize) -> Vec3 {
    let hue = slice as f32 * 2.4;
    Vec3::new(hue, hue - 2.1, hue + 2.1).map(f32::cos) * 90.0 + 150.0
}

/// Swatches from 0 to `most`, at the bottom left.
pub(super) fn legend(
    picture: &mut Picture,
    title: &str,
    most: usize,
    color: impl Fn(usize) -> Vec3,
) {
    const MOST_SWATCHES: usize = 15;
    const SWATCH_WIDTH: usize = 17;
    let dot = (picture.size[0] as usize / 640).max(1);
    let swatches = MOST_SWATCHES.min(most + 1);
    let size = [(swatches * SWATCH_WIDTH).max(title.len() * 4) + 6, 29].map(|dots| dots * dot);
    let [left, top] = [4 * dot, (picture.size[1] as usize).saturating_sub(size[1] + 4 * dot)];
    paint(picture, [left, top], size, Vec3::splat(28.0), 1.0);
    write(picture, [left + 3 * dot, top + 3 * dot], dot, title, WHITE);
    for swatch in 0..swatches {
        let (count, x) = (swatch * most / (swatches - 1), left + (3 + swatch * SWATCH_WIDTH) * dot);
        paint(picture, [x, top + 11 * dot], [(SWATCH_WIDTH - 1) * dot, 8 * dot], color(count), 1.0);
        write(picture, [x, top + 21 * dot], dot, &count.to_string(), WHITE);
    }
}

fn paint(
    picture: &mut Picture,
    [left, top]: [usize; 2],
    size: [usize; 2],
    color: Vec3,
    opacity: f32,
) {
    let rows = picture.pixels.chunks_mut(picture.size[0] as usize).skip(top).take(size[1]);
    for pixel in rows.flat_map(|row| row.iter_mut().skip(left).take(size[0])) {
        for (channel, value) in pixel.iter_mut().zip(color.to_array()) {
            *channel = (f32::from(*channel) * (1.0 - opacity) + value * opacity) as u8;
        }
    }
}

fn write(picture: &mut Picture, [left, top]: [usize; 2], dot: usize, text: &str, color: Vec3) {
    for (place, letter) in text.chars().enumerate() {
        for bit in (0..15).filter(|bit| glyph(letter) >> (14 - bit) & 1 != 0) {
            let corner = [left + (4 * place + bit % 3) * dot, top + bit / 3 * dot];
            paint(picture, corner, [dot; 2], color, 1.0);
        }
    }
}

/// Five rows of three dots, an octal digit each, for the letters that the legends use.
fn glyph(letter: char) -> u16 {
    match letter {
        '0' => 0o75557,
        '1' => 0o26227,
        '2' => 0o71747,
        '3' => 0o71317,
        '4' => 0o55711,
        '5' => 0o74717,
        '6' => 0o74757,
        '7' => 0o71122,
        '8' => 0o75757,
        '9' => 0o75717,
        'C' => 0o34443,
        'D' => 0o65556,
        'E' => 0o74647,
        'G' => 0o34553,
        'H' => 0o55755,
        'I' => 0o72227,
        'L' => 0o44447,
        'P' => 0o65644,
        'R' => 0o65655,
        'S' => 0o34216,
        'T' => 0o72222,
        _ => 0,
    }
}
