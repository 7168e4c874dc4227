//! The panel of the selected light: its findings, and every field that its bank declares.

use eframe::egui::{
    CollapsingHeader, ComboBox, DragValue, RichText, ScrollArea, TextEdit, Ui, color_picker,
};
use soulslight::{
    edit::{Cell, Key, Problem},
    engine::{color_bytes, squared_color},
    formats::btl::{Light, LightKind, Value},
};

use crate::{editor::Editor, inspector};

pub fn show(ui: &mut Ui, editor: &mut Editor) {
    ScrollArea::vertical().auto_shrink(false).show(ui, |ui| match editor.primary() {
        // What is half typed for one light must not turn up in the next.
        Some(index) => drop(ui.push_id(index, |ui| light(ui, editor, index))),
        None => bank(ui, editor),
    });
}

fn bank(ui: &mut Ui, editor: &mut Editor) {
    ui.heading(editor.name());
    ui.label("Select a light in the list or in the picture. The Help menu has the controls.");
    for found in &editor.findings {
        ui.separator();
        finding(ui, found.problem);
        let label = format!("Select the lights ({})", found.lights.len());
        let has_lights = found.problem != Problem::BakedRemoved && !found.lights.is_empty();
        if has_lights && ui.button(label).clicked() {
            editor.selection.clone_from(&found.lights);
        }
    }
    for warning in &editor.answers.warnings {
        ui.separator();
        ui.label(warning.to_string());
    }
}

fn finding(ui: &mut Ui, problem: Problem) {
    let (name, what, remedy) = (problem.name(), problem.cause(), problem.cure());
    ui.colored_label(ui.visuals().warn_fg_color, format!("{name}: {what}"));
    ui.label(format!("Remedy: {remedy}"));
}

fn light(ui: &mut Ui, editor: &mut Editor, index: usize) {
    ui.heading(match editor.selection.len() {
        1 => format!("Light {index}"),
        count => format!("Light {index} and {} more", count - 1),
    });
    // A scope keeps the fields' ids, and so a drag, the same when a finding comes or goes.
    ui.scope(|ui| {
        if editor.lights[index].baked {
            let warning = "It is baked, so neither the game nor the picture shows an edit of it.";
            ui.colored_label(ui.visuals().warn_fg_color, warning);
        }
        editor.problems_of(index).for_each(|problem| finding(ui, problem));
    });
    CollapsingHeader::new("How the game draws it").show(ui, |ui| {
        if let Some(report) = editor.answers.light.as_ref().filter(|it| it.light == index) {
            inspector::light(ui, report);
        }
    });
    let keys = editor.document.bank().fields().map(Key::of);
    let (unknown, known): (Vec<_>, Vec<_>) = keys.partition(|key| key.is_unknown());
    known.into_iter().for_each(|key| field(ui, editor, index, key));
    CollapsingHeader::new("Fields with no known effect").show(ui, |ui| {
        unknown.into_iter().for_each(|key| field(ui, editor, index, key));
    });
}

fn field(ui: &mut Ui, editor: &mut Editor, index: usize, key: Key) {
    let (bank, field) = (editor.document.bank().clone(), key.field);
    let light = &bank.lights[index];
    ui.add_space(3.0);
    ui.push_id(field.name, |ui| {
        ui.horizontal_wrapped(|ui| {
            ui.strong(key.to_string());
            if let Some(bytes) = color_picker(ui, key, light) {
                editor.change(field.name, |light| {
                    key.set(light, &bytes.map(|byte| Cell::Integer(byte.into())))
                });
            }
            for part in key.parts() {
                if let Some(cell) = value(ui, part, light) {
                    editor.change(field.name, |light| part.set(light, std::slice::from_ref(&cell)));
                }
            }
            // An angle's name has its unit.
            if !matches!(field.unit, "" | "degrees" | "radians") {
                ui.weak(field.unit);
            }
            if editor.selection.iter().any(|&other| !field.same(light, &bank.lights[other])) {
                ui.weak("(mixed)");
            }
        });
        ui.label(RichText::new(field.meaning).weak().size(11.0));
    });
}

/// It shows and picks the colour that the light has once the game has squared its bytes.
fn color_picker(ui: &mut Ui, key: Key, light: &Light) -> Option<[u8; 3]> {
    let Value::Bytes(&[red, green, blue]) = key.field.get(light) else { return None };
    if !key.field.name.ends_with("color") {
        return None;
    }
    let mut linear = squared_color([red, green, blue]).to_array();
    let picker =
        color_picker::color_edit_button_rgb(ui, &mut linear).accessible_name(format!("Pick {key}"));
    // An open picker reports its own rounding as a change, which would reach every selected light.
    Some(color_bytes(linear.into()))
        .filter(|&bytes| picker.changed() && bytes != [red, green, blue])
}

/// A widget for one value, and what the user has changed that to.
fn value(ui: &mut Ui, part: Key, light: &Light) -> Option<Cell<'static>> {
    let (response, cell) = match (part.field.get(light), part.get(light)) {
        (Value::Kind(old), _) => {
            let mut kind = old;
            let choice =
                ComboBox::from_id_salt("kind").selected_text(kind.name()).show_ui(ui, |ui| {
                    LightKind::ALL
                        .map(|choice| ui.selectable_value(&mut kind, choice, choice.name()))
                });
            choice.response.accessible_name(part.to_string());
            return (kind != old).then(|| Cell::Text(kind.name().into()));
        }
        (_, Cell::Bool(mut on)) => (ui.checkbox(&mut on, ""), Cell::Bool(on)),
        (stored, Cell::Integer(mut number)) => {
            let mut drag = DragValue::new(&mut number).speed(0.25);
            if let Value::Bytes(_) = stored {
                drag = drag.range(0..=255);
            }
            (ui.add(drag), Cell::Integer(number))
        }
        (_, Cell::Float(mut number)) => {
            let speed = match part.field.unit {
                "degrees" | "radians" => 0.5,
                "metres" => 0.02,
                _ => 0.005 * number.abs().clamp(0.2, 1e6),
            };
            // Every digit, or entering the box and leaving it would round the value.
            let drag = DragValue::new(&mut number)
                .speed(speed)
                .custom_formatter(|number, _| Cell::Float(number).to_string());
            (ui.add(drag), Cell::Float(number))
        }
        (_, Cell::Text(stored)) => {
            // An id is not valid until all of it is typed.
            let id = ui.scope_id().with(part.part);
            let draft = ui.memory(|memory| {
                memory.data.get_temp::<String>(id).filter(|_| memory.has_focus(id))
            });
            let mut text = draft.unwrap_or_else(|| stored.into_owned());
            let width = if part.part.is_some() { 60.0 } else { 190.0 };
            let response = ui.add(TextEdit::singleline(&mut text).id(id).desired_width(width));
            ui.data_mut(|data| data.insert_temp(id, text.clone()));
            (response, Cell::Text(text.into()))
        }
    };
    (response.accessible_name(part.to_string()).changed() && cell != part.get(light))
        .then_some(cell)
}
