//! Sums under the misère ending, which have no Grundy values and so are searched whole.
//!
//! First every part below the position is listed with its options, which also shows that play ends.
//! Parts with the same options are one *game*. A sum is then a sorted list of games.
//!
//! `lose if` loses only where its part is the whole position, so a part with no move still counts
//! as company. Once a sum is sure to keep company, its games give way to their *plain* forms, in
//! which every such part is left out, and one `ZERO` stands for the company.

use super::reference::cycle;
use base::budget::{Activity, Lease, Meter};
use base::{Int, Outcome, Result};
use rules::{Cursor, Rules, Successor};
use rustc_hash::FxHashMap;
use std::sync::Arc;

type GameId = u32;
/// Sorted, and without what changes no outcome.
type Sum = Box<[GameId]>;

/// The game with no move, the one whose only move leaves nothing, and a part that `lose if` stops.
const ZERO: GameId = 0;
const ONE: GameId = 1;
const STOPPED: GameId = 2;
/// About what an entry of a map takes beside its numbers, while the map doubles.
const BYTES_PER_ENTRY: usize = 112;
const STEPS_PER_LOOKUP: usize = 6;

pub(super) struct MisereSums {
    rules: Arc<Rules>,
    /// `None` for a part that is being listed.
    parts: FxHashMap<Vec<Int>, Option<GameId>>,
    games: Vec<Game>,
    by_options: FxHashMap<Arc<[Sum]>, GameId>,
    outcomes: FxHashMap<Sum, Outcome>,
    lease: Lease,
}

struct Game {
    /// The sums that its moves leave.
    options: Arc<[Sum]>,
    plain: GameId,
    /// Whether play in it always leaves some part.
    lasts: bool,
}

/// A part that is to be listed. Once it is open, the parts that it needs are above it on the stack.
struct Waiting {
    state: Vec<Int>,
    is_open: bool,
}

/// A sum, and the next move to try from it.
struct Frame {
    sum: Sum,
    part: usize,
    option: usize,
}

impl MisereSums {
    pub(super) fn new(rules: Arc<Rules>) -> Self {
        let games = vec![
            Game { options: [].into(), plain: ZERO, lasts: true },
            Game { options: [Sum::default()].into(), plain: ONE, lasts: false },
            Game { options: [].into(), plain: ZERO, lasts: true },
        ];
        Self {
            rules,
            parts: FxHashMap::default(),
            by_options: games.iter().map(|game| game.options.clone()).zip([ZERO, ONE]).collect(),
            games,
            outcomes: FxHashMap::from_iter([
                (Sum::default(), Outcome::Win),
                ([ZERO].into(), Outcome::Win),
                ([STOPPED].into(), Outcome::Lose),
            ]),
            lease: Lease::default(),
        }
    }

    /// Of some parts, each with its number of copies. What is found is kept, even when the budget ends.
    pub(super) fn outcome(&mut self, parts: &[(&[Int], &Int)], meter: &Meter) -> Result<Outcome> {
        for (state, _) in parts {
            let mut stack = vec![Waiting { state: state.to_vec(), is_open: false }];
            let listed = self.list(&mut stack, meter);
            for waiting in stack.iter().filter(|waiting| waiting.is_open) {
                self.parts.remove(&waiting.state);
            }
            listed?;
        }
        let sum = self.sum_of(parts.iter().copied(), meter)?;
        self.search(sum, meter)
    }

    fn list(&mut self, stack: &mut Vec<Waiting>, meter: &Meter) -> Result<()> {
        let mut held = Lease::default();
        while let Some(Waiting { state, is_open }) = stack.last_mut() {
            meter.tick(STEPS_PER_LOOKUP + state.len())?;
            let state = state.clone();
            if *is_open {
                let game = self.game_of(&state, meter)?;
                self.lease.add(BYTES_PER_ENTRY + size_of_val(&*state), meter)?;
                self.parts.insert(state, Some(game));
                stack.pop();
            } else if self.parts.contains_key(&state) {
                stack.pop();
            } else {
                *is_open = true;
                self.parts.insert(state.clone(), None);
                self.each_move(&state, meter, |to| self.push_parts(to, stack, &mut held, meter))?;
            }
        }
        Ok(())
    }

    /// Puts the parts of a result that are not yet listed on the stack.
    fn push_parts(
        &self,
        to: &Successor,
        stack: &mut Vec<Waiting>,
        held: &mut Lease,
        meter: &Meter,
    ) -> Result<()> {
        for (state, _) in to.parts() {
            meter.tick(STEPS_PER_LOOKUP)?;
            match self.parts.get(state) {
                Some(Some(_)) => {}
                Some(None) => {
                    let open = stack.iter().filter(|waiting| waiting.is_open);
                    let path: Vec<_> = open.skip_while(|waiting| waiting.state != state).collect();
                    return Err(cycle(&self.rules, path.len(), |at| {
                        self.rules.describe(&path[at].state)
                    }));
                }
                None => {
                    held.cover(
                        (stack.len() + 1) * (BYTES_PER_ENTRY + 2 * size_of_val(state)),
                        meter,
                    )?;
                    stack.push(Waiting { state: state.to_vec(), is_open: false });
                }
            }
        }
        Ok(())
    }

    /// False if `lose if` stops the part, which then has no moves.
    fn each_move(
        &self,
        state: &[Int],
        meter: &Meter,
        mut visit: impl FnMut(&Successor) -> Result<()>,
    ) -> Result<bool> {
        let mut cursor = Cursor::default();
        let mut to = Successor::default();
        cursor.start(&self.rules, state);
        let goes_on = self.rules.stop(&mut cursor.odometer.env, meter)?.is_none();
        while goes_on && cursor.advance(&self.rules, &mut to, meter)? {
            visit(&to)?;
        }
        Ok(goes_on)
    }

    /// For a part whose options are all listed.
    fn game_of(&mut self, state: &[Int], meter: &Meter) -> Result<GameId> {
        let mut options = Vec::new();
        let mut bytes = BYTES_PER_ENTRY;
        let goes_on = self.each_move(state, meter, |to| {
            let sum = self.sum_of(to.parts(), meter)?;
            bytes += 2 * size_of::<Sum>() + size_of_val(&*sum);
            options.push(sum);
            meter.afford(2 * bytes)
        })?;
        if !goes_on {
            return Ok(STOPPED);
        }
        if self.rules.stops.is_empty() {
            return self.intern(options, None, bytes, meter);
        }
        let plain_form = |sum: &Sum| {
            let mut games = sum.to_vec();
            self.make_plain(&mut games);
            games.into()
        };
        let plain = self.intern(options.iter().map(plain_form).collect(), None, bytes, meter)?;
        self.intern(options, Some(plain), bytes, meter)
    }

    /// The game with these options. Unless a plain form is given, it is its own.
    fn intern(
        &mut self,
        mut options: Vec<Sum>,
        plain: Option<GameId>,
        bytes: usize,
        meter: &Meter,
    ) -> Result<GameId> {
        options.sort();
        options.dedup();
        if let Some(&game) = self.by_options.get(&*options) {
            return Ok(game);
        }
        self.lease.add(bytes, meter)?;
        let game =
            GameId::try_from(self.games.len()).map_err(|_| base::error::Limit::TooManyPositions)?;
        let options: Arc<[Sum]> = options.into();
        let lasts = options.iter().all(|sum| self.lasting(sum) > 0);
        self.games.push(Game { options: options.clone(), plain: plain.unwrap_or(game), lasts });
        self.by_options.insert(options, game);
        Ok(game)
    }

    /// For parts that are listed.
    fn sum_of<'a>(
        &self,
        parts: impl Iterator<Item = (&'a [Int], &'a Int)>,
        meter: &Meter,
    ) -> Result<Sum> {
        let mut games = Vec::new();
        for (state, copies) in parts {
            let game = self.parts[state].expect("a part is listed before the sums that hold it");
            let Game { plain, lasts, .. } = self.games[game as usize];
            let cancels_in_pairs = plain <= ONE && (lasts || game == ONE);
            let most = if cancels_in_pairs { 2 + usize::from(copies.is_odd()) } else { usize::MAX };
            let copies = copies.index().map_or(most, |copies| copies.min(most));
            meter.afford(
                copies.saturating_add(games.len()).saturating_mul(4 * size_of::<GameId>()),
            )?;
            meter.tick(STEPS_PER_LOOKUP + copies)?;
            games.extend(std::iter::repeat_n(game, copies));
        }
        self.simplify(&mut games);
        Ok(games.into())
    }

    fn search(&mut self, root: Sum, meter: &Meter) -> Result<Outcome> {
        if let Some(&outcome) = self.outcomes.get(&root) {
            return Ok(outcome);
        }
        let mut stack = vec![Frame { sum: root.clone(), part: 0, option: 0 }];
        let mut held = Lease::default();
        let mut after = Vec::new();
        while let Some(frame) = stack.last_mut() {
            meter.tick(STEPS_PER_LOOKUP + frame.sum.len() / 4)?;
            let has_move = self.next_move(frame, &mut after);
            let outcome = match self.outcomes.get(&*after) {
                _ if !has_move => Outcome::Lose,
                Some(Outcome::Lose) => Outcome::Win,
                Some(_) => {
                    frame.option += 1;
                    continue;
                }
                None => {
                    held.cover(stack.len() * (BYTES_PER_ENTRY + size_of_val(&*after)), meter)?;
                    stack.push(Frame { sum: after[..].into(), part: 0, option: 0 });
                    continue;
                }
            };
            self.lease.add(BYTES_PER_ENTRY + size_of_val(&*frame.sum), meter)?;
            self.outcomes.extend(stack.pop().map(|frame| (frame.sum, outcome)));
            meter.note(self.outcomes.len(), Activity::ReachingPositions);
        }
        Ok(self.outcomes[&root])
    }

    /// Puts the result of a frame's next move in `after`. False when there is none.
    fn next_move(&self, frame: &mut Frame, after: &mut Vec<GameId>) -> bool {
        while let Some(&game) = frame.sum.get(frame.part) {
            if let Some(option) = self.games[game as usize].options.get(frame.option) {
                after.clear();
                after.extend(&frame.sum[..frame.part]);
                after.extend(&frame.sum[frame.part + 1..]);
                after.extend(&**option);
                self.simplify(after);
                return true;
            }
            // Equal parts have the same moves.
            frame.part = frame.sum.partition_point(|&other| other <= game);
            frame.option = 0;
        }
        false
    }

    fn lasting(&self, games: &[GameId]) -> usize {
        games.iter().filter(|&&game| self.games[game as usize].lasts).count()
    }

    fn simplify(&self, games: &mut Vec<GameId>) {
        if self.rules.stops.is_empty() {
            self.make_plain(games);
        } else if games.contains(&ZERO) || self.lasting(games) > 1 {
            self.make_plain(games);
            games.insert(0, ZERO);
        } else {
            games.sort_unstable();
        }
    }

    /// Sorts a sum, and drops parts with no move and pairs of `ONE`. No other pair cancels under this
    /// ending, but whoever wins without two of those answers a move in one with the move in the other.
    fn make_plain(&self, games: &mut Vec<GameId>) {
        games.iter_mut().for_each(|game| *game = self.games[*game as usize].plain);
        games.sort_unstable();
        let zeros = games.partition_point(|&game| game == ZERO);
        let ones = games.partition_point(|&game| game <= ONE) - zeros;
        games.drain(..zeros + ones - ones % 2);
    }
}
