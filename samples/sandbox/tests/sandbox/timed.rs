//! Effects that read an action, take time or give orders.

use tropism_sandbox::Sandbox;

use crate::support::*;

const MAGE: &str = r#"Behaviour(
    reads: { "bored": 0 },
    senses: { "foe": Nearest(tag: "dummy") },
    states: {
        "bored": (when: "self.bored > 0", interrupts: true),
        "cast": (does: "blast", weight: 1, then: { "won": "succeeded(blast)", "lost": true }),
        "won": (until: false),
        "lost": (until: false),
    },
    actions: { "blast": (takes_time: true, with: { "target": "foe", "power": 7, "spot": "(300, 200)" }) },
)"#;

fn duel(blast: &str, other_effects: &str) -> Sandbox {
    let sections = format!(
        r#"kinds: {{
            "mage": (behaviour: "mage.ron", attributes: {{ "bored": 0 }}),
            "dummy": (tags: "dummy", attributes: {{ "hp": 10 }}),
            "scorch": (),
        }},
        spawns: {{ "all": (kind: ["mage", "dummy"], at: [(100, 100), (200, 100)]) }},
        effects: {{
            "blast": (by: "mage", on: Action("blast"), {blast} do: [Damage(amount: "action.power"), Spawn(kind: "scorch", at: Carried("spot"))]),
            {other_effects}
        }}"#
    );
    Sandbox::new(&arena_with(&sections, &[("mage.ron", MAGE)]), 1)
}

fn outcome(sandbox: &Sandbox) -> (&str, f32) {
    (state(sandbox, one(sandbox, "mage").id()), value(sandbox, "dummy", "hp"))
}

#[test]
fn an_effect_takes_its_time_across_a_save_and_reads_the_action() {
    let mut sandbox = duel("takes: 0.5,", "");
    run(&mut sandbox, 30);
    assert_eq!(outcome(&sandbox), ("cast", 10.0));
    let mut sandbox = Sandbox::restore(sandbox.arena(), &sandbox.save()).unwrap();
    run(&mut sandbox, 2);
    assert_eq!(outcome(&sandbox), ("won", 3.0));
    assert_near(one(&sandbox, "scorch"), [300.0, 200.0]);
    let sandbox = Sandbox::restore(sandbox.arena(), &sandbox.save()).unwrap();
    assert_eq!(sandbox.stats().behaviours["mage"].damage_dealt, 7.0);
}

#[test]
fn an_effect_succeeds_at_once_fails_or_is_cancelled() {
    let bore = r#""bore": (by: "mage", on: Every(0.2), do: Set(attribute: "bored", to: 1))"#;
    for (blast, others, expected) in [
        ("", "", ("won", 3.0)),
        (r#"takes: 0.5, fails_when: "time > 0.3","#, "", ("lost", 10.0)),
        (r#"when: false,"#, "", ("lost", 10.0)),
        ("takes: 0.5,", bore, ("bored", 10.0)),
    ] {
        let mut sandbox = duel(blast, others);
        run(&mut sandbox, 60);
        assert_eq!(outcome(&sandbox), expected, "{blast}");
    }
}

#[test]
fn a_click_orders_a_squad_to_the_pointer() {
    let sections = r#"
        kinds: { "you": (team: 1), "soldier": (team: 1, behaviour: "soldier.ron") },
        spawns: { "you": (kind: "you"), "squad": (kind: "soldier", count: 3) },
        player: (kind: "you", controls: { "Send": (key: "MouseRight", action: "send") }),
        effects: { "send": (by: "you", on: Action("send"), do: Order(name: "go", who: Everyone(of: "soldier", within: 2000, side: Friends))) }"#;
    let mut sandbox =
        Sandbox::new(&arena_with(sections, &[("soldier.ron", r#"Behaviour(uses: { "told": "tropism:orders" })"#)]), 1);
    press(&mut sandbox, "send", Some([600.0, 400.0]));
    run(&mut sandbox, 600);
    assert_eq!(
        all(&sandbox, "soldier").filter(|&soldier| at(soldier).distance([600.0, 400.0].into()) < 21.0).count(),
        3
    );
}
