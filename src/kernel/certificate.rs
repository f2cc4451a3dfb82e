//! A proof's evidence as JSON. `docs/certificates.md` describes the format.

use super::{Candidate, Measure};
use crate::automata::{Automaton, Edge, Numeration, Target};
use crate::budget::Meter;
use crate::logic::{need_narrow, slot_track, slot_tracks};
use crate::numbers::read_integer;
use crate::{Error, Int, Result};
use serde_json::{Map, Value, json};

const FORMAT: u64 = 1;

pub(crate) struct Certificate {
    pub(crate) rules: String,
    pub(crate) settings: Vec<(String, String)>,
    pub(crate) length: Option<usize>,
    pub(crate) evidence: Evidence,
}

pub(crate) enum Evidence {
    Automaton(Candidate, Vec<Measure>),
    Period { period: usize, preperiod: usize },
}

fn edge_name(edge: Edge) -> String {
    match edge.target() {
        Target::State(state) => format!("s{state}"),
        Target::Node(node) => format!("n{node}"),
    }
}

impl Certificate {
    pub(crate) fn to_json(&self) -> String {
        let settings: Map<_, _> =
            self.settings.iter().map(|(name, value)| (name.clone(), json!(value))).collect();
        let length = self.length.map(|length| length.to_string());
        let mut all =
            json!({"format": FORMAT, "rules": self.rules, "set": settings, "length": length});
        match &self.evidence {
            Evidence::Period { period, preperiod } => {
                all["kind"] = json!("period");
                (all["period"], all["preperiod"]) =
                    (json!(period.to_string()), json!(preperiod.to_string()));
            }
            Evidence::Automaton(Candidate { set, grundy }, ranking) => {
                let state = |(accepts, &next): (&bool, &Edge)| json!({"accepts": accepts, "next": edge_name(next)});
                let node = |node: usize| {
                    let (track, branches) = set.diagram.node(node);
                    let next: Vec<_> = branches.iter().map(|&edge| edge_name(edge)).collect();
                    json!({"track": set.tracks.partition_point(|&own| own < track).to_string(), "next": next})
                };
                let measure = |measure: &Measure| {
                    let weights: Vec<_> = measure.weights.iter().map(i64::to_string).collect();
                    json!({"weights": weights, "constant": measure.constant.to_string()})
                };
                all["kind"] = json!("automaton");
                all["grundy"] = json!(grundy);
                all["digits"] = json!(set.numeration.to_string());
                all["tracks"] = json!(set.tracks.len().to_string());
                all["states"] = set.accepting.iter().zip(&set.transitions).map(state).collect();
                all["nodes"] = (0..set.diagram.len()).map(node).collect();
                all["ranking"] = ranking.iter().map(measure).collect();
            }
        }
        format!("{all:#}\n")
    }

    pub(crate) fn from_json(text: &str, meter: &Meter) -> Result<Self> {
        meter.afford(text.len().saturating_mul(24))?;
        let all: Value = serde_json::from_str(text.trim_start_matches('\u{FEFF}'))
            .map_err(|error| Error::input(format!("not a certificate: {error}")))?;
        let all = Field { value: &all, path: String::new() };
        match all.get("format").value.as_u64() {
            Some(FORMAT) => {}
            Some(other) => {
                return Err(Error::input(format!(
                    "this nimwit reads certificates of format {FORMAT}, not {other}"
                )));
            }
            None => return Err(all.get("format").expected("a version number")),
        }
        let set = all.get("set");
        let names = set.value.as_object().ok_or_else(|| set.expected("an object"))?.keys();
        let settings = names
            .map(|name| Ok((name.clone(), set.get(name).text()?.to_owned())))
            .collect::<Result<_>>()?;
        let length =
            (!all.get("length").value.is_null()).then(|| all.get("length").number()).transpose()?;
        let evidence = match all.get("kind").text()? {
            "period" => Evidence::Period {
                period: all.get("period").number()?,
                preperiod: all.get("preperiod").number()?,
            },
            "automaton" => read_automaton(&all, meter)?,
            _ => return Err(all.get("kind").expected("`automaton` or `period`")),
        };
        Ok(Self { rules: all.get("rules").text()?.to_owned(), settings, length, evidence })
    }
}

fn read_automaton(all: &Field, meter: &Meter) -> Result<Evidence> {
    let digits = all.get("digits");
    let numeration =
        Numeration::all().find(|known| digits.value.as_str() == Some(&known.to_string()));
    let numeration =
        numeration.ok_or_else(|| digits.expected("`Fibonacci`, or `base-2` to `base-10`"))?;
    let count: usize = all.get("tracks").number()?;
    need_narrow(count.saturating_sub(1))
        .map_err(|_| all.get("tracks").expected("a smaller number"))?;
    let states = all
        .get("states")
        .list(|state| Ok((state.get("accepts").truth()?, state.get("next").edge()?)))?;
    let nodes = all.get("nodes").list(|node| {
        let track = node.get("track").number::<usize>()?.min(count);
        Ok((slot_track(track), node.get("next").list(Field::edge)?))
    })?;
    let set = Automaton::of_diagram(numeration, slot_tracks(count), &states, &nodes, meter)?.ok_or_else(|| {
        Error::input("`states` and `nodes` are malformed: each `next` must lead to a state, or to a node on a later track")
    })?;
    let ranking = all.get("ranking").list(|measure| {
        let constant: Int = read_integer(measure.get("constant").text()?, meter)
            .map_err(|error| error.at(&measure.path))?;
        Ok(Measure { weights: measure.get("weights").list(Field::number)?, constant })
    })?;
    Ok(Evidence::Automaton(
        Candidate { set: set.into(), grundy: all.get("grundy").truth()? },
        ranking,
    ))
}

/// A place in the JSON, so that an error can name it.
struct Field<'a> {
    value: &'a Value,
    path: String,
}

impl<'a> Field<'a> {
    fn get(&self, name: &str) -> Field<'a> {
        let dot = if self.path.is_empty() { "" } else { "." };
        Field { value: &self.value[name], path: format!("{}{dot}{name}", self.path) }
    }

    fn expected(&self, what: &str) -> Error {
        Error::input(format!(
            "the certificate's {} should be {what}",
            crate::input::quoted(&self.path)
        ))
    }

    fn text(&self) -> Result<&'a str> {
        self.value.as_str().ok_or_else(|| self.expected("a string"))
    }

    fn truth(&self) -> Result<bool> {
        self.value.as_bool().ok_or_else(|| self.expected("true or false"))
    }

    fn number<T: std::str::FromStr>(&self) -> Result<T> {
        self.value
            .as_str()
            .and_then(|text| text.parse().ok())
            .ok_or_else(|| self.expected("a number in a string"))
    }

    fn edge(&self) -> Result<Edge> {
        let index = |prefix| {
            self.value
                .as_str()?
                .strip_prefix(prefix)?
                .parse::<usize>()
                .ok()
                .filter(|&index| index < 1 << 31)
        };
        (index('s').map(Edge::state).or(index('n').map(Edge::node)))
            .ok_or_else(|| self.expected("a state or a node, such as `s0` or `n3`"))
    }

    fn list<T>(&self, item: impl Fn(&Field<'a>) -> Result<T>) -> Result<Vec<T>> {
        let items =
            self.value.as_array().ok_or_else(|| self.expected("a list"))?.iter().enumerate();
        items
            .map(|(index, value)| item(&Field { value, path: format!("{}[{index}]", self.path) }))
            .collect()
    }
}
