//! Abstraction: rewrites a game on an array of any length as one on a few numbers.
//!
//! A move reads and changes at most two elements, and sees the others only through folds. So it is
//! a move on a *window*: those elements and their indices, the summary of the rest, and the summary
//! of the whole. Each kind of move has a *case* for each way in which its indices can lie.

use super::summary::{Join, Places, Summariser, Total, fault, joined, try_map};
use base::Result;
use rules::expr::{Array, Items, List};
use rules::model::{Assignment, Choice, Clause, Move, Part, Variable};
use rules::operator::{Binary, Fold};
use rules::{Expr, Rules};
use std::sync::Arc;

/// For each index of a move: which element of the window it is, or `None` if it is out of range.
pub(crate) type Placement = &'static [Option<usize>];

/// By how many indices a move has. Two elements come in both orders, so that either can be the earlier.
const PLACEMENTS: [&[Placement]; 3] = [
    &[&[]],
    &[&[Some(0)], &[None]],
    &[
        &[Some(0), Some(1)],
        &[Some(1), Some(0)],
        &[Some(0), Some(0)],
        &[Some(0), None],
        &[None, Some(0)],
        &[None, None],
    ],
];

pub struct Window {
    /// It has a kind of move for each case.
    pub rules: Arc<Rules>,
    pub formula: Expr,
    pub totals: Vec<Total>,
    pub places: Places,
    pub cases: Vec<Case>,
    /// For each kind of move of the game, its indices.
    pub indices: Vec<Vec<Expr>>,
}

pub struct Case {
    /// The kind of move of the game.
    pub kind: usize,
    pub placement: Placement,
}

/// One case, whose elements are still to be added to the totals.
struct Draft {
    case: Case,
    written: Move,
    /// What each element of the window becomes. `None` if it is deleted.
    after: [Option<Expr>; 2],
}

/// An element's index, and its new value unless it is deleted.
type Edit = (Expr, Option<Expr>);

impl Case {
    /// How many elements its window has.
    pub fn size(&self) -> usize {
        self.placement.iter().flatten().max().map_or(0, |last| last + 1)
    }
}

impl Window {
    /// `None` unless the game and a formula about it can be put so.
    pub fn new(game: &Rules, formula: &Expr) -> Result<Option<Self>> {
        let Some(mut window) = Self::unfinished(game, formula) else { return Ok(None) };
        window.rules = window.rules.at_length(0)?.into();
        Ok(Some(window))
    }

    /// Its rules are not yet laid out.
    fn unfinished(game: &Rules, formula: &Expr) -> Option<Self> {
        let mut summariser = Summariser::new(game).filter(|_| !game.splits())?;
        let formula = summariser.expr(formula)?;
        let mut clause = |it: &Clause| Some(Clause { expr: summariser.expr(&it.expr)?, ..*it });
        let requires = game.requires.iter().map(&mut clause).collect::<Option<_>>()?;
        let stops = game.stops.iter().map(|(outcome, it)| Some((*outcome, clause(it)?)));
        let stops = stops.collect::<Option<_>>()?;

        let (mut drafts, mut indices) = (Vec::new(), Vec::new());
        for kind in 0..game.moves.len() {
            let mut writer = CaseWriter {
                game,
                summariser: &mut summariser,
                indices: Vec::new(),
                placement: &[],
            };
            // The first pass only finds the indices.
            writer.draft(kind)?;
            for &placement in *PLACEMENTS.get(writer.indices.len())? {
                writer.placement = placement;
                drafts.push(writer.draft(kind)?);
            }
            indices.push(writer.indices);
        }

        let Summariser { places, totals, .. } = summariser;
        let moves = drafts.iter().map(|draft| draft.with_totals(&totals, places)).collect();
        let variables = variables(game, places, totals.len()).into();
        let rules = Rules { variables, requires, stops, moves, ..game.clone() }.into();
        let cases = drafts.into_iter().map(|draft| draft.case).collect();
        Some(Self { rules, formula, totals, places, cases, indices })
    }

    /// The summary of the whole, from that of the rest and so many elements.
    pub(super) fn summary_with(&self, size: usize) -> Vec<Expr> {
        let elements = self.places.elements.map(|element| Some(Expr::Variable(element)));
        summary_with(&self.totals, self.places, &elements[..size])
    }
}

fn summary_with(totals: &[Total], places: Places, elements: &[Option<Expr>]) -> Vec<Expr> {
    let mut summary: Vec<_> = (0..totals.len()).map(|it| Expr::Variable(places.rest(it))).collect();
    for (index, element) in places.indices.into_iter().zip(elements) {
        if let Some(element) = element {
            summary = joined(totals, places, &summary, &Expr::Variable(index), element);
        }
    }
    summary
}

/// Their names are only for people to read.
fn variables(game: &Rules, places: Places, totals: usize) -> Vec<Variable> {
    let mut names: Vec<_> = game.variables.iter().map(|variable| variable.name.clone()).collect();
    let array = names[places.elements[0]].clone();
    names[places.elements[0]] = format!("{array}[i]");
    names.extend([format!("{array}[j]"), "i".into(), "j".into(), format!("len({array})")]);
    for total in 0..totals {
        names.extend([format!("rest({total})"), format!("total({total})")]);
    }
    names.into_iter().map(Variable::number).collect()
}

fn assignment(variable: usize, value: Expr) -> Assignment {
    Assignment { variable, index: None, value, loops: Vec::new() }
}

impl Draft {
    fn with_totals(&self, totals: &[Total], places: Places) -> Move {
        let after = &self.after[..self.case.size()];
        let mut finished = self.written.clone();
        if after.is_empty() {
            return finished;
        }
        let from_rest = summary_with(totals, places, after);
        for (at, (total, from_rest)) in totals.iter().zip(from_rest).enumerate() {
            // Where an item can be taken out again, the automata need no track for the rest.
            let replaced = |remove: Binary, add: Binary| {
                let mut value = Expr::Variable(places.whole(at));
                for (place, new) in after.iter().enumerate() {
                    let share =
                        |it: &Expr| total.share(places, &Expr::Variable(places.indices[place]), it);
                    value = value.join(remove, share(&Expr::Variable(places.elements[place])));
                    value = new.iter().fold(value, |value, new| value.join(add, share(new)));
                }
                value
            };
            let value = match total.join {
                Join::Sum => replaced(Binary::Sub, Binary::Add),
                Join::Xor => replaced(Binary::BitXor, Binary::BitXor),
                _ => from_rest,
            };
            finished.parts[0].assignments.push(assignment(places.whole(at), value));
        }
        finished
    }
}

/// Rewrites one kind of move for one placement of its indices.
struct CaseWriter<'a, 'r> {
    game: &'r Rules,
    summariser: &'a mut Summariser<'r>,
    indices: Vec<Expr>,
    placement: Placement,
}

impl CaseWriter<'_, '_> {
    /// Which element of the window an index is, and the index itself. `chosen` choices are in scope.
    fn place(&mut self, index: &Expr, chosen: usize) -> Option<(Option<usize>, Expr)> {
        let index = self.summariser.expr(index)?;
        if index.has_loops() || index.reads_local(|local| local >= chosen) {
            return None;
        }
        let known = self.indices.iter().position(|it| it.as_offset() == index.as_offset());
        let at = known.unwrap_or_else(|| {
            self.indices.push(index.clone());
            self.indices.len() - 1
        });
        Some((self.placement.get(at).copied().flatten(), index))
    }

    fn expr(&mut self, expr: &Expr, chosen: usize) -> Option<Expr> {
        match expr {
            Expr::Element(Array::State { .. }, index) => Some(match self.place(index, chosen)? {
                (Some(place), _) => Expr::Variable(self.summariser.places.elements[place]),
                // Where the index is in range after all, the guard rules this case out.
                (None, index) => {
                    Expr::If([self.summariser.is_index(&index), Expr::number(0), fault()].into())
                }
            }),
            _ if self.summariser.is_fold(expr) => self.summariser.fold(expr),
            _ if matches!(expr.array(), Some(Array::State { .. })) => None,
            _ => try_map(expr, |operand| self.expr(operand, chosen)),
        }
    }

    fn choice(&mut self, choice: &Choice) -> Option<Choice> {
        let mut is_whole = choice.elements.is_none();
        let domain = choice.domain.map(&mut |expr| {
            let rewritten = self.expr(expr, choice.local);
            is_whole &= rewritten.is_some();
            rewritten.unwrap_or_else(fault)
        });
        is_whole.then(|| Choice { domain, multiple: None, ..choice.clone() })
    }

    /// A number that is no letter is an error in a word.
    fn as_element(&self, value: Expr) -> Expr {
        if !self.game.variables[self.summariser.places.elements[0]].is_word {
            return value;
        }
        let is_letter = value.clone().with(Binary::Lt, self.game.alphabet.len() as i64);
        Expr::If([is_letter, value, fault()].into())
    }

    fn draft(&mut self, kind: usize) -> Option<Draft> {
        let (original, places) = (&self.game.moves[kind], self.summariser.places);
        let chosen = original.choices.len();
        let choices = original.choices.iter().map(|it| self.choice(it)).collect::<Option<_>>()?;
        let guard = match &original.guard {
            Some(guard) => self.expr(&guard.expr, chosen)?,
            None => Expr::Truth(true),
        };

        let mut assignments = Vec::new();
        let mut after = places.elements.map(|element| Some(Expr::Variable(element)));
        for written in original.assignments() {
            if !written.loops.is_empty() {
                return None;
            }
            if written.variable != places.elements[0] {
                assignments.push(assignment(written.variable, self.expr(&written.value, chosen)?));
                continue;
            }
            let edits = match &written.index {
                Some(index) => vec![(index.clone(), Some(written.value.clone()))],
                None if original
                    .assignments()
                    .filter(|it| it.variable == written.variable)
                    .count()
                    > 1 =>
                {
                    return None;
                }
                None => splice(&written.value, self.game.array(written.variable))?,
            };
            for (index, value) in edits {
                let value = match value {
                    Some(value) => Some(self.expr(&value, chosen).map(|it| self.as_element(it))?),
                    None => None,
                };
                // A deleted element is assigned too, so that deleting it twice is an error.
                assignments.push(match self.place(&index, chosen)?.0 {
                    Some(place) => {
                        let element = places.elements[place];
                        after[place].clone_from(&value);
                        assignment(element, value.unwrap_or(Expr::Variable(element)))
                    }
                    None => assignment(places.length, fault()),
                });
            }
        }

        let lies_so = |(index, place): (&Expr, &Option<usize>)| match place {
            Some(place) => index.clone().join(Binary::Eq, Expr::Variable(places.indices[*place])),
            None => self.summariser.is_index(index).negated(),
        };
        let conditions = self.indices.iter().zip(self.placement).map(lies_so).chain([guard]);
        let guard = Some(Clause { expr: Expr::all(conditions.collect()), span: original.span });
        let parts = vec![Part { assignments, copies: None, loops: Vec::new() }];
        let (name, span) = (original.name.clone(), original.span);
        let written = Move { name, span, choices, guard, parts, effects: Default::default() };
        Some(Draft { case: Case { kind, placement: self.placement }, written, after })
    }
}

/// The edits of `p[..i] + [a] + p[i + 2..]` and its like, which put no more elements in than they
/// take out. A slice would forgive an index that is out of range, and the edits do not.
fn splice(list: &Expr, array: Array) -> Option<Vec<Edit>> {
    let length = Expr::Fold(Fold::Len, Items::Array(array));
    let mut lists = match list.as_list()? {
        List::Join(lists) => lists.iter().map(Expr::as_list).collect::<Option<Vec<_>>>()?,
        only => vec![only],
    };
    let is_own = |list: &Expr| list.as_whole() == Some(array);
    let mut first = Expr::number(0);
    if let Some(List::Slice { list, start: None, end: Some(end) }) = lists.first()
        && is_own(list)
    {
        first = end.clone();
        lists.remove(0);
    }
    let mut beyond = length;
    if let Some(List::Slice { list, start: Some(start), end: None }) = lists.last()
        && is_own(list)
    {
        beyond = start.clone();
        lists.pop();
    }
    let inserted = match lists[..] {
        [] => &[][..],
        [List::Of(Items::List(values))] => values,
        _ => return None,
    };

    let removed = match (first.as_offset(), beyond.as_offset()) {
        ((Expr::Const(first), 0), (Expr::Const(beyond), 0)) => (beyond - first).small()?,
        ((base, first), (same, beyond)) if base == same => beyond - first,
        _ => return None,
    };
    if !(1..=2).contains(&removed) || inserted.len() as i64 > removed {
        return None;
    }
    let (base, offset) = first.as_offset();
    let edit =
        |at: i64| (base.clone().with(Binary::Add, offset + at), inserted.get(at as usize).cloned());
    Some((0..removed).map(edit).collect())
}
