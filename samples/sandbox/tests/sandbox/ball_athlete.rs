//! The Ball athlete's rules, one at a time, on a pitch where nobody moves.

use glam::Vec2;
use tropism::trace::{Explanation, Sense};
use tropism::{Behaviour, Bounds, Spawn, World};

use crate::support::files;

const DT: f32 = 1.0 / 60.0;
const OWNER: u64 = 1;
const MATE: u64 = 10;
const OPPONENT: u64 = 20;

struct Pitch(World);

impl Pitch {
    /// The owner is on team 1, which defends the left goal. Others are numbered from `MATE` and `OPPONENT`.
    fn new(level: &str, owner: [f32; 2], mates: &[[f32; 2]], opponents: &[[f32; 2]]) -> Self {
        let athlete = Behaviour::load_from(&files(&[]), &format!("behaviours/ball/{level}.ron")).unwrap();
        let mut pitch = Self(World::new(1));
        pitch.0.set_bounds(Some(Bounds::Box { min: [0.0; 2], max: [1200.0, 700.0] })).unwrap();
        pitch.add(OWNER, "athlete", 1, owner, 16.0);
        pitch.add(2, "ball", 1, owner, 8.0);
        pitch.add(3, "goal", 1, [0.0, 350.0], 80.0);
        pitch.add(4, "goal", 2, [1200.0, 350.0], 80.0);
        (MATE..).zip(mates).for_each(|(id, &at)| pitch.add(id, "athlete", 1, at, 16.0));
        (OPPONENT..).zip(opponents).for_each(|(id, &at)| pitch.add(id, "athlete", 2, at, 16.0));
        let behaviour = pitch.0.add_behaviour(&athlete);
        pitch.0.set_behaviour(OWNER, Some(behaviour)).unwrap();
        pitch.set(OWNER, "has_ball", 1.0);
        pitch
    }

    fn add(&mut self, id: u64, tag: &str, team: u16, position: [f32; 2], radius: f32) {
        self.0.spawn(id, Spawn { tags: &[tag], team, position, radius, ..Spawn::default() }).unwrap();
    }

    fn set(&mut self, id: u64, name: &str, value: f32) {
        let attribute = self.0.attribute(name);
        self.0.set_attribute(id, attribute, value).unwrap();
    }

    fn why(&self) -> Explanation {
        self.0.explain(OWNER, DT).unwrap()
    }

    fn sense(&self, name: &str) -> Sense {
        self.why().senses.into_iter().find(|sense| sense.name == name).expect(name)
    }

    fn number(&self, name: &str) -> f32 {
        self.why().values.iter().find(|value| value.name == name).and_then(|value| value.value.number()).expect(name)
    }

    /// The seconds until it next fires one of these actions, and the direction. It gives up after three.
    fn next(&mut self, actions: &[&str]) -> Option<(f32, Vec2)> {
        (1..=180).find_map(|tick| {
            self.0.step(DT).unwrap();
            let action = self.0.intent(OWNER)?.actions().find(|action| actions.contains(&action.name()))?;
            Some((tick as f32 * DT, action.get("direction").vector().expect("a direction").into()))
        })
    }
}

#[test]
fn each_term_of_carry_prefers_the_better_place() {
    let mut pitch = Pitch::new("normal", [600.0, 350.0], &[[600.0, 100.0]], &[[800.0, 100.0]]);
    pitch.add(5, "bumper", 0, [400.0, 530.0], 28.0);
    let terms = [
        ("enemy_goal", 1.0, [1100.0, 350.0], [1100.0, 50.0]),
        ("advance", 1.0, [700.0, 350.0], [500.0, 350.0]),
        ("pass_lines", 1.0, [600.0, 400.0], [1000.0, 100.0]),
        ("opponents", -1.0, [800.0, 300.0], [800.0, 140.0]),
        ("end_lines", -1.0, [1190.0, 50.0], [10.0, 50.0]),
        ("own_goal", -1.0, [450.0, 350.0], [300.0, 350.0]),
        ("bumpers", -1.0, [400.0, 430.0], [400.0, 490.0]),
        ("mates", -1.0, [600.0, 300.0], [600.0, 140.0]),
        ("sidelines", -1.0, [600.0, 500.0], [600.0, 690.0]),
    ];
    let mut inspector = pitch.0.inspect(OWNER, DT).unwrap();
    for (index, (name, sign, better, worse)) in terms.into_iter().enumerate() {
        let samples = inspector.sample_field("carry", &[better, worse]).unwrap();
        let (found, scores) = &samples.terms[index];
        assert_eq!((found.as_str(), samples.terms.len()), (name, 9));
        assert!(scores[0] > scores[1] && scores.iter().all(|score| score * sign >= 0.0), "{name}: {scores:?}");
    }
}

#[test]
fn it_scores_25_places_and_then_the_way_to_the_best_three() {
    let replans_in = |opponent| {
        let pitch = Pitch::new("normal", [500.0, 350.0], &[], &[opponent]);
        let (places, route) = (pitch.sense("places"), pitch.sense("route"));
        assert_eq!([places.candidates.len(), route.candidates.len(), route.samples.len()], [25, 3, 12]);
        pitch.number("rethink_time")
    };
    assert_eq!(replans_in([1100.0, 50.0]), 15.0 * DT);
    assert!(replans_in([550.0, 350.0]) < 10.0 * DT);
}

#[test]
fn the_minimums_fall_with_threat_and_with_time_on_the_ball() {
    let minimums = |pitch: &Pitch| ["min_time", "min_confidence", "min_gain"].map(|name| pitch.number(name));
    let mut far = Pitch::new("normal", [300.0, 350.0], &[], &[[900.0, 350.0]]);
    let mut near = Pitch::new("normal", [300.0, 350.0], &[], &[[380.0, 350.0]]);
    let (calm, pressed) = (minimums(&far), minimums(&near));
    near.set(OPPONENT, "can_tackle", 0.0);
    let crowded = minimums(&near);
    assert!((0..3).all(|index| calm[index] > crowded[index] && crowded[index] > pressed[index]));

    assert_eq!(far.next(&["shoot", "pass", "dodge"]), None);
    let later = minimums(&far);
    assert!(later[0] == calm[0] && later[1] < calm[1] && later[2] < calm[2], "{later:?}");
}

#[test]
fn it_shoots_at_an_open_goal_banks_round_a_defender_and_holds_back_from_a_keeper() {
    let mut open = Pitch::new("hard", [900.0, 160.0], &[], &[]);
    assert!(open.sense("bank_shot").candidates.is_empty());
    let (waited, direction) = open.next(&["shoot"]).expect("a shot");
    assert!(waited >= open.number("min_time") && direction.angle_to(Vec2::new(300.0, 190.0)).abs() < 0.05);

    let mut blocked = Pitch::new("hard", [860.0, 100.0], &[], &[[900.0, 140.0]]);
    let (_, direction) = blocked.next(&["shoot"]).expect("a shot off the top wall");
    assert!(direction.y < 0.0, "{direction}");

    assert_eq!(Pitch::new("hard", [900.0, 160.0], &[], &[[1160.0, 330.0]]).next(&["shoot"]), None);
}

#[test]
fn a_pass_goes_off_a_wall_when_a_bumper_and_its_bounce_spoil_the_direct_one() {
    let mut pitch = Pitch::new("hard", [400.0, 130.0], &[[750.0, 130.0]], &[]);
    assert!(pitch.sense("bank_pass").candidates.is_empty());
    pitch.add(5, "bumper", 0, [500.0, 130.0], 40.0);
    let (_, direction) = pitch.next(&["pass"]).expect("a pass");
    assert!(direction.y < -0.4, "{direction}");
}

#[test]
fn it_never_passes_where_a_miss_would_be_an_own_goal() {
    let aims = |mate| Pitch::new("normal", [600.0, 350.0], &[mate], &[[660.0, 350.0]]).sense("direct_pass");
    let on_the_line = |sense: Sense| {
        let straight = sense.candidates.into_iter().filter(|aim| (aim.found.position.unwrap()[1] - 350.0).abs() < 25.0);
        straight.map(|aim| aim.passed.contains(&false)).collect::<Vec<_>>()
    };
    let (backward, forward) = (on_the_line(aims([380.0, 350.0])), on_the_line(aims([820.0, 350.0])));
    assert!(backward.contains(&true) && !backward.contains(&false), "{backward:?}");
    assert!(forward.contains(&false) && !forward.contains(&true), "{forward:?}");
}

#[test]
fn it_gives_the_ball_back_to_a_human_rather_than_carry_it_except_on_hard() {
    for (level, expected) in [("easy", true), ("normal", true), ("hard", false)] {
        // Level with the owner, so that no pass gains anything.
        let mut pitch = Pitch::new(level, [400.0, 350.0], &[[380.0, 130.0], [380.0, 570.0]], &[]);
        pitch.set(MATE + 1, "human", 1.0);
        let pass = pitch.next(&["pass"]).filter(|&(waited, _)| waited < 1.5);
        assert_eq!(pass.map(|(_, direction)| direction.y > 0.0), expected.then_some(true), "{level}");
    }
}

#[test]
fn it_dodges_when_pressed_for_long_enough_and_only_hard_throws_at_once_afterwards() {
    for (level, recovery) in [("easy", 0.7), ("normal", 0.3), ("hard", 0.0)] {
        let mut pitch = Pitch::new(level, [500.0, 350.0], &[], &[[560.0, 350.0]]);
        let (waited, direction) = pitch.next(&["dodge"]).expect("a dodge");
        assert!((0.3..0.95).contains(&waited) && direction.x < 0.8, "{level}: {waited} s, {direction}");
        pitch.set(OWNER, "stamina", 0.0);
        pitch.add(MATE, "athlete", 1, [520.0, 120.0], 16.0);
        let (waited, _) = pitch.next(&["pass"]).expect("a pass");
        assert!((waited - recovery).abs() < 0.15, "{level}: {waited} s");
        assert_eq!(pitch.next(&["dodge"]), None, "it has no stamina");
    }
}
