//! The sample games behave as described, over whole seeded runs.

use std::collections::BTreeMap;

use glam::Vec2;
use tropism::Bounds;
use tropism_sandbox::{Arena, BehaviourStats, Sandbox, Stats};

use crate::support::*;

const MINUTE: u32 = 3600;

fn stats_after(arena: &Arena, seed: u64, ticks: u32) -> Stats {
    let mut sandbox = Sandbox::new(arena, seed);
    run(&mut sandbox, ticks);
    sandbox.stats()
}

#[test]
fn the_samples_load_without_warnings() {
    for name in SAMPLES {
        let arena = sample(name);
        assert!(arena.warnings().is_empty(), "{}", arena.warnings());
        assert!(!arena.doc().is_empty() && arena.has_player(), "{name}");
        assert_eq!(Sandbox::new(&arena, 1).watched().map(|body| body.kind()), arena.watch(), "{name}");
    }
}

#[test]
fn mass_personalities_live_up_to_their_names() {
    let mut sandbox = Sandbox::new(&sample("mass"), 1);
    let (mut heaviest, mut pace) = (0.0, BTreeMap::new());
    for _ in 0..240 {
        run(&mut sandbox, 60);
        for cell in all(&sandbox, "cell").filter(|cell| cell.buffs().count() == 0) {
            let (mass, speed) = (cell.size().unwrap(), Vec2::from(cell.velocity()).length());
            heaviest = if mass > heaviest { mass } else { heaviest };
            let (sum, count) = pace.entry(mass > 100.0).or_insert((0.0, 0.0));
            (*sum, *count) = (*sum + speed, *count + 1.0);
        }
    }
    let stats = sandbox.stats();
    let [light, heavy] = [false, true].map(|is_heavy| pace[&is_heavy].0 / pace[&is_heavy].1);
    assert!(heavy < 0.85 * light, "heavy cells go at {heavy} and light ones at {light}");
    assert!((150.0..2000.0).contains(&heaviest), "the heaviest was {heaviest}");
    assert!(stats.effects["haste"] > 5 && stats.effects["bulk"] > 5);
    let total = |of: fn(&BehaviourStats) -> u64| stats.behaviours.values().map(of).sum::<u64>();
    assert_eq!(total(|stats| stats.kills), total(|stats| stats.deaths), "a pellet is not a kill");
    let lives = ["coward", "hunter"].map(|name| stats.behaviours[name].mean_life);
    assert!(lives[0] > 1.2 * lives[1], "cowards should outlive hunters: {lives:?}");
}

/// Shares of a personality's time: in each state, near another fighter, near the edge, and, of its
/// chasing, after the player, after the weakest and after the nearest.
fn survival_profiles() -> BTreeMap<String, [f32; 9]> {
    let mut counts: BTreeMap<String, [f32; 9]> = BTreeMap::new();
    let mut sandbox = Sandbox::new(&sample("survival"), 1);
    for _ in 0..8 * MINUTE / 10 {
        run(&mut sandbox, 10);
        let Bounds::Circle { center, radius } = sandbox.bounds() else { panic!("the ring is round") };
        for bot in sandbox.bodies().filter(|body| body.is_bot() && !body.is_player()) {
            let Some(intent) = sandbox.world().intent(bot.id()) else { continue };
            let others = || all(&sandbox, "fighter").filter(|other| other.id() != bot.id());
            let nearest = others().min_by_key(|&other| at(other).distance(at(bot)) as u32);
            let weakest = others().filter_map(|other| other.attribute("hp")).min_by(f32::total_cmp);
            let state = intent.state().unwrap_or_default();
            let target = intent.target("target").entity().and_then(|id| sandbox.body(id)).filter(|_| state == "chase");
            let facts = [
                state == "chase",
                state == "flee",
                state == "powerup",
                state == "wander",
                nearest.is_some_and(|other| at(other).distance(at(bot)) < 60.0),
                at(bot).distance(center.into()) > radius - 50.0,
                target.is_some_and(|target| target.is_player()),
                target.is_some_and(|target| target.attribute("hp") == weakest),
                target.is_some_and(|target| Some(target.id()) == nearest.map(|other| other.id())),
            ];
            let row = counts.entry(bot.kind().to_owned()).or_default();
            row.iter_mut().zip(facts).for_each(|(count, holds)| *count += f32::from(holds));
        }
    }
    let shares =
        |row: [f32; 9]| std::array::from_fn(|at| row[at] / if at < 6 { row[..4].iter().sum() } else { row[0] });
    counts.into_iter().map(|(name, row)| (name, shares(row))).collect()
}

#[test]
fn survival_personalities_differ_measurably() {
    let mut profiles = survival_profiles();
    profiles.remove("tactician");
    let table: String = profiles.iter().map(|(name, row)| format!("\n{name:10} {row:.2?}")).collect();
    assert_eq!(profiles.len(), 8);
    for (name, row) in &profiles {
        for (other, other_row) in profiles.range(..name.clone()) {
            let differ = row.iter().zip(other_row).any(|(a, b)| (a - b).abs() > 0.15);
            assert!(differ, "{name} and {other} are alike:{table}");
        }
    }
    let most = |column: usize| profiles.iter().max_by(|a, b| a.1[column].total_cmp(&b.1[column])).unwrap().0.as_str();
    assert_eq!([2, 5, 6, 7].map(most), ["scavenger", "camper", "hunter", "assassin"], "{table}");
}

#[test]
fn survival_rounds_end_and_every_ability_is_used() {
    for name in SAMPLES.into_iter().filter(|name| name.starts_with("survival")) {
        let stats = stats_after(&sample(name), 1, 3 * MINUTE / 2);
        assert!(stats.counter("rounds_finished") >= 1.0, "{name}");
        for effect in ["auto_attack", "shockwave", "teleport", "heal", "shadow_clone", "medkit"] {
            assert!(stats.effects.contains_key(effect), "no {effect} in {name}");
        }
    }
}

#[test]
fn the_survival_variants_change_size_speed_and_the_ring() {
    // The berserker's radius, its median speed in the first second, and the ring's radius after ten.
    let measure = |name: &str| {
        let (mut sandbox, mut speeds) = (Sandbox::new(&sample(name), 1), Vec::new());
        let radius = one(&sandbox, "berserker").radius();
        for _ in 0..60 {
            run(&mut sandbox, 1);
            speeds.push(Vec2::from(one(&sandbox, "berserker").velocity()).length());
        }
        speeds.sort_by(f32::total_cmp);
        run(&mut sandbox, 540);
        let Bounds::Circle { radius: ring, .. } = sandbox.bounds() else { panic!("the ring is round") };
        (radius, speeds[30], ring)
    };
    let (radius, speed, ring) = measure("survival");
    assert_eq!(measure("survival_giants").0, 2.0 * radius);
    assert!(measure("survival_fast").1 > 1.7 * speed);
    assert!(measure("survival_shrink").2 < 0.7 * ring);
}

#[test]
fn the_survival_player_can_see_its_surge() {
    let arena = variant("survival", r#"kinds: { "you": (attributes: { "surge": 40 }) }"#);
    assert_eq!(Sandbox::new(&arena, 1).hud(), ["Round 1, 0:00", "Your surge: 40 of 100"]);
}

#[test]
fn the_boss_is_the_first_enemy_with_its_usual_behaviour() {
    let sandbox = Sandbox::new(&sample("survival_boss"), 1);
    let boss = sandbox.body(1).unwrap();
    assert_eq!((boss.kind(), boss.attribute("hp"), boss.attribute("damage")), ("berserker", Some(500.0), Some(20.0)));
    assert_eq!(value(&sandbox, "guardian", "hp"), 100.0);
}

#[test]
fn the_dodge_bot_far_outlives_a_pure_wanderer() {
    let life = |params: &str| {
        let sections = format!(
            r#"kinds: {{ "survivor": (params: {{ {params} }}) }},
            spawns: {{ "herd": Remove, "loners": (kind: "survivor", count: 8) }}"#
        );
        stats_after(&variant("dodge", &sections), 1, 4 * MINUTE).behaviours["survivor"].mean_life
    };
    let (dodger, wanderer) = (life(""), life(r#""flee_range": 0"#));
    assert!(dodger > 3.0 * wanderer, "{dodger} s against {wanderer} s");
}

#[test]
fn the_prophet_is_caught_far_less_often_than_the_other_loners() {
    let arena = variant("dodge", r#"spawns: { "herd": Remove, "loners": (count: 45) }"#);
    let stats = stats_after(&arena, 1, 3 * MINUTE);
    let [survivor, wary, prophet] = ["survivor", "wary", "prophet"].map(|name| stats.behaviours[name].deaths);
    assert!(3 * prophet < survivor.min(wary), "{prophet} deaths against {survivor} and {wary}");
}

/// Eight robots set off together after the player. Returns the mean gap to the nearest other robot,
/// and the mean number of the eight compass sectors around the player that hold a robot near it.
fn pack_shape(separation: Option<f32>) -> (f32, f32) {
    let sections = r#"
        collision: Remove,
        effects: { "auto_fire": Remove, "maul": Remove },
        kinds: { "you": (script: [GoTo(560, 350), Wait(2), GoTo(440, 350), Wait(2)]) },
        spawns: { "pack": (kind: "robot", count: 8, at: Near(point: (100, 350), within: 60)) }"#;
    let mut sandbox = Sandbox::new(&variant("robots", sections), 1);
    if let Some(weight) = separation {
        sandbox.set_param("separation_weight", weight).unwrap();
    }
    run(&mut sandbox, 600);
    let (mut gaps, mut sides) = (0.0, 0.0);
    for _ in 0..100 {
        run(&mut sandbox, 7);
        let offsets: Vec<Vec2> = all(&sandbox, "robot").map(|robot| at(robot) - at(one(&sandbox, "you"))).collect();
        for (index, offset) in offsets.iter().enumerate() {
            let others = offsets.iter().enumerate().filter(|&(other, _)| other != index);
            gaps += others.map(|(_, other)| other.distance(*offset)).min_by(f32::total_cmp).unwrap() / 800.0;
        }
        let sector = |offset: &Vec2| (offset.x > 0.0, offset.y > 0.0, offset.x.abs() > offset.y.abs());
        let near = offsets.iter().filter(|offset| (26.0..150.0).contains(&offset.length()));
        sides += near.map(sector).collect::<std::collections::BTreeSet<_>>().len() as f32 / 100.0;
    }
    (gaps, sides)
}

#[test]
fn robots_surround_with_separation_and_merge_without() {
    let ((gap, sides), (merged_gap, merged_sides)) = (pack_shape(None), pack_shape(Some(0.0)));
    let figures = format!("gap {gap} and {sides} sides, against {merged_gap} and {merged_sides}");
    assert!(gap > 25.0 && merged_gap < 10.0, "{figures}");
    assert!(sides > 3.5 && sides > 2.0 * merged_sides, "{figures}");
}

#[test]
fn robot_waves_grow_to_ten_and_the_grid_keeps_checks_few() {
    let mut sandbox = Sandbox::new(&sample("robots"), 1);
    let (mut biggest, mut checks, mut ticks) = (0, 0.0, 0.0);
    for _ in 0..4 * MINUTE {
        let (chasers, before) = (all(&sandbox, "chaser").count(), sandbox.stats().counter("collision_checks"));
        run(&mut sandbox, 1);
        biggest = biggest.max(chasers);
        if chasers == 10 {
            (checks, ticks) = (checks + sandbox.stats().counter("collision_checks") - before, ticks + 1.0);
        }
    }
    assert_eq!(biggest, 10);
    assert!(checks > 0.0 && checks / ticks <= 15.0, "{} checks a tick at ten chasers", checks / ticks);
}
