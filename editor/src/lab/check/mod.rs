//! Check files: where to start, and what is expected of the bots from there.

mod expectation;
mod format;
mod running;
mod trying;

use std::any::Any;
use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use tropism::{Behaviour, Files, Problems};
use tropism_documents::{Analysis, ArenaLoader};
use tropism_sandbox::{Arena, Sandbox};
use tropism_text::{Report, Span, did_you_mean, quoted, with_hint};

pub use expectation::Cases;
pub use running::{Failure, Outcome, Ready, Verdict};
pub(super) use trying::Attempt;

use super::paths::{Moved, likest};
use super::stage::Stage;
use super::{Measure, statistics};
use crate::session::read_recording;
use expectation::Expectation;

/// A check file with its arena and behaviours, as they were when it was read.
pub struct Check {
    pub path: String,
    pub doc: String,
    pub warnings: Problems,
    start: Start,
    preset: Option<(String, Span)>,
    settings: Vec<(String, f32, Span)>,
    seconds: f64,
    measures: Vec<(Measure, Span)>,
    expectations: Vec<Expectation>,
}

enum Start {
    Seeds(Arena, Vec<u64>),
    Moment(Moment),
}

/// A tick of a recording, and the files to run in place of those that it holds.
struct Moment {
    path: String,
    span: Span,
    tick: Option<u64>,
    arena: Option<Arena>,
    behaviours: Vec<Behaviour>,
    things: Vec<(String, u64)>,
}

impl tropism_documents::Check for Check {
    fn doc(&self) -> &str {
        &self.doc
    }

    fn warnings(&self) -> &Problems {
        &self.warnings
    }

    fn moment(&self) -> Option<&str> {
        self.moment()
    }
}

/// One that knows how to load checks.
pub fn new_analysis() -> Analysis {
    Analysis::new(|files, path, arenas| Ok(Check::load_with(files, path, arenas)?))
}

impl Check {
    /// Reports every mistake that can be found without opening its moment, if it has one.
    pub fn load(files: &dyn Files, path: &str) -> Result<Arc<Self>, Problems> {
        Self::load_with(files, path, &|path| Arena::load(files, path))
    }

    /// A new one is made whenever a file that it reads changes.
    pub fn in_library(library: &Analysis, path: &str) -> Option<Arc<Self>> {
        (library.check(path)?.clone() as Arc<dyn Any + Send + Sync>).downcast().ok()
    }

    pub(super) fn load_with(files: &dyn Files, path: &str, arenas: ArenaLoader<'_>) -> Result<Arc<Self>, Problems> {
        let report = Report::default();
        let mut check = format::read(files, path, arenas, &report);
        if let Some(check) = check.as_mut().filter(|check| matches!(check.start, Start::Seeds(..))) {
            let prepared = check.prepare(None, &report);
            // Their formulas are compiled now, which saves doing it for each run.
            prepared.into_iter().for_each(|ready| check.expectations = ready.expectations);
        }
        match check.filter(|_| !report.has_errors()) {
            Some(check) => Ok(Arc::new(Self { warnings: report.into_problems(), ..check })),
            None => Err(report.into_problems()),
        }
    }

    /// The path of the recording that it starts from.
    pub fn moment(&self) -> Option<&str> {
        if let Start::Moment(moment) = &self.start { Some(&moment.path) } else { None }
    }

    /// `None` for another game's recording.
    pub fn arena(&self) -> Option<&Arena> {
        match &self.start {
            Start::Seeds(arena, _) => Some(arena),
            Start::Moment(moment) => moment.arena.as_ref(),
        }
    }

    /// Those that it puts to the test.
    pub fn behaviours(&self) -> &[Behaviour] {
        match &self.start {
            Start::Moment(Moment { arena: None, behaviours, .. }) => behaviours,
            Start::Moment(Moment { arena: Some(arena), .. }) | Start::Seeds(arena, _) => arena.behaviours(),
        }
    }

    /// `recording` is where its moment is on disk.
    pub fn ready(&self, recording: Option<PathBuf>) -> Result<Ready, Problems> {
        let report = Report::default();
        self.prepare(recording, &report).filter(|_| !report.has_errors()).ok_or_else(|| report.into_problems())
    }

    fn prepare(&self, recording: Option<PathBuf>, report: &Report) -> Option<Ready> {
        let (mut stage, seeds) = match &self.start {
            Start::Seeds(arena, seeds) => (
                Stage::Sandbox(Box::new(Sandbox::new(arena, *seeds.first()?))),
                seeds.iter().copied().map(Some).collect(),
            ),
            Start::Moment(moment) => {
                let blame = |cause| report.error(&moment.span, format!("this moment cannot be used: {cause}"), "");
                (moment.open(recording).map_err(blame).ok()?, vec![None])
            }
        };
        if let Some((name, span)) = &self.preset {
            stage.set_preset(name).unwrap_or_else(|message| report.error(span, message, ""));
        }
        for (name, value, span) in &self.settings {
            set_param(&mut stage, name, *value).unwrap_or_else(|hint| {
                report.error(span, format!("no behaviour here has a param called {}", quoted(name)), hint);
            });
        }
        let (scene, mut measures) = (stage.scene(), Vec::new());
        for (mut measure, span) in self.measures.iter().cloned() {
            measure.prepare(scene).unwrap_or_else(|message| report.error(&span, message, ""));
            measures.push(measure);
        }
        let names: Vec<String> = running::statistics_of(&stage, &measures).into_iter().map(|(name, _)| name).collect();
        let mut expectations = self.expectations.clone();
        expectations.iter_mut().for_each(|it| it.prepare(scene, &|name| statistics::find(&names, name), report));
        let settings = self.settings.iter().map(|(name, value, _)| (name.clone(), *value)).collect();
        Some(Ready {
            stage,
            seeds,
            preset: self.preset.clone().map(|it| it.0),
            settings,
            seconds: self.seconds,
            measures,
            expectations,
        })
    }
}

impl Moment {
    fn open(&self, file: Option<PathBuf>) -> Result<Stage, String> {
        let (recording, _) = read_recording(&file.ok_or("its recording is not on disk")?)?;
        let mut stage = Stage::of_recording(recording, self.tick)?;
        match (&mut stage, &self.arena) {
            (Stage::Sandbox(sandbox), Some(arena)) if sandbox.arena().path() == arena.path() => {
                sandbox.reload_arena(arena)
            }
            (Stage::Sandbox(sandbox), Some(arena)) => {
                // Bots keep their memory only if their behaviours keep their paths.
                let texts: BTreeMap<_, _> =
                    arena.all_sources().map(|(path, text)| (path.to_owned(), text.to_owned())).collect();
                let then = sandbox.arena().path().to_owned();
                let moved = Arena::load(&Moved { files: &texts, then: &then, now: arena.path() }, &then);
                sandbox.reload_arena(&moved.map_err(|problems| super::trial::first_error(&problems))?);
            }
            (Stage::Sandbox(_), None) => return Err("it is of the sandbox, so the check needs its `arena`".to_owned()),
            (Stage::Game(..), Some(arena)) => reload(&mut stage, arena.behaviours())?,
            (Stage::Game(..), None) => reload(&mut stage, &self.behaviours)?,
        }
        for (name, id) in &self.things {
            let world = stage.world_mut();
            world.entity(*id).ok_or_else(|| format!("it has no #{id} for {} to stand for", quoted(name)))?;
            world.set_global(name, tropism::Value::Entity(*id)).map_err(|error| error.to_string())?;
        }
        Ok(stage)
    }
}

fn reload(stage: &mut Stage, behaviours: &[Behaviour]) -> Result<(), String> {
    let world = stage.world_mut();
    let recorded: Vec<_> = world.behaviours().map(|(id, it)| (id, it.path().to_owned())).collect();
    let paths = || recorded.iter().map(|(_, path)| path.as_str());
    for behaviour in behaviours {
        let Some(path) = likest(behaviour.path(), paths()) else {
            let hint = did_you_mean(behaviour.name(), paths().map(crate::documents::file_stem));
            return Err(with_hint(&format!("it has no behaviour called {}", quoted(behaviour.name())), &hint));
        };
        // A recording of a failure then has the game's paths, and not this machine's.
        let texts: BTreeMap<_, _> =
            behaviour.sources().map(|(path, text)| (path.to_owned(), text.to_owned())).collect();
        let moved = Behaviour::load_from(&Moved { files: &texts, then: path, now: behaviour.path() }, path);
        for (id, _) in recorded.iter().filter(|(_, other)| other == path) {
            world.reload(*id, moved.as_ref().unwrap_or(behaviour)).map_err(|error| error.to_string())?;
        }
    }
    Ok(())
}

/// The error is a hint.
fn set_param(stage: &mut Stage, name: &str, value: f32) -> Result<(), String> {
    if let Stage::Sandbox(sandbox) = stage {
        let hint = |error| {
            if let tropism_sandbox::Error::UnknownParam { hint, .. } = error { hint } else { error.to_string() }
        };
        return sandbox.set_param(name, value).map_err(hint);
    }
    let (world, mut spelled) = (stage.world_mut(), Vec::new());
    for (id, behaviour) in world.behaviours() {
        let spellings = |param: &tropism::Param| {
            [param.name.clone(), super::full_name(behaviour.path(), param)].map(|it| (it, id, param.name.clone()))
        };
        spelled.extend(behaviour.params().iter().flat_map(spellings));
    }
    let meant = spelled.iter().filter(|(spelling, ..)| spelling == name);
    match meant.filter(|(_, id, param)| world.set_param(*id, param, value).is_ok()).count() {
        0 => Err(did_you_mean(name, spelled.iter().map(|(spelling, ..)| spelling.as_str()))),
        _ => Ok(()),
    }
}
