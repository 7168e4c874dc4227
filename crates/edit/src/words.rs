//! Counts, numbers and names as they stand in a sentence.

/// A count with its noun, such as `1 light` or `2 lights`.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// Lights by their indices, such as `light 3`, or `lights 1, 2 and 40 more`.
pub fn name_lights(indices: &[usize]) -> String {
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

/// `values` to `digits` decimal places, without trailing zeros, and with commas between them.
pub fn rounded(values: &[f32], digits: i32) -> String {
    let scale = 10_f64.powi(digits);
    // Adding 0 turns -0 into 0.
    let round =
        |&value: &f32| (((f64::from(value) * scale).round() / scale) as f32 + 0.0).to_string();
    values.iter().map(round).collect::<Vec<_>>().join(", ")
}

/// `text` with its control characters spelt out, so that a name in a file cannot steer a terminal.
pub fn printable(text: String) -> String {
    if !text.contains(char::is_control) {
        return text;
    }
    text.chars()
        .map(|c| if c.is_control() { c.escape_default().to_string() } else { c.into() })
        .collect()
}
