use tropism_text::{Fields, Node, NodeKind};

use super::formulas::is_stock;
use super::{Combine, Decide, Interrupts, Motion, Movement, Reader, State, Term, schema};
use crate::library::Family;

impl Reader<'_> {
    pub(super) fn decide(&self, node: Option<&Node>) -> Decide {
        let Some(node) = node else { return Decide::default() };
        let fields = node.fields(&schema::DECIDE, self.report);
        Decide {
            every: self.period(&fields),
            is_random: fields.word("pick") == Some("Random"),
            margin: self.optional(fields.get("margin")),
            min_time: self.optional(fields.get("min_time")),
        }
    }

    pub(super) fn state(&self, node: &Node) -> State {
        let fields = node.fields(&schema::STATE, self.report);
        let interrupts = match fields.get("interrupts") {
            Some(Node { kind: NodeKind::Bool(true), .. }) => Interrupts::All,
            Some(Node { kind: NodeKind::Bool(false), .. }) => Interrupts::These(Vec::new()),
            states => Interrupts::These(self.names(states)),
        };
        if let Some(node) = fields.get("interrupts").filter(|_| fields.get("when").is_none()) {
            self.report.error(
                &node.span,
                "a state that interrupts needs `when`",
                "add the condition on which it takes over",
            );
        }
        if let Some(node) = fields.get("then").filter(|_| fields.get("lasts").or(fields.get("until")).is_none()) {
            self.report.error(
                &node.span,
                "this state never ends, so `then` would never happen",
                "add `lasts` or `until`",
            );
        }
        State {
            weight: fields.get("weight").map(|node| self.score(node)),
            when: self.clauses(fields.get("when")),
            min_time: self.optional(fields.get("min_time")),
            lasts: self.optional(fields.get("lasts")),
            until: self.clauses(fields.get("until")),
            then: self.name(fields.get("then")),
            cooldown: self.optional(fields.get("cooldown")),
            interrupts,
            claim: self.name(fields.get("claim")),
            set: self.labelled(fields.get("set"), |node| self.formula(node)),
            without: self.names(fields.get("without")),
            movement: self.movement(&fields),
        }
    }

    pub(super) fn movement(&self, fields: &Fields) -> Movement {
        Movement {
            steering: self.labelled(fields.get("steering"), |node| self.term(node)),
            combine: fields.get("combine").map(|node| self.combine(node)),
            motion: fields.get("motion").map(|node| self.motion(node)),
            facing: self.optional(fields.get("facing")),
            destination: self.optional(fields.get("destination")),
        }
    }

    fn term(&self, node: &Node) -> Term {
        let (body, fields) = match is_stock(node) {
            true => self.stock(node, Family::Steering),
            false => (self.formula(node), None),
        };
        let get = |name| fields.as_ref()?.get(name);
        Term {
            body,
            weight: self.optional(get("weight")),
            curve: get("curve").map(|node| self.curve(node)),
            when: self.clauses(get("when")),
            is_danger: get("danger").and_then(|node| node.boolean(self.report)).unwrap_or(false),
        }
    }

    fn combine(&self, node: &Node) -> Combine {
        let Some(form) = node.variant(&schema::COMBINE, self.report).filter(|form| form.name != "Sum") else {
            return Combine::Sum;
        };
        let fields = node.fields(form, self.report);
        let slots = fields.whole_number("slots").unwrap_or_default() as usize;
        match form.name {
            "Ring" => Combine::Ring { slots, momentum: self.optional(fields.get("momentum")) },
            _ => Combine::Priority { budget: self.optional(fields.get("budget")) },
        }
    }

    fn motion(&self, node: &Node) -> Motion {
        let (body, fields) = self.stock(node, Family::Motion);
        Motion { body, commit: self.optional(fields.and_then(|fields| fields.get("commit"))) }
    }
}
