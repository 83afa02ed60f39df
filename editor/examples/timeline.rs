//! What the timeline costs: `cargo run --release --example timeline [MINUTES] [PART]`.
//!
//! It drives the workbench as the window does, on one thread. `MINUTES` shortens the ten-minute
//! runs, and the hour in proportion. `PART` is `hour`, `mass`, `survival` or `boids`.

use std::error::Error;
use std::path::Path;
use std::time::Instant;

use tropism_editor::session::{Change, TimeCommand, Timeline};
use tropism_editor::workbench::{Command, Workbench};

const TICKS_A_MINUTE: u64 = 3600;
const SEEKS: usize = 200;
const WHAT_IFS: usize = 9;
const MEGABYTE: f64 = 1e6;

/// Each is a sample, changed so that 100 bots are alive at nearly every tick.
const CROWDS: [(&str, &str); 2] = [
    ("mass", r#"bounds: Box(size: (3600, 2700)), spawns: { "cells": (count: 99, respawn: 0.1) }"#),
    (
        "survival",
        r#"bounds: Circle(radius: 1500), shrink: Remove, rounds: Remove, effects: { "sudden_death": Remove },
           spawns: {
               "first_enemy": (respawn: 0.1, when: Remove),
               "enemies": (count: 98, respawn: 0.1, when: Remove),
               "you": (respawn: 0.1, when: Remove),
           }"#,
    ),
];

fn main() -> Result<(), Box<dyn Error>> {
    rayon::ThreadPoolBuilder::new().num_threads(1).use_current_thread().build_global()?;
    let minutes: u64 = std::env::args().nth(1).map_or(Ok(10), |text| text.parse())?;
    let (arenas, scratch) = (Path::new(env!("CARGO_MANIFEST_DIR")).join("../samples/arenas"), tempfile::tempdir()?);
    let is_wanted = |part: &str| std::env::args().nth(2).is_none_or(|only| only == part);
    if is_wanted("hour") {
        survival(&arenas.join("survival.ron"), &scratch.path().join("survival.trec"), minutes.max(1))?;
    }
    for (name, changes) in CROWDS.into_iter().filter(|(name, _)| is_wanted(name)) {
        let (parent, file) = (arenas.join(name).with_extension("ron"), scratch.path().join(name).with_extension("ron"));
        std::fs::write(&file, format!("Arena(extends: {parent:?}, {changes})"))?;
        crowd(name, &file, minutes.max(1))?;
    }
    let (boid, file) = (arenas.join("../../behaviours/bench/flock.ron"), scratch.path().join("flock.ron"));
    let kinds = format!(r#"{{ "boid": (tags: "boid", radius: 1, behaviour: {boid:?}) }}"#);
    let spawns = r#"{ "boids": (kind: "boid", count: 10000) }"#;
    std::fs::write(&file, format!("Arena(bounds: Box(size: (600, 600)), kinds: {kinds}, spawns: {spawns})"))?;
    if is_wanted("boids") { horde(&file) } else { Ok(()) }
}

fn open(arena: &Path) -> Result<Workbench, Box<dyn Error>> {
    let bench = Workbench::open(Some(arena))?;
    match bench.session.timeline() {
        Some(_) => Ok(bench),
        None => Err(format!("{} does not load: {:?}", arena.display(), bench.documents.library().problems()).into()),
    }
}

fn timeline(bench: &Workbench) -> &Timeline {
    bench.session.timeline().expect("it was there on opening")
}

fn ask(bench: &mut Workbench, command: TimeCommand) {
    bench.apply(Command::Time(command));
}

fn survival(arena: &Path, file: &Path, minutes: u64) -> Result<(), Box<dyn Error>> {
    let mut bench = open(arena)?;
    println!("Survival, with a bot selected and the default {:?}", timeline(&bench).cap());
    for part in 1..=6 {
        bench.run_to(part * minutes * TICKS_A_MINUTE, None)?;
        let (held, kept) = (timeline(&bench).byte_len() as f64 / MEGABYTE, timeline(&bench).ticks().count() as u64);
        let resident = resident_bytes().map_or("unknown".to_owned(), |bytes| format!("{:.1} MB", bytes / MEGABYTE));
        println!(
            "  minute {:3}: holds {:3} minutes in {held:.1} MB; the process has {resident}",
            part * minutes,
            kept / TICKS_A_MINUTE
        );
    }
    let end = timeline(&bench).ticks().end;
    ask(&mut bench, TimeCommand::SetRange(Some(end - minutes * TICKS_A_MINUTE..end)));
    ask(&mut bench, TimeCommand::Save(file.to_owned()));
    bench.finish_work();
    println!("  as a file: {:.2} MB a minute", file.metadata()?.len() as f64 / MEGABYTE / minutes as f64);
    Ok(())
}

fn crowd(name: &str, arena: &Path, minutes: u64) -> Result<(), Box<dyn Error>> {
    let (mut bench, end, mut random) = (open(arena)?, minutes * TICKS_A_MINUTE, fastrand::Rng::with_seed(1));
    bench.run_to(end, None)?;
    let (held, bots) = (timeline(&bench).ticks(), timeline(&bench).scene().world().intents().count());
    println!("{name}, {bots} bots, ticks {held:?} in {:.1} MB", timeline(&bench).byte_len() as f64 / MEGABYTE);

    let seeks = (0..SEEKS).map(|_| timed(|| ask(&mut bench, TimeCommand::Seek(random.u64(held.clone())))));
    report("seek", seeks.collect());

    let behaviours = timeline(&bench).scene().arena().behaviours().to_vec();
    let mut bare_steps = Vec::new();
    let what_ifs = (0..WHAT_IFS).map(|_| {
        let from = random.u64(held.start..end - 600);
        ask(&mut bench, TimeCommand::Seek(from));
        bench.apply(Command::Select(None));
        let mut copy = timeline(&bench).sandbox_at(timeline(&bench).tick()).expect("it is the sandbox");
        bare_steps.push(timed(|| (0..600).for_each(|_| copy.step_in_parallel(&Default::default()))));
        let behaviour = &behaviours[random.usize(..behaviours.len())];
        let param = &behaviour.params()[random.usize(..behaviour.params().len())];
        let (name, value) = (param.name.clone(), Some(param.value * 2.0 + 1.0));
        let spent = timed(|| {
            bench.change(Change::Param { behaviour: behaviour.path().to_owned(), name, value });
            while timeline(&bench).ticks().end < from + 600 {
                bench.work(Instant::now());
            }
        });
        bench.apply(Command::DropWhatIf);
        spent
    });
    report("ten seconds of what-if, with ghosts", what_ifs.collect());
    report("the same ten seconds, only stepped", bare_steps);
    Ok(())
}

/// What always recording adds to each step of a very large game.
fn horde(arena: &Path) -> Result<(), Box<dyn Error>> {
    const TICKS: u32 = 600;
    let mut bench = open(arena)?;
    bench.apply(Command::Select(None));
    let (mut bare, mut spent) = (timeline(&bench).sandbox_at(timeline(&bench).tick())?, [0.0; 2]);
    for _ in 0..TICKS {
        spent[0] += timed(|| bare.step_in_parallel(&Default::default())) / f64::from(TICKS);
        spent[1] += timed(|| bench.apply(Command::StepForward)) / f64::from(TICKS);
    }
    let (held, size) = (timeline(&bench).ticks(), timeline(&bench).byte_len() as f64 / MEGABYTE);
    println!(
        "10,000 boids, ticks {held:?} in {size:.1} MB\n  a step: {:.2} ms bare, {:.2} ms recorded",
        spent[0], spent[1]
    );
    let mut random = fastrand::Rng::with_seed(1);
    report("seek", (0..20).map(|_| timed(|| ask(&mut bench, TimeCommand::Seek(random.u64(held.clone()))))).collect());
    Ok(())
}

/// In milliseconds, without the time that other programs had the core, where the system says.
fn timed(work: impl FnOnce()) -> f64 {
    let (waited, started) = (nanoseconds_waiting(), Instant::now());
    work();
    let lost = nanoseconds_waiting().zip(waited).map_or(0.0, |(now, before)| now - before);
    (started.elapsed().as_secs_f64() * 1e3 - lost / 1e6).max(0.0)
}

/// How long this thread has been ready to run without a core. Only on Linux.
fn nanoseconds_waiting() -> Option<f64> {
    std::fs::read_to_string("/proc/thread-self/schedstat").ok()?.split_whitespace().nth(1)?.parse().ok()
}

fn report(what: &str, mut times: Vec<f64>) {
    times.sort_by(f64::total_cmp);
    println!(
        "  {what}: median {:.1} ms, slowest {:.1} ms, of {}",
        times[times.len() / 2],
        times[times.len() - 1],
        times.len()
    );
}

/// Only on Linux.
fn resident_bytes() -> Option<f64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let kibibytes = status.lines().find_map(|line| line.strip_prefix("VmRSS:"))?.split_whitespace().next()?;
    Some(kibibytes.parse::<f64>().ok()? * 1024.0)
}
