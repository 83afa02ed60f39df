//! The settings of the rules that an arena switches on.

use tropism_text::{Node, quoted};

use super::formula::{Formula, Knows};
use super::reader::Reader;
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
        self.kind_set(node.fields("`collision`", &["among"], self.report).require("among"))
    }

    pub fn eating(&self, node: &Node, kinds: &[Kind]) -> Eating {
        let fields = node.fields("`eating`", &["eaters", "food", "ratio", "gain"], self.report);
        let with_mass = |setting| {
            let node = fields.require(setting);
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
            ratio: self.number(fields.get("ratio"), 1.0..=1000.0).unwrap_or(1.25),
            gain: self.measure(&fields, "gain").unwrap_or(1.0),
        }
    }

    pub fn waves(&self, node: &Node) -> Waves {
        let fields = node.fields("`waves`", &["of", "pause"], self.report);
        let spawns = self.items(fields.require("of"), "spawns in a wave", 256).iter();
        Waves {
            spawns: spawns.filter_map(|node| self.index(node, "spawn", &self.names.spawns)).collect(),
            pause: self.measure(&fields, "pause").unwrap_or(2.0),
        }
    }

    pub fn rounds(&self, node: &Node) -> Rounds {
        let fields = node.fields("`rounds`", &["until", "pause"], self.report);
        Rounds {
            until: self.formula_or(fields.require("until"), Knows::Arena, 0.0),
            pause: self.measure(&fields, "pause").unwrap_or(2.0),
        }
    }

    pub fn ball(&self, node: &Node) -> Option<Ball> {
        let known = [
            "kind",
            "players",
            "goals",
            "pass_speed",
            "shot_speed",
            "reach",
            "tackle_range",
            "tackle_cooldown",
            "tackle_stun",
            "safe_for",
            "kick_off",
            "stuck_after",
        ];
        let fields = node.fields("`ball`", &known, self.report);
        let measure = |name, default| self.measure(&fields, name).unwrap_or(default);
        Some(Ball {
            players: self.kind_set(fields.require("players")),
            goals: self.kind_set(fields.require("goals")),
            pass_speed: measure("pass_speed", 600.0),
            shot_speed: measure("shot_speed", 800.0),
            reach: measure("reach", 6.0),
            tackle_range: measure("tackle_range", 50.0),
            tackle_cooldown: measure("tackle_cooldown", 2.0),
            tackle_stun: measure("tackle_stun", 0.8),
            safe_for: measure("safe_for", 0.4),
            kick_off: measure("kick_off", 1.0),
            stuck_after: measure("stuck_after", 6.0),
            kind: self.kind_index(fields.require("kind")?)?,
        })
    }
}
