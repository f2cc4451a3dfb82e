//! What a theorem states, as JSON. `docs/formats.md` describes the format.

use super::stored::{Decimal, StoredMeasure, StoredSet, at_field, read_ranking, stored_ranking};
use super::{Candidate, Evidence, Form, Invariants, Measure, Partner, Repetition, Theorem};
use base::budget::Meter;
use base::error::{Limit, Stored};
use base::{Question, Result};
use rules::{Game, Setup};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use std::collections::BTreeMap;

const LATEST_FORMAT: u64 = 2;
/// About how many times its text the parsed JSON takes.
const JSON_EXPANSION: usize = 24;

/// A certificate as it was read. Nothing in it is checked yet.
pub(super) struct Certificate {
    pub(super) setup: Setup,
    pub(super) proof: StoredProof,
}

pub(super) enum StoredProof {
    Automaton(Candidate, Vec<Measure>),
    Period(Repetition),
    /// With the condition under which it holds, if any.
    Formula(Written, Option<String>, Vec<Measure>),
    /// With the least length.
    Summaries(Written, usize, Invariants),
    Sum(Vec<StoredProof>),
}

/// A formula in the rules language.
#[derive(Serialize, Deserialize)]
pub(super) struct Written {
    pub(super) grundy: bool,
    pub(super) formula: String,
}

#[derive(Deserialize)]
struct Version {
    format: u64,
}

#[derive(Serialize, Deserialize)]
struct Head {
    format: u64,
    rules: String,
    set: BTreeMap<String, String>,
    /// The names in `set` that are given variables.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    fixed: Vec<String>,
    length: Option<Decimal<usize>>,
}

#[derive(Serialize, Deserialize)]
struct Tag {
    kind: Kind,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Kind {
    Automaton,
    Period,
    Formula,
    Summaries,
    Sum,
}

#[derive(Serialize, Deserialize)]
struct PeriodBody {
    period: Decimal<usize>,
    preperiod: Decimal<usize>,
}

#[derive(Serialize, Deserialize)]
struct Asked {
    grundy: bool,
}

#[derive(Serialize, Deserialize)]
struct Ranked {
    ranking: Vec<StoredMeasure>,
}

#[derive(Serialize, Deserialize)]
struct Scoped {
    #[serde(rename = "where")]
    condition: Option<String>,
}

#[derive(Serialize, Deserialize)]
struct SummariesBody {
    least_length: Decimal<usize>,
    summaries: StoredSet,
    partner: Partner,
    idle: Vec<StoredSet>,
}

#[derive(Serialize, Deserialize)]
struct SumBody {
    pieces: Vec<Value>,
}

/// One object with the fields of several.
fn merged(objects: impl IntoIterator<Item = Value>) -> Value {
    let fields =
        |object| if let Value::Object(fields) = object { fields } else { Default::default() };
    Value::Object(objects.into_iter().flat_map(fields).collect())
}

/// The certificate of a theorem about this game.
pub fn certificate(game: &Game, theorem: &Theorem) -> Result<String> {
    let head = Head {
        format: LATEST_FORMAT,
        rules: game.text().to_owned(),
        set: game.settings().iter().cloned().collect(),
        fixed: game.fixed().to_vec(),
        length: game.length().map(Decimal),
    };
    Ok(format!("{:#}\n", merged([json!(head), statement(theorem)?])))
}

fn statement(theorem: &Theorem) -> Result<Value> {
    let rule = theorem.rule();
    let grundy = rule.question() == Question::Grundy;
    let written = |formula| json!(Written { grundy, formula: rule.rules().notation(formula) });
    let ranked = |ranking| json!(Ranked { ranking: stored_ranking(ranking) });
    let (kind, body) = match (rule.form(), theorem.evidence()) {
        (Form::Automaton(candidate, _), Evidence::Induction { ranking, .. }) => {
            let set = json!(StoredSet::new(&candidate.set));
            (Kind::Automaton, vec![json!(Asked { grundy }), set, ranked(ranking)])
        }
        (Form::Period(values), Evidence::Period) => {
            let Repetition { preperiod, period } =
                values.repetition().ok_or(Limit::NoCertificate)?;
            let body = PeriodBody { period: Decimal(period), preperiod: Decimal(preperiod) };
            (Kind::Period, vec![json!(body)])
        }
        (Form::Formula(formula), Evidence::Induction { ranking, .. }) => {
            let scoped = json!(Scoped { condition: rule.condition() });
            (Kind::Formula, vec![written(formula), scoped, ranked(ranking)])
        }
        (Form::Formula(formula), Evidence::Summaries(proof)) => {
            let Invariants { summaries, partner, idle, ranking } = &proof.invariants;
            let body = SummariesBody {
                least_length: Decimal(proof.least_length),
                summaries: StoredSet::new(summaries),
                partner: *partner,
                idle: idle.iter().map(|set| StoredSet::new(set)).collect(),
            };
            (Kind::Summaries, vec![written(formula), json!(body), ranked(ranking)])
        }
        (Form::Sum(sum), Evidence::Pieces(theorems)) if !sum.is_single() => {
            let pieces = theorems.iter().map(|piece| statement(piece)).collect::<Result<_>>()?;
            (Kind::Sum, vec![json!(SumBody { pieces })])
        }
        _ => return Err(Limit::NoCertificate.into()),
    };
    Ok(merged([json!(Tag { kind })].into_iter().chain(body)))
}

/// Some fields of the object. An error names the one at fault.
fn fields<T: DeserializeOwned>(json: &Value) -> Result<T> {
    serde_path_to_error::deserialize(json).map_err(|error| {
        let cause = Stored::NotACertificate(error.inner().to_string());
        if error.path().iter().next().is_some() {
            at_field(&error.path().to_string(), cause)
        } else {
            cause.into()
        }
    })
}

impl Certificate {
    pub(super) fn read(text: &str, meter: &Meter) -> Result<Self> {
        meter.afford(text.len().saturating_mul(JSON_EXPANSION))?;
        meter.tick(text.len())?;
        let json = serde_json::from_str(text.trim_start_matches('\u{FEFF}'));
        let json = json.map_err(|error| Stored::NotACertificate(error.to_string()))?;
        let Version { format } = fields(&json)?;
        if !(1..=LATEST_FORMAT).contains(&format) {
            return Err(Stored::CertificateFormat { known: LATEST_FORMAT, found: format }.into());
        }
        let head: Head = fields(&json)?;
        let mut setup = Setup::new("rules", &head.rules);
        for (name, value) in &head.set {
            setup = if head.fixed.contains(name) {
                setup.fix(name, value)
            } else {
                setup.set(name, value)
            };
        }
        if let Some(Decimal(length)) = head.length {
            setup = setup.length(length);
        }
        Ok(Self { setup, proof: StoredProof::read(&json, meter)? })
    }
}

impl StoredProof {
    fn read(json: &Value, meter: &Meter) -> Result<Self> {
        let ranking = || read_ranking(&fields::<Ranked>(json)?.ranking, meter);
        Ok(match fields::<Tag>(json)?.kind {
            Kind::Automaton => {
                let question = if fields::<Asked>(json)?.grundy {
                    Question::Grundy
                } else {
                    Question::Outcome
                };
                let set = fields::<StoredSet>(json)?.read(meter)?;
                Self::Automaton(Candidate { set, question }, ranking()?)
            }
            Kind::Period => {
                let PeriodBody { period, preperiod } = fields(json)?;
                Self::Period(Repetition { preperiod: preperiod.0, period: period.0 })
            }
            Kind::Formula => {
                Self::Formula(fields(json)?, fields::<Scoped>(json)?.condition, ranking()?)
            }
            Kind::Summaries => {
                let SummariesBody { least_length, summaries, partner, idle } = fields(json)?;
                let summaries =
                    summaries.read(meter).map_err(|error| at_field("summaries", error))?;
                let idle = idle
                    .iter()
                    .map(|set| set.read(meter))
                    .collect::<Result<_>>()
                    .map_err(|error| at_field("idle", error))?;
                let invariants = Invariants { summaries, partner, idle, ranking: ranking()? };
                Self::Summaries(fields(json)?, least_length.0, invariants)
            }
            Kind::Sum => {
                let piece = |(index, piece): (usize, &Value)| {
                    Self::read(piece, meter)
                        .map_err(|error| at_field(&format!("pieces[{index}]"), error))
                };
                Self::Sum(
                    fields::<SumBody>(json)?
                        .pieces
                        .iter()
                        .enumerate()
                        .map(piece)
                        .collect::<Result<_>>()?,
                )
            }
        })
    }
}
