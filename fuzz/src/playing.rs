//! A few ticks of whatever has loaded, with all that a game or the editor would ask meanwhile.

use tropism::contract::InputKind;
use tropism::{Behaviour, Bounds, Event, Spawn, Value, Wall, World};
use tropism_sandbox::{PlayerInput, Sandbox};

pub const DT: f32 = 1.0 / 60.0;
/// A larger crowd is within the limits, but would use up the fuzzer's time.
pub const CROWD: usize = 3000;

/// Some bots of one behaviour, among things with each tag that it senses.
pub fn populate(behaviour: &Behaviour) -> World {
    let (mut world, contract) = (World::new(1), behaviour.contract());
    let named = |kind| contract.inputs.iter().filter(move |input| input.kind == kind).map(|input| input.name.as_str());
    let (tags, id): (Vec<&str>, _) = (named(InputKind::Tag).collect(), world.add_behaviour(behaviour));
    world.set_bounds(Some(Bounds::Box { min: [-200.0; 2], max: [200.0; 2] })).unwrap();
    world.set_walls(&[Wall { from: [15.0, -40.0], to: [15.0, 5.0], radius: 2.0 }]).unwrap();
    for number in 0..5 {
        // The first two are on one point.
        let (position, team) =
            ([[0.0, 0.0], [0.0, 0.0], [30.0, 0.0], [5.0, 60.0], [-199.0, 9.0]][number], number as u16 % 2);
        let behaviour = (number < 3).then_some(id);
        let spawn = Spawn { tags: &tags, team, position, radius: 5.0, behaviour, ..Spawn::default() };
        world.spawn(number as u64, spawn).unwrap();
    }
    let values = [Value::Entity(4), Value::Path(vec![[0.0; 2], [0.0; 2], [50.0; 2]]), Value::Number(3e38)];
    for name in named(InputKind::Attribute) {
        let attribute = world.attribute(name);
        (0..).zip(&values).for_each(|(id, value)| world.set_attribute(id, attribute, value.clone()).unwrap());
    }
    named(InputKind::List).for_each(|name| world.supply(0, name, &[1, 4]).unwrap());
    for name in named(InputKind::Event) {
        world.emit(Event { name: name.to_owned(), range: 500.0, source: Some(4), ..Event::default() }).unwrap();
    }
    world
}

/// Runs a behaviour through short and long steps, a despawn and a snapshot, which must change nothing.
pub fn run(behaviour: &Behaviour) {
    let mut world = populate(behaviour);
    for dt in [DT, 0.0, 2.0] {
        step(&mut world, dt);
    }
    world.despawn(4).unwrap();
    question(&world);
    let mut copy = World::from_snapshot_knowing(&world.snapshot(), std::slice::from_ref(behaviour)).unwrap();
    step(&mut world, DT);
    step(&mut copy, DT);
    assert_eq!(world.intent_hash(), copy.intent_hash(), "a snapshot goes on differently");
}

pub fn step(world: &mut World, dt: f32) {
    world.step(dt).unwrap();
    for intent in world.intents() {
        let vectors = [intent.heading(), intent.velocity(), intent.facing(), intent.destination().unwrap_or_default()];
        assert!(vectors.as_flattened().iter().all(|part| part.is_finite()), "{intent:?}");
    }
}

/// Explains the first bot and the last, and samples their fields.
pub fn question(world: &World) {
    for intent in world.intents().next().into_iter().chain(world.intents().last()) {
        let mut inspector = world.inspect(intent.id(), DT).unwrap();
        inspector.explain();
        for field in world.behaviour(intent.behaviour()).unwrap().fields() {
            inspector.sample_field(field, &[[0.0; 2], [40.0, 1e30]]).unwrap();
        }
    }
    world.claims();
}

/// Steps a sandbox, by itself and with every button down, and looks at it.
pub fn play(sandbox: &mut Sandbox, ticks: u32) {
    let mashing = PlayerInput { in_control: true, movement: [1.0, 0.0], aim: Some([0.0; 2]), buttons: u32::MAX };
    for tick in 0..ticks {
        if sandbox.bodies().nth(CROWD).is_some() {
            return;
        }
        sandbox.step(&if tick == 1 { mashing } else { PlayerInput::default() });
    }
    sandbox.bodies().for_each(|body| _ = (body.health(), body.spawn(), body.behaviour(), body.buffs().count()));
    _ = (sandbox.hud(), sandbox.stats(), sandbox.watched());
    question(sandbox.world());
}
