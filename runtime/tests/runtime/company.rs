//! A bot decides the same alone as in a batch, and as its explanation said, whatever built-ins it uses.

use std::collections::BTreeSet;

use fastrand::Rng;
use tropism::library::{self, Builtin, Family};
use tropism::{Bounds, Notice, Spawn, Value, Wall, World};

use crate::support::{DT, try_behaviour};

const NUMBERS: [&str; 6] = ["0", "30", "foe.distance", "random(0, 60)", "(self.pos.x / 10)", "count(foes)"];
const POINTS: [&str; 5] = ["self.pos", "foe.pos", "(40, 0)", "(foe.pos - self.pos)", "self.vel"];
const OTHERS: [&str; 8] = ["foe", "foes", "self.route", "'foe'", "true", "slope", "mood", "post"];

/// On one point, on a thing, on a wall, at the edge of a range and of the bounds, and with nothing near.
const PLACES: [[f32; 2]; 8] =
    [[0.0; 2], [0.0; 2], [10.0, 0.0], [40.0, 0.0], [-90.0, 0.0], [300.0, 5.0], [-250.0, 250.0], [7.0, 31.0]];

/// Bots part ways at each level of this, and on its track.
const ERRAND: &str = r#"orders: { "go": {} },
    states: {
        "busy": (when: "exists(foe)", steering: { "in": Seek(target: "foe") }, steps: {
            "try": (when: "foe.distance > 20", does: "cast", lasts: 0.01, then: "rest"),
            "rest": (lasts: "random(0, 0.04)", steering: { "out": Flee(target: "foes", weight: 2) }),
        }),
        "obey": (obeys: "go"),
    },
    tracks: { "eyes": (states: { "blink": (when: "chance(0.5)"), "stare": () }) }"#;

/// Where a built-in is written in a behaviour, with random arguments that may be of the wrong types.
fn usage(builtin: &Builtin, random: &mut Rng, hints: &[&'static str]) -> String {
    let (name, family) = (builtin.name(), builtin.family());
    let given = builtin.params().iter().zip(hints).filter(|(param, _)| param.default.is_none() || random.bool());
    let given = given.filter(|(param, _)| param.name != "group");
    let mut named: Vec<_> = given.map(|(param, it)| format!("{}: \"{}\"", param.name, it.trim_matches('\''))).collect();
    // Members of one formation are meant to depend on each other.
    named.extend((name == "Formation").then(|| r#"group: "self.vel.x""#.to_owned()));
    let call = if family == Family::Constant { name.to_owned() } else { format!("{name}({})", hints.join(", ")) };
    let stock = format!("{name}({})", named.join(", "));
    let carrying = |formula: &str| {
        format!(r#"{ERRAND}, actions: {{ "cast": (takes_time: true), "tell": (with: {{ "it": "{formula}" }}) }}"#)
    };
    let (senses, fields, rest) = match family {
        Family::Constant | Family::Function => (String::new(), String::new(), carrying(&call)),
        Family::Source => (format!(r#""one": Random(from: {stock})"#), String::new(), carrying("one")),
        Family::Score => (String::new(), format!(r#""other": {{ "it": {stock} }}"#), carrying("other(self)")),
        Family::Curve => (
            String::new(),
            format!(r#""other": {{ "it": FromNearest(target: "foes", curve: {stock}) }}"#),
            carrying("other(self)"),
        ),
        Family::Steering => (String::new(), String::new(), format!(r#"steering: {{ "it": {stock} }}"#)),
        Family::Shape => (
            String::new(),
            String::new(),
            format!(r#"steering: {{ "it": Formation(target: "foe", shape: {stock}, group: "self.vel.x") }}"#),
        ),
        Family::Motion => {
            (String::new(), String::new(), format!(r#"steering: {{ "run": Flee(target: "foes") }}, motion: {stock}"#))
        }
        _ => (String::new(), String::new(), format!(r#"actions: {{ "tell": (chance: {name}("{}")) }}"#, hints[0])),
    };
    format!(
        r#"reads: {{ "route": Path }}, memory: {{ "mood": (start: 0, set: "mood + 1") }}, claims: {{ "post": (on: "foe") }},
           senses: {{ "foe": Nearest(tag: "foe", within: 100), "foes": All(tag: "foe", within: 100), {senses} }},
           fields: {{ "slope": {{ "near": Around(target: "foes", curve: [(0, 1), (100, 0)]) }}, {fields} }}, {rest}"#
    )
}

/// Guesses arguments until they fit, starting from what the names of the settings suggest.
fn random_behaviour(builtin: &Builtin, random: &mut Rng) -> Option<tropism::Behaviour> {
    (0..400).find_map(|attempt| {
        let guess = |param: &library::Param| match param.name {
            _ if attempt > 0 && random.u8(..4) == 0 => {
                *random.choice(NUMBERS.iter().chain(&POINTS).chain(&OTHERS).collect::<Vec<_>>()).unwrap()
            }
            "target" | "behind" => ["foe", "foes"][random.usize(..2)],
            "path" | "shape" => "self.route",
            "tag" | "event" | "list" => "'foe'",
            "curve" => "Linear",
            "field" | "cost" => "slope",
            "repeat" | "clockwise" | "from_start" => "true",
            "claim" => "post",
            "outcome_of" => ["cast", "busy"][random.usize(..2)],
            "name" | "memory" => "mood",
            "entity" | "on" => "foe",
            "v" | "vector" | "around" | "ahead" | "point" | "direction" | "normal" | "offset" | "protect" => {
                POINTS[random.usize(..5)]
            }
            "a" | "b" | "from" | "to" | "at" if attempt % 2 == 1 => POINTS[random.usize(..5)],
            _ => NUMBERS[random.usize(..6)],
        };
        let hints: Vec<_> = builtin.params().iter().map(guess).collect();
        try_behaviour(&usage(builtin, random, &hints).replace("\"Linear\"", "Linear(from: 0, to: 99)")).ok()
    })
}

/// All the bodies are there either way, but only those that `thinks` picks are bots.
fn awkward_world(behaviour: &tropism::Behaviour, thinks: impl Fn(u64) -> bool) -> World {
    let mut world = World::new(3);
    let (behaviour, route) = (world.add_behaviour(behaviour), world.attribute("route"));
    world.set_bounds(Some(Bounds::Box { min: [-300.0; 2], max: [300.0; 2] })).unwrap();
    world.set_walls(&[Wall { from: [40.0, -30.0], to: [40.0, 30.0], radius: 2.0 }]).unwrap();
    // With a budget to share, company is part of the world.
    world.set_planning_budget(u32::MAX).unwrap();
    for (id, position) in [(100, [10.0, 0.0]), (101, [60.0, 10.0]), (102, [60.0, 10.0])] {
        world
            .spawn(id, Spawn { tags: &["foe"], position, velocity: [-20.0, 0.0], radius: 5.0, ..Spawn::default() })
            .unwrap();
    }
    for (id, position) in (0..).zip(PLACES) {
        let (velocity, behaviour) = ([id as f32 * 9.0, 0.0], thinks(id).then_some(behaviour));
        world.spawn(id, Spawn { position, velocity, radius: 4.0, behaviour, ..Spawn::default() }).unwrap();
        if id != 6 {
            world.set_attribute(id, route, Value::Path(vec![[0.0; 2], [40.0, 0.0], [90.0, 9.0]])).unwrap();
        }
    }
    world
}

#[test]
fn with_every_built_in_a_bot_does_in_company_what_it_does_alone_and_what_it_said() {
    let (mut random, mut untried) = (Rng::with_seed(1), BTreeSet::new());
    for builtin in library::all().filter(|builtin| !builtin.doc().is_empty()).flat_map(|builtin| [builtin; 3]) {
        let Some(behaviour) = random_behaviour(builtin, &mut random) else {
            untried.insert(builtin.name());
            continue;
        };
        let mut together = awkward_world(&behaviour, |_| true);
        let mut alone: Vec<World> =
            (0..PLACES.len() as u64).map(|only| awkward_world(&behaviour, |id| id == only)).collect();
        for _ in 0..3 {
            let foretold: Vec<_> = (0..PLACES.len() as u64).map(|id| together.explain(id, DT).unwrap()).collect();
            together.step(DT).unwrap();
            for (world, why) in alone.iter_mut().zip(foretold) {
                world.step(DT).unwrap();
                let (intent, text) = (together.intent(why.id).unwrap(), behaviour.sources().next().unwrap().1);
                assert_eq!(intent.hash(), world.intent(why.id).unwrap().hash(), "bot {} of {text}", why.id);
                let bits = |velocity: [f32; 2], goal: Option<[f32; 2]>| {
                    (velocity.map(f32::to_bits), goal.map(|it| it.map(f32::to_bits)))
                };
                assert_eq!(
                    bits(why.velocity, why.destination),
                    bits(intent.velocity(), intent.destination()),
                    "bot {} of {text}",
                    why.id
                );
            }
        }
    }
    assert_eq!(untried, BTreeSet::new());
}

/// The same behaviour with other things before its own, so that its slots, attributes and sets of tags have other numbers.
fn cousin(behaviour: &tropism::Behaviour) -> tropism::Behaviour {
    let mut text = behaviour.sources().next().unwrap().1.to_owned();
    let additions =
        [("reads: {", r#""aim": 1,"#), ("senses: {", r#""kin": Nearest(tag: "kin", where: "it.aim > 0", every: 1),"#)];
    for (section, addition) in additions {
        assert_eq!(text.matches(section).count(), 1);
        text = text.replace(section, &format!("{section} {addition}"));
    }
    tropism::Behaviour::parse("bot.ron", &text).unwrap()
}

fn outcome(world: &World, id: u64) -> (u64, Vec<&Notice>) {
    (world.intent(id).unwrap().hash(), world.notices().iter().filter(|notice| notice.bot == Some(id)).collect())
}

/// Returns whether the two kinds did anything differently.
fn assert_same_mixed_as_apart(kinds: &[tropism::Behaviour; 2]) -> bool {
    let (mut apart, mut mixed) =
        (kinds.each_ref().map(|it| awkward_world(it, |_| true)), awkward_world(&kinds[0], |_| false));
    let ids = [&kinds[0], &kinds[1], &cousin(&kinds[0]), &cousin(&kinds[1])].map(|it| mixed.add_behaviour(it));
    (0..PLACES.len()).for_each(|id| mixed.set_behaviour(id as u64, Some(ids[id % 4])).unwrap());
    let mut differ = false;
    for _ in 0..4 {
        apart.iter_mut().chain([&mut mixed]).for_each(|world| world.step(DT).unwrap());
        for id in 0..PLACES.len() as u64 {
            let kind = id as usize % 2;
            let text = kinds[kind].sources().next().unwrap().1;
            assert_eq!(outcome(&mixed, id), outcome(&apart[kind], id), "bot {id} of {text}");
            differ |= outcome(&apart[0], id) != outcome(&apart[1], id);
        }
    }
    differ
}

#[test]
fn with_every_built_in_a_bot_does_among_other_behaviours_what_it_does_among_its_own() {
    let mut random = Rng::with_seed(2);
    for builtin in library::all().filter(|builtin| !builtin.doc().is_empty()) {
        assert_same_mixed_as_apart(&[(); 2].map(|()| random_behaviour(builtin, &mut random).unwrap()));
    }
}

/// Its velocity shows the formula's value.
fn weighing(formula: &str) -> tropism::Behaviour {
    let text = format!(
        r#"reads: {{ "route": Path, "one": 1, "two": 2 }},
           memory: {{ "slow": (start: 0, set: "slow + 1"), "fast": (start: 0, set: "fast + 2") }},
           senses: {{ "foe": Nearest(tag: "foe"), "foes": All(tag: "foe"), "ghosts": All(tag: "ghost") }},
           fields: {{
               "steep": {{ "it": Around(target: "foes", curve: [(0, 1), (100, 0)]) }},
               "flat": {{ "it": Around(target: "foes", curve: [(0, 1), (200, 0)]) }},
           }},
           steering: {{ "east": Seek(target: "self.pos + (9, 0)"), "in": Seek(target: "foe", weight: "{formula}") }}"#
    );
    try_behaviour(&text).unwrap_or_else(|problems| panic!("{problems}"))
}

#[test]
fn behaviours_that_differ_in_one_word_are_not_taken_for_each_other() {
    for formulas in [
        ["foe.distance / 20", "foe.distance / 30"],
        ["foe.distance - self.pos.x", "self.pos.x - foe.distance"],
        ["self.pos.x", "self.pos.y"],
        ["self.one", "self.two"],
        ["slow", "fast"],
        ["count(foes)", "count(ghosts)"],
        ["if has_tag(foe, 'foe') then 1 else 0", "if has_tag(foe, 'ghost') then 1 else 0"],
        ["steep(self)", "flat(self)"],
        ["sin(foe.distance)", "cos(foe.distance)"],
    ] {
        assert!(assert_same_mixed_as_apart(&formulas.map(weighing)), "{formulas:?}");
    }
}

/// One thing very far away makes every bot test all its pieces for overflow. Returns how many tests failed.
fn faults_whether_quick_or_careful(behaviour: &tropism::Behaviour, scale: f32) -> usize {
    let mut quick = awkward_world(behaviour, |_| true);
    quick.set_bounds(None).unwrap();
    let motions = Vec::from_iter(quick.entities().map(|it| (it.id, [it.position, it.velocity])));
    for (id, motion) in motions {
        let [position, velocity] = motion.map(|vector| vector.map(|part| part * scale));
        quick.set_motion(id, position, velocity).unwrap();
    }
    let mut careful = quick.clone();
    careful.spawn(999, Spawn { position: [1e20, 0.0], ..Spawn::default() }).unwrap();
    [&mut quick, &mut careful].into_iter().for_each(|world| world.step(DT).unwrap());
    for id in 0..PLACES.len() as u64 {
        let text = behaviour.sources().next().unwrap().1;
        assert_eq!(outcome(&quick, id), outcome(&careful, id), "bot {id} at a scale of {scale}, of {text}");
    }
    quick.notices().len()
}

#[test]
fn with_every_built_in_the_tests_for_overflow_that_are_left_out_could_not_have_failed() {
    let (mut random, mut faults) = (Rng::with_seed(3), 0);
    for builtin in library::all().filter(|builtin| !builtin.doc().is_empty()) {
        let behaviour = random_behaviour(builtin, &mut random).unwrap();
        faults +=
            [1e-30, 3e9, 1e17, 1e36].map(|it| faults_whether_quick_or_careful(&behaviour, it)).iter().sum::<usize>();
    }
    assert!(faults > 100, "{faults}");
}

#[test]
fn a_formula_that_overflows_is_noticed_however_near_everything_is() {
    for (formula, scale) in [
        ("self.pos.x * self.pos.x * self.pos.y * self.vel.x", 3e9),
        ("self.pos.x * 1e30", 3e9),
        ("1e30 / self.pos.x", 1e-30),
        ("self.pos.x / 1e-30", 3e9),
        ("abs(self.pos.x) * 1e30 - abs(self.pos.y) * 1e30", 3e9),
        ("max(self.pos.x, 1) * 1e30", 3e9),
        ("self.pos.x * 1e20", 1e17),
    ] {
        assert!(faults_whether_quick_or_careful(&weighing(formula), scale) > 0, "{formula}");
    }
}
