//! A game that answers for its level. Its knowledge is a second world, which has the walls that the bots' world lacks.

use glam::Vec2;
use tropism::level::Blocks;
use tropism::questions::{Answer, Question, Topic};
use tropism::record::{Options, Recording};
use tropism::{Spawn, Wall, World};

use crate::support::Game;

const WALLS: [Wall; 2] = [
    Wall { from: [200.0, -120.0], to: [200.0, 120.0], radius: 10.0 },
    Wall { from: [-90.0, 150.0], to: [40.0, 150.0], radius: 10.0 },
];
const HIDER: &str = r#"senses: { "foe": Nearest(tag: "foe") },
    states: { "hide": (is: "tropism:take_cover", with: { "threat": "foe" }) }"#;
const SEEKER_OF_SHADE: &str = r#"senses: { "foe": Nearest(tag: "foe"),
        "spot": Best(from: Ring(radius: 130, count: 24), where: "not line_of_sight(foe, it) and reachable(it)", score: "-travel_distance(self, it)", every: 99) },
    steering: { "hide": Travel(target: "spot") }"#;
const WATCHER: &str = r#"senses: { "foe": Nearest(tag: "foe") }, decide: (every: 0.5),
    states: { "blind": (when: "not line_of_sight(self, foe)", weight: 2), "sees": (weight: 1) },
    steering: { "go": Seek(target: (-9000, 0)) }"#;

fn answer_all(world: &mut World) -> Vec<Question> {
    let mut real = World::new(0);
    real.set_walls(&WALLS).unwrap();
    let questions = world.questions().to_vec();
    for &question in &questions {
        let Question { from, to, clearance, .. } = question;
        let way =
            (question.topic >= Topic::Distance).then(|| real.ground().route(from, to, clearance).map(|it| it.points));
        let is_open =
            way.as_ref().map_or_else(|| real.ground().is_clear(from, to, clearance, Blocks::ALL), Option::is_some);
        world
            .answer(question, Answer { is_open, corners: &way.flatten().unwrap_or_default(), ..Answer::default() })
            .unwrap();
    }
    questions
}

fn game(body: &str, bots: &[[f32; 2]], foe: [f32; 2], budget: [u32; 2]) -> Game {
    let mut game = Game::empty(body);
    game.thing(0, "foe", foe);
    for (id, position) in (100..).zip([[200.0, 0.0], [200.0, 70.0], [-30.0, 150.0], [100.0, 100.0]]) {
        game.spawn(id, Spawn { tags: &["cover"], position, radius: 15.0, ..Spawn::default() }).unwrap();
    }
    for (id, &position) in (1..).zip(bots) {
        let behaviour = Some(game.behaviour);
        game.spawn(id, Spawn { position, radius: 10.0, behaviour, ..Spawn::default() }).unwrap();
    }
    game.set_question_budget(budget[0], budget[1]);
    game
}

fn is_clear(from: Vec2, to: Vec2, margin: f32) -> bool {
    let mut real = World::new(0);
    real.set_walls(&WALLS).unwrap();
    real.ground().is_clear(from.into(), to.into(), margin, Blocks::ALL)
}

#[test]
fn a_bot_follows_the_games_route_to_a_goal_that_moves() {
    let mut game = game(
        r#"senses: { "foe": Nearest(tag: "foe") }, steering: { "go": Travel(target: "foe") }"#,
        &[[0.0; 2]],
        [400.0, -60.0],
        [0, 4],
    );
    let mut asked = 0;
    for tick in 0..600 {
        let before = game.at(1);
        game.place(0, [400.0, -60.0 + tick.min(300) as f32 * 0.5]);
        game.advance();
        asked += answer_all(&mut game).len();
        assert!(is_clear(before, game.at(1), 8.0), "at {} in tick {tick}", game.at(1));
    }
    assert!(game.at(1).distance(game.at(0)) < 3.0 && asked < 60, "at {}, with {asked} questions", game.at(1));
}

#[test]
fn cover_is_picked_as_it_is_in_a_level_even_on_a_small_budget() {
    let starts = [[150.0, 160.0], [120.0, -40.0], [0.0, 60.0]].into_iter();
    let cases = starts.flat_map(|start| [HIDER, SEEKER_OF_SHADE].map(|body| (start, body)));
    for ((start, body), budget) in cases.flat_map(|it| [(it, [500, 100]), (it, [6, 2])]) {
        let [mut asking, mut knowing] = [budget, [0, 0]].map(|budget| game(body, &[start], [-20.0, -30.0], budget));
        knowing.set_walls(&WALLS).unwrap();
        let mut first = None;
        for _ in 0..220 {
            asking.advance();
            knowing.advance();
            let lines = answer_all(&mut asking).iter().filter(|it| it.topic < Topic::Distance).count();
            assert!(lines <= budget[0] as usize && asking.questions().len() - lines <= budget[1] as usize);
            first = first.or(asking.intent(1).unwrap().destination());
        }
        let (foe, account) =
            (asking.at(0), format!("from {start:?} with {budget:?}: {} and {}", asking.at(1), knowing.at(1)));
        assert!(!is_clear(foe, first.unwrap().into(), 0.0), "it first made for {first:?} {account}");
        assert!(!is_clear(foe, asking.at(1), 0.0) && asking.at(1).distance(knowing.at(1)) < 5.0, "{account}");
    }
}

#[test]
fn a_choice_waits_for_its_answer_but_not_for_ever() {
    let mut answered = game(WATCHER, &[[0.0; 2]], [100.0, 0.0], [8, 0]);
    let states = answered.watch(200, |game| (game.state(1), answer_all(game).len()));
    assert!(states[0].0 == "none" && states[1..].iter().all(|it| it.0 == "sees"), "{states:?}");
    assert!(states.iter().map(|it| it.1).sum::<usize>() <= 9, "{states:?}");

    let mut ignored = game(WATCHER, &[[0.0; 2]], [100.0, 0.0], [8, 0]);
    assert!(ignored.why().awaits_answers && ignored.why().questions[0].is_open.is_none());
    assert_eq!(ignored.stretches(30), "none 16, blind 14");
}

#[test]
fn a_bot_that_thinks_seldom_still_gets_its_answers() {
    let mut game = game(
        r#"senses: { "target": Nearest(tag: "foe", visible: true) }, steering: { "go": Seek(target: "target") }, motion: Velocity(max_speed: 20)"#,
        &[[0.0; 2]],
        [-300.0, 0.0],
        [8, 0],
    );
    game.set_think_interval(1, 40).unwrap();
    let seen = game.watch(400, |game| (answer_all(game), game.target(1)).1);
    assert!(seen[80..].iter().all(|it| *it == Some(0)), "{seen:?}");
}

#[test]
fn every_bot_gets_a_turn_and_asks_only_what_it_needs_whoever_is_beside_it() {
    let body = r#"reads: { "keen": false }, senses: { "target": Nearest(tag: "foe", cone: 90, visible: true), "none": Nearest(tag: "none") },
        actions: { "look": (when: "exists(target) or line_of_sight(self, none) or (self.keen and reachable((50, 50)))") }"#;
    let places = Vec::from_iter((0..40).map(|index| [if index % 2 == 0 { -300.0 } else { 100.0 }, index as f32 * 3.0]));
    let mut game = game(body, &places, [0.0; 2], [4, 4]);
    game.set(2, "keen", true);
    let asked = game.watch(5, |game| answer_all(game)).concat();
    let mut seers = Vec::from_iter(asked.iter().filter(|it| it.topic == Topic::Sight).map(|it| it.bot));
    seers.sort_unstable();
    assert_eq!(seers, Vec::from_iter((1..=40).step_by(2)));
    assert!(
        asked.iter().any(|it| it.bot == 2) && asked.iter().all(|it| it.topic == Topic::Sight || it.bot == 2),
        "{asked:?}"
    );
}

#[test]
fn answers_are_in_explanations_saves_copies_and_recordings() {
    let starts = Vec::from_iter((0..6).map(|index| [150.0 - index as f32 * 40.0, 60.0]));
    let (mut game, mut copy) = (game(HIDER, &starts, [-20.0, -30.0], [100, 10]), World::new(0));
    game.start_recording(Options { keyframe_every: 7, max_seconds: f32::INFINITY, ..Options::default() });
    for tick in 0..120 {
        let mut restored = World::from_snapshot(&game.snapshot()).unwrap();
        copy.copy_from(&game);
        let mut worlds = [&mut game.world, &mut restored, &mut copy];
        worlds.iter_mut().for_each(|world| drop(answer_all(world)));
        let foretold = Vec::from_iter((1..=6).map(|id| worlds[0].explain(id, game.dt).unwrap().velocity));
        worlds[1..].iter_mut().for_each(|world| world.step(game.dt).unwrap());
        game.advance();
        assert_eq!(foretold, Vec::from_iter((1..=6).map(|id| game.velocity(id).to_array())), "tick {tick}");
        for other in [&restored, &copy] {
            assert_eq!((other.intent_hash(), other.questions()), (game.intent_hash(), game.questions()), "tick {tick}");
        }
    }
    let verdict = Recording::read(&game.recording()).unwrap().verify().unwrap();
    assert!(verdict.ticks == 120 && verdict.differing.is_empty() && game.at(1) != starts[0].into());
}

#[test]
fn a_bad_answer_is_refused_and_a_late_one_is_harmless() {
    let mut game = game(WATCHER, &[[0.0; 2]], [100.0, 0.0], [8, 0]);
    game.advance();
    let question = game.questions()[0];
    for (corners, length) in [([[f32::NAN, 0.0]; 2], 0.0), ([[0.0; 2]; 2], -1.0), ([[3e38, 0.0], [-3e38, 0.0]], 0.0)] {
        assert!(game.answer(question, Answer { corners: &corners, length, ..Answer::default() }).is_err());
    }
    game.despawn(1).unwrap();
    assert!(game.answer(question, Answer::default()).is_ok() && game.questions().is_empty());
}
