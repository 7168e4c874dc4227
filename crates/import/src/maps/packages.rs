//! Texture packages, and the files that hold them.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use soulslight_edit::{InFile, Result};
use soulslight_formats::{binder::Member, file_stem};
use soulslight_game::{GameFolder, LazyBinder, files};

/// The most bytes of one package.
const MAX_PACKAGE_SIZE: usize = 1 << 30;

/// The bytes of a TPF, and what messages call it.
#[derive(Debug, Clone)]
pub(super) struct Package {
    pub bytes: Arc<[u8]>,
    pub source: PathBuf,
}

/// Where packages may be read from.
pub(super) enum Store<'a> {
    /// A TPF, or a binder that has some.
    File(PathBuf),
    Member(&'a LazyBinder, &'a Member),
}

impl Store<'_> {
    pub fn path(&self) -> &Path {
        match self {
            Self::File(path) | Self::Member(LazyBinder { path, .. }, _) => path,
        }
    }

    pub fn read(&self) -> Result<Vec<Package>> {
        let package = |(bytes, source): (Vec<u8>, PathBuf)| Package { bytes: bytes.into(), source };
        match self {
            Self::Member(binder, member) => Ok(vec![package(binder.read(member)?)]),
            Self::File(path)
                if [".tpf", ".tpf.dcx"].iter().any(|it| files::name_ends_with(path, it)) =>
            {
                Ok(vec![package((files::read_unpacked(path, MAX_PACKAGE_SIZE)?, path.clone()))])
            }
            Self::File(path) => {
                let binder = files::open_binder(path)?;
                let members = binder.members().iter().filter(|it| it.has_extension(".tpf"));
                members
                    .map(|it| Ok(package((binder.read(it).in_file(path)?, path.clone()))))
                    .collect()
            }
        }
    }
}

/// The file of textures that is named after the model at `path`, and lies beside it.
pub(super) fn file_beside(folder: &GameFolder, path: &Path) -> Option<PathBuf> {
    let path = std::path::absolute(path).ok()?;
    let (name, relative) = (path.to_string_lossy(), folder.relative(&path));
    [".tpf", "_h.texbnd", ".texbnd", "_l.texbnd"].iter().find_map(|ending| {
        let name = format!("{}{ending}", file_stem(&name));
        // A mod may replace a character's model or its textures alone.
        let served = || folder.find(&relative.as_ref()?.with_file_name(&name).to_string_lossy());
        let loose = |name: &str| folder.find_under(path.parent()?, name);
        served().or_else(|| loose(&name)).or_else(|| loose(&format!("{name}.dcx")))
    })
}

/// The files that may have the texture `stem` although they are not named after it, likeliest
/// first, from the top of the game folder. `owner` is the folder two above it in its path.
pub(super) fn other_files(stem: &str, owner: &str) -> Vec<String> {
    let mut files = vec![
        format!("obj/{owner}.objbnd"),
        format!("parts/{owner}.partsbnd"),
        format!("chr/{owner}_h.texbnd"),
        format!("chr/{owner}.texbnd"),
        format!("chr/{owner}_l.texbnd"),
        "other/systex.tpf".into(),
        "other/maptex.tpf".into(),
    ];
    // This one is large, and is for characters, so an asset's absent texture is not worth a look.
    files.extend((!stem.starts_with("aet")).then(|| "parts/common_body.tpf".into()));
    files
}
