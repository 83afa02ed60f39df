//! The settings of the rules that an arena switches on.

use tropism_text::{Node, quoted};

use super::formula::{Formula, Knows};
use super::reader::Reader;
use super::schema;
use super::{AttributeId, Kind, KindSet};

pub struct Eating {
    pub eaters: KindSet,
    pub food: KindSet,
    /// How many times heavier an eater must be.
    pub ratio: f32,
    /// The share of a meal's mass that is kept.
    pub gain: f32,
}

pub struct Waves {
    /// Indexes of the spawns that come again with each wave.
    pub spawns: Vec<usize>,
    pub pause: f32,
}

pub struct Rounds {
    pub until: Formula,
    pub pause: f32,
}

pub struct Ball {
    pub kind: usize,
    pub players: KindSet,
    pub goals: KindSet,
    pub pass_speed: f32,
    pub shot_speed: f32,
    /// How far beyond touching a loose ball is caught.
    pub reach: f32,
    /// From centre to centre.
    pub tackle_range: f32,
    pub tackle_cooldown: f32,
    pub tackle_stun: f32,
    /// How long a new holder cannot be tackled.
    pub safe_for: f32,
    pub kick_off: f32,
    pub stuck_after: f32,
}

impl Ball {
    pub const PASS: &str = "pass";
    pub const SHOOT: &str = "shoot";
    pub const TACKLE: &str = "tackle";
    pub const ACTIONS: [&str; 3] = [Self::PASS, Self::SHOOT, Self::TACKLE];
}

impl Reader<'_> {
    pub fn collision(&self, node: &Node) -> KindSet {
        self.kind_set(node.fields(&schema::COLLISION, self.report).get("among"))
    }

    pub fn eating(&self, node: &Node, kinds: &[Kind]) -> Eating {
        let fields = node.fields(&schema::EATING, self.report);
        let with_mass = |setting| {
            let node = fields.get(setting);
            let set = self.kind_set(node);
            if let Some((node, kind)) = node.zip(set.iter().find(|&kind| !kinds[kind].has(AttributeId::MASS))) {
                let message = format!("the kind {} has no `mass`, which eating needs", quoted(&kinds[kind].name));
                self.report.error(&node.span, message, "add \"mass\" to its `attributes`");
            }
            set
        };
        Eating {
            eaters: with_mass("eaters"),
            food: with_mass("food"),
            ratio: fields.measure("ratio"),
            gain: fields.measure("gain"),
        }
    }

    pub fn waves(&self, node: &Node) -> Waves {
        let fields = node.fields(&schema::WAVES, self.report);
        let spawns = self.items(fields.get("of"), "spawns in a wave", 256).iter();
        Waves {
            spawns: spawns.filter_map(|node| self.index(node, "spawn", &self.names.spawns)).collect(),
            pause: fields.measure("pause"),
        }
    }

    pub fn rounds(&self, node: &Node) -> Rounds {
        let fields = node.fields(&schema::ROUNDS, self.report);
        Rounds { until: self.amount(&fields, "until", Knows::Arena), pause: fields.measure("pause") }
    }

    pub fn ball(&self, node: &Node) -> Option<Ball> {
        let fields = node.fields(&schema::BALL, self.report);
        Some(Ball {
            players: self.kind_set(fields.get("players")),
            goals: self.kind_set(fields.get("goals")),
            pass_speed: self.length(&fields, "pass_speed"),
            shot_speed: self.length(&fields, "shot_speed"),
            reach: self.length(&fields, "reach"),
            tackle_range: self.length(&fields, "tackle_range"),
            tackle_cooldown: fields.measure("tackle_cooldown"),
            tackle_stun: fields.measure("tackle_stun"),
            safe_for: fields.measure("safe_for"),
            kick_off: fields.measure("kick_off"),
            stuck_after: fields.measure("stuck_after"),
            kind: self.kind_index(fields.get("kind")?)?,
        })
    }
}
