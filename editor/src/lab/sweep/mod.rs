//! Playing a trial for every seed, at every setting of one or two params.

mod sheet;
mod table;

use std::collections::BTreeMap;
use std::str::FromStr;

use serde::{Deserialize, Serialize};
use tropism_text::quoted;

pub(super) use sheet::is_reserved;
pub use sheet::is_sheet;
pub use table::{Cell, Row, Table};

use super::Trial;
use crate::platform::{Crew, job};

const MAX_STEPS: usize = 1000;
const MAX_ROWS: u64 = 1_000_000;

/// A param, and the values that it takes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Axis {
    pub name: String,
    pub range: [f32; 2],
    pub steps: usize,
}

/// An axis of presets has their names in its own, as in `preset=easy,hard`, and counts them from 1.
const PRESETS: &str = "preset=";

fn presets_of(axis: &str) -> impl Iterator<Item = &str> {
    axis.strip_prefix(PRESETS).into_iter().flat_map(|names| names.split(','))
}

/// `None` if the axis is a param.
pub fn preset_at(axis: &str, value: f32) -> Option<&str> {
    presets_of(axis).nth((value as usize).checked_sub(1)?)
}

impl Axis {
    pub fn of_presets(names: &[&str]) -> Self {
        Self { name: format!("{PRESETS}{}", names.join(",")), range: [1.0, names.len() as f32], steps: names.len() }
    }

    /// Evenly spaced, both ends included.
    fn values(&self) -> Vec<f32> {
        if self.name.starts_with(PRESETS) {
            return (1..).zip(presets_of(&self.name)).map(|(number, _)| number as f32).collect();
        }
        // By way of their decimals, so that 0.1..0.5 has 0.3 in it and not 0.30000001.
        let [from, to] = self.range.map(|end| end.to_string().parse::<f64>().unwrap_or_default());
        let value = |step: usize| from + (to - from) * step as f64 / (self.steps - 1).max(1) as f64;
        let is_zero = |value: f64| value.abs() < 1e-12 * (to - from).abs();
        let mut values: Vec<f32> =
            (0..self.steps).map(value).map(|it| if is_zero(it) { 0.0 } else { it as f32 }).collect();
        values.dedup();
        values
    }
}

/// From `NAME=FROM..TO:STEPS`, or `preset=NAME,NAME`.
impl FromStr for Axis {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        if text.starts_with(PRESETS) && !text.contains("..") {
            return Ok(Self::of_presets(&Vec::from_iter(presets_of(text).map(str::trim))));
        }
        let parts = text.split_once('=').and_then(|(name, rest)| Some((name, rest.split_once(':')?)));
        let (name, (range, steps)) = parts.ok_or("write NAME=FROM..TO:STEPS, as in `speed=100..200:5`")?;
        let steps = (steps.trim().parse().ok().filter(|steps| (1..=MAX_STEPS).contains(steps)))
            .ok_or_else(|| format!("the steps must be a whole number from 1 to {MAX_STEPS}, not {}", quoted(steps)))?;
        Ok(Self { name: name.trim().to_owned(), range: parse_range(range)?, steps })
    }
}

/// From `FROM..TO`.
pub fn parse_range(text: &str) -> Result<[f32; 2], String> {
    let number = |text: &str| text.trim().parse().ok().filter(|number: &f32| number.is_finite());
    let ends = text.split_once("..").filter(|_| !text.contains("..."));
    let range = ends.and_then(|(from, to)| Some([number(from)?, number(to)?]));
    range.ok_or_else(|| format!("{} is not a range such as `0.5..3`", quoted(text)))
}

/// One of several equal parts of a sweep's rows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shard {
    /// From 1.
    number: usize,
    of: usize,
}

impl Shard {
    pub const WHOLE: Self = Self { number: 1, of: 1 };
}

impl FromStr for Shard {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let shard = text.split_once('/').and_then(|(number, of)| Some((number.parse().ok()?, of.parse().ok()?)));
        let (number, of) =
            shard.filter(|&(number, of)| (1..=of).contains(&number)).ok_or("write I/N, with I from 1 to N")?;
        Ok(Self { number, of })
    }
}

pub struct Sweep {
    pub trial: Trial,
    params: Vec<String>,
    /// The settings and the seed of each row.
    plan: Vec<(Vec<f32>, u64)>,
}

impl Sweep {
    /// The seeds are 1 to `seeds`, the same at each setting.
    pub fn new(trial: Trial, axes: &[Axis], seeds: u64, shard: Shard) -> Result<Self, String> {
        match axes {
            [first, second] if first.name == second.name => {
                return Err(format!("{} is varied twice", quoted(&first.name)));
            }
            [_] | [_, _] => {}
            _ => return Err("a sweep varies one param or two".to_owned()),
        }
        let mut settings = vec![Vec::new()];
        for axis in axes {
            if !axis.name.starts_with(PRESETS) {
                trial.params(&axis.name)?;
            }
            for preset in presets_of(&axis.name) {
                trial.start(0, &[]).set_preset(Some(preset)).map_err(|error| error.to_string())?;
            }
            let with_each = |before: &Vec<f32>| {
                axis.values().into_iter().map(|it| [before, &[it][..]].concat()).collect::<Vec<_>>()
            };
            settings = settings.iter().flat_map(with_each).collect();
        }
        if (settings.len() as u64).saturating_mul(seeds) > MAX_ROWS {
            return Err(format!("a sweep can have at most {MAX_ROWS} rows; use fewer steps or seeds"));
        }
        let rows = settings.iter().flat_map(|setting| (1..=seeds).map(|seed| (setting.clone(), seed)));
        // Dealt in turn, so that each shard gets its share of the slow settings.
        let plan = rows.skip(shard.number - 1).step_by(shard.of).collect();
        Ok(Self { trial, params: axes.iter().map(|axis| axis.name.clone()).collect(), plan })
    }

    /// Its table before any row is run.
    pub fn blank(&self) -> Table {
        Table {
            params: self.params.clone(),
            statistics: self.trial.names.clone(),
            recipe: self.trial.recipe.portable(),
            version: self.trial.fingerprint(),
            rows: Vec::new(),
        }
    }

    /// The rows of an earlier table that this sweep need not run again.
    pub fn reusable(&self, earlier: &Table) -> Vec<Row> {
        let known: BTreeMap<_, _> = earlier.rows.iter().map(|row| (key(&row.settings, row.seed), row)).collect();
        let rows = self.plan.iter().filter_map(|(settings, seed)| known.get(&key(settings, *seed)).copied().cloned());
        if earlier.mismatch(&self.blank()).is_none() { rows.collect() } else { Vec::new() }
    }

    /// Whether it would make every run of an earlier one again, perhaps with files that have been edited since.
    pub fn covers(&self, earlier: &Table) -> bool {
        let (own, plan) = (self.blank(), self.plan.iter().map(|(settings, seed)| key(settings, *seed)));
        let plan: std::collections::BTreeSet<_> = plan.collect();
        let is_same_match = earlier.version == own.version || earlier.recipe.portable() == own.recipe;
        earlier.params == own.params
            && is_same_match
            && earlier.rows.iter().all(|row| plan.contains(&key(&row.settings, row.seed)))
    }

    /// Runs the rows that are not `done`, and shows each to `report` as it ends.
    pub fn run(&self, done: Vec<Row>, crew: &Crew, report: impl Fn(&Row) + Sync) -> Result<Table, String> {
        let done: BTreeMap<_, _> = done.into_iter().map(|row| (key(&row.settings, row.seed), row)).collect();
        crew.expect(self.plan.len());
        let rows = crew.map(&self.plan, |(settings, seed)| {
            if let Some(row) = done.get(&key(settings, *seed)) {
                return Some(row.clone());
            }
            let varied: Vec<_> = self.params.iter().cloned().zip(settings.iter().copied()).collect();
            let values = self.trial.play(*seed, &varied, crew)?;
            // As the file has them, so that a table is the same whether or not it has been saved.
            let values = values.into_iter().map(|value| value.map(|it| (it * 1e6).round() / 1e6 + 0.0)).collect();
            Some(Row { settings: settings.clone(), seed: *seed, values }).inspect(&report)
        });
        Ok(Table { rows: rows.ok_or_else(job::stopped)?, ..self.blank() })
    }
}

/// What tells one row from another.
fn key(settings: &[f32], seed: u64) -> (Vec<u32>, u64) {
    (settings.iter().map(|value| value.to_bits()).collect(), seed)
}
