//! Keeps `docs/fields.md` as the declaration of a light's fields has it.

use std::{env, fs};

use soulslight_edit::Key;
use soulslight_formats::btl::Light;

const PREFACE: &str = "\
# The fields of a light

Every name works in TOML, JSON, CSV and `set`; [Editing](editing.md) has the rules. Offsets are those of records with 64-bit
name offsets. Records of 192 and 200 bytes end before 0xC8, and those of 232 before 0xE8. \"New\" is a new light's value in
Elden Ring; in earlier games `shadow_quality` is 0.

`UPDATE_DOCS=1 cargo test the_field_reference` writes this page from `Light::FIELDS`.

| Offset | Name | Parts | Unit | New | Meaning | Other names |
|---|---|---|---|---|---|---|
";

fn row(key: Key) -> String {
    let (field, name) = (key.field, key.to_string());
    let parts: Vec<String> =
        key.parts().map(|part| part.to_string()[name.len()..].into()).collect();
    let new = if field.name == "id" { "zeros".into() } else { key.show(&Light::default()) };
    format!(
        "| {:#04X} | `{name}` | {} | {} | {new} | {} | {} |\n",
        field.offset,
        parts.join(" "),
        field.unit.replace("radians", "degrees"),
        field.meaning,
        field.older_names.join(", "),
    )
}

#[test]
fn the_field_reference_is_up_to_date() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/fields.md");
    let page = PREFACE.to_owned() + &Light::FIELDS.iter().map(Key::of).map(row).collect::<String>();
    if env::var_os("UPDATE_DOCS").is_some() {
        fs::write(path, &page).unwrap();
    }
    assert!(
        fs::read_to_string(path).unwrap() == page,
        "run `UPDATE_DOCS=1 cargo test the_field_reference`"
    );
}
