//! Lazy enumeration of the members of a set in lexicographic order, with no backtracking.

use super::solutions::{Solutions, charged};
use base::budget::{Lease, Meter};
use base::{Int, Result};

/// Lists members in dictionary order of their free numbers.
pub struct Ascending {
    /// The members, until the first is asked for.
    untouched: Option<Solutions>,
    levels: Vec<Level>,
    /// In their place, the one member, where that is already known.
    only: Option<Vec<Int>>,
}

impl Solutions {
    pub fn ascending(self) -> Ascending {
        Ascending { untouched: (!self.ends.is_empty()).then_some(self), ..Ascending::of(None) }
    }
}

/// The current value of one free number, among the members that agree on the earlier ones.
struct Level {
    graph: Solutions,
    digits: Vec<u8>,
    /// The nodes from which the higher digits, as chosen, lead to an end.
    marked: Vec<bool>,
}

impl Level {
    fn first(graph: Solutions, free: usize) -> Self {
        let mut level =
            Self { digits: vec![0; graph.length()], marked: vec![false; graph.nodes], graph };
        for &end in &level.graph.ends {
            level.marked[end as usize] = true;
        }
        level.lowest_below(level.digits.len(), free);
        level
    }

    /// Chooses the least digit at this place that is at least `least`, if there is one.
    fn choose(&mut self, place: usize, least: u8, free: usize) -> bool {
        let steps = self.graph.layer(place);
        let open =
            steps.iter().filter(|step| self.marked[step.to as usize]).map(|step| step.digit(free));
        let Some(digit) = open.filter(|&digit| digit >= least).min() else { return false };
        for step in steps {
            self.marked[step.from as usize] = false;
        }
        for step in steps {
            self.marked[step.from as usize] |=
                step.digit(free) == digit && self.marked[step.to as usize];
        }
        self.digits[place] = digit;
        true
    }

    /// Every node can be reached from the start, so a choice from the top never leads to a dead end.
    fn lowest_below(&mut self, top: usize, free: usize) {
        for place in (0..top).rev() {
            self.choose(place, 0, free);
        }
    }

    /// Goes on to the next value, if there is one.
    fn increase(&mut self, free: usize) -> bool {
        for place in 0..self.digits.len() {
            if self.choose(place, self.digits[place] + 1, free) {
                self.lowest_below(place, free);
                return true;
            }
        }
        false
    }

    /// The members that have the current value.
    fn narrowed(&self, free: usize, meter: &Meter) -> Result<Solutions> {
        let lease = Lease::of(charged(24 * self.graph.steps.len()), meter)?;
        let mut steps = Vec::new();
        let mut layers = vec![0];
        let mut reached = vec![false; self.graph.nodes];
        reached[0] = true;
        for (place, &digit) in self.digits.iter().enumerate() {
            for step in self.graph.layer(place) {
                if reached[step.from as usize]
                    && self.marked[step.to as usize]
                    && step.digit(free) == digit
                {
                    reached[step.to as usize] = true;
                    steps.push(*step);
                }
            }
            layers.push(steps.len());
        }
        Ok(Solutions { steps, layers, ends: self.graph.ends.clone(), _lease: lease, ..self.graph })
    }
}

impl Ascending {
    pub(super) fn of(only: Option<Vec<Int>>) -> Self {
        Self { untouched: None, levels: Vec::new(), only }
    }

    /// Whether there is no member to begin with.
    pub fn is_empty(&self) -> bool {
        self.untouched.is_none() && self.only.is_none() && self.levels.is_empty()
    }

    pub fn next(&mut self, meter: &Meter) -> Result<Option<Vec<Int>>> {
        if self.only.is_some() {
            return Ok(self.only.take());
        }
        match self.untouched.take() {
            Some(graph) if graph.free == 0 => return Ok(Some(Vec::new())),
            Some(graph) => {
                meter.tick(graph.steps.len() / 2)?;
                self.levels.push(Level::first(graph, 0));
            }
            None => loop {
                let Some(free) = self.levels.len().checked_sub(1) else { return Ok(None) };
                if self.levels[free].increase(free) {
                    break;
                }
                self.levels.pop();
            },
        }
        while let Some(last) = self.levels.last().filter(|last| self.levels.len() < last.graph.free)
        {
            meter.tick(last.graph.steps.len())?;
            let free = self.levels.len();
            self.levels.push(Level::first(last.narrowed(free - 1, meter)?, free));
        }
        let value = |level: &Level| {
            meter.tick(4 + level.digits.len() / 4)?;
            level.graph.numeration.value(&level.digits, meter)
        };
        self.levels.iter().map(value).collect::<Result<_>>().map(Some)
    }
}
