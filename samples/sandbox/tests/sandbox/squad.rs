//! The squad's teamwork, over whole seeded runs.

use std::collections::{BTreeMap, BTreeSet};

use glam::Vec2;
use tropism::Value;
use tropism_sandbox::{Arena, BodyView, Sandbox};

use crate::support::*;

const ATTACK: [&str; 3] = ["attack.wind_up", "attack.strike", "attack.recover"];

fn in_states<'a>(sandbox: &'a Sandbox, states: &'a [&str]) -> impl Iterator<Item = BodyView<'a>> {
    all(sandbox, "soldier").filter(|soldier| states.contains(&state(sandbox, soldier.id())))
}

fn holders(sandbox: &Sandbox, claim: &str) -> BTreeSet<u64> {
    sandbox.world().claims().iter().filter(|held| held.name == claim).map(|held| held.holder).collect()
}

/// Eight soldiers in reach of a player who stands still, all deciding on every tick.
fn ambush(effects: &str) -> Arena {
    let sections = format!(
        r#"kinds: {{ "soldier": (params: {{ "think_time": 0, "caution": 0 }}), "you": (script: [Wait(60)]) }},
        spawns: {{ "squad": (count: 8, at: Near(point: (600, 400), within: 200), clear_of: (by: 80), respawn: 60) }},
        effects: {{ "auto_fire": Remove, "charge_lands": Remove, {effects} }}"#
    );
    variant("squad", &sections)
}

/// Calls `check` after each tick of 40 s of the sample, for each seed.
fn watch(mut check: impl FnMut(&Sandbox)) {
    let arena = sample("squad");
    for seed in seeds(2) {
        let mut sandbox = Sandbox::new(&arena, seed);
        for _ in 0..2400 {
            run(&mut sandbox, 1);
            assert_eq!(sandbox.world().notices(), [], "{}", moment(&sandbox));
            check(&sandbox);
        }
    }
}

#[test]
fn never_more_than_two_attack() {
    let mut ticks_with = [0; 3];
    watch(|sandbox| {
        let attackers = in_states(sandbox, &ATTACK).count();
        assert!(attackers <= 2, "{attackers} attack at {}", moment(sandbox));
        ticks_with[attackers] += 1;
    });
    assert!(ticks_with[2] > ticks_with[0], "the squad should keep the pressure on: {ticks_with:?}");
}

#[test]
fn when_all_decide_on_one_tick_the_limit_holds_and_everyone_gets_a_turn() {
    let arena = ambush("");
    for (seed, limit) in seeds(2).flat_map(|seed| [(seed, 2), (seed, 3)]) {
        let (mut sandbox, mut attacked) = (Sandbox::new(&arena, seed), BTreeSet::new());
        sandbox.set_param("attackers", limit as f32).unwrap();
        run(&mut sandbox, 2);
        assert_eq!(in_states(&sandbox, &ATTACK).count(), limit, "{}", moment(&sandbox));
        for _ in 0..900 {
            run(&mut sandbox, 1);
            assert!(in_states(&sandbox, &ATTACK).count() <= limit, "{}", moment(&sandbox));
            attacked.extend(in_states(&sandbox, &ATTACK).map(|soldier| soldier.id()));
        }
        assert_eq!(attacked.len(), 8, "{}", moment(&sandbox));
    }
}

#[test]
fn a_claim_is_freed_when_its_holder_dies() {
    let arena = ambush(r#""trip": (by: "soldier", on: Action("charge"), do: Destroy)"#);
    for seed in seeds(3) {
        let mut sandbox = Sandbox::new(&arena, seed);
        run(&mut sandbox, 2);
        let doomed = holders(&sandbox, "attack");
        while doomed.iter().any(|&id| sandbox.body(id).is_some()) {
            assert_eq!(holders(&sandbox, "attack"), doomed);
            run(&mut sandbox, 1);
        }
        assert!(holders(&sandbox, "attack").is_empty());
        run(&mut sandbox, 3);
        assert_eq!(in_states(&sandbox, &["attack.wind_up"]).count(), 2, "{}", moment(&sandbox));
    }
}

#[test]
fn a_stun_interrupts_each_part_of_an_attack_and_frees_the_turn() {
    let arena = ambush(
        r#""stun": (do: Buff(who: Everyone(of: "soldier", within: 900), name: "out", lasts: 1, set: { "stunned": 1 }))"#,
    );
    for (seed, (part, ticks)) in
        seeds(2).flat_map(|seed| ATTACK.into_iter().zip([20, 55, 95]).map(move |at| (seed, at)))
    {
        let mut sandbox = Sandbox::new(&arena, seed);
        run(&mut sandbox, ticks);
        let attackers = holders(&sandbox, "attack");
        assert_eq!(attackers.iter().map(|&id| state(&sandbox, id)).collect::<Vec<_>>(), [part; 2]);
        press(&mut sandbox, "stun", None);
        run(&mut sandbox, 1);
        assert!(attackers.iter().all(|&id| state(&sandbox, id) == "stunned"), "{}", moment(&sandbox));
        assert!(holders(&sandbox, "attack").is_empty());
        run(&mut sandbox, 65);
        let next = holders(&sandbox, "attack");
        assert!(next.len() == 2 && next.is_disjoint(&attackers), "the attack must not resume: {}", moment(&sandbox));
    }
}

#[test]
fn an_attack_is_wind_up_then_a_straight_charge_then_recovery() {
    let (mut before, mut recoveries) = (BTreeMap::new(), 0);
    watch(|sandbox| {
        for soldier in all(sandbox, "soldier") {
            let now = state(sandbox, soldier.id()).to_owned();
            let velocity = sandbox.world().intent(soldier.id()).unwrap().velocity();
            let Some((was, old_velocity)) = before.insert((sandbox.seed(), soldier.id()), (now.clone(), velocity))
            else {
                continue;
            };
            let is_cut_short = now == "stunned" || now == "idle" || sandbox.player().is_none();
            match (was.as_str(), now.as_str()) {
                ("attack.strike", "attack.strike") => {
                    assert!(Vec2::from(velocity).distance(old_velocity.into()) < 0.01)
                }
                ("attack.strike", "attack.recover") => recoveries += 1,
                ("attack.wind_up", "attack.wind_up" | "attack.strike") | ("attack.recover", "attack.recover") => {}
                (_, "attack.strike" | "attack.recover") => panic!("{was} led to {now} at {}", moment(sandbox)),
                ("attack.wind_up" | "attack.strike", _) => {
                    assert!(is_cut_short, "{was} led to {now} at {}", moment(sandbox))
                }
                _ => {}
            }
        }
    });
    assert!(recoveries > 20, "{recoveries}");
}

#[test]
fn cover_goes_one_to_a_spot_and_breaks_the_line_of_sight() {
    let (mut sheltered, mut hidden) = (0, 0);
    watch(|sandbox| {
        let (claims, mut taken) = (sandbox.world().claims(), BTreeSet::new());
        for soldier in in_states(sandbox, &["take_cover"]) {
            let claim = claims.iter().find(|claim| claim.holder == soldier.id()).expect("a claim");
            let Value::Entity(cover) = claim.subject else { panic!("{claim:?}") };
            assert!(taken.insert(cover), "two share a spot at {}", moment(sandbox));
            let cover = sandbox.body(cover).unwrap();
            if let Some(player) = sandbox.player().filter(|_| Vec2::from(soldier.velocity()).length() < 10.0) {
                let is_there = at(soldier).distance(at(cover)) < 80.0;
                sheltered += u32::from(is_there);
                hidden += u32::from(is_there && line_distance(at(cover), at(player), at(soldier)) < cover.radius());
            }
        }
    });
    assert!(sheltered > 600 && hidden as f32 > 0.95 * sheltered as f32, "hidden for {hidden} of {sheltered} ticks");
}

#[test]
fn those_who_wait_circle_while_facing_the_player() {
    let mut sandbox = Sandbox::new(&ambush(""), 1);
    sandbox.set_param("attackers", 0.0).unwrap();
    run(&mut sandbox, 240);
    let (mut strafing, mut samples) = (0.0, 0.0);
    for _ in 0..60 {
        run(&mut sandbox, 10);
        for soldier in in_states(&sandbox, &["circle"]) {
            let inward = at(one(&sandbox, "you")) - at(soldier);
            assert!((150.0..260.0).contains(&inward.length()), "{inward}");
            assert!(inward.normalize().dot(soldier.facing().into()) > 0.99);
            strafing += inward.normalize().perp_dot(soldier.velocity().into()).abs();
            samples += 1.0;
        }
    }
    assert!(samples > 400.0 && strafing / samples > 50.0, "{} sideways, over {samples} samples", strafing / samples);
}
