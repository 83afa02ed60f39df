use tropism::trace::{Outcome, Reason, Section};
use tropism::{Behaviour, Error, Query, Spawn, Value, World};

use crate::determinism::busy;
use crate::support::{DT, Game, behaviour};

#[test]
fn an_explanation_foretells_the_step_and_changes_nothing() {
    let mut game = busy(20, 1);
    for _ in 0..60 {
        let before = game.snapshot();
        let foretold: Vec<_> = (1..=20).map(|id| game.explain(id, DT).unwrap()).collect();
        assert!(game.snapshot() == before);
        game.advance();
        for why in foretold {
            let (intent, decision) = (game.intent(why.id).unwrap(), why.decision.unwrap());
            assert_eq!(
                (why.velocity, why.facing, why.destination),
                (intent.velocity(), intent.facing(), intent.destination())
            );
            assert_eq!(decision.current.map(|index| &*decision.states[index].name), intent.state());
            assert_eq!(why.actions[0].outcome == Outcome::Fired, intent.actions().count() == 1);
            let sum = why
                .steering
                .terms
                .iter()
                .filter_map(|term| term.vector)
                .fold([0.0; 2], |a, b| [a[0] + b[0], a[1] + b[1]]);
            assert_eq!(sum, why.steering.result);
        }
    }
}

#[test]
fn a_weight_unfolds_into_its_pieces_with_their_places() {
    let text =
        "Behaviour(\n  params: { \"keen\": 2 },\n  states: { \"chase\": (weight: \"keen * (1 + ramp(0))\") },\n)";
    let mut world = World::new(0);
    let behaviour = Some(world.add_behaviour(&Behaviour::parse("a.ron", text).unwrap()));
    world.spawn(1, Spawn { behaviour, ..Spawn::default() }).unwrap();
    let weight = world.explain(1, DT).unwrap().decision.unwrap().states.remove(0).formula;
    let parts: Vec<_> = weight
        .parts
        .iter()
        .map(|part| (&*part.text, part.value.number(), part.place.to_string(), part.refers_to))
        .collect();
    assert_eq!(weight.value, Value::Number(4.0));
    assert_eq!(
        parts,
        [
            ("keen", Some(2.0), "a.ron:3:32".into(), Some(Section::Params)),
            ("(1 + ramp(0))", Some(2.0), "a.ron:3:39".into(), None)
        ]
    );
}

#[test]
fn a_rejected_candidate_shows_the_clause_that_it_failed() {
    let mut game = Game::new(
        r#"senses: { "target": Best(tag: "foe", where: { "east": "it.pos.x > 0", "near": "it.distance < 50" },
                                    score: { "close": "-it.distance", "flat": 1 }, every: 1, stagger: false) }, facing: "target""#,
    );
    [(2, -5.0), (3, 10.0), (4, 20.0), (5, 70.0)].into_iter().for_each(|(id, x)| game.thing(id, "foe", [x, 0.0]));
    game.run(5);
    let sense = game.why().senses.remove(0);
    let verdicts: Vec<_> =
        sense.candidates.iter().map(|candidate| (&candidate.passed[..], candidate.is_chosen)).collect();
    assert_eq!(
        verdicts,
        [(&[false, true][..], false), (&[true, true], true), (&[true, true], false), (&[true, false], false)]
    );
    assert_eq!((&sense.candidates[2].terms[..], sense.held[0].score), (&[Some(-20.0), Some(1.0)][..], Some(-9.0)));
    assert_eq!(sense.chosen_at, Some(0));
}

#[test]
fn an_action_says_what_stopped_it() {
    let mut game = Game::new(
        r#"decide: (min_time: 9), states: { "on": (), "off": (weight: 0) },
           actions: { "a": (), "b": (during: "off"), "c": (cooldown: 5), "d": (when: { "yes": "true", "no": "time < 0" }),
                      "e": (chance: 0), "f": OneOf(actions: { "g": (weight: 2), "h": () }) }"#,
    );
    game.advance();
    let why = game.why();
    use Outcome::*;
    let outcomes: Vec<_> = why.actions.iter().map(|action| action.outcome).collect();
    assert_eq!(outcomes, [Fired, WrongState, CoolingDown, ConditionFailed, Unlucky, Fired, NotPicked]);
    assert_eq!(why.actions[3].conditions.iter().find(|clause| !clause.value.is_true()).unwrap().name, "no");
    assert_eq!(why.decision.unwrap().reason, Reason::MinTime);
}

#[test]
fn a_heatmap_has_the_very_scores_that_the_bot_chose_by() {
    let mut game = Game::new(
        r#"senses: { "foes": All(tag: "foe"), "spot": Best(from: Disc(radius: 90, count: 25), score: "safety(it)") },
           fields: { "safety": { "foes": Around(target: "foes", curve: [(0, -3), (120, 0)]), "east": "it.x / 100" } }"#,
    );
    game.thing(2, "foe", [30.0, 10.0]);
    let mut inspector = game.inspect(1, DT).unwrap();
    let candidates = inspector.explain().senses.into_iter().find(|sense| sense.name == "spot").unwrap().candidates;
    let (points, scores): (Vec<_>, Vec<_>) =
        candidates.iter().map(|one| (one.found.position.unwrap(), one.found.score.unwrap())).unzip();
    let samples = inspector.sample_field("safety", &points.repeat(1000)).unwrap();
    assert_eq!((scores.len(), samples.total), (25, scores.repeat(1000)));
    assert_eq!(samples.terms[1].1[24_999], points[24][0] / 100.0);
}

#[test]
fn a_muted_term_is_shown_but_not_used_and_priority_shows_each_share() {
    let mut game = Game::new(r#"combine: Priority(), steering: { "a": "(0.75, 0)", "b": "(0, 1)", "c": "(1, 1)" }"#);
    let shares = |game: &Game| game.why().steering.terms.iter().map(|term| term.share).collect::<Vec<_>>();
    assert_eq!((shares(&game), game.why().velocity), (vec![1.0, 0.25, 0.0], [75.0, 25.0]));
    game.set_muted(1, "a", true).unwrap();
    assert_eq!((shares(&game), game.why().velocity), (vec![0.0, 1.0, 0.0], [0.0, 100.0]));
    assert_eq!(game.why().steering.terms[0].vector, Some([0.75, 0.0]));
}

#[test]
fn a_query_sees_the_bots_names_and_the_games_attributes_and_survives_a_reload() {
    let body = r#"senses: { "target": Nearest(tag: "foe", every: 9, stagger: false) }, facing: "target",
                  memory: { "steps": (start: 0, set: "steps + 1") }, states: { "idle": () }"#;
    let mut game = Game::new(body);
    game.thing(2, "foe", [3.0, 4.0]);
    game.run(3);
    game.thing(3, "foe", [1.0, 0.0]);
    game.set(2, "armour", 7.0);
    game.set_global("wave", 2.0).unwrap();
    let mut query =
        Query::new("if state == 'idle' then (steps + target.armour * wave, count(near('foe')) + target.distance)");
    assert_eq!(query.evaluate(&game, 1, DT), Ok(Value::Vector([17.0, 7.0])));
    game.world.reload(game.behaviour, &behaviour(&format!(r#"params: {{ "new": 1 }}, {body}"#))).unwrap();
    assert_eq!(query.evaluate(&game, 1, DT), Ok(Value::Vector([17.0, 7.0])));
    let Err(Error::Formula(problems)) = Query::new("1 + stpes").evaluate(&game, 1, DT) else {
        panic!("it is misspelt")
    };
    assert_eq!((problems[0].place.column, problems[0].hint.as_deref()), (5, Some("did you mean `steps`?")));
}

#[test]
fn a_step_can_be_supposed_with_other_params() {
    let mut game = Game::new(
        r#"params: { "fear": 0.5 }, decide: (every: 9, stagger: false), states: { "stay": (), "flee": (weight: "fear") }"#,
    );
    game.advance();
    let mut inspector = game.inspect(1, DT).unwrap();
    let mut state = |params: &[(&str, f32)], decides_now| {
        inspector.suppose(params, decides_now).unwrap();
        inspector.explain().decision.unwrap().current
    };
    assert_eq!(
        [state(&[("fear", 2.0)], false), state(&[("fear", 2.0)], true), state(&[], true)],
        [Some(0), Some(1), Some(0)]
    );
}

#[test]
fn a_profile_gives_each_sense_and_term_its_share_of_the_clock() {
    let mut game = Game::new(
        r#"senses: { "foe": Nearest(tag: "foe"), "unused": Nearest(tag: "ghost") }, steering: { "a": Seek(target: "foe"), "b": "(1, 0)" }"#,
    );
    game.bot(2, [1.0, 1.0]);
    let (before, mut ticking) = (game.snapshot(), 0.0);
    let mut clock = || {
        ticking += 1.0;
        ticking
    };
    let costs = game.profile(DT, &mut clock).unwrap();
    let listed: Vec<_> =
        costs.iter().map(|cost| (&*cost.subject, cost.seconds, cost.runs, cost.place.is_some())).collect();
    assert_eq!(
        listed,
        [
            ("sense `foe`", 1.0, 2, true),
            ("`motion`", 0.0, 2, false),
            ("steering `a`", 0.5, 2, true),
            ("steering `b`", 0.5, 2, true)
        ]
    );
    assert!(game.snapshot() == before);
}

#[test]
fn an_explanation_can_be_sent_to_another_process() {
    let mut game = busy(20, 1);
    game.run(30);
    for why in (1..=20).map(|id| game.explain(id, DT).unwrap()) {
        assert!(why.decision.is_some() && !why.senses.is_empty());
        assert_eq!(postcard::from_bytes(&postcard::to_stdvec(&why).unwrap()), Ok(why));
    }
}
