//! A sense's candidates, and its filters.

use tropism_text::Span;

use super::Compiler;
use super::lists::{Branch, List, Narrowing};
use super::path::Path;
use super::scope::Scope;
use super::stage::Luck;
use crate::format::{Candidates, Named, Pick, Sense};
use crate::graph::{Binary, Column, Native, NodeId, ONE, Unary, ZERO};
use crate::program::{BranchView, SenseView, Typed};
use crate::signature::Type;
use crate::sorting;

/// One branch of a sense's candidates, after its filters.
pub(super) struct Judged<'s> {
    /// Masked to the candidates that pass.
    pub branch: Branch,
    /// Which items are candidates at all.
    pub considered: NodeId,
    /// One for each of [`clause_labels`].
    pub passed: Vec<NodeId>,
    pub scope: Scope<'s>,
}

pub(super) struct Findings<'s> {
    pub judged: Vec<Judged<'s>>,
    pub limits: Limits,
}

pub(super) struct Limits {
    /// Whether its `when` holds.
    active: NodeId,
    within: Typed,
    /// The tighter of `within` and its source's.
    pub range: Typed,
    /// In radians.
    pub cone: Typed,
}

pub(super) fn subject(entry: &Named<Sense>) -> String {
    Path::Sense(&entry.name).key()
}

fn clause_labels(entry: &Named<Sense>) -> Vec<(String, Span)> {
    let sense = &entry.item;
    let cone = sense.cone.iter().map(|cone| ("inside its cone".to_owned(), cone.span.clone()));
    let sight = sense.visible.then(|| ("not behind a wall".to_owned(), entry.span.clone()));
    cone.chain(sight)
        .chain(sense.filters.iter().map(|clause| (clause.name.clone(), clause.item.span.clone())))
        .collect()
}

impl<'s> Compiler<'s> {
    pub(super) fn compile_sense(&mut self, index: usize, used_at: &Span) -> Option<&SenseView> {
        if self.senses[index].is_none() {
            let entry = &self.spec.senses[index];
            let compile = |compiler: &mut Self| {
                if entry.item.pick == Pick::All { compiler.view_of_all(entry) } else { compiler.compile_pick(entry) }
            };
            self.senses[index] = Some(self.once(&entry.name, used_at, compile)?);
        }
        self.senses[index].as_ref()
    }

    pub(super) fn sense_as_list(&mut self, index: usize, used_at: &Span, narrowing: Narrowing) -> Option<List> {
        let entry = &self.spec.senses[index];
        if entry.item.pick != Pick::All {
            return self.kept_list(index, used_at);
        }
        // Wherever it is used, it must find the same candidates.
        let luck = Luck::new(&mut self.graph, &subject(entry));
        let find =
            |compiler: &mut Self| compiler.with_luck(luck, |compiler| compiler.find_candidates(entry, narrowing));
        let (findings, _) = self.taking_notes(|compiler| compiler.once(&entry.name, used_at, find));
        let Findings { judged, limits } = findings?;
        Some(List { branches: judged.into_iter().map(|judged| judged.branch).collect(), range: limits.range })
    }

    pub(super) fn find_candidates(&mut self, entry: &'s Named<Sense>, outer: Narrowing) -> Findings<'s> {
        let (sense, root) = (&entry.item, Scope::default());
        let mut optional = |label, expr: &'s Option<_>| match expr {
            Some(expr) => self.labelled(label, |compiler| compiler.lower_as(expr, Type::Number, &root)),
            None => Typed::absent(Type::Number),
        };
        let (within, degrees) = (optional("within", &sense.within), optional("cone", &sense.cone));
        let to_radians = self.graph.constant(std::f32::consts::PI / 180.0);
        let cone = Typed::number(self.graph.mul(degrees.scalar(), to_radians)).only_if(degrees.present);
        let (active, _) = self.clauses(&sense.when, &root);
        let own_reach = sense.within.is_some().then(|| self.reach_of(&within));
        let narrowing = Narrowing {
            active: self.graph.and(outer.active, active),
            within: own_reach.into_iter().chain(outer.within).reduce(|a, b| self.graph.min(a, b)),
            nearest: outer.nearest,
            is_filtered: outer.is_filtered || !clause_labels(entry).is_empty(),
        };
        let list = self.labelled("from", |compiler| compiler.candidates(&sense.from, &root, narrowing, &entry.span));
        let reaches = [&within, &list.range].map(|range| self.reach_of(range));
        let range = Typed::number(self.graph.min(reaches[0], reaches[1]))
            .only_if(self.graph.or(within.present, list.range.present));
        let limits = Limits { active, within, range, cone };
        let is_already_in_range = matches!(sense.from, Candidates::Tagged(_));
        let judged =
            list.branches.into_iter().map(|branch| self.judge(entry, branch, &limits, is_already_in_range)).collect();
        Findings { judged, limits }
    }

    pub(super) fn judge(
        &mut self,
        entry: &'s Named<Sense>,
        mut branch: Branch,
        limits: &Limits,
        is_in_range: bool,
    ) -> Judged<'s> {
        let sense = &entry.item;
        branch.mask = self.graph.and(branch.mask, limits.active);
        let (mut passed, mut line) = (Vec::new(), None);
        if sense.within.is_some() || sense.cone.is_some() || sense.visible {
            let (own, point) = (self.graph.own_position(), self.point(branch.item.clone(), &entry.span).pair());
            let offset = self.graph.zip(Binary::Subtract, point, own);
            if sense.within.is_some() && !is_in_range {
                let reach = self.reach_of(&limits.within);
                let reach = self.graph.max(ZERO, reach);
                let (squared, limit) = (self.graph.dot(offset, offset), self.graph.mul(reach, reach));
                let is_near = self.graph.less(squared, limit);
                branch.mask = self.graph.and(branch.mask, is_near);
            }
            passed.extend(sense.cone.is_some().then(|| self.is_in_cone(offset, &limits.cone)));
            line = sense.visible.then(|| [own[0], own[1], point[0], point[1], ZERO]);
        }
        let (item, scope, clauses) = self.inside(&branch, |compiler| {
            let mut item = branch.item.clone();
            let mut scope = compiler.scope_of(sense, &item);
            for named in &sense.with {
                let (value, _) = compiler.noted(&named.name, &named.item, &scope);
                let value = compiler.guard(value, &Path::Within(&named.name, &subject(entry)).key());
                item = item.with_detail(&named.name, value.clone());
                scope = scope.with(&named.name, value).with("it", item.clone());
            }
            let (_, clauses) = compiler.clauses(&sense.filters, &scope);
            (item, scope, clauses)
        });
        let clauses = Vec::from_iter(clauses.iter().map(|clause| clause.value.scalar()));
        if let Some(line) = line {
            let cheap = Vec::from_iter(clauses.iter().copied().filter(|&clause| !self.graph[clause].is_costly));
            let is_in_doubt = self.graph.all([&[branch.mask][..], &passed, &cheap].concat());
            passed.push(self.call_native(Native::Clear(crate::terrain::Blocks::SIGHT), &line, is_in_doubt)[0]);
        }
        passed.extend(clauses);
        let considered = branch.mask;
        let mask = self.graph.all(passed.iter().copied().chain([considered]));
        Judged { branch: Branch { item, mask, ..branch }, considered, passed, scope }
    }

    /// `it`, and the names that `from` gives.
    pub(super) fn scope_of(&self, sense: &'s Sense, item: &Typed) -> Scope<'s> {
        let levels: &[Named<Candidates>] = if let Candidates::Nested(levels) = &sense.from { levels } else { &[] };
        let named = |scope: Scope<'s>, level: &'s Named<_>| {
            scope.with(&level.name, item.detail(&level.name).cloned().unwrap_or_else(Typed::invalid))
        };
        levels.iter().fold(Scope::default(), named).with("it", item.clone())
    }

    fn is_in_cone(&mut self, offset: [NodeId; 2], cone: &Typed) -> NodeId {
        let graph = &mut self.graph;
        let (half, full_turn) = (graph.constant(0.5), graph.constant(std::f32::consts::TAU));
        let half_angle = graph.mul(cone.scalar(), half);
        let cosine = graph.unary(Unary::Cos, half_angle);
        let (facing, distance) = (graph.own_pair(Column::FACING), graph.length(offset));
        let (ahead, needed) = (graph.dot(facing, offset), graph.mul(cosine, distance));
        let is_inside = graph.at_most(needed, ahead);
        let is_all_round = graph.at_most(full_turn, cone.scalar());
        let is_inside = graph.or(is_inside, is_all_round);
        graph.select(cone.present, is_inside, ONE)
    }

    /// Such a sense is lowered into its users, so its own stage is only for explanations.
    fn view_of_all(&mut self, entry: &'s Named<Sense>) -> SenseView {
        let (stage, view) = self.stage(&subject(entry), |compiler| {
            compiler.context.is_for_tools = true;
            let findings = compiler.find_candidates(entry, Narrowing::NONE);
            let branches = findings.judged.iter().map(|judged| compiler.view_of_branch(judged, Vec::new())).collect();
            compiler.view(entry, &findings.limits, branches)
        });
        SenseView { stage, ..view }
    }

    pub(super) fn view_of_branch(&mut self, judged: &Judged, terms: Vec<Typed>) -> BranchView {
        let item = judged.branch.item.clone();
        let mut nodes = [item.nodes(), judged.passed.clone(), terms.iter().flat_map(Typed::nodes).collect()].concat();
        sorting::sort(&mut nodes);
        nodes.dedup();
        let (emit, root) = self.graph.emit(&judged.branch.loops, judged.considered, &nodes);
        self.context.watched.push(root);
        BranchView { emit, item, passed: judged.passed.clone(), terms }
    }

    /// Its `stage` and `cell` are for the caller to fill in.
    pub(super) fn view(&mut self, entry: &Named<Sense>, limits: &Limits, branches: Vec<BranchView>) -> SenseView {
        self.context.watched.extend([limits.range.nodes(), limits.cone.nodes()].concat());
        let record = branches.first().map_or_else(Typed::invalid, |branch| branch.item.clone());
        let terms = entry.item.score.iter().flat_map(|score| &score.terms);
        SenseView {
            name: entry.name.clone(),
            span: entry.span.clone(),
            stage: 0,
            cell: None,
            is_direction: record.detail("direction").is_some_and(|direction| *direction.parts == *record.parts),
            record,
            range: limits.range.clone(),
            cone: limits.cone.clone(),
            needs_sight: entry.item.visible,
            clauses: clause_labels(entry),
            terms: terms.map(|term| (term.name.clone(), term.item.span.clone())).collect(),
            branches,
            samples: std::mem::take(&mut self.context.samples),
        }
    }
}
