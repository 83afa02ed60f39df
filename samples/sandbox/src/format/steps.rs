//! The steps that an effect takes, and whom they act on.

use serde::{Deserialize, Serialize};
use tropism_text::{Fields, Node};

use super::formula::{Formula, Knows};
use super::reader::Reader;
use super::{AttributeId, KindSet, Place};

/// Each step's name and its settings.
const STEPS: [(&str, &[&str]); 13] = [
    ("Damage", &["amount", "who"]),
    ("Change", &["attribute", "by", "who"]),
    ("Set", &["attribute", "to", "who"]),
    ("Buff", &["name", "lasts", "add", "times", "set", "who"]),
    ("Push", &["distance", "over", "who"]),
    ("Dash", &["distance", "over", "who"]),
    ("Teleport", &["to", "who"]),
    ("Destroy", &["who"]),
    ("Spawn", &["kind", "count", "at", "speed", "spread"]),
    ("Emit", &["event", "range", "value", "who"]),
    ("Score", &["points", "who"]),
    ("Flash", &["radius", "who"]),
    ("Switch", &["piece", "on"]),
];

/// Something done to each body that `who` picks.
pub struct Step {
    pub who: Who,
    pub deed: Deed,
}

pub enum Deed {
    Damage(Formula),
    Change(AttributeId, Formula),
    Set(AttributeId, Formula),
    Buff { name: String, lasts: Formula, changes: Vec<(AttributeId, Modifier, Formula)> },
    Push { distance: Formula, over: f32 },
    Dash { distance: Formula, over: f32 },
    Teleport(Place),
    Destroy,
    Spawn(Launch),
    Emit { event: String, range: Formula, value: Formula },
    Score(Formula),
    Flash(Formula),
    Switch { piece: String, on: Formula },
}

/// New bodies made by an effect.
pub struct Launch {
    pub kind: usize,
    pub count: Formula,
    pub at: Place,
    pub speed: Formula,
    /// In radians.
    pub spread: f32,
}

/// How a buff changes an attribute.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Modifier {
    Add,
    Times,
    Set,
}

pub enum Who {
    Own,
    Target,
    /// Whoever spawned it.
    Owner,
    Nearest(Search),
    Everyone(Search),
}

/// Other bodies near one.
pub struct Search {
    pub kinds: KindSet,
    pub within: Formula,
    pub side: Side,
    /// The cosine of half the arc.
    pub cone: Option<f32>,
    pub through_walls: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Side {
    Foes,
    Friends,
    Any,
}

impl Reader<'_> {
    pub fn step(&self, node: &Node) -> Option<Step> {
        let name = node.variant("a step of an effect", &STEPS.map(|(name, _)| name), self.report)?;
        let (_, settings) = STEPS.iter().find(|&&(known, _)| known == name)?;
        let fields = node.fields(&format!("`{name}`"), settings, self.report);
        let usual = if matches!(name, "Damage" | "Push") { Who::Target } else { Who::Own };
        let who = fields.get("who").and_then(|node| self.who(node)).unwrap_or(usual);
        Some(Step { who, deed: self.deed(name, &fields)? })
    }

    fn deed(&self, name: &str, fields: &Fields) -> Option<Deed> {
        let required = |setting| self.formula_or(fields.require(setting), Knows::BodyAndTarget, 0.0);
        let optional = |setting, default| self.formula_or(fields.get(setting), Knows::BodyAndTarget, default);
        let text = |setting| Some(fields.require(setting)?.label(self.report)?.to_owned());
        let attribute = || {
            let node = fields.require("attribute")?;
            self.attribute(node.text(self.report)?, &node.span)
        };
        let over = || self.measure(fields, "over").unwrap_or(0.15);
        Some(match name {
            "Damage" => Deed::Damage(required("amount")),
            "Change" => attribute().zip(Some(required("by"))).map(|(id, by)| Deed::Change(id, by))?,
            "Set" => attribute().zip(Some(required("to"))).map(|(id, to)| Deed::Set(id, to))?,
            "Buff" => Deed::Buff { lasts: required("lasts"), changes: self.buff_changes(fields), name: text("name")? },
            "Push" => Deed::Push { distance: required("distance"), over: over() },
            "Dash" => Deed::Dash { distance: required("distance"), over: over() },
            "Teleport" => Deed::Teleport(self.place(fields.require("to")?, true)?),
            "Destroy" => Deed::Destroy,
            "Spawn" => Deed::Spawn(Launch {
                count: optional("count", 1.0),
                at: fields.get("at").and_then(|node| self.place(node, true)).unwrap_or(Place::Here),
                speed: optional("speed", 0.0),
                spread: self.number(fields.get("spread"), 0.0..=360.0).unwrap_or(0.0).to_radians(),
                kind: self.kind_index(fields.require("kind")?)?,
            }),
            "Emit" => Deed::Emit { range: required("range"), value: optional("value", 1.0), event: text("event")? },
            "Score" => Deed::Score(optional("points", 1.0)),
            "Switch" => {
                let piece = self.index(fields.require("piece")?, "piece", &self.names.pieces)?;
                Deed::Switch { piece: self.names.pieces[piece].clone(), on: required("on") }
            }
            _ => Deed::Flash(required("radius")),
        })
    }

    fn buff_changes(&self, fields: &Fields) -> Vec<(AttributeId, Modifier, Formula)> {
        let read = |(setting, modifier)| {
            let amounts = self.amounts(fields.map(setting), Knows::BodyAndTarget);
            amounts.into_iter().map(move |(id, amount)| (id, modifier, amount))
        };
        [("add", Modifier::Add), ("times", Modifier::Times), ("set", Modifier::Set)]
            .into_iter()
            .flat_map(read)
            .collect()
    }

    fn who(&self, node: &Node) -> Option<Who> {
        let known = ["Self", "Target", "Owner", "Nearest", "Everyone"];
        Some(match node.variant("someone to act on", &known, self.report)? {
            "Self" => self.bare(node, Who::Own),
            "Target" => self.bare(node, Who::Target),
            "Owner" => self.bare(node, Who::Owner),
            "Nearest" => Who::Nearest(self.search(node)),
            _ => Who::Everyone(self.search(node)),
        })
    }

    pub fn search(&self, node: &Node) -> Search {
        let known = ["within", "of", "side", "arc", "through_walls"];
        let fields = node.fields(&format!("`{}`", node.name()), &known, self.report);
        let side = fields.get("side").and_then(|node| node.variant("a side", &["Foes", "Friends", "Any"], self.report));
        Search {
            kinds: self.kind_set(fields.require("of")),
            within: self.formula_or(fields.require("within"), Knows::Body, 0.0),
            side: match side {
                Some("Friends") => Side::Friends,
                Some("Any") => Side::Any,
                _ => Side::Foes,
            },
            cone: self.number(fields.get("arc"), 0.0..=360.0).map(|degrees| libm::cosf(degrees.to_radians() / 2.0)),
            through_walls: fields.boolean("through_walls").unwrap_or(false),
        }
    }
}
