//! The values of a whole box of positions, as a formula or packed into a text.

use base::{Int, Question};
use rules::expr::{Domain, Expr};
use rules::operator::{Binary, Unary};

/// So many positions of the rarer outcome are listed, and so many Grundy values are written out.
const MOST_EXCEPTIONS: usize = 200;
const MOST_LISTED_VALUES: usize = 1000;
const DIGITS: &str = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
const BITS_PER_DIGIT: u32 = 6;

/// The value of every position within the limits.
pub struct BoxOfValues {
    /// Each given variable, with its least value and how many it has.
    pub axes: Vec<(usize, i64, usize)>,
    /// In dictionary order. `None` outside the limits.
    pub values: Vec<Option<u32>>,
}

impl BoxOfValues {
    /// The place of a state among the values.
    pub(crate) fn index(&self) -> Expr {
        let offset = |&(variable, least, _): &(usize, i64, usize)| {
            Expr::Variable(variable).with(Binary::Sub, least)
        };
        let Some((first, rest)) = self.axes.split_first() else { return Expr::number(0) };
        rest.iter().fold(offset(first), |earlier, axis| {
            earlier.join(Binary::Mul, Expr::Const(axis.2.into())).join(Binary::Add, offset(axis))
        })
    }

    /// Each character holds as many values of so many bits as it can.
    pub(crate) fn packed(&self, bits: u32) -> String {
        let digit = |values: &[Option<u32>]| {
            let place = values.iter().rfold(0, |digit, value| digit << bits | value.unwrap_or(0));
            char::from(DIGITS.as_bytes()[place as usize])
        };
        self.values.chunks((BITS_PER_DIGIT / bits) as usize).map(digit).collect()
    }

    /// The same as a formula with a short list in it, if there is one.
    pub fn as_formula(&self, question: Question) -> Option<Expr> {
        let (index, first) = match self.axes[..] {
            [(only, least, _)] => (Expr::Variable(only), least),
            _ => (self.index(), 0),
        };
        if question == Question::Grundy {
            let values = Some(&self.values).filter(|values| values.len() <= MOST_LISTED_VALUES)?;
            let values: Vec<Int> = values.iter().map(|value| value.unwrap_or(0).into()).collect();
            return Some(Expr::Index([Expr::constants(&values), self.index()].into()));
        }
        let among = |is_won: bool| {
            let places = (first..)
                .zip(&self.values)
                .filter(|(_, value)| value.is_some_and(|value| (value > 0) == is_won));
            places.map(|(place, _)| Int::of(place)).take(MOST_EXCEPTIONS + 1).collect::<Vec<_>>()
        };
        let (won, lost) = (among(true), among(false));
        let is_among =
            |places: Vec<Int>| Expr::In(index.into(), Domain::Constants(places.into()).into());
        match won.len().min(lost.len()) {
            rarer if rarer > MOST_EXCEPTIONS => None,
            rarer if rarer == won.len() => Some(is_among(won)),
            _ => Some(Expr::unary(Unary::Not, is_among(lost))),
        }
    }

    /// The bits for each value, if several of them fit a digit exactly.
    pub fn bits(&self) -> Option<u32> {
        let greatest = self.values.iter().flatten().max().copied().unwrap_or(0);
        [1, 2, 3, BITS_PER_DIGIT].into_iter().find(|bits| greatest >> bits == 0)
    }

    /// About how long it is when it is packed.
    pub fn bytes(&self) -> usize {
        self.values.len() * self.bits().unwrap_or(2 * BITS_PER_DIGIT) as usize
            / BITS_PER_DIGIT as usize
    }
}
