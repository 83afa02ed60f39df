use tropism_text::{Fields, Node, NodeKind};

use super::{Candidates, Hold, Pick, Reader, Sense, schema};
use tropism_text::formula::{Expr, ExprKind};

impl Reader<'_> {
    pub(super) fn sense(&self, node: &Node) -> Sense {
        let variant = node.variant(&schema::SENSE, self.report);
        let pick = match variant.map(|form| form.name) {
            Some("All") => Pick::All,
            Some("Nearest") => Pick::Nearest,
            Some("Random") => Pick::Random,
            _ => Pick::Best,
        };
        let fields = variant.map_or(Fields::none(self.report), |form| node.fields(form, self.report));
        let keep_while = self.clauses(fields.get("keep_while"));
        let hold = match fields.get("every") {
            Some(every) if !every.name().is_empty() => match self.word(every, &schema::HOLD) {
                Some("Decision") => Hold::UntilDecision,
                _ => Hold::UntilLost,
            },
            Some(_) => self.period(&fields).map_or(Hold::No, Hold::Every),
            None if keep_while.is_empty() => Hold::No,
            None => Hold::UntilLost,
        };
        Sense {
            pick,
            from: self.origin(node, &fields, variant.is_some()),
            within: self.optional(fields.get("within")),
            cone: self.optional(fields.get("cone")),
            visible: fields.is_on("visible"),
            when: self.clauses(fields.get("when")),
            with: self.definitions(fields.get("with"), |node| self.formula(node)),
            filters: self.clauses(fields.get("where")),
            score: fields.get("score").map(|node| self.score(node)),
            ties_by: self.optional(fields.get("ties_by")),
            keep: fields.get("keep").map(|_| fields.whole_number("keep").unwrap_or(1) as usize),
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
