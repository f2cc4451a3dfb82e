//! What is known about a game at one length of its array. The methods share it.

use super::Finding;
use super::attack::Flaw;
use super::periods::PeriodWatch;
use super::proving::Attempt;
use crate::automata::Numeration;
use crate::budget::Meter;
use crate::error::Recover;
use crate::kernel::{Objection, Rule, TakeAndBreak, Theorem};
use crate::language::{Expr, Rules};
use crate::logic::Encoding;
use crate::search::{Search, Table};
use crate::{Error, Int, Question, Result, policy};
use rustc_hash::FxHashMap;
use std::sync::Arc;

pub(crate) struct Knowledge {
    pub(crate) rules: Arc<Rules>,
    /// For the positions that are asked about.
    pub(crate) search: Search,
    /// For a take-and-break game, whose values are in `search`.
    pub(super) watch: Option<PeriodWatch>,
    outcomes: RuleSearch,
    nimbers: RuleSearch,
    pub(crate) demand: Demand,
    /// The values that the current question gives to some variables that no move changes.
    pub(crate) fixed: Vec<(usize, Int)>,
}

/// What the current question needs.
#[derive(Clone, Copy, Default)]
pub(crate) struct Demand {
    /// A rule for the middle of a game, and not only for its starts.
    pub(crate) play: bool,
    /// That who wins is all that is asked. The scheduler sets this.
    pub(crate) only_outcomes: bool,
    /// That a rule for the starts within the game's limits will do.
    pub(crate) is_within_limits: bool,
    /// In a take-and-break game, the values of this many heaps. `None` if it has no particular need.
    pub(crate) heaps: Option<usize>,
}

impl Demand {
    /// For starting positions whose numbers are at most `most`.
    pub(crate) fn up_to(most: &Int) -> Self {
        Self {
            heaps: Some(most.index().map_or(usize::MAX, |heap| heap.saturating_add(1))),
            ..Self::default()
        }
    }
}

/// The search for a rule that answers one question.
pub(crate) struct RuleSearch {
    pub(super) question: Question,
    /// A search of its own, so that no guess depends on the positions that were asked before.
    pub(super) search: Search,
    /// The largest table searched so far.
    pub(super) table: Option<Table>,
    pub(crate) guesses: Vec<Guess>,
    theorem: Option<Arc<Finding>>,
    /// Theorems for some positions: those within the limits, and those with some fixed values.
    pub(super) within_limits: Option<Arc<Finding>>,
    pub(crate) for_fixed: FxHashMap<Vec<(usize, Int)>, Arc<Finding>>,
    pub(super) encodings: Encodings,
    /// The latest guess that was found to be wrong.
    pub(crate) rejection: Option<Rejection>,
    /// The formula that came nearest, where none fitted.
    pub(crate) nearest: Option<Nearest>,
    /// Where the rules fail, at a state that some method came to.
    pub(crate) fault: Option<Error>,
    /// What last stopped a method for good.
    pub(crate) obstacle: Option<Error>,
}

/// A rule that is neither proved nor known to be wrong.
pub(crate) struct Guess {
    pub(crate) rule: Arc<Rule>,
    /// For an automaton, the cells of the table that it was learned from.
    pub(super) learned_from: Option<usize>,
    /// The cells of the largest table that it has been compared with.
    pub(super) fits: usize,
    /// Once it has been attacked: the conjecture, or why it is held back.
    pub(super) attack_result: Option<Result<Arc<Finding>, Flaw>>,
    pub(super) proof: ProofState,
}

pub(super) enum ProofState {
    Untried,
    Paused(Box<Attempt>),
    Blocked(WhyUnproved),
}

/// What stands in the way of a proof.
#[derive(Clone)]
pub(crate) enum WhyUnproved {
    /// With the operations of the rules that automata could only bound.
    Doubt(Objection, Vec<&'static str>),
    Limit(Error),
    OnlyStarts,
    OnlyLimits,
    OnlyRead,
    Unfinished,
}

#[derive(Clone)]
pub(crate) struct Rejection {
    pub(crate) rule: Arc<Rule>,
    pub(crate) reason: Reason,
}

#[derive(Clone)]
pub(crate) enum Reason {
    Objection(Objection),
    Flaw(Flaw),
}

/// A formula that is right at many examples, and the first at which it is not.
#[derive(Clone)]
pub(crate) struct Nearest {
    pub(crate) formula: Expr,
    pub(crate) right: usize,
    pub(crate) examples: usize,
    pub(crate) first_wrong: Vec<Int>,
}

/// The rules in each numeration so far, or why automata cannot take them.
#[derive(Default)]
pub(crate) struct Encodings(FxHashMap<Numeration, Result<Arc<Encoding>>>);

impl Encodings {
    pub(super) fn get(
        &mut self,
        rules: &Arc<Rules>,
        numeration: Numeration,
        meter: &Meter,
    ) -> Result<Arc<Encoding>> {
        if let Some(known) = self.0.get(&numeration) {
            return known.clone();
        }
        let encoding = Encoding::new(rules, numeration, meter).or_obstacle()?.map(Arc::new);
        self.0.insert(numeration, encoding.clone());
        encoding
    }
}

impl Knowledge {
    pub(crate) fn new(rules: Arc<Rules>, meter: &Meter) -> Result<Self> {
        let heap_game = meter
            .attempt(policy::RECOGNISING_HEAPS, || TakeAndBreak::recognise(&rules, meter))?
            .flatten();
        let search = match &heap_game {
            Some(game) => Search::of_heaps(rules.clone(), game.sequence()),
            None => Search::new(rules.clone()),
        };
        Ok(Self {
            search,
            watch: heap_game.map(PeriodWatch::new),
            outcomes: RuleSearch::new(&rules, Question::Outcome),
            nimbers: RuleSearch::new(&rules, Question::Grundy),
            demand: Demand::default(),
            fixed: Vec::new(),
            rules,
        })
    }

    pub(crate) fn rule_search(&self, question: Question) -> &RuleSearch {
        if question == Question::Grundy { &self.nimbers } else { &self.outcomes }
    }

    pub(crate) fn rule_search_mut(&mut self, question: Question) -> &mut RuleSearch {
        if question == Question::Grundy { &mut self.nimbers } else { &mut self.outcomes }
    }

    /// Those whose rules answer the question.
    fn answering(&self, question: Question) -> impl Iterator<Item = &RuleSearch> {
        [&self.outcomes, &self.nimbers]
            .into_iter()
            .filter(move |rule_search| rule_search.question.answers(question))
    }

    /// One that covers what the current question asks about.
    pub(crate) fn theorem(&self, question: Question) -> Option<&Arc<Finding>> {
        self.general_theorem(question).or_else(|| {
            self.answering(question).find_map(|rule_search| {
                let within_limits =
                    rule_search.within_limits.as_ref().filter(|_| self.demand.is_within_limits);
                within_limits.or(rule_search.for_fixed.get(&self.fixed))
            })
        })
    }

    /// One for every state.
    pub(crate) fn general_theorem(&self, question: Question) -> Option<&Arc<Finding>> {
        self.answering(question).find_map(|rule_search| rule_search.theorem.as_ref())
    }

    /// The best conjecture that meets the demand. A formula goes first, since people can read it.
    pub(crate) fn conjecture(&self, question: Question) -> Option<&Guess> {
        let guesses = self.answering(question).flat_map(|rule_search| &rule_search.guesses);
        let usable =
            guesses.filter(|guess| guess.conjecture().is_some() && guess.meets(self.demand));
        usable.min_by_key(|guess| (guess.rule.as_formula().is_none(), guess.rule.is_narrowed()))
    }

    /// The theorem, or else the best conjecture.
    pub(crate) fn finding(&self, question: Question) -> Option<&Arc<Finding>> {
        self.theorem(question).or_else(|| self.conjecture(question)?.conjecture())
    }

    /// Frees what every search has found. False if there was nothing.
    pub(crate) fn forget_searches(&mut self) -> bool {
        self.search.forget() | self.outcomes.search.forget() | self.nimbers.search.forget()
    }
}

impl RuleSearch {
    fn new(rules: &Arc<Rules>, question: Question) -> Self {
        Self {
            question,
            search: Search::new(rules.clone()),
            table: None,
            guesses: Vec::new(),
            theorem: None,
            within_limits: None,
            for_fixed: FxHashMap::default(),
            encodings: Encodings::default(),
            rejection: None,
            nearest: None,
            fault: None,
            obstacle: None,
        }
    }

    /// The side of the largest table that was searched.
    pub(crate) fn side(&self) -> usize {
        self.table.as_ref().map_or(0, |table| table.side)
    }

    /// Keeps a theorem, and frees all that was only a way to it.
    pub(crate) fn settle(&mut self, theorem: Theorem) -> &Arc<Finding> {
        *self = Self::new(self.search.rules(), self.question);
        self.theorem.insert(Finding::proved(theorem))
    }

    pub(super) fn reject(&mut self, guess: usize, reason: Reason) {
        self.rejection = Some(Rejection { rule: self.guesses.remove(guess).rule, reason });
    }

    pub(crate) fn holds(&self, rule: &Arc<Rule>) -> bool {
        self.guesses.iter().any(|guess| Arc::ptr_eq(&guess.rule, rule))
    }
}

impl Guess {
    /// One that is only there to be proved.
    pub(crate) fn new(rule: Arc<Rule>) -> Self {
        Self { rule, learned_from: None, fits: 0, attack_result: None, proof: ProofState::Untried }
    }

    pub(crate) fn conjecture(&self) -> Option<&Arc<Finding>> {
        self.attack_result.as_ref()?.as_ref().ok()
    }

    /// Why it is held back, if it has been attacked and is no conjecture.
    pub(crate) fn flaw(&self) -> Option<&Flaw> {
        self.attack_result.as_ref()?.as_ref().err()
    }

    pub(crate) fn obstacle(&self) -> WhyUnproved {
        if let ProofState::Blocked(obstacle) = &self.proof {
            obstacle.clone()
        } else {
            WhyUnproved::Unfinished
        }
    }

    pub(super) fn meets(&self, demand: Demand) -> bool {
        (self.rule.covers_play() || !demand.play)
            && (demand.is_within_limits || !self.rule.is_narrowed())
    }
}
