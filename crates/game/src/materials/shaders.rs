//! From a material to its family's metaparam and pixel program.

use std::{
    path::{Path, PathBuf},
    sync::{Arc, PoisonError},
};

use soulslight_edit::{InFile, Result, Warning, WarningKind};
use soulslight_engine::Profile;
use soulslight_formats::{
    binder::{Binder, Member},
    dxbc::{Program, Reflection},
    file_name,
    material::Definition,
    metaparam::Metaparam,
};

use super::{BindOptions, MAX_FILE_SIZE, MaterialLibrary};
use crate::files;

/// Something that was read, and from where.
#[derive(Debug, Clone)]
pub struct Found<T> {
    /// What was read.
    pub value: T,
    /// The file that it came from, or the binder with the members' names after it.
    pub source: PathBuf,
}

/// What binding needs of a shader family.
#[derive(Debug, Clone, Default)]
pub struct Shaders {
    /// The family's metaparam.
    pub metaparam: Option<Found<Metaparam>>,
    /// The reflection of the pixel program that draws the material.
    pub program: Option<Found<Reflection>>,
}

impl MaterialLibrary {
    /// The files that `options` name, or else those of the family's bundle. What cannot be had goes
    /// to `warnings`.
    pub fn shaders(
        &self,
        definition: &Definition<'_>,
        profile: &Profile,
        options: &BindOptions,
        warnings: &mut Vec<Warning>,
    ) -> Result<Shaders> {
        let loose = |path: &Option<PathBuf>| -> Result<Option<(Vec<u8>, PathBuf)>> {
            path.as_ref()
                .map(|path| Ok((files::read_unpacked(path, MAX_FILE_SIZE)?, path.clone())))
                .transpose()
        };
        let (mut metaparam, mut program) = (loose(&options.metaparam)?, loose(&options.program)?);
        let (family, needs_program) = (definition.family(), !profile.materials.metaparam_places);
        let wanted = metaparam.is_none() || needs_program && program.is_none();
        let bundle = if wanted { self.bundle(&family)? } else { None };
        let names = program_names(definition);
        if let Some((bundle, source)) = &bundle {
            if metaparam.is_none() {
                metaparam = member(bundle, source, is_metaparam)?;
            }
            if needs_program && program.is_none() {
                let named = |name: &String| member(bundle, source, |it| it.is_named(name));
                program = names.iter().find_map(|name| named(name).transpose()).transpose()?;
            }
        }
        let is_gxflver = family.to_lowercase().starts_with("gxflver_");
        if is_gxflver && needs_program && program.is_none() {
            program = self.gxflver_program(&family, &names)?;
        }

        let why = |for_gxflver: &str| match (&bundle, self.bundles.is_empty()) {
            (Some(_), _) => format!("the bundle of {family} lacks it"),
            _ if is_gxflver => format!("{family} {for_gxflver}"),
            (None, true) => "no shader/*.shaderbdlebnd.dcx was found".into(),
            (None, false) => format!("no shader binder has a bundle for {family}"),
        };
        let mut warn = |kind, message: String| warnings.push(Warning::new(kind, message));
        let old = metaparam.take_if(|(bytes, _)| Metaparam::is_version_4(bytes));
        if metaparam.is_none() {
            let why = match old {
                Some((_, path)) => {
                    format!("{} is of version 4, which cannot be read", path.display())
                }
                None => why("has none"),
            };
            let places = if needs_program { "" } else { "places, " };
            let unknown = format!("{places}sRGB flags, defaults, registers and UV groups");
            warn(
                WarningKind::NoMetaparam,
                format!("no metaparam ({why}), so {unknown} are not known"),
            );
        }
        if needs_program && program.is_none() {
            let why = why("has none of a known name in shader/gxflvershader.shaderbnd.dcx");
            let unknown = "the places of the family's parameters";
            warn(
                WarningKind::NoProgram,
                format!("no pixel program ({why}), so {unknown} are not known"),
            );
        }

        let mut shaders = Shaders::default();
        if let Some((bytes, source)) = metaparam {
            shaders.metaparam =
                Some(Found { value: Metaparam::parse(&bytes).in_file(&source)?, source });
        }
        if let Some((bytes, source)) = program {
            match Program::parse(&bytes).in_file(&source)?.reflection {
                Some(value) => shaders.program = Some(Found { value, source }),
                None => {
                    let message = "it has no RDEF part, and so gives no places; Elden Ring's come from the metaparam";
                    warnings
                        .push(Warning::new(WarningKind::Approximated, message).in_file(&source));
                }
            }
        }
        Ok(shaders)
    }

    /// A family's metaparam, read once. An error is given only to the first to ask.
    pub fn metaparam(&self, family: &str) -> Result<Option<Arc<Metaparam>>> {
        let known = || self.metaparams.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(found) = known().get(family) {
            return Ok(found.clone());
        }
        let read = || {
            let Some((bundle, source)) = self.bundle(family)? else { return Ok(None) };
            let found = member(&bundle, &source, is_metaparam)?;
            found
                .filter(|(bytes, _)| !Metaparam::is_version_4(bytes))
                .map(|(bytes, source)| Metaparam::parse(&bytes).map(Arc::new).in_file(&source))
                .transpose()
        };
        let found = read();
        known().insert(family.into(), found.as_ref().ok().cloned().flatten());
        found
    }

    /// The first of a `GXFlver_*` family's programs that has one of `names`, or else its own name.
    fn gxflver_program(
        &self,
        family: &str,
        names: &[String],
    ) -> Result<Option<(Vec<u8>, PathBuf)>> {
        let Some(binder) = &self.gxflver_programs else { return Ok(None) };
        let members = binder.all_members()?;
        let named = |name: &String| members.iter().find(|member| member.is_named(name));
        let found = names.iter().find_map(named).or_else(|| named(&format!("{family}.ppo")));
        found.map(|member| binder.read(member)).transpose()
    }

    fn bundle(&self, family: &str) -> Result<Option<(Binder, PathBuf)>> {
        for binder in &self.bundles {
            if let Some(member) = binder
                .members(family)?
                .into_iter()
                .rfind(|member| member.has_extension(".shaderbdle"))
            {
                let (bytes, source) = binder.read(member)?;
                return Ok(Some((Binder::open(Box::new(bytes)).in_file(&source)?, source)));
            }
        }
        Ok(None)
    }
}

/// A bundle has one metaparam, whose name may differ from the family's.
fn is_metaparam(member: &Member) -> bool {
    member.has_extension(".metaparam")
}

fn member(
    bundle: &Binder,
    source: &Path,
    is_wanted: impl Fn(&Member) -> bool,
) -> Result<Option<(Vec<u8>, PathBuf)>> {
    let Some(member) = bundle.members().iter().find(|member| is_wanted(member)) else {
        return Ok(None);
    };
    let source = source.join(file_name(&member.name));
    Ok(Some((bundle.read(member).in_file(&source)?, source)))
}

/// The pixel programs that may draw a material, likeliest first. All have its static switch, which
/// may change their layout.
fn program_names(definition: &Definition<'_>) -> Vec<String> {
    let number =
        |name: &str| definition.get(name).and_then(|value| value.to_floats().first().copied());
    let switch =
        number("GXFT_SATStaticSwitch").map(|switch| format!("_{switch}")).unwrap_or_default();
    let passes = if definition.draws_forward() { ["Fwd", "Gbuf"] } else { ["Gbuf", "Fwd"] };
    let forms = if number("g_AlphaRef").is_some_and(|reference| reference != 0.0) {
        ["_[A]", ""]
    } else {
        ["", "_[A]"]
    };
    let family = definition.family();
    passes
        .iter()
        .flat_map(|pass| forms.map(|form| format!("{family}{switch}_{pass}{form}.ppo")))
        .collect()
}
