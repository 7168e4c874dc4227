use std::fmt;

use serde_json::{Value, json};

use super::{
    Report,
    json::{number, numbers},
    table::{Table, counted, rounded},
};
use crate::verify::{Verdict, Weight};

impl Report for Verdict {
    fn to_json(&self) -> Value {
        let differences = |weight| -> Value {
            self.of(weight)
                .map(|it| json!({"light": it.light, "field": it.field, "text": it.text}))
                .collect()
        };
        let largest = self.largest.iter().map(|it| {
            json!({"kind": it.kind, "field": it.field, "difference": number(it.difference), "light": it.light})
        });
        let strangers = self.strangers.iter().map(|it| {
            json!({"kind": it.kind, "record": it.record, "position": numbers(&it.position.to_array())})
        });
        json!({
            "matched": self.matched,
            "tiles": self.tiles,
            "faults": differences(Weight::Fault),
            "stand_in_differences": differences(Weight::StandIn),
            "records_of_no_light": strangers.collect::<Value>(),
            "lights_with_no_record": self.missing,
            "largest_differences": largest.collect::<Value>(),
            "unchecked": self.unchecked,
        })
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        if !self.largest.is_empty() {
            let mut table = Table::default();
            table.row(["record", "field", "largest difference", "at light"]);
            for it in &self.largest {
                let [difference, light] = match it.difference {
                    0.0 => ["0".into(), String::new()],
                    difference => [format!("{difference:.2e}"), it.light.to_string()],
                };
                table.row([it.kind, it.field, &difference, &light]);
            }
            writeln!(out, "{table}")?;
        }
        for it in &self.strangers {
            let place = rounded(&it.position.to_array(), 3);
            writeln!(out, "no bank light: {} record {} at {place}", it.kind, it.record)?;
        }
        self.unchecked.iter().try_for_each(|what| writeln!(out, "not checked: {what}"))?;
        for (weight, label) in [(Weight::StandIn, "stand-in"), (Weight::Fault, "fault")] {
            self.of(weight).try_for_each(|it| writeln!(out, "{label}: {}", it.text))?;
        }
        writeln!(
            out,
            "{} matched and {} compared: {}, and {} in stand-in rules",
            counted(self.matched, "record"),
            counted(self.tiles, "tile"),
            counted(self.of(Weight::Fault).count(), "fault"),
            counted(self.of(Weight::StandIn).count(), "difference"),
        )
    }
}
