use tropism_text::{Fields, Node, NodeKind};

use super::{Candidates, Hold, Pick, Reader, Sense};
use crate::expr::{Expr, ExprKind};

/// The most that a sense can `keep`.
const MAX_KEPT: u64 = 64;

const FINDING: [&str; 9] = ["like", "tag", "from", "within", "cone", "visible", "when", "with", "where"];
const HOLDING: [&str; 4] = ["keep", "every", "stagger", "keep_while"];

impl Reader<'_> {
    pub(super) fn sense(&self, node: &Node) -> Sense {
        let variant = node.variant("a kind of sense", &["All", "Nearest", "Best", "Random"], self.report);
        let (pick, holding, scoring): (_, &[&str], &[&str]) = match variant {
            Some("All") => (Pick::All, &[], &[]),
            Some("Nearest") => (Pick::Nearest, &HOLDING, &["margin"]),
            Some("Random") => (Pick::Random, &HOLDING, &["score"]),
            _ => (Pick::Best, &HOLDING, &["score", "ties_by", "margin"]),
        };
        let unread = Node { span: node.span.clone(), kind: NodeKind::Invalid };
        let what = format!("`{}`", node.name());
        let fields =
            variant.map_or(&unread, |_| node).fields(&what, &[&FINDING, holding, scoring].concat(), self.report);
        let score = if pick == Pick::Best { fields.require("score") } else { fields.get("score") };
        let keep_while = self.clauses(fields.get("keep_while"));
        let hold = match fields.get("every") {
            Some(every) if !every.name().is_empty() => {
                match every.variant("a time to choose again", &["Decision", "Loss"], self.report) {
                    Some("Decision") => Hold::UntilDecision,
                    _ => Hold::UntilLost,
                }
            }
            Some(_) => self.period(&fields).map_or(Hold::No, Hold::Every),
            None if keep_while.is_empty() => Hold::No,
            None => Hold::UntilLost,
        };
        Sense {
            pick,
            from: self.origin(node, &fields, variant.is_some()),
            within: self.optional(fields.get("within")),
            cone: self.optional(fields.get("cone")),
            visible: fields.boolean("visible").unwrap_or(false),
            when: self.clauses(fields.get("when")),
            with: self.definitions(fields.get("with"), |node| self.formula(node)),
            filters: self.clauses(fields.get("where")),
            score: score.map(|node| self.score(node)),
            ties_by: self.optional(fields.get("ties_by")),
            keep: fields.get("keep").map(|node| node.whole_number(1..=MAX_KEPT, self.report).unwrap_or(1) as usize),
            hold,
            keep_while,
            margin: self.optional(fields.get("margin")),
        }
    }

    fn origin(&self, node: &Node, fields: &Fields, is_known: bool) -> Candidates {
        match (fields.get("tag"), fields.get("from")) {
            (Some(tags), None) => {
                return Candidates::Tagged(self.names(Some(tags)).into_iter().map(|tag| tag.name).collect());
            }
            (None, Some(from)) => return self.candidates(from),
            (Some(tags), Some(_)) => {
                let hint = "keep `from`, and add `where: \"has_tag(it, 'name')\"`";
                self.report.error(&tags.span, "a sense takes `tag` or `from`, not both", hint);
            }
            (None, None) if is_known && matches!(node.kind, NodeKind::Struct(..)) => {
                self.report.error(
                    &node.name_span(),
                    "this sense does not say what to look for",
                    "add `tag: \"…\"` or `from: …`",
                );
            }
            (None, None) => {}
        }
        Candidates::List(Expr::new(&node.span, ExprKind::Invalid))
    }

    fn candidates(&self, node: &Node) -> Candidates {
        match &node.kind {
            NodeKind::List(items) if !items.is_empty() => {
                Candidates::Union(self.limited(node, items).iter().map(|item| self.candidates(item)).collect())
            }
            NodeKind::Map(entries) if !entries.is_empty() => {
                Candidates::Nested(self.definitions(Some(node), |node| self.candidates(node)))
            }
            _ => Candidates::List(self.list(node)),
        }
    }
}
