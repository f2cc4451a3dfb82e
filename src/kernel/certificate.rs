//! What a theorem states, as JSON. `docs/formats.md` describes the format.

use super::{Candidate, Evidence, Form, Measure, Repetition, Theorem};
use crate::automata::{Automaton, Edge, Numeration, Target};
use crate::budget::Meter;
use crate::error::{Limit, Place, Stored};
use crate::logic::{need_narrow, slot_track, slot_tracks};
use crate::numbers::read_integer;
use crate::{Error, Game, Question, Result, Setup};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::fmt::Display;
use std::str::FromStr;

const FORMAT: u64 = 1;
/// About how many times its text the parsed JSON takes.
const JSON_EXPANSION: usize = 24;

/// A certificate as it was read. Nothing in it is checked yet.
pub(super) struct Certificate {
    pub(super) setup: Setup,
    pub(super) statement: Statement,
}

pub(super) enum Statement {
    Automaton(Candidate, Vec<Measure>),
    Period(Repetition),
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
    length: Option<Decimal<usize>>,
    kind: Kind,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Kind {
    Automaton,
    Period,
}

#[derive(Serialize, Deserialize)]
struct PeriodBody {
    period: Decimal<usize>,
    preperiod: Decimal<usize>,
}

#[derive(Serialize, Deserialize)]
struct AutomatonBody {
    grundy: bool,
    digits: String,
    tracks: Decimal<usize>,
    states: Vec<State>,
    nodes: Vec<Node>,
    ranking: Vec<StoredMeasure>,
}

#[derive(Serialize, Deserialize)]
struct State {
    accepts: bool,
    next: String,
}

#[derive(Serialize, Deserialize)]
struct Node {
    track: Decimal<usize>,
    next: Vec<String>,
}

#[derive(Serialize, Deserialize)]
struct StoredMeasure {
    weights: Vec<Decimal<i64>>,
    constant: String,
}

/// A number in a string, since many readers of JSON round above 2^53.
struct Decimal<T>(T);

impl<T: Display> Serialize for Decimal<T> {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(&self.0)
    }
}

impl<'de, T: FromStr<Err: Display>> Deserialize<'de> for Decimal<T> {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer)?.parse().map(Self).map_err(serde::de::Error::custom)
    }
}

/// The certificate of a theorem about this game.
pub(crate) fn certificate(game: &Game, theorem: &Theorem) -> Result<String> {
    match (theorem.rule().form(), theorem.evidence()) {
        (Form::Automaton(candidate, _), Evidence::Induction { ranking, .. }) => {
            Ok(write(game, Kind::Automaton, AutomatonBody::new(candidate, ranking)))
        }
        (Form::Period(values), Evidence::Period) => {
            let Repetition { preperiod, period } =
                values.repetition().ok_or(Limit::NoCertificate)?;
            Ok(write(
                game,
                Kind::Period,
                PeriodBody { period: Decimal(period), preperiod: Decimal(preperiod) },
            ))
        }
        _ => Err(Limit::NoCertificate.into()),
    }
}

fn write<Body: Serialize>(game: &Game, kind: Kind, body: Body) -> String {
    #[derive(Serialize)]
    struct Whole<Body> {
        #[serde(flatten)]
        head: Head,
        #[serde(flatten)]
        body: Body,
    }
    let head = Head {
        format: FORMAT,
        rules: game.text().to_owned(),
        set: game.settings().iter().cloned().collect(),
        length: game.length().map(Decimal),
        kind,
    };
    format!("{:#}\n", serde_json::json!(Whole { head, body }))
}

/// Some fields of the object. An error names the one at fault.
fn fields<T: DeserializeOwned>(json: &serde_json::Value) -> Result<T> {
    serde_path_to_error::deserialize(json).map_err(|error| {
        let cause = Stored::NotACertificate(error.inner().to_string());
        if error.path().iter().next().is_some() {
            at_field(&error.path().to_string(), cause)
        } else {
            cause.into()
        }
    })
}

fn at_field(path: &str, cause: impl Into<Error>) -> Error {
    cause.into().within(Place::Field(path.to_owned()))
}

impl Certificate {
    pub(super) fn read(text: &str, meter: &Meter) -> Result<Self> {
        meter.afford(text.len().saturating_mul(JSON_EXPANSION))?;
        meter.tick(text.len())?;
        let json = serde_json::from_str(text.trim_start_matches('\u{FEFF}'));
        let json = json.map_err(|error| Stored::NotACertificate(error.to_string()))?;
        let Version { format } = fields(&json)?;
        if format != FORMAT {
            return Err(Stored::CertificateFormat { known: FORMAT, found: format }.into());
        }
        let head: Head = fields(&json)?;
        let mut setup = Setup::new("rules", &head.rules);
        for (name, value) in &head.set {
            setup = setup.set(name, value);
        }
        if let Some(Decimal(length)) = head.length {
            setup = setup.length(length);
        }
        let statement = match head.kind {
            Kind::Automaton => fields::<AutomatonBody>(&json)?.statement(meter)?,
            Kind::Period => {
                let PeriodBody { period: Decimal(period), preperiod: Decimal(preperiod) } =
                    fields(&json)?;
                Statement::Period(Repetition { preperiod, period })
            }
        };
        Ok(Self { setup, statement })
    }
}

fn edge_name(edge: &Edge) -> String {
    match edge.target() {
        Target::State(state) => format!("s{state}"),
        Target::Node(node) => format!("n{node}"),
    }
}

fn named_edge(name: &str, path: impl FnOnce() -> String) -> Result<Edge> {
    let index =
        |prefix| name.strip_prefix(prefix)?.parse::<usize>().ok().filter(|&index| index < 1 << 31);
    let edge = index('s').map(Edge::state).or(index('n').map(Edge::node));
    edge.ok_or_else(|| at_field(&path(), Stored::Edge))
}

impl AutomatonBody {
    fn new(Candidate { set, question }: &Candidate, ranking: &[Measure]) -> Self {
        let state = |(&accepts, next): (&bool, &Edge)| State { accepts, next: edge_name(next) };
        let node = |node: usize| {
            let (track, branches) = set.diagram.node(node);
            let track = Decimal(set.tracks.partition_point(|&earlier| earlier < track));
            Node { track, next: branches.iter().map(edge_name).collect() }
        };
        let measure = |measure: &Measure| StoredMeasure {
            weights: measure.weights.iter().copied().map(Decimal).collect(),
            constant: measure.constant.to_string(),
        };
        Self {
            grundy: *question == Question::Grundy,
            digits: set.numeration.to_string(),
            tracks: Decimal(set.tracks.len()),
            states: set.accepting.iter().zip(&set.transitions).map(state).collect(),
            nodes: (0..set.diagram.len()).map(node).collect(),
            ranking: ranking.iter().map(measure).collect(),
        }
    }

    fn statement(self, meter: &Meter) -> Result<Statement> {
        let numeration = Numeration::all().find(|known| known.to_string() == self.digits);
        let numeration = numeration.ok_or_else(|| at_field("digits", Stored::Digits))?;
        let Decimal(tracks) = self.tracks;
        need_narrow(tracks.saturating_sub(1))
            .map_err(|_| at_field("tracks", Stored::TooManyTracks))?;
        let mut states = Vec::new();
        for (index, state) in self.states.iter().enumerate() {
            states.push((
                state.accepts,
                named_edge(&state.next, || format!("states[{index}].next"))?,
            ));
        }
        let mut nodes = Vec::new();
        for (index, Node { track: Decimal(track), next }) in self.nodes.iter().enumerate() {
            let next = next.iter().map(|name| named_edge(name, || format!("nodes[{index}].next")));
            nodes.push((slot_track(tracks.min(*track)), next.collect::<Result<_>>()?));
        }
        let set = Automaton::of_diagram(numeration, slot_tracks(tracks), &states, &nodes, meter)?;
        let set = set.ok_or(Stored::Diagram)?.into();
        let mut ranking = Vec::new();
        for (index, measure) in self.ranking.iter().enumerate() {
            let constant = read_integer(&measure.constant, meter);
            ranking.push(Measure {
                weights: measure.weights.iter().map(|Decimal(weight)| *weight).collect(),
                constant: constant
                    .map_err(|error| at_field(&format!("ranking[{index}].constant"), error))?,
            });
        }
        let question = if self.grundy { Question::Grundy } else { Question::Outcome };
        Ok(Statement::Automaton(Candidate { set, question }, ranking))
    }
}
