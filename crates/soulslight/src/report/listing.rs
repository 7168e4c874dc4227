//! Facts and tables, which most reports are made of.

use std::fmt;

use serde_json::Value;

use super::{Report, table::Table};

/// Named facts, then named tables.
#[derive(Debug, Clone, Default)]
pub struct Listing {
    facts: Vec<(&'static str, Value)>,
    tables: Vec<Rows>,
}

#[derive(Debug, Clone)]
struct Rows {
    name: &'static str,
    columns: &'static [&'static str],
    rows: Vec<Vec<Value>>,
}

impl Listing {
    pub(crate) fn fact(mut self, name: &'static str, value: impl Into<Value>) -> Self {
        self.facts.push((name, value.into()));
        self
    }

    pub(crate) fn table<const N: usize>(
        mut self,
        name: &'static str,
        columns: &'static [&'static str; N],
        rows: impl IntoIterator<Item = [Value; N]>,
    ) -> Self {
        self.tables.push(Rows { name, columns, rows: rows.into_iter().map(Vec::from).collect() });
        self
    }
}

impl Report for Listing {
    fn to_json(&self) -> Value {
        let tables = self.tables.iter().map(|Rows { name, columns, rows }| {
            (
                *name,
                rows.iter()
                    .map(|row| Value::from_iter(columns.iter().copied().zip(row.clone())))
                    .collect(),
            )
        });
        self.facts.iter().cloned().chain(tables).collect()
    }
}

impl fmt::Display for Listing {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let spaced = |name: &str| name.replace('_', " ");
        let mut facts = Table::default();
        for (name, value) in &self.facts {
            facts.row([spaced(name), cell(value)]);
        }
        write!(out, "{facts}")?;
        for Rows { name, columns, rows } in
            self.tables.iter().filter(|table| !table.rows.is_empty())
        {
            let mut table = Table::default();
            table.row(columns.iter().map(|name| spaced(name)));
            rows.iter().for_each(|row| table.row(row.iter().map(cell)));
            write!(out, "\n{} ({})\n{table}", spaced(name), rows.len())?;
        }
        Ok(())
    }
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
        Value::Number(number) => number.as_f64().unwrap_or(f64::NAN).to_string(),
        Value::Bool(on) => on.to_string(),
    }
}

/// Several listings, one after another.
#[derive(Debug, Clone)]
pub struct Listings(pub Vec<Listing>);

impl Report for Listings {
    fn to_json(&self) -> Value {
        self.0.iter().map(Listing::to_json).collect()
    }
}

impl fmt::Display for Listings {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().try_for_each(|listing| writeln!(out, "{listing}"))
    }
}
