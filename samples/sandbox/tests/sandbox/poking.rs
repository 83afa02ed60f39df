//! Changing a running game.

use tropism::Value;
use tropism_sandbox::{Poke, Sandbox};

use crate::support::*;

#[test]
fn what_the_arena_works_out_is_held_until_it_is_let_go_even_across_a_save() {
    let mut game = Sandbox::new(
        &variant("dungeon", r#"globals: { "danger": "time" }, pieces: { "ash_door": (when: "true") }"#),
        1,
    );
    let read = |game: &Sandbox| {
        let danger = game.world().attributes(None).find(|it| it.0 == "danger").unwrap().1;
        (danger == Value::Number(-7.0), game.named_pieces().find(|it| it.name == "ash_door").unwrap().is_on)
    };
    for (value, is_on, expected) in
        [(Value::Number(-7.0), Some(false), (true, false)), (Value::Nothing, None, (false, true))]
    {
        game.poke(&Poke::Global { name: "danger".into(), value }).unwrap();
        game.poke(&Poke::Switch { piece: "ash_door".into(), is_on }).unwrap();
        game = Sandbox::restore(game.arena(), &game.save()).unwrap();
        run(&mut game, 5);
        assert_eq!(read(&game), expected);
    }
}

#[test]
fn any_pokes_of_any_sample_go_the_same_way_after_a_restore() {
    for name in ["ball", "dodge", "dungeon", "race", "robots", "sheepdog", "skirmish", "squad", "stealth", "survival"] {
        let (arena, mut random) = (sample(name), fastrand::Rng::with_seed(3));
        let mut game = Sandbox::new(&arena, 1);
        for round in 0..24 {
            let mut twin = Sandbox::restore(&arena, &game.save()).unwrap();
            let body = random.choice(Vec::from_iter(game.bodies().map(|body| body.id()))).unwrap_or(1);
            let [low, high] = game.bounds().corners();
            let at = [0, 1].map(|axis| low[axis] + (high[axis] - low[axis]) * (1.4 * random.f32() - 0.2));
            let poke = match round % 4 {
                _ if round == 19 => Poke::Clear,
                0 => Poke::Remove { body },
                1 => Poke::Spawn { kind: random.choice(Vec::from_iter(arena.kinds())).unwrap().to_owned(), at },
                2 => Poke::Move { body, to: at },
                _ => Poke::Attribute { body, name: "hp".into(), value: Value::Number(0.0) },
            };
            for game in [&mut game, &mut twin] {
                assert!(game.poke(&poke).is_ok() || round > 19, "{name}: {poke}");
                run(game, 6);
            }
            assert_eq!((game.hash(), game.stats().counter("runtime_errors")), (twin.hash(), 0.0), "{name}: {poke}");
        }
    }
}
