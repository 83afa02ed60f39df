//! The subcommands that run many matches, and what they share.

mod audit;
mod compare;
mod fit;
mod junit;
mod picture;
mod stats;
mod sweep;
mod test;
mod tournament;
mod tune;

use std::io::{IsTerminal, Write};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

use tropism::Disk;
use tropism_text::normalise_path;

pub use audit::Audit;
pub use compare::Compare;
pub use fit::Fit;
pub use stats::Stats;
pub use sweep::Sweep;
pub use test::Test;
pub use tournament::Tournament;
pub use tune::Tune;

use super::arena_path::arena_path;
use super::output::{self, Failure, cannot_write, text_of};
use super::run::parse_setting;
use crate::documents::{Edit, Rewrite};
use crate::lab::{MAX_SEEDS, Pick, Recipe, Refusal, Trial, parse_range};
use crate::platform::saving::{Kind, Output};
use crate::platform::{Crew, is_source, saving};

/// What each match is.
#[derive(clap::Args)]
struct Match {
    /// How long each run lasts, in game seconds
    #[arg(long, value_name = "S", default_value_t = 60.0)]
    seconds: f64,
    /// The same, in steps
    #[arg(long, value_name = "N", conflicts_with = "seconds", value_parser = clap::value_parser!(u64).range(1..))]
    ticks: Option<u64>,
    /// Give a kind another behaviour, as in `orange=behaviours/ball/easy.ron`
    #[arg(long = "use", value_name = "KIND=FILE", value_parser = parse_part)]
    cast: Vec<(String, String)>,
    /// Play on a preset, such as a difficulty
    #[arg(long, value_name = "NAME")]
    preset: Option<String>,
    /// Set a param in the arena and every behaviour that has it, or in one, as in `grazer.threat_weight=4`
    #[arg(long = "set", value_name = "NAME=VALUE", value_parser = parse_setting)]
    settings: Vec<(String, f32)>,
    /// A statistic of your own, as in `size=max(grazer: self.mass)`; also `mean`, `min` and `last`
    #[arg(long = "measure", value_name = "NAME=WAY(WHO: FORMULA)")]
    measures: Vec<String>,
}

impl Match {
    fn recipe(self, arena: &Path) -> Result<Recipe, Failure> {
        let (arena, Self { mut seconds, ticks, cast, preset, settings, measures }) = (arena_path(arena)?, self);
        if let Some(ticks) = ticks {
            let rate = (1.0 / tropism_sandbox::Arena::load(&Disk, &arena)?.dt()).round();
            seconds = ticks as f64 / f64::from(rate);
        }
        Ok(Recipe { arena, cast, preset, settings, measures, seconds })
    }

    fn trial(self, arena: &Path) -> Result<Trial, Failure> {
        let set: Vec<String> = self.settings.iter().map(|(name, _)| name.clone()).collect();
        let trial = Trial::load(&Disk, &self.recipe(arena)?)?;
        output::warn_of_overrides(&trial.arena, &set);
        output::warn(&trial.arena.warnings());
        Ok(trial)
    }
}

fn parse_part(text: &str) -> Result<(String, String), String> {
    let (kind, file) = text.split_once('=').ok_or("write a kind, `=` and a behaviour's file")?;
    Ok((kind.trim().to_owned(), normalise_path(file.trim())))
}

fn parse_pick(text: &str) -> Result<Pick, String> {
    let (name, range) = text.split_once('=').map_or((text, None), |(name, range)| (name, Some(range)));
    Ok((name.trim().to_owned(), range.map(parse_range).transpose()?))
}

fn save_edit(edit: &Edit) -> Result<(), Failure> {
    let _turn = saving::wait_for_turn();
    let mut rewrite = Rewrite::new(&Disk, &[]);
    rewrite.apply(edit).map_err(Failure::Message)?;
    let texts = rewrite.texts();
    saving::save_all(&texts).map_err(Failure::Message)?;
    texts.keys().for_each(|path| output::say(format_args!("Changed {path}")));
    Ok(())
}

fn seed_count(least: u64) -> clap::builder::RangedU64ValueParser {
    clap::value_parser!(u64).range(least..=MAX_SEEDS)
}

impl From<Refusal> for Failure {
    fn from(refusal: Refusal) -> Self {
        match refusal {
            Refusal::Problems(problems) => Self::Problems(problems),
            Refusal::Request(message) => Self::WrongCall(message),
        }
    }
}

/// Refuses, before any work is done, a place to write that would spoil a source or cannot work.
fn check_output(path: &Path, kind: Kind) -> Result<(), Failure> {
    if is_source(path) {
        return Err(Failure::WrongCall(format!("results cannot be written to {}, a .ron file", path.display())));
    }
    if path.is_dir() {
        return Err(cannot_write(path, "it is a folder"));
    }
    let made = path.parent().map_or(Ok(()), std::fs::create_dir_all);
    made.and_then(|()| Output::create(path, kind)).map(drop).map_err(|error| cannot_write(path, error))
}

fn write(path: &Path, kind: Kind, bytes: &[u8]) -> Result<(), Failure> {
    saving::replace(path, kind, bytes).map_err(|error| cannot_write(path, error))
}

fn texts_of(paths: &[PathBuf]) -> Vec<String> {
    paths.iter().map(|path| text_of(path)).collect()
}

/// Shows progress on standard error: in place on a terminal, and otherwise a line now and then.
fn with_progress<T>(crew: &Crew, work: impl FnOnce(&Crew) -> Result<T, String>) -> Result<T, Failure> {
    let (is_terminal, started) = (std::io::stderr().is_terminal(), Instant::now());
    let (finished, finishing) = mpsc::channel::<()>();
    let period = Duration::from_millis(if is_terminal { 200 } else { 10_000 });
    let report = move || {
        while finishing.recv_timeout(period) == Err(RecvTimeoutError::Timeout) {
            let ((done, total), spent) = (crew.progress(), started.elapsed().as_secs());
            let line = if total == 0 {
                format!("{done} tries, {spent} s")
            } else {
                format!("{done} of {total} runs, {spent} s")
            };
            write!(std::io::stderr(), "{}", if is_terminal { format!("{line:40}\r") } else { line + "\n" }).ok();
        }
        if is_terminal {
            write!(std::io::stderr(), "{:40}\r", "").ok();
        }
    };
    std::thread::scope(|scope| {
        scope.spawn(report);
        let _until_done = finished;
        work(crew).map_err(Failure::Message)
    })
}

/// Lines up rows of cells, the first column to the left and the rest to the right.
fn columns(rows: &[Vec<String>]) -> String {
    let width =
        |at: usize| rows.iter().filter_map(|row| row.get(at)).map(|cell| cell.chars().count()).max().unwrap_or(0);
    let pad = |(at, cell): (usize, &String)| match at {
        0 => format!("{cell:<0$}", width(at)),
        _ => format!("{cell:>0$}", width(at)),
    };
    let line = |row: &Vec<String>| row.iter().enumerate().map(pad).collect::<Vec<_>>().join("  ").trim_end().to_owned();
    rows.iter().map(line).collect::<Vec<_>>().join("\n")
}
