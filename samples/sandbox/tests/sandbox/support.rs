use std::collections::BTreeMap;
use std::io;

use glam::Vec2;
use tropism::{Disk, Files, Problems};
use tropism_sandbox::{Arena, BodyView, PlayerInput, Sandbox};

pub const SAMPLES: [&str; 15] = [
    "mass",
    "survival",
    "survival_giants",
    "survival_fast",
    "survival_shrink",
    "survival_boss",
    "dodge",
    "robots",
    "ball",
    "stealth",
    "squad",
    "sheepdog",
    "dungeon",
    "skirmish",
    "race",
];

pub const SEEKER: &str = r#"Behaviour(
    params: { "speed": 60 },
    senses: { "goal": Nearest(tag: "bait") },
    steering: { "go": Seek(target: "goal") },
    motion: Heading(speed: "speed"),
)"#;

/// Texts in memory, over the repository's own files.
struct Overlay(BTreeMap<String, String>);

impl Files for Overlay {
    fn read(&self, path: &str) -> io::Result<String> {
        self.0.read(path).or_else(|_| Disk.read(&format!("{}/../../{path}", env!("CARGO_MANIFEST_DIR"))))
    }
}

pub fn files(texts: &[(&str, &str)]) -> impl Files + use<> {
    let all = [("seeker.ron", SEEKER)].into_iter().chain(texts.iter().copied());
    Overlay(all.map(|(path, text)| (path.to_owned(), text.to_owned())).collect())
}

/// `sections` is what goes between the brackets of `Arena(…)`.
pub fn load(sections: &str, others: &[(&str, &str)]) -> Result<Arena, Problems> {
    let text = format!("Arena({sections})");
    Arena::load(&files(&[others, &[("arena.ron", &text)]].concat()), "arena.ron")
}

pub fn arena_with(sections: &str, others: &[(&str, &str)]) -> Arena {
    load(sections, others).unwrap_or_else(|problems| panic!("{problems}"))
}

pub fn arena(sections: &str) -> Arena {
    arena_with(sections, &[])
}

pub fn start(sections: &str) -> Sandbox {
    Sandbox::new(&arena(sections), 1)
}

/// A sample arena with some sections changed.
pub fn variant(name: &str, sections: &str) -> Arena {
    arena(&format!("extends: \"samples/arenas/{name}.ron\", {sections}"))
}

pub fn sample(name: &str) -> Arena {
    variant(name, "")
}

pub fn run(sandbox: &mut Sandbox, ticks: u32) {
    hold(sandbox, &PlayerInput::default(), ticks);
}

pub fn hold(sandbox: &mut Sandbox, input: &PlayerInput, ticks: u32) {
    for _ in 0..ticks {
        sandbox.step(input);
    }
    assert_eq!(sandbox.stats().counter("runtime_errors"), 0.0);
}

pub fn walking(movement: [f32; 2]) -> PlayerInput {
    PlayerInput { in_control: true, movement, ..PlayerInput::default() }
}

/// One step with the first key for this action down.
pub fn press(sandbox: &mut Sandbox, action: &str, aim: Option<[f32; 2]>) {
    let mut input = PlayerInput { aim, ..walking([0.0, 0.0]) };
    input.press(sandbox.arena().controls().iter().position(|control| control.action == action).expect("a control"));
    hold(sandbox, &input, 1);
}

pub fn all<'a>(sandbox: &'a Sandbox, name: &'a str) -> impl Iterator<Item = BodyView<'a>> {
    sandbox.bodies().filter(move |body| body.kind() == name || body.tags().any(|tag| tag == name))
}

pub fn one<'a>(sandbox: &'a Sandbox, name: &'a str) -> BodyView<'a> {
    all(sandbox, name).next().unwrap_or_else(|| panic!("no {name} at tick {}", sandbox.tick()))
}

pub fn value(sandbox: &Sandbox, name: &str, attribute: &str) -> f32 {
    one(sandbox, name).attribute(attribute).expect("the attribute")
}

pub fn at(body: BodyView) -> Vec2 {
    body.position().into()
}

#[track_caller]
pub fn assert_near(body: BodyView, expected: [f32; 2]) {
    assert!(at(body).distance(expected.into()) < 0.1, "{} is at {}, not {expected:?}", body.kind(), at(body));
}

/// Seeds 1 to `usual`, or to `TROPISM_SEEDS` for a wider check.
pub fn seeds(usual: u64) -> std::ops::RangeInclusive<u64> {
    1..=std::env::var("TROPISM_SEEDS").map_or(usual, |count| count.parse().expect("a number of seeds"))
}

/// Where to look when an assertion fails.
pub fn moment(sandbox: &Sandbox) -> String {
    format!("tick {} of seed {}", sandbox.tick(), sandbox.seed())
}

/// Empty before a bot's first decision.
pub fn state(sandbox: &Sandbox, id: u64) -> &str {
    sandbox.world().intent(id).and_then(|intent| intent.state()).unwrap_or_default()
}

pub fn line_distance(point: Vec2, from: Vec2, to: Vec2) -> f32 {
    point.distance(from.lerp(to, ((point - from).dot(to - from) / from.distance_squared(to)).clamp(0.0, 1.0)))
}
