//! What a condition that holds for few bots saves.

use glam::Vec2;
use tropism::{Behaviour, Spawn, World};

use crate::timing::{Timer, report};

const COUNT: usize = 10_000;

const WORK: [(&str, &str); 3] = [
    ("a sum over neighbours", r#"Separate(target: "others", when: "self.keen")"#),
    ("a sense that chooses", r#"Seek(target: "best", when: "self.keen")"#),
    ("a ray", r#"Push(vector: "(wall_distance(self, self.heading, 300), 0)", when: "self.keen")"#),
];

fn world(term: &str, one_in: u64) -> World {
    let text = format!(
        r#"Behaviour(
            reads: {{ "keen": false }},
            senses: {{ "others": All(tag: "bot", within: 20), "best": Best(from: "others", score: "it.pos.x") }},
            steering: {{ "go": {term} }},
        )"#
    );
    let (mut world, random, side) =
        (World::new(1), &mut fastrand::Rng::with_seed(1), Vec2::splat(crate::side_for(COUNT, 10.0)));
    let behaviour = Behaviour::parse("guarded.ron", &text).unwrap_or_else(|problems| panic!("{problems}"));
    let (behaviour, keen) = (Some(world.add_behaviour(&behaviour)), world.attribute("keen"));
    let wall = |_| {
        let from = crate::point_in(random, side);
        tropism::Wall { from: from.into(), to: (from + crate::direction(random) * 10.0).into(), radius: 0.0 }
    };
    world.set_walls(&Vec::from_iter((0..500).map(wall))).unwrap();
    for id in 0..COUNT as u64 {
        let position = crate::point_in(random, side).into();
        world.spawn(id, Spawn { tags: &["bot"], position, behaviour, ..Spawn::default() }).unwrap();
        world.set_attribute(id, keen, id % one_in == one_in - 1).unwrap();
    }
    world
}

pub fn run() {
    for (name, term) in WORK {
        let shares = [("true for all", 1), ("true for a tenth", 10), ("true for none", u64::MAX)];
        let mut runs = shares.map(|(share, one_in)| (Timer::new(share), world(term, one_in)));
        for _ in 0..60 {
            runs.iter_mut().for_each(|(timer, world)| timer.time(|| world.step(1.0 / 60.0)).unwrap());
        }
        report(&format!("A `when` on {name}"), "bot", &runs.each_ref().map(|(timer, _)| (timer, COUNT)));
    }
}
