//! Any summary as named facts, and then a table for each list of rows.

use std::io::{self, Write};

use serde::Serialize;
use serde_json::Value;

use super::{Text, table::Table};

/// A summary, or a list of summaries, whose text follows from its fields.
#[derive(Serialize)]
#[serde(transparent)]
pub struct Listing<T>(pub T);

impl<T: Serialize> Text for Listing<T> {
    fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        match serde_json::to_value(self)? {
            Value::Array(all) => {
                all.iter().try_for_each(|it| summary(it, out).and_then(|()| writeln!(out)))
            }
            one => summary(&one, out),
        }
    }
}

fn summary(summary: &Value, out: &mut dyn Write) -> io::Result<()> {
    let spaced = |name: &String| name.replace('_', " ");
    let mut facts = Table::default();
    let mut tables = Vec::new();
    for (name, value) in summary.as_object().into_iter().flatten() {
        match value.as_array().filter(|rows| rows.iter().all(Value::is_object)) {
            Some(rows) => tables.push((name, rows)),
            None => facts.row([spaced(name), cell(value)]),
        }
    }
    write!(out, "{facts}")?;
    for (name, rows) in tables.into_iter().filter(|(_, rows)| !rows.is_empty()) {
        let objects = rows.iter().filter_map(Value::as_object);
        let mut table = Table::default();
        table.row(objects.clone().take(1).flat_map(|first| first.keys().map(spaced)));
        objects.for_each(|row| table.row(row.values().map(cell)));
        write!(out, "\n{} ({})\n{table}", spaced(name), rows.len())?;
    }
    Ok(())
}

fn cell(value: &Value) -> String {
    let joined = |parts: Vec<String>| parts.join(", ");
    match value {
        Value::Null => "-".into(),
        Value::String(text) => text.clone(),
        Value::Array(items) => joined(items.iter().map(cell).collect()),
        Value::Object(members) => {
            joined(members.iter().map(|(name, value)| format!("{name} {}", cell(value))).collect())
        }
        Value::Number(number) => match number.as_f64().filter(|_| number.is_f64()) {
            Some(widened) => (widened as f32).to_string(),
            None => number.to_string(),
        },
        Value::Bool(on) => on.to_string(),
    }
}
