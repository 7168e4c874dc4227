//! From images to textures.

use std::{
    borrow::Cow,
    collections::{BTreeMap, BTreeSet},
    io::Cursor,
    sync::Arc,
};

use gltf_json::{Image, Index};
use image::{DynamicImage, ImageReader, ImageResult, Limits};
use rayon::prelude::*;
use soulslight_edit::{Error, ErrorKind};
use soulslight_scene::{Encoding, MAX_TEXTURE_SIZE, Texture};

use super::{Assets, Item, Result};

/// Texels over all textures: 128 of 4096 x 4096, which take 11 GiB.
const MAX_TEXELS: u64 = 1 << 31;
/// The most that a byte of PNG can hold: one bit a texel, deflated 1,032 times. JPEG holds fewer,
/// but its decoder makes up whatever is missing. WebP has no such bound.
const MAX_TEXELS_PER_BYTE: u64 = 8 * 1032;

/// What a material makes of an image.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Role {
    Color,
    Normal,
    /// With the bits of the roughness and metal factors. Gloss is not linear in roughness, so the
    /// factors cannot be applied later.
    Finish([u32; 2]),
}

type Rgba = [u8; 4];
type Decoded = BTreeMap<(usize, Role), Arc<Texture>>;

pub(super) struct Textures(Decoded);

impl Textures {
    /// Decodes each image once. One that cannot be read gives a warning and no texture.
    pub fn new(assets: &Assets, uses: impl Iterator<Item = (usize, Role)>) -> Result<Self> {
        let mut roles = BTreeMap::<_, BTreeSet<_>>::new();
        for (image, role) in uses {
            roles.entry(image).or_default().insert(role);
        }
        let warn = |error: Error| assets.warn(format!("{error} (drawn without it)"));
        let files: Vec<File> = (roles.into_par_iter())
            .filter_map(|(image, roles)| File::open(assets, image, roles).map_err(warn).ok())
            .collect();
        let texels: u64 = files.iter().map(|file| file.texels * file.roles.len() as u64).sum();
        if texels > MAX_TEXELS {
            let problem =
                format!("{texels} texels are over the limit of {MAX_TEXELS}; scale them down");
            return Err(
                Error::new(ErrorKind::Limit, problem).at(|it| it.part = Some("images".into()))
            );
        }
        let textures = files
            .into_par_iter()
            .with_max_len(1)
            .filter_map(|file| file.decode().map_err(warn).ok());
        Ok(Self(textures.flatten_iter().collect()))
    }

    pub fn get(&self, image: usize, role: Role) -> Option<Arc<Texture>> {
        self.0.get(&(image, role)).cloned()
    }
}

/// An image of which only the header has been read.
struct File<'a> {
    image: Item<'a, Image>,
    bytes: Cow<'a, [u8]>,
    texels: u64,
    roles: BTreeSet<Role>,
}

impl<'a> File<'a> {
    fn open(assets: &'a Assets, index: usize, roles: BTreeSet<Role>) -> Result<Self> {
        let image = assets.images.get(Index::new(index as u32))?;
        let bytes = match (&image.uri, image.buffer_view) {
            (Some(uri), _) => Cow::Owned(assets.fetch(&image, uri)?),
            (None, Some(view)) => Cow::Borrowed(assets.view(&image.follow(&assets.views, view)?)?),
            (None, None) => return Err(image.invalid("it has no data")),
        };
        let (width, height) = read(&image, &bytes, ImageReader::into_dimensions)?;
        let texels = u64::from(width) * u64::from(height);
        if !bytes.starts_with(b"RIFF") && texels > MAX_TEXELS_PER_BYTE * bytes.len() as u64 {
            return Err(image.invalid(format!("it is too short for {width} x {height} texels")));
        }
        Ok(Self { image, bytes, texels, roles })
    }

    fn decode(&self) -> Result<Decoded> {
        let picture = match read(&self.image, &self.bytes, ImageReader::decode)? {
            picture @ DynamicImage::ImageRgb8(_) => picture,
            other => other.into_rgba8().into(),
        };
        let size = [picture.width(), picture.height()];
        let texture = |&role| {
            let rgba = match role {
                Role::Color | Role::Normal => map_texels(&picture, |texel| texel),
                Role::Finish(factors) => map_texels(&picture, finish(factors)),
            };
            let encoding = if role == Role::Color { Encoding::Srgb } else { Encoding::Linear };
            let texture = Texture::new(size, &rgba, encoding).map_err(|e| self.image.invalid(e))?;
            Ok(((self.image.index, role), Arc::new(texture)))
        };
        self.roles.iter().map(texture).collect()
    }
}

/// Widens 8-bit RGB or RGBA and converts it, in one parallel pass.
fn map_texels(picture: &DynamicImage, convert: impl Fn(Rgba) -> Rgba + Sync) -> Vec<Rgba> {
    let bytes = picture.as_bytes();
    if picture.has_alpha() {
        bytes.as_chunks().0.par_iter().map(|&texel| convert(texel)).collect()
    } else {
        bytes.as_chunks().0.par_iter().map(|&[r, g, b]| convert([r, g, b, 255])).collect()
    }
}

fn read<'a, T>(
    image: &Item<Image>,
    bytes: &'a [u8],
    take: impl FnOnce(ImageReader<Cursor<&'a [u8]>>) -> ImageResult<T>,
) -> Result<T> {
    let mut limits = Limits::default();
    limits.max_image_width = Some(MAX_TEXTURE_SIZE);
    limits.max_image_height = Some(MAX_TEXTURE_SIZE);
    // The largest picture, at 16 bits to a channel.
    limits.max_alloc = Some(8 * u64::from(MAX_TEXTURE_SIZE).pow(2));
    let attempt = || {
        image::guess_format(bytes).and_then(|format| {
            let mut reader = ImageReader::with_format(Cursor::new(bytes), format);
            reader.limits(limits);
            take(reader)
        })
    };
    // The WebP decoder panics on some corrupt frames.
    let taken =
        soulslight_formats::contain(attempt).ok_or_else(|| image.invalid("it is corrupt"))?;
    taken.map_err(|error| {
        let advice =
            format!("save it as PNG, JPEG or WebP, at most {MAX_TEXTURE_SIZE} texels a side");
        image.fault(format!("{}; {advice}", error.to_string().trim_end()))
    })
}

/// The games' gloss for a glTF roughness.
pub(super) fn gloss(roughness: f32) -> f32 {
    ((1.0 - roughness) / 0.95).powi(2).clamp(0.0, 1.0)
}

/// From roughness in green and metal in blue, to gloss in red and metal in green.
fn finish(factors: [u32; 2]) -> impl Fn(Rgba) -> Rgba {
    let [roughness, metal] = factors.map(f32::from_bits);
    let table = |curve: &dyn Fn(f32) -> f32| -> [u8; 256] {
        std::array::from_fn(|byte| (curve(byte as f32 / 255.0) * 255.0).round() as u8)
    };
    let glosses = table(&|value| gloss(value * roughness));
    let metals = table(&|value| value * metal);
    move |[_, g, b, _]| [glosses[usize::from(g)], metals[usize::from(b)], 0, 255]
}
