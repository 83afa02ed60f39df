//! What a claim is on, and what formulas can ask about one.

use tropism_text::Span;
use tropism_text::formula::Expr;

use super::Compiler;
use super::path::Path;
use super::scope::Scope;
use crate::graph::{Column, Native, NodeId, Slot, ZERO};
use crate::hashing::text_code;
use crate::program::Typed;
use crate::signature::Type;

impl<'s> Compiler<'s> {
    /// Laid out as [`claim`] says.
    pub(super) fn claim_slots(&mut self, name: &str) -> Slot {
        let layout = &mut self.program.layout;
        let first = layout.slot(name);
        layout.entity_slot(&format!("{name} entity"));
        for part in ["x", "y", "team", "subject"] {
            layout.slot(&format!("{name} {part}"));
        }
        first
    }

    /// What tells a claim from others in a world. All users of a part share it, whatever they call the part.
    pub(super) fn claim_code(&self, index: usize) -> f32 {
        text_code(self.spec.parts.own_name(&self.spec.claims[index].name))
    }

    pub(super) fn find_claim(&self, name: &str, span: &Span) -> Option<usize> {
        self.find("claim", name, span, self.spec.claims.iter().map(|claim| claim.name.as_str()))
    }

    /// What the claim is on: its own `on`, unless another is given.
    pub(super) fn claim_subject(
        &mut self,
        index: usize,
        given: Option<(&'s Expr, &Scope<'s>)>,
        used_at: &Span,
    ) -> Typed {
        let (claim, root) = (&self.spec.claims[index], Scope::default());
        let Some((expr, scope)) = given.or(claim.item.on.as_ref().map(|on| (on, &root))) else {
            return Typed::new(Type::Nothing, &[]);
        };
        let value = self.deeper(used_at, |compiler| compiler.lower(expr, scope)).unwrap_or_else(Typed::invalid);
        let value = if value.kind == Type::Entity { value } else { self.point(value, &expr.span) };
        self.guard(value.bare(), &Path::Claim(&claim.name).key())
    }

    /// The entity, x, y and team of a claim's key.
    pub(super) fn subject_key(&mut self, index: usize, subject: &Typed) -> [NodeId; 4] {
        let own = self.graph.own();
        let team = if self.spec.claims[index].item.per_team {
            self.graph.attribute(Column::TEAM, own)
        } else {
            self.graph.constant(-1.0)
        };
        match subject.kind {
            Type::Entity => [subject.scalar(), ZERO, ZERO, team],
            _ => [ZERO, subject.pair()[0], subject.pair()[1], team],
        }
    }

    /// `holds`, `claimed` or `holders`.
    pub(super) fn ask_claim(
        &mut self,
        form: &str,
        index: usize,
        on: Option<&'s Expr>,
        span: &Span,
        scope: &Scope<'s>,
    ) -> Typed {
        let code = self.claim_code(index);
        let wanted = self.graph.constant(code);
        let holdings: Vec<(Slot, NodeId)> = (self.levels_with_claim(index).into_iter())
            .map(|level| {
                let first = self.claim_slots(&self.level_key(level, "held claim"));
                let held = self.graph.load(first);
                (first, self.graph.equal(held, wanted))
            })
            .collect();
        let holds = holdings.iter().fold(ZERO, |any, &(_, holds)| self.graph.or(any, holds));
        if form == "holds" {
            return Typed::boolean(holds);
        }
        let subject = self.claim_subject(index, on.map(|on| (on, scope)), span);
        if form == "holders" {
            let key = self.subject_key(index, &subject);
            return Typed::number(self.graph.call(Native::Holders(code as u32), &key)[0]).only_if(subject.present);
        }
        let [entity, x, y] = [1, 2, 3].map(|part| {
            let first = self.graph.load(holdings[0].0 + part);
            holdings[1..].iter().fold(first, |so_far, &(first, holds)| {
                let own = self.graph.load(first + part);
                self.graph.select(holds, own, so_far)
            })
        });
        match subject.kind {
            Type::Entity => {
                let is_there = self.graph.is_positive(entity);
                Typed::new(Type::Entity, &[entity]).only_if(self.graph.and(holds, is_there))
            }
            Type::Vector => Typed::vector([x, y]).only_if(holds),
            other => Typed::absent(other),
        }
    }

    /// The claim that a state has to ask for. One that an outer state needs is already held.
    pub(super) fn claim_of(&self, state: usize) -> Option<usize> {
        let spec = self.spec;
        let named =
            |state: usize| spec.states[state].item.claim.as_ref().map(|it| spec.parts.qualify(&it.name, &it.span));
        let own = named(state)
            .filter(|own| spec.outward_from(state).skip(1).all(|outer| named(outer).as_ref() != Some(own)))?;
        spec.claims.iter().position(|claim| claim.name == own)
    }

    /// The first level is always among them.
    fn levels_with_claim(&self, claim: usize) -> Vec<usize> {
        let has_it = |level: &usize| {
            *level == 0 || self.spec.levels[*level].states.iter().any(|&it| self.claim_of(it) == Some(claim))
        };
        (0..self.spec.levels.len()).filter(has_it).collect()
    }
}
