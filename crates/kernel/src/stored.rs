//! Numbers, sets and measures, as certificates hold them.

use super::Measure;
use automata::{Automaton, Edge, Numeration, Target};
use base::budget::Meter;
use base::error::{Place, Stored};
use base::numbers::read_integer;
use base::{Error, Result};
use logic::{need_narrow, slot_track, slot_tracks};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::fmt::Display;
use std::str::FromStr;
use std::sync::Arc;

#[derive(Serialize, Deserialize)]
pub(super) struct StoredSet {
    digits: String,
    tracks: Decimal<usize>,
    states: Vec<State>,
    nodes: Vec<Node>,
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
pub(super) struct StoredMeasure {
    weights: Vec<Decimal<i64>>,
    constant: String,
}

/// A number in a string, since many readers of JSON round above 2^53.
pub(super) struct Decimal<T>(pub(super) T);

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

pub(super) fn at_field(path: &str, cause: impl Into<Error>) -> Error {
    cause.into().within(Place::Field(path.to_owned()))
}

/// A field of an object. One that is left out is null.
pub(super) fn field<T: DeserializeOwned>(object: &Value, name: &str) -> Result<T> {
    let missing = |_| Stored::NotACertificate(format!("missing field `{name}`")).into();
    object
        .get(name)
        .map_or_else(|| T::deserialize(&Value::Null).map_err(missing), |it| read(it, name))
}

/// The value at a path. An error names the part that is at fault.
pub(super) fn read<T: DeserializeOwned>(value: &Value, path: &str) -> Result<T> {
    serde_path_to_error::deserialize(value).map_err(|error| {
        let cause = Stored::NotACertificate(error.inner().to_string());
        match format!("{path}.{}", error.path()).replace(".[", "[").trim_matches('.') {
            "" => cause.into(),
            path => at_field(path, cause),
        }
    })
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

impl StoredSet {
    pub(super) fn new(set: &Automaton) -> Self {
        let state = |(&accepts, next): (&bool, &Edge)| State { accepts, next: edge_name(next) };
        let node = |node: usize| {
            let (track, branches) = set.diagram.node(node);
            let track = Decimal(set.tracks.partition_point(|&earlier| earlier < track));
            Node { track, next: branches.iter().map(edge_name).collect() }
        };
        Self {
            digits: set.numeration.to_string(),
            tracks: Decimal(set.tracks.len()),
            states: set.accepting.iter().zip(&set.transitions).map(state).collect(),
            nodes: (0..set.diagram.len()).map(node).collect(),
        }
    }

    /// On the tracks of the first slots.
    pub(super) fn read(&self, meter: &Meter) -> Result<Arc<Automaton>> {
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
        Ok(set.ok_or(Stored::Diagram)?.into())
    }
}

pub(super) fn stored_ranking(ranking: &[Measure]) -> Vec<StoredMeasure> {
    let stored = |measure: &Measure| StoredMeasure {
        weights: measure.weights.iter().copied().map(Decimal).collect(),
        constant: measure.constant.to_string(),
    };
    ranking.iter().map(stored).collect()
}

pub(super) fn read_ranking(proof: &Value, meter: &Meter) -> Result<Vec<Measure>> {
    let ranking: Vec<StoredMeasure> = field(proof, "ranking")?;
    let read = |(index, measure): (usize, &StoredMeasure)| {
        let constant = read_integer(&measure.constant, meter)
            .map_err(|error| at_field(&format!("ranking[{index}].constant"), error))?;
        Ok(Measure { weights: measure.weights.iter().map(|weight| weight.0).collect(), constant })
    };
    ranking.iter().enumerate().map(read).collect()
}
