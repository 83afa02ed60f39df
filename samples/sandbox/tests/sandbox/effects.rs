use tropism_sandbox::{FlashShape, Sandbox};

use crate::support::*;

/// A hero with one key, and dummies near, far and behind it.
fn duel(effects: &str) -> Sandbox {
    start(&format!(
        r#"
        kinds: {{
            "hero": (attributes: {{ "hp": 50, "max_hp": 100, "mana": 10, "stunned": 0 }}),
            "dummy": (radius: 10, attributes: {{ "hp": 30 }}),
            "near": (like: "dummy"), "far": (like: "dummy"), "behind": (like: "dummy"),
        }},
        spawns: {{
            "hero": (kind: "hero", at: (400, 400), facing: (1, 0)),
            "dummies": (kind: ["near", "far", "behind"], at: [(440, 400), (600, 400), (350, 400)]),
        }},
        player: (kind: "hero", controls: {{ "Cast": (key: "J", action: "cast") }}),
        effects: {{ {effects} }}"#
    ))
}

fn cast(steps: &str) -> Sandbox {
    let mut sandbox = duel(&format!(r#""cast": (by: "hero", on: Action("cast"), do: [{steps}])"#));
    press(&mut sandbox, "cast", None);
    sandbox
}

fn dummy_hp(sandbox: &Sandbox) -> [f32; 3] {
    ["near", "far", "behind"].map(|dummy| value(sandbox, dummy, "hp"))
}

#[test]
fn damage_reaches_whom_it_is_told_to() {
    let damage = |who: &str| dummy_hp(&cast(&format!("Damage(who: {who}, amount: 20)")));
    assert_eq!(damage(r#"Everyone(of: "dummy", within: 60)"#), [10.0, 30.0, 10.0]);
    assert_eq!(damage(r#"Everyone(of: "dummy", within: 300, arc: 90)"#), [10.0, 10.0, 30.0]);
    assert_eq!(damage(r#"Nearest(of: "dummy", within: 300)"#), [10.0, 30.0, 30.0]);
    assert_eq!(damage(r#"Everyone(of: "dummy", within: 300, side: Friends)"#), [30.0; 3]);
    let falloff = cast(r#"Damage(who: Everyone(of: "dummy", within: 60), amount: "60 - distance")"#);
    assert_eq!(dummy_hp(&falloff), [10.0, 30.0, 20.0]);
}

#[test]
fn formulas_follow_the_usual_precedence() {
    for (formula, expected) in [
        ("1 + 2 * 3 - -4", 11.0),
        ("(1 + 2) * 3 / 2", 4.5),
        ("10 - 3 - 2", 5.0),
        ("1 < 2 and not 3 == 4 or false", 1.0),
        ("min(self.hp, 7) + max(1, pow(2, 3)) + floor(sqrt(10))", 18.0),
        ("count('dummy') + wave + round", 5.0),
        ("1 / 0 + target.hp", 0.0),
    ] {
        assert_eq!(
            value(&cast(&format!(r#"Set(attribute: "mana", to: "{formula}")"#)), "hero", "mana"),
            expected,
            "{formula}"
        );
    }
}

#[test]
fn a_change_stops_at_the_maximum_and_a_buff_wears_off() {
    let mut sandbox = cast(r#"Change(attribute: "hp", by: 80), Buff(name: "focus", lasts: 0.5, times: { "mana": 3 })"#);
    assert_eq!(value(&sandbox, "hero", "hp"), 100.0);
    run(&mut sandbox, 29);
    assert_eq!(value(&sandbox, "hero", "mana"), 30.0);
    run(&mut sandbox, 1);
    assert_eq!(value(&sandbox, "hero", "mana"), 10.0);
}

#[test]
fn pushes_dashes_and_teleports_go_their_distance() {
    let mut sandbox = cast(r#"Push(who: Everyone(of: "dummy", within: 60), distance: 100), Dash(distance: 30)"#);
    run(&mut sandbox, 30);
    assert_near(one(&sandbox, "near"), [540.0, 400.0]);
    assert_near(one(&sandbox, "behind"), [250.0, 400.0]);
    assert_near(one(&sandbox, "hero"), [430.0, 400.0]);
    assert_near(one(&cast("Teleport(to: Ahead(5000))"), "hero"), [1188.0, 400.0]);
}

#[test]
fn costs_cooldowns_and_stuns_each_hold_an_action_back() {
    let casts = |effects: &str| {
        let mut sandbox = duel(effects);
        for _ in 0..30 {
            press(&mut sandbox, "cast", None);
            run(&mut sandbox, 1);
        }
        sandbox.stats().effects.get("cast").copied().unwrap_or(0)
    };
    assert_eq!(casts(r#""cast": (by: "hero", on: Action("cast"))"#), 30);
    assert_eq!(casts(r#""cast": (by: "hero", on: Action("cast"), cost: { "mana": 4 })"#), 2);
    assert_eq!(casts(r#""cast": (by: "hero", on: Action("cast"), cooldown: 0.2)"#), 5);
    assert_eq!(casts(r#""cast": (by: "hero", on: Action("cast"), target: Nearest(of: "far", within: 50))"#), 0);
    assert_eq!(casts(r#""cast": (by: "hero", on: Action("cast"), do: Set(attribute: "stunned", to: 1))"#), 1);
}

#[test]
fn a_refused_action_costs_a_bot_no_cooldown() {
    let eager = r#"Behaviour(actions: { "zap": (when: "true", cooldown: 100) })"#;
    let arena = arena_with(
        r#"
        kinds: { "bot": (behaviour: "eager.ron") },
        spawns: { "bot": (kind: "bot") },
        effects: { "zap": (by: "bot", on: Action("zap"), when: "time > 0.51") }"#,
        &[("eager.ron", eager)],
    );
    let mut sandbox = Sandbox::new(&arena, 1);
    run(&mut sandbox, 120);
    let stats = &sandbox.stats().behaviours["eager"];
    assert_eq!((stats.refused["zap"], stats.actions["zap"]), (30, 1));
}

#[test]
fn timers_thresholds_and_deaths_set_effects_off() {
    let mut sandbox = duel(
        r#"
        "born": (by: "dummy", on: Spawn),
        "poison": (by: "hero", on: Every(0.5), do: Damage(who: Nearest(of: "near", within: 60), amount: 10)),
        "wounded": (by: "dummy", on: Becomes("self.hp < 25")),
        "ouch": (by: "dummy", on: Hurt),
        "scream": (by: "dummy", on: Death, do: Emit(event: "noise", range: 100)),
        "bounty": (by: "hero", on: Kill, do: Score(points: 5))"#,
    );
    run(&mut sandbox, 100);
    let stats = sandbox.stats();
    assert_eq!(["born", "poison", "wounded", "ouch", "scream"].map(|effect| stats.effects[effect]), [3, 3, 1, 3, 1]);
    assert_eq!(stats.score[&0], 5.0);
    assert_eq!(all(&sandbox, "near").count(), 0);
    assert!(
        sandbox.flashes().iter().any(|flash| matches!(&flash.shape, FlashShape::Noise { name, .. } if name == "noise"))
    );
}

#[test]
fn effects_that_feed_on_each_other_are_cut_short() {
    let mut sandbox = duel(
        r#"
        "poke": (by: "hero", on: Spawn, do: Damage(who: Nearest(of: "near", within: 60), amount: 0)),
        "thorns": (by: ["hero", "dummy"], on: Hurt, do: [Damage(amount: 0), Damage(amount: 0)])"#,
    );
    run(&mut sandbox, 2);
    assert_eq!(sandbox.stats().effects["thorns"], 255);

    let mut sandbox = duel(r#""breed": (by: "dummy", on: Always, do: Spawn(kind: "dummy", count: 1000))"#);
    run(&mut sandbox, 3);
    assert!(sandbox.stats().counter("ticks_over_budget") > 0.0);
    assert!(sandbox.bodies().count() < 40_000);
}

/// Survival's player beside a fighter that stands still and strikes on every tick.
fn sparring() -> Sandbox {
    let sections = r#"
        kinds: { "post": (like: "fighter", attributes: { "max_hp": 9000, "damage": 0.01, "attack_every": 0, "attack_range": 900 }) },
        spawns: { "first_enemy": (kind: "post", at: (590, 560)), "you": (at: (560, 560), facing: (0, 1)), "enemies": Remove, "powerups": Remove }"#;
    Sandbox::new(&variant("survival", sections), 1)
}

#[test]
fn the_survival_dodge_avoids_hits_for_seven_ticks() {
    let mut sandbox = sparring();
    press(&mut sandbox, "dodge", None);
    hold(&mut sandbox, &walking([0.0, 0.0]), 20);
    assert_eq!(sandbox.stats().counter("hits_avoided"), 7.0);
}

#[test]
fn the_survival_player_rages_at_a_hundred_surge() {
    let mut sandbox = sparring();
    while sandbox.tick() < 600 && value(&sandbox, "you", "surge") < 100.0 {
        assert_eq!(value(&sandbox, "you", "raging"), 0.0);
        hold(&mut sandbox, &walking([0.0, 0.0]), 1);
    }
    let calm = value(&sandbox, "you", "damage");
    hold(&mut sandbox, &walking([0.0, 0.0]), 1);
    assert_eq!(["raging", "surge", "damage"].map(|name| value(&sandbox, "you", name)), [1.0, 0.0, 2.0 * calm]);
}

#[test]
fn a_combo_needs_its_order_and_its_time() {
    let ambushes = |first, wait, second| {
        let mut sandbox = sparring();
        press(&mut sandbox, first, None);
        hold(&mut sandbox, &walking([0.0, 0.0]), wait);
        press(&mut sandbox, second, None);
        sandbox.stats().effects.contains_key("ambush")
    };
    assert!(ambushes("teleport", 30, "shockwave"));
    assert!(!ambushes("teleport", 70, "shockwave"));
    assert!(!ambushes("shockwave", 30, "teleport"));
}
