//! Lowers the reading of one position a line, for a game that has no `input`.

use super::input::Reader;
use super::pieces::fail_if;
use base::Result;
use ir::{Lowering, Op, Primitive, Type, command};
use rules::model::Extent;
use rules::operator::Binary;

impl<'a> Reader<'_, 'a> {
    /// A line may also be several heaps that are played as a sum.
    pub(super) fn read_lines(&self, code: &mut Lowering<'a>) -> Result<()> {
        let (game, rules, answers) = (self.game, code.rules, self.answers);
        let separators = Op::text(if answers.adds_heaps() { ",()[]{}+" } else { ",()[]{}" });
        code.add(command("open_lines", []));
        self.until_end(code, "case_number", &mut |code, number| {
            code.fill(game.problem().slots.of_numbers()[0], number);
            let numbers = self.define(
                code,
                "numbers",
                None,
                Op::call("read_line", Type::numbers(), [separators.clone()]),
                false,
            );
            if let Some((heap, _)) = rules.given_variables().next().filter(|_| answers.adds_heaps())
            {
                answers.check(code, heap, numbers.clone());
                code.fill(heap, numbers.clone());
                self.add_parts(numbers.length(), &[heap], Vec::new());
                return self.end_level(code).and_then(|()| self.answer(code));
            }
            let (test, count) = match game.lacks_length() {
                true => (Binary::Lt, rules.given_outside_array() + answers.least_length()),
                false => (Binary::Ne, rules.given.len()),
            };
            if count > 0 {
                fail_if(code, numbers.clone().length().with(test, count), "wrong count of numbers");
            }
            for (index, variable) in rules.given_variables() {
                let places = rules.places_among_given(index, rules.given.len());
                let (numbers, start) = (numbers.clone(), Op::number(places.start));
                let value = match variable.extent {
                    Extent::Scalar => numbers.at(start),
                    _ if rules.given_variables().count() == 1 => numbers,
                    Extent::Free => Primitive::Slice.of([numbers, start]),
                    Extent::Fixed(_) => {
                        Primitive::Slice.of([numbers, start, Op::number(places.end)])
                    }
                };
                let value = self.give(code, index, value);
                answers.check(code, index, value);
            }
            self.end_level(code).and_then(|()| self.answer(code))
        })
    }
}
