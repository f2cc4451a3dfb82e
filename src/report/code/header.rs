//! The first comment of a program: what it rests on, what it reads and where it is right.

use super::magnitude::{LONGEST_ARRAY, Room};
use super::{Language, Solution, phrases};
use crate::Question;
use crate::language::model::Extent;
use crate::report::comment::comment_lines;

impl Solution<'_> {
    /// The rules' own text comes after the first two lines, where Python would read an encoding.
    pub(super) fn header(&self, room: Room, language: Language) -> String {
        let mut lines = vec![
            "Written by nimwit.".to_owned(),
            format!("Basis: {}", self.support),
            format!("Game: {}", self.game.description()),
        ];
        for (name, value) in self.game.settings() {
            lines.push(format!("With {name} = {value}."));
        }
        let output = match self.question {
            Question::Grundy => "the Grundy value",
            Question::Outcome => "win or lose, for the player to move",
        };
        lines.push(format!("Input: {}.", self.input()));
        lines.push(format!("Output: {output}."));
        lines.push(format!("Range: {}.", self.range(room, language)));
        comment_lines(phrases::COMMENT.text(language), &lines.join("\n"))
    }

    fn input(&self) -> String {
        let mut fields = Vec::new();
        let mut remark = String::new();
        for index in self.given() {
            let variable = &self.rules.variables[index];
            let name = &variable.name;
            let length = self.rules.layout.slots(index).len();
            if !variable.is_array() {
                fields.push(name.clone());
            } else if variable.extent == Extent::Free && self.game.lacks_length() {
                fields.push(format!("{name}[]"));
                if length > 1 {
                    remark = format!(", with at least {length} numbers in {name}");
                }
            } else {
                fields.push(format!("{name}[{length}]"));
            }
        }
        if self.adds_heaps() {
            remark = ", or several heaps that are played as a sum".to_owned();
        }
        format!("one position a line ({}){remark}", fields.join(" "))
    }

    fn range(&self, room: Room, language: Language) -> String {
        if language == Language::Python {
            return "natural numbers of any size".to_owned();
        }
        let mut range = format!("numbers from 0 to 10^{}", room.digits);
        if self.game.lacks_length() {
            range += &format!(", at most {LONGEST_ARRAY} to a line");
        }
        range
    }
}
