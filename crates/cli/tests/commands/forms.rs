//! Banks as TOML, JSON, CSV and glTF.

use soulslight::{
    BankFile,
    formats::btl::{Flag, Light, LightKind},
};

use crate::support::*;

fn opened(folder: &Folder, name: &str, text: &str) -> Vec<Light> {
    folder.write(name, text);
    BankFile::open(folder.path(name)).unwrap().bank.lights
}

#[test]
fn a_light_needs_only_the_fields_that_matter_under_any_of_their_names() {
    let text = "game = 'Sekiro'\r\n[[Light]]\r\nName = 'é'\r\nTYPE = 'Spot'\r\nConeAngle = 40\r\n'rotation (degrees)' = [90, 0, 0]\r\nSharpness = 2.5\r\ndiffuse_colour = [1, 2, 3]\r\n";
    let light = &opened(&Folder::new(), "a.toml", text)[0];
    assert_eq!(
        (&*light.name, light.kind, light.vertical_angle, light.source_radius, light.diffuse_color),
        ("é", LightKind::Spot, 40.0, 2.5, [1, 2, 3])
    );
    assert_eq!(light.rotation, [std::f32::consts::FRAC_PI_2, 0.0, 0.0]);
    let rest = (
        light.radius,
        light.lighting_model,
        light.shadow_strength,
        light.fog_anisotropy,
        light.shadow_quality,
        light.event_id,
        light.baked,
    );
    assert_eq!(rest, (10.0, 0, 1.0, 0.2, 0, -1, Flag::OFF));
}

#[test]
fn mistakes_in_toml_and_json_give_their_line() {
    let folder = Folder::new();
    for (line, cause) in [
        ("radus = 3", "the nearest is `radius`"),
        ("rotation = [0, 1, 0]", "needs its unit"),
        ("position = [1, 2]", "takes 3 values"),
        ("diffuse_color = [1, 2, 256]", "from 0 to 255"),
        ("radius = 1e39", "cannot be"),
        ("radius = 1,5", "line 4"),
        ("Sharpness = 2", "given twice"),
    ] {
        folder.write("a.toml", format!("version = 18\n[[light]]\nsource_radius = 1\n{line}\n"));
        folder.refuses("show a.toml", &["a.toml", "line 4", cause]);
    }
    folder.write("a.json", "{\"version\": 18,\n\"lights\": [{\n\"radus\": 3}]}");
    folder.refuses("show a.json", &["line 3", "`radius`"]);
    for (text, cause) in [
        ("[[light]]", "no `version`"),
        ("format = 2", "newer"),
        ("version = 6\n[[light]]\nfog_scale = 1", "too short"),
    ] {
        folder.write("a.toml", text);
        folder.refuses("show a.toml", &[cause]);
    }
}

#[test]
fn csv_reads_back_as_spreadsheets_save_it() {
    let folder = Folder::new();
    let expected = opened(
        &folder,
        "a.csv",
        "name,radius,position.x,baked,version\n松明,1.234,-0.5,1,18\n'1-2,8,1200,0,18\n",
    );
    assert_eq!(
        (&*expected[1].name, expected[0].radius, expected[0].position[0], expected[0].baked),
        ("1-2", 1.234, -0.5, Flag::ON)
    );
    for text in [
        "\u{FEFF}sep=;\r\nMy lights;;;;\r\n;;;;\r\nVERSION;Baked;Position X;Radius;Name;\r\n18;TRUE;-0,5;1,234;松明;\r\n\r\n;;;;\r\n;false;1,2E+03; 8 ;'1-2;\r\n",
        "name\tradius\tposition_x\tbaked\tversion\r松明\t1.234\t-0.5\tyes\t18\r'1-2\t8\t1200.0\t\t18",
        "radius, name, position.x, baked, version\n1.234, 松明, -0.5, 1, 18\n8, '1-2, 1200, 0, 18\n",
        "# Notes,name,radius,position.x,baked,version\ndim,松明,1.234,-0.5,1,18\n,'1-2,8,1200,0,18\n",
        "name,radius,position.x,baked,version\n\"松明\",\"1,234\",\"-0,5\",1,18\n'1-2,8,1200,0,18\n",
    ] {
        assert_eq!(opened(&folder, "b.csv", text), expected);
    }
    for (text, cause) in [
        ("name;radius;version\na;1.234;18", "cell B2: \"1.234\" could have"),
        ("name;radius;position.x;version\na;1.234;0,5;18", "cell B2"),
        ("name,radius,version\na,\"1,234\",18", "cell B2"),
        ("name;radius;version\na;1.234,5;18", "cell B2"),
        ("version,name,radius\n18,a,1,5", "cell D2: this column has no heading"),
        ("version,name,radius\n18,a", "row 2: it has 2 cells"),
        ("name,radios,version\n", "cell B1: there is no field `radios`"),
        ("name,version\na,18\nb,16", "cell B3"),
        ("name,version\r\n\"two\r\nlines\",18\r\n\r\nb,16", "cell B4"),
        ("\rname,version\ra,18\rb,16", "cell B4"),
        ("version,radius\n18,1\nTotal,1", "row 3: it looks like a total"),
        ("name,version,Remarks\n", "needs # before"),
    ] {
        folder.write("c.csv", text);
        folder.refuses("show c.csv", &["c.csv", cause]);
    }
    folder.write("c.csv", b"name,version\n\x8F\xBC\x96\xBE,18");
    folder.refuses("show c.csv", &["CSV UTF-8"]);
}

#[test]
fn rows_that_are_no_lights_and_lost_letters_are_named() {
    let folder = Folder::new();
    let sheet =
        "name,type,position.x,radius,version\nGate,spot,-1200.5,12.5,18\nHall,point,3,4,18\n";
    for (row, cause) in [
        ("Total,,-1197.5,16.5,", "row 4: it looks like a total"),
        ("AVERAGE:,,,8.25,18", "row 4: it looks like a total"),
        ("Yhteensä,,-1197.5,16.5,", "row 4: it looks like the sum"),
        (",,,16.5,", "row 4: it looks like the sum"),
        ("checked on Monday,,,,", "row 4: it looks like a remark"),
        ("checked on Monday", "row 4: it looks like a remark"),
        ("??A,point,0,1,18", "cell A4: \"??A\" has ? in place of letters"),
        ("touch_?_000,point,0,1,18", "CSV UTF-8"),
    ] {
        folder.write("a.csv", format!("{sheet}{row}\n"));
        folder.refuses("show a.csv", &["a.csv", cause]);
    }
    for (text, count) in [
        (format!("{sheet}# Total,,-1197.5,16.5,\n#todo\n"), 2),
        (format!("{sheet}New,,,16.5,\nTotal,point,,,\n#3,,1,,\nwhy?,point,,,\n"), 6),
        (format!("\u{FEFF}{sheet}??A,point,0,1,18\n"), 3),
    ] {
        assert_eq!(opened(&folder, "a.csv", &text).len(), count, "{text}");
    }
}

#[test]
fn a_path_alone_converts_beside_itself_and_back() {
    let folder = Folder::new();
    folder.run("convert demo map/a.btl.dcx");
    let original = folder.read("map/a.btl.dcx");
    folder.run("map/a.btl.dcx");
    assert!(folder.run("map/a.btl.dcx.toml").1.contains("up to date"));
    std::fs::remove_file(folder.path("map/a.btl.dcx")).unwrap();
    folder.run("map/a.btl.dcx.toml");
    assert_eq!(folder.read("map/a.btl.dcx"), original);
}

#[test]
fn a_change_of_version_says_what_is_lost() {
    let folder = Folder::new();
    folder.write_bank("a.btl", vec![lamp(), Light { exposure_weight: 1.0, ..lamp() }]);
    let told = folder.run("convert a.btl b.btl --bank-version 6").1;
    assert!(
        told.contains("`exposure_weight` is lost from 1 light")
            && told.matches("is lost").count() == 1,
        "{told}"
    );
    folder.run("convert b.btl c.btl --bank-version 18");
    assert_eq!(
        folder.expect(1, "diff a.btl c.btl").0,
        "~ light 1 \"灯り\": exposure_weight 1.0 -> 0.0\n"
    );
}

#[test]
fn editing_toml_keeps_its_comments_and_spelling() {
    let folder = Folder::new();
    folder.write("a.toml", "# My mod\nversion = 18\n\n# gone\n[[light]]\nname = 'a'\n\n# the gate\n[[light]]\nname = 'b'\nSharpness = 2 # soft\n");
    folder.run("set a.toml --light 0 --remove");
    folder.run("set a.toml source_radius*=2 radius=3");
    assert_eq!(
        String::from_utf8(folder.read("a.toml")).unwrap(),
        "# My mod\nversion = 18\n\n# the gate\n[[light]]\nname = 'b'\nSharpness = 4.0 # soft\nradius = 3.0\n"
    );
}
