//! The Ball sample over whole matches.

use tropism_sandbox::{Arena, BodyView, PlayerInput, Sandbox};

use crate::support::*;

const MINUTE: u32 = 3600;

/// `you` holds further settings of the kind that a person can take over.
fn fixture(blue: &str, orange: &str, you: &str) -> Arena {
    let side = |level| format!("(behaviour: \"behaviours/ball/{level}.ron\")");
    variant("ball", &format!(r#"kinds: {{ "blue": {}, "orange": {}, "you": ({you}) }}"#, side(blue), side(orange)))
}

fn holder(sandbox: &Sandbox) -> Option<BodyView<'_>> {
    all(sandbox, "athlete").find(|athlete| athlete.attribute("has_ball") == Some(1.0))
}

/// Plays one match for each seed, and shows every tick to `watch`.
fn play(arena: &Arena, seeds: u64, ticks: u32, mut watch: impl FnMut(&Sandbox)) -> Vec<Sandbox> {
    let play_one = |seed| {
        let mut sandbox = Sandbox::new(arena, seed);
        for _ in 0..ticks {
            sandbox.step(&PlayerInput::default());
            assert_eq!(sandbox.world().notices(), [], "seed {seed}, tick {}", sandbox.tick());
            watch(&sandbox);
        }
        sandbox
    };
    (1..=seeds).map(play_one).collect()
}

fn total(matches: &[Sandbox], counter: &str) -> f64 {
    matches.iter().map(|sandbox| sandbox.stats().counter(counter)).sum()
}

#[test]
fn it_plays_like_a_team_sport() {
    let (mut longest_spell, mut spell, mut last) = (0, 0, None);
    let matches = play(&sample("ball"), 3, 2 * MINUTE, |sandbox| {
        let now = holder(sandbox).map(|holder| holder.id());
        spell = if now == last { spell + 1 } else { 0 };
        (longest_spell, last) = (longest_spell.max(spell), now);
    });
    let count = |counter| total(&matches, counter);
    for sandbox in &matches {
        let stats = sandbox.stats();
        assert!(stats.counter("goals") >= 2.0, "{stats:?}");
        assert!(stats.counter("passes") > 2.0 * stats.counter("shots"), "{stats:?}");
        assert!(stats.counter("tackles") > 0.0 && stats.effects["dodge"] > 0, "{stats:?}");
    }
    assert!(count("goals_off_wall") > 0.0 && count("goals_off_wall") < count("goals") / 2.0);
    assert!(count("passes_completed") > 0.7 * count("passes"));
    assert!(count("own_goals") < 0.1 * count("goals"));
    assert_eq!(count("ball_unstuck"), 0.0, "the referee had to free the ball");
    assert!(longest_spell < 600, "the ball stayed loose, or with one player, for {longest_spell} ticks");
}

#[test]
fn states_change_on_the_tick_that_ownership_does() {
    // Bots decide at the start of a step, on what the step before left.
    let mut before: Option<(u64, u16)> = None;
    let mut seen = std::collections::BTreeSet::new();
    play(&sample("ball"), 1, MINUTE / 2, |sandbox| {
        for athlete in all(sandbox, "athlete") {
            let expected = match before {
                None => "loose_ball",
                Some((id, _)) if id == athlete.id() => "have_ball",
                Some((_, team)) if team == athlete.team() => "mate_has_ball",
                Some(_) => "enemy_has_ball",
            };
            assert_eq!(sandbox.world().intent(athlete.id()).and_then(|intent| intent.state()), Some(expected));
            seen.insert(expected);
        }
        before = holder(sandbox).map(|holder| (holder.id(), holder.team()));
    });
    assert_eq!(seen.len(), 4);
}

/// Of the passes that the two blue bots complete, the share that goes to the third player. That one
/// is marked `human` but played by a bot, so that it is as easy to find as the others.
fn share_of_passes_to_the_human(level: &str) -> f64 {
    let (mut passer, mut completed, mut to_human, mut to_bot) = (None, 0.0, 0.0, 0.0);
    play(&fixture(level, level, r#"attributes: { "human": 1 }"#), 12, 2 * MINUTE, |sandbox| {
        let Some(holder) = holder(sandbox) else { return };
        let so_far = sandbox.stats().counter("passes_completed");
        if so_far > completed && passer == Some(true) {
            *(if holder.kind() == "you" { &mut to_human } else { &mut to_bot }) += 1.0;
        }
        (passer, completed) = (Some(holder.kind() == "blue"), so_far);
    });
    assert!(to_human + to_bot >= 120.0, "too few passes to judge by: {to_human} and {to_bot}");
    to_human / (to_human + to_bot)
}

#[test]
fn a_human_is_favoured_as_receiver_except_on_hard() {
    let [normal, hard] = ["normal", "hard"].map(share_of_passes_to_the_human);
    assert!(normal > 0.65, "normal {normal}");
    assert!((0.35..0.65).contains(&hard), "hard {hard}");
}

#[test]
fn hard_beats_easy_from_either_end() {
    for (blue, orange, winner, loser) in [("hard", "easy", 1, 2), ("easy", "hard", 2, 1)] {
        for sandbox in play(&fixture(blue, orange, ""), 1, MINUTE, |_| {}) {
            let score = sandbox.stats().score;
            assert!(score[&winner] > score[&loser], "{blue} against {orange}: {score:?}");
        }
    }
}

#[test]
fn a_person_who_joins_is_passed_to_and_can_pass_back() {
    let mut sandbox = Sandbox::new(&sample("ball"), 1);
    while sandbox.stats().counter("passes_to_humans") == 0.0 {
        assert!(sandbox.tick() < u64::from(MINUTE), "nobody passed to the person");
        let to_the_wing = glam::Vec2::new(650.0, 620.0) - at(one(&sandbox, "you"));
        hold(&mut sandbox, &walking((to_the_wing / 20.0).into()), 1);
    }
    assert_eq!(["human", "has_ball"].map(|name| value(&sandbox, "you", name)), [1.0; 2]);
    let (passes, mate) = (sandbox.stats().counter("passes"), at(one(&sandbox, "blue")));
    press(&mut sandbox, "pass", Some(mate.into()));
    assert_eq!((sandbox.stats().counter("passes"), value(&sandbox, "you", "has_ball")), (passes + 1.0, 0.0));
}
