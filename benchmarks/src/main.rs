//! Times Tropism beside hand-written code. Contenders take turns on the same inputs at every tick,
//! and their answers are compared, so the ratios hold even on a machine that is not quiet.

mod bundle;
mod crowds;
mod dungeon;
mod flock;
mod flock_limit;
mod grid;
mod guards;
mod heatmap;
#[cfg(feature = "krabmaga")]
mod krab;
mod levels;
mod mass;
mod rollback;
mod scaling;
mod survival;
mod survival_by_hand;
mod timing;

use std::process::ExitCode;

use glam::Vec2;
use tropism::Behaviour;

const BENCHMARKS: [(&str, fn()); 16] = [
    ("flock", flock::run),
    ("mass", mass::run),
    ("survival", survival::run),
    ("dungeon", dungeon::run),
    ("guards", guards::run),
    ("bundle", bundle::run),
    ("heatmap", heatmap::run),
    ("sizes", scaling::sizes),
    ("threads", scaling::threads),
    ("shapes", scaling::shapes),
    ("thinking", scaling::thinking_less_often),
    ("routes", levels::routes),
    ("chase", levels::chase),
    ("loading", levels::loading),
    ("crowds", crowds::run),
    ("rollback", rollback::run),
];

fn main() -> ExitCode {
    let wanted: Vec<String> = std::env::args().skip(1).collect();
    if let Some(unknown) = wanted.iter().find(|name| BENCHMARKS.iter().all(|(known, _)| known != name)) {
        eprintln!(
            "there is no benchmark called `{unknown}`; there are {}",
            BENCHMARKS.map(|(name, _)| name).join(", ")
        );
        return ExitCode::from(2);
    }
    BENCHMARKS
        .iter()
        .filter(|(name, _)| wanted.is_empty() || wanted.iter().any(|one| one == name))
        .for_each(|(_, run)| run());
    ExitCode::SUCCESS
}

fn behaviour(path: &str) -> Behaviour {
    Behaviour::load(format!("{}/../behaviours/{path}.ron", env!("CARGO_MANIFEST_DIR")))
        .unwrap_or_else(|problems| panic!("{problems}"))
}

/// 0 if the behaviour has no such param.
fn param(behaviour: &Behaviour, name: &str) -> f32 {
    behaviour.params().iter().find(|param| param.name == name).map_or(0.0, |param| param.value)
}

fn point_in(random: &mut fastrand::Rng, size: Vec2) -> Vec2 {
    Vec2::new(random.f32(), random.f32()) * size
}

fn direction(random: &mut fastrand::Rng) -> Vec2 {
    Vec2::from_angle(random.f32() * std::f32::consts::TAU)
}

/// The side of a square in which each of `count` has about twelve others within `range`.
fn side_for(count: usize, range: f32) -> f32 {
    (count as f32 * std::f32::consts::PI * range * range / 12.0).sqrt()
}

#[track_caller]
fn assert_same(who: &str, found: Vec2, expected: Vec2) {
    assert!(
        found.distance(expected) <= 0.002 * expected.length().max(1.0),
        "{who} gives {found}, and Tropism {expected}"
    );
}
