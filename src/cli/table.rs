//! The `table` and `plot` commands.

use super::arguments::{Format, Plot, Table};
use super::failure::{Failure, Result};
use super::load;
use super::output::{self, say};
use nimwit::{Basis, Int, Outcome, Row};
use serde_json::json;
use std::time::Instant;

/// Rows read ahead to find how wide a grid's cells must be.
const LOOKAHEAD: usize = 50_000;
/// Past this, a grid of two variables is too wide to read, and is printed as a list.
const WIDEST_GRID: u64 = 1000;

pub fn run(arguments: &Table) -> Result {
    let Table { rules, area, asked, format } = arguments;
    let (game, solver) = rules.load()?;
    let names = game.given()?;
    if *format == Format::Bfile && names.len() != 1 {
        return Err(Failure::Usage(format!(
            "a b-file has one variable, and this game has {}",
            names.len()
        )));
    }
    let started = Instant::now();
    let mut weakest: Option<Basis> = None;
    let mut rows =
        solver.table(&area.region(), asked.question())?.enumerate().map(|(index, row)| {
            if index % 4096 == 4095 && started.elapsed() > rules.limits.time {
                return Err(Failure::Unsettled(format!(
                    "the time ran out after {index} rows; raise --time"
                )));
            }
            Ok(row.inspect(|row| {
                weakest = Some(weakest.map_or(row.basis, |basis| basis.min(row.basis)))
            })?)
        });
    if rules.json {
        return rows.try_for_each(|row| {
            let Row { given, outcome, grundy, basis, .. } = row?;
            let (given, grundy) = (strings(&given), grundy.map(|value| value.to_string()));
            say!("{}", json!({"given": given, "outcome": outcome.as_str(), "grundy": grundy, "basis": basis.as_str()}))
        });
    }
    let column = if asked.grundy { "grundy" } else { "outcome" };
    let most = u64::try_from(&area.max).ok();
    let most = most.filter(|&most| names.len() == 1 || (names.len() == 2 && most <= WIDEST_GRID));
    match (format, &names[..], most) {
        (Format::Bfile, ..) => {
            return rows.try_for_each(|row| {
                let row = row?;
                say!(
                    "{} {}",
                    row.given[0],
                    row.grundy.unwrap_or(u32::from(row.outcome == Outcome::Win).into())
                )
            });
        }
        (Format::Csv, ..) => return list(&names, column, ",", 0, rows),
        (_, [name], Some(most)) => {
            grid(name, (0..10).map(|step| format!("+{step}")).collect(), most, rows)?
        }
        (_, [down, across], Some(most)) => {
            grid(
                &format!("{down}/{across}"),
                (0..=most).map(|column| column.to_string()).collect(),
                most,
                rows,
            )?;
        }
        _ => list(&names, column, "  ", area.max.to_string().len(), rows)?,
    }
    let lost = match asked.grundy {
        true => "Grundy value 0",
        false if most.is_some() => "L",
        false => "lose",
    };
    say!("{lost}: the player to move loses ({})", weakest.unwrap_or(Basis::Searched))
}

pub fn plot(arguments: &Plot) -> Result {
    let Plot { rules, area, asked, output } = arguments;
    let draw = match output.extension().map(|ending| ending.to_ascii_lowercase()) {
        Some(ending) if ending == "svg" => |plot: &nimwit::Plot| plot.svg().into_bytes(),
        Some(ending) if ending == "png" => nimwit::Plot::png,
        _ => {
            return Err(Failure::Usage(format!(
                "{}: the name must end in .svg or .png",
                output.display()
            )));
        }
    };
    load::save(output, &draw(&rules.load()?.1.plot(&area.region(), asked.question())?))?;
    if rules.json { say!("{}", json!({"output": output.to_string_lossy()})) } else { Ok(()) }
}

pub fn strings(numbers: &[Int]) -> Vec<String> {
    numbers.iter().map(Int::to_string).collect()
}

fn list(
    names: &[String],
    column: &str,
    gap: &str,
    least: usize,
    mut rows: impl Iterator<Item = Result<Row>>,
) -> Result {
    let width =
        |name: &String| if least == 0 { 0 } else { name.chars().count().max(least).min(40) };
    let line = |cells: &[String], last: &str| {
        let cells =
            cells.iter().zip(names).map(|(cell, name)| format!("{cell:>0$}{gap}", width(name)));
        say!("{}{last}", cells.collect::<String>())
    };
    line(names, column)?;
    rows.try_for_each(|row| {
        let row = row?;
        line(
            &strings(&row.given),
            &row.grundy.map_or(row.outcome.to_string(), |value| value.to_string()),
        )
    })
}

/// One variable runs along the lines, ten to each; two run down and across.
fn grid(
    corner: &str,
    columns: Vec<String>,
    most: u64,
    rows: impl Iterator<Item = Result<Row>>,
) -> Result {
    let mut cells = rows.map(|row| -> Result<(u64, usize, String)> {
        let row = row?;
        let mark = if row.outcome == Outcome::Lose { "L" } else { "." };
        let text = row.grundy.map_or(mark.to_owned(), |value| value.to_string());
        let first = u64::try_from(&row.given[0])?;
        Ok(match row.given.get(1) {
            Some(second) => (first, second.try_into()?, text),
            None => (first - first % 10, (first % 10) as usize, text),
        })
    });
    let ahead: Vec<_> = cells.by_ref().take(LOOKAHEAD).collect();
    let texts = ahead.iter().flatten().map(|cell| &cell.2).chain(&columns);
    let width = texts.map(String::len).max().unwrap_or(0);
    let margin = corner.chars().count().max(most.to_string().len()).min(40);
    let header: String = columns.iter().map(|column| format!(" {column:>width$}")).collect();
    output::write(&format!("{corner:>margin$} |{header}"))?;
    let (mut line, mut filled) = (None, 0);
    let printed = ahead.into_iter().chain(cells).try_for_each(|cell| {
        let (label, column, text) = cell?;
        if line.replace(label) != Some(label) {
            output::write(&format!("\n{label:>margin$} |"))?;
            filled = 0;
        }
        let skipped =
            " ".repeat((column - std::mem::replace(&mut filled, column + 1)) * (width + 1));
        output::write(&format!("{skipped} {text:>width$}"))
    });
    output::write("\n").and(printed)
}
