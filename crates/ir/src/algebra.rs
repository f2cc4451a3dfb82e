//! The algebras of values: how the value of a state follows from those of its options.
//!
//! Each kind of value is one instance of [`Algebra`], which states its recurrence in the IR. A value
//! is always that of the player to move, as in negamax. An [`Impartial`] one also states it for the
//! reference search and the tables, where a value is a number that is 0 if that player loses.

use super::tree::{Block, Op, Primitive, Stmt, Type, Var, expand};
use base::{Outcome, Question};
use rules::Rules;
use rules::operator::{Binary, Fold};

/// With remoteness, a win in `k` moves is worth `FAR - k`, and a loss the opposite.
pub const FAR: i64 = 1_000_000_000;

/// The algebra that answers a question. In a game whose moves split, even outcomes need Grundy values.
pub fn algebra(is_misere: bool, question: Question) -> &'static dyn Impartial {
    match question {
        Question::Grundy => &Nimbers,
        _ if is_misere => &Outcomes { is_misere: true },
        _ => &Outcomes { is_misere: false },
    }
}

/// The same for any game.
pub fn algebra_of(rules: &Rules, question: Question, has_remoteness: bool) -> &'static dyn Algebra {
    match question {
        _ if rules.goal.has_score => &Scores,
        Question::Grundy => &Nimbers,
        _ if has_remoteness => &Verdicts { win: FAR },
        _ if rules.may_draw() || rules.goal.endless.is_some() => &Verdicts { win: 1 },
        _ => algebra(rules.misere, question),
    }
}

pub trait Algebra: Sync {
    /// What its values are called in a program, and their type.
    fn name(&self) -> &'static str;
    fn kind(&self) -> Type;

    /// The value of a game that is over.
    fn of_outcome(&self, outcome: Outcome) -> Op;
    fn has_outcome(&self, value: Op, outcome: Outcome) -> Op;

    /// What a state is worth to the player who has moved there, if the other is to move.
    fn passed(&self, value: Op) -> Op;

    /// The same, if that player moves again.
    fn kept(&self, value: Op) -> Op {
        value
    }

    /// Returns the value of a state from what its moves offer. `stuck` returns it if they offer nothing.
    fn fold(&self, options: Block, stuck: Block) -> Block;

    /// The greatest absolute value, unless that depends on the game.
    fn greatest(&self) -> Option<i64>;

    /// Whether the value is the best of what is offered, so that a summary may stand for many moves.
    fn takes_best(&self) -> bool {
        true
    }
}

pub trait Impartial: Algebra {
    /// The value of a state whose options have these.
    fn value(&self, options: &Options) -> u32;

    /// The value where `win if` or `lose if` holds.
    fn stopped(&self, outcome: Outcome) -> u32 {
        (outcome == Outcome::Win).into()
    }
}

fn with_each_offer(mut options: Block, take: impl Fn(Op) -> Block) -> Block {
    expand(&mut options, &mut |stmt| match stmt {
        Stmt::Offer(value) => take(value),
        other => vec![other],
    });
    options
}

/// A state is won if it has an option that is lost, or under the misère ending if it has none.
struct Outcomes {
    is_misere: bool,
}

impl Algebra for Outcomes {
    fn name(&self) -> &'static str {
        "wins"
    }

    fn kind(&self) -> Type {
        Type::Truth
    }

    fn of_outcome(&self, outcome: Outcome) -> Op {
        Op::Truth(outcome == Outcome::Win)
    }

    fn has_outcome(&self, wins: Op, outcome: Outcome) -> Op {
        match outcome {
            Outcome::Win => wins,
            Outcome::Lose => wins.negated(),
            Outcome::Draw => Op::Truth(false),
        }
    }

    fn passed(&self, wins: Op) -> Op {
        wins.negated()
    }

    fn fold(&self, options: Block, stuck: Block) -> Block {
        any_win(options, stuck)
    }

    fn greatest(&self) -> Option<i64> {
        Some(1)
    }
}

fn any_win(options: Block, stuck: Block) -> Block {
    let cut_off = |wins: Op| wins.then([Stmt::Cutoff(Op::Truth(true))]);
    if stuck == [Stmt::Return(Op::Truth(false))] {
        return [with_each_offer(options, |wins| vec![cut_off(wins)]), stuck].concat();
    }
    let is_stuck = Var::new("is_stuck", Type::Truth);
    let options =
        with_each_offer(options, |wins| vec![cut_off(wins), is_stuck.set(Op::Truth(false))]);
    let begin = Stmt::Let(is_stuck.clone(), Op::Truth(true));
    [vec![begin], options, vec![Stmt::Return(is_stuck.op())]].concat()
}

impl Impartial for Outcomes {
    fn value(&self, options: &Options) -> u32 {
        if self.is_misere && options.is_empty() { 1 } else { options.mex().min(1) }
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

    fn of_outcome(&self, outcome: Outcome) -> Op {
        Op::number(self.stopped(outcome))
    }

    fn has_outcome(&self, value: Op, outcome: Outcome) -> Op {
        Outcomes { is_misere: false }.has_outcome(value.with(Binary::Ne, 0), outcome)
    }

    fn passed(&self, value: Op) -> Op {
        value
    }

    fn fold(&self, options: Block, _: Block) -> Block {
        let values = Var::new("options", Type::numbers());
        let begin = Stmt::Let(values.clone(), Op::empty(Type::numbers()));
        let options = with_each_offer(options, |value| vec![values.push(value)]);
        [vec![begin], options, vec![Stmt::Return(Primitive::Mex.of([values.op()]))]].concat()
    }

    fn greatest(&self) -> Option<i64> {
        Some(i32::MAX.into())
    }

    fn takes_best(&self) -> bool {
        false
    }
}

impl Impartial for Nimbers {
    fn value(&self, options: &Options) -> u32 {
        options.mex()
    }
}

fn has_sign_of(value: Op, outcome: Outcome) -> Op {
    let test = match outcome {
        Outcome::Win => Binary::Gt,
        Outcome::Lose => Binary::Lt,
        Outcome::Draw => Binary::Eq,
    };
    value.with(test, 0)
}

/// The greatest of what is offered. Nothing is greater than `cutoff`.
fn greatest(options: Block, stuck: Block, cutoff: Option<Op>) -> Block {
    let best = Var::new("best", Type::Number);
    // A loss needs no test for being stuck, since no offer is worse.
    let floor = cutoff.clone().map(Op::opposite).filter(|it| stuck == [Stmt::Return(it.clone())]);
    let least = floor.clone().unwrap_or(Op::infinity().opposite());
    let take = |value| {
        let is_won = cutoff.clone().map(|most| best.op().join(Binary::Eq, most));
        let leave = is_won.map(|is_won| is_won.then([Stmt::Cutoff(best.op())]));
        [best.accumulate(Fold::Max, value)].into_iter().chain(leave).collect()
    };
    let mut body = vec![Stmt::Let(best.clone(), least.clone())];
    body.extend(with_each_offer(options, take));
    body.extend(floor.is_none().then(|| best.op().join(Binary::Eq, least).then(stuck)));
    body.push(Stmt::Return(best.op()));
    body
}

/// A win is positive, a draw 0 and a loss negative. If `win` is [`FAR`], each move brings a value nearer to 0.
struct Verdicts {
    win: i64,
}

impl Algebra for Verdicts {
    fn name(&self) -> &'static str {
        "outcome"
    }

    fn kind(&self) -> Type {
        Type::Number
    }

    fn of_outcome(&self, outcome: Outcome) -> Op {
        Op::number(match outcome {
            Outcome::Win => self.win,
            Outcome::Draw => 0,
            Outcome::Lose => -self.win,
        })
    }

    fn has_outcome(&self, value: Op, outcome: Outcome) -> Op {
        has_sign_of(value, outcome)
    }

    fn passed(&self, value: Op) -> Op {
        self.kept(value).opposite()
    }

    fn kept(&self, value: Op) -> Op {
        if self.win == FAR { Op::call("one_move_later", Type::Number, [value]) } else { value }
    }

    fn fold(&self, options: Block, stuck: Block) -> Block {
        greatest(options, stuck, (self.win == 1).then(|| Op::number(1)))
    }

    fn greatest(&self) -> Option<i64> {
        Some(self.win)
    }
}

/// What is still to be added to the score, with the sign that makes the player to move want it high.
struct Scores;

impl Algebra for Scores {
    fn name(&self) -> &'static str {
        "lead"
    }

    fn kind(&self) -> Type {
        Type::Number
    }

    fn of_outcome(&self, _: Outcome) -> Op {
        Op::number(0)
    }

    fn has_outcome(&self, value: Op, outcome: Outcome) -> Op {
        has_sign_of(value, outcome)
    }

    fn passed(&self, value: Op) -> Op {
        value.opposite()
    }

    fn fold(&self, options: Block, stuck: Block) -> Block {
        greatest(options, stuck, None)
    }

    fn greatest(&self) -> Option<i64> {
        None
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
