//! The forms that appear in many sections: formulas, conditions, scores and stock terms.

use tropism_text::{Fields, Node, NodeKind};

use super::{Blend, Clauses, Named, Period, Reader, Score, schema};
use crate::library::{self, Family, Kind};
use tropism_text::formula::{Expr, ExprKind};

impl Reader<'_> {
    pub(super) fn formula(&self, node: &Node) -> Expr {
        let kind = match &node.kind {
            NodeKind::Text(source) => return self.parts.parse(source, &node.span, self.report),
            NodeKind::Number(number) => Some(ExprKind::Number(*number as f32)),
            NodeKind::Bool(value) => Some(ExprKind::Bool(*value)),
            NodeKind::Tuple(name, _) if name.starts_with("Per") => Some(self.stock(node, Family::Rate).0.kind),
            NodeKind::Tuple(_, parts) | NodeKind::List(parts) if parts.len() == 2 => {
                node.pair(self.report).map(|parts| ExprKind::Vector(Box::new(parts.map(|part| self.formula(part)))))
            }
            _ => node.mismatch("a number, or a formula in \"double quotes\"", self.report),
        };
        Expr::new(&node.span, kind.unwrap_or(ExprKind::Invalid))
    }

    pub(super) fn optional(&self, node: Option<&Node>) -> Option<Expr> {
        node.map(|node| self.formula(node))
    }

    pub(super) fn required(&self, fields: &Fields, name: &str, owner: &Node) -> Expr {
        self.optional(fields.get(name)).unwrap_or_else(|| Expr::new(&owner.span, ExprKind::Invalid))
    }

    /// One condition, a list of them, or named ones. An unnamed one goes by its text.
    pub(super) fn clauses(&self, node: Option<&Node>) -> Clauses {
        let Some(node) = node else { return Vec::new() };
        if matches!(node.kind, NodeKind::Map(_)) {
            return self.labelled(Some(node), |node| self.formula(node));
        }
        let unnamed = |node: &Node| {
            let item = self.formula(node);
            Named {
                name: item.span.text().split_whitespace().collect::<Vec<_>>().join(" "),
                span: node.span.clone(),
                item,
            }
        };
        self.limited(node, node.one_or_many()).iter().map(unnamed).collect()
    }

    pub(super) fn period(&self, fields: &Fields) -> Option<Period> {
        let seconds = self.optional(fields.get("every"))?;
        // A random period already spreads bots out.
        Some(Period { staggered: fields.boolean("stagger").unwrap_or(!seconds.mentions("random")), seconds })
    }

    pub(super) fn score(&self, node: &Node) -> Score {
        let (blend, terms) = match &node.kind {
            NodeKind::Map(_) => (Blend::Sum, node),
            NodeKind::Tuple(_, inner) if matches!(inner[..], [Node { kind: NodeKind::Map(_), .. }]) => {
                match self.word(node, &schema::BLEND) {
                    Some("Product") => (Blend::Product, &inner[0]),
                    Some("Balanced") => (Blend::Balanced, &inner[0]),
                    _ => (Blend::Sum, &inner[0]),
                }
            }
            _ => {
                let term = Named { name: "score".to_owned(), span: node.span.clone(), item: self.score_term(node) };
                return Score { span: term.item.span.clone(), blend: Blend::Sum, terms: vec![term], is_plain: true };
            }
        };
        let terms = self.labelled(Some(terms), |node| self.score_term(node));
        Score { span: node.span.clone(), blend, terms, is_plain: false }
    }

    fn score_term(&self, node: &Node) -> Expr {
        if is_stock(node) { self.stock(node, Family::Score).0 } else { self.formula(node) }
    }

    /// Reads `Name(setting: value, …)` or `Name(first, second)`. The settings that its whole family has are left for
    /// the caller.
    pub(super) fn stock<'n>(&'n self, node: &'n Node, family: Family) -> (Expr, Option<Fields<'n>>) {
        let invalid = (Expr::new(&node.span, ExprKind::Invalid), None);
        let Some(form) = node.variant(schema::choice_of(family), self.report) else { return invalid };
        let Some(builtin) = library::find(family, form.name) else { return invalid };
        let params = builtin.params();
        let (given, fields): (Vec<Option<&Node>>, _) = match &node.kind {
            NodeKind::Tuple(_, items) if (builtin.required()..=params.len()).contains(&items.len()) => {
                ((0..params.len()).map(|index| items.get(index)).collect(), None)
            }
            NodeKind::Tuple(_, items) => {
                node.miscounted(items, builtin.required()..=params.len(), form, self.report);
                return invalid;
            }
            _ => {
                let fields = node.fields(form, self.report);
                (params.iter().map(|param| fields.get(param.name)).collect(), Some(fields))
            }
        };
        let argument = |(param, given): (&library::Param, Option<&Node>)| match (given, param.kind) {
            (None, _) => param.default.is_none().then(|| Expr::new(&node.span, ExprKind::Invalid)),
            (Some(node), Kind::Curve) => Some(self.curve(node)),
            (Some(node), Kind::Shape) => Some(self.shape(node)),
            (Some(node), Kind::Path) if matches!(node.kind, NodeKind::List(_)) => {
                let hint = r#"write it like "path((0, 0), (100, 50))", or read one such as "self.route""#;
                self.report.error(&node.span, "a path is a formula, and not a list", hint);
                Some(Expr::new(&node.span, ExprKind::Invalid))
            }
            (Some(node), Kind::List) => Some(self.list(node)),
            (Some(node), Kind::Name) => Some(Expr::new(
                &node.span,
                node.text(self.report).map_or(ExprKind::Invalid, |text| ExprKind::Text(text.to_owned())),
            )),
            (Some(node), _) => Some(self.formula(node)),
        };
        (
            Expr::new(&node.span, ExprKind::Stock(builtin.index(), params.iter().zip(given).map(argument).collect())),
            fields,
        )
    }

    /// A stock shape, a list of points, or a formula that gives a path.
    fn shape(&self, node: &Node) -> Expr {
        match &node.kind {
            NodeKind::List(points) if points.is_empty() => {
                self.report.error(
                    &node.span,
                    "a formation needs at least one place",
                    "write it like [(0, 0), (-30, 20)]",
                );
                Expr::new(&node.span, ExprKind::Invalid)
            }
            NodeKind::List(_) => Expr::new(&node.span, ExprKind::Points(self.points(node))),
            NodeKind::Text(text) if library::family(Family::Shape).any(|it| it.name() == text) => {
                self.report.error(&node.span, "a stock shape takes no quotes", format!("write `shape: {text}`"));
                Expr::new(&node.span, ExprKind::Invalid)
            }
            NodeKind::Text(_) => self.formula(node),
            _ => self.stock(node, Family::Shape).0,
        }
    }

    pub(super) fn points(&self, list: &Node) -> Vec<[Expr; 2]> {
        let point = |node: &Node| Some(node.pair(self.report)?.map(|part| self.formula(part)));
        self.limited(list, list.one_or_many()).iter().filter_map(point).collect()
    }

    /// A sense's name, a formula, or a stock source such as `Disc(…)`.
    pub(super) fn list(&self, node: &Node) -> Expr {
        if is_stock(node) { self.stock(node, Family::Source).0 } else { self.formula(node) }
    }
}

/// Whether it is a capitalised word, with or without brackets. A plain word is more likely a name
/// that has lost its quotes.
pub(super) fn is_stock(node: &Node) -> bool {
    let has_brackets = node.span.text().ends_with(')');
    node.name().starts_with(char::is_uppercase) || (has_brackets && !node.name().is_empty())
}
