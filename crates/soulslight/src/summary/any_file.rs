//! The summary of a file of any kind, which is told by its first bytes and not by its name.

use std::path::{Path, PathBuf};

use serde::Serialize;
use soulslight_edit::{Error, ErrorKind, InFile, Result, spelling};
use soulslight_formats::{
    Source,
    binder::{Binder, MAX_UNPACKED_SIZE, Member},
    dcx,
    dxbc::Program,
    file_name, file_stem,
    flver::Flver,
    fxr::Effect,
    material::Definition,
    metaparam::Metaparam,
    msb::Layout,
    tpf::Tpf,
};

use soulslight_game::{BankFile, DEMO, Form, files, materials::MaterialFile};

use super::{
    BankSummary, EffectSummary, LayoutSummary, MaterialSummary, MetaparamSummary, ModelSummary,
    ProgramSummary, TexturesSummary,
};

/// What a file holds. It serializes as the summary in it.
#[derive(Debug, Clone, Serialize)]
#[serde(untagged)]
#[non_exhaustive]
pub enum FileSummary {
    /// A light bank.
    Bank(BankSummary),
    /// A binder.
    Binder(BinderSummary),
    /// An MTD or a MATBIN.
    Material(MaterialSummary),
    /// A shader family's metaparam.
    Metaparam(MetaparamSummary),
    /// A compiled shader.
    Program(ProgramSummary),
    /// A map's layout.
    Layout(LayoutSummary),
    /// A model.
    Model(ModelSummary),
    /// A texture package.
    Textures(TexturesSummary),
    /// An effect.
    Effect(EffectSummary),
}

/// What a binder holds.
#[derive(Debug, Clone, Serialize)]
#[serde(tag = "format", rename = "BND4")]
pub struct BinderSummary {
    /// The members.
    pub members: Vec<MemberRow>,
}

/// One member of a binder.
#[derive(Debug, Clone, Serialize)]
pub struct MemberRow {
    /// The member's id.
    pub id: i32,
    /// Its bytes as they are stored.
    pub size: usize,
    /// The member's whole path.
    pub name: String,
}

/// What kind of file some first bytes begin.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum FileKind {
    /// A light bank.
    Bank,
    /// A folder.
    Folder,
    /// A BND4.
    Binder,
    /// An MTD or a MATBIN, or the XML of one.
    Material,
    /// A METAPARAM.
    Metaparam,
    /// A compiled shader.
    Program,
    /// An MSB.
    Layout,
    /// A FLVER.
    Model,
    /// A TPF.
    Textures,
    /// An FXR.
    Effect,
}

impl FileKind {
    /// The kind of the file at `path`, once it is out of any DCX.
    pub fn of(path: &Path) -> Result<Self> {
        if path.as_os_str() == DEMO
            || !path.is_dir()
                && (files::name_ends_with(path, ".btl.dcx")
                    || Form::named_by(path).is_some_and(|form| form != Form::Dcx))
        {
            Ok(Self::Bank)
        } else if path.is_dir() {
            Ok(Self::Folder)
        } else if files::name_ends_with(path, ".xml") {
            Ok(Self::Material)
        } else {
            Self::of_contents(
                &*dcx::unwrap(files::open(path)?, MAX_UNPACKED_SIZE).in_file(path)?,
                path,
            )
        }
    }

    fn of_contents(contents: &dyn Source, path: &Path) -> Result<Self> {
        type Matches = fn(&[u8]) -> bool;
        let kinds: [(Matches, &str, Self); 10] = [
            (Binder::matches, "bnd", Self::Binder),
            (Definition::matches, ".mtd", Self::Material),
            (Definition::matches, ".matbin", Self::Material),
            (Metaparam::matches, ".metaparam", Self::Metaparam),
            (Program::matches, "po", Self::Program),
            (Layout::matches, ".msb", Self::Layout),
            (Flver::matches, ".flver", Self::Model),
            (Tpf::matches, ".tpf", Self::Textures),
            (Effect::matches, ".fxr", Self::Effect),
            (|bytes| Form::shown_by(bytes).is_some(), ".btl", Self::Bank),
        ];
        let start = contents.start(2048).in_file(path)?;
        // A file too damaged to tell is left to the reader that its name suggests.
        let by_name = || kinds.iter().find(|kind| files::name_ends_with(path, kind.1));
        let found = kinds.iter().find(|kind| kind.0(&start)).or_else(by_name);
        found.map(|kind| kind.2).ok_or_else(|| {
            let begins = start[..start.len().min(4)].escape_ascii();
            let problem = format!(
                "this is not a light bank or any other known file: it begins with \"{begins}\""
            );
            Error::file(ErrorKind::Malformed, path, problem)
        })
    }
}

/// The summary of the file at `path`, or of the one reached through its `members`, each of which is
/// inside the one before.
pub fn describe(path: &Path, members: &[String]) -> Result<FileSummary> {
    if members.is_empty() {
        match FileKind::of(path)? {
            FileKind::Bank => {
                return Ok(FileSummary::Bank(BankSummary::new(BankFile::open(path)?, path)));
            }
            FileKind::Material => {
                return Ok(FileSummary::Material(MaterialFile::open(path)?.definition()?.into()));
            }
            _ => {}
        }
    }
    let mut contents = dcx::unwrap(files::open(path)?, MAX_UNPACKED_SIZE).in_file(path)?;
    let mut path = PathBuf::from(path);
    for name in members {
        let binder = open_binder(contents, &path)?;
        let member = find(&binder, name).in_file(&path)?;
        path.push(file_name(&member.name));
        contents = Box::new(binder.read(member).in_file(&path)?);
    }
    let kind = FileKind::of_contents(&*contents, &path)?;
    if kind == FileKind::Binder {
        let row =
            |it: &Member| MemberRow { id: it.id, size: it.range.len(), name: it.name.clone() };
        let members = open_binder(contents, &path)?.members().iter().map(row).collect();
        return Ok(FileSummary::Binder(BinderSummary { members }));
    }
    let mut scratch = Vec::new();
    let bytes = contents.read_within(0..contents.size(), &mut scratch).in_file(&path)?;
    let summary = match kind {
        FileKind::Metaparam => Metaparam::parse(bytes).map(|it| FileSummary::Metaparam(it.into())),
        FileKind::Program => Program::parse(bytes).map(|it| FileSummary::Program(it.into())),
        FileKind::Layout => Layout::parse(bytes).map(|it| FileSummary::Layout(it.into())),
        FileKind::Model => Flver::parse(bytes).map(|it| FileSummary::Model(it.into())),
        FileKind::Textures => Tpf::parse(bytes).map(|it| FileSummary::Textures(it.into())),
        FileKind::Effect => Effect::parse(bytes).map(|it| FileSummary::Effect(it.into())),
        FileKind::Material => Definition::parse(bytes).map(|it| FileSummary::Material(it.into())),
        _ => Ok(FileSummary::Bank(BankSummary::new(BankFile::from_bytes(bytes, &path)?, &path))),
    };
    summary.in_file(&path)
}

/// A split binder's data lies beside its index, with `bdt` for its `bhd`.
fn open_binder(contents: Box<dyn Source>, path: &Path) -> Result<Binder> {
    if contents.start(4).in_file(path)? != b"BHF4" {
        return Binder::open(contents).in_file(path);
    }
    let extension = path
        .extension()
        .unwrap_or_default()
        .to_string_lossy()
        .replace("hd", "dt")
        .replace("HD", "DT");
    Binder::open_split(&*contents, files::open(&path.with_extension(extension))?).in_file(path)
}

/// The last member with this file name, or else with this stem.
fn find<'a>(binder: &'a Binder, name: &str) -> Result<&'a Member> {
    let members = || binder.members().iter().rev();
    let by_stem = || members().find(|member| file_stem(&member.name).eq_ignore_ascii_case(name));
    members().find(|member| member.is_named(name)).or_else(by_stem).ok_or_else(|| {
        let near = spelling::nearest(name, members().map(|member| file_name(&member.name)), 5);
        let near = near.join("\", \"");
        Error::new(
            ErrorKind::NotFound,
            format!("no member is called \"{name}\"; the nearest are \"{near}\""),
        )
    })
}
