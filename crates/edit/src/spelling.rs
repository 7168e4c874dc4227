//! Names as people type them.

/// `name` without what people vary freely: letter case, spaces and punctuation.
pub fn plain(name: &str) -> String {
    name.chars()
        .filter(|c| !c.is_whitespace() && !matches!(c, '_' | '-' | '.' | '(' | ')'))
        .flat_map(char::to_lowercase)
        .collect()
}

/// Up to `count` of `known`, most like `name` first.
pub fn nearest<'a>(
    name: &str,
    known: impl IntoIterator<Item = &'a str>,
    count: usize,
) -> Vec<&'a str> {
    let name = plain(name);
    let likeness = |other: &str| {
        let other = plain(other);
        strsim::normalized_damerau_levenshtein(&name, &other) + f64::from(other.contains(&name))
    };
    let mut scored: Vec<(f64, &str)> =
        known.into_iter().map(|other| (likeness(other), other)).collect();
    scored.sort_by(|a, b| b.0.total_cmp(&a.0).then(a.1.cmp(b.1)));
    scored.dedup();
    scored.into_iter().take(count).map(|(_, other)| other).collect()
}
