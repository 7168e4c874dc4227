//! Finding materials and their shader files, and binding them.

mod census;
mod library;
mod shaders;
mod xml;

use std::path::{Path, PathBuf};

use soulslight_engine::{
    Profile,
    binding::{self, Binding, Inputs, ModelTexture},
};
use soulslight_formats::{
    material::{Definition, Format, Value},
    metaparam::Metaparam,
};

use soulslight_edit::{
    Error, ErrorKind, InFile, Result, Warning, WarningKind, spelling, words::counted,
};

use crate::{Clue, DumpFolder, files, identify_game};
pub use census::{Census, Uncovered};
pub use library::MaterialLibrary;
pub use shaders::{Found, Shaders};

/// The most bytes of a loose material, metaparam or program. Real ones have under 1 MB.
const MAX_FILE_SIZE: usize = 64 << 20;

/// A material's file, or its member of a binder.
#[derive(Debug, Clone)]
pub struct MaterialFile {
    /// The file, or the binder with the member's name after it.
    pub source: PathBuf,
    /// What the user should know of how the material was found.
    pub warnings: Vec<Warning>,
    contents: Contents,
}

#[derive(Debug, Clone)]
enum Contents {
    Binary(Vec<u8>),
    Xml(Definition<'static>),
}

impl MaterialFile {
    /// Opens a `.matbin` or a `.mtd`, or WitchyBND's `.xml` of either.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let contents = if files::name_ends_with(path, ".xml") {
            Contents::Xml(xml::parse(&files::read_text(path, MAX_FILE_SIZE)?).in_file(path)?)
        } else {
            Contents::Binary(files::read_unpacked(path, MAX_FILE_SIZE)?)
        };
        Ok(Self { source: path.to_owned(), warnings: Vec::new(), contents })
    }

    /// The material's parameters and textures.
    pub fn definition(&self) -> Result<Definition<'_>> {
        match &self.contents {
            Contents::Binary(bytes) => Definition::parse(bytes).in_file(&self.source),
            Contents::Xml(definition) => Ok(definition.clone()),
        }
    }
}

/// A model's use of a material.
#[derive(Debug, Clone, PartialEq)]
pub struct ModelMaterial {
    /// The path of the material's definition, as the model has it.
    pub definition: String,
    /// The model's own binding of each texture slot, with its path for that, which is usually
    /// empty.
    pub textures: Vec<(ModelTexture, String)>,
}

/// What a caller may add to a material.
#[derive(Debug, Clone, Default)]
pub struct BindOptions {
    /// The game whose rules apply. The default is the [material's own](identify_game).
    pub game: Option<&'static Profile>,
    /// A metaparam to use in place of the game folder's.
    pub metaparam: Option<PathBuf>,
    /// A pixel program to use in place of the game folder's.
    pub program: Option<PathBuf>,
    /// Values that the engine sets at run time, by their parameters' names.
    pub overrides: Vec<(String, Value)>,
    /// The texture bindings of the model that wears the material.
    pub model: Vec<ModelTexture>,
}

/// A material's constants, and what they were made from.
#[derive(Debug, Clone)]
pub struct Bound {
    /// The constants.
    pub binding: Binding,
    /// The game whose rules made the constants.
    pub profile: &'static Profile,
    /// The shader family.
    pub family: String,
    /// Where the material came from.
    pub material: PathBuf,
    /// Where the metaparam came from.
    pub metaparam: Option<PathBuf>,
    /// Where the program came from.
    pub program: Option<PathBuf>,
    /// What was missing or ambiguous.
    pub warnings: Vec<Warning>,
}

impl MaterialLibrary {
    /// Binds `material` with its family's shader files, as far as the game folder has them.
    pub fn bind(&self, material: &MaterialFile, options: &BindOptions) -> Result<Bound> {
        let definition = material.definition()?;
        let profile = options.game.unwrap_or_else(|| self.game_of(definition.format));
        let mut warnings = material.warnings.clone();
        let shaders = self.shaders(&definition, profile, options, &mut warnings)?;
        let inputs = Inputs {
            metaparam: shaders.metaparam.as_ref().map(|found: &Found<Metaparam>| &found.value),
            program: shaders.program.as_ref().map(|found| &found.value),
            model: &options.model,
            overrides: &options.overrides,
            ..Inputs::new(profile, &definition)
        };
        let (metaparam, program) = (
            shaders.metaparam.as_ref().map(|it| it.source.clone()),
            shaders.program.as_ref().map(|it| it.source.clone()),
        );
        let binding = binding::bind(&inputs).map_err(|mismatch| {
            let files: Vec<String> =
                metaparam.iter().chain(&program).map(|path| path.display().to_string()).collect();
            Error::file(
                ErrorKind::Malformed,
                &material.source,
                format!("it cannot be bound with {}: {mismatch}", files.join(" and ")),
            )
        })?;
        if let [first, ..] = &binding.past_stated_size[..] {
            let count = counted(binding.past_stated_size.len(), "parameter");
            let message = format!(
                "the size that it states has no room for {count}, such as {first}; no program \
                 confirms that size, so each is placed at its own start"
            );
            let warning = Warning::new(WarningKind::Approximated, message);
            warnings.push(warning.in_file(metaparam.as_ref().unwrap_or(&material.source)));
        }
        warnings.extend(
            options.overrides.iter().filter_map(|(name, _)| misspelt(name, &definition, &binding)),
        );
        Ok(Bound {
            binding,
            profile,
            family: definition.family(),
            material: material.source.clone(),
            metaparam,
            program,
            warnings,
        })
    }

    /// Binds each of a model's `materials`, with the model's own texture bindings.
    pub fn bind_model(
        &self,
        materials: &[ModelMaterial],
        options: &BindOptions,
    ) -> Vec<Result<Bound>> {
        let game = options.game.or_else(|| Some(self.game_of_model(materials)));
        let bind = |material: &ModelMaterial| {
            let model = material.textures.iter().map(|texture| texture.0.clone()).collect();
            self.bind(
                &self.named(&material.definition)?,
                &BindOptions { game, model, ..options.clone() },
            )
        };
        materials.iter().map(bind).collect()
    }

    /// The game whose rules a model with these `materials` is bound and drawn by.
    pub fn game_of_model(&self, materials: &[ModelMaterial]) -> &'static Profile {
        let is_mtd = |it: &ModelMaterial| it.definition.to_lowercase().ends_with(".mtd");
        self.game_of(if materials.iter().all(is_mtd) { Format::Mtd } else { Format::Matbin })
    }

    fn game_of(&self, format: Format) -> &'static Profile {
        identify_game(Clue::Material(format), self.folder.game()).unwrap_or(&Profile::ELDEN_RING)
    }
}

/// A warning about an override that neither the material nor any buffer has.
fn misspelt(name: &str, definition: &Definition<'_>, binding: &Binding) -> Option<Warning> {
    let is_lost =
        binding.unplaced.iter().any(|it| it.name == name) && definition.get(name).is_none();
    let known: Vec<String> = definition.parameters.iter().map(|it| it.name.to_string()).collect();
    let near = spelling::nearest(name, known.iter().map(String::as_str), 1);
    let near = near.first().map(|near| format!("; its nearest is {near}")).unwrap_or_default();
    let message = format!("the material has no {name}, and it went into no buffer{near}");
    is_lost.then(|| Warning::new(WarningKind::DoubtfulName, message))
}

impl Bound {
    /// Writes each buffer into `folder` under the game's name for it, with `.bin`. It refuses to
    /// replace a buffer that soulslight did not write.
    pub fn dump(&self, folder: impl AsRef<Path>) -> Result<()> {
        let names = binding::Buffer::ALL.map(|buffer| format!("{}.bin", buffer.name()));
        let mut folder = DumpFolder::open(folder.as_ref(), &names)?;
        for (name, buffer) in names.iter().zip(binding::Buffer::ALL) {
            folder.add(name, &self.binding.bytes(buffer))?;
        }
        folder.finish()
    }
}
