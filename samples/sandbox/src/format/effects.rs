//! Effects: when something happens, who does what.

use tropism_text::{Entry, Fields, Node};

use super::formula::{Formula, Knows};
use super::reader::{NOT_NEGATIVE, Reader};
use super::{AttributeId, Deed, KindSet, Search, Step, Who};

const MAX_EFFECTS: usize = 256;
const MAX_STEPS: usize = 32;
const TRIGGERS: [&str; 13] = [
    "Action", "Combo", "Touch", "Enter", "Leave", "Hit", "Hurt", "Kill", "Death", "Spawn", "Every", "Becomes", "Always",
];

pub struct Effect {
    pub name: String,
    pub on: Trigger,
    pub by: KindSet,
    /// Picks the target, and without one the effect does not happen.
    pub target: Option<Search>,
    pub when: Formula,
    pub cost: Vec<(AttributeId, Formula)>,
    pub cooldown: Formula,
    pub steps: Vec<Step>,
}

#[derive(Clone, Debug)]
pub enum Trigger {
    Action(String),
    Combo {
        actions: Vec<String>,
        within: f32,
    },
    Touch(KindSet),
    /// With the index of a zone, as is the next.
    Enter(usize),
    Leave(usize),
    Hit,
    Hurt,
    Kill,
    Death,
    Spawn,
    Every(Formula),
    Becomes(Formula),
    Always,
}

impl Effect {
    /// The kinds that it can give points to, as far as the file tells.
    pub fn scorers(&self) -> impl Iterator<Item = usize> {
        let scoring = self.steps.iter().filter(|step| matches!(step.deed, Deed::Score(_)));
        let kinds = scoring.filter_map(|step| match (&step.who, &self.target, &self.on) {
            (Who::Own | Who::Owner, ..) => Some(&self.by),
            (Who::Nearest(search) | Who::Everyone(search), ..) | (Who::Target, Some(search), _) => Some(&search.kinds),
            (Who::Target, None, Trigger::Touch(kinds)) => Some(kinds),
            (Who::Target, ..) => None,
        });
        kinds.flat_map(KindSet::iter)
    }
}

impl Trigger {
    pub const LONGEST_COMBO: usize = 8;
}

impl Reader<'_> {
    pub fn effects(&self, root: &Fields) -> Vec<Effect> {
        self.entries(root, "effects", MAX_EFFECTS).iter().map(|entry| self.effect(entry)).collect()
    }

    fn effect(&self, entry: &Entry) -> Effect {
        let known = ["on", "by", "target", "when", "cost", "cooldown", "do"];
        let fields = entry.value.fields("an effect", &known, self.report);
        let steps = self.items(fields.get("do"), "steps in an effect", MAX_STEPS);
        let target = fields.get("target").filter(|node| node.variant("a target", &["Nearest"], self.report).is_some());
        Effect {
            name: entry.name.clone(),
            on: fields.require("on").and_then(|node| self.trigger(node)).unwrap_or(Trigger::Always),
            by: self.kind_set(fields.require("by")),
            target: target.map(|node| self.search(node)),
            when: self.formula_or(fields.get("when"), Knows::BodyAndTarget, 1.0),
            cost: self.amounts(fields.map("cost"), Knows::BodyAndTarget),
            cooldown: self.formula_or(fields.get("cooldown"), Knows::BodyAndTarget, 0.0),
            steps: steps.iter().filter_map(|node| self.step(node)).collect(),
        }
    }

    fn zone_argument(&self, node: &Node) -> Option<usize> {
        let name = self.argument(node, "\"pen\"")?;
        self.zone(name.text(self.report)?, &name.span)
    }

    fn trigger(&self, node: &Node) -> Option<Trigger> {
        Some(match node.variant("something that sets off an effect", &TRIGGERS, self.report)? {
            "Action" => Trigger::Action(self.awaited_action(self.argument(node, "\"slam\"")?)?),
            "Combo" => {
                let fields = node.fields("a combo", &["actions", "within"], self.report);
                let actions = self.items(fields.require("actions"), "actions in a combo", Trigger::LONGEST_COMBO);
                if let Some(list) = fields.get("actions").filter(|_| actions.len() < 2) {
                    self.report.error(
                        &list.span,
                        "a combo needs at least two actions",
                        "for one, use Action(\"name\")",
                    );
                }
                Trigger::Combo {
                    actions: actions.iter().filter_map(|node| self.awaited_action(node)).collect(),
                    within: self.number(fields.require("within"), NOT_NEGATIVE)?,
                }
            }
            "Touch" => Trigger::Touch(self.kind_set(self.argument(node, "\"player\""))),
            "Enter" => Trigger::Enter(self.zone_argument(node)?),
            "Leave" => Trigger::Leave(self.zone_argument(node)?),
            "Every" => Trigger::Every(self.formula(self.argument(node, "2")?, Knows::Body)),
            "Becomes" => Trigger::Becomes(self.formula(self.argument(node, "\"self.hp < 20\"")?, Knows::Body)),
            "Hit" => self.bare(node, Trigger::Hit),
            "Hurt" => self.bare(node, Trigger::Hurt),
            "Kill" => self.bare(node, Trigger::Kill),
            "Death" => self.bare(node, Trigger::Death),
            "Spawn" => self.bare(node, Trigger::Spawn),
            _ => self.bare(node, Trigger::Always),
        })
    }
}
