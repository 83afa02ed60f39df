//! Orders the nodes that some outputs need into blocks. Each node goes in the outermost block that
//! it can, and folds over the same loop share one pass.

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Block, Computation, Instruction, Loop, Operand, Reduction, Register, Tape, registers};
use crate::graph::{Graph, LoopId, NodeId, Op};

impl Tape {
    pub fn cut(graph: &Graph, outputs: &[NodeId]) -> Self {
        let Cut { mut block, mut results, .. } = cut_block(graph, outputs, None);
        registers::allocate(&mut block, &mut results);
        Self { root: block, outputs: results }
    }
}

/// A block in which every value still has a register to itself.
struct Cut {
    block: Block,
    results: Vec<Register>,
    /// What it takes from outside. [`Computation::Import`] holds an index into this.
    imports: Vec<NodeId>,
}

/// Folds of one rank over one loop.
type PassKey = (u32, LoopId);

struct Cutter<'g> {
    graph: &'g Graph,
    cut: Cut,
    registers: FxHashMap<NodeId, Register>,
}

fn cut_block(graph: &Graph, roots: &[NodeId], inside: Option<LoopId>) -> Cut {
    let mut nodes = own_nodes(graph, roots, inside);
    // A rank's folds come before the nodes that may use them.
    nodes.sort_unstable_by_key(|&id| (graph[id].rank, !matches!(graph[id].op, Op::Fold(..)), id));
    let mut passes: BTreeMap<PassKey, Vec<NodeId>> = BTreeMap::new();
    for &id in &nodes {
        if let Op::Fold(_, over) = graph[id].op {
            passes.entry((graph[id].rank, over)).or_default().push(id);
        }
    }
    let cut = Cut { block: Block::default(), results: Vec::new(), imports: Vec::new() };
    let mut cutter = Cutter { graph, cut, registers: FxHashMap::default() };
    for id in nodes {
        match graph[id].op {
            Op::Fold(_, over) => {
                if let Some(folds) = passes.remove(&(graph[id].rank, over)) {
                    cutter.pass(over, &folds);
                }
            }
            _ => cutter.operation(id),
        }
    }
    cutter.cut.results = cutter.registers_of(roots).into();
    cutter.cut
}

/// The nodes that belong in the block itself, rather than around it or in a loop within it.
fn own_nodes(graph: &Graph, roots: &[NodeId], inside: Option<LoopId>) -> Vec<NodeId> {
    let bit = |id: LoopId| 1u32 << graph[id].depth;
    let (mut own, mut seen) = (Vec::new(), FxHashSet::default());
    // Each with the bits of the inner loops that it was reached through.
    let mut pending: Vec<(NodeId, u32)> = roots.iter().map(|&id| (id, 0)).collect();
    while let Some((id, inner)) = pending.pop() {
        let node = &graph[id];
        let inner = inner & node.varies;
        let is_outside = inner == 0 && inside.is_some_and(|inside| node.varies & bit(inside) == 0);
        if is_outside || !seen.insert((id, inner)) {
            continue;
        }
        if inner == 0 {
            own.push(id);
        }
        if let Op::Fold(_, over) = node.op {
            pending.extend(graph[over].args.iter().map(|&arg| (arg, inner)));
            pending.push((node.args[0], inner | bit(over)));
        } else {
            pending.extend(node.args.iter().map(|&arg| (arg, inner)));
        }
    }
    own
}

impl Cutter<'_> {
    fn new_registers(&mut self, count: usize) -> Register {
        self.cut.block.registers += count;
        (self.cut.block.registers - count) as Register
    }

    fn compute(&mut self, id: NodeId, computation: Computation) -> Register {
        let to = self.new_registers(1);
        self.cut.block.instructions.push(Instruction::Compute(to, computation));
        self.registers.insert(id, to);
        to
    }

    /// Constants and imports are fetched just before their first use.
    fn register(&mut self, id: NodeId) -> Register {
        if let Some(&register) = self.registers.get(&id) {
            return register;
        }
        let computation = match self.graph[id].op {
            Op::Const(bits) => Computation::Number(f32::from_bits(bits)),
            Op::Uniform(uniform) => Computation::Uniform(uniform),
            _ => {
                self.cut.imports.push(id);
                Computation::Import(self.cut.imports.len() as Register - 1)
            }
        };
        self.compute(id, computation)
    }

    fn registers_of(&mut self, ids: &[NodeId]) -> Box<[Register]> {
        ids.iter().map(|&id| self.register(id)).collect()
    }

    fn operand(&mut self, id: NodeId) -> Operand {
        self.graph.as_constant(id).map_or_else(|| Operand::Register(self.register(id)), Operand::Number)
    }

    fn operation(&mut self, id: NodeId) {
        let args = &self.graph[id].args;
        let computation = match self.graph[id].op {
            Op::Const(_) | Op::Uniform(_) | Op::Fold(..) => return,
            Op::Unary(op) => Computation::Unary(op, self.register(args[0])),
            Op::Binary(op) => Computation::Binary(op, self.operand(args[0]), self.operand(args[1])),
            Op::Select => Computation::Select(self.register(args[0]), self.operand(args[1]), self.operand(args[2])),
            Op::Own => Computation::Own,
            Op::Load(slot) => Computation::Load(slot),
            Op::LoadFrom(slot, end) => Computation::LoadFrom(slot, end, self.register(args[0])),
            Op::Since(clock) => Computation::Since(clock),
            Op::Attribute(column) => Computation::Attribute(column, self.register(args[0])),
            Op::Item(_) => Computation::Item,
            Op::Emit(_) => Computation::Emit(id, self.registers_of(args)),
            Op::Call(native) => {
                let (args, first) = (self.registers_of(args), self.new_registers(native.results()));
                let results = (first..).take(native.results()).collect();
                self.cut.block.instructions.push(Instruction::Call { native, args, results });
                self.registers.insert(id, first);
                return;
            }
            Op::Result(index) => {
                let register = self.register(args[0]) + Register::from(index);
                self.registers.insert(id, register);
                return;
            }
        };
        self.compute(id, computation);
    }

    fn pass(&mut self, over: LoopId, folds: &[NodeId]) {
        let graph = self.graph;
        let folded: Vec<NodeId> = folds.iter().map(|&fold| graph[fold].args[0]).collect();
        let Cut { block: mut body, mut results, imports } = cut_block(graph, &folded, Some(over));
        registers::allocate(&mut body, &mut results);
        let (args, imports) = (self.registers_of(&graph[over].args), self.registers_of(&imports));
        for instruction in &mut body.instructions {
            if let Instruction::Compute(_, Computation::Import(from)) = instruction {
                *from = imports[*from as usize];
            }
        }
        let mut reductions = Vec::new();
        for (&id, of) in folds.iter().zip(results) {
            if let Op::Fold(fold, _) = graph[id].op {
                let into = self.new_registers(1);
                self.registers.insert(id, into);
                reductions.push(Reduction { fold, of, into });
            }
        }
        let pass = Loop { source: graph[over].source, args, body, folds: reductions };
        self.cut.block.instructions.push(Instruction::Loop(Box::new(pass)));
    }
}
