//! Putting a run from the lab on the timeline, and surveying what is there.

use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::time::Instant;

use tropism::Files;
use tropism::record::Recording;
use tropism_sandbox::PlayerInput;

use super::paths::likest;
use super::{Outcome, Recipe, Spot, Survey, Table, Trial, rounded};
use crate::workbench::{Edition, FileKind, Focus, Scan, TimeCommand, Timeline, Tone, Workbench, start_recording};

pub(super) struct Surveying {
    scan: Scan,
    edition: Edition,
    measures: Vec<String>,
    has_begun: bool,
}

impl Workbench {
    /// Opens a sweep's shards, in `project` or else in the project of their arena.
    pub fn open_sweep(paths: &[PathBuf], project: Option<&Path>) -> Result<Self, String> {
        let table = Table::open(paths)?;
        let folders = paths.iter().take(1).flat_map(|path| path.ancestors().skip(1));
        let mut arenas = [Path::new("")].into_iter().chain(folders).map(|folder| folder.join(&table.recipe.arena));
        let arena = arenas.find(|arena| arena.is_file() && crate::workbench::is_source(arena));
        let mut bench = Self::open(project.or(arena.as_deref()))?;
        bench.lab.show_table(Ok(table));
        bench.transport.set_paused(true);
        Ok(bench)
    }

    pub(super) fn open_failure(&mut self, check: &str, expectation: usize) {
        let verdict = self.lab.checking.verdicts(check).and_then(|verdicts| verdicts.as_ref().ok()?.get(expectation));
        let Some(Outcome::Failed(failure)) = verdict.map(|verdict| &verdict.outcome) else { return };
        if let Err(cause) = self.show_run(&failure.recording.clone()) {
            self.log.say(Tone::Warning, format!("Cannot show that run: {cause}"));
        }
    }

    pub(super) fn open_run(&mut self, settings: &[f32], seed: u64) {
        match self.try_open_run(settings, seed) {
            Ok((tone, message)) => self.log.say(tone, message),
            Err(cause) => self.log.say(Tone::Warning, format!("Cannot show that run: {cause}")),
        }
    }

    /// With this project's paths: a sweep may have been run from another folder, or on another machine.
    pub fn local_recipe(&self, recipe: &Recipe) -> Result<Recipe, String> {
        let mut recipe = recipe.clone();
        let find = |path: &str, kind| {
            let found = likest(path, self.library.files(kind).map(|(path, _)| path));
            found.map(str::to_owned).ok_or_else(|| format!("this project has no {path}"))
        };
        recipe.arena = find(&recipe.arena, FileKind::Arena)?;
        for (_, path) in &mut recipe.cast {
            *path = find(path, FileKind::Behaviour)?;
        }
        Ok(recipe)
    }

    fn try_open_run(&mut self, settings: &[f32], seed: u64) -> Result<(Tone, String), String> {
        let table = self.lab.table.as_ref().ok_or("there is no sweep")?;
        let recipe = self.local_recipe(&table.recipe)?;
        let trial = Trial::load(&self.project, &recipe)?;
        let varied: Vec<_> = table.params.iter().cloned().zip(settings.iter().copied()).collect();
        let spelled: Vec<_> =
            varied.iter().map(|(name, value)| format!("{name} {}", rounded((*value).into()))).collect();
        let message = format!("Playing seed {seed} with {}", spelled.join(" and "));
        let is_faithful = trial.fingerprint() == table.version;
        let mut sandbox = trial.start(seed, &varied);
        start_recording(&mut sandbox, Vec::new());
        sandbox.step(&PlayerInput::default());
        self.show_run(&sandbox.world_mut().take_recording())?;
        self.transport.set_paused(false);
        Ok(match is_faithful {
            true => (Tone::Plain, format!("{message}, in place of the file's, until a restart")),
            false => (Tone::Warning, format!("{message}, but the files have changed since the sweep")),
        })
    }

    /// Unlike opening a recording from a file, this stays in the project.
    fn show_run(&mut self, recording: &[u8]) -> Result<(), String> {
        let recording = Recording::read(recording).map_err(|error| error.to_string())?;
        let (spot, timeline) = (Spot::of(&recording), Timeline::of_recording("the check's run", recording)?);
        let (arena, is_of_game) = (timeline.newest_files().clone(), timeline.is_of_game());
        for (path, text) in arena.all_sources().filter(|_| !is_of_game) {
            if super::is_made_up(path) || self.project.read(path).is_err() {
                self.project.keep_in_memory(path, text.to_owned());
            }
        }
        self.focus = Focus::on_watched(timeline.sandbox());
        self.begin(Some(timeline));
        self.arena_path = (!is_of_game).then(|| arena.path().to_owned());
        (self.is_recording_open, self.staged, self.input) = (is_of_game, None, PlayerInput::default());
        self.read_files();
        self.open_at(spot);
        self.look_again();
        Ok(())
    }

    pub(in crate::workbench) fn open_at(&mut self, spot: Option<Spot>) {
        self.lab.spot = spot;
        spot.inspect(|_| self.transport.set_paused(true));
    }

    pub(super) fn visit_spot(&mut self) {
        let Some(timeline) = &self.timeline else { return };
        match self.lab.spot.take_if(|spot| spot.tick <= timeline.ticks().end || !timeline.is_loading()) {
            Some(Spot { tick, bot: Some(bot) }) => self.apply_to_time(TimeCommand::Visit { tick, bot }),
            Some(Spot { tick, bot: None }) => self.seek(tick),
            None => {}
        }
    }

    pub(super) fn start_survey(&mut self, measures: &[String]) {
        let start = |timeline: &Timeline| Surveying {
            scan: timeline.scan(timeline.ticks().start..timeline.extent().end + 1),
            edition: timeline.edition(),
            measures: measures.to_vec(),
            has_begun: false,
        };
        self.lab.surveying = self.timeline().map(start);
    }

    /// From 0 to 1, while a survey is under way.
    pub fn survey_progress(&self) -> Option<f32> {
        self.lab.surveying.as_ref().map(|surveying| surveying.scan.progress())
    }

    pub(super) fn survey_on(&mut self, deadline: Instant) -> bool {
        let (Some(mut job), Some(timeline)) = (self.lab.surveying.take(), &self.timeline) else { return false };
        if job.edition != timeline.edition() {
            self.start_survey(&job.measures);
            return true;
        }
        let slot = &mut self.lab.survey;
        let is_over = !timeline.is_loading()
            && job.scan.advance(timeline, deadline, |sandbox| {
                match slot {
                    Some(Ok(survey)) if job.has_begun => survey.observe(sandbox),
                    _ => (*slot, job.has_begun) = (Some(Survey::new(sandbox, &job.measures)), true),
                }
                if matches!(slot, Some(Ok(_))) { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
            });
        self.lab.surveying = (!is_over).then_some(job);
        !is_over
    }
}
