use std::{path::PathBuf, process::ExitCode};

use clap::Args;
use soulslight::{
    engine::Profile,
    formats::material::Value,
    game::materials::{BindOptions, Bound, MaterialLibrary},
    import::maps::Model,
    summary::BindingSummary,
};

use crate::{
    flags::{FolderFlags, game},
    output::{Format, Outcome, tell, tell_error, tell_warnings},
    text::Listing,
};

/// Show the constants that the game uploads for a material, and where each came from
#[derive(Args)]
pub struct Bind {
    /// A material's name, its path in a model, a .matbin or .mtd, WitchyBND's XML of
    /// either, or a model, for all of its materials
    material: String,

    /// The shader family's metaparam [default: from the game's shader bundles]
    #[arg(long, value_name = "FILE")]
    metaparam: Option<PathBuf>,

    /// The compiled pixel program, which Sekiro's places come from [default: from the bundles]
    #[arg(long, value_name = "FILE")]
    program: Option<PathBuf>,

    /// Set a parameter or a CAParam as the engine would at run time, such as g_BloodAmount=0.5
    #[arg(long = "set", value_name = "NAME=VALUE", value_parser = assignment)]
    overrides: Vec<(String, Value)>,

    /// Whose rules to bind by [default: from the material's format]
    #[arg(long, ignore_case = true, value_parser = game())]
    game: Option<&'static Profile>,

    /// Write each constant buffer into DIR under the game's name for it
    #[arg(long, value_name = "DIR")]
    dump: Option<PathBuf>,

    #[command(flatten)]
    format: Format,

    #[command(flatten)]
    folders: FolderFlags,
}

impl Bind {
    pub fn run(self) -> Outcome {
        let library = MaterialLibrary::new(self.folders.around(self.material.as_ref())?);
        let Self { game, metaparam, program, overrides, .. } = self;
        let options = BindOptions { game, metaparam, program, overrides, model: Vec::new() };
        if Model::is_named_by(self.material.as_ref()) {
            return bind_model(
                &library.bind_model(&Model::open(self.material.as_ref())?.materials, &options),
                &self.format,
                self.dump,
            );
        }
        let bound = library.bind(&library.open(&self.material)?, &options)?;
        self.format.print(&Listing(BindingSummary::from(&bound)))?;
        tell_warnings(&bound.warnings);
        if let Some(folder) = &self.dump {
            bound.dump(folder)?;
            tell(format_args!(
                "wrote the buffers into {}; words that are not listed are 0",
                folder.display()
            ));
        }
        Ok(ExitCode::SUCCESS)
    }
}

/// Each material's buffers go into a folder named by its index.
fn bind_model(
    materials: &[soulslight::Result<Bound>],
    format: &Format,
    dump: Option<PathBuf>,
) -> Outcome {
    format.print(&Listing(Vec::from_iter(materials.iter().flatten().map(BindingSummary::from))))?;
    let mut warnings = Vec::from_iter(materials.iter().flatten().flat_map(|bound| &bound.warnings));
    warnings.dedup();
    tell_warnings(warnings);
    for (index, material) in materials.iter().enumerate() {
        match (material, &dump) {
            (Err(error), _) => tell_error(&format!("error: material {index}"), error),
            (Ok(bound), Some(folder)) => bound.dump(folder.join(index.to_string()))?,
            _ => {}
        }
    }
    Ok(ExitCode::from(if materials.iter().all(Result::is_ok) { 0 } else { 2 }))
}

fn assignment(text: &str) -> Result<(String, Value), &'static str> {
    const FORM: &str =
        "expected NAME= and then true, false, or up to five numbers with commas between";
    let (name, value) = text.rsplit_once('=').ok_or(FORM)?;
    let value = match value.trim().to_lowercase().parse() {
        Ok(on) => Value::Bool(on),
        Err(_) => {
            let numbers: Option<Vec<f32>> =
                value.split(',').map(|part| part.trim().parse().ok()).collect();
            Value::floats(&numbers.filter(|numbers| numbers.len() <= 5).ok_or(FORM)?)
        }
    };
    Ok((name.trim().into(), value))
}
