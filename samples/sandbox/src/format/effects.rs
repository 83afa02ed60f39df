//! Effects: when something happens, who does what.

use tropism_text::{Entry, Fields, Node};

use super::formula::{Formula, Knows};
use super::reader::Reader;
use super::schema;
use super::{AttributeId, Deed, KindSet, Search, Step, Who};

const MAX_EFFECTS: usize = 256;
const MAX_STEPS: usize = 32;

pub struct Effect {
    pub name: String,
    pub on: Trigger,
    pub by: KindSet,
    /// Picks the target, and without one the effect does not happen.
    pub target: Option<Search>,
    pub when: Formula,
    pub cost: Vec<(AttributeId, Formula)>,
    pub cooldown: Formula,
    pub takes: Option<Formula>,
    pub fails_when: Option<Formula>,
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
        let fields = entry.value.fields(&schema::EFFECT, self.report);
        let steps = self.items(fields.get("do"), "steps in an effect", MAX_STEPS);
        let target = fields.get("target").and_then(|node| self.chosen(node, &schema::TARGET));
        Effect {
            name: entry.name.clone(),
            on: fields.get("on").and_then(|node| self.trigger(node)).unwrap_or(Trigger::Always),
            by: self.kind_set(fields.get("by")),
            target: target.map(|(_, fields)| self.search(&fields)),
            when: self.amount(&fields, "when", Knows::BodyAndTarget),
            cost: self.amounts(fields.map("cost"), Knows::BodyAndTarget),
            cooldown: self.amount(&fields, "cooldown", Knows::BodyAndTarget),
            takes: fields.get("takes").map(|node| self.formula(node, Knows::BodyAndTarget)),
            fails_when: fields.get("fails_when").map(|node| self.formula(node, Knows::BodyAndTarget)),
            steps: steps.iter().filter_map(|node| self.step(node)).collect(),
        }
    }

    fn trigger(&self, node: &Node) -> Option<Trigger> {
        let (name, fields) = self.chosen(node, &schema::TRIGGER)?;
        let zone = || self.zone(fields.text("zone")?, &fields.get("zone")?.span);
        Some(match name {
            "Action" => Trigger::Action(self.awaited_action(fields.get("action")?)?),
            "Combo" => {
                let actions = self.items(fields.get("actions"), "actions in a combo", Trigger::LONGEST_COMBO);
                if let Some(list) = fields.get("actions").filter(|_| actions.len() < 2) {
                    self.report.error(
                        &list.span,
                        "a combo needs at least two actions",
                        "for one, use Action(\"name\")",
                    );
                }
                Trigger::Combo {
                    actions: actions.iter().filter_map(|node| self.awaited_action(node)).collect(),
                    within: fields.number("within")?,
                }
            }
            "Touch" => Trigger::Touch(self.kind_set(fields.get("kinds"))),
            "Enter" => Trigger::Enter(zone()?),
            "Leave" => Trigger::Leave(zone()?),
            "Every" => Trigger::Every(self.amount(&fields, "seconds", Knows::Body)),
            "Becomes" => Trigger::Becomes(self.amount(&fields, "condition", Knows::Body)),
            "Hit" => Trigger::Hit,
            "Hurt" => Trigger::Hurt,
            "Kill" => Trigger::Kill,
            "Death" => Trigger::Death,
            "Spawn" => Trigger::Spawn,
            _ => Trigger::Always,
        })
    }
}
