//! A tape is a flat list of instructions, each of which runs over a column of lanes. A lane is a
//! bot, or inside a loop, one candidate of one bot.

mod cut;
mod kernels;
mod machine;
mod registers;

pub(crate) use kernels::row_of;
pub(crate) use machine::{Emitted, Host, MAX_ITEMS, Machine, Sink};

use crate::graph::{Binary, Clock, Column, Fold, Native, NodeId, Slot, Source, Unary, Uniform};

/// Few enough that a tape's columns stay in cache, and enough to make decoding it cheap.
pub(crate) const LANES: usize = 256;

type Register = u32;

#[derive(Debug, Default)]
pub(crate) struct Tape {
    root: Block,
    outputs: Vec<Register>,
}

#[derive(Debug, Default)]
struct Block {
    instructions: Vec<Instruction>,
    registers: usize,
}

#[derive(Clone, Copy, Debug)]
enum Operand {
    Register(Register),
    Number(f32),
}

#[derive(Debug)]
enum Instruction {
    Compute(Register, Computation),
    Call { native: Native, args: Box<[Register]>, results: Box<[Register]> },
    Loop(Box<Loop>),
}

/// What yields one column.
#[derive(Debug)]
enum Computation {
    Number(f32),
    Uniform(Uniform),
    Unary(Unary, Register),
    Binary(Binary, Operand, Operand),
    Select(Register, Operand, Operand),
    Own,
    Load(Slot),
    LoadFrom(Slot, Slot, Register),
    Since(Clock),
    Attribute(Column, Register),
    Item,
    /// A register of the enclosing block, repeated for each item.
    Import(Register),
    Emit(NodeId, Box<[Register]>),
}

#[derive(Debug)]
struct Loop {
    source: Source,
    args: Box<[Register]>,
    body: Block,
    folds: Vec<Reduction>,
}

#[derive(Clone, Copy, Debug)]
struct Reduction {
    fold: Fold,
    /// In the loop's body.
    of: Register,
    into: Register,
}

impl Tape {
    /// Instructions, those in loops included.
    pub fn len(&self) -> usize {
        self.root.len()
    }
}

impl Block {
    fn loops(&self) -> impl Iterator<Item = &Loop> {
        self.instructions.iter().filter_map(|instruction| match instruction {
            Instruction::Loop(inner) => Some(&**inner),
            _ => None,
        })
    }

    fn len(&self) -> usize {
        self.instructions.len() + self.loops().map(|inner| inner.body.len()).sum::<usize>()
    }
}
