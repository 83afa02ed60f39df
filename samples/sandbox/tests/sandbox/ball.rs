use tropism_sandbox::Sandbox;

use crate::support::*;

/// The player has picked the ball up at `place`. A mate and an opponent stand still.
fn pitch(place: &str) -> Sandbox {
    let mut sandbox = start(&format!(
        r#"
        bounds: Box(size: (1200, 700)),
        kinds: {{
            "goal": (radius: 90),
            "bumper": (radius: 30, obstacle: true),
            "athlete": (radius: 16, attributes: {{ "has_ball": 0, "can_tackle": 1, "stunned": 0, "human": 0 }}),
            "you": (like: "athlete", team: 1),
            "mate": (like: "athlete", team: 1),
            "rival": (like: "athlete", team: 2, script: Do("tackle")),
            "ball": (radius: 8, drag: 0.5, bounces: true),
        }},
        spawns: {{
            "left": (kind: "goal", team: 1, at: (0, 350)),
            "right": (kind: "goal", team: 2, at: (1200, 350)),
            "bumper": (kind: "bumper", at: (600, 100)),
            "you": (kind: "you", at: {place}, facing: (1, 0)),
            "mate": (kind: "mate", at: (900, 600), attributes: {{ "human": 1 }}),
            "rival": (kind: "rival", at: (600, 350)),
            "ball": (kind: "ball", at: {place}),
        }},
        player: (kind: "you", controls: {{
            "Pass": (key: "MouseLeft", action: "pass"),
            "Shoot": (key: "MouseRight", action: "shoot"),
        }}),
        ball: (kind: "ball", players: "athlete", goals: "goal", kick_off: 0.5)"#
    ));
    run(&mut sandbox, 31);
    assert_eq!(value(&sandbox, "you", "has_ball"), 1.0);
    sandbox
}

fn throw(place: &str, action: &str, aim: [f32; 2]) -> Sandbox {
    let mut sandbox = pitch(place);
    press(&mut sandbox, action, Some(aim));
    assert_eq!((value(&sandbox, "you", "has_ball"), one(&sandbox, "ball").team()), (0.0, 0));
    run(&mut sandbox, 60);
    sandbox
}

#[test]
fn a_pass_is_caught_by_a_mate_or_cut_out_by_an_opponent() {
    let sandbox = throw("(900, 350)", "pass", [900.0, 600.0]);
    assert_eq!(value(&sandbox, "mate", "has_ball"), 1.0);
    assert_eq!(["passes_completed", "passes_to_humans"].map(|name| sandbox.stats().counter(name)), [1.0; 2]);

    let sandbox = throw("(900, 350)", "pass", [0.0, 350.0]);
    assert_eq!((one(&sandbox, "ball").team(), sandbox.stats().counter("passes_intercepted")), (2, 1.0));
}

#[test]
fn shots_score_directly_and_off_a_wall_but_not_wide() {
    let goals = |sandbox: &Sandbox| ["goals", "goals_off_wall"].map(|name| sandbox.stats().counter(name));
    let direct = throw("(900, 350)", "shoot", [1200.0, 400.0]);
    assert_eq!((goals(&direct), direct.stats().score[&1]), ([1.0, 0.0], 1.0));
    assert_eq!(value(&direct, "rival", "has_ball"), 1.0, "the side that conceded kicks off");
    assert_eq!(goals(&throw("(1000, 100)", "shoot", [1200.0, -334.0])), [1.0, 1.0]);
    assert_eq!(goals(&throw("(900, 350)", "shoot", [1200.0, 200.0])), [0.0, 0.0]);
}

#[test]
fn the_ball_comes_back_off_a_bumper() {
    let sandbox = throw("(800, 100)", "pass", [0.0, 100.0]);
    assert_eq!(value(&sandbox, "you", "has_ball"), 1.0);
}

#[test]
fn a_tackle_takes_the_ball_and_stuns() {
    let mut sandbox = pitch("(700, 350)");
    hold(&mut sandbox, &walking([-1.0, 0.0]), 40);
    assert_eq!(["has_ball", "can_tackle"].map(|name| value(&sandbox, "rival", name)), [1.0, 0.0]);
    assert_eq!((value(&sandbox, "you", "stunned"), one(&sandbox, "you").velocity()), (1.0, [0.0, 0.0]));
    press(&mut sandbox, "shoot", None);
    assert_eq!(sandbox.stats().counter("shots"), 0.0);
}

#[test]
fn a_ball_that_goes_nowhere_is_freed() {
    let mut sandbox = pitch("(100, 650)");
    run(&mut sandbox, 380);
    assert_eq!((value(&sandbox, "you", "has_ball"), sandbox.stats().counter("ball_unstuck")), (0.0, 1.0));

    let mut sandbox = throw("(100, 650)", "pass", [1200.0, 690.0]);
    run(&mut sandbox, 780);
    assert_eq!(sandbox.stats().counter("ball_unstuck"), 1.0);
    assert!(at(one(&sandbox, "ball")).x < 130.0, "it should be back where it started");
}
