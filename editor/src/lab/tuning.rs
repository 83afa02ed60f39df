//! Searching params until a statistic meets a target.

use std::cell::RefCell;
use std::ops::RangeInclusive;

use cobyla::{Func, RhoBeg, StopTols};
use serde::{Deserialize, Serialize};
use tropism_text::quoted;

use super::{Estimate, Trial};
use crate::documents::Edit;
use crate::platform::Crew;

/// The search's first stride and its last, as shares of each range. Wins come in steps, so a short
/// first stride would see no slope.
const STRIDES: (f64, f64) = (0.3, 0.005);
/// The search ends within this share of the noise in a try, where going on would only fit the seeds.
const NEAR_ENOUGH: f64 = 0.2;
/// Fresh seeds for each seed of the search.
const CONFIRMING: u64 = 2;
/// How far from the target, as a share of it, the ends of an interval that confirms it may be.
const WIDEST: f64 = 0.5;

/// A param to search, within a range or else its own.
pub type Pick = (String, Option<[f32; 2]>);

struct Knob {
    range: [f32; 2],
    /// Each param that it turns, with its value now.
    changes: Vec<Adjustment>,
    /// Their qualified names, and those of the params that inherit from them.
    reaches: Vec<String>,
}

pub struct Tuning {
    trial: Trial,
    knobs: Vec<Knob>,
    statistic: usize,
    target: f64,
    seeds: u64,
    tries: usize,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Adjustment {
    pub file: String,
    pub param: String,
    pub from: f32,
    pub to: f32,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Proposal {
    pub statistic: String,
    pub target: f64,
    pub changes: Vec<Adjustment>,
    /// With the files as they are, and then with the changes, on the seeds of the search.
    pub before: Estimate,
    pub found: Estimate,
    /// With the changes, on seeds that the search never saw.
    pub fresh: Estimate,
    /// Whether the target is within the interval of `fresh`.
    #[serde(rename = "confirmed")]
    pub is_confirmed: bool,
    pub tries: usize,
}

impl Proposal {
    pub fn edit(&self) -> Edit {
        let set = |it: &Adjustment| Edit::SetParam { file: it.file.clone(), name: it.param.clone(), value: it.to };
        let edits = self.changes.iter().filter(|change| change.to != change.from).map(set).collect();
        Edit::Several(format!("tune {}", self.statistic), edits)
    }
}

impl Knob {
    fn new(trial: &Trial, (name, range): &Pick) -> Result<Self, String> {
        let params = trial.params(name)?;
        if params.iter().any(|(_, param)| param.is_switch) {
            return Err(format!("{} is true or false, and only numbers can be tuned", quoted(name)));
        }
        let [from, to] = (range.or(params.iter().find_map(|(_, param)| param.range)).filter(|[from, to]| from != to))
            .ok_or_else(|| format!("{} needs a range to search, as in `{name}=0..10`", quoted(name)))?;
        let (mut changes, mut reaches) = (Vec::new(), Vec::new());
        for (owner, param) in params {
            let (file, value) = (owner.to_owned(), param.value);
            // The edit will also reach whoever inherits the value, so the search must too.
            let heirs = trial.arena.behaviours().iter().filter(|other| {
                other.sources().any(|(path, _)| path == file) && other.params().iter().any(|it| it.place == param.place)
            });
            reaches.extend(heirs.map(|heir| format!("{}.{}", heir.name(), param.name)));
            reaches.extend(trial.arena.params().contains(param).then(|| super::full_name(owner, param)));
            changes.push(Adjustment { file, param: param.name.clone(), from: value, to: value });
        }
        Ok(Self { range: [from.min(to), from.max(to)], changes, reaches })
    }

    /// Rounded to about a thousandth of the range, so that what is tried is what a person would write.
    fn value_at(&self, share: f64) -> f32 {
        let [from, to] = self.range.map(f64::from);
        let scale = 10f64.powf(-((to - from) / 200.0).log10().floor());
        (((from + (to - from) * share) * scale).round() / scale).clamp(from, to) as f32
    }

    fn share_now(&self) -> f64 {
        f64::from((self.changes[0].from - self.range[0]) / (self.range[1] - self.range[0])).clamp(0.0, 1.0)
    }
}

/// A point that the search has measured.
#[derive(Clone)]
struct Try {
    shares: Vec<f64>,
    values: Vec<f32>,
    estimate: Option<Estimate>,
}

impl Tuning {
    /// It measures up to `tries` settings, each on the same `seeds` seeds.
    pub fn new(
        trial: Trial,
        picks: &[Pick],
        (statistic, target): (&str, f64),
        seeds: u64,
        tries: usize,
    ) -> Result<Self, String> {
        if picks.is_empty() {
            return Err("pick at least one param to tune".to_owned());
        }
        let knobs = picks.iter().map(|pick| Knob::new(&trial, pick)).collect::<Result<_, _>>()?;
        Ok(Self {
            statistic: trial.statistic(statistic)?,
            trial,
            knobs,
            target,
            seeds: seeds.max(2),
            tries: tries.max(1),
        })
    }

    pub fn run(&self, crew: &Crew) -> Result<Proposal, String> {
        crew.expect(self.seeds as usize * (1 + self.tries + CONFIRMING as usize));
        let statistic = self.trial.names[self.statistic].clone();
        let no_value = || format!("{} had no value in any run", quoted(&statistic));
        let before = self.measure(&[], 1..=self.seeds, crew)?.ok_or_else(no_value)?;
        let tried = self.search(before, crew);
        let best = self.best(&tried).ok_or_else(crate::platform::job::stopped)?;
        crew.count_done(self.tries.saturating_sub(tried.len()) * self.seeds as usize);
        let runs = self.play(&best.values, self.seeds + 1..=self.seeds * (1 + CONFIRMING), crew)?;
        let fresh = Estimate::of_statistic(&statistic, &runs).ok_or_else(no_value)?;
        // A wide interval admits anything, even what no run could give.
        let is_between_runs = runs.iter().any(|&run| run <= self.target) && runs.iter().any(|&run| run >= self.target);
        let room = (self.target.abs() * WIDEST).max(if runs.iter().all(|run| (0.0..=1.0).contains(run)) {
            WIDEST / 2.0
        } else {
            0.0
        });
        let is_narrow = fresh.interval.is_some_and(|ends| ends.iter().all(|end| (end - self.target).abs() <= room));
        let turned = self.knobs.iter().zip(&best.values);
        let changes = turned.flat_map(|(knob, &to)| knob.changes.iter().map(move |it| Adjustment { to, ..it.clone() }));
        // With no luck in the game the interval is a point, which a search can only come near.
        let is_exact = runs.iter().all(|run| (run - self.target).abs() <= 0.01 * self.target.abs());
        Ok(Proposal {
            changes: changes.collect(),
            found: best.estimate.ok_or_else(no_value)?,
            is_confirmed: (fresh.admits(self.target) && is_between_runs && is_narrow) || is_exact,
            target: self.target,
            tries: tried.len(),
            statistic,
            before,
            fresh,
        })
    }

    fn measure(&self, values: &[f32], seeds: RangeInclusive<u64>, crew: &Crew) -> Result<Option<Estimate>, String> {
        Ok(Estimate::of_statistic(&self.trial.names[self.statistic], &self.play(values, seeds, crew)?))
    }

    /// The statistic of each run that has it.
    fn play(&self, values: &[f32], seeds: RangeInclusive<u64>, crew: &Crew) -> Result<Vec<f64>, String> {
        let turned = self.knobs.iter().zip(values);
        let varied: Vec<_> =
            turned.flat_map(|(knob, &value)| knob.reaches.iter().map(move |name| (name.clone(), value))).collect();
        let runs = self.trial.play_all(seeds, &varied, crew)?;
        Ok(runs.iter().filter_map(|run| run[self.statistic]).collect())
    }

    fn miss(&self, attempt: &Try) -> f64 {
        attempt.estimate.map_or(f64::from(f32::MAX), |estimate| (estimate.mean - self.target).abs())
    }

    /// Of equals, the earliest, which is the nearest to the files as they are.
    fn best<'a>(&self, tried: &'a [Try]) -> Option<&'a Try> {
        tried.iter().min_by(|a, b| self.miss(a).total_cmp(&self.miss(b)))
    }

    fn is_over(&self, tried: &[Try], crew: &Crew) -> bool {
        let noise =
            |attempt: &Try| attempt.estimate.and_then(|it| it.interval).map_or(0.0, |[low, high]| (high - low) / 2.0);
        let is_near = self.best(tried).is_some_and(|best| self.miss(best) <= NEAR_ENOUGH * noise(best));
        is_near || tried.len() >= self.tries || crew.is_cancelled()
    }

    fn search(&self, before: Estimate, crew: &Crew) -> Vec<Try> {
        let tried = RefCell::new(Vec::<Try>::new());
        let miss_at = |shares: &[f64], (): &mut ()| {
            let mut tried = tried.borrow_mut();
            let values: Vec<f32> = self.knobs.iter().zip(shares).map(|(knob, &share)| knob.value_at(share)).collect();
            if let Some(known) = tried.iter().find(|known| known.values == values) {
                return self.miss(known);
            }
            // COBYLA cannot be interrupted, so it is left to wind down on a level floor.
            if self.is_over(&tried, crew) {
                return 0.0;
            }
            let is_as_now =
                self.knobs.iter().zip(&values).all(|(knob, &it)| knob.changes.iter().all(|now| now.from == it));
            let estimate =
                if is_as_now { Some(before) } else { self.measure(&values, 1..=self.seeds, crew).ok().flatten() };
            tried.push(Try { shares: shares.to_vec(), values, estimate });
            self.miss(&tried[tried.len() - 1])
        };
        let (count, no_constraints): (usize, &[&dyn Func<()>]) = (self.knobs.len(), &[]);
        // A local search learns nothing where a side always loses, so it also starts from elsewhere.
        let now: Vec<f64> = self.knobs.iter().map(Knob::share_now).collect();
        miss_at(&now, &mut ());
        for share in [0.5, 0.85, 0.15] {
            miss_at(&vec![share; count], &mut ());
            let start = self.best(&tried.borrow()).map_or(now.clone(), |best| best.shares.clone());
            let tolerances = StopTols { xtol_abs: vec![STRIDES.1; count], ..StopTols::default() };
            let (bounds, stride) = (vec![(0.0, 1.0); count], RhoBeg::All(STRIDES.0));
            // However it ends, the best point is among those tried.
            cobyla::minimize(miss_at, &start, &bounds, no_constraints, (), self.tries, stride, Some(tolerances)).ok();
        }
        tried.into_inner()
    }
}
