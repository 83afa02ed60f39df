//! Putting a run from the lab on the timeline, and surveying what is there.

use std::ops::ControlFlow;

use tropism::Files;
use tropism::record::Recording;
use tropism_sandbox::PlayerInput;
use web_time::Instant;

use super::paths::likest;
use super::{Lab, Outcome, Recipe, Survey, Trial, rounded};
use crate::documents::{Documents, FileKind, Tone};
use crate::session::{Edition, Scan, Session, SessionKind, Spot, Timeline, start_recording};

pub(super) struct Surveying {
    scan: Scan,
    edition: Edition,
    measures: Vec<String>,
    has_begun: bool,
}

/// With this project's paths: a sweep may have been run from another folder, or on another machine.
pub fn local_recipe(documents: &Documents, recipe: &Recipe) -> Result<Recipe, String> {
    let mut recipe = recipe.clone();
    let find = |path: &str, kind| {
        let found = likest(path, documents.library().files(kind).map(|(path, _)| path));
        found.map(str::to_owned).ok_or_else(|| format!("this project has no {path}"))
    };
    recipe.arena = find(&recipe.arena, FileKind::Arena)?;
    for (_, path) in &mut recipe.cast {
        *path = find(path, FileKind::Behaviour)?;
    }
    Ok(recipe)
}

/// Unlike opening a recording from a file, this stays in the project.
fn show_run(recording: &[u8], session: &mut Session, documents: &mut Documents) -> Result<(), String> {
    let recording = Recording::read(recording).map_err(|error| error.to_string())?;
    let (spot, mut timeline) = (Spot::of(&recording), Timeline::of_recording("the check's run", recording)?);
    let arena = (!timeline.is_of_game()).then(|| timeline.newest_files().clone());
    if let Some(arena) = &arena {
        timeline.kind = SessionKind::Sandbox;
        for (path, text) in arena.all_sources() {
            if super::is_made_up(path) || documents.project().read(path).is_err() {
                documents.keep_in_memory(path, text);
            }
        }
    }
    documents.open_arena(arena.as_ref().map(|arena| arena.path()));
    session.begin(Some(timeline), spot);
    Ok(())
}

impl Lab {
    pub(super) fn open_failure(
        &self,
        check: &str,
        expectation: usize,
        session: &mut Session,
        documents: &mut Documents,
    ) {
        let verdict = self.checking.verdicts(check).and_then(|verdicts| verdicts.as_ref().ok()?.get(expectation));
        let Some(Outcome::Failed(failure)) = verdict.map(|verdict| &verdict.outcome) else { return };
        if let Err(cause) = show_run(&failure.recording, session, documents) {
            session.log.say(Tone::Warning, format!("Cannot show that run: {cause}"));
        }
    }

    pub(super) fn open_mark(&self, mark: usize, session: &mut Session, documents: &mut Documents) {
        let Some(Ok(audit)) = &self.audit.result else { return };
        if let Some(Err(cause)) = audit.marks.get(mark).map(|mark| show_run(&audit.recording(mark), session, documents))
        {
            session.log.say(Tone::Warning, format!("Cannot show that trip: {cause}"));
        }
    }

    pub(super) fn open_run(
        &self,
        settings: &[f32],
        seed: u64,
        session: &mut Session,
        documents: &mut Documents,
    ) -> Result<(Tone, String), String> {
        let table = self.table.as_ref().ok_or("there is no sweep")?;
        let recipe = local_recipe(documents, &table.recipe)?;
        let trial = Trial::load(documents.project(), &recipe)?;
        let varied: Vec<_> = table.params.iter().cloned().zip(settings.iter().copied()).collect();
        let spelled: Vec<_> =
            varied.iter().map(|(name, value)| format!("{name} {}", rounded((*value).into()))).collect();
        let message = format!("Playing seed {seed} with {}", spelled.join(" and "));
        let is_faithful = trial.fingerprint() == table.version;
        let mut sandbox = trial.start(seed, &varied);
        start_recording(&mut sandbox, Vec::new());
        sandbox.step(&PlayerInput::default());
        show_run(&sandbox.world_mut().take_recording(), session, documents)?;
        session.transport.set_paused(false);
        Ok(match is_faithful {
            true => (Tone::Plain, format!("{message}, in place of the file's, until a restart")),
            false => (Tone::Warning, format!("{message}, but the files have changed since the sweep")),
        })
    }

    pub(super) fn start_survey(&mut self, measures: &[String], session: &Session) {
        let start = |timeline: &Timeline| Surveying {
            scan: timeline.scan(timeline.ticks().start..timeline.extent().end + 1),
            edition: timeline.edition(),
            measures: measures.to_vec(),
            has_begun: false,
        };
        self.surveying = session.timeline().map(start);
    }

    /// From 0 to 1, while a survey is under way.
    pub fn survey_progress(&self) -> Option<f32> {
        self.surveying.as_ref().map(|surveying| surveying.scan.progress())
    }

    pub(super) fn survey_on(&mut self, session: &Session, deadline: Instant) -> bool {
        let (Some(mut job), Some(timeline)) = (self.surveying.take(), session.timeline()) else { return false };
        if job.edition != timeline.edition() {
            self.start_survey(&job.measures, session);
            return true;
        }
        let slot = &mut self.survey;
        let is_over = !timeline.is_loading()
            && job.scan.advance(timeline, deadline, |sandbox| {
                match slot {
                    Some(Ok(survey)) if job.has_begun => survey.observe(sandbox),
                    _ => (*slot, job.has_begun) = (Some(Survey::new(sandbox, &job.measures)), true),
                }
                if matches!(slot, Some(Ok(_))) { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
            });
        self.surveying = (!is_over).then_some(job);
        !is_over
    }
}
