//! The names of lights' nodes, such as `#012 Torch`.

/// Blender cuts a name at 63 bytes, and adds `.001` to a copy's.
const MAX_BYTES: usize = 58;

/// Unique, and short enough to come back unchanged.
pub(super) fn of(index: usize, name: &str) -> String {
    let label = format!("#{index:03} {}", name.replace(char::is_control, " "));
    label[..label.floor_char_boundary(MAX_BYTES)].trim_end().into()
}

/// What follows the number, if it has one.
pub(super) fn after_number(label: &str) -> Option<&str> {
    let rest = label.strip_prefix('#')?;
    let name = rest.trim_start_matches(|letter: char| letter.is_ascii_digit());
    (rest.len() - name.len() >= 3).then(|| name.strip_prefix(' ').unwrap_or(name))
}

/// The name that `label` gives a light that was written as `old`; nothing if it was not renamed.
pub(super) fn new_name<'a>(label: &'a str, old: &str) -> Option<&'a str> {
    let is_copy_mark = |end: &str| {
        end.strip_prefix('.').is_some_and(|n| n.len() >= 3 && n.bytes().all(|b| b.is_ascii_digit()))
    };
    // Blender counts on from a number that the name already ends with.
    let stem =
        |it: &'_ str| it.rfind('.').filter(|&at| is_copy_mark(&it[at..])).unwrap_or(it.len());
    let is_same =
        label == old || (stem(label) < label.len() && label[..stem(label)] == old[..stem(old)]);
    (!is_same && !label.is_empty()).then(|| after_number(label).unwrap_or(label))
}
