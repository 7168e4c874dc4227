//! Feeds the parser that `PARSER` names. Where there is a writer, what was read must come back.
#![no_main]

mod seeds;

use std::{path::Path, sync::LazyLock};

use soulslight::{
    BankFile, capture,
    edit::text,
    engine::{Profile, binding},
    formats::{
        binder::Binder,
        btl::Bank,
        dcx::Dcx,
        dds::Dds,
        dxbc::{Program, Reflection},
        flver::Dummies,
        fxr::Effect,
        material::Definition,
        metaparam::Metaparam,
        msb::Layout,
        param::EffectTable,
        tpf::Tpf,
    },
    import::{gltf, maps::Model},
    materials::MaterialFile,
    scene::{Encoding, Texture},
};
use soulslight_scene::simplify;

static PARSER: LazyLock<String> = LazyLock::new(|| std::env::var("PARSER").expect("PARSER is set"));
static FOLDER: LazyLock<tempfile::TempDir> = LazyLock::new(|| tempfile::tempdir().unwrap());

libfuzzer_sys::fuzz_target!(init: seeds::write().unwrap(), |bytes: &[u8]| {
    feed(&PARSER, bytes);
});

/// Nothing if the bytes were refused.
fn feed(parser: &str, bytes: &[u8]) -> Option<()> {
    let name = Path::new("a").with_extension(parser);
    let on_disk = || {
        let path = FOLDER.path().join(&name);
        std::fs::write(&path, bytes).unwrap();
        path
    };
    match parser {
        "dcx" => {
            let dcx = Dcx::parse(bytes).ok()?;
            let contents = dcx.unpack(1 << 22).ok()?;
            let again = dcx.header().pack(&contents).unwrap();
            assert_eq!(Dcx::parse(&again).unwrap().unpack(1 << 22).unwrap(), contents);
        }
        "btl" => {
            let bank = Bank::parse(bytes).ok()?;
            assert_eq!(bank.to_bytes().unwrap(), bytes);
            survives_toml(&bank);
        }
        "toml" | "json" | "csv" | "gltf" => {
            survives_toml(&BankFile::from_bytes(bytes, &name).ok()?.bank)
        }
        "bnd" => {
            let binder = Binder::open(Box::new(bytes.to_vec())).ok()?;
            binder.members().iter().take(8).for_each(|member| _ = binder.read(member));
        }
        "mtd" | "matbin" => bind(&Definition::parse(bytes).ok()?, None, None),
        "xml" => bind(&MaterialFile::open(on_disk()).ok()?.definition().ok()?, None, None),
        "metaparam" => bind(&plain(), Some(&Metaparam::parse(bytes).ok()?), None),
        "ppo" => bind(&plain(), None, Some(&Program::parse(bytes).ok()?.reflection?)),
        "msb" => _ = Layout::parse(bytes),
        "flver" => {
            let model = Model::open(&on_disk()).ok()?;
            simplify(&Vec::from_iter(model.meshes().map(|mesh| mesh.clone().into())), 32.0);
        }
        "tpf" => {
            for (_, texture) in Tpf::parse(bytes).ok()?.0 {
                Texture::from_dds(&Dds::parse(texture).ok()?, 64, Encoding::Srgb).texels();
            }
        }
        "param" => _ = EffectTable::parse(bytes),
        "dummies" => {
            let start = bytes.get(..Dummies::size(bytes).ok()?).unwrap_or(bytes);
            assert_eq!(Dummies::parse(start).is_ok(), Dummies::parse(bytes).is_ok());
        }
        "fxr" => _ = Effect::parse(bytes),
        "scene" => _ = gltf::load(&on_disk()),
        "capture" => {
            let (&which, contents) = bytes.split_first()?;
            let (bank, files) = &*seeds::CAPTURE;
            for (index, (name, whole)) in files.iter().enumerate() {
                let is_fuzzed = index == usize::from(which) % files.len();
                std::fs::write(FOLDER.path().join(name), if is_fuzzed { contents } else { whole })
                    .unwrap();
            }
            _ = capture::verify(FOLDER.path(), bank);
        }
        _ => panic!("there is no parser called {parser}"),
    }
    Some(())
}

fn survives_toml(bank: &Bank) {
    let bytes = bank.to_bytes().ok();
    assert_eq!(text::toml::read(&text::toml::write(bank)).unwrap().to_bytes().ok(), bytes);
}

fn plain() -> Definition<'static> {
    Definition::new(soulslight::formats::material::Format::Matbin, Vec::new())
}

fn bind(definition: &Definition<'_>, metaparam: Option<&Metaparam>, program: Option<&Reflection>) {
    for profile in [&Profile::SEKIRO, &Profile::ELDEN_RING] {
        let inputs =
            binding::Inputs { metaparam, program, ..binding::Inputs::new(profile, definition) };
        if let Ok(bound) = binding::bind(&inputs) {
            binding::Buffer::ALL.into_iter().for_each(|buffer| _ = bound.bytes(buffer));
        }
    }
}
