use std::collections::BTreeMap;

use bevy::prelude::*;
use tropism::Value;

/// Something that bots can sense, at its `Transform`. A parent's transform is not taken into account.
#[derive(Component, Clone, Debug, Default, PartialEq)]
#[require(Transform, Velocity)]
pub struct Body {
    /// What senses find it by.
    pub tags: Vec<String>,
    /// Its side.
    pub team: u16,
    /// Its size.
    pub radius: f32,
}

impl Body {
    /// With one tag.
    pub fn tagged(tag: impl Into<String>) -> Self {
        Self { tags: vec![tag.into()], ..default() }
    }
}

/// How a body really moves, in units per second on the [`Plane`](crate::Plane). The game keeps it up to date.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Deref, DerefMut)]
pub struct Velocity(pub Vec2);

/// What behaviours list under `reads`.
#[derive(Component, Clone, Debug, Default, PartialEq, Deref, DerefMut)]
pub struct Attributes(pub BTreeMap<String, Value>);

/// Makes a body decide. It stands still until a bundle with its behaviour has loaded.
#[derive(Component, Clone, Debug, PartialEq)]
#[require(Body, Intent, Params)]
pub struct Bot {
    /// With another name, the bot starts afresh.
    pub behaviour: String,
}

impl Bot {
    /// By its name in a bundle.
    pub fn new(behaviour: impl Into<String>) -> Self {
        Self { behaviour: behaviour.into() }
    }
}

/// Overrides params for one bot.
#[derive(Component, Clone, Debug, Default, PartialEq, Deref, DerefMut)]
pub struct Params(pub BTreeMap<String, f32>);

/// Makes a bot think only in one step of so many, from 1 to 3,600, as for one that is far from the player. In
/// between, its [`Intent`] stands.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq, Deref, DerefMut)]
pub struct ThinkInterval(pub u32);

/// What a bot decided in the last step.
#[derive(Component, Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Intent {
    /// In units per second.
    pub velocity: Vec2,
    /// The way to travel, as a unit vector. It is kept while the bot stands still.
    pub heading: Vec2,
    /// The way to look, as a unit vector.
    pub facing: Vec2,
    /// Where it is going, for a game with its own navigation.
    pub destination: Option<Vec2>,
    /// The full name of its innermost state.
    pub state: Option<String>,
    /// Every state that it is in, each before those inside it. Those of its tracks are among them.
    pub states: Vec<String>,
    /// Whether it chose a state in this step, even the same one again.
    pub decided: bool,
    /// Whether its route ends short of a goal that cannot be reached.
    pub falls_short: bool,
    /// The name of the link that it is taking, and the far end. It stands until the game has put the bot there.
    pub crossing: Option<(String, Vec2)>,
    /// The throttle and the steering of one that moves by `Drive`, each from -1 to 1.
    pub pedals: Option<[f32; 2]>,
}

/// An action that a bot fired in the last step.
#[derive(Message, Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ActionFired {
    /// Who fired it.
    pub bot: Entity,
    /// Its name in the behaviour.
    pub name: String,
    /// The values under its `with`.
    pub payload: BTreeMap<String, Value>,
    /// If it takes time: the number to give to `finish` on [`Bots`](crate::Bots).
    pub attempt: Option<u32>,
}

/// A bot has given up an action that takes time. Read these before [`ActionFired`].
#[derive(Message, Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ActionCancelled {
    /// Who fired it.
    pub bot: Entity,
    /// Its name in the behaviour.
    pub name: String,
    /// Which firing.
    pub attempt: u32,
}

/// An order that was given with `order` on [`Bots`](crate::Bots) is over.
#[derive(Message, Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct OrderEnded {
    /// Who had it.
    pub bot: Entity,
    /// As `order` gave it.
    pub number: u32,
    /// Whether the state that obeyed it did.
    pub has_succeeded: bool,
}
