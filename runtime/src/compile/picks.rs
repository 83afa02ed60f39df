//! Senses that choose: their stage emits each candidate with a rank, and the best are stored.

use tropism_text::{Span, quoted};

use super::Compiler;
use super::lists::{Branch, List, Narrowing};
use super::path::Path;
use super::scope::Scope;
use super::senses::{Findings, Judged, subject};
use crate::format::{Hold, Named, Pick, Sense};
use crate::graph::{Column, NodeId, ONE, Op, Slot, Source, Unary, Uniform, ZERO};
use crate::program::{Cell, HoldPlan, SensePlan, SenseView, Typed, Until};
use crate::signature::Type;

/// A candidate's standing, before any margin.
struct Ranked<'s> {
    /// With `score` attached to its item, and masked to the candidates that have one.
    judged: Judged<'s>,
    rank: NodeId,
    tie: NodeId,
    terms: Vec<Typed>,
}

impl<'s> Compiler<'s> {
    fn plan_of(&mut self, index: usize, used_at: &Span) -> Option<(Typed, Slot, usize, usize)> {
        let view = self.compile_sense(index, used_at)?;
        let (record, cell) = (view.record.clone(), view.cell?);
        self.mention(cell);
        let Cell::Sense(plan) = &self.program.cells[cell] else { return None };
        Some((record, plan.slot, plan.width, plan.keep))
    }

    /// The one thing that a sense holds.
    pub(super) fn picked(&mut self, index: usize, used_at: &Span) -> Typed {
        let entry = &self.spec.senses[index];
        if entry.item.pick == Pick::All || entry.item.keep.is_some() {
            let name = &entry.name;
            let hint = format!(
                "pick from it with a sense like `Nearest(from: \"{name}\")`, or go over it, as in `count({name})`"
            );
            self.error(used_at, format!("wrong type: {} is a list, and one value is needed here", quoted(name)), hint);
            return Typed::invalid();
        }
        self.plan_of(index, used_at).map_or_else(Typed::invalid, |(record, slot, ..)| self.load(&record, slot))
    }

    /// The several things that a sense with `keep` holds.
    pub(super) fn kept_list(&mut self, index: usize, used_at: &Span) -> Option<List> {
        let (record, first, width, keep) = self.plan_of(index, used_at)?;
        let (count, stride) = (self.graph.constant(keep as f32), self.graph.constant(width as f32));
        let mut branch = self.open(Source::Count, &[ONE, count], used_at)?;
        let offset = self.graph.mul(branch.item.scalar(), stride);
        let end = first + (width * keep) as Slot;
        let nodes: Vec<NodeId> =
            (first..).take(width).map(|slot| self.graph.node(Op::LoadFrom(slot, end), &[offset])).collect();
        let item = self.unflatten(&record, &mut nodes.into_iter());
        if item.kind == Type::Entity {
            branch.keys = vec![self.graph.attribute(Column::KEY, item.scalar())];
        }
        let range = self.senses[index].as_ref()?.range.clone();
        Some(List { branches: vec![Branch { mask: item.present, item: item.only_if(ONE), ..branch }], range })
    }

    pub(super) fn compile_pick(&mut self, entry: &'s Named<Sense>) -> SenseView {
        let (sense, name) = (&entry.item, subject(entry));
        let keep = sense.keep.unwrap_or(1);
        let (stage, (view, first, until)) = self.stage(&name, |compiler| {
            let until = compiler.until(sense, &name);
            let reach = compiler.graph.uniform(Uniform::Reach);
            let nearest =
                (sense.pick == Pick::Nearest && sense.margin.is_none() && sense.ties_by.is_none()).then_some(reach);
            let findings = compiler.find_candidates(entry, Narrowing { nearest, ..Narrowing::NONE });
            let (view, first) = compiler.emit_candidates(entry, findings);
            (view, first, until)
        });
        let record = &view.record;
        let hold = until.map(|until| HoldPlan {
            until,
            count: self.program.layout.slot(&format!("{name} count")),
            chosen: self.program.layout.stamp(&format!("{name} chosen")),
            keep_while: (!sense.keep_while.is_empty()).then(|| self.keep_while(entry, record, first)),
        });
        let (width, holds_entities) = (record.nodes().len(), record.kind == Type::Entity);
        let remembers = hold.is_some() || sense.margin.is_some();
        let plan = SensePlan { stage, slot: first, width, keep, holds_entities, hold };
        let cell = self.add_cell(Cell::Sense(plan), first, width * keep);
        self.skippable.extend((!remembers).then_some((cell, stage)));
        SenseView { stage, cell: Some(cell), ..view }
    }

    fn until(&mut self, sense: &'s Sense, name: &str) -> Option<Until> {
        if !matches!(sense.hold, Hold::No) {
            self.start_timer(name);
        }
        match &sense.hold {
            Hold::No => None,
            Hold::Every(period) => Some(Until::Timer(self.timer(name, period))),
            Hold::UntilDecision => {
                let slot = self.program.layout.slot(&format!("{name} decision"));
                Some(Until::Decision(slot))
            }
            Hold::UntilLost => Some(Until::Lost),
        }
    }

    fn emit_candidates(&mut self, entry: &'s Named<Sense>, findings: Findings<'s>) -> (SenseView, Slot) {
        let (sense, name) = (&entry.item, subject(entry));
        let mut ranked: Vec<Ranked> = findings.judged.into_iter().map(|judged| self.rank(entry, judged)).collect();
        let record = ranked.first().map_or_else(Typed::invalid, |first| first.judged.branch.item.clone());
        // The first record's slots are named alike whatever `keep` is, so that a reload keeps it.
        let firsts: Vec<Slot> =
            (0..sense.keep.unwrap_or(1)).map(|place| self.allocate(&format!("{name} {place}"), &record)).collect();
        if let Some(margin) = &sense.margin {
            if sense.keep.is_some() {
                self.error(
                    &margin.span,
                    "`margin` holds one choice, so it cannot go with `keep`",
                    "remove one of them",
                );
            }
            let (held, margin) =
                (self.load(&record, firsts[0]), self.setting("margin", Some(margin), 0.0, &Scope::default()));
            if record.kind == Type::Entity {
                for candidate in &mut ranked {
                    let is_held = self.graph.equal(candidate.judged.branch.item.scalar(), held.scalar());
                    let bonus = self.graph.select(is_held, margin, ZERO);
                    candidate.rank = self.graph.add(candidate.rank, bonus);
                }
            } else {
                // Fresh samples never include the old point, so it is judged again beside them.
                let judged = self.judge(entry, Branch::single(held), &findings.limits, false);
                let again = self.rank(entry, judged);
                ranked.insert(0, Ranked { rank: self.graph.add(again.rank, margin), ..again });
            }
        }
        let mut branches = Vec::new();
        for (index, mut candidate) in ranked.into_iter().enumerate() {
            let branch = &mut candidate.judged.branch;
            branch.item = self.choose(ZERO, record.clone(), branch.item.clone(), &entry.span);
            let entity = if record.kind == Type::Entity { branch.item.scalar() } else { ZERO };
            let ranking = vec![candidate.rank, candidate.tie, entity, self.graph.constant(index as f32)];
            let values = [ranking, self.flatten(&branch.item)].concat();
            let (_, root) = self.graph.emit(&branch.loops, branch.mask, &values);
            self.output(&[root]);
            branches.push(self.view_of_branch(&candidate.judged, candidate.terms));
        }
        (SenseView { record, ..self.view(entry, &findings.limits, branches) }, firsts[0])
    }

    fn rank(&mut self, entry: &'s Named<Sense>, mut judged: Judged<'s>) -> Ranked<'s> {
        let (sense, name) = (&entry.item, subject(entry));
        let Judged { branch, scope, .. } = &judged;
        self.context.sample_depth = Some(branch.loops.len());
        let (score, rank, tie, terms) = self.inside(branch, |compiler| {
            let (score, terms) = match (&sense.score, sense.pick) {
                (Some(score), _) => {
                    let scored = compiler.labelled("score", |compiler| compiler.score(score, scope, &name));
                    (scored.total, scored.terms)
                }
                (None, Pick::Nearest) => {
                    let (own, point) =
                        (compiler.graph.own_position(), compiler.point(branch.item.clone(), &entry.span));
                    let distance = compiler.graph.distance(own, point.pair());
                    (Typed::number(compiler.graph.unary(Unary::Negate, distance)), Vec::new())
                }
                (None, _) => (Typed::number(ONE), Vec::new()),
            };
            let item_is_usable =
                if branch.item.kind == Type::Vector { compiler.guard(branch.item.bare(), &name).present } else { ONE };
            let mut score = compiler.guard(score, &name);
            score.present = compiler.graph.and(score.present, item_is_usable);
            let mut rank = score.scalar();
            if sense.pick == Pick::Random {
                let is_possible = compiler.graph.is_positive(rank);
                score.present = compiler.graph.and(score.present, is_possible);
                rank = compiler
                    .labelled("pick", |compiler| compiler.lottery_ticket(rank, compiler.context.luck.occurrence));
            }
            (score, rank, compiler.setting("ties_by", sense.ties_by.as_ref(), f32::MAX, scope), terms)
        });
        self.context.sample_depth = None;
        judged.branch.mask = self.graph.and(judged.branch.mask, score.present);
        judged.branch.item = judged.branch.item.with_detail("score", score);
        Ranked { judged, rank, tie, terms }
    }

    /// The highest of several tickets wins in proportion to its weight.
    pub(super) fn lottery_ticket(&mut self, weight: NodeId, occurrence: NodeId) -> NodeId {
        let draw = self.draw(occurrence);
        let above_zero = self.graph.sub(ONE, draw);
        let log = self.graph.unary(Unary::Log, above_zero);
        self.graph.div(log, weight)
    }

    fn keep_while(&mut self, entry: &'s Named<Sense>, record: &Typed, first: Slot) -> usize {
        let lower = |compiler: &mut Self| {
            let held = compiler.load(record, first);
            let (holds, _) = compiler.clauses(&entry.item.keep_while, &compiler.scope_of(&entry.item, &held));
            compiler.output(&[holds]);
        };
        self.stage(&Path::Within("keep_while", &subject(entry)).key(), lower).0
    }
}
