//! The steps that an effect takes, and whom they act on.

use serde::{Deserialize, Serialize};
use tropism_text::{Fields, Node, Span};

use super::formula::{Formula, Knows};
use super::reader::Reader;
use super::schema;
use super::{AttributeId, KindSet, Place};

/// Something done to each body that `who` picks.
pub struct Step {
    pub who: Who,
    pub deed: Deed,
}

pub enum Deed {
    Order(Errand),
    Damage(Formula),
    Change(AttributeId, Formula),
    Set(AttributeId, Formula),
    Buff {
        name: String,
        lasts: Formula,
        changes: Vec<(AttributeId, Modifier, Formula)>,
    },
    Push {
        distance: Formula,
        over: f32,
    },
    Dash {
        distance: Formula,
        over: f32,
    },
    Teleport(Place),
    /// In degrees.
    Turn(Formula),
    Destroy,
    Spawn(Launch),
    Emit {
        event: String,
        range: Formula,
        value: Formula,
    },
    Score(Formula),
    Flash(Formula),
    Switch {
        piece: String,
        on: Formula,
    },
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

/// An order for bots.
pub struct Errand {
    pub name: String,
    pub span: Span,
    pub at: Place,
    pub numbers: Vec<(String, Formula)>,
    pub is_queued: bool,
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
    pub condition: Option<Formula>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Side {
    Foes,
    Friends,
    Any,
}

impl Reader<'_> {
    pub fn step(&self, node: &Node) -> Option<Step> {
        let (name, fields) = self.chosen(node, &schema::STEP)?;
        let (who, search) = match fields.get("who") {
            Some(node) => self.chosen(node, &schema::WHO).unzip(),
            None => (fields.word("who"), None),
        };
        let who = match (who, search) {
            (Some("Target"), _) => Who::Target,
            (Some("Owner"), _) => Who::Owner,
            (Some("Nearest"), Some(search)) => Who::Nearest(self.search(&search)),
            (Some("Everyone"), Some(search)) => Who::Everyone(self.search(&search)),
            _ => Who::Own,
        };
        Some(Step { who, deed: self.deed(name, &fields)? })
    }

    fn deed(&self, name: &str, fields: &Fields) -> Option<Deed> {
        let amount = |setting| self.amount(fields, setting, Knows::BodyAndTarget);
        let text = |setting| Some(fields.get(setting)?.label(self.report)?.to_owned());
        let attribute = || {
            let node = fields.get("attribute")?;
            self.attribute(node.text(self.report)?, &node.span)
        };
        let over = || fields.measure("over");
        Some(match name {
            "Damage" => Deed::Damage(amount("amount")),
            "Change" => attribute().zip(Some(amount("by"))).map(|(id, by)| Deed::Change(id, by))?,
            "Set" => attribute().zip(Some(amount("to"))).map(|(id, to)| Deed::Set(id, to))?,
            "Buff" => Deed::Buff { lasts: amount("lasts"), changes: self.buff_changes(fields), name: text("name")? },
            "Push" => Deed::Push { distance: amount("distance"), over: over() },
            "Dash" => Deed::Dash { distance: amount("distance"), over: over() },
            "Teleport" => Deed::Teleport(self.place(fields.get("to")?, &schema::EFFECT_PLACE)?),
            "Turn" => Deed::Turn(amount("by")),
            "Destroy" => Deed::Destroy,
            "Spawn" => Deed::Spawn(Launch {
                count: amount("count"),
                at: fields.get("at").and_then(|node| self.place(node, &schema::EFFECT_PLACE)).unwrap_or(Place::Here),
                speed: amount("speed"),
                spread: fields.measure("spread").to_radians(),
                kind: self.kind_index(fields.get("kind")?)?,
            }),
            "Emit" => Deed::Emit { range: amount("range"), value: amount("value"), event: text("event")? },
            "Order" => Deed::Order(Errand {
                name: text("name")?,
                span: fields.get("name")?.span.clone(),
                at: fields.get("at").and_then(|node| self.place(node, &schema::EFFECT_PLACE)).unwrap_or(Place::Target),
                numbers: fields
                    .map("with")
                    .iter()
                    .map(|it| (it.name.clone(), self.formula(&it.value, Knows::BodyAndTarget)))
                    .collect(),
                is_queued: fields.is_on("queue"),
            }),
            "Score" => Deed::Score(amount("points")),
            "Switch" => {
                let piece = self.index(fields.get("piece")?, "piece", &self.names.pieces)?;
                Deed::Switch { piece: self.names.pieces[piece].clone(), on: amount("on") }
            }
            _ => Deed::Flash(amount("radius")),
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

    pub fn search(&self, fields: &Fields) -> Search {
        Search {
            kinds: self.kind_set(fields.get("of")),
            within: self.amount(fields, "within", Knows::Body),
            side: match fields.word("side") {
                Some("Friends") => Side::Friends,
                Some("Any") => Side::Any,
                _ => Side::Foes,
            },
            cone: fields.number("arc").map(|degrees| libm::cosf(degrees.to_radians() / 2.0)),
            through_walls: fields.is_on("through_walls"),
            condition: fields.get("where").map(|node| self.formula(node, Knows::BodyAndTarget)),
        }
    }
}
