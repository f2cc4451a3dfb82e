//! What the page can ask.

use nimwit::{Game, Int, Result, Setup};
use serde::{Deserialize, Serialize};

#[derive(Deserialize)]
pub struct Request {
    pub game: Rules,
    /// Of the `p[]` array, for a question that gives no position.
    pub length: Option<usize>,
    #[serde(default)]
    pub grundy: bool,
    #[serde(flatten)]
    pub ask: Ask,
}

#[derive(Clone, Deserialize, PartialEq)]
pub struct Rules {
    name: Option<String>,
    text: String,
    settings: Vec<(String, String)>,
    pub seconds: u32,
}

#[derive(Deserialize)]
#[serde(tag = "kind", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum Ask {
    Describe,
    Fields,
    Prove,
    Advise,
    Table { region: Region },
    Plot { region: Region },
    Solve { position: String, most_moves: usize },
    Check { claim: String, is_move: bool, region: Region },
    Count { region: Region, winning: bool, sum: Option<String> },
    Judge { input: String },
    JudgeFivePile { input: String },
    Emit { language: String, moves: String },
    Example,
    Play { start: String, moves: Vec<String>, computer: Option<Player> },
}

#[derive(Deserialize)]
pub struct Region {
    max: Option<String>,
    condition: Option<String>,
}

#[derive(Clone, Copy, Deserialize, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub enum Player {
    First,
    Second,
}

impl Rules {
    pub fn game(&self, length: Option<usize>) -> Result<Game> {
        let name = self.name.as_deref().unwrap_or("rules");
        let mut setup = Setup::new(name, &self.text).budget(crate::budget(self.seconds));
        for (name, value) in &self.settings {
            setup = setup.set(name, value);
        }
        match length {
            Some(length) => setup.length(length).build(),
            None => setup.build(),
        }
    }
}

impl Region {
    pub fn read(&self) -> Result<nimwit::Region> {
        let most = self.max.as_deref().map(str::parse::<Int>).transpose();
        let most = most.map_err(|error| error.at("the largest number"))?;
        let region = most.map_or(nimwit::Region::everywhere(), nimwit::Region::up_to);
        Ok(self.condition.as_deref().into_iter().fold(region, nimwit::Region::only))
    }
}
