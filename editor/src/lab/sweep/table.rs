//! A sweep's results.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::{Axis, key};
use crate::lab::statistics::Values;
use crate::lab::{Estimate, Recipe};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Table {
    /// Those that were varied.
    pub params: Vec<String>,
    pub statistics: Vec<String>,
    pub recipe: Recipe,
    /// Of the files and options that the rows came from.
    pub version: String,
    pub rows: Vec<Row>,
}

/// One run.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Row {
    pub settings: Vec<f32>,
    pub seed: u64,
    pub values: Values,
}

/// One statistic over all the seeds of one setting.
#[derive(Clone, Debug)]
pub struct Cell {
    pub settings: Vec<f32>,
    pub estimate: Estimate,
    /// Each run's seed and value.
    pub runs: Vec<(u64, f64)>,
}

impl Cell {
    /// The run that came closest to a value.
    pub fn run_nearest(&self, value: f64) -> (u64, f64) {
        let nearest = self.runs.iter().min_by(|a, b| (a.1 - value).abs().total_cmp(&(b.1 - value).abs()));
        nearest.copied().unwrap_or_default()
    }
}

impl Table {
    /// Why the rows of the two do not belong together, if they do not.
    pub(super) fn mismatch(&self, other: &Self) -> Option<&'static str> {
        if self.params != other.params {
            Some("it varies other params")
        } else if self.version != other.version {
            Some("it was run with other files or options")
        } else {
            (self.statistics != other.statistics).then_some("it has other columns")
        }
    }

    /// Takes in another shard. A row that both have is kept once.
    pub fn merge(&mut self, other: Self) -> Result<(), String> {
        self.mismatch(&other).map_or(Ok(()), |why| Err(format!("it is not of the same sweep: {why}")))?;
        let mut seen = BTreeSet::new();
        self.rows.extend(other.rows);
        self.rows.retain(|row| seen.insert(key(&row.settings, row.seed)));
        self.rows.sort_by(|a, b| compare(&a.settings, &b.settings).then(a.seed.cmp(&b.seed)));
        Ok(())
    }

    /// The ranges and the count of seeds, as far as its rows show them.
    pub fn design(&self) -> (Vec<Axis>, u64) {
        let axis = |(at, name): (usize, &String)| {
            let values = || self.rows.iter().map(move |row| row.settings[at]);
            let range = [values().reduce(f32::min), values().reduce(f32::max)].map(Option::unwrap_or_default);
            Axis { name: name.clone(), range, steps: values().map(f32::to_bits).collect::<BTreeSet<_>>().len() }
        };
        (self.params.iter().enumerate().map(axis).collect(), self.rows.iter().map(|row| row.seed).max().unwrap_or(0))
    }

    /// How many more rows it would take for every setting to have every seed.
    pub fn missing_rows(&self) -> usize {
        let (axes, seeds) = self.design();
        axes.iter().map(|axis| axis.steps).fold(seeds as usize, usize::saturating_mul).saturating_sub(self.rows.len())
    }

    /// In the order of their settings. One at which the statistic never had a value is left out.
    pub fn cells(&self, statistic: usize) -> Vec<Cell> {
        let mut rows: Vec<&Row> = self.rows.iter().collect();
        rows.sort_by(|a, b| compare(&a.settings, &b.settings).then(a.seed.cmp(&b.seed)));
        let cell = |rows: &[&Row]| {
            let runs: Vec<_> = rows.iter().filter_map(|row| Some((row.seed, (*row.values.get(statistic)?)?))).collect();
            let values: Vec<f64> = runs.iter().map(|&(_, value)| value).collect();
            let estimate = Estimate::of_statistic(self.statistics.get(statistic)?, &values)?;
            Some(Cell { settings: rows[0].settings.clone(), estimate, runs })
        };
        rows.chunk_by(|a, b| a.settings == b.settings).filter_map(cell).collect()
    }

    /// Whether any two rows differ in a statistic.
    pub fn varies(&self, statistic: usize) -> bool {
        self.rows.windows(2).any(|pair| pair[0].values[statistic] != pair[1].values[statistic])
    }

    /// The statistic to show first: a measure, or else one about the behaviour that was varied.
    pub fn headline(&self) -> usize {
        let owner = self.params[0].rsplit_once('.').map(|(owner, _)| owner).filter(|_| self.recipe.measures.is_empty());
        let find = |name: String| self.statistics.iter().position(|known| *known == name);
        let own = owner.and_then(|owner| find(format!("{owner}.win")).or(find(format!("{owner}.mean_life"))));
        let varies = |at: &usize| self.varies(*at);
        own.filter(varies).or((0..self.statistics.len()).find(varies)).or(own).unwrap_or(0)
    }
}

fn compare(ours: &[f32], theirs: &[f32]) -> std::cmp::Ordering {
    ours.partial_cmp(theirs).unwrap_or(std::cmp::Ordering::Equal)
}

impl Table {
    /// A row's settings as a person writes them.
    pub fn texts_of(&self, settings: &[f32]) -> impl Iterator<Item = String> {
        let text =
            |(axis, value): (&String, &f32)| super::preset_at(axis, *value).map_or(value.to_string(), str::to_owned);
        self.params.iter().zip(settings).map(text)
    }
}
