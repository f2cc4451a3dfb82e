//! Small pieces of English that messages share.

/// What takes the place of bytes that are not text.
pub const UNDECODED: char = char::REPLACEMENT_CHARACTER;

/// A user's text in backquotes, cut short and with control characters escaped.
pub fn quoted(text: &str) -> String {
    const LONGEST: usize = 40;
    let mut shown = String::from("`");
    for c in text.chars().take(LONGEST) {
        if c.is_control() { shown.extend(c.escape_default()) } else { shown.push(c) }
    }
    shown + if text.chars().nth(LONGEST).is_some() { "...`" } else { "`" }
}

/// `1 number`, `2 numbers`.
pub fn count_of(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// Numbers apart by commas.
pub fn list(numbers: &[usize]) -> String {
    numbers.iter().map(usize::to_string).collect::<Vec<_>>().join(", ")
}
