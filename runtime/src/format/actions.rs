use tropism_text::{Fields, Node};

use super::{Action, ActionGroup, Members, Order, Reader, Shout, schema};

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
            on_enter: self.names(fields.get("on_enter")),
            on_exit: self.names(fields.get("on_exit")),
            takes_time: fields.is_on("takes_time"),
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
            order: fields.get("order").map(|node| self.order(node)),
        }
    }

    fn order(&self, node: &Node) -> Order {
        let fields = node.fields(&schema::ORDER, self.report);
        if fields.get("to").is_some() == fields.get("tag").is_some() {
            self.report.error(
                &node.span,
                "an order goes either `to` one bot, or to those with a `tag`",
                "give one of the two",
            );
        }
        Order {
            name: self.name(fields.get("name")).map(|order| order.name).unwrap_or_default(),
            to: self.optional(fields.get("to")),
            tags: self.names(fields.get("tag")).into_iter().map(|tag| tag.name).collect(),
            within: self.optional(fields.get("within")),
            is_queued: fields.is_on("queue"),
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
