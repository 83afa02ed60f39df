use tropism::Value;

use crate::support::Game;

fn squad(size: u64, attack: &str) -> Game {
    let mut game = Game::empty(&format!(
        r#"reads: {{ "rank": 0 }}, senses: {{ "foe": Nearest(tag: "foe") }},
           claims: {{ "turn": (on: "foe", slots: 2, priority: "self.rank") }},
           decide: (every: 0.25, stagger: false),
           states: {{ "attack": (weight: 2, claim: "turn", {attack}), "wait": (), "finish": (claim: "turn", lasts: 0.1, weight: 0) }}"#
    ));
    game.thing(100, "foe", [0.0; 2]);
    (1..=size).rev().for_each(|id| game.bot(id, [id as f32, 0.0]));
    game
}

fn attackers(game: &mut Game) -> Vec<u64> {
    let mut ids: Vec<u64> =
        game.intents().filter(|intent| intent.state() == Some("attack")).map(|intent| intent.id()).collect();
    ids.sort_unstable();
    ids
}

#[test]
fn when_all_ask_at_once_the_slots_go_by_priority_and_then_by_id() {
    let mut game = squad(5, "");
    game.set(4, "rank", 1.0);
    assert_eq!(game.watch(3, attackers), [vec![], vec![1, 4], vec![1, 4]]);
    assert_eq!(game.state(2), "wait");
    let claims: Vec<_> = game.claims().into_iter().map(|claim| (claim.name, claim.subject, claim.holder)).collect();
    assert_eq!(claims, [1, 4].map(|holder| ("turn".to_owned(), Value::Entity(100), holder)));
}

#[test]
fn everyone_gets_an_equal_turn_and_never_more_than_the_slots() {
    let mut turns = [0; 6];
    for ids in squad(6, "lasts: 0.3").watch(1200, attackers) {
        assert!(ids.len() <= 2, "{ids:?}");
        ids.iter().for_each(|&id| turns[id as usize - 1] += 1);
    }
    assert!(turns.iter().all(|ticks| (395..=405).contains(ticks)), "{turns:?}");
}

#[test]
fn a_claim_is_freed_when_its_holder_dies() {
    let mut game = squad(3, "");
    game.run(3);
    game.despawn(1).unwrap();
    assert_eq!(game.watch(2, attackers), [vec![2], vec![2, 3]]);
}

#[test]
fn a_state_ends_when_what_it_claimed_is_gone() {
    let mut game = squad(1, "lasts: 99");
    game.run(3);
    game.despawn(100).unwrap();
    assert_eq!((game.stretches(2).as_str(), game.claims()), ("wait 2", vec![]));
}

#[test]
fn each_subject_has_its_own_slots() {
    let mut game = squad(6, "");
    game.thing(101, "foe", [7.0, 0.0]);
    game.run(2);
    assert_eq!(attackers(&mut game), [1, 2, 4, 5]);
}

#[test]
fn a_claim_passes_along_a_sequence_without_a_gap() {
    let mut game = squad(5, r#"lasts: 0.1, then: "finish""#);
    assert_eq!(game.stretches(13), "none 1, attack 6, finish 6");
    assert_eq!(attackers(&mut game), []);
}
