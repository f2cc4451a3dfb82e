//! A proof, written out for the MONA prover to confirm.

use super::Proof;
use crate::Result;
use crate::report::{self, Lemmas};
use automata::Numeration;
use base::budget::Meter;
use base::error::{Limit, Recover};
use guess::{Attempt, only_positions};
use kernel::{Evidence, Form, Rule, Theorem};

impl Proof {
    /// The proof in WS1S, for the MONA prover to confirm. An error unless there is one in base 2.
    pub fn mona(&self) -> Result<String> {
        let meter = &self.solver.meter();
        let given = self.theorem().ok_or(Limit::NoMonaProof)?;
        let mut parts = Vec::new();
        add_lemmas(given, &mut parts, meter)?;
        report::mona(self.solver.game(), &parts, meter)
    }
}

/// Adds what MONA can confirm of a theorem: its own obligations, or those of its pieces.
fn add_lemmas(theorem: &Theorem, parts: &mut Vec<Lemmas>, meter: &Meter) -> Result<()> {
    let rule = theorem.rule();
    let (rules, obligations) = match theorem.evidence() {
        Evidence::Induction { obligations, .. } => (rule.rules(), obligations),
        Evidence::Summaries(proof) => (&proof.window.rules, &proof.obligations),
        Evidence::Pieces(pieces) => {
            return pieces.iter().try_for_each(|it| add_lemmas(it, parts, meter));
        }
        // A period rests on a theorem that MONA does not know, so it is proved again by automata.
        Evidence::Period => {
            let again = prove_by_automata(rule, meter).or_obstacle()?.ok().flatten();
            return add_lemmas(&again.ok_or(Limit::NoMonaProof)?, parts, meter);
        }
        _ => return Err(Limit::NoMonaProof.into()),
    };
    if matches!(rule.form(), Form::Automaton(set, ..) if set.numeration != Numeration::BINARY) {
        return Err(Limit::NoMonaProof.into());
    }
    parts.push(Lemmas {
        rule: rule.clone(),
        rules: rules.clone(),
        obligations: obligations.clone(),
    });
    Ok(())
}

/// Proves a period by induction on its automaton, if that is small enough.
fn prove_by_automata(period: &Rule, meter: &Meter) -> Result<Option<Theorem>> {
    let question = period.question();
    let Some(set) = period.as_automaton(question, meter)? else { return Ok(None) };
    // A period gives the empty heap a value even where that is no position.
    let set = only_positions(&set, period.rules(), meter)?.into();
    let rule = Rule::automaton(period.rules().clone(), set, question, meter)?;
    Ok(Attempt::new(rule.into()).finish_alone(meter)?.ok())
}
