use soulslight_engine::Profile;
use soulslight_formats::btl::{Bank, Light, Version};

use crate::{Key, Warning, WarningKind, words::counted};

/// `bank` as another version's, and a warning for each thing that this loses or changes.
///
/// Fields that only the new version's records hold get a new light's values.
pub fn change_version(bank: &Bank, version: Version) -> (Bank, Vec<Warning>) {
    if version == bank.version {
        return (bank.clone(), Vec::new());
    }
    let mut changed = bank.clone();
    let mut notes = Vec::new();
    (changed.version, changed.layout) = (version, Bank::new(version, Vec::new()).layout);
    let (old_new, new) = (bank.new_light(), changed.new_light());
    for field in
        Light::FIELDS.iter().filter(|field| bank.layout.holds(field) != changed.layout.holds(field))
    {
        let lost = bank
            .lights
            .iter()
            .filter(|light| !field.same(light, &old_new) && !field.same(light, &new))
            .count();
        if lost > 0 {
            notes.push(format!("`{}` is lost from {}", Key::of(field), counted(lost, "light")));
        }
        changed.lights.iter_mut().for_each(|light| field.copy(&new, light));
    }
    match [bank.version, version].map(Profile::for_bank) {
        [Some(from), Some(to)] if from != to => {
            let factor = from.exposure / to.exposure;
            let advice = format!("multiply them by about {factor:.2} to look alike");
            notes.push(format!(
                "powers are unchanged, and {} exposes them otherwise; {advice}",
                to.name
            ));
        }
        [None, Some(_)] | [Some(_), None] => notes.push(
            "versions below 15 have another lighting model, so the lights will look different"
                .into(),
        ),
        _ => {}
    }
    (changed, notes.into_iter().map(|note| Warning::new(WarningKind::Lost, note)).collect())
}
