//! Running a check on its seeds, and saying how it went.

use std::fmt;

use serde::{Deserialize, Serialize};
use tropism::Place;
use tropism_sandbox::Sandbox;

use super::Attempt;
use super::expectation::{Cases, Expectation, Miss, Rule, Watcher, out_of_bounds};
use crate::lab::stage::Stage;
use crate::lab::{Measure, portable, statistics};
use crate::platform::Crew;
use crate::platform::job;
use crate::session::Spot;

/// A finding that is kept pins some of its run's freed memory, so they are added up after so many.
const SEEDS_AT_ONCE: usize = 1024;

/// A check whose every name has been found.
#[derive(Clone)]
pub struct Ready {
    pub(super) stage: Stage,
    /// A moment has one run, and no seed.
    pub(super) seeds: Vec<Option<u64>>,
    pub(super) preset: Option<String>,
    pub(super) settings: Vec<(String, f32)>,
    pub(super) seconds: f64,
    pub(super) measures: Vec<Measure>,
    pub(super) expectations: Vec<Expectation>,
}

/// How one expectation fared.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Verdict {
    pub name: String,
    pub place: Place,
    pub outcome: Outcome,
    /// The runs that put it to the test, those that it passed, and how many it had to.
    pub runs: usize,
    pub passed: usize,
    pub needed: usize,
    /// Over all the runs, for a `Within` that has a `when`.
    pub cases: Option<Cases>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Outcome {
    Passed,
    /// In the first seed that failed.
    Failed(Failure),
    /// No run put it to the test, for this reason. It counts as a failure.
    Untested(String),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Failure {
    pub seed: Option<u64>,
    pub tick: u64,
    pub bot: Option<u64>,
    /// The bot's kind or behaviour.
    pub kind: Option<String>,
    pub message: String,
    /// It opens at the tick, with the bot selected.
    pub recording: Vec<u8>,
}

impl Verdict {
    /// `None` if it passed.
    pub fn complaint(&self) -> Option<String> {
        let Self { runs, passed, needed, .. } = self;
        match &self.outcome {
            Outcome::Passed => None,
            Outcome::Untested(why) => Some(format!("it was never put to the test: {why}")),
            Outcome::Failed(failure) if *runs == 1 => Some(failure.to_string()),
            Outcome::Failed(failure) => Some(format!("{failure} (passed in {passed} of {runs} seeds, needs {needed})")),
        }
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.seed.map_or(Ok(()), |seed| write!(f, "seed {seed}, "))?;
        write!(f, "tick {}", self.tick)?;
        self.bot.zip(self.kind.as_ref()).map_or(Ok(()), |(id, kind)| write!(f, ", {kind} #{id}"))?;
        write!(f, ": {}", self.message)
    }
}

/// How one expectation fared in one run.
struct Finding {
    /// `None` if the run did not put it to the test.
    result: Option<Result<(), Miss>>,
    cases: Option<Cases>,
}

/// How one expectation has fared in all runs so far.
#[derive(Clone, Default)]
struct Tally {
    runs: usize,
    passed: usize,
    first_miss: Option<(Miss, Option<u64>)>,
    cases: Option<Cases>,
}

impl Tally {
    fn needed(&self, expectation: &Expectation) -> usize {
        (expectation.share * self.runs as f64 - 1e-9).ceil() as usize
    }

    fn add(&mut self, Finding { result, cases }: Finding, seed: Option<u64>) {
        self.runs += usize::from(result.is_some());
        self.passed += usize::from(matches!(result, Some(Ok(()))));
        self.first_miss = self.first_miss.take().or(result.and_then(Result::err).map(|miss| (miss, seed)));
        self.cases = self.cases.into_iter().chain(cases).reduce(Cases::plus);
    }
}

impl Ready {
    pub fn run(&self, crew: &Crew) -> Result<Vec<Verdict>, String> {
        crew.expect(self.seeds.len());
        let mut tallies = vec![Tally::default(); self.expectations.len()];
        for seeds in self.seeds.chunks(SEEDS_AT_ONCE) {
            let runs = crew.map(seeds, |&seed| Some(self.play(seed, crew)?.0)).ok_or_else(job::stopped)?;
            for (findings, &seed) in runs.into_iter().zip(seeds) {
                tallies.iter_mut().zip(findings).for_each(|(tally, finding)| tally.add(finding, seed));
            }
        }
        let verdict = |(expectation, tally)| self.judge(expectation, tally, crew);
        self.expectations.iter().zip(tallies).map(verdict).collect::<Option<_>>().ok_or_else(job::stopped)
    }

    /// On this thread, and with no recording of what fails.
    pub(in crate::lab) fn attempt(&self, crew: &Crew) -> Option<Attempt> {
        let (mut tallies, mut hash) = (vec![Tally::default(); self.expectations.len()], 0u64);
        for &seed in &self.seeds {
            let (findings, stage) = self.play(seed, crew)?;
            tallies.iter_mut().zip(findings).for_each(|(tally, finding)| tally.add(finding, seed));
            hash = hash.rotate_left(7) ^ stage.scene().world.intent_hash();
        }
        let complaint = |(expectation, tally): (&Expectation, Tally)| match tally.first_miss.clone() {
            Some((miss, _)) if tally.passed < tally.needed(expectation) => Some(miss.what),
            _ => (tally.runs == 0).then(|| "it is never put to the test".to_owned()),
        };
        Some(Attempt { complaints: self.expectations.iter().zip(tallies).map(complaint).collect(), hash })
    }

    pub(in crate::lab) fn start(&self, seed: Option<u64>, is_recorded: bool) -> Stage {
        let (Stage::Sandbox(first), Some(seed)) = (&self.stage, seed) else { return self.stage.clone() };
        let arena = if is_recorded { &portable(first.arena()) } else { first.arena() };
        let mut stage = Stage::Sandbox(Box::new(Sandbox::new(arena, seed)));
        self.preset.iter().for_each(|name| drop(stage.set_preset(name)));
        self.settings.iter().for_each(|(name, value)| drop(super::set_param(&mut stage, name, *value)));
        stage
    }

    fn play(&self, seed: Option<u64>, crew: &Crew) -> Option<(Vec<Finding>, Stage)> {
        let (mut stage, mut measures) = (self.start(seed, false), self.measures.clone());
        let watcher =
            |it: &Expectation| if let Rule::Watch(watch) = &it.rule { Some(Watcher::new(watch)) } else { None };
        let mut watchers: Vec<Option<Watcher>> = self.expectations.iter().map(watcher).collect();
        if seed.is_none() {
            watchers.iter_mut().flatten().for_each(|watcher| watcher.begin_in_moment(stage.scene()));
        }
        let (began, mut elapsed) = (stage.scene().world.time(), 0.0);
        let is_settled = |watcher: &Option<Watcher>| watcher.as_ref().is_some_and(Watcher::is_settled);
        while elapsed + f64::from(stage.scene().dt) / 2.0 <= self.seconds
            && !watchers.iter().all(is_settled)
            && stage.step()
        {
            if crew.is_cancelled() {
                return None;
            }
            let scene = stage.scene();
            elapsed = scene.world.time() - began;
            measures.iter_mut().for_each(|measure| measure.observe(scene));
            watchers.iter_mut().flatten().for_each(|watcher| watcher.observe(scene, elapsed));
        }
        let values = statistics_of(&stage, &measures);
        let find = |(expectation, watcher): (&Expectation, Option<Watcher>)| match &expectation.rule {
            Rule::Watch(_) => Finding {
                cases: watcher.as_ref().and_then(Watcher::cases),
                result: watcher.and_then(|it| it.miss.map(Err).or(it.is_tested.then_some(Ok(())))),
            },
            Rule::Bounds { statistic, least, most, .. } => {
                let value = values.iter().find(|(name, _)| name == statistic).and_then(|&(_, value)| value);
                let miss = |what| Err(Miss { tick: stage.tick(), bot: None, what });
                Finding {
                    result: Some(out_of_bounds(statistic, value, *least, *most).map_or(Ok(()), miss)),
                    cases: None,
                }
            }
        };
        let findings = self.expectations.iter().zip(watchers).map(find).collect();
        Some((findings, stage))
    }

    fn judge(&self, expectation: &Expectation, tally: Tally, crew: &Crew) -> Option<Verdict> {
        let (needed, Tally { runs, passed, first_miss, cases }) = (tally.needed(expectation), tally);
        let outcome = match (first_miss, &expectation.rule) {
            (Some((Miss { tick, bot, what }, seed)), _) if passed < needed => {
                let (bot, kind) = bot.unzip();
                let recording = self.start(seed, true).record(Spot { tick, bot }, crew)?;
                Outcome::Failed(Failure { seed, tick, bot, kind, message: what, recording })
            }
            (_, Rule::Watch(watch)) if runs == 0 => Outcome::Untested(watch.why_untested()),
            _ => Outcome::Passed,
        };
        Some(Verdict {
            name: expectation.name.clone(),
            place: expectation.place.clone(),
            outcome,
            runs,
            passed,
            needed,
            cases,
        })
    }
}

/// Another game keeps no totals, so it has only the measures.
pub(super) fn statistics_of(stage: &Stage, measures: &[Measure]) -> Vec<(String, Option<f64>)> {
    match stage {
        Stage::Sandbox(sandbox) => statistics::named(sandbox.arena(), &sandbox.stats(), measures),
        Stage::Game(..) => measures.iter().map(|measure| (measure.name.clone(), measure.value())).collect(),
    }
}
