//! The graph of scalar operations that formulas are lowered to, and tapes are cut from.
//!
//! Equal operations are one node, and each node knows which loops it depends on. That is what
//! lets the scheduler hoist work out of loops and run several aggregates in one.

mod arithmetic;
mod demands;
mod nodes;
mod op;
mod ranges;
mod simplify;

use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashMap};

pub(crate) use arithmetic::Pair;
pub(crate) use demands::{ALWAYS, Condition, Demands};
pub(crate) use nodes::Nodes;
pub(crate) use op::*;
pub(crate) use ranges::FAR;
pub(crate) use simplify::{Assumed, Simplified};

/// The most items that one loop visits for one bot.
pub(crate) const MAX_ITEMS: usize = 16_384;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct NodeId(u32);

impl NodeId {
    pub fn at(index: u32) -> Self {
        Self(index)
    }

    /// Its place in the order of creation.
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct LoopId(u32);

pub(crate) const ZERO: NodeId = NodeId(0);
pub(crate) const ONE: NodeId = NodeId(1);

#[derive(Clone, Debug)]
pub(crate) struct Node {
    pub op: Op,
    pub args: Nodes,
    /// A bit for the depth of each enclosing loop that the value depends on.
    pub varies: u32,
    /// The longest chain of folds below it. Folds of equal rank cannot depend on each other.
    pub rank: u32,
    /// The longest chain of any nodes below it.
    pub height: u32,
    pub is_costly: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Loop {
    pub source: Source,
    pub args: Box<[NodeId]>,
    /// 0 for a loop that is in no other.
    pub depth: u32,
}

#[derive(Clone, Debug)]
pub(crate) struct Graph {
    nodes: Vec<Node>,
    loops: Vec<Loop>,
    pub curves: Vec<Box<[Stretch]>>,
    /// By the hash of each one's operation and arguments, or by the next free number.
    node_ids: FxHashMap<u64, NodeId>,
    loop_ids: FxHashMap<Loop, LoopId>,
}

impl Default for Graph {
    fn default() -> Self {
        let mut graph = Self {
            nodes: Vec::new(),
            loops: Vec::new(),
            curves: Vec::new(),
            node_ids: FxHashMap::default(),
            loop_ids: FxHashMap::default(),
        };
        graph.constant(0.0);
        graph.constant(1.0);
        graph
    }
}

impl std::ops::Index<NodeId> for Graph {
    type Output = Node;

    fn index(&self, id: NodeId) -> &Node {
        &self.nodes[id.0 as usize]
    }
}

impl std::ops::Index<LoopId> for Graph {
    type Output = Loop;

    fn index(&self, id: LoopId) -> &Loop {
        &self.loops[id.0 as usize]
    }
}

impl Graph {
    pub fn len(&self) -> usize {
        self.nodes.len()
    }

    /// Each comes after all that it needs.
    pub fn ids(&self) -> impl Iterator<Item = NodeId> + use<> {
        (0..self.nodes.len() as u32).map(NodeId)
    }

    pub fn constant(&mut self, number: f32) -> NodeId {
        self.node(Op::Const(number.to_bits()), &[])
    }

    pub fn as_constant(&self, id: NodeId) -> Option<f32> {
        if let Op::Const(bits) = self[id].op { Some(f32::from_bits(bits)) } else { None }
    }

    pub fn node(&mut self, op: Op, args: &[NodeId]) -> NodeId {
        let mut key = FxBuildHasher.hash_one((op, args));
        while let Some(&id) = self.node_ids.get(&key) {
            if self[id].op == op && *self[id].args == *args {
                return id;
            }
            key = key.wrapping_add(1);
        }
        let mut node = Node { op, args: args.into(), varies: 0, rank: 0, height: 0, is_costly: false };
        for input in self.inputs(op, args) {
            let input = &self[input];
            node.varies |= input.varies;
            node.rank = node.rank.max(input.rank);
            node.height = node.height.max(input.height + 1);
            node.is_costly |= input.is_costly;
        }
        match op {
            Op::Item(id) => node.varies = 1 << self[id].depth,
            Op::Fold(_, id) => {
                node.varies &= !(1 << self[id].depth);
                node.rank += 1;
                node.is_costly = true;
            }
            Op::Call(native) => node.is_costly |= native.is_costly(),
            _ => {}
        }
        let id = NodeId(self.nodes.len() as u32);
        self.nodes.push(node);
        self.node_ids.insert(key, id);
        id
    }

    /// A node's arguments, and those of its loop if it is a fold.
    pub fn inputs<'a>(&'a self, op: Op, args: &'a [NodeId]) -> impl Iterator<Item = NodeId> + 'a {
        let of_loop: &[NodeId] = if let Op::Fold(_, id) = op { &self[id].args } else { &[] };
        args.iter().chain(of_loop).copied()
    }

    pub fn open_loop(&mut self, source: Source, args: &[NodeId], depth: u32) -> LoopId {
        let new = Loop { source, args: args.into(), depth };
        *self.loop_ids.entry(new.clone()).or_insert_with(|| {
            self.loops.push(new);
            LoopId(self.loops.len() as u32 - 1)
        })
    }

    /// Folds `value` over nested loops, listed from the outermost, skipping items that fail `mask`.
    pub fn fold(&mut self, fold: Fold, loops: &[LoopId], mask: NodeId, value: NodeId) -> NodeId {
        let identity = self.constant(fold.identity());
        let masked = self.select(mask, value, identity);
        loops.iter().rev().fold(masked, |inner, &id| self.node(Op::Fold(fold, id), &[inner]))
    }

    /// The mask and the value that [`Graph::fold`] was given, if the node is a fold that skips some items.
    pub fn masked(&self, fold: NodeId) -> Option<(NodeId, NodeId)> {
        let Op::Fold(kind, _) = self[fold].op else { return None };
        let each = &self[self[fold].args[0]];
        let skips = each.op == Op::Select && self.as_constant(each.args[2]) == Some(kind.identity());
        skips.then(|| (each.args[0], each.args[1]))
    }

    /// The greater of two maxima as one, if they are over the same items and worked out in the same pass.
    pub fn merge_folds(&mut self, a: NodeId, b: NodeId) -> Option<NodeId> {
        let Op::Fold(Fold::Max, over) = self[a].op else { return None };
        if (self[b].op, self[b].rank) != (self[a].op, self[a].rank) {
            return None;
        }
        let [(mask, a), (its_mask, b)] = [a, b].map(|fold| self.masked(fold).unwrap_or((ONE, self[fold].args[0])));
        (mask == its_mask).then(|| {
            let greater = self.max(a, b);
            self.fold(Fold::Max, &[over], mask, greater)
        })
    }

    /// Returns the emitting node, and the node that a tape must compute to make it run.
    pub fn emit(&mut self, loops: &[LoopId], mask: NodeId, values: &[NodeId]) -> (NodeId, NodeId) {
        let args: Vec<NodeId> = std::iter::once(mask).chain(values.iter().copied()).collect();
        let emit = self.node(Op::Emit(self.nodes.len() as u32), &args);
        // It must run once for each item, even if nothing that it emits depends on the item.
        self.nodes[emit.0 as usize].varies = (1 << loops.len()) - 1;
        (emit, self.fold(Fold::Sum, loops, ONE, emit))
    }

    pub fn call(&mut self, native: Native, args: &[NodeId]) -> Vec<NodeId> {
        let call = self.node(Op::Call(native), args);
        (0..native.results()).map(|result| self.node(Op::Result(result as u8), &[call])).collect()
    }

    /// Every node that `roots` need, themselves included, in order of creation.
    pub fn reachable(&self, roots: &[NodeId]) -> Vec<NodeId> {
        let (mut seen, mut pending) = (vec![0u64; self.len().div_ceil(64)], Vec::with_capacity(roots.len() + 64));
        let mut reach = |id: NodeId, pending: &mut Vec<NodeId>| {
            let (word, bit) = (&mut seen[id.0 as usize / 64], 1 << (id.0 % 64));
            if *word & bit == 0 {
                *word |= bit;
                pending.push(id);
            }
        };
        roots.iter().for_each(|&root| reach(root, &mut pending));
        let mut count = 0;
        while let Some(id) = pending.pop() {
            self.inputs(self[id].op, &self[id].args).for_each(|input| reach(input, &mut pending));
            count += 1;
        }
        let mut found = Vec::with_capacity(count);
        for (mut word, first) in seen.into_iter().zip((0..).step_by(64)) {
            while word != 0 {
                found.push(NodeId(first + word.trailing_zeros()));
                word &= word - 1;
            }
        }
        found
    }
}
