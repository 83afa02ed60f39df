//! Named terms that come to one number, and the fields that are made of them.

use tropism_text::Span;

use super::Compiler;
use super::path::Path;
use super::scope::Scope;
use crate::format::{Blend, Score};
use crate::graph::{Binary, Fold, Native, NodeId, ONE, Source, ZERO};
use crate::program::{FieldPlan, Note, Typed};
use crate::signature::Type;

pub(super) struct Scored {
    pub total: Typed,
    pub terms: Vec<Typed>,
    /// Only meaningful where the score is one for the bot, as a state's weight is.
    pub note: Note,
}

impl<'s> Compiler<'s> {
    /// A term that gives nothing is left out. A plain formula that gives nothing is nothing.
    pub(super) fn score(&mut self, score: &'s Score, scope: &Scope<'s>, owner: &str) -> Scored {
        let mut notes = Vec::new();
        for term in &score.terms {
            let (value, note) = self.noted(&term.name, &term.item, scope);
            let value = self.expect(value, Type::Number, &term.item.span);
            let subject = if score.is_plain { owner.to_owned() } else { Path::Within(&term.name, owner).key() };
            notes.push(Note { value: self.guard(value, &subject).bare(), ..note });
        }
        let terms: Vec<Typed> = notes.iter().map(|note| note.value.clone()).collect();
        if let Some(note) = notes.pop_if(|_| score.is_plain) {
            return Scored { total: note.value.clone(), terms, note };
        }
        let fold = if score.blend == Blend::Sum { Fold::Sum } else { Fold::Product };
        let mut factors = Vec::new();
        for term in &terms {
            let value =
                if score.blend == Blend::Balanced { self.graph.max(ZERO, term.scalar()) } else { term.scalar() };
            factors.push(self.graph.fold(fold, &[], term.present, value));
        }
        let mut total = self.fold_together(fold, factors);
        if score.blend == Blend::Balanced {
            let count = self.fold_together(Fold::Sum, terms.iter().map(|term| term.present).collect());
            let count = self.graph.max(count, ONE);
            let root = self.graph.div(ONE, count);
            total = self.graph.binary(Binary::Power, total, root);
        }
        let total = Typed::number(total);
        Scored { note: Note::new("", &score.span, &total, notes), total, terms }
    }

    pub(super) fn field_at(&mut self, index: usize, point: &Typed, used_at: &Span) -> Option<Scored> {
        let field = &self.spec.fields[index];
        let subject = Path::Field(&field.name).key();
        let scope = Scope::default().with("it", point.bare().only_if(ONE));
        let (mask, sample_depth) = (self.context.mask, self.context.sample_depth.take());
        self.context.mask = self.graph.and(mask, point.present);
        let scored = self.once(&field.name, used_at, |compiler| {
            compiler.labelled(&subject, |compiler| compiler.score(&field.item, &scope, &subject))
        });
        let is_here = std::mem::replace(&mut self.context.mask, mask);
        self.context.sample_depth = sample_depth;
        let mut scored = scored?;
        scored.total.present = self.graph.and(scored.total.present, point.present);
        if self.is_per_bot(&scored.total) {
            self.context.notes.extend(
                scored.note.parts.iter().filter(|part| self.is_per_bot(&part.value)).cloned().collect::<Vec<_>>(),
            );
        }
        if sample_depth.is_some_and(|depth| self.context.loops.len() > depth) {
            let mask = self.graph.and(is_here, scored.total.present);
            let (emit, root) =
                self.graph.emit(&self.context.loops, mask, &[point.parts[0], point.parts[1], scored.total.scalar()]);
            self.context.samples.push(emit);
            self.context.watched.push(root);
        }
        Some(scored)
    }

    /// The stage that runs a field over any points, for heatmaps.
    pub(super) fn compile_field(&mut self, index: usize) {
        let field = &self.spec.fields[index];
        let (stage, _) = self.stage(&Path::Field(&field.name).key(), |compiler| {
            let probes = compiler.open(Source::Probes, &[ONE], &field.span)?;
            let point = Typed::new(Type::Vector, &compiler.graph.call(Native::Probe, &probes.item.parts));
            let scored = compiler.inside(&probes, |compiler| compiler.field_at(index, &point, &field.span))?;
            let or_zero = |term: &Typed| compiler.graph.select(term.present, term.scalar(), ZERO);
            let scores: Vec<NodeId> = std::iter::once(&scored.total).chain(&scored.terms).map(or_zero).collect();
            let (_, root) = compiler.graph.emit(&probes.loops, ONE, &[&probes.item.parts[..], &scores].concat());
            compiler.report_no_faults();
            compiler.context.is_for_tools = true;
            Some(compiler.output(&[root]))
        });
        let terms = field.item.terms.iter().map(|term| term.name.clone()).collect();
        self.program.fields.push(FieldPlan { name: field.name.clone(), stage, terms });
    }
}
