use glam::Vec2;
use tropism::Behaviour;
use tropism_sandbox::Sandbox;

use crate::support::*;

const CHASE: &str = r#"
    kinds: {
        "bait": (tags: "bait"),
        "bot": (behaviour: "seeker.ron", attributes: { "hp": 10, "age": 0 }),
    },
    spawns: { "bait": (kind: "bait", at: (1100, 400)), "bots": (kind: "bot", count: 2, at: (100, 400), facing: (1, 0)) },
    effects: { "age": (by: "bot", on: Always, do: Change(attribute: "age", by: 1)) }"#;

fn speed(sandbox: &mut Sandbox) -> f32 {
    run(sandbox, 2);
    Vec2::from(one(sandbox, "bot").velocity()).length().round()
}

#[test]
fn reloading_unchanged_files_changes_nothing() {
    for name in SAMPLES {
        let [mut plain, mut reloaded] = [(); 2].map(|()| Sandbox::new(&sample(name), 3));
        for _ in 0..3 {
            run(&mut plain, 200);
            run(&mut reloaded, 200);
            reloaded.reload_arena(&sample(name));
        }
        assert_eq!(plain.hash(), reloaded.hash(), "{name}");
    }
}

#[test]
fn any_sample_can_be_edited_into_any_other() {
    let arenas = SAMPLES.map(sample);
    for first in &arenas {
        let mut sandbox = Sandbox::new(first, 1);
        for next in &arenas {
            sandbox.reload_arena(first);
            run(&mut sandbox, 10);
            sandbox.reload_arena(next);
            run(&mut sandbox, 10);
            assert_eq!(sandbox.world().intents().count(), sandbox.bodies().filter(|body| body.is_bot()).count());
        }
    }
}

#[test]
fn a_reloaded_behaviour_takes_effect_and_survives_a_save_and_a_restart() {
    let mut sandbox = start(CHASE);
    assert_eq!(speed(&mut sandbox), 60.0);
    let faster = Behaviour::load_from(&files(&[("seeker.ron", &SEEKER.replace("60", "90"))]), "seeker.ron").unwrap();
    assert!(sandbox.reload_behaviour(&faster));
    assert_eq!(speed(&mut sandbox), 90.0);
    let restored = Sandbox::restore(&arena(CHASE), &sandbox.save()).unwrap();
    assert_eq!(speed(&mut Sandbox::new(restored.arena(), 1)), 90.0);

    let stranger = Behaviour::load_from(&files(&[("other.ron", SEEKER)]), "other.ron").unwrap();
    assert!(!sandbox.reload_behaviour(&stranger));
}

#[test]
fn bots_keep_their_memory_through_an_arena_edit() {
    let ramping = SEEKER.replace(r#"speed: "speed""#, r#"speed: "speed * ramp(2)""#);
    let load = |sections: &str| arena_with(sections, &[("seeker.ron", &ramping)]);
    let mut sandbox = Sandbox::new(&load(CHASE), 1);
    run(&mut sandbox, 130);
    let id = one(&sandbox, "bot").id();

    let edited = CHASE.replace(r#""hp": 10"#, r#""mana": 5, "hp": 70"#).replace("count: 2", "count: 5");
    sandbox.reload_arena(&load(&edited.replace("kinds: {", r#"kinds: { "new": (), "#)));
    assert_eq!(["age", "hp", "mana"].map(|name| value(&sandbox, "bot", name)), [130.0, 70.0, 5.0]);
    assert_eq!((one(&sandbox, "bot").id(), all(&sandbox, "bot").count()), (id, 5));
    assert_eq!(speed(&mut sandbox), 60.0, "the ramp should not have started again");

    sandbox.reload_arena(&load(&format!(r#"{CHASE}, walls: {{ "new": (through: [(300, 0), (300, 800)]) }}"#)));
    assert_eq!(all(&sandbox, "bot").count(), 2);
    run(&mut sandbox, 200);
    assert_near(one(&sandbox, "bot"), [284.0, 400.0]);
}

#[test]
fn a_kinds_params_come_and_go_with_edits() {
    let mut sandbox = start(CHASE);
    sandbox.reload_arena(&arena(&CHASE.replace("behaviour:", r#"params: { "speed": 20 }, behaviour:"#)));
    assert_eq!(speed(&mut sandbox), 20.0);
    sandbox.reload_arena(&arena(CHASE));
    assert_eq!(speed(&mut sandbox), 60.0);
}

#[test]
fn params_are_set_by_plain_or_qualified_name() {
    let mut sandbox = start(CHASE);
    sandbox.set_param("speed", 30.0).unwrap();
    assert_eq!(speed(&mut sandbox), 30.0);
    sandbox.set_param("seeker.speed", 45.0).unwrap();
    assert_eq!(speed(&mut sandbox), 45.0);
    for (name, hint) in [("sped", "did you mean `speed`?"), ("seker.speed", "did you mean `seeker.speed`?")] {
        let error = sandbox.set_param(name, 1.0).unwrap_err().to_string();
        assert!(error.contains(hint), "{error}");
    }
    assert!(sandbox.set_param("speed", f32::NAN).is_err());
}
