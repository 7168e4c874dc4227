//! Writing pictures.

use std::{io::Cursor, path::Path};

use exr::prelude::{Encoding, Layer, LayerAttributes, SpecificChannels, Vec2, WritableImage};
use png::{BitDepth, ColorType};
use soulslight_scene::Image;

use crate::{
    Error, Result,
    error::InFile,
    files::{self, Worth},
};

/// The kinds of file that a picture is saved as.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ImageFormat {
    /// 8-bit RGB, as the display shows it.
    Png,
    /// 32-bit RGB, linear.
    Exr,
}

impl ImageFormat {
    /// The format that a file's name asks for.
    pub fn of(path: &Path) -> Result<Self> {
        let known = [(".png", Self::Png), (".exr", Self::Exr)];
        let found = known.into_iter().find(|(ending, _)| files::name_ends_with(path, ending));
        found
            .map(|(_, format)| format)
            .ok_or_else(|| Error::file(path, "a picture's name must end in .png or .exr"))
    }
}

/// Saves `image` as an RGB PNG.
pub fn save_png(image: &Image<[u8; 4]>, path: &Path) -> Result<()> {
    let rgb: Vec<[u8; 3]> =
        image.pixels.iter().map(|&[red, green, blue, _]| [red, green, blue]).collect();
    write_png(image.size, (ColorType::Rgb, BitDepth::Eight), rgb.as_flattened(), path)
}

/// Saves `image` as a 16-bit grey PNG.
pub(crate) fn save_grey_png(image: &Image<u16>, path: &Path) -> Result<()> {
    let big_endian: Vec<[u8; 2]> = image.pixels.iter().map(|value| value.to_be_bytes()).collect();
    write_png(
        image.size,
        (ColorType::Grayscale, BitDepth::Sixteen),
        big_endian.as_flattened(),
        path,
    )
}

fn write_png(
    size: [u32; 2],
    (color, depth): (ColorType, BitDepth),
    samples: &[u8],
    path: &Path,
) -> Result<()> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, size[0], size[1]);
    encoder.set_color(color);
    encoder.set_depth(depth);
    encoder.set_compression(png::Compression::Fast);
    let mut writer = encoder.write_header().in_file(path)?;
    writer.write_image_data(samples).and_then(|()| writer.finish()).in_file(path)?;
    files::write(path, &bytes, Worth::Derived)
}

/// Saves `image` as an uncompressed, 32-bit RGB OpenEXR file.
pub fn save_exr(image: &Image<[f32; 3]>, path: &Path) -> Result<()> {
    let size = (image.size[0] as usize, image.size[1] as usize);
    let channels =
        SpecificChannels::rgb(|Vec2(x, y)| <(f32, f32, f32)>::from(image.pixels[y * size.0 + x]));
    let layer = Layer::new(size, LayerAttributes::default(), Encoding::UNCOMPRESSED, channels);
    let mut bytes = Cursor::new(Vec::with_capacity(size_of_val(&image.pixels[..]) + (1 << 20)));
    exr::prelude::Image::from_layer(layer).write().to_unbuffered(&mut bytes).in_file(path)?;
    files::write(path, bytes.get_ref(), Worth::Derived)
}
