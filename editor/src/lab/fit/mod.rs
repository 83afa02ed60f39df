//! Correcting by example: the smallest change of numbers that makes some checks pass.

mod as_sources;
mod knobs;
mod search;
mod sway;

use std::cell::RefCell;
use std::collections::{BTreeMap, HashMap};
use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use serde::{Deserialize, Serialize};
use tropism::{Behaviour, Files};
use tropism_sandbox::Arena;

pub use knobs::Freedom;
pub use sway::Sway;

use super::check::{Attempt, Ready};
use super::stage::Stage;
use super::trial::Overlay;
use super::{Check, Refusal};
use crate::documents::syntax::number_text;
use crate::documents::{Edit, Rewrite};
use crate::platform::Crew;
use crate::platform::job::stopped;
use knobs::Knob;
use search::{Finding, Search};

/// How far ahead a ghost goes.
const GHOST_SECONDS: f32 = 3.0;

/// Says where a check's moment is on disk.
type Locate<'a> = dyn Fn(&Check) -> Option<PathBuf> + Sync + 'a;

#[derive(Serialize, Deserialize)]
pub struct Fit {
    /// By path.
    pub checks: Vec<String>,
    pub freedom: Freedom,
}

#[derive(Serialize, Deserialize)]
pub enum Fitted {
    /// It has no changes if they pass already.
    Correction(Box<Correction>),
    /// Why there is none: a sentence, and then its particulars.
    Impossible(String, Vec<String>),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct NumberChange {
    pub file: String,
    /// A param, or in words, a number that is written in place.
    pub name: String,
    pub from: f32,
    pub to: f32,
    is_switch: bool,
}

impl NumberChange {
    /// Before and after, as the file has them.
    pub fn texts(&self) -> [String; 2] {
        [self.from, self.to].map(|value| if self.is_switch { (value != 0.0).to_string() } else { number_text(value) })
    }
}

#[derive(Serialize, Deserialize)]
pub struct Correction {
    pub changes: Vec<NumberChange>,
    pub edit: Edit,
    /// A unified diff.
    pub diff: String,
    /// How many expectations there are, and how many of them failed before.
    pub expectations: [usize; 2],
    pub ghosts: Vec<ExampleGhost>,
    /// Those that change, under the paths that the checks' games know them by.
    #[serde(with = "as_sources")]
    pub(super) behaviours: Vec<Behaviour>,
    /// Where each check starts, before the change. The window counts on its own timeline, and is not sent these.
    #[serde(skip)]
    stages: Vec<Stage>,
}

/// Where the bot of an example that failed goes without the change, and with it.
#[derive(PartialEq, Serialize, Deserialize)]
pub struct ExampleGhost {
    pub arena: String,
    pub radius: f32,
    pub paths: [Vec<[f32; 2]>; 2],
}

/// A check that is ready to be tried with other values.
struct Example {
    check: Arc<Check>,
    ready: Ready,
    /// For each knob.
    reaches: Vec<Vec<(String, String)>>,
    attempts: Mutex<HashMap<Vec<u32>, Attempt>>,
}

impl Example {
    fn with(&self, knobs: &[Knob], values: &[f32]) -> Ready {
        let turned = (0..knobs.len()).filter(|&at| values[at] != knobs[at].from);
        let set = turned.flat_map(|at| self.reaches[at].iter().map(move |it| (&*it.0, &*it.1, values[at])));
        self.ready.with_params(&Vec::from_iter(set), self.check.behaviours())
    }

    fn attempt(&self, knobs: &[Knob], values: &[f32], crew: &Crew) -> Option<Attempt> {
        let felt = values.iter().zip(&self.reaches).filter(|(_, reach)| !reach.is_empty());
        let key = Vec::from_iter(felt.map(|(value, _)| value.to_bits()));
        if let Some(known) = self.attempts.lock().ok()?.get(&key) {
            return Some(known.clone());
        }
        let attempt = self.with(knobs, values).attempt(crew)?;
        self.attempts.lock().ok()?.insert(key, attempt.clone());
        Some(attempt)
    }
}

impl Fit {
    pub fn run(&self, files: &dyn Files, locate: &Locate<'_>, crew: &Crew) -> Result<Fitted, Refusal> {
        crew.expect(0);
        let checks = self.load(files)?;
        let (knobs, texts) = knobs::find(files, &Vec::from_iter(checks.iter().map(|it| &**it)), &self.freedom)?;
        let checks = if texts.is_empty() { checks } else { self.load(&Overlay(texts, files))? };
        let example = |(check, ready): (&Arc<Check>, Ready)| Example {
            reaches: knobs.iter().map(|knob| knob.reaches(check)).collect(),
            check: check.clone(),
            ready,
            attempts: Mutex::default(),
        };
        let examples = Vec::from_iter(checks.iter().zip(ready(&checks, locate, crew)?).map(example));
        let goals = examples.iter().flat_map(|it| it.ready.names().enumerate().map(move |(at, name)| (it, at, name)));
        let goals = Vec::from_iter(goals);
        let judge = |goal: usize, values: &[f32]| {
            let attempt = goals[goal].0.attempt(&knobs, values, crew)?;
            Some((attempt.complaints[goals[goal].1].is_none(), attempt.hash))
        };
        let search =
            |free| Search { knobs: &knobs, free, goals: (0..goals.len()).collect(), judge: &judge, crew }.run();

        // Changing other bots, or the arena, is a last resort.
        let is_watched = |knob: &Knob| {
            let watches =
                |it: &Example, one: &Behaviour| knob.belongs_to(one) && it.ready.watched().contains(one.name());
            examples.iter().any(|it| it.check.behaviours().iter().any(|one| watches(it, one)))
        };
        let own = Vec::from_iter((0..knobs.len()).filter(|&at| is_watched(&knobs[at])));
        let mut finding = search(own.clone()).ok_or_else(stopped)?;
        if matches!(finding, Finding::Hopeless(_)) && own.len() < knobs.len() {
            finding = search((0..knobs.len()).collect()).ok_or_else(stopped)?;
        }
        let start = Vec::from_iter(knobs.iter().map(|knob| knob.from));
        Ok(match finding {
            Finding::Found(values) => return self.correct((files, locate), &examples, &knobs, &values, crew),
            Finding::Conflict(core) => Fitted::Impossible(
                "These conflict: each can be met, but no numbers were found that meet them together".to_owned(),
                core.into_iter().map(|goal| goals[goal].2.clone()).collect(),
            ),
            Finding::Hopeless(goal) => {
                let (example, at, name) = &goals[goal];
                let complaint = example.attempt(&knobs, &start, crew).and_then(|it| it.complaints[*at].clone());
                // The search's own texts have more lines.
                let check = Check::load(files, &example.check.path)?;
                let hindrances = check.ready(locate(&check))?.hindrances(*at).unwrap_or_default();
                Fitted::Impossible(
                    format!("No numbers were found that meet {name}"),
                    complaint.map(|it| format!("As it is, {it}.")).into_iter().chain(hindrances).collect(),
                )
            }
        })
    }

    /// Examples tend to share an arena, which is loaded once.
    fn load(&self, files: &dyn Files) -> Result<Vec<Arc<Check>>, Refusal> {
        let arenas = RefCell::new(BTreeMap::new());
        let arena =
            |path: &str| arenas.borrow_mut().entry(path.to_owned()).or_insert_with(|| Arena::load(files, path)).clone();
        self.checks.iter().map(|path| Ok(Check::load_with(files, path, &arena)?)).collect()
    }

    /// Makes the edit in memory, and runs the checks on the text that would be written.
    fn correct(
        &self,
        (files, locate): (&dyn Files, &Locate<'_>),
        examples: &[Example],
        knobs: &[Knob],
        values: &[f32],
        crew: &Crew,
    ) -> Result<Fitted, Refusal> {
        let turned = || knobs.iter().zip(values).filter(|(knob, value)| knob.from != **value);
        let edit = Edit::Several("fit the examples".to_owned(), turned().map(|(knob, &to)| knob.edit(to)).collect());
        let mut rewrite = Rewrite::new(files, &[]);
        rewrite.apply(&edit)?;
        let (texts, checks) = (rewrite.texts(), self.load(&rewrite)?);
        let after = ready(&checks, locate, crew)?;
        let attempts = crew.map(&after, |ready| ready.attempt(crew)).ok_or_else(stopped)?;
        let failures = after.iter().zip(&attempts).flat_map(|(ready, it)| ready.names().zip(&it.complaints));
        let failures = Vec::from_iter(failures.filter_map(|(name, it)| Some(format!("{name}: {}", it.as_ref()?))));
        if !failures.is_empty() {
            let cause =
                "The numbers that were found do not hold once written, as a game, a kind or a preset overrides them";
            return Ok(Fitted::Impossible(cause.to_owned(), failures));
        }
        let start = Vec::from_iter(knobs.iter().map(|knob| knob.from));
        let (mut expectations, mut ghosts, mut behaviours) = ([0, 0], Vec::new(), Vec::<Behaviour>::new());
        for ((example, check), ready) in examples.iter().zip(&checks).zip(&after) {
            let complaints = example.attempt(knobs, &start, crew).ok_or_else(stopped)?.complaints;
            let failed = complaints.iter().flatten().count();
            expectations = [expectations[0] + complaints.len(), expectations[1] + failed];
            let ghost = (failed > 0).then(|| ExampleGhost::of(check, [&example.ready, ready])).flatten();
            ghosts.extend(ghost.filter(|ghost| !ghosts.contains(ghost)));
            let stage = ready.first_stage();
            for (_, new) in stage.scene().world.behaviours() {
                let is_changed = new.sources().any(|(_, text)| texts.values().any(|new| new == text));
                if is_changed && behaviours.iter().all(|known| known.path() != new.path()) {
                    behaviours.push(new.clone());
                }
            }
        }
        let diff = |(path, new): (&String, &String)| {
            let (old, mut options) = (files.read(path).unwrap_or_default(), diffy::DiffOptions::new());
            options.set_context_len(0).set_original_filename(path.clone()).set_modified_filename(path.clone());
            options.create_patch(&old, new).to_string()
        };
        let change = |(it, &to): (&Knob, &f32)| NumberChange {
            file: it.file.clone(),
            name: it.title.clone(),
            from: it.from,
            to,
            is_switch: it.is_switch,
        };
        Ok(Fitted::Correction(Box::new(Correction {
            changes: turned().map(change).collect(),
            diff: texts.iter().map(diff).collect(),
            stages: examples.iter().map(|example| example.ready.first_stage()).collect(),
            edit,
            expectations,
            ghosts,
            behaviours,
        })))
    }
}

fn ready(checks: &[Arc<Check>], locate: &Locate<'_>, crew: &Crew) -> Result<Vec<Ready>, Refusal> {
    let ready = crew.map(checks, |check| Some(check.ready(locate(check)))).ok_or_else(stopped)?;
    Ok(ready.into_iter().collect::<Result<_, _>>()?)
}

impl Correction {
    /// Over some seconds from where each check starts.
    pub fn sway(&self, seconds: f32, crew: &Crew) -> Option<Sway> {
        let count = |stage: &Stage| {
            let (mut stage, mut sway) = (stage.clone(), Sway::default());
            for _ in 0..(seconds / stage.scene().dt) as usize {
                sway.observe(stage.scene().world, stage.scene().dt, &self.behaviours);
                if crew.is_cancelled() || !stage.step() {
                    break;
                }
            }
            Some(sway)
        };
        let add = |a: Sway, b: Sway| Sway { decisions: a.decisions + b.decisions, changed: a.changed + b.changed };
        crew.map(&self.stages, count)?.into_iter().reduce(add)
    }
}

impl ExampleGhost {
    /// Another game's bodies go where they went, so only the sandbox has them.
    fn of(check: &Check, both: [&Ready; 2]) -> Option<Self> {
        let (bot, Stage::Sandbox(sandbox)) = (both[0].bot()?, both[0].first_stage()) else { return None };
        let walk = |ready: &Ready| {
            let mut stage = ready.first_stage();
            let next = || Some(stage.scene().world.entity(bot)?.position).filter(|_| stage.step());
            std::iter::from_fn(next).take((GHOST_SECONDS / sandbox.dt()) as usize).collect()
        };
        Some(Self {
            arena: check.arena()?.path().to_owned(),
            radius: sandbox.body(bot)?.radius(),
            paths: both.map(walk),
        })
    }
}
