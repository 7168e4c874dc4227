//! Comments, notes and a sheet's layout survive every edit.

use fastrand::Rng;

use crate::support::*;

const TOML: &str = "version = 18\n# about A\n[[light]]\nname = \"A\"\nradius = 5 # five\n";

#[test]
fn a_sheet_keeps_its_title_separator_and_notes() {
    let folder = Folder::new();
    let sheet = "My torches;;;\r\nversion;name;radius;# note\r\n18;A;5,5;keep this\r\n\r\n# the yard;;;\r\n18;B;6;\"and; this\"\r\n";
    folder.write("a.csv", sheet);
    folder.run("set a.csv --name B radius=1.125");
    assert_eq!(folder.text("a.csv"), sheet.replace(";6;", ";1,125;"));

    folder.run("set a.csv --name A name=C position.y=2");
    folder.run("set a.csv --name C --remove -o b.csv");
    folder.run("convert a.csv a.csv --bank-version 19");
    assert_eq!(
        folder.text("a.csv"),
        "My torches;;;\r\nversion;name;radius;# note;position.y\r\n19;C;5,5;keep this;2\r\n\r\n# the yard;;;;\r\n19;B;1,125;\"and; this\";\r\n"
    );
    // With 5,5 gone, nothing else would show that the comma is a decimal one.
    assert!(folder.text("b.csv").ends_with("18;B;1,1250;\"and; this\";\r\n"));

    folder.run("convert a.csv a.tsv");
    folder.run("set a.tsv --add name=松明");
    assert!(
        folder.text("a.tsv").starts_with("\u{FEFF}name\ttype\t")
            && folder.lights("a.tsv").len() == 3
    );
}

#[test]
fn toml_keeps_its_comments_through_a_rename_with_a_move_and_a_new_version() {
    let folder = Folder::new();
    folder.write("a.toml", TOML);
    folder.run("set a.toml name=B position=1,2,3");
    assert_eq!(
        folder.text("a.toml"),
        TOML.replace("\"A\"", "\"B\"") + "position = [1.0, 2.0, 3.0]\n"
    );

    // The same change, where it comes from another form and nothing says which light is which.
    folder.write("b.toml", TOML);
    folder.run("convert a.toml a.btl");
    folder.run("convert a.btl b.toml");
    assert_eq!(folder.text("b.toml"), folder.text("a.toml"));

    for (heading, version, output) in [("version = 18", 16, "a"), ("game = 'elden-ring'", 6, "c")] {
        folder.write("a.toml", TOML.replace("version = 18", &format!("{heading} # ours")));
        folder.run(&format!("convert a.toml {output}.toml --bank-version {version}"));
        let text = folder.text(&format!("{output}.toml"));
        assert!(
            text.contains(&TOML["version = 18\n".len()..]) && text.contains("# ours"),
            "{text}"
        );
        assert_eq!(folder.json(&format!("show {output}.toml"))["version"], version);
    }
}

#[test]
fn toml_of_any_shape_keeps_its_comments() {
    let folder = Folder::new();
    for text in [
        "version = 18\r\n[[light]] # one\r\nposition = [\r\n  1, # two\r\n  2, 3,\r\n]\r\n# three\r\n",
        "version = 18 # one\nlight = [\n  # two\n  { position = [1, 2, 3] },\n] # three\n",
        "version = 18\n# one\n[[light]]\nposition = [1, 2, 3]\n# two\n[light.other]\nunknown_30 = 1 # three\n",
    ] {
        folder.write("a.toml", text);
        folder.run("set a.toml position.x=7 unknown_30=2");
        let after = folder.text("a.toml");
        assert!(
            ["# one", "# two", "# three"].iter().all(|it| after.matches(it).count() == 1),
            "{after}"
        );
        assert_eq!(after.contains('\r'), text.contains('\r'));
        assert_eq!(folder.lights("a.toml")[0].position, [7.0, 2.0, 3.0]);
    }
}

#[test]
fn comments_stay_with_their_lights_when_those_take_each_others_places() {
    let folder = Folder::new();
    let text = |xs: [u8; 2]| {
        xs.iter().zip(["west", "east"]).fold("version = 18\n".to_owned(), |text, (x, word)| {
            format!("{text}# {word}\n[[light]]\nposition = [{x}.0, 0.0, 0.0]\n")
        })
    };
    folder.write("a.toml", text([0, 50]));
    folder.run("set a.toml position.x+=50");
    assert_eq!(folder.text("a.toml"), text([50, 100]));
}

#[test]
fn the_git_driver_merges_both_sides_comments() {
    let folder = Folder::new();
    let merged = |base: &str, ours: &str, theirs: &str| {
        [("O", base), ("A", ours), ("B", theirs)].iter().for_each(|it| folder.write(it.0, it.1));
        folder.run("merge O A B -o A");
        folder.text("A")
    };
    let ours = TOML.replace("# about A\n", "# about A\n# ours\n");
    let theirs = TOML.replace("5 # five", "6 # six") + "# new\n[[light]]\nname = \"N\"\n# end\n";
    let text = merged(TOML, &ours, &theirs);
    assert!(text.starts_with(&ours.replace("5 # five", "6.0 # six")), "{text}");
    assert!(text.contains("# new\n[[light]]\nname = \"N\"") && text.ends_with("# end\n"), "{text}");
    let only_comments = TOML.replace("name =", "# theirs\nname =");
    assert_eq!(merged(TOML, TOML, &only_comments), only_comments);

    let sheet = |rows: &str| format!("version,name,diffuse_power{rows}");
    let text = merged(
        &sheet("\n18,A,1\n18,B,1\n"),
        &sheet(",# ours\n18,A,2,dim\n18,B,1,\n"),
        &format!("Title\n{}", sheet(",# theirs\n18,A,1,\n18,B,3,bright\n")),
    );
    assert_eq!(
        text,
        format!("Title\n{}", sheet(",# ours,# theirs\n18,A,2,dim,\n18,B,3,,bright\n"))
    );
}

#[test]
fn random_edits_keep_each_note_on_its_light() {
    let (folder, mut rng) = (Folder::new(), Rng::with_seed(13));
    let mut toml = String::from("version = 18\n");
    let mut sheet = String::from("name;version;# note;event_id\n");
    for n in 0..6 {
        toml += &format!("[[light]]\nname = 'Torch'\nevent_id = {n} # note {n}\n");
        sheet += &format!("Torch;18;note {n};{n}\n");
    }
    folder.write("a.toml", toml);
    folder.write("a.csv", sheet);
    let edits =
        ["--remove", "name=x position.x+=50", "radius*=1.234", "type=spot", "--copy event_id=-1"];
    for _ in 0..12 {
        let edit = format!(
            "--light {} {}",
            rng.usize(..folder.lights("a.csv").len()),
            rng.choice(edits).unwrap()
        );
        for name in ["a.toml", "a.csv"] {
            folder.run(&format!("set {name} {edit}"));
        }
        for n in folder.lights("a.csv").iter().map(|it| it.event_id).filter(|&n| n >= 0) {
            assert!(
                folder.text("a.toml").contains(&format!("event_id = {n} # note {n}\n")),
                "{edit}"
            );
            assert!(folder.text("a.csv").contains(&format!(";note {n};{n}")), "{edit}");
        }
    }
}
