//! The choices of a move. Each becomes a symbolic variable on a track, or is removed by a case
//! split on its values.

use super::expressions::{Ranging, SymbolicDomain};
use super::{Encoder, Hazard, Number, SymbolicEnv, Truth, WIDEST, slot_track, too_intricate};
use automata::Numeration;
use automata::Track;
use base::{Int, Result};
use rules::expr::{Expr, Items, Loop};
use rules::model::{Choice, Move, Rules};
use rules::operator::{Binary, Fold, Unary};

pub(super) const MOST_TEMPLATES: usize = 4096;
/// The most cases that a choice is split into, where it is used in a way that needs a constant.
const MOST_NEEDED_VALUES: usize = 1024;
/// The same limit for any other choice.
const MOST_VALUES: usize = 4;
/// The same two limits for an element of an array choice.
const MOST_NEEDED_ELEMENT_VALUES: usize = 16;
const MOST_ELEMENT_VALUES: usize = 2;
/// Past so many drafts, or elements, values are taken one by one only where that is needed.
const FEW_DRAFTS: usize = 16;
const FEW_ELEMENTS: usize = 6;

/// How one number of a move is chosen.
#[derive(Clone)]
pub enum Pick {
    Fixed(Int),
    /// The member of a set with this index.
    Member(usize),
    OnTrack(Track),
    /// The start of the range, plus the number on the track.
    Offset(Track),
    /// The logarithm of the power of two on the track.
    Exponent(Track),
}

/// A draft of a template, with only its first choices made.
#[derive(Clone)]
pub(super) struct PartialTemplate {
    pub(super) scope: SymbolicEnv,
    pub(super) picks: Vec<Pick>,
    pub(super) conditions: Vec<Truth>,
}

/// How a number is best chosen.
#[derive(Clone, Copy)]
struct Treatment {
    /// Up to so many constants are taken one by one.
    most: usize,
    is_exponent: bool,
}

/// One way to choose a number.
struct Alternative {
    pick: Pick,
    value: Number,
    /// Where the value is in the domain, and belongs to no other alternative.
    within: Truth,
}

/// An element of an array choice.
struct Element {
    index: Int,
    loop_values: Vec<Number>,
    /// The track of the element of the state that it probably changes.
    near: Option<Track>,
}

impl Encoder<'_> {
    /// Extends each draft by one choice, in every way.
    pub(super) fn choose(
        &mut self,
        rules: &Rules,
        kind: &Move,
        choice: &Choice,
        drafts: Vec<PartialTemplate>,
    ) -> Result<Vec<PartialTemplate>> {
        let needs_constant = self.wants_constant(kind, choice.local)?;
        let most = if needs_constant {
            MOST_NEEDED_VALUES
        } else if drafts.len() <= FEW_DRAFTS {
            MOST_VALUES
        } else {
            1
        };
        let mut longer = Vec::new();
        for draft in drafts {
            longer.extend(match &choice.elements {
                None => {
                    let is_exponent =
                        self.numeration == Numeration::BINARY && shifts_by(kind, choice.local);
                    self.choose_number(choice, draft, Treatment { most, is_exponent }, None)?
                }
                Some((index, loops)) => {
                    self.scope = draft.scope.clone();
                    let elements = self.list_elements(rules, index, loops)?;
                    self.choose_array(choice, loops, &elements, draft, needs_constant)?
                }
            });
            if longer.len() > MOST_TEMPLATES {
                return Err(too_intricate());
            }
        }
        Ok(longer)
    }

    /// Whether a choice is used where only a constant can be expressed well.
    fn wants_constant(&self, kind: &Move, local: usize) -> Result<bool> {
        const STEPS_PER_NODE: usize = 4;
        let reads = |expr: &Expr| expr.reads_local(|read| read == local);
        let expressions = kind.expressions();
        self.meter
            .tick(STEPS_PER_NODE * expressions.iter().map(|expr| expr.size()).sum::<usize>())?;
        Ok(kind.shaping_expressions().into_iter().any(reads)
            || expressions.iter().any(|expr| expr.contains(&|node| is_nonlinear(node, &reads))))
    }

    fn list_elements(
        &mut self,
        rules: &Rules,
        index: &Expr,
        loops: &[Loop],
    ) -> Result<Vec<Element>> {
        let array = rules.variables.iter().position(|variable| variable.is_array());
        let slots = array.map_or(0..0, |array| rules.layout.slots(array));
        let mut elements: Vec<Element> = Vec::new();
        self.each(loops, &mut |this| {
            let index = this.value(index)?.as_constant().cloned().ok_or_else(too_intricate)?;
            let is_faulty =
                index.is_negative() || elements.iter().any(|element| element.index == index);
            this.hazard(&is_faulty.into(), Hazard::BadChoiceIndex)?;
            elements.push(Element {
                near: index.index().and_then(|index| slots.clone().nth(index)).map(slot_track),
                loop_values: loops.iter().map(|each| this.local(each.local).clone()).collect(),
                index,
            });
            if elements.len() > WIDEST { Err(too_intricate()) } else { Ok(()) }
        })?;
        Ok(elements)
    }

    fn choose_array(
        &mut self,
        choice: &Choice,
        loops: &[Loop],
        elements: &[Element],
        mut draft: PartialTemplate,
        needs_constant: bool,
    ) -> Result<Vec<PartialTemplate>> {
        let most = if needs_constant {
            MOST_NEEDED_ELEMENT_VALUES
        } else if elements.len() <= FEW_ELEMENTS {
            MOST_ELEMENT_VALUES
        } else {
            1
        };
        draft.scope.chosen.push((choice.local, Vec::new()));
        let mut drafts = vec![draft];
        for element in elements {
            for mut draft in std::mem::take(&mut drafts) {
                for (each, value) in loops.iter().zip(&element.loop_values) {
                    draft.scope.set_local(each.local, value.clone());
                }
                drafts.extend(self.choose_number(
                    choice,
                    draft,
                    Treatment { most, is_exponent: false },
                    Some(element),
                )?);
                if drafts.len() > MOST_TEMPLATES {
                    return Err(too_intricate());
                }
            }
        }
        Ok(drafts)
    }

    /// The ways to choose one more number.
    fn choose_number(
        &mut self,
        choice: &Choice,
        draft: PartialTemplate,
        treatment: Treatment,
        element: Option<&Element>,
    ) -> Result<Vec<PartialTemplate>> {
        self.scope = draft.scope.clone();
        let domain = self.members(&choice.domain)?;
        let near = element.and_then(|element| element.near);
        let mut drafts = Vec::new();
        for Alternative { pick, value, within } in self.alternatives(&domain, treatment, near)? {
            // A draft has a copy of the slots, and a pick and a condition for each number chosen.
            let numbers = draft.scope.slots.len() + 2 * draft.picks.len();
            self.charge_for_numbers(numbers)?;
            self.charge_for(&within.may)?;
            let mut longer = draft.clone();
            longer.scope.assume(&within);
            match (element, longer.scope.chosen.last_mut()) {
                (Some(element), Some((_, chosen))) => chosen.push((element.index.clone(), value)),
                _ => longer.scope.set_local(choice.local, value),
            }
            longer.picks.push(pick);
            longer.conditions.push(within);
            drafts.push(longer);
        }
        Ok(drafts)
    }

    fn alternatives(
        &mut self,
        domain: &SymbolicDomain,
        Treatment { most, is_exponent }: Treatment,
        near: Option<Track>,
    ) -> Result<Vec<Alternative>> {
        if let Some(constants) = domain.constants(most) {
            let fixed = |constant: Int| Alternative {
                pick: Pick::Fixed(constant.clone()),
                value: constant.into(),
                within: true.into(),
            };
            return Ok(constants.into_iter().map(fixed).collect());
        }
        let is_natural_constant =
            |member: &Number| member.natural && member.as_constant().is_some();
        match domain {
            SymbolicDomain::Range(first, last) if is_exponent && first.natural => {
                let track = self.fresh(near)?;
                let (value, is_power) = self.exponent(track)?;
                let within = is_power.and(&self.is_between(&value, first, last)?);
                Ok(vec![Alternative { pick: Pick::Exponent(track), value, within }])
            }
            SymbolicDomain::Range(first, last) => {
                let Ranging { track, value, within } = self.ranging(first, last, near)?;
                let pick = if first.natural { Pick::OnTrack(track) } else { Pick::Offset(track) };
                Ok(vec![Alternative { pick, value, within }])
            }
            SymbolicDomain::Set(members) if members.iter().all(is_natural_constant) => {
                let track = self.fresh(near)?;
                let within = self.is_one_of(&track.into(), members)?;
                Ok(vec![Alternative { pick: Pick::OnTrack(track), value: track.into(), within }])
            }
            SymbolicDomain::Set(members) => {
                let mut alternatives = Vec::new();
                for (index, member) in members.iter().enumerate() {
                    let pick =
                        member.as_constant().cloned().map_or(Pick::Member(index), Pick::Fixed);
                    let within = self.is_one_of(member, &members[..index])?.not();
                    alternatives.push(Alternative { pick, value: member.clone(), within });
                }
                Ok(alternatives)
            }
        }
    }
}

/// Whether a move uses a choice, give or take a constant, as an exponent of 2.
fn shifts_by(kind: &Move, local: usize) -> bool {
    let is_it = |amount: &Expr| *amount.as_offset().0 == Expr::Local(local);
    let shifts = |expr: &Expr| match expr {
        Expr::Binary(Binary::Shl | Binary::Shr, both) => is_it(&both[1]),
        Expr::Binary(Binary::Pow, both) => both[0] == Expr::number(2) && is_it(&both[1]),
        _ => false,
    };
    kind.expressions().iter().any(|expr| expr.contains(&shifts))
}

/// Whether this node uses a choice as no linear form can. `reads` says where the choice occurs.
fn is_nonlinear(expr: &Expr, reads: &impl Fn(&Expr) -> bool) -> bool {
    let is_constant =
        |expr: &Expr| matches!(expr, Expr::Const(_) | Expr::Fold(Fold::Len, Items::Array(_)));
    match expr {
        Expr::Element(_, index) => reads(index),
        Expr::Unary(op, operand) => {
            !matches!(op, Unary::Neg | Unary::Not | Unary::Abs) && reads(operand)
        }
        Expr::Binary(Binary::Mul, both) => !both.iter().any(is_constant) && reads(expr),
        Expr::Binary(Binary::Div | Binary::Mod | Binary::Shl | Binary::Shr, both) => {
            reads(&both[1])
        }
        Expr::Binary(Binary::Pow | Binary::Divides, _) | Expr::Fold(Fold::Gcd, _) => reads(expr),
        Expr::Fold(_, Items::Each(_, loops)) => {
            loops.iter().flat_map(|each| each.domain.expressions()).any(reads)
        }
        _ => false,
    }
}
