use tropism_text::Span;

use super::Compiler;
use super::scope::Scope;
use crate::graph::{Binary, Native, NodeId, ONE, Unary};
use crate::hashing::text_code;
use crate::program::Typed;
use crate::signature::Type;
use tropism_text::formula::{Expr, ExprKind, Operator};

impl<'s> Compiler<'s> {
    pub(super) fn binary(
        &mut self,
        operator: Operator,
        operands: &'s [Expr; 2],
        span: &Span,
        scope: &Scope<'s>,
    ) -> Typed {
        if matches!(operator, Operator::And | Operator::Or) {
            let a = self.condition(&operands[0], scope);
            let is_open = if operator == Operator::And { a } else { self.graph.not(a) };
            let b = self.only_where(is_open, |compiler| compiler.condition(&operands[1], scope));
            return Typed::boolean(if operator == Operator::And { self.graph.and(a, b) } else { self.graph.or(a, b) });
        }
        // Sums and products pass on what is not finite.
        let is_plain = matches!(operator, Operator::Add | Operator::Subtract | Operator::Multiply);
        let lower = if is_plain { Self::lower } else { Self::lower_finite };
        let a = lower(self, &operands[0], scope);
        let is_open = if operator == Operator::Fallback { self.graph.not(a.present) } else { ONE };
        let b = self.only_where(is_open, |compiler| lower(compiler, &operands[1], scope));
        match operator {
            Operator::Fallback => self.choose(a.present, a, b, &operands[1].span),
            Operator::Equal | Operator::NotEqual => {
                let equal = self
                    .is_in_state(operands, [&a, &b], scope)
                    .unwrap_or_else(|| self.equality(a, b, &operands[1].span));
                Typed::boolean(if operator == Operator::Equal { equal } else { self.graph.not(equal) })
            }
            Operator::Less | Operator::LessOrEqual | Operator::Greater | Operator::GreaterOrEqual => {
                let a = self.expect(a, Type::Number, &operands[0].span);
                let b = self.expect(b, Type::Number, &operands[1].span);
                let holds = match operator {
                    Operator::Less => self.graph.less(a.scalar(), b.scalar()),
                    Operator::LessOrEqual => self.graph.at_most(a.scalar(), b.scalar()),
                    Operator::Greater => self.graph.less(b.scalar(), a.scalar()),
                    _ => self.graph.at_most(b.scalar(), a.scalar()),
                };
                Typed::boolean(self.graph.all([holds, a.present, b.present]))
            }
            _ => self.arithmetic(operator, [a, b], operands, span),
        }
    }

    /// Nothing equals only the word `nothing`.
    fn equality(&mut self, a: Typed, b: Typed, span_of_b: &Span) -> NodeId {
        match (a.kind, b.kind) {
            (Type::Nothing, _) => self.graph.not(b.present),
            (_, Type::Nothing) => self.graph.not(a.present),
            (kind, _) => {
                let b = self.expect(b, kind, span_of_b);
                let same: Vec<NodeId> = a.parts.iter().zip(&b.parts).map(|(&a, &b)| self.graph.equal(a, b)).collect();
                self.graph.all(same.into_iter().chain([a.present, b.present]))
            }
        }
    }

    /// For a comparison of a state with a name, which also holds in the states inside the one of that name.
    fn is_in_state(&mut self, operands: &[Expr; 2], values: [&Typed; 2], scope: &Scope<'s>) -> Option<NodeId> {
        let side = operands.iter().position(|it| matches!(it.kind, ExprKind::Text(_)))?;
        let (Expr { kind: ExprKind::Text(name), span }, other, value) =
            (&operands[side], &operands[1 - side], values[1 - side])
        else {
            return None;
        };
        let is_built_in = |word| {
            other.as_name() == Some(word)
                && scope.get(word).is_none()
                && self.definition(word, &other.span, scope).is_none()
        };
        if is_built_in("state") {
            let state = self.find_state(name, span)?;
            let slot = self.level_slot(self.spec.states[state].item.level, "state");
            let (code, wanted) = (self.graph.load(slot), self.text(&self.spec.states[state].name));
            return Some(self.graph.equal(code, wanted));
        } else if is_built_in("order") {
            self.find_order(name, span);
        }
        let is_of_a_bot =
            matches!(&other.kind, ExprKind::Detail(_, it) if it.text == "state") && value.kind == Type::Text;
        is_of_a_bot.then(|| {
            // In a part it may be one of the part's own, and then other bots are taken to use it by the same name.
            let own = self.spec.parts.qualify_state(name, span);
            let name = if self.spec.states.iter().any(|state| state.name == own) { &own } else { name.as_str() };
            let is_within = self.graph.call(Native::IsWithin(text_code(name) as u32), &value.parts)[0];
            self.graph.and(is_within, value.present)
        })
    }

    fn arithmetic(&mut self, operator: Operator, [a, b]: [Typed; 2], operands: &[Expr; 2], span: &Span) -> Typed {
        use Type::{Invalid, Nothing, Number, Vector};
        let kinds = match (operator, a.kind, b.kind) {
            (_, Invalid, _) | (_, _, Invalid) => return Typed::invalid(),
            (_, Nothing, _) | (_, _, Nothing) => return Typed::absent(Nothing),
            (Operator::Multiply, Vector, Vector) => {
                self.error(
                    span,
                    "wrong type: two vectors cannot be multiplied",
                    "use `dot(a, b)`, or multiply by a number",
                );
                return Typed::invalid();
            }
            (Operator::Add | Operator::Subtract, Vector | Type::Entity, _)
            | (Operator::Add | Operator::Subtract, Type::Path, Vector) => [Vector, Vector],
            (Operator::Multiply | Operator::Divide, Vector, _) => [Vector, Number],
            (Operator::Multiply, _, Vector) => [Number, Vector],
            _ => [Number, Number],
        };
        let is_mistaken = [a.kind, b.kind] != kinds;
        let (a, b) = (self.expect(a, kinds[0], &operands[0].span), self.expect(b, kinds[1], &operands[1].span));
        if is_mistaken {
            return Typed::invalid();
        }
        let kind = if kinds.contains(&Vector) { Vector } else { Number };
        let part = |value: &Typed, index: usize| value.parts[index.min(value.parts.len() - 1)];
        let parts: Vec<NodeId> =
            (0..kind.width()).map(|index| self.scalar_arithmetic(operator, part(&a, index), part(&b, index))).collect();
        Typed::new(kind, &parts).only_if(self.graph.and(a.present, b.present))
    }

    fn scalar_arithmetic(&mut self, operator: Operator, a: NodeId, b: NodeId) -> NodeId {
        let graph = &mut self.graph;
        match operator {
            Operator::Add => graph.add(a, b),
            Operator::Subtract => graph.sub(a, b),
            Operator::Multiply => graph.mul(a, b),
            Operator::Divide => graph.div(a, b),
            Operator::Remainder => {
                let quotient = graph.div(a, b);
                let whole = graph.unary(Unary::Floor, quotient);
                let taken = graph.mul(b, whole);
                graph.sub(a, taken)
            }
            _ => graph.binary(Binary::Power, a, b),
        }
    }
}
