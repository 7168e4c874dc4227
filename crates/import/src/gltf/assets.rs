//! The objects of the document, the bytes behind them, and the accounts of one import.

use std::{
    collections::{BTreeSet, HashSet},
    fs,
    io::Read,
    path::{Path, PathBuf},
    sync::{Mutex, OnceLock},
};

use base64::engine::{DecodePaddingMode, Engine, GeneralPurpose, GeneralPurposeConfig};
use gltf_json::{self as json, buffer::View};
use percent_encoding::percent_decode_str;
use soulslight_edit::{Error, ErrorKind};

use super::{Document, Item, List, Result};

/// Bytes of geometry that any file may unpack to.
const BASE_ALLOWANCE: u64 = 1 << 30;
/// More for each byte of the files. Quantized vertices grow about four times.
const ALLOWANCE_PER_BYTE: u64 = 64;
/// The charge for each use of a primitive, an accessor or a morph target, however empty.
const OBJECT_SIZE: usize = 512;

const BASE64: GeneralPurpose = GeneralPurpose::new(
    &base64::alphabet::STANDARD,
    GeneralPurposeConfig::new().with_decode_padding_mode(DecodePaddingMode::Indifferent),
);

pub(super) struct Assets<'a> {
    pub accessors: List<json::Accessor>,
    pub cameras: List<json::Camera>,
    pub images: List<json::Image>,
    pub materials: List<json::Material>,
    pub meshes: List<json::Mesh>,
    pub samplers: List<json::texture::Sampler>,
    pub skins: List<json::Skin>,
    pub textures: List<json::Texture>,
    pub views: List<View>,
    buffers: List<json::Buffer>,
    fetched: Vec<OnceLock<Result<Vec<u8>>>>,
    path: &'a Path,
    chunk: Option<&'a [u8]>,
    accounts: Mutex<Accounts>,
}

#[derive(Default)]
struct Accounts {
    allowance: u64,
    files: HashSet<PathBuf>,
    /// Sorted, so that threads cannot change their order.
    warnings: BTreeSet<String>,
}

impl<'a> Assets<'a> {
    pub fn new(document: &Document<'a>, path: &'a Path, size: usize) -> Self {
        let allowance = BASE_ALLOWANCE + ALLOWANCE_PER_BYTE * size as u64;
        let buffers = document.list("buffers");
        Self {
            accessors: document.list("accessors"),
            cameras: document.list("cameras"),
            images: document.list("images"),
            materials: document.list("materials"),
            meshes: document.list("meshes"),
            samplers: document.list("samplers"),
            skins: document.list("skins"),
            textures: document.list("textures"),
            views: document.list("bufferViews"),
            fetched: vec![OnceLock::new(); buffers.count()],
            buffers,
            path,
            chunk: document.chunk,
            accounts: Mutex::new(Accounts { allowance, ..Accounts::default() }),
        }
    }

    pub fn warn(&self, warning: String) {
        self.accounts.lock().unwrap().warnings.insert(warning);
    }

    pub fn into_warnings(self) -> Vec<String> {
        self.accounts.into_inner().unwrap().warnings.into_iter().collect()
    }

    /// Comes before making `count` things of `size` bytes, since references multiply a small file.
    pub fn spend<T>(&self, place: &Item<T>, count: usize, size: usize) -> Result<()> {
        let allowance = &mut self.accounts.lock().unwrap().allowance;
        let left = allowance.checked_sub((count as u64).saturating_mul(size as u64));
        let problem = "it unpacks to far more than the file can hold; export less at a time";
        let refusal = || Error::new(ErrorKind::Limit, problem);
        *allowance = left.ok_or_else(|| refusal().at(|it| it.part = Some(place.to_string())))?;
        Ok(())
    }

    pub fn spend_on_objects<T>(&self, place: &Item<T>, count: usize) -> Result<()> {
        self.spend(place, count, OBJECT_SIZE)
    }

    /// The bytes of a buffer view.
    pub fn view(&self, view: &Item<View>) -> Result<&[u8]> {
        let buffer = view.follow(&self.buffers, view.buffer)?;
        let bytes = match (&buffer.uri, self.chunk) {
            (Some(uri), _) => self.fetched[buffer.index]
                .get_or_init(|| self.fetch(&buffer, uri))
                .as_ref()
                // Another thread may have come to it by another way.
                .map_err(|error| error.clone().at(|it| it.part = Some(buffer.to_string())))?,
            (None, Some(chunk)) if buffer.index == 0 => chunk,
            (None, _) => return Err(buffer.invalid("it has no data")),
        };
        let start = view.byte_offset.unwrap_or_default().0 as usize;
        let end = start.saturating_add(view.byte_length.0 as usize);
        let short = || buffer.invalid(format!("it has {} bytes and needs {end}", bytes.len()));
        bytes.get(start..end).ok_or_else(short)
    }

    /// The bytes of a data URI, or of a file named relative to the document.
    pub fn fetch<T>(&self, place: &Item<T>, uri: &str) -> Result<Vec<u8>> {
        if let Some((header, data)) = uri.strip_prefix("data:").and_then(|uri| uri.split_once(','))
        {
            if !header.ends_with(";base64") {
                return Ok(percent_decode_str(data).collect());
            }
            let bytes = BASE64.decode(data);
            return bytes.map_err(|error| place.invalid(format!("its base64 is bad ({error})")));
        }
        // Some Windows exporters write backslashes. A colon marks a scheme or a drive.
        let name = percent_decode_str(uri).decode_utf8_lossy().replace('\\', "/");
        if name.contains(':') || name.starts_with('/') {
            let problem = "only relative paths are read; export it embedded, or beside the file";
            return Err(place.fault(problem));
        }
        let unreadable = |cause: String| {
            place.fault(format!("cannot read it: {cause}; keep it with the glTF file"))
        };
        let path = self.path.with_file_name(name).canonicalize();
        let path = path.map_err(|error| unreadable(error.to_string()))?;
        // A pipe or a device might never end.
        let size = fs::metadata(&path).ok().filter(fs::Metadata::is_file).map(|file| file.len());
        let size = size.ok_or_else(|| unreadable("it is not a file".into()))?;
        {
            let mut accounts = self.accounts.lock().unwrap();
            if accounts.files.insert(path.clone()) {
                accounts.allowance += ALLOWANCE_PER_BYTE * size;
            }
        }
        self.spend(place, size as usize, 1)?;
        let mut bytes = Vec::with_capacity(size as usize);
        let read = fs::File::open(path).and_then(|file| file.take(size).read_to_end(&mut bytes));
        read.map(|_| bytes).map_err(|error| unreadable(error.to_string()))
    }
}
