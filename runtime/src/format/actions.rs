use tropism_text::{Fields, Node};

use super::{Action, ActionGroup, Members, Reader, Shout};

const GATE: [&str; 4] = ["when", "during", "chance", "cooldown"];
const EFFECTS: [&str; 3] = ["with", "set", "shout"];

impl Reader<'_> {
    pub(super) fn action_group(&self, node: &Node) -> ActionGroup {
        let is_group = !node.name().is_empty();
        let fields = if is_group {
            node.variant("a kind of action", &["OneOf"], self.report);
            node.fields("`OneOf`", &[&GATE[..], &["pick", "actions"]].concat(), self.report)
        } else {
            node.fields("an action", &[&GATE[..], &EFFECTS].concat(), self.report)
        };
        let member = |node: &Node| {
            let fields =
                node.fields("an action in `OneOf`", &[&["when", "weight"][..], &EFFECTS].concat(), self.report);
            Action { when: self.clauses(fields.get("when")), ..self.effects(&fields) }
        };
        ActionGroup {
            during: self.names(fields.get("during")),
            when: self.clauses(fields.get("when")),
            chance: self.optional(fields.get("chance")),
            cooldown: self.optional(fields.get("cooldown")),
            is_random: self.picks_at_random(&fields),
            members: match is_group {
                true => Members::OneOf(self.labelled(fields.require("actions"), member)),
                false => Members::Lone(Box::new(self.effects(&fields))),
            },
        }
    }

    fn effects(&self, fields: &Fields) -> Action {
        Action {
            when: Vec::new(),
            weight: self.optional(fields.get("weight")),
            with: self.labelled(fields.get("with"), |node| self.formula(node)),
            set: self.labelled(fields.get("set"), |node| self.formula(node)),
            shout: fields.get("shout").map(|node| self.shout(node)),
        }
    }

    fn shout(&self, node: &Node) -> Shout {
        let fields = node.fields("a shout", &["event", "range", "value", "place"], self.report);
        Shout {
            event: self.name(fields.require("event")).map(|event| event.name).unwrap_or_default(),
            range: self.required(&fields, "range", node),
            value: self.optional(fields.get("value")),
            place: self.optional(fields.get("place")),
        }
    }
}
