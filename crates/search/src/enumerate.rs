//! Finds the lines of a kind of move: one for each way to make its earlier choices.

use super::linear::Linearizer;
use super::lines::{Affine, Line, Sloped};
use super::unroll::Unroller;
use base::budget::{Lease, Meter};
use base::{Int, Result};
use rules::expr::{Domain, Expr};
use rules::model::{Choice, Move, Part, Rules};

const MOST_LINES: usize = 512;
/// The most numbers that are chosen before `x`. Every line keeps a copy of them.
const MOST_PICKS: usize = 256;
/// About what each number of each part of a line takes, with its limit.
const BYTES_PER_NUMBER: usize = 6 * size_of::<Sloped>();
const STEPS_PER_NUMBER: usize = 8;

/// A kind of move as lines, in the order of its choices, if it is of that sort.
pub fn lines_of(
    rules: &Rules,
    kind: &Move,
    lease: &mut Lease,
    meter: &Meter,
) -> Result<Option<Vec<Line>>> {
    let mut lines = None;
    if let Some((last, earlier)) = kind.choices.split_last()
        && last.elements.is_none()
        && matches!(last.domain, Domain::Range(..))
    {
        lines = Lister { rules, kind, x: Some(last), meter }.lines(earlier)?;
    }
    // A short constant range is taken value by value only if the move is not linear in it.
    if lines.is_none() {
        lines = Lister { rules, kind, x: None, meter }.lines(&kind.choices)?;
    }
    // A spent budget also gives `None` above, and must not pass for a finding.
    meter.ensure()?;
    lease.add(lines.iter().flatten().map(Line::bytes).sum(), meter)?;
    Ok(lines)
}

/// Each way to make some first choices of a kind of move, if they are at most `most` and do not depend on the state.
pub(super) fn constant_choices(
    rules: &Rules,
    kind: &Move,
    choices: &[Choice],
    most: usize,
    meter: &Meter,
) -> Result<Option<Vec<Vec<i64>>>> {
    let drafts = Lister { rules, kind, x: None, meter }
        .drafts(choices)
        .filter(|drafts| drafts.len() <= most);
    meter.ensure()?;
    let picks = |draft: Unroller| draft.picks.iter().map(Int::small).collect::<Option<Vec<_>>>();
    Ok(drafts.and_then(|drafts| drafts.into_iter().map(picks).collect()))
}

/// `None` from a method means that the move is not made of lines, or that the budget is spent.
struct Lister<'a> {
    rules: &'a Rules,
    kind: &'a Move,
    /// The last choice, unless that is fixed too.
    x: Option<&'a Choice>,
    meter: &'a Meter,
}

impl<'a> Lister<'a> {
    fn lines(&self, fixed: &[Choice]) -> Result<Option<Vec<Line>>> {
        let numbers = self.kind.parts.len().saturating_mul(self.rules.width);
        let Some(drafts) = self.drafts(fixed) else { return Ok(None) };
        let mut lines = Vec::new();
        let mut lease = Lease::default();
        for mut draft in drafts {
            let Some(ends) = self.ends(&mut draft) else { return Ok(None) };
            let Some(guard) = self.guard(&mut draft) else { return Ok(None) };
            if guard == Expr::Truth(false) {
                continue;
            }
            if numbers > self.meter.memory_left() / BYTES_PER_NUMBER {
                return Ok(None);
            }
            let Some(line) = self.line(draft, &ends, &guard) else { return Ok(None) };
            lease.add(line.bytes(), self.meter)?;
            lines.push(line);
        }
        Ok(Some(lines))
    }

    /// An unroller for each way to make these choices.
    fn drafts(&self, choices: &[Choice]) -> Option<Vec<Unroller<'a>>> {
        let mut drafts = vec![Unroller::new(self.rules, self.meter)];
        for choice in choices {
            let mut longer = Vec::new();
            for draft in drafts {
                longer.extend(self.choose(draft, choice, MOST_LINES - longer.len())?);
            }
            drafts = longer;
        }
        Some(drafts)
    }

    /// The ways to make one more choice, if there are at most `most`.
    fn choose(
        &self,
        mut draft: Unroller<'a>,
        choice: &Choice,
        most: usize,
    ) -> Option<Vec<Unroller<'a>>> {
        let domains = domains(&mut draft, choice)?;
        if choice.elements.is_some() {
            draft.start_array(choice.local);
        }
        let mut drafts = vec![draft];
        for members in domains {
            if drafts.len() * members.len() > most {
                return None;
            }
            let mut longer = Vec::new();
            for draft in &drafts {
                for member in &members {
                    self.meter.tick(STEPS_PER_NUMBER + draft.picks.len()).ok()?;
                    let mut draft = draft.clone();
                    draft.choose(choice.local, member);
                    longer.push(draft);
                }
            }
            drafts = longer;
        }
        (drafts.len() <= most).then_some(drafts)
    }

    /// The conditions that the domain of `x` puts on it, each as a lesser and a greater side.
    fn ends(&self, draft: &mut Unroller) -> Option<Vec<[Expr; 2]>> {
        let Some(Choice { local, domain: Domain::Range(first, last), .. }) = self.x else {
            return Some(Vec::new());
        };
        let x = Expr::Local(*local);
        Some(vec![[draft.infallible(first)?, x.clone()], [x, draft.infallible(last)?]])
    }

    fn guard(&self, draft: &mut Unroller) -> Option<Expr> {
        match &self.kind.guard {
            Some(guard) => draft.infallible(&guard.expr),
            None => Some(Expr::Truth(true)),
        }
    }

    fn linearizer(&self) -> Linearizer<'a> {
        Linearizer { layout: &self.rules.layout, x: self.x.map(|x| x.local), meter: self.meter }
    }

    fn line(&self, mut draft: Unroller, ends: &[[Expr; 2]], guard: &Expr) -> Option<Line> {
        let mut line = Line { has_x: self.x.is_some(), ..Line::default() };
        for part in &self.kind.parts {
            let state = self.result(&mut draft, part)?;
            // No result may be negative, and a number that is kept never is.
            for (slot, number) in state.iter().enumerate() {
                if *number != kept(slot) {
                    line.limits.push(number.clone());
                }
            }
            line.parts.push(state);
        }
        let linearizer = self.linearizer();
        for [low, high] in ends {
            linearizer.add_limit(&mut line, low, 0, high)?;
        }
        for condition in guard.conjuncts() {
            linearizer.add_condition(&mut line, condition)?;
        }
        line.picks = draft.picks;
        Some(line)
    }

    /// The state of one part.
    fn result(&self, draft: &mut Unroller, part: &Part) -> Option<Vec<Sloped>> {
        if !part.is_single() {
            return None;
        }
        self.meter.tick(STEPS_PER_NUMBER * self.rules.width).ok()?;
        let mut state: Vec<_> = (0..self.rules.width).map(kept).collect();
        let mut assigned = vec![false; self.rules.width];
        for assignment in &part.assignments {
            draft.each(&assignment.loops, &mut |draft| {
                let index = match &assignment.index {
                    Some(index) => draft.constant(index)?.index()?,
                    None => 0,
                };
                let slot = self.rules.layout.slots(assignment.variable).nth(index)?;
                if assigned[slot] {
                    return None;
                }
                assigned[slot] = true;
                state[slot] = self.linearizer().sloped(&draft.infallible(&assignment.value)?)?;
                Some(())
            })?;
        }
        Some(state)
    }
}

/// The values that each number of a choice may have. An array must be indexed 0, 1, 2 and so on.
fn domains(draft: &mut Unroller, choice: &Choice) -> Option<Vec<Vec<Int>>> {
    let Some((index, loops)) = &choice.elements else {
        return Some(vec![draft.members(&choice.domain)?]);
    };
    let mut domains = Vec::new();
    draft.each(loops, &mut |draft| {
        let is_next = draft.constant(index)? == domains.len().into();
        if !is_next || draft.picks.len() + domains.len() >= MOST_PICKS {
            return None;
        }
        domains.push(draft.members(&choice.domain)?);
        Some(())
    })?;
    Some(domains)
}

fn kept(slot: usize) -> Sloped {
    Sloped { base: Affine::slot(slot), slope: 0 }
}
