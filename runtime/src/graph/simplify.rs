//! Copies what a stage needs into a graph of its own, for the usual case: nothing is muted or far away, and all is finite.
//!
//! The tests that would make such values into nothing then fold away, and with them the choices that they fed.

use rustc_hash::{FxHashMap, FxHashSet};

use super::ranges::Range;
use super::{Binary, Condition, Demands, Graph, LoopId, NodeId, Nodes, ONE, Op, Slot, Unary, ZERO};

pub(crate) struct Assumed {
    /// Conditions that are expected to be false.
    pub checks: Vec<NodeId>,
    /// Whether one of those is true wherever a [`Binary::AreFinite`] that matters is false.
    pub is_finite: bool,
    pub zeros: FxHashSet<Slot>,
}

pub(crate) struct Simplified {
    pub graph: Graph,
    /// Those that were asked for, then one that is true if any check has failed, and they are not to be trusted.
    pub outputs: Vec<NodeId>,
    pub demands: Demands,
}

struct Copier<'g> {
    old: &'g Graph,
    new: Graph,
    copies: FxHashMap<NodeId, NodeId>,
    loops: FxHashMap<LoopId, LoopId>,
    /// The new nodes that are always 0 or 1.
    flags: FxHashSet<NodeId>,
    /// Of as many of the new nodes as have been needed.
    ranges: Vec<Range>,
    args: Vec<NodeId>,
}

impl Graph {
    pub fn simplified(&self, outputs: &[NodeId], assumed: &Assumed, demands: &Demands) -> Simplified {
        let new = Self { curves: self.curves.clone(), ..Self::default() };
        let mut copier = Copier {
            old: self,
            new,
            copies: [(ONE, ONE)].into_iter().collect(),
            flags: [ZERO, ONE].into_iter().collect(),
            loops: FxHashMap::default(),
            ranges: Vec::new(),
            args: Vec::new(),
        };
        let nodes = self.reachable(&[outputs, &assumed.checks].concat());
        let (checks, mut has_failed) = (FxHashSet::from_iter(assumed.checks.iter().copied()), ZERO);
        let mut checked = FxHashSet::default();
        copier.copies.reserve(nodes.len());
        copier.new.node_ids.reserve(nodes.len());
        copier.new.nodes.reserve(nodes.len());
        copier.flags.reserve(nodes.len() / 2);
        for &id in &nodes {
            let copy = match self[id].op {
                Op::Binary(Binary::AreFinite) if assumed.is_finite => ONE,
                Op::Load(slot) if assumed.zeros.contains(&slot) => ZERO,
                _ => copier.copy(id),
            };
            copier.copies.insert(id, copy);
            // Checks that differed only in what has folded away are now one.
            if checks.contains(&id) && copier.range(copy).may_be_positive() && checked.insert(copy) {
                has_failed = copier.new.or(has_failed, copy);
            }
        }
        let mut kept = Demands::default();
        for id in
            nodes.into_iter().filter(|&id| self[id].is_costly && matches!(self[id].op, Op::Fold(..) | Op::Call(_)))
        {
            demands.of(id).iter().for_each(|condition| kept.add(copier.copies[&id], copier.condition(condition)));
        }
        let outputs = outputs.iter().map(|id| copier.copies[id]).chain([has_failed]).collect();
        Simplified { graph: copier.new, outputs, demands: kept }
    }

    /// What a condition is the opposite of.
    pub fn negated(&self, condition: NodeId) -> Option<NodeId> {
        let node = &self[condition];
        (node.op == Op::Binary(Binary::Subtract) && node.args[0] == ONE).then(|| node.args[1])
    }
}

impl Copier<'_> {
    fn copy(&mut self, id: NodeId) -> NodeId {
        let node = &self.old[id];
        let mut args = std::mem::take(&mut self.args);
        args.clear();
        args.extend(node.args.iter().map(|arg| self.copies[arg]));
        let are_flags = args.iter().all(|arg| self.flags.contains(arg));
        let copy = match node.op {
            Op::Binary(Binary::AreFinite) | Op::Unary(Unary::IsFinite) if self.are_finite(&args) => ONE,
            Op::Binary(Binary::Overflows) if self.are_finite(&args) => ZERO,
            Op::Binary(Binary::Multiply) if are_flags && self.new.has_factor(args[0], args[1]) => args[0],
            Op::Binary(Binary::Multiply) if are_flags && self.new.has_factor(args[1], args[0]) => args[1],
            Op::Binary(Binary::Multiply) if are_flags => self.new.and(args[0], args[1]),
            Op::Binary(Binary::Max) if are_flags => self.new.or(args[0], args[1]),
            Op::Binary(op) => self.new.binary(op, args[0], args[1]),
            Op::Unary(op) => self.new.unary(op, args[0]),
            Op::Select => self.select(args[0], args[1], args[2]),
            Op::Item(over) => {
                let over = self.copy_loop(over);
                self.new.node(Op::Item(over), &[])
            }
            Op::Fold(fold, over) => {
                let over = self.copy_loop(over);
                self.new.node(Op::Fold(fold, over), &args)
            }
            Op::Emit(_) => {
                let emit = self.new.node(node.op, &args);
                self.new.nodes[emit.0 as usize].varies = node.varies;
                emit
            }
            op => self.new.node(op, &args),
        };
        let is_flag = match node.op {
            Op::Binary(Binary::Less | Binary::LessOrEqual | Binary::Equal | Binary::Overflows) => true,
            Op::Unary(Unary::IsFinite) => true,
            Op::Binary(Binary::Multiply | Binary::Max) | Op::Select => are_flags,
            _ => are_flags && self.old.negated(id).is_some(),
        };
        self.flags.extend(is_flag.then_some(copy));
        self.args = args;
        copy
    }

    fn range(&mut self, id: NodeId) -> Range {
        for next in self.ranges.len() as u32..=id.0 {
            self.ranges.push(Range::of(&self.new, NodeId(next), &self.ranges));
        }
        self.ranges[id.0 as usize]
    }

    fn are_finite(&mut self, ids: &[NodeId]) -> bool {
        ids.iter().all(|&id| self.range(id).is_finite())
    }

    fn copy_loop(&mut self, id: LoopId) -> LoopId {
        let old = &self.old[id];
        *self.loops.entry(id).or_insert_with(|| {
            self.new.open_loop(old.source, &Nodes::from_iter(old.args.iter().map(|arg| self.copies[arg])), old.depth)
        })
    }

    /// Leaves out an inner choice that the outer has settled.
    fn select(&mut self, condition: NodeId, mut yes: NodeId, no: NodeId) -> NodeId {
        while self.new[yes].op == Op::Select && self.new.has_factor(condition, self.new[yes].args[0]) {
            yes = self.new[yes].args[1];
        }
        if self.flags.contains(&condition) && self.flags.contains(&yes) && self.new.has_factor(condition, yes) {
            yes = ONE;
        }
        self.new.select(condition, yes, no)
    }

    /// As much of it as the outputs need anyway.
    fn condition(&mut self, condition: &Condition) -> Condition {
        let is_copied = |id: NodeId| self.copies.contains_key(&id);
        let factors = self.old.factors(condition, |id| is_copied(id) || self.old.negated(id).is_some_and(is_copied));
        let copies = Vec::from_iter(
            factors.into_iter().map(|id| self.copies.get(&id).copied().unwrap_or_else(|| self.copy(id))),
        );
        [self.new.all(copies), ONE]
    }
}
