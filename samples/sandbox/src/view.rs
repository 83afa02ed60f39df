//! What there is to draw.

use serde::{Deserialize, Serialize};
use tropism::BehaviourId;

use crate::format::{Kind, Setup};
use crate::game::{Body, State};

/// Red, green and blue, in sRGB.
pub type Colour = [u8; 3];

/// A body's outline. All but `Box` collide as circles.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Shape {
    /// A disc.
    #[default]
    Circle,
    /// An axis-aligned square whose half side is the radius.
    Box,
    /// Points the way that the body faces.
    Triangle,
    /// A square on its corner.
    Diamond,
    /// A hollow circle, for a zone.
    Ring,
}

/// A named path that bots can be given.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Route {
    /// Its name in the arena file.
    pub name: String,
    /// Its corners, in order.
    pub points: Vec<[f32; 2]>,
}

/// A short-lived mark where something happened.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Flash {
    /// What to draw.
    pub shape: FlashShape,
    /// The colour of whoever caused it.
    pub colour: Colour,
    /// Rises from 0 when it appears to 1 when it is gone.
    pub progress: f32,
}

/// The geometry of a [`Flash`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum FlashShape {
    /// A blast or a death.
    Ring { center: [f32; 2], radius: f32 },
    /// A hit or a teleport.
    Line { from: [f32; 2], to: [f32; 2] },
    /// An event, and how far it is heard.
    Noise { center: [f32; 2], radius: f32, name: String },
}

/// One thing in the arena.
#[derive(Clone, Copy)]
pub struct BodyView<'a> {
    pub(crate) body: &'a Body,
    pub(crate) kind: &'a Kind,
    pub(crate) setup: &'a Setup,
    pub(crate) state: &'a State,
}

impl<'a> BodyView<'a> {
    /// Its id in the runtime's world. No id is used twice, so a respawn has a new one.
    pub fn id(&self) -> u64 {
        self.body.id
    }

    /// The name of its kind.
    pub fn kind(&self) -> &'a str {
        &self.kind.name
    }

    /// The name of the spawn that it comes from, and which member of it this is. `None` if an
    /// effect made it.
    pub fn spawn(&self) -> Option<(&'a str, u32)> {
        self.body.origin.map(|origin| (self.setup.spawns[usize::from(origin.spawn)].name.as_str(), origin.member))
    }

    /// What to write beside it: the kind's `label`, or else a bot's kind. Often empty.
    pub fn label(&self) -> &'a str {
        &self.kind.label
    }

    /// The tags by which behaviours sense it.
    pub fn tags(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        self.kind.tags.iter().map(String::as_str)
    }

    /// Where its centre is.
    pub fn position(&self) -> [f32; 2] {
        self.body.position.into()
    }

    /// How it moved in the last step, per second.
    pub fn velocity(&self) -> [f32; 2] {
        self.body.velocity.into()
    }

    /// A unit vector.
    pub fn facing(&self) -> [f32; 2] {
        self.body.facing.into()
    }

    /// Half its width.
    pub fn radius(&self) -> f32 {
        self.body.radius
    }

    /// Its outline.
    pub fn shape(&self) -> Shape {
        self.kind.shape
    }

    /// The colour of its kind, or else of its team.
    pub fn colour(&self) -> Colour {
        self.kind.colour_in(self.body.team)
    }

    /// 0 is no team.
    pub fn team(&self) -> u16 {
        self.body.team
    }

    /// The behaviour that it runs in the runtime's world.
    pub fn behaviour(&self) -> Option<BehaviourId> {
        self.kind.behaviour.map(|index| self.state.behaviours[index])
    }

    /// Whether it runs a behaviour.
    pub fn is_bot(&self) -> bool {
        self.kind.behaviour.is_some()
    }

    /// Whether it is the one that a person can take over.
    pub fn is_player(&self) -> bool {
        self.state.player == Some(self.body.id)
    }

    /// `hp` over `max_hp`, if it has both.
    pub fn health(&self) -> Option<f32> {
        let (hp, most) = (self.attribute("hp")?, self.attribute("max_hp")?);
        (most > 0.0).then(|| (hp / most).clamp(0.0, 1.0))
    }

    /// Its `mass`, if it has one.
    pub fn size(&self) -> Option<f32> {
        self.attribute("mass")
    }

    /// One attribute, after buffs.
    pub fn attribute(&self, name: &str) -> Option<f32> {
        self.attributes().find(|&(found, _)| found == name).map(|(_, value)| value)
    }

    /// Its attributes, after buffs.
    pub fn attributes(&self) -> impl Iterator<Item = (&'a str, f32)> + use<'a> {
        let setup = self.setup;
        self.body.attributes.iter().map(move |attribute| (setup.attribute_name(attribute.id), attribute.value))
    }

    /// Each active buff's name and the seconds that it has left.
    pub fn buffs(&self) -> impl Iterator<Item = (&'a str, f32)> + use<'a> {
        let (tick, dt) = (self.state.tick, self.setup.dt());
        self.body.buffs.iter().map(move |buff| (buff.name.as_str(), buff.until.saturating_sub(tick) as f32 * dt))
    }
}
