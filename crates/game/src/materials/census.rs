//! Every material of a binder: what they hold, and which values the rules do not cover.

use std::{
    collections::{BTreeMap, BTreeSet},
    path::{Path, PathBuf},
};

use soulslight_edit::{Error, ErrorKind, Result};
use soulslight_engine::binding::{Gap, gaps};
use soulslight_formats::{
    file_name,
    material::{Definition, Value},
};

use super::MaterialFile;
use crate::files;

/// One value that no known rule covers.
#[derive(Debug, Clone, PartialEq)]
pub struct Uncovered {
    /// The material's file name.
    pub material: String,
    /// The parameter or texture slot.
    pub name: String,
    /// Its value.
    pub value: Value,
    /// What is not known about it.
    pub gap: Gap,
}

/// What a binder's materials hold.
#[derive(Debug, Clone, Default)]
pub struct Census {
    /// The file.
    pub path: PathBuf,
    /// Materials that were read.
    pub materials: usize,
    /// Their shader families, in lower case.
    pub families: BTreeSet<String>,
    /// Parameters, by the name of their type.
    pub parameters: BTreeMap<&'static str, usize>,
    /// Texture slots.
    pub textures: usize,
    /// Materials with overstated lengths or a stale tail, which do no harm.
    pub untidy: usize,
    /// The values that no known rule covers, in the binder's order.
    pub findings: Vec<Uncovered>,
    /// Each member that could not be read, and why.
    pub unreadable: Vec<(String, String)>,
}

impl Census {
    /// Reads every material of the binder at `path`, in parallel.
    pub fn of_binder(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let parts = files::open_binder(path)?.map(|member, bytes| {
            let name = file_name(&member.name);
            let is_material = bytes.as_ref().is_ok_and(|bytes| Definition::matches(bytes))
                || member.has_extension(".matbin")
                || member.has_extension(".mtd");
            let part =
                || bytes.and_then(Definition::parse).map(|definition| Part::of(name, &definition));
            is_material.then(|| part().map_err(|error| (name.to_owned(), error.to_string())))
        });
        let mut census = Self { path: path.to_owned(), ..Self::default() };
        for part in parts.into_iter().flatten() {
            match part {
                Ok(part) => census.add(part),
                Err(failure) => census.unreadable.push(failure),
            }
        }
        if census.materials + census.unreadable.len() == 0 {
            return Err(Error::file(ErrorKind::NotFound, path, "this binder holds no materials"));
        }
        Ok(census)
    }

    /// Counts what one loose material holds.
    pub fn of_material(file: &MaterialFile) -> Result<Self> {
        let mut census = Self { path: file.source.clone(), ..Self::default() };
        census.add(Part::of(file_name(&file.source.to_string_lossy()), &file.definition()?));
        Ok(census)
    }

    /// Whether every material was read and is covered.
    pub fn is_clean(&self) -> bool {
        self.findings.is_empty() && self.unreadable.is_empty()
    }

    fn add(&mut self, part: Part) {
        self.materials += 1;
        self.textures += part.textures;
        self.untidy += usize::from(part.untidy);
        self.families.insert(part.family);
        part.parameters
            .into_iter()
            .for_each(|(kind, count)| *self.parameters.entry(kind).or_default() += count);
        self.findings.extend(part.findings);
    }
}

/// One material's share.
struct Part {
    family: String,
    parameters: Vec<(&'static str, usize)>,
    textures: usize,
    untidy: bool,
    findings: Vec<Uncovered>,
}

impl Part {
    fn of(material: &str, definition: &Definition<'_>) -> Self {
        let mut parameters: Vec<(&'static str, usize)> = Vec::with_capacity(8);
        for kind in definition.parameters.iter().map(|parameter| parameter.type_name()) {
            // Comparing addresses is quicker, and `add` merges any twins.
            match parameters.iter_mut().find(|known| std::ptr::eq(known.0, kind)) {
                Some(known) => known.1 += 1,
                None => parameters.push((kind, 1)),
            }
        }
        let findings = gaps(definition).into_iter().map(|(gap, name, value)| Uncovered {
            material: material.into(),
            name,
            value,
            gap,
        });
        let (textures, untidy) = (definition.textures.len(), definition.untidy);
        Self {
            family: definition.family().to_lowercase(),
            parameters,
            textures,
            untidy,
            findings: findings.collect(),
        }
    }
}
