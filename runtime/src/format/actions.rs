use tropism_text::{Fields, Node};

use super::{Action, ActionGroup, Members, Reader, Shout, schema};

impl Reader<'_> {
    pub(super) fn action_group(&self, node: &Node) -> ActionGroup {
        let is_group = !node.name().is_empty();
        if is_group {
            node.variant(&schema::GROUP, self.report);
        }
        let fields = node.fields(if is_group { &schema::GROUP.forms()[0] } else { &schema::ACTION }, self.report);
        let member = |node: &Node| {
            let fields = node.fields(&schema::MEMBER, self.report);
            Action { when: self.clauses(fields.get("when")), ..self.effects(&fields) }
        };
        ActionGroup {
            during: self.names(fields.get("during")),
            when: self.clauses(fields.get("when")),
            chance: self.optional(fields.get("chance")),
            cooldown: self.optional(fields.get("cooldown")),
            is_random: fields.word("pick") == Some("Random"),
            members: match is_group {
                true => Members::OneOf(self.labelled(fields.get("actions"), member)),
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
        let fields = node.fields(&schema::SHOUT, self.report);
        Shout {
            event: self.name(fields.get("event")).map(|event| event.name).unwrap_or_default(),
            range: self.required(&fields, "range", node),
            value: self.optional(fields.get("value")),
            place: self.optional(fields.get("place")),
        }
    }
}
