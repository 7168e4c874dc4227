//! Writes a first input for each parser into `corpus/`, with the builders that the tests use.

use std::{fs, path::PathBuf, sync::LazyLock};

use soulslight::{BankFile, DEMO, Geometry, Options, Preview, formats::btl::Bank};
use soulslight_testkit::*;

const XML: &str = r#"<MATBIN><ShaderPath>C.spx</ShaderPath><Params><Param><Name>a</Name>
<Value xsi:type="ArrayOfFloat"><float>1</float><float>2</float></Value><Type>Float2</Type></Param>
</Params><Samplers><Sampler><Type>s</Type><Path>p</Path><Unk14><X>1</X><Y>2</Y></Unk14></Sampler>
</Samplers></MATBIN>"#;

const SCENE: &str = r#"{"asset":{"version":"2.0"},"scenes":[{"nodes":[0]}],
"nodes":[{"children":[1],"scale":[1,2,3]},{"mesh":0,"camera":0}],
"cameras":[{"type":"perspective","perspective":{"yfov":1,"znear":1}}],
"meshes":[{"primitives":[{"attributes":{"POSITION":0,"NORMAL":0},
"indices":1,"mode":4,"material":0}]}],
"materials":[{"alphaMode":"MASK"}],"bufferViews":[{"buffer":0,"byteLength":36,"byteOffset":0}],
"accessors":[{"bufferView":0,"componentType":5126,"count":3,"type":"VEC3"},
{"bufferView":0,"componentType":5121,"count":3,"type":"SCALAR","byteOffset":0}],
"buffers":[{"byteLength":36,
"uri":"data:;base64,AAECAAAAAAAAAAAAAACAPwAAAAAAAAAAAAAAAAAAgD8AAAAA"}]}"#;

type Files = [(&'static str, Vec<u8>); 5];

/// A small bank, and the dump of a small frame of it.
pub static CAPTURE: LazyLock<(Bank, Files)> = LazyLock::new(|| {
    let (mut bank, folder) = (BankFile::open(DEMO).unwrap().bank, tempfile::tempdir().unwrap());
    bank.lights.truncate(2);
    let options = Options { size: [64, 36], geometry: Some(Geometry::Demo), ..Options::default() };
    Preview::new(bank.clone(), "a.btl", &options).unwrap().dump(folder.path()).unwrap();
    let names = ["frame.json", "points.bin", "spots.bin", "lookup.bin", "indices.bin"];
    (bank, names.map(|name| (name, fs::read(folder.path().join(name)).unwrap())))
});

fn seed(parser: &str, name: &str) -> std::io::Result<PathBuf> {
    let folder = PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("corpus").join(parser);
    fs::create_dir_all(&folder).map(|()| folder.join(name).with_extension(parser))
}

pub fn write() -> Result<(), Box<dyn std::error::Error>> {
    let mut file = BankFile::open(DEMO)?;
    file.bank.lights.truncate(2);
    for form in ["dcx", "btl", "toml", "json", "csv", "gltf"] {
        file.save(seed(form, "demo")?)?;
    }
    let (color, slots) =
        ("C__snp_0_color_1", [("C__snp_Texture2D_1_AlbedoMap", "a.tif", [2.0; 2])]);
    let part = ("wall", ASSET, "AEG001_002", at(0.0, 0.0, 6.0));
    for (parser, bytes) in [
        ("dcx", krak(b"stored")),
        ("bnd", binder(&[("a.matbin", vec![1; 9]), ("b.dcx", krak(b"inner"))])),
        ("mtd", mtd("C", &[(color, &[1.0; 4]), ("g_AlphaRef", &[1.0])], &slots)),
        ("matbin", matbin("C", &[(color, 12, float_bytes(&[1.0; 5])), ("on", 0, vec![1])], &slots)),
        ("xml", XML.into()),
        ("metaparam", metaparam(&[(slots[0].0, 2, "group_1")], &[(color, 36, [13, 0, 1])], &["d"])),
        ("ppo", program(&[color], &[(slots[0].0, 1)])),
        ("msb", msb_with_variants(&[part], &[0], &[(7, [0.0; 3])], Some([0.0; 4]))),
        ("flver", flver("Wall.mtd", &slots)),
        ("dummies", flver_with_dummies("Wall.mtd", &[], &[(200, 0, [[1.0; 3]; 3])])),
        ("param", effect_param(ASSET_EFFECTS, &[(1002000, &[[7, 200]]), (5, &[])])),
        ("tpf", tpf(&[("a", &[0xF800, 0x001F])])),
        ("fxr", fxr(7, [0.0; 3], 609, &[&[1.0; 4], &[1.0; 4], &[6.0]])),
        ("scene", SCENE.into()),
    ] {
        fs::write(seed(parser, "built")?, bytes)?;
    }
    fs::write(seed("flver", "bound")?, krak(&binder(&[("a.flver", fine_flver("Wall.mtd", 4))])))?;
    for (index, (_, bytes)) in (0_u8..).zip(&CAPTURE.1) {
        fs::write(seed("capture", &index.to_string())?, [&[index], &bytes[..]].concat())?;
    }
    Ok(())
}
