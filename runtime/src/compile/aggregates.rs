use tropism_text::{did_you_mean, quoted};

use super::Compiler;
use super::lists::Branch;
use super::scope::Scope;
use crate::graph::{Binary, Fold, NodeId, ONE};
use crate::program::Typed;
use crate::signature::Type;
use tropism_text::formula::{Aggregate, Expr};

pub(super) const AGGREGATES: [&str; 8] = ["sum", "mean", "min", "max", "product", "count", "any", "all"];

impl<'s> Compiler<'s> {
    pub(super) fn aggregate(&mut self, aggregate: &'s Aggregate, scope: &Scope<'s>) -> Typed {
        let function = aggregate.function.text.as_str();
        let span = &aggregate.function.span;
        if !AGGREGATES.contains(&function) {
            self.error(span, format!("{} cannot go over a list", quoted(function)), did_you_mean(function, AGGREGATES));
            return Typed::invalid();
        }
        if aggregate.body.is_none() && !matches!(function, "count" | "any") {
            let variable = &aggregate.variable.text;
            self.error(
                span,
                format!("`{function}` needs a formula for each item"),
                format!("write `{function}({variable} in …: formula)`"),
            );
            return Typed::invalid();
        }
        let items: Vec<Branch> = self
            .list(&aggregate.list, scope)
            .branches
            .into_iter()
            .map(|branch| self.each_item(aggregate, branch, scope))
            .collect();
        let kind = items.first().map_or(Type::Invalid, |first| first.item.kind);
        if items.iter().any(|branch| branch.item.kind != kind) || kind == Type::Invalid {
            return Typed::invalid();
        }
        let count = self.fold_branches(Fold::Sum, &items, |_| ONE);
        let has_any = self.graph.is_positive(count);
        let fold = match function {
            "count" => return Typed::number(count),
            "any" => return Typed::boolean(has_any),
            "all" => return Typed::boolean(self.graph.not(has_any)),
            "min" => Fold::Min,
            "max" => Fold::Max,
            "product" => Fold::Product,
            _ => Fold::Sum,
        };
        let mut parts: Vec<NodeId> =
            (0..kind.width()).map(|part| self.fold_branches(fold, &items, |item| item.parts[part])).collect();
        if function == "mean" {
            parts.iter_mut().for_each(|part| *part = self.graph.div(*part, count));
        }
        Typed::new(kind, &parts).only_if(if matches!(function, "sum" | "product") { ONE } else { has_any })
    }

    /// The branch with the body as its item, and masked to the items that count. For `all`, those
    /// are the ones that fail.
    fn each_item(&mut self, aggregate: &'s Aggregate, mut branch: Branch, scope: &Scope<'s>) -> Branch {
        let function = aggregate.function.text.as_str();
        let scope = scope.with(&aggregate.variable.text, branch.item.clone());
        if let Some(filter) = &aggregate.filter {
            let passes = self.inside(&branch, |compiler| compiler.condition(filter, &scope));
            branch.mask = self.graph.and(branch.mask, passes);
        }
        let Some(body) = &aggregate.body else { return Branch { item: Typed::number(ONE), ..branch } };
        let value = self.inside(&branch, |compiler| compiler.lower_finite(body, &scope));
        let (item, counts) = match (function, value.kind) {
            ("count" | "any" | "all", _) => {
                let value = self.expect(value, Type::Bool, &body.span);
                let holds = self.truth(&value);
                (Typed::number(ONE), if function == "all" { self.graph.not(holds) } else { holds })
            }
            (_, Type::Invalid) | ("sum" | "mean", Type::Vector) => (value.clone(), value.present),
            _ => {
                let value = self.expect(value, Type::Number, &body.span);
                (value.clone(), value.present)
            }
        };
        Branch { item, mask: self.graph.and(branch.mask, counts), ..branch }
    }

    /// `count(list)` or `any(list)`.
    pub(super) fn count(&mut self, as_any: bool, list: &'s Expr, scope: &Scope<'s>) -> Typed {
        let branches = self.list(list, scope).branches;
        let count = self.fold_branches(Fold::Sum, &branches, |_| ONE);
        if as_any { Typed::boolean(self.graph.is_positive(count)) } else { Typed::number(count) }
    }

    pub(super) fn fold_branches(
        &mut self,
        fold: Fold,
        branches: &[Branch],
        value: impl Fn(&Typed) -> NodeId,
    ) -> NodeId {
        let results =
            branches.iter().map(|branch| self.fold(fold, &branch.loops, branch.mask, value(&branch.item))).collect();
        self.fold_together(fold, results)
    }

    pub(super) fn fold_together(&mut self, fold: Fold, values: Vec<NodeId>) -> NodeId {
        let op = match fold {
            Fold::Sum => Binary::Add,
            Fold::Product => Binary::Multiply,
            Fold::Min => Binary::Min,
            Fold::Max => Binary::Max,
        };
        let result = values.into_iter().reduce(|a, b| self.graph.binary(op, a, b));
        result.unwrap_or_else(|| self.graph.constant(fold.identity()))
    }
}
