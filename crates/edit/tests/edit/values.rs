//! Edits that are built as values, their errors, and undo.

use soulslight_edit::{
    Assignment, Comparison, Edit, ErrorKind, History, Key, Operator, Relation, Selection, text,
};
use soulslight_formats::btl::{Bank, Light, Version};

fn bank(radii: &[f32]) -> Bank {
    let lights = radii.iter().map(|&radius| Light { radius, ..Light::default() });
    Bank::new(Version::ELDEN_RING, lights.collect())
}

#[test]
fn an_edit_built_as_values_changes_only_the_chosen_lights() {
    let radius = Key::parse("radius").unwrap();
    let large = Comparison::new(radius, Relation::Greater, [5.0]).unwrap();
    let edit = Edit {
        selection: Selection { comparisons: vec![large], ..Selection::default() },
        assignments: vec![Assignment::new(radius, Operator::Multiply, [2.0]).unwrap()],
        ..Edit::default()
    };
    assert!(edit.apply(&bank(&[4.0, 6.0])).unwrap().bank.same_lights(&bank(&[4.0, 12.0])));
    assert!(Assignment::new(radius, Operator::Multiply, [1.0, 2.0]).is_err());
}

#[test]
fn an_error_has_its_kind_and_place_as_values() {
    let error = text::csv::read("name,radius,version\na,1,18\nb,wide,18\n").unwrap_err();
    assert_eq!((error.location.row, error.location.column), (Some(3), Some(1)));

    let error = text::json::read("{\n\n]").unwrap_err();
    assert_eq!((error.kind, error.location.line), (ErrorKind::Malformed, Some(3)));
    assert!(std::error::Error::source(&error).unwrap().is::<serde_json::Error>());
}

#[test]
fn a_drag_is_one_step_and_a_new_edit_ends_redo() {
    let mut history = History::new(bank(&[1.0]));
    assert!(!history.change(bank(&[1.0]), false) && !history.can_undo());
    for (radius, continues) in [(2.0, false), (3.0, true), (4.0, false)] {
        history.change(bank(&[radius]), continues);
    }
    let mut after = |step: fn(&mut History)| {
        step(&mut history);
        history.bank().lights[0].radius
    };
    let steps = [History::undo, History::undo, History::undo, History::redo];
    assert_eq!(steps.map(&mut after), [3.0, 1.0, 1.0, 3.0]);
    assert!(history.can_redo() && history.change(bank(&[5.0]), false) && !history.can_redo());
}
