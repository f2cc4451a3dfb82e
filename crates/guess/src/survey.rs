//! Examples beyond the smallest: random positions of every shape, as large as search can take.

use super::examples::{Example, Examples};
use super::{Drawer, Scale};
use base::budget::{Meter, Work};
use base::error::Recover;
use base::{Int, Question, Result};
use rules::Game;
use rules::{Bounds, Rules};
use rustc_hash::FxHashSet;
use search::Search;
use std::sync::Arc;

/// How far above its least a number may be, from one round to the next.
const SPANS: [u32; 12] = [1, 2, 3, 5, 8, 12, 20, 32, 60, 120, 400, 2000];
const LENGTHS: [usize; 16] = [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 14, 15, 18, 21];
/// How many neighbours of a won position are searched for a lost one.
const NEIGHBOURS: usize = 4;
/// A length is given up after so many positions that search could not finish.
const MOST_FAILURES: usize = 3;

/// Draws positions within a game's limits.
pub(super) struct Survey<'a> {
    pub(super) game: &'a Game,
    pub(super) question: Question,
    /// About how many positions are drawn for each length and span.
    pub(super) draws: usize,
    pub(super) seed: u64,
}

impl Survey<'_> {
    /// For the length of these rules, or else for each of many.
    pub(super) fn run(
        &self,
        rules: Option<&Arc<Rules>>,
        allowance: Work,
        meter: &Meter,
    ) -> Result<Vec<Examples>> {
        let everywhere = Bounds::default();
        let mut drawer = Drawer::of_any_length(self.game, &everywhere, meter)?;
        drawer.rng.seed(self.seed);
        let (shortest, longest) = drawer.lengths();
        let all: Vec<Arc<Rules>> = match rules {
            Some(rules) => vec![rules.clone()],
            None => {
                let lengths = LENGTHS
                    .iter()
                    .map(|length| length + shortest.saturating_sub(2))
                    .filter(|it| (shortest..=longest).contains(it));
                lengths.map(|length| self.game.rules_of_length(length)).collect::<Result<_>>()?
            }
        };
        let (end, mut groups) = (meter.used() + allowance, Vec::new());
        let mut search: Option<Search> = None;
        for (done, rules) in all.iter().enumerate() {
            // Where lengths change, one search serves them all.
            let mut own_length = search
                .take()
                .filter(|_| rules.resizes)
                .unwrap_or_else(|| Search::new(rules.clone()));
            let share = end.saturating_sub(meter.used()) / (all.len() - done) as Work;
            let mut examples = Examples::none(rules.clone());
            let gather =
                || self.gather(&mut drawer, &mut own_length, &mut examples, share / 6, meter);
            meter.attempt(share, gather).unless_faulty()?;
            search = Some(own_length);
            groups.extend((!examples.list.is_empty()).then_some(examples));
        }
        Ok(groups)
    }

    fn gather(
        &self,
        drawer: &mut Drawer,
        search: &mut Search,
        examples: &mut Examples,
        each: Work,
        meter: &Meter,
    ) -> Result<()> {
        let rules = examples.rules.clone();
        let (mut seen, mut failures) = (FxHashSet::default(), 0);
        let (length, parts) = (rules.length.unwrap_or(0), drawer.part_counts().0);
        // Long arrays of small numbers are as telling as short ones of large numbers, so every span gets a turn early.
        for draw in 0..SPANS.len() * self.draws {
            let rounds = SPANS.len().saturating_sub(2 * failures).min(3 + draw / 2);
            let span =
                Int::from(SPANS[draw % rounds] as usize + if draw % 3 == 2 { length } else { 0 });
            let scale = Scale { span: Some(span), length, parts, is_extreme: false };
            let Some((mut given, _)) = drawer.draw(&scale, None, meter)? else { continue };
            let first = given[0].clone();
            for neighbour in 0..=if draw % 2 == 0 { NEIGHBOURS } else { 0 } {
                if let Some(place) = drawer.rng.choice(0..first.len()).filter(|_| neighbour > 0) {
                    given[0].clone_from(&first);
                    given[0][place] = &first[place] - &Int::of(drawer.rng.i64(1..=2));
                }
                let Some(state) =
                    drawer.states(&given, meter)?.map(|mut states| states.swap_remove(0))
                else {
                    continue;
                };
                if given[0].len() != rules.given.len() || !seen.insert(state.clone()) {
                    continue;
                }
                let Some(value) =
                    meter.attempt(each, || search.value(&state, self.question, meter))?
                else {
                    failures += 1;
                    break;
                };
                let is_lost = value.is_lost();
                if neighbour == 0 || is_lost {
                    examples.push(Example { state, value }, meter)?;
                }
                if is_lost {
                    break;
                }
            }
            if failures > MOST_FAILURES {
                break;
            }
        }
        Ok(())
    }
}
