//! What a bot says it will do is what it does, and what it asks for is carried out.

use tropism_sandbox::Sandbox;

use crate::support::*;

#[test]
fn in_every_sample_each_explanation_is_the_step_that_follows() {
    for name in SAMPLES.into_iter().chain(["gallery"]) {
        let mut sandbox = Sandbox::new(&sample(name), 1);
        let bots = sandbox.world().intents().count().max(8);
        for _ in 0..(3000 / bots).max(30) {
            let (mut world, dt) = (sandbox.world().clone(), sandbox.dt());
            let foretold: Vec<_> = world.intents().map(|intent| world.explain(intent.id(), dt).unwrap()).collect();
            world.step(dt).unwrap();
            for why in foretold {
                let (intent, bits) = (world.intent(why.id).unwrap(), |pair: [f32; 2]| pair.map(f32::to_bits));
                let done =
                    ([intent.heading(), intent.velocity(), intent.facing()].map(bits), intent.destination().map(bits));
                assert_eq!(
                    ([why.heading, why.velocity, why.facing].map(bits), why.destination.map(bits)),
                    done,
                    "{name}, {}",
                    moment(&sandbox)
                );
                let state = why.innermost().and_then(|it| Some(&*it.state()?.name));
                let fired =
                    why.actions.iter().filter(|it| it.outcome == tropism::trace::Outcome::Fired).map(|it| &*it.name);
                assert!(
                    state == intent.state() && fired.eq(intent.actions().map(|it| it.name())),
                    "{name}, {}",
                    moment(&sandbox)
                );
            }
            run(&mut sandbox, 1);
        }
    }
}

#[test]
fn an_action_whose_target_is_a_point_spawns_there() {
    let director = r#"Behaviour(actions: { "call": (cooldown: 10, with: { "target": "(900, 600)" }) })"#;
    let sections = r#"kinds: { "director": (behaviour: "director.ron"), "grunt": () }, spawns: { "d": (kind: "director", at: (50, 50)) },
        effects: { "call": (by: "director", on: Action("call"), do: Spawn(kind: "grunt", at: Target)) }"#;
    let mut sandbox = Sandbox::new(&arena_with(sections, &[("director.ron", director)]), 1);
    run(&mut sandbox, 2);
    assert_near(one(&sandbox, "grunt"), [900.0, 600.0]);
}

#[test]
fn a_count_that_is_kept_between_bodies_sees_each_change() {
    // `self.radius * 0` makes the second count be worked out afresh each time.
    let [kept, fresh] = ["", " + self.radius * 0"].map(|more| {
        let mut sandbox = start(&format!(
            r#"kinds: {{ "ant": (attributes: {{ "rank": 0 }}) }}, spawns: {{ "ants": (kind: "ant", count: 40) }},
               effects: {{ "queue": (by: "ant", on: Spawn, do: Change(attribute: "rank", by: "count('ant' where rank{more} == 0)")) }}"#
        ));
        run(&mut sandbox, 2);
        all(&sandbox, "ant").map(|ant| ant.attribute("rank").unwrap()).collect::<Vec<_>>()
    });
    assert_eq!((&kept, kept.iter().sum::<f32>()), (&fresh, 820.0));
}

#[test]
fn ten_thousand_bodies_can_each_count_the_rest() {
    let mut sandbox = start(
        r#"kinds: { "ant": () }, spawns: { "ants": (kind: "ant", count: 10000) },
           effects: { "census": (by: "ant", on: Always, when: "count('ant' where x >= 0) < 10000", do: Destroy) }"#,
    );
    run(&mut sandbox, 2);
    assert_eq!((all(&sandbox, "ant").count(), sandbox.stats().counter("ticks_over_budget")), (10_000, 0.0));
}
