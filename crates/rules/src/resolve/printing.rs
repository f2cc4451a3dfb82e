//! Checks what `print` prints. Quotes make a text where they give the printed value, and elsewhere a word.

use super::Resolver;
use crate::expr::{Loop, Type};
use crate::parser::parse_text;
use crate::printed::Printed;
use crate::syntax::{self, Name, Piece, Shape};
use base::Result;
use base::budget::Meter;
use base::error::{Meaning, Misused};

/// The functions that make a text.
pub(super) const OF_TEXT: [&str; 2] = ["join", "letters"];

impl Resolver<'_> {
    /// Something that is printed for each turn of some loops.
    pub(crate) fn printed_for(
        &mut self,
        written: &syntax::Expr,
        loops: &[syntax::Loop],
        meter: &Meter,
    ) -> Result<(Printed, Vec<Loop>)> {
        self.looped(loops, |this| this.printed(written, meter)).map(|(loops, it)| (it, loops))
    }

    fn printed(&mut self, written: &syntax::Expr, meter: &Meter) -> Result<Printed> {
        self.deeper(1, written.span, |this| match &written.shape {
            Shape::Word(text) => {
                let pieces = parse_text(this.source, text.span, meter)?.into_iter();
                let pieces = pieces.map(|piece| match piece {
                    Piece::Literal(text) => Ok(Printed::Literal(text)),
                    Piece::Value(value) => this.printed(&value, meter),
                });
                pieces.collect::<Result<_>>().map(Printed::Text)
            }
            Shape::If(parts) => {
                let condition = this.typed(&parts[0], Type::Truth)?;
                let branches = [this.printed(&parts[1], meter)?, this.printed(&parts[2], meter)?];
                Ok(Printed::If(condition, branches.into()))
            }
            Shape::List(items) => this.printed_list(&items.items, &items.loops, meter),
            Shape::Call(name, arguments, named)
                if OF_TEXT.contains(&&*name.text)
                    && named.is_empty()
                    && !this.is_def(&name.text) =>
            {
                this.text_function(name, arguments, meter)
            }
            _ => this.any(written).map(Printed::Value),
        })
    }

    /// The loops belong to the last item.
    fn printed_list(
        &mut self,
        items: &[syntax::Expr],
        loops: &[syntax::Loop],
        meter: &Meter,
    ) -> Result<Printed> {
        let loops_of = |index: usize| if index + 1 == items.len() { loops } else { &[] };
        let items =
            items.iter().enumerate().map(|(at, it)| self.printed_for(it, loops_of(at), meter));
        items.collect::<Result<_>>().map(Printed::List)
    }

    #[inline(never)]
    fn text_function(
        &mut self,
        name: &Name,
        written: &syntax::Items,
        meter: &Meter,
    ) -> Result<Printed> {
        let (gap, joined) = match (&*name.text, &written.items[..], &written.loops[..]) {
            ("letters", ..) if self.globals.alphabet.len() == 0 => {
                return Err(self.source.error(name.span, Meaning::NoAlphabet));
            }
            ("letters", [word], []) => return self.any(word).map(Printed::Letters),
            ("letters", ..) => return self.list(written).map(Printed::Letters),
            (_, [gap, list], []) => (gap, self.printed(list, meter)?),
            (_, [gap, items @ ..], loops) if !items.is_empty() => {
                (gap, self.printed_list(items, loops, meter)?)
            }
            _ => return Err(self.misused(name.span, &name.text, Misused::TakesSeparator)),
        };
        Ok(Printed::Join([self.printed(gap, meter)?, joined].into()))
    }
}
