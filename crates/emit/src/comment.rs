//! Puts a user's text into the comments of a generated file.

/// The text as lines that are harmless after a comment mark in any target language.
pub fn comment_lines(mark: &str, text: &str) -> String {
    let mut comment = String::new();
    for line in text.lines() {
        // `??/` is a trigraph for a backslash.
        let line = line.replace(is_harmful, " ").replace("??", "? ?");
        comment += format!("{mark} {line}").trim_end();
        comment.push('\n');
    }
    comment
}

/// A backslash could join the next line to the comment; bidirectional marks could disguise code.
fn is_harmful(c: char) -> bool {
    c == '\\'
        || c.is_control()
        || matches!(c, '\u{2028}'..='\u{202E}' | '\u{2066}'..='\u{2069}' | '\u{FEFF}')
}
