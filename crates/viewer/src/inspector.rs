//! The library's explanations of one light and of one pixel.

use eframe::egui::{Context, Grid, Ui, Window};
use soulslight::{
    edit::words::{counted, rounded},
    explain::{LightReport, PixelReport, TERM_NAMES},
};

use crate::editor::Editor;

/// The window that says what each light adds to the inspected pixel.
pub fn show(context: &Context, editor: &mut Editor) {
    let Some(report) = editor.probe.and(editor.answers.pixel.as_ref()) else { return };
    let corner = context.content_rect().left_bottom() + [250.0, -340.0].into();
    let window = Window::new("Pixel").default_pos(corner).default_size([820.0, 260.0]).scroll(true);
    let mut is_open = true;
    window.open(&mut is_open).show(context, |ui| pixel(ui, report));
    editor.probe = editor.probe.filter(|_| is_open);
}

fn values<'a>(ui: &mut Ui, id: &str, rows: impl IntoIterator<Item = (&'a str, impl AsRef<[f32]>)>) {
    Grid::new(id).show(ui, |ui| {
        for (name, values) in rows {
            ui.weak(name.replace('_', " "));
            ui.label(rounded(values.as_ref(), 5));
            ui.end_row();
        }
    });
}

fn pixel(ui: &mut Ui, report: &PixelReport) {
    let ([x, y], [column, row]) = (report.pixel, report.tile);
    ui.label(format!("Pixel {x}, {y} in tile {column}, {row}"));
    for [name, text] in report.source.iter().flat_map(|it| it.rows()) {
        ui.label(format!("{name}: {text}"));
    }
    Grid::new("lights").striped(true).show(ui, |ui| {
        for heading in ["light", "pass", "diffuse", "specular"].into_iter().chain(TERM_NAMES) {
            ui.strong(heading.replace('_', " "));
        }
        for it in &report.lights {
            ui.end_row();
            ui.label(it.light.map_or(it.name.clone(), |index| format!("{index}: {}", it.name)));
            ui.label(if it.baked { "baked" } else { it.pass.unwrap_or("none") });
            ui.label(rounded(&it.diffuse.to_array(), 4));
            ui.label(rounded(&it.specular.to_array(), 4));
            it.terms.iter().flatten().for_each(|&term| _ = ui.label(rounded(&[term], 3)));
        }
    });
    ui.separator();
    ui.horizontal_top(|ui| {
        let totals = [
            ("diffuse", report.diffuse.to_array()),
            ("specular", report.specular.to_array()),
            ("baked diffuse", report.baked_diffuse.to_array()),
            ("scene value", report.scene_value.to_array()),
            ("display", report.display.map(f32::from)),
        ];
        values(ui, "totals", totals);
        values(ui, "surface", report.surface.iter().flat_map(|surface| surface.values()));
    });
}

/// Whether the game draws a light in this view, and its record.
pub fn light(ui: &mut Ui, report: &LightReport) {
    ui.label(match report.record {
        Ok(index) => {
            format!("It has {} record {index}, in {}.", report.kind, counted(report.tiles, "tile"))
        }
        Err(reason) => format!("It has no record: {reason}."),
    });
    if report.drawn_as_baked {
        ui.label("The picture has its baked light.");
    }
    report.remarks.iter().for_each(|remark| _ = ui.label(format!("Note: {remark}.")));
    let fields = report.fields.iter().flat_map(|record| record.fields());
    values(
        ui,
        "record",
        fields.flat_map(|(name, words)| words.chunks(4).map(move |row| (name, row))),
    );
}
