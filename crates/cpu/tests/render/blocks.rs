//! Block-compressed textures, which are decoded only where they are read.

use std::sync::Arc;

use fastrand::Rng;
use soulslight_formats::dds::{BlockFormat, Dds, Format};
use soulslight_scene::{Alpha, Encoding, Material, Scene, Target, Texture, TextureMap};

use crate::support::*;

/// Random blocks for each of `count` levels.
fn levels(
    rng: &mut Rng,
    format: BlockFormat,
    size: [u32; 2],
    count: u32,
) -> Vec<([u32; 2], Vec<u8>)> {
    let level = |level: u32| {
        let size = size.map(|edge| (edge >> level).max(1));
        let mut blocks =
            vec![0; (size[0].div_ceil(4) * size[1].div_ceil(4)) as usize * format.block_size()];
        rng.fill(&mut blocks);
        (size, blocks)
    };
    (0..count).map(level).collect()
}

fn texture(format: BlockFormat, levels: &[([u32; 2], Vec<u8>)]) -> Texture {
    let levels = levels.iter().map(|(size, blocks)| (*size, &blocks[..])).collect();
    Texture::from_dds(
        &Dds { format: Format::Blocks(format), srgb: false, levels },
        4096,
        Encoding::Linear,
    )
}

fn by_the_book(
    format: BlockFormat,
    ([width, height], blocks): &([u32; 2], Vec<u8>),
) -> Vec<[u8; 4]> {
    let texel = |at: u32| {
        let (x, y) = (at % width, at / width);
        let block =
            blocks.chunks(format.block_size()).nth((y / 4 * width.div_ceil(4) + x / 4) as usize);
        format.decode(block.unwrap())[(y % 4 * 4 + x % 4) as usize]
    };
    (0..width * height).map(texel).collect()
}

fn picture(texture: Texture, frame_size: [u32; 2]) -> Vec<[f32; 3]> {
    let map = Some(TextureMap::from(Arc::new(texture)));
    let material = Material { albedo_map: map, alpha: Alpha::Test(0.5), ..Material::default() };
    let mut scene = Scene::default();
    add_square(&mut scene, square(), material, filling(5.0));
    linear(&mut drawn(straight_ahead(frame_size), &scene, &[]), Target::Lit).pixels
}

#[test]
fn each_level_is_drawn_as_its_decoded_texels_would_be() {
    let mut rng = Rng::with_seed(3);
    for (format, size) in [
        (BlockFormat::Bc1, [140, 132]),
        (BlockFormat::Bc7, [256, 256]),
        (BlockFormat::Bc3, [70, 66]),
    ] {
        let levels = levels(&mut rng, format, size, 4);
        let whole = levels.iter().flat_map(|level| by_the_book(format, level));
        assert!(
            texture(format, &levels).texels().iter().copied().eq(whole.map(u32::from_le_bytes))
        );
        for level in &levels {
            let plain =
                Texture::new(level.0, &by_the_book(format, level), Encoding::Linear).unwrap();
            let screen = [level.0[0]; 2];
            assert!(
                picture(texture(format, &levels), screen) == picture(plain, screen),
                "{format:?} {screen:?}"
            );
        }
    }
}

#[test]
fn a_bc1_block_is_opaque_just_if_it_decodes_so() {
    let (mut rng, mut holed) = (Rng::with_seed(4), 0);
    for _ in 0..2000 {
        let colors = [0; 2].map(|_| rng.u16(..3) << 7).map(u16::to_le_bytes);
        let indices = (rng.u32(..) & rng.u32(..)).to_le_bytes();
        let level = ([4, 4], [colors.as_flattened(), &indices].concat());
        let is_opaque = by_the_book(BlockFormat::Bc1, &level).iter().all(|texel| texel[3] == 255);
        assert_eq!(texture(BlockFormat::Bc1, &[level]).is_opaque(), is_opaque);
        holed += usize::from(!is_opaque);
    }
    assert!((200..1800).contains(&holed), "{holed}");
}
