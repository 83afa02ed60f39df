use tropism_sandbox::{Error, Sandbox};

use crate::support::*;

fn each(count: usize, entry: impl Fn(usize) -> String) -> String {
    (0..count).map(entry).collect::<Vec<_>>().join(", ")
}

fn obstacles(count: usize) -> String {
    format!("obstacles: {{ {} }}", each(count, |at| format!(r#""o{at}": (at: ({at}, 5), radius: 1)"#)))
}

#[test]
fn past_a_limit_the_refusal_is_short_and_names_it() {
    let (long, route) = ("x".repeat(50_000), each(1024, |at| format!("({at}, 0)")));
    let follows = r#"Follow("r"), "#.repeat(5);
    for (sections, expected) in [
        (format!("walls: {{ {} }}", each(98, |at| format!(r#""w{at}": (through: [{route}])"#))), "obstacles in all"),
        (format!(r#"routes: {{ "r": [{route}] }}, kinds: {{ "a": (script: [{follows}]) }}"#), "at most 4096 steps"),
        (format!(r#"kinds: {{ "a": (tags: "{long}") }}"#), "at most 256 characters"),
        (format!(r#"kinds: {{ "a": (behaviour: "{long}") }}"#), "does not exist"),
        (format!(r#"kinds: {{ "a": {long}(1, 2) }}"#), "expected the settings of a kind"),
    ] {
        let refusal = load(&sections, &[]).unwrap_err().to_string();
        assert!(refusal.contains(expected) && refusal.len() < 2000, "{refusal}");
    }
}

#[test]
fn obstacle_bodies_beyond_the_limit_do_not_hide_the_walls_from_bots() {
    let bodies = r#"kinds: { "rock": (obstacle: true) }, spawns: { "rocks": (kind: "rock", count: 10009) }"#;
    let mut sandbox = start(&format!("{}, {bodies}", obstacles(1020)));
    run(&mut sandbox, 1);
    let level = sandbox.world().level();
    assert_eq!((level.walls.len(), level.named.len()), (1020, 10_000));
}

#[test]
fn a_behaviour_that_comes_and_goes_is_added_once() {
    let [with, without] =
        ["\"seeker.ron\"", "None"].map(|behaviour| arena(&format!(r#"kinds: {{ "a": (behaviour: {behaviour}) }}"#)));
    let mut sandbox = Sandbox::new(&with, 1);
    [&without, &with, &without, &with].into_iter().for_each(|arena| sandbox.reload_arena(arena));
    assert_eq!(sandbox.world().behaviours().count(), 1);
}

#[test]
fn a_save_that_contradicts_itself_is_refused_though_its_checksum_holds() {
    let mut sandbox = start("");
    sandbox.world_mut().step(1.0).unwrap();
    assert_eq!(Sandbox::restore(sandbox.arena(), &sandbox.save()).err(), Some(Error::DamagedSave));
}
