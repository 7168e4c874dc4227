use serde_json::{Value, json};
use soulslight_testkit::*;

use crate::support::*;

const SLOT: &str = "C__snp_Texture2D_7_AlbedoMap";
const COLOR: &str = "C__snp_0_color_0";

fn stone(intensity: f32) -> Vec<u8> {
    let parameters = [
        ("on", 0, vec![1]),
        (COLOR, 12, float_bytes(&[0.5, 1.0, 0.0, 1.0, intensity])),
        ("group_1_CommonUV-UVParam", 9, float_bytes(&[3.0, 5.0])),
        ("g_AlphaRef", 5, vec![128, 0, 0, 0, 0, 0, 0, 0]),
    ];
    matbin("C[Stone]", &parameters, &[(SLOT, "a.tif", [0.0; 2])])
}

fn stone_metaparam() -> Vec<u8> {
    metaparam(
        &[(SLOT, 2, "group_1")],
        &[(COLOR, 36, [13, 0, 1]), ("on", 40, [0; 3])],
        &["C__snp_0_color_1_0"],
    )
}

fn elden_ring() -> Folder {
    let folder = Folder::new();
    let base = [
        (r"N:\a\Stone.matbin", stone(1.0)),
        (r"N:\a\Twin.matbin", stone(2.0)),
        (r"N:\b\Twin.matbin", stone(3.0)),
        ("Late.matbin", stone(4.0)),
    ];
    folder.write("ER/Game/Material/AllMaterial.matbinbnd.dcx", krak(&binder(&base)));
    folder.write(
        "ER/Game/Material/allmaterial_dlc01.matbinbnd.dcx",
        binder(&[("Late.matbin", stone(5.0))]),
    );
    folder.write("ER/Game/Material/allmaterial_dlc01.matbinbnd.dcx.bak", "not a binder");
    folder.write(
        "mod/material/allmaterial.matbinbnd.dcx",
        krak(&binder(&[("stone.matbin", stone(6.0))])),
    );

    // The first block of the filler is damaged, which only a reader that unpacks it would meet.
    let bundle = krak(&binder(&[("c[stone].metaparam", stone_metaparam())]));
    let mut shaders =
        krak(&binder(&[("filler", vec![0; 3 << 18]), (r"N:\C[Stone].shaderbdle", bundle)]));
    let block = 0x4C + 0x40002;
    shaders[block..block + 5].copy_from_slice(&[0x8C, 6, 0x03, 0xFF, 0xFC]);
    folder.write("ER/Game/shader/shaderbdle.shaderbdlebnd.dcx", shaders);
    folder
}

pub fn constant(bound: &Value, name: &str) -> Value {
    bound["constants"].as_array().unwrap().iter().find(|it| it["name"] == name).unwrap().clone()
}

#[test]
fn a_name_is_found_across_binders_and_under_a_mod() {
    let folder = elden_ring();
    for (name, intensity) in [
        ("sTONE", 1.0),
        (r"N:\x\Stone.matxml", 1.0),
        ("Late", 5.0),
        (r"N:\a\Twin.matxml", 2.0),
        ("twin.matbin", 3.0),
        ("Stone --mod-dir mod", 6.0),
    ] {
        assert_eq!(
            constant(&folder.json(&format!("bind --game-dir ER {name}")), COLOR)["value"][1],
            intensity,
            "{name}"
        );
    }
    assert!(folder.run("bind twin --game-dir ER").1.contains("2 members have this name"));
    folder.refuses("bind Stoen --game-dir ER", &["nearest are \"Stone\""]);
    folder.refuses("bind Stone", &["--game-dir"]);
    folder.write("packed/Data0.bhd", "");
    folder.refuses("bind Stone --game-dir packed", &["still packed", "UXM"]);
    folder
        .refuses("show ER/Game/shader/shaderbdle.shaderbdlebnd.dcx --member filler", &["corrupt"]);
}

#[test]
fn the_dump_holds_each_buffer() {
    let folder = elden_ring();
    folder.run("bind Stone --game-dir ER --dump out --set g_BloodAmount=0.5");
    let mut expected = File::zeros(256);
    expected
        .floats(16, &[(128.0 - 0.0001) / 255.0])
        .floats(48, &[0.5])
        .floats(144, &[0.5_f32.powf(2.2), 1.0, 0.0, 1.0])
        .words(160, &[1]);
    assert_eq!(folder.read("out/cbMtdParam.bin"), expected.0);
    assert_eq!(
        folder.read("out/cbTextureTilingScale.bin"),
        File::zeros(48).floats(32, &[3.0, 5.0, -1.0, -2.0]).0
    );
    assert!(folder.read("out/cbMatDynParam.bin").is_empty());
}

#[test]
fn sekiro_takes_its_places_from_the_program_of_its_switch() {
    let folder = Folder::new();
    let parameters: [(&str, &[f32]); 3] = [
        (COLOR, &[0.5, 1.0, 0.0, 0.25]),
        ("C__snp_0_color_0-Intensity", &[2.0]),
        ("GXFT_SATStaticSwitch", &[1.0]),
    ];
    folder.write(
        "mtd/allmaterialbnd.mtdbnd.dcx",
        binder(&[
            ("M[Veil] .mtd", Vec::new()),
            ("Robe.mtd", mtd("C_cloth", &parameters, &[(SLOT, "", [2.0; 2])])),
        ]),
    );
    let bundle = binder(&[
        ("C_cloth.metaparam", metaparam(&[(SLOT, 1, "")], &[(COLOR, 0, [12, 0, 0])], &[])),
        ("C_cloth_0_Gbuf.ppo", program(&[COLOR], &[])),
        ("C_cloth_1_Gbuf.ppo", program(&["C_PADDING", COLOR], &[("C_snp_0_Texture2D_7", 1)])),
    ]);
    folder.write("shader/shaderbdle.shaderbdlebnd.dcx", binder(&[("C_cloth.shaderbdle", bundle)]));
    let bound = folder.json("bind Robe --game-dir .");
    let color = constant(&bound, COLOR);
    assert_eq!(
        [&color["offset"], &color["value"], &bound["tiling"][0]["register"]],
        [&json!(400), &json!([1.0, 2.0, 0.0, 0.25]), &json!(1)]
    );

    assert_eq!(
        folder.json("show mtd/allmaterialbnd.mtdbnd.dcx --member robe")["description"],
        "説明①"
    );
    let inside = "show shader/shaderbdle.shaderbdlebnd.dcx --member C_cloth --member";
    assert_eq!(
        folder.json(&format!("{inside} C_cloth_0_Gbuf"))["members"][0]["name"],
        format!("SAT_MtdParam.inner.{COLOR}")
    );
    assert_eq!(
        folder.json(&format!("{inside} C_cloth.metaparam"))["parameters"][0]["type"],
        "linear colour"
    );
    assert!(folder.expect(1, "check mtd/allmaterialbnd.mtdbnd.dcx").0.contains("M[Veil] .mtd"));
}

const XML: &str = "\u{FEFF}<?xml version=\"1.0\"?>\r\n<MATBIN xmlns:xsi=\"x\"><filename>a &amp; b</filename>
<ShaderPath>N:\\C[Stone].spx</ShaderPath><Params>
<Param><Name>on</Name><Value xsi:type=\"xsd:boolean\">true</Value><Key>1</Key><Type>Bool</Type></Param>
<Param><Name>C__snp_0_color_&#48;</Name><Value><float>0.5</float><!-- - --><float> 1 </float><float>0</float><float>1E0</float><float>1</float></Value><Type>Float5</Type></Param>
<Param><Name>group_1_CommonUV-UVParam</Name><Value><float>3</float><float>5</float></Value><Type>Float2</Type></Param>
<Param><Name>g_AlphaRef</Name><Value><int>128</int><int>0</int></Value><Type>Int2</Type></Param></Params>
<Samplers><Sampler><Type>C__snp_Texture2D_7_AlbedoMap</Type><Path /><Unk14><X>0</X><Y>0</Y></Unk14></Sampler></Samplers></MATBIN>";

#[test]
fn loose_files_and_xml_give_the_same_and_say_what_is_missing() {
    let folder = Folder::new();
    folder.write("a.matbin", stone(1.0));
    folder.write("a.matbin.xml", XML);
    folder.write("a.metaparam", stone_metaparam());
    let [binary, text] = ["a.matbin", "a.matbin.xml"]
        .map(|name| folder.json(&format!("bind {name} --metaparam a.metaparam")));
    assert_eq!([&binary["constants"], &binary["tiling"]], [&text["constants"], &text["tiling"]]);
    assert!(
        folder.run("bind a.matbin --set onn=true").1.contains("no onn, and it went into no buffer")
    );
    let (table, notes) = folder.run("bind a.matbin");
    assert!(
        notes.contains("no metaparam")
            && table
                .lines()
                .any(|line| line.starts_with(COLOR) && line.ends_with("needs the metaparam"))
    );

    for (from, to, cause) in [
        ("0.5", "0,5", "line 5: \"0,5\""),
        ("Float2", "Float3", "has 2 values"),
        ("</MATBIN>", "", "cut short"),
        ("MATBIN", "FLVER", "<FLVER>"),
    ] {
        folder.write("b.xml", XML.replace(from, to));
        folder.refuses("bind b.xml", &["b.xml", cause]);
    }
    let texture = "<Textures><Texture><Type>t</Type><Path/><UnkFloats><float>4</float><float>2</float></UnkFloats></Texture></Textures>";
    folder.write("c.mtd.xml", format!("<MTD><ShaderPath>x.spx</ShaderPath>{texture}</MTD>"));
    let bound = folder.json("bind c.mtd.xml");
    assert_eq!(
        [&bound["game"], &bound["tiling"][0]["row"]],
        [&json!("sekiro"), &json!([4.0, 2.0, -1.5, -0.5])]
    );
}

#[test]
fn shader_files_of_another_layout_are_refused() {
    let folder = Folder::new();
    folder.write("a.matbin", stone(1.0));
    let cases = [
        ("--metaparam", metaparam(&[], &[(COLOR, 16381, [13, 0, 1])], &[]), "beyond"),
        (
            "--program",
            File(program(&[COLOR], &[])).put(0x2C + 28, b"none").0.clone(),
            "Shader Model 5",
        ),
    ];
    for (flag, bytes, cause) in cases {
        folder.write("shader.bin", bytes);
        folder.refuses(&format!("bind a.matbin {flag} shader.bin"), &["shader.bin", cause]);
    }
}

#[test]
fn a_bundles_metaparam_may_have_any_name_and_one_that_cannot_be_trusted_is_a_note() {
    let folder = elden_ring();
    let version_4 = File(stone_metaparam()).words(8, &[4]).0.clone();
    for (metaparam, placed, note) in [
        (stone_metaparam(), Some(144), None),
        (version_4, None, Some("version 4")),
        (metaparam(&[], &[(COLOR, 61, [13, 0, 1])], &[]), Some(244), Some("no room for 1 param")),
    ] {
        let bundle = binder(&[("Other.metaparam", metaparam)]);
        let shaders = binder(&[("C[Stone].shaderbdle", bundle)]);
        folder.write("ER/Game/shader/shaderbdle.shaderbdlebnd.dcx", shaders);
        let (report, notes) = folder.run("bind Stone --game-dir ER --json");
        let bound: Value = serde_json::from_str(&report).unwrap();
        let color = bound["constants"].as_array().unwrap().iter().find(|it| it["name"] == COLOR);
        assert_eq!(color.and_then(|it| it["offset"].as_u64()), placed);
        assert!(note.map_or(notes.is_empty(), |note| notes.contains(note)), "{notes}");
    }
}

#[test]
fn a_gxflver_family_takes_its_program_from_their_common_binder() {
    let folder = Folder::new();
    let material = mtd("GXFlver_ColDif", &[("g_GlowScale", &[2.0])], &[]);
    folder.write("mtd/allmaterialbnd.mtdbnd.dcx", binder(&[("Old.mtd", material)]));
    for name in ["GXFlver_ColDif_Gbuf.ppo", "gxflver_coldif.ppo"] {
        let programs = binder(&[
            ("GXFlver_ColDifSpc_Gbuf.ppo", program(&["FC_GlowScale"], &[])),
            (name, program(&["PADDING", "FC_GlowScale"], &[])),
        ]);
        folder.write("shader/gxflvershader.shaderbnd.dcx", programs);
        assert_eq!(constant(&folder.json("bind Old --game-dir ."), "FC_GlowScale")["offset"], 400);
    }
}
