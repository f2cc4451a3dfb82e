//! Notices a contest's test file among what should be one position a line.

/// The most lines that a case of a contest usually has.
const MOST_LINES_PER_CASE: usize = 3;

pub const ADVICE: &str = "this looks like a contest's test file, but `solve` takes every line for \
    a position, counts too; use `nimwit judge` with the game's `input` or with --input";

#[derive(Default)]
pub struct Lookalike {
    lines: usize,
    /// The first line, if it is a lone number.
    count: Option<usize>,
    /// The number of fields of the second line.
    second: usize,
}

impl Lookalike {
    pub fn see(&mut self, line: &str) {
        self.lines += 1;
        match self.lines {
            1 => self.count = line.trim().parse().ok(),
            2 => self.second = line.split_whitespace().count(),
            _ => {}
        }
    }

    /// Enough to explain a line that is no position.
    pub fn starts_with_count(&self) -> bool {
        self.count.is_some()
    }

    /// Whether the first line counted the cases that followed, or the numbers of the only one.
    pub fn has_counted(&self) -> bool {
        let Some(count) = self.count.filter(|&count| count > 0) else { return false };
        let rest = self.lines - 1;
        let are_cases =
            rest.is_multiple_of(count) && (1..=MOST_LINES_PER_CASE).contains(&(rest / count));
        // So few lines with a 1 first are too often just positions.
        (are_cases && (count > 1 || rest == 2)) || (rest == 1 && count > 1 && self.second == count)
    }
}
