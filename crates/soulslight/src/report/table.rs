//! Columns of text.

use std::fmt;

use soulslight_scene::Camera;
use unicode_width::UnicodeWidthStr;

/// Rows that are printed with their columns lined up, wide letters included.
#[derive(Default)]
pub(crate) struct Table {
    rows: Vec<Vec<String>>,
}

impl Table {
    pub fn row<T: ToString>(&mut self, cells: impl IntoIterator<Item = T>) {
        self.rows.push(cells.into_iter().map(|cell| printable(cell.to_string())).collect());
    }
}

impl fmt::Display for Table {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut widths = vec![0; self.rows.iter().map(Vec::len).max().unwrap_or(0)];
        for row in &self.rows {
            // A row's last cell has nothing to line up after it.
            for (width, cell) in widths.iter_mut().zip(&row[..row.len().saturating_sub(1)]) {
                *width = cell.width().max(*width);
            }
        }
        let mut line = String::new();
        for row in &self.rows {
            line.clear();
            for (cell, width) in row.iter().zip(&widths) {
                line += cell;
                line.extend(std::iter::repeat_n(' ', width.saturating_sub(cell.width()) + 2));
            }
            writeln!(out, "{}", line.trim_end())?;
        }
        Ok(())
    }
}

/// Control characters spelt out, so that a name in a file cannot steer a terminal.
pub(crate) fn printable(text: String) -> String {
    if !text.contains(char::is_control) {
        return text;
    }
    text.chars()
        .map(|c| if c.is_control() { c.escape_default().to_string() } else { c.into() })
        .collect()
}

/// `values` to `digits` decimal places, less trailing zeros, with commas between.
pub(crate) fn rounded(values: &[f32], digits: i32) -> String {
    let scale = 10_f64.powi(digits);
    // Adding 0 turns -0 into 0.
    let round =
        |&value: &f32| (((f64::from(value) * scale).round() / scale) as f32 + 0.0).to_string();
    values.iter().map(round).collect::<Vec<_>>().join(", ")
}

/// The flags that give this camera back.
pub(crate) fn camera_flags(Camera { eye, target, fov }: Camera) -> String {
    let [eye, target] = [eye, target].map(|point| rounded(&point.to_array(), 3).replace(' ', ""));
    format!("--eye {eye} --target {target} --fov {}", rounded(&[fov], 3))
}

/// Such as `1 light` and `2 lights`.
pub(crate) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// Such as `light 3`, or `lights 1, 2 and 40 more`.
pub(crate) fn name_lights(indices: &[usize]) -> String {
    /// Past this many, the rest are only counted.
    const MOST_NAMED: usize = 8;
    let named: Vec<String> = indices.iter().take(MOST_NAMED).map(usize::to_string).collect();
    match (indices.len(), named.join(", ")) {
        (0, _) => "the whole bank".into(),
        (1, named) => format!("light {named}"),
        (..=MOST_NAMED, named) => format!("lights {named}"),
        (count, named) => format!("lights {named} and {} more", count - MOST_NAMED),
    }
}
