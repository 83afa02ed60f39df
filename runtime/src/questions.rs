//! For a game that knows its own world best: bots ask it what they can see, and how to get somewhere.
//!
//! ```
//! use tropism::questions::{Answer, Topic};
//! use tropism::{Behaviour, Spawn, World};
//!
//! let guard = r#"Behaviour(senses: { "foe": Nearest(tag: "thief", visible: true) }, steering: { "chase": Seek(target: "foe") })"#;
//! let mut world = World::new(0);
//! let behaviour = Some(world.add_behaviour(&Behaviour::parse("guard.ron", guard)?));
//! world.spawn(1, Spawn { behaviour, ..Spawn::default() })?;
//! world.spawn(2, Spawn { tags: &["thief"], position: [90.0, 0.0], ..Spawn::default() })?;
//! world.set_question_budget(64, 0);
//!
//! world.step(0.02)?;
//! for question in world.questions().to_vec() {
//!     assert_eq!((question.topic, question.to), (Topic::Sight, [90.0, 0.0]));
//!     world.answer(question, Answer { is_open: true, ..Answer::default() })?;
//! }
//! world.step(0.02)?;
//! assert!(world.intent(1).is_some_and(|intent| intent.velocity()[0] > 0.0));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

use serde::{Deserialize, Serialize};

/// What a bot wants to know. See [`World::set_question_budget`](crate::World::set_question_budget).
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Question {
    /// Who asks.
    pub bot: u64,
    /// What it asks.
    pub topic: Topic,
    /// One end. Where that is an entity, this is exactly the position that the game gave it.
    pub from: [f32; 2],
    /// The other end, likewise.
    pub to: [f32; 2],
    /// How far the line or the way must keep from what would block it.
    pub clearance: f32,
    #[serde(skip)]
    #[doc(hidden)]
    pub _non_exhaustive: (),
}

/// The first three are lines, and the last two are ways. The order is part of the format of files.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Topic {
    /// `visible` and `line_of_sight`.
    #[default]
    Sight,
    /// `line_of_fire`.
    Shot,
    /// `can_walk`: whether a body can go straight.
    Walk,
    /// `travel_distance`, `reachable` and `next_step`.
    Distance,
    /// The way that `Travel` or `FollowPath` is to follow.
    Route,
}

/// What the game found. Write `..Answer::default()` for the rest, as fields may be added.
#[derive(Clone, Copy, Debug, Default)]
pub struct Answer<'a> {
    /// Whether the line is clear, or the way gets to its end.
    pub is_open: bool,
    /// Of a way, in order. It may begin with `from`. One that is not open ends as near as it gets.
    pub corners: &'a [[f32; 2]],
    /// Of a way, for one that climbs. With 0, it is measured along the corners.
    pub length: f32,
    #[doc(hidden)]
    pub _non_exhaustive: (),
}

impl Topic {
    pub(crate) fn is_line(self) -> bool {
        self < Self::Distance
    }
}
