//! A refinable partition of the states, for minimisation.

use std::ops::Range;

pub(super) struct Partition {
    /// Every state, with those of a class side by side.
    members: Vec<usize>,
    /// By state: where it is in `members`, and its class.
    places: Vec<usize>,
    classes: Vec<usize>,
    /// By class: its part of `members`.
    ranges: Vec<Range<usize>>,
}

impl Partition {
    /// All states in class 0.
    pub(super) fn whole(states: usize) -> Self {
        let everything = 0..states;
        Self {
            members: everything.clone().collect(),
            places: everything.clone().collect(),
            classes: vec![0; states],
            ranges: vec![everything],
        }
    }

    pub(super) fn class_count(&self) -> usize {
        self.ranges.len()
    }

    pub(super) fn is_discrete(&self) -> bool {
        self.ranges.len() == self.members.len()
    }

    #[inline]
    pub(super) fn class_of(&self, state: usize) -> usize {
        self.classes[state]
    }

    /// Parts some distinct states of a class from the rest of it, in time proportional to their
    /// number. The smaller side becomes a new class, whose members are returned.
    pub(super) fn split(&mut self, class: usize, states: impl Iterator<Item = usize>) -> &[usize] {
        let Range { start, end } = self.ranges[class];
        let mut middle = start;
        for state in states {
            let place = self.places[state];
            self.members.swap(place, middle);
            self.places[self.members[place]] = place;
            self.places[state] = middle;
            middle += 1;
        }
        let (smaller, larger) = if middle - start <= end - middle {
            (start..middle, middle..end)
        } else {
            (middle..end, start..middle)
        };
        if !smaller.is_empty() {
            for &state in &self.members[smaller.clone()] {
                self.classes[state] = self.ranges.len();
            }
            self.ranges[class] = larger;
            self.ranges.push(smaller.clone());
        }
        &self.members[smaller]
    }
}
