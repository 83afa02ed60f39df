use glam::Vec2;
use serde::{Deserialize, Serialize};

use crate::format::{AttributeId, Modifier};

/// Buffs cannot take an attribute beyond this.
const LARGEST: f32 = 1e9;

/// One thing in the arena.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Body {
    pub id: u64,
    pub position: Vec2,
    /// How it really moved in the last step.
    pub velocity: Vec2,
    /// How it would move by itself: by choice, or else by momentum.
    pub drive: Vec2,
    pub facing: Vec2,
    pub radius: f32,
    pub team: u16,
    /// Dead bodies stay until the end of the tick, so that handles do.
    pub is_dead: bool,
    /// Whether it flew into a wall or the bounds in the last step.
    pub met_wall: bool,
    pub attributes: Vec<Attribute>,
    pub buffs: Vec<Buff>,
    /// One for each effect of its kind.
    pub timers: Vec<Timer>,
    pub shove: Option<Shove>,
    pub origin: Option<Origin>,
    /// Whoever spawned it with an effect.
    pub owner: Option<u64>,
    pub expires: Option<u64>,
    pub script: ScriptPlace,
    /// Its behaviour's state on the last step.
    pub state: Option<String>,
    /// Its latest actions and their ticks, for combos.
    pub recent_actions: Vec<(String, u64)>,
    pub reported: Reported,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Attribute {
    pub id: AttributeId,
    pub base: f32,
    /// After buffs.
    pub value: f32,
    /// What the runtime was last told.
    pub reported: Option<f32>,
}

/// What the runtime was last told, which during a step is how the step began.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Reported {
    pub position: Vec2,
    pub velocity: Vec2,
    pub facing: Vec2,
    pub radius: f32,
    pub team: u16,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Buff {
    pub name: String,
    pub until: u64,
    pub changes: Vec<(AttributeId, Modifier, f32)>,
}

/// Where one effect stands for one body.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Timer {
    /// The end of its cooldown.
    pub ready_at: u64,
    /// When `Every` next comes round.
    pub due_at: u64,
    /// Whether its trigger held when last looked at, or for a zone, whether the body was in it.
    pub was_set_off: bool,
}

/// A push or a dash, which takes the place of a body's own movement.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Shove {
    pub velocity: Vec2,
    pub until: u64,
}

/// The spawn that made a body, and which of its members it is.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Origin {
    pub spawn: u16,
    pub member: u32,
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct ScriptPlace {
    pub cue: u32,
    pub waiting_until: u64,
}

impl Attribute {
    pub fn new(id: AttributeId, base: f32) -> Self {
        Self { id, base, value: base, reported: None }
    }
}

impl Body {
    fn attribute(&self, id: AttributeId) -> Option<&Attribute> {
        self.attributes.iter().find(|attribute| attribute.id == id)
    }

    pub fn value(&self, id: AttributeId) -> Option<f32> {
        self.attribute(id).map(|attribute| attribute.value)
    }

    pub fn base(&self, id: AttributeId) -> Option<f32> {
        self.attribute(id).map(|attribute| attribute.base)
    }

    pub fn is(&self, id: AttributeId) -> bool {
        self.value(id).is_some_and(|value| value > 0.0)
    }

    /// Does nothing to a body without the attribute.
    pub fn set_base(&mut self, id: AttributeId, base: f32) {
        if let Some(attribute) = self.attributes.iter_mut().find(|attribute| attribute.id == id) {
            attribute.base = base.clamp(-LARGEST, LARGEST);
            self.apply_buffs();
        }
    }

    /// A buff replaces one of the same name, so picking it up again only extends it.
    pub fn add_buff(&mut self, buff: Buff) {
        self.buffs.retain(|other| other.name != buff.name);
        self.buffs.push(buff);
        self.apply_buffs();
    }

    pub fn expire_buffs(&mut self, tick: u64) {
        if self.buffs.iter().any(|buff| buff.until <= tick) {
            self.buffs.retain(|buff| buff.until > tick);
            self.apply_buffs();
        }
    }

    pub fn apply_buffs(&mut self) {
        for attribute in &mut self.attributes {
            let changes = self.buffs.iter().flat_map(|buff| &buff.changes).filter(|change| change.0 == attribute.id);
            attribute.value = changes.fold(attribute.base, |value, &(_, modifier, amount)| {
                let changed = match modifier {
                    Modifier::Add => value + amount,
                    Modifier::Times => value * amount,
                    Modifier::Set => amount,
                };
                changed.clamp(-LARGEST, LARGEST)
            });
        }
    }

    /// Team mates are friends, and so are a body, what it spawned and their siblings.
    pub fn is_friend_of(&self, other: &Body) -> bool {
        let is_kin = self.owner.unwrap_or(self.id) == other.owner.unwrap_or(other.id);
        is_kin
            || self.owner == Some(other.id)
            || other.owner == Some(self.id)
            || (self.team != 0 && self.team == other.team)
    }
}
