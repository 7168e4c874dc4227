//! Writing pictures.

use std::{
    fs::File,
    io::{BufReader, Cursor},
    path::{Path, PathBuf},
};

use exr::prelude::{Encoding, Layer, LayerAttributes, SpecificChannels, Vec2, WritableImage};
use png::{BitDepth, ColorType};
use soulslight_edit::{Error, ErrorKind, InFile, Result};
use soulslight_game::{files, replace_file};
use soulslight_scene::Image;

/// The text chunk by which we know our own PNG files.
const SOFTWARE: [&str; 2] = ["Software", "soulslight"];

/// The endings that say what form an input has, and are no part of its own name.
const INPUT_ENDINGS: [&str; 15] = [
    "dcx", "btl", "toml", "json", "csv", "tsv", "gltf", "glb", "msb", "flver", "geombnd", "objbnd",
    "mapbnd", "partsbnd", "chrbnd",
];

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
        found.map(|(_, format)| format).ok_or_else(|| {
            Error::file(ErrorKind::Invalid, path, "a picture's name must end in .png or .exr")
        })
    }
}

/// The PNG file in the current folder for a picture of `input`, when the user names none. It is an
/// error if a file that soulslight did not draw has that name, such as the input's own texture.
pub fn picture_name(input: &Path) -> Result<PathBuf> {
    let mut name = PathBuf::from(input.file_name().unwrap_or(input.as_os_str()));
    while name
        .extension()
        .is_some_and(|it| INPUT_ENDINGS.iter().any(|own| it.eq_ignore_ascii_case(own)))
    {
        name.set_extension("");
    }
    let path = files::with_ending(&name, ".png");
    if path.exists() && !is_ours(&path) {
        let problem = "soulslight did not draw it, so it is not replaced";
        return Err(Error::file(ErrorKind::NoOutput, &path, problem));
    }
    Ok(path)
}

fn is_ours(path: &Path) -> bool {
    let read = |file| png::Decoder::new(BufReader::new(file)).read_info().ok();
    File::open(path).ok().and_then(read).is_some_and(|png| {
        png.info().uncompressed_latin1_text.iter().any(|it| [&it.keyword, &it.text] == SOFTWARE)
    })
}

/// Saves `image` as an RGB PNG.
pub fn save_png(image: &Image<[u8; 4]>, path: &Path) -> Result<()> {
    let rgb: Vec<[u8; 3]> =
        image.pixels.iter().map(|&[red, green, blue, _]| [red, green, blue]).collect();
    let bytes = png(image.size, ColorType::Rgb, BitDepth::Eight, rgb.as_flattened());
    replace_file(path, &bytes.in_file(path)?)
}

/// Saves `image` as an uncompressed, 32-bit RGB OpenEXR file.
pub fn save_exr(image: &Image<[f32; 3]>, path: &Path) -> Result<()> {
    replace_file(path, &exr(image).in_file(path)?)
}

/// `image` as a 16-bit grey PNG.
pub(crate) fn grey_png(image: &Image<u16>) -> Result<Vec<u8>> {
    let big_endian: Vec<[u8; 2]> = image.pixels.iter().map(|value| value.to_be_bytes()).collect();
    png(image.size, ColorType::Grayscale, BitDepth::Sixteen, big_endian.as_flattened())
}

fn png(size: [u32; 2], color: ColorType, depth: BitDepth, samples: &[u8]) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, size[0], size[1]);
    encoder.set_color(color);
    encoder.set_depth(depth);
    encoder.set_compression(png::Compression::Fast);
    encoder.add_text_chunk(SOFTWARE[0].into(), SOFTWARE[1].into()).map_err(unencodable)?;
    let mut writer = encoder.write_header().map_err(unencodable)?;
    writer.write_image_data(samples).and_then(|()| writer.finish()).map_err(unencodable)?;
    Ok(bytes)
}

pub(crate) fn exr(image: &Image<[f32; 3]>) -> Result<Vec<u8>> {
    let size = (image.size[0] as usize, image.size[1] as usize);
    let channels =
        SpecificChannels::rgb(|Vec2(x, y)| <(f32, f32, f32)>::from(image.pixels[y * size.0 + x]));
    let layer = Layer::new(size, LayerAttributes::default(), Encoding::UNCOMPRESSED, channels);
    let mut bytes = Cursor::new(Vec::with_capacity(size_of_val(&image.pixels[..]) + (1 << 20)));
    exr::prelude::Image::from_layer(layer)
        .write()
        .to_unbuffered(&mut bytes)
        .map_err(unencodable)?;
    Ok(bytes.into_inner())
}

fn unencodable(cause: impl std::error::Error + Send + Sync + 'static) -> Error {
    Error::caused_by(ErrorKind::Invalid, cause)
}
