//! Coverage-guided fuzzing: drives each subexpression to its extremes and through its small values.
//!
//! For each class of each subexpression's values, the corpus keeps positions that the rule calls
//! won and lost, with a legal move and without. New inputs are mutations of those, most often of
//! the latest and the extreme. Finding them costs far less than testing them, so it is done first.

use super::coverage::{Aim, Observation};
use super::local::fails_quick_check;
use super::mutation::{Mutator, quotient};
use super::probes::Scale;
use super::{Attack, Flaw, Probe, Tester, bounds_of, is_claimed_lost};
use base::budget::{Meter, Work};
use base::error::Recover;
use base::{Int, OrderBy, Result};
use rustc_hash::FxHashSet;
use std::collections::BTreeMap;
use std::rc::Rc;

/// Numbers have up to the first so many bits, and then up to the second, where the rule has no limits.
const BITS: usize = 62;
const WIDE_BITS: usize = 256;
/// Fresh positions have numbers of up to so many bits.
const SEED_BITS: [usize; 6] = [2, 4, 8, 14, 30, WIDE_BITS];
/// The search for new classes ends after so many fruitless mutations, or the first if all is linear or none was found.
const PATIENCE: [usize; 2] = [300, 4000];
/// Half of the mutations are of so many of the latest finds.
const LATEST: usize = 6;
/// How far a number is counted on for a lost position: past the constants, but within these.
const SCANNED: [usize; 2] = [6, 400];
/// A rare condition may matter in only one place of a period, so it is sought at each residue by this.
const MODULUS: i64 = 60;
const MOST_MUTANTS_TESTED: usize = 4000;
/// Cases are tested from the smallest position on, until so many were beyond a test.
const MOST_FAILURES: usize = 4;

/// What tells apart the inputs that are kept for one watch.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Bucket {
    class: i64,
    is_lost: bool,
    is_legal: bool,
}

struct Input {
    numbers: Vec<Int>,
    state: Vec<Int>,
    aim: Aim,
    is_lost: bool,
    found: Observation,
    size: Int,
}

impl Input {
    fn probe(&self) -> Probe {
        Probe { state: self.state.clone(), taken: Vec::new(), aim: Some(self.aim.clone()) }
    }
}

struct Fuzzer<'a, 'r> {
    attack: &'a mut Attack,
    tester: &'a mut Tester<'r>,
    mutator: Mutator,
    /// By watch, and then by bucket and residue.
    corpus: Vec<BTreeMap<(Bucket, Int), Rc<Input>>>,
    /// Those that had a new feature, in order.
    finds: Vec<Rc<Input>>,
    /// Whether what it sees must be tested.
    is_binding: bool,
}

impl Attack {
    pub(super) fn fuzz(
        &mut self,
        tester: &mut Tester,
        allowance: Work,
        meter: &Meter,
    ) -> Result<Option<Flaw>> {
        let limit = bounds_of(tester.rule).and_then(|bounds| bounds.most.clone());
        let constants: Vec<_> = self.constants().filter(|it| **it > Int::ONE).cloned().collect();
        let beyond_constants = constants.last().map_or(Int::ZERO, |it| it.shifted_left(2));
        let up_to = |bits| (&Int::ONE.shifted_left(bits) - &Int::ONE).max(beyond_constants.clone());
        // The other probes have done most of what can be done for linear rules.
        let allowance = match (self.coverage.is_linear(), self.coverage.has_cases()) {
            (true, false) => return Ok(None),
            (true, true) => allowance / 8,
            (false, _) => allowance,
        };
        let is_wide = limit.is_none() && tester.is_local && self.coverage.has_counts();
        let rounds = [(limit.unwrap_or(up_to(BITS)), allowance, true)];
        let wide = is_wide.then(|| (up_to(WIDE_BITS), allowance / 3, false));
        for (most, allowance, is_binding) in rounds.into_iter().chain(wide) {
            let corpus = (0..self.coverage.len()).map(|_| BTreeMap::new()).collect();
            let mutator = Mutator { most, constants: constants.clone() };
            let mut fuzzer =
                Fuzzer { attack: self, tester, mutator, corpus, finds: Vec::new(), is_binding };
            if let Some(flaw) = fuzzer.run(allowance, meter)? {
                return Ok(Some(flaw));
            }
        }
        Ok(None)
    }
}

impl Fuzzer<'_, '_> {
    /// An array gets a turn at each of many lengths, and search can test only a few positions.
    fn is_thorough(&self) -> bool {
        self.tester.is_local && self.tester.rule.rules().length.is_none()
    }

    fn run(&mut self, allowance: Work, meter: &Meter) -> Result<Option<Flaw>> {
        let [seeking, testing] = match self.tester.is_local {
            true if self.is_thorough() => [2 * allowance, allowance],
            true => [allowance / 3; 2],
            false => [allowance / 10; 2],
        };
        if let Some(flaw) = meter.attempt(seeking, || self.explore(meter))?.flatten() {
            return Ok(Some(flaw));
        }
        if let Some(flaw) = meter.attempt(policy::ATTACK, || self.test_cases(meter))?.flatten() {
            return Ok(Some(flaw));
        }
        Ok(meter.attempt(testing, || self.test_the_rest(testing, meter))?.flatten())
    }

    fn explore(&mut self, meter: &Meter) -> Result<Option<Flaw>> {
        let mut fruitless = 0;
        while fruitless
            < PATIENCE[usize::from(!self.attack.coverage.is_linear() && !self.finds.is_empty())]
        {
            fruitless += 1;
            let Some(input) = self.next_input(meter)? else { continue };
            let input = Rc::new(input);
            let is_new = self.keep(input.clone());
            fruitless = if is_new { 0 } else { fruitless };
            // Any one move can refute a lost position, so a few are tried at once.
            if (input.is_lost || is_new) && self.tester.is_local {
                let (Input { state, aim, .. }, rng) = (&*input, &mut self.attack.rng);
                let check = || fails_quick_check(self.tester.rule, state, aim.clone(), rng, meter);
                if meter.attempt(policy::ONE_PROBE, check).unless_faulty()? == Some(Some(true)) {
                    self.attack.regressions.add(input.probe());
                    return Ok(Some(Flaw::BreaksRules(state.clone())));
                }
            }
        }
        Ok(None)
    }

    fn test_cases(&mut self, meter: &Meter) -> Result<Option<Flaw>> {
        let mut cases = Vec::new();
        for (watch, kept) in self.corpus.iter().enumerate() {
            cases.extend(
                kept.iter().map(|((bucket, _), input)| ((watch, bucket.class), input.clone())),
            );
        }
        meter.tick(16 * cases.len())?;
        cases.retain(|(feature, _)| self.attack.coverage.is_due(*feature));
        cases.order_by(|(_, case)| case.size.clone());
        let mut failures = 0;
        for (feature, input) in cases {
            if failures < MOST_FAILURES && self.attack.coverage.is_due(feature) {
                let allowance =
                    if self.tester.is_local { policy::QUICK_PROBE } else { policy::ONE_PROBE };
                if let Some(flaw) = self.test(&input, allowance, meter)? {
                    return Ok(Some(flaw));
                }
                failures += usize::from(self.attack.coverage.is_due(feature));
            }
        }
        Ok(None)
    }

    /// Tests what was kept, first for the conditions of the rules, and then mutations of it.
    fn test_the_rest(&mut self, allowance: Work, meter: &Meter) -> Result<Option<Flaw>> {
        // Each has a rank: 0 for the first of each bucket of a condition, and more for its other residues.
        let mut kept = Vec::new();
        for (watch, inputs) in self.corpus.iter().enumerate() {
            let mut rank = if self.attack.coverage.is_condition_of_rules(watch) { 0 } else { 1 };
            let (first, mut last) = (rank, None);
            for ((bucket, _), input) in inputs {
                rank = if last.replace(bucket) == Some(bucket) { rank + 1 } else { first };
                kept.push((rank, input.clone()));
            }
        }
        meter.tick(16 * kept.len())?;
        self.attack.rng.shuffle(&mut kept);
        match self.tester.is_local {
            true => kept.order_by(|(rank, _)| *rank),
            false => kept.order_by(|(_, case)| case.size.clone()),
        }
        let urgent = kept.iter().filter(|(rank, _)| *rank == 0).count();
        let for_urgent =
            (allowance / (1 + 2 * urgent as Work)).clamp(policy::QUICK_PROBE, policy::ONE_PROBE);
        let mutants = if self.attack.coverage.is_linear() || kept.is_empty() {
            0
        } else {
            MOST_MUTANTS_TESTED
        };
        // What is seen from now on may get no turn.
        self.is_binding = false;
        let mut tried = FxHashSet::default();
        for turn in 0..kept.len() + mutants {
            let (input, allowance) = match kept.get(turn) {
                Some((0, input)) => (input.clone(), for_urgent),
                Some((_, input)) => (input.clone(), policy::QUICK_PROBE),
                None => match self.next_input(meter)? {
                    Some(input) => (input.into(), policy::QUICK_PROBE),
                    None => continue,
                },
            };
            self.keep(input.clone());
            if tried.insert((input.state.clone(), input.aim.clone()))
                && let Some(flaw) = self.test(&input, allowance, meter)?
            {
                return Ok(Some(flaw));
            }
        }
        Ok(None)
    }

    fn test(&mut self, input: &Input, allowance: Work, meter: &Meter) -> Result<Option<Flaw>> {
        let Self { attack, tester, .. } = self;
        let before = attack.tally.total();
        let test = || attack.test(tester, input.probe(), &mut Vec::new(), allowance, meter);
        let flaw = meter.attempt(4 * policy::ONE_PROBE, test)?.flatten();
        if attack.tally.total() > before {
            input.found.features.iter().for_each(|&feature| attack.coverage.mark_tested(feature));
        }
        Ok(flaw)
    }

    /// True if it has a feature that nothing kept so far has.
    fn keep(&mut self, input: Rc<Input>) -> bool {
        let mut is_new = false;
        // Search needs the smallest. Otherwise drifting among equals helps to cross plateaus.
        let drifts = self.tester.is_local && self.attack.rng.u8(..4) == 0;
        let has_residues = self.is_thorough() && !self.attack.coverage.is_linear();
        let residue =
            input.size.div_mod(&Int::of(MODULUS)).filter(|_| has_residues).unwrap_or_default().1;
        for &(watch, class) in &input.found.features {
            let bucket = Bucket { class, is_lost: input.is_lost, is_legal: input.found.is_legal };
            let is_condition = self.attack.coverage.is_condition_of_rules(watch);
            let key = (bucket, if is_condition { residue.clone() } else { Int::ZERO });
            let kept = self.corpus[watch].entry(key).or_insert_with(|| {
                is_new = true;
                input.clone()
            });
            if drifts || (!self.tester.is_local && input.size < kept.size) {
                *kept = input.clone();
            }
            if self.is_binding {
                self.attack.coverage.mark_seen((watch, class));
            }
        }
        self.finds.extend(is_new.then_some(input));
        is_new
    }

    fn parent(&mut self) -> Option<Rc<Input>> {
        let rng = &mut self.attack.rng;
        if rng.bool() {
            return self.finds.iter().nth_back(rng.usize(..LATEST)).cloned();
        }
        let mut kept = rng.choice(&self.corpus).filter(|_| rng.u8(..8) > 0)?.values();
        match rng.u8(..6) {
            0 => kept.nth(rng.usize(..4)),
            1 | 2 => kept.nth_back(rng.usize(..6)),
            _ => rng.choice(kept),
        }
        .cloned()
    }

    /// `None` if it is no position, or takes too long to look at.
    fn next_input(&mut self, meter: &Meter) -> Result<Option<Input>> {
        meter.tick(32)?;
        let made = meter.attempt(policy::ONE_PROBE, || self.make_input(meter));
        Ok(made.unless_faulty()?.flatten().flatten())
    }

    fn make_input(&mut self, meter: &Meter) -> Result<Option<Input>> {
        let parent = self.parent().filter(|parent| !parent.numbers.is_empty());
        let (rule, rng) = (self.tester.rule, &mut self.attack.rng);
        let rules = rule.rules();
        let is_made_lost = rng.u8(..4) == 0;
        let any_move = (rng.usize(..rules.moves.len().max(1)), Vec::new());
        let (numbers, mut aim) = match parent {
            Some(parent) if is_made_lost && rng.bool() => {
                (parent.numbers.clone(), parent.aim.clone())
            }
            Some(parent) if rng.u8(..4) == 0 => self.steered(&parent, meter)?,
            Some(parent) => {
                let mut numbers = parent.numbers.clone();
                let mut aim = if rng.u8(..8) == 0 { any_move } else { parent.aim.clone() };
                for _ in 0..1 + rng.usize(..4) / 3 {
                    let is_choice = !aim.1.is_empty() && rng.u8(..4) == 0;
                    let mutated = if is_choice { &mut aim.1 } else { &mut numbers };
                    self.mutator.mutate(mutated, rng, meter)?;
                }
                (numbers, aim)
            }
            None => {
                let most = Int::ONE.shifted_left(SEED_BITS[rng.usize(..SEED_BITS.len())]);
                let scale = Scale::UpTo(most.min(self.mutator.most.clone()));
                let Some(numbers) = self.tester.prober.numbers(&scale, meter)? else {
                    return Ok(None);
                };
                (numbers, any_move)
            }
        };
        let mut numbers = rules.nearest_given(numbers);
        if is_made_lost {
            numbers = self.next_lost(&numbers, meter)?.unwrap_or(numbers);
        }
        let Some(start) = self.tester.prober.position(&numbers, meter)? else { return Ok(None) };
        // A search from the start tests the middle of the game too.
        let later = self.tester.prober.played_on(start.clone(), meter)?;
        let Attack { coverage, rng, .. } = self.attack;
        let found = coverage.observe(rules, &later, &mut aim, |_| true, rng, meter)?;
        let state = if rule.covers_play() { later } else { start };
        let is_lost = is_claimed_lost(self.tester.rule, &state, meter)?;
        Ok(Some(Input { size: Int::total(&numbers), numbers, state, aim, is_lost, found }))
    }

    /// Steps one number on to where the rule says lost. Each stride keeps something of it: its high
    /// digits, its factors, a remainder or its low bits.
    fn next_lost(&mut self, numbers: &[Int], meter: &Meter) -> Result<Option<Vec<Int>>> {
        let [fewest, most] = SCANNED;
        let constant = self.mutator.constants.iter().filter_map(Int::index).rfind(|&it| it < most);
        let rng = &mut self.attack.rng;
        let Some(at) = rng.choice(0..numbers.len()) else { return Ok(None) };
        let step = match rng.u8(..6) {
            0 | 1 => numbers[at].clone(),
            2 => self.mutator.factor(rng),
            3 => Int::ONE.shifted_left(rng.usize(..=numbers[at].bit_length())),
            turn => Int::of(if turn == 4 { 1 } else { -1 }),
        };
        let mut numbers = numbers.to_vec();
        for _ in 0..constant.unwrap_or(0).max(fewest) {
            let Some(state) = self.tester.prober.position(&numbers, meter)? else { break };
            if is_claimed_lost(self.tester.rule, &state, meter)? {
                return Ok(Some(numbers));
            }
            numbers[at] = self.mutator.within(&(&numbers[at] + &step));
        }
        Ok(None)
    }

    /// Moves one number or choice so that a subexpression gets to 0 or some other value, by a step
    /// of the secant method.
    fn steered(&mut self, parent: &Input, meter: &Meter) -> Result<(Vec<Int>, Aim)> {
        let Attack { coverage, rng, .. } = self.attack;
        let Observation { features, values, .. } = &parent.found;
        let mut all = [&parent.numbers[..], &parent.aim.1].concat();
        let apart = |all: &[Int]| {
            let (numbers, choices) = all.split_at(parent.numbers.len());
            (numbers.to_vec(), (parent.aim.0, choices.to_vec()))
        };
        let Some(which) = rng.choice(0..values.len()) else { return Ok(apart(&all)) };
        let (value, at) = (&values[which], rng.usize(..all.len()));
        let wanted = match rng.u8(..4) {
            0 | 1 => Int::ZERO,
            2 => value + &Int::of(rng.i64(-2..=2)),
            _ => self.mutator.changed(&self.mutator.within(value), rng, meter)?,
        };
        let old = all[at].clone();
        let step =
            Int::ONE.shifted_left(if rng.bool() { 0 } else { rng.usize(..=old.bit_length()) });
        all[at] = self.mutator.within(&(&old + &step));
        let (numbers, mut aim) = apart(&all);
        if let Some(state) = self.tester.prober.position(&numbers, meter)? {
            let (rules, is_it) = (self.tester.rule.rules(), |watch| watch == features[which].0);
            let moved = coverage.observe(rules, &state, &mut aim, is_it, rng, meter)?.values.pop();
            let way = match moved.filter(|moved| moved != value) {
                Some(moved) if rng.u8(..8) > 0 => {
                    quotient(&(&wanted - value).times(&step, meter)?, &(&moved - value))
                }
                // An exclusive or has no slope.
                _ => &(&old ^ &(value ^ &wanted)) - &old,
            };
            all[at] = self.mutator.within(&(&old + &way));
        }
        Ok(apart(&all))
    }
}
