//! First-order formulas of Presburger arithmetic, extended by relations that automata recognise.

use super::automaton::{Automaton, ascending};
use super::diagram::Track;
use super::linear::Linear;
use base::Int;
use std::sync::Arc;

/// A statement about the numbers on its free tracks. Clones share it, and it is compiled once.
#[derive(Clone)]
pub struct Sentence(Arc<Node>);

struct Node {
    form: Form,
    free: Vec<Track>,
    depth: usize,
}

pub enum Form {
    Constant(bool),
    /// `form == 0` if `equal`, and else `form <= 0`.
    Compare {
        form: Linear,
        equal: bool,
    },
    /// As [`Automaton::bitwise`].
    Bitwise(u8, [Track; 3]),
    /// As [`Automaton::lowbit`].
    Lowbit([Track; 2]),
    /// The numbers on these ascending tracks are in the set.
    Member(Arc<Automaton>, Vec<Track>),
    Not(Sentence),
    All(Vec<Sentence>),
    Any(Vec<Sentence>),
    Exists(Vec<Track>, Sentence),
}

impl From<Form> for Sentence {
    fn from(form: Form) -> Self {
        let free = match &form {
            Form::Compare { form, .. } => form.terms.keys().copied().collect(),
            Form::Bitwise(_, tracks) => ascending(tracks.iter().copied()),
            Form::Lowbit(tracks) => ascending(tracks.iter().copied()),
            Form::Member(_, tracks) => tracks.clone(),
            Form::Exists(bound, body) => {
                body.free().iter().copied().filter(|t| !bound.contains(t)).collect()
            }
            _ => ascending(form.parts().iter().flat_map(|part| part.free()).copied()),
        };
        let depth = 1 + form.parts().iter().map(Sentence::depth).max().unwrap_or(0);
        Self(Arc::new(Node { form, free, depth }))
    }
}

impl From<bool> for Sentence {
    fn from(holds: bool) -> Self {
        Form::Constant(holds).into()
    }
}

impl Form {
    pub fn parts(&self) -> &[Sentence] {
        match self {
            Form::Not(only) | Form::Exists(_, only) => std::slice::from_ref(only),
            Form::All(parts) | Form::Any(parts) => parts,
            _ => &[],
        }
    }
}

impl Sentence {
    pub fn form(&self) -> &Form {
        &self.0.form
    }

    /// Ascending.
    pub fn free(&self) -> &[Track] {
        &self.0.free
    }

    pub fn depth(&self) -> usize {
        self.0.depth
    }

    /// The same for clones, and for nothing else while one of them lives.
    pub fn identity(&self) -> usize {
        Arc::as_ptr(&self.0) as usize
    }

    /// Whether it is plainly true, or plainly false.
    pub fn is(&self, holds: bool) -> bool {
        matches!(self.form(), Form::Constant(constant) if *constant == holds)
    }

    pub fn at_most(low: &Linear, high: &Linear) -> Self {
        let form = low.minus(high);
        if form.surely_at_least(1) {
            false.into()
        } else if form.times(&Int::of(-1)).surely_at_least(0) {
            true.into()
        } else {
            Form::Compare { form, equal: false }.into()
        }
    }

    pub fn below(low: &Linear, high: &Linear) -> Self {
        Self::at_most(&low.offset(&Int::ONE), high)
    }

    pub fn equal(a: &Linear, b: &Linear) -> Self {
        let form = a.minus(b);
        if form.surely_at_least(1) || b.minus(a).surely_at_least(1) {
            false.into()
        } else if form.terms.is_empty() {
            true.into()
        } else {
            Form::Compare { form, equal: true }.into()
        }
    }

    pub fn not(&self) -> Self {
        match self.form() {
            Form::Constant(holds) => (!holds).into(),
            Form::Not(inner) => inner.clone(),
            _ => Form::Not(self.clone()).into(),
        }
    }

    pub fn and(&self, other: &Self) -> Self {
        Self::all([self.clone(), other.clone()])
    }

    pub fn all(parts: impl IntoIterator<Item = Self>) -> Self {
        Self::join(parts, false, Form::All)
    }

    pub fn any(parts: impl IntoIterator<Item = Self>) -> Self {
        Self::join(parts, true, Form::Any)
    }

    /// `decisive` is the truth of a part that settles the whole.
    fn join(
        parts: impl IntoIterator<Item = Self>,
        decisive: bool,
        form: fn(Vec<Self>) -> Form,
    ) -> Self {
        let mut parts: Vec<_> = parts.into_iter().filter(|part| !part.is(!decisive)).collect();
        if parts.iter().any(|part| part.is(decisive)) {
            return decisive.into();
        }
        match parts.len() {
            0 => (!decisive).into(),
            1 => parts.remove(0),
            _ => form(parts).into(),
        }
    }

    pub fn exists(tracks: &[Track], body: Self) -> Self {
        let bound: Vec<_> =
            tracks.iter().copied().filter(|track| body.free().contains(track)).collect();
        if bound.is_empty() { body } else { Form::Exists(bound, body).into() }
    }
}
