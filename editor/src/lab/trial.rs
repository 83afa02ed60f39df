//! A match that can be played on any seed: an arena, who plays in it, and what is measured.

use std::collections::BTreeMap;
use std::io;
use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};
use tropism::{Behaviour, Files, Param, Problems};
use tropism_sandbox::{Arena, PlayerInput, Sandbox, Stats};
use tropism_text::{did_you_mean, normalise_path, quoted, with_hint};

use super::Measure;
use super::bots::Bots;
use super::paths::private_part;
use super::statistics::{self, Values};
use super::sweep::preset_at;
use crate::documents::syntax::string_text;
use crate::documents::{FileKind, file_stem};
use crate::platform::{Crew, stable_hash};

pub const MAX_SEEDS: u64 = 100_000;
pub const MAX_SECONDS: f64 = 86_400.0;

/// A trial as a person asks for it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Recipe {
    pub arena: String,
    /// Kinds, and the behaviours that they run in place of their own.
    pub cast: Vec<(String, String)>,
    pub preset: Option<String>,
    pub settings: Vec<(String, f32)>,
    /// Each as `NAME=WAY(WHO: FORMULA)`.
    pub measures: Vec<String>,
    pub seconds: f64,
}

impl Recipe {
    /// With paths that do not tell where its files are kept.
    pub(super) fn portable(&self) -> Self {
        let portable = |path: &str| path[private_part([path])..].to_owned();
        let cast = self.cast.iter().map(|(kind, path)| (kind.clone(), portable(path))).collect();
        Self { arena: portable(&self.arena), cast, ..self.clone() }
    }
}

/// Why something cannot be run.
#[derive(Debug)]
pub enum Refusal {
    /// Mistakes in files.
    Problems(Problems),
    /// A mistake in what was asked.
    Request(String),
}

impl From<Problems> for Refusal {
    fn from(problems: Problems) -> Self {
        Self::Problems(problems)
    }
}

impl From<String> for Refusal {
    fn from(message: String) -> Self {
        Self::Request(message)
    }
}

/// On one line.
impl From<Refusal> for String {
    fn from(refusal: Refusal) -> Self {
        match refusal {
            Refusal::Problems(problems) => first_error(&problems),
            Refusal::Request(message) => message,
        }
    }
}

pub(super) fn first_error(problems: &Problems) -> String {
    let first = problems.iter().min_by_key(|problem| problem.severity);
    first.map_or(String::new(), |problem| format!("{}: {}", problem.place, problem.message))
}

/// Some texts, laid over other files.
pub(super) struct Overlay<'a>(pub BTreeMap<String, String>, pub &'a dyn Files);

impl Files for Overlay<'_> {
    fn read(&self, path: &str) -> io::Result<String> {
        self.0.read(path).or_else(|_| self.1.read(path))
    }
}

#[derive(Clone)]
pub struct Trial {
    pub recipe: Recipe,
    pub arena: Arena,
    /// The names of its statistics, in the order of a run's values.
    pub names: Vec<String>,
    measures: Vec<Measure>,
}

impl Trial {
    pub fn load(files: &dyn Files, recipe: &Recipe) -> Result<Self, Refusal> {
        if !(recipe.seconds > 0.0 && recipe.seconds <= MAX_SECONDS) {
            return Err(format!("a run must last more than 0 seconds, and at most {MAX_SECONDS}").into());
        }
        let arena = recast(files, Arena::load(files, &recipe.arena)?, &recipe.cast)?;
        let mut sandbox = Sandbox::new(&arena, arena.seed());
        if recipe.preset.is_some() {
            sandbox.set_preset(recipe.preset.as_deref()).map_err(|error| error.to_string())?;
        }
        for (name, value) in &recipe.settings {
            sandbox.set_param(name, *value).map_err(|error| error.to_string())?;
        }
        let mut measures = recipe.measures.iter().map(|text| Measure::parse(text)).collect::<Result<Vec<_>, _>>()?;
        measures.iter_mut().try_for_each(|measure| measure.prepare(Bots::of(&sandbox)))?;
        let named = statistics::named(&arena, &Stats::default(), &measures);
        let names: Vec<String> = named.into_iter().map(|(name, _)| name).collect();
        if let Some(at) = (0..measures.len()).find(|&at| names[at + 1..].contains(&names[at])) {
            return Err(format!("there is already a statistic called {}", quoted(&names[at])).into());
        }
        Ok(Self { recipe: recipe.clone(), arena, names, measures })
    }

    pub fn statistic(&self, name: &str) -> Result<usize, String> {
        statistics::find(&self.names, name).map_err(|(message, hint)| with_hint(&message, &hint))
    }

    /// Each param that a name means, as `--set` reads it, with the path of its behaviour or arena.
    pub(super) fn params(&self, name: &str) -> Result<Vec<(&str, &Param)>, String> {
        Sandbox::new(&self.arena, 0).set_param(name, 0.0).map_err(|error| error.to_string())?;
        let is_meant = |&(path, param): &(&str, &Param)| param.name == name || full_name(path, param) == name;
        Ok(params_of(&self.arena).filter(is_meant).collect())
    }

    pub fn ticks(&self) -> u64 {
        ((self.recipe.seconds / f64::from(self.arena.dt())).round() as u64).max(1)
    }

    /// At tick 0. `varied` must name params that exist.
    pub fn start(&self, seed: u64, varied: &[(String, f32)]) -> Sandbox {
        let mut sandbox = Sandbox::new(&self.arena, seed);
        self.recipe.preset.iter().for_each(|preset| _ = sandbox.set_preset(Some(preset)));
        for (name, value) in self.recipe.settings.iter().chain(varied) {
            match preset_at(name, *value) {
                None => sandbox.set_param(name, *value).ok(),
                preset => sandbox.set_preset(preset).ok(),
            };
        }
        sandbox
    }

    pub(super) fn measures(&self) -> &[Measure] {
        &self.measures
    }

    /// `None` if it is cancelled.
    pub(super) fn play(&self, seed: u64, varied: &[(String, f32)], crew: &Crew) -> Option<Values> {
        let (mut sandbox, mut measures) = (self.start(seed, varied), self.measures.clone());
        for _ in 0..self.ticks() {
            if crew.is_cancelled() {
                return None;
            }
            sandbox.step(&PlayerInput::default());
            measures.iter_mut().for_each(|measure| measure.observe(Bots::of(&sandbox)));
        }
        let named = statistics::named(&self.arena, &sandbox.stats(), &measures);
        Some(named.into_iter().map(|(_, value)| value).collect())
    }

    pub(super) fn play_all(
        &self,
        seeds: RangeInclusive<u64>,
        varied: &[(String, f32)],
        crew: &Crew,
    ) -> Result<Vec<Values>, String> {
        crew.map(&seeds.collect::<Vec<_>>(), |&seed| self.play(seed, varied, crew))
            .ok_or_else(crate::platform::job::stopped)
    }

    /// Differs whenever results might: with any file, option or release. It ignores where files are.
    pub(super) fn fingerprint(&self) -> String {
        let files =
            self.arena.all_sources().filter(|(path, _)| !is_made_up(path)).map(|(_, text)| text.replace('\r', ""));
        let Recipe { settings, measures, cast, .. } = &self.recipe;
        let cast: Vec<_> = cast.iter().map(|(kind, path)| (kind, file_stem(path))).collect();
        let options = format!("{settings:?} {measures:?} {cast:?} {} {}", self.ticks(), tropism::SEMANTICS_VERSION);
        let options = options + self.recipe.preset.as_deref().unwrap_or_default();
        // The letter stops a spreadsheet from taking it for a number.
        format!("v{:08x}", stable_hash(&files.chain([options]).collect::<String>()) >> 32)
    }
}

/// The arena's own and those of its behaviours, each with the path of the one that has it.
pub fn params_of(arena: &Arena) -> impl Iterator<Item = (&str, &Param)> {
    // One that only gives kinds other behaviours is no place to write to.
    let own = arena.sources().map(|(path, _)| path).find(|path| !is_made_up(path)).unwrap_or_default();
    let of_bots = arena.behaviours().iter().flat_map(|it| it.params().iter().map(|param| (it.path(), param)));
    arena.params().iter().map(move |param| (own, param)).chain(of_bots)
}

/// As in `grazer.threat_weight`.
pub fn full_name(owner: &str, param: &Param) -> String {
    format!("{}.{}", file_stem(owner), param.name)
}

pub(super) const MADE_UP: &str = " (trial).ron";

/// Whether it is the path of a file that exists only for a trial or an audit.
pub fn is_made_up(path: &str) -> bool {
    path.ends_with(MADE_UP)
}

/// The arena with some kinds running other behaviours.
pub(super) fn recast(files: &dyn Files, arena: Arena, cast: &[(String, String)]) -> Result<Arena, Refusal> {
    if cast.is_empty() {
        return Ok(arena);
    }
    let mut kinds = String::new();
    for (kind, path) in cast.iter().map(|(kind, path)| (kind, normalise_path(path))).collect::<BTreeMap<_, _>>() {
        if arena.bot_kinds().all(|known| known.name != kind) {
            let hint = did_you_mean(kind, arena.bot_kinds().map(|known| known.name));
            return Err(with_hint(&format!("the arena has no kind of bot called {}", quoted(kind)), &hint).into());
        }
        if files.read(&path).ok().and_then(|text| FileKind::declared_by(&text)) != Some(FileKind::Behaviour) {
            // So that the blame falls on that file, and not on the made-up one.
            Behaviour::load_from(files, &path)?;
        }
        kinds += &format!("        {}: (behaviour: {}),\n", string_text(kind), string_text(&path));
    }
    let (path, parent) = (format!("{}{MADE_UP}", arena.name()), string_text(arena.path()));
    let text = format!("Arena(\n    format: 1,\n    extends: {parent},\n    kinds: {{\n{kinds}    }},\n)\n");
    Ok(Arena::load(&Overlay(BTreeMap::from([(path.clone(), text)]), files), &path)?)
}
