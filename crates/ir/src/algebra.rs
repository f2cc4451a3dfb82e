//! The algebras of values: how the value of a state follows from those of its options.
//!
//! Each kind of value is one instance of [`Algebra`], which states its recurrence once for the
//! reference search and the tables, and once in the IR. Here a value is a number that is 0 where
//! the player to move loses.

use super::tree::{Block, Op, Primitive, Stmt, Type, Var};
use base::{Outcome, Question};

/// The algebra that answers a question. In a game whose moves split, even outcomes need Grundy values.
pub fn algebra(is_misere: bool, question: Question) -> &'static dyn Algebra {
    match question {
        Question::Grundy => &Nimbers,
        _ if is_misere => &MisereOutcomes,
        _ => &Outcomes,
    }
}

pub trait Algebra: Sync {
    /// What its values are called in a program, and their type.
    fn name(&self) -> &'static str;
    fn kind(&self) -> Type;
    /// The value of a state whose options have these.
    fn value(&self, options: &Options) -> u32;
    /// The same in the IR.
    fn recurrence(&self) -> Recurrence;

    /// The value where `win if` or `lose if` holds.
    fn stopped(&self, outcome: Outcome) -> u32 {
        (outcome == Outcome::Win).into()
    }
}

/// The code before the first move, the code for the value that one leads to, and the result.
pub struct Recurrence {
    pub begin: Block,
    pub option: Box<dyn Fn(Op) -> Block>,
    pub finish: Op,
}

/// Under the normal ending, a state is won if it has an option that is lost.
struct Outcomes;

impl Algebra for Outcomes {
    fn name(&self) -> &'static str {
        "wins"
    }

    fn kind(&self) -> Type {
        Type::Truth
    }

    fn value(&self, options: &Options) -> u32 {
        options.mex().min(1)
    }

    fn recurrence(&self) -> Recurrence {
        let option = |wins: Op| vec![wins.negated().then([Stmt::Cutoff(Op::Truth(true))])];
        Recurrence { begin: Vec::new(), option: Box::new(option), finish: Op::Truth(false) }
    }
}

/// Under the misère ending, a state with no option is won too.
struct MisereOutcomes;

impl Algebra for MisereOutcomes {
    fn name(&self) -> &'static str {
        Outcomes.name()
    }

    fn kind(&self) -> Type {
        Type::Truth
    }

    fn value(&self, options: &Options) -> u32 {
        if options.is_empty() { 1 } else { Outcomes.value(options) }
    }

    fn recurrence(&self) -> Recurrence {
        let (is_stuck, normal) = (Var::new("is_stuck", Type::Truth), Outcomes.recurrence().option);
        Recurrence {
            begin: vec![Stmt::Let(is_stuck.clone(), Op::Truth(true))],
            finish: is_stuck.op(),
            option: Box::new(move |wins| {
                [normal(wins), vec![is_stuck.set(Op::Truth(false))]].concat()
            }),
        }
    }
}

/// By Sprague and Grundy, a value is the least that no option has. Those of a sum's parts are
/// joined by exclusive or.
struct Nimbers;

impl Algebra for Nimbers {
    fn name(&self) -> &'static str {
        "grundy"
    }

    fn kind(&self) -> Type {
        Type::Number
    }

    fn value(&self, options: &Options) -> u32 {
        options.mex()
    }

    fn recurrence(&self) -> Recurrence {
        let options = Var::new("options", Type::numbers());
        Recurrence {
            begin: vec![Stmt::Let(options.clone(), Op::empty(Type::numbers()))],
            finish: Primitive::Mex.of([options.op()]),
            option: Box::new(move |value| vec![options.push(value)]),
        }
    }
}

/// The values of a state's options, as a bit set.
#[derive(Default)]
pub struct Options(Vec<u32>);

impl Options {
    #[inline]
    pub fn insert(&mut self, value: u32) {
        let word = value as usize / 32;
        if word >= self.0.len() {
            self.0.resize(word + 1, 0);
        }
        self.0[word] |= 1 << (value % 32);
    }

    /// Adds a set that is given as bits.
    #[inline]
    pub fn unite(&mut self, bits: &[u32]) {
        self.0.resize(self.0.len().max(bits.len()), 0);
        for (word, bits) in self.0.iter_mut().zip(bits) {
            *word |= bits;
        }
    }

    #[inline]
    pub fn clear(&mut self) {
        self.0.clear();
    }

    pub fn bytes(&self) -> usize {
        size_of::<u32>() * self.0.capacity()
    }

    fn is_empty(&self) -> bool {
        self.0.iter().all(|&word| word == 0)
    }

    /// The minimum excludant.
    #[inline]
    pub fn mex(&self) -> u32 {
        let full = self.0.iter().take_while(|&&word| word == u32::MAX).count();
        32 * full as u32 + self.0.get(full).map_or(0, |word| word.trailing_ones())
    }
}
