//! `tropism run`

use std::collections::BTreeMap;
use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};

use serde_json::json;
use tropism::Disk;
use tropism_sandbox::{Arena, BehaviourStats, PlayerInput, Sandbox, Stats};
use tropism_text::quoted;

use super::arena_path::arena_path;
use super::output::{self, Failure, Notices, cannot_write, counted};
use crate::lab::{MAX_SECONDS, portable};
use crate::platform::is_source;
use crate::platform::saving::{Kind, Output};
use crate::session::start_recording;

/// Ticks between writes, so that a run that is stopped leaves a recording of nearly all of it.
const WRITE_EVERY: u64 = 60;
/// More than a day at the highest tick rate. Anything longer is a slip that would seem to hang.
pub(super) const MAX_TICKS: u64 = 100_000_000;

#[derive(clap::Args)]
pub struct Run {
    /// The arena file
    arena: PathBuf,
    /// How many steps to take
    #[arg(long, value_name = "N", default_value_t = 3600, value_parser = parse_ticks)]
    ticks: u64,
    /// The same, in game seconds
    #[arg(long, value_name = "S", conflicts_with = "ticks", value_parser = parse_seconds)]
    seconds: Option<f64>,
    /// The seed of all randomness [default: the arena's]
    #[arg(long, value_name = "S")]
    seed: Option<u64>,
    /// Play on a preset, such as a difficulty
    #[arg(long, value_name = "NAME")]
    preset: Option<String>,
    /// Set a param in the arena and every behaviour that has it, or in one, as in `grazer.threat_weight=4`
    #[arg(long = "set", value_name = "NAME=VALUE", value_parser = parse_setting)]
    settings: Vec<(String, f32)>,
    /// Write a recording, for `replay`, `explain` and the editor
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

pub(super) fn parse_ticks(text: &str) -> Result<u64, String> {
    let ticks = text.parse().ok().filter(|&ticks| ticks <= MAX_TICKS);
    ticks.ok_or_else(|| format!("write a whole number from 0 to {MAX_TICKS}"))
}

fn parse_seconds(text: &str) -> Result<f64, String> {
    let seconds = text.parse().ok().filter(|seconds| (0.0..=MAX_SECONDS).contains(seconds));
    seconds.ok_or_else(|| format!("write a number from 0 to {MAX_SECONDS}"))
}

pub(super) fn parse_setting(text: &str) -> Result<(String, f32), String> {
    let (name, value) = text.split_once('=').ok_or("write a name, `=` and a number, as in `speed=120`")?;
    let number = match value.trim() {
        "true" => Some(1.0),
        "false" => Some(0.0),
        number => number.parse().ok().filter(|number: &f32| number.is_finite()),
    };
    let mistake = || format!("{} is not a finite number such as 1.5, or `true` or `false`", quoted(value));
    Ok((name.trim().to_owned(), number.ok_or_else(mistake)?))
}

impl Run {
    pub fn execute(self) -> Result<(), Failure> {
        let arena = Arena::load(&Disk, &arena_path(&self.arena)?)?;
        output::warn(&arena.warnings());
        let arena = if self.record.is_some() { portable(&arena) } else { arena };
        let mut sandbox = Sandbox::new(&arena, self.seed.unwrap_or(arena.seed()));
        if self.preset.is_some() {
            sandbox.set_preset(self.preset.as_deref()).map_err(|error| Failure::WrongCall(error.to_string()))?;
        }
        for (name, value) in &self.settings {
            sandbox.set_param(name, *value).map_err(|error| Failure::WrongCall(error.to_string()))?;
        }
        output::warn_of_overrides(&arena, self.settings.iter().map(|(name, _)| name));
        let mut tape = self.record.as_deref().map(|path| Tape::start(path, &mut sandbox)).transpose()?;
        let mut notices = Notices::default();
        let rate = f64::from((1.0 / arena.dt()).round());
        for tick in 0..self.seconds.map_or(self.ticks, |seconds| (seconds * rate).round() as u64) {
            sandbox.step_in_parallel(&PlayerInput::default());
            notices.warn_of(sandbox.world().notices(), format_args!("tick {tick}"));
            if tick % WRITE_EVERY == 0 {
                tape.iter_mut().try_for_each(|tape| tape.write(&mut sandbox))?;
            }
        }
        tape.iter_mut().try_for_each(|tape| tape.write(&mut sandbox))?;

        // As text, since many JSON readers round a 64-bit number.
        let hash = sandbox.run_hash().to_string();
        let (name, seed, ticks, stats) = (arena.name(), sandbox.seed(), sandbox.tick(), sandbox.stats());
        if self.json {
            return output::print_json(
                &json!({ "arena": name, "seed": seed, "ticks": ticks, "hash": hash, "stats": stats }),
            );
        }
        let headline = format!("{name}: {} ({:.1} s), seed {seed}, hash {hash}", counted(ticks, "tick"), stats.seconds);
        let mut sections = vec![headline, table(&stats.behaviours), totals(&stats)];
        sections.retain(|section| !section.is_empty());
        output::print(sections.join("\n\n"))
    }
}

/// The file that a run is being recorded to.
struct Tape<'a> {
    path: &'a Path,
    file: File,
}

impl<'a> Tape<'a> {
    fn start(path: &'a Path, sandbox: &mut Sandbox) -> Result<Self, Failure> {
        if is_source(path) {
            let hint = "give it a name such as `run.trec`";
            return Err(Failure::WrongCall(format!("a recording cannot be written to a .ron file; {hint}")));
        }
        start_recording(sandbox, Vec::new());
        let begin = |mut file: Output| {
            file.write_all(&sandbox.world_mut().take_recording())?;
            file.commit_and_go_on()
        };
        let file = Output::create(path, Kind::Recording).and_then(begin).map_err(|error| cannot_write(path, error))?;
        Ok(Self { path, file })
    }

    fn write(&mut self, sandbox: &mut Sandbox) -> Result<(), Failure> {
        self.file.write_all(&sandbox.world_mut().take_recording()).map_err(|error| cannot_write(self.path, error))
    }
}

fn table(behaviours: &BTreeMap<String, BehaviourStats>) -> String {
    let Some(width) = behaviours.keys().map(|name| name.chars().count().max("behaviour".len())).max() else {
        return String::new();
    };
    let has_states = behaviours.values().any(|stats| !stats.seconds_in_state.is_empty());
    let last_heading = if has_states { "  time in each state" } else { "" };
    let mut lines = vec![format!("{:width$}  spawns  deaths   kills  mean life{last_heading}", "behaviour")];
    for (name, stats) in behaviours {
        let BehaviourStats { spawns, deaths, kills, mean_life, .. } = stats;
        let is_inner =
            |state: &str| state.match_indices('.').any(|(at, _)| stats.seconds_in_state.contains_key(&state[..at]));
        let mut outermost = stats.seconds_in_state.clone();
        outermost.retain(|state, _| !is_inner(state));
        let shares = listed(&outermost, |seconds| format!("{:.0}%", 100.0 * seconds / stats.seconds_alive));
        let line = format!("{name:width$}  {spawns:6}  {deaths:6}  {kills:6}  {mean_life:7.1} s  {shares}");
        lines.push(line.trim_end().to_owned());
    }
    lines.join("\n")
}

fn totals(stats: &Stats) -> String {
    let rounded = |number: &f64| ((number * 100.0).round() / 100.0).to_string();
    let teams = stats.score.iter().map(|(team, points)| (format!("team {team}:"), *points));
    let score = teams.chain(stats.scoreboard.iter().map(|(name, points)| (format!("{name}:"), *points))).collect();
    let lists = [
        ("score", listed(&score, rounded)),
        ("effects", listed(&stats.effects, u64::to_string)),
        ("counters", listed(&stats.counters, rounded)),
    ];
    let line = |(title, list): &(&str, String)| (!list.is_empty()).then(|| format!("{title:9} {list}"));
    lists.iter().filter_map(line).collect::<Vec<_>>().join("\n")
}

fn listed<T>(totals: &BTreeMap<String, T>, show: impl Fn(&T) -> String) -> String {
    totals.iter().map(|(name, total)| format!("{name} {}", show(total))).collect::<Vec<_>>().join(", ")
}
