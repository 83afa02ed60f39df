//! A tape is a flat list of instructions, each of which runs over a column of lanes. A lane is a
//! bot, or inside a loop, one candidate of one bot.

mod calls;
mod cut;
mod fuse;
mod host;
mod kernels;
mod lanes;
mod lists;
mod loops;
mod machine;
mod packing;
mod registers;

pub(crate) use host::{Askers, Emitted, Host, Items, Sink};
pub(crate) use lanes::{Lanes, row_of, set_bits};
pub(crate) use machine::Machine;
pub(crate) use packing::Packing;

use self::kernels::Kernel;
use crate::graph::{Clock, Column, Fold, Native, NodeId, Slot, Source, Stretch, Uniform};

/// Few enough that a tape's columns stay in cache, and enough to make decoding it cheap.
pub(crate) const LANES: usize = 256;

/// Most of a mixed cast's batches have no more lanes than this, and are run at this width.
pub(crate) const NARROW: usize = crate::simd::CHUNK;

/// Each lane's own number.
pub(crate) static IN_ORDER: [u8; LANES] = {
    let (mut lanes, mut lane) = ([0; LANES], 0);
    while lane < LANES {
        (lanes[lane], lane) = (lane as u8, lane + 1);
    }
    lanes
};

type Register = u32;

#[derive(Debug, Default)]
pub(crate) struct Tape {
    root: Block,
    outputs: Vec<Register>,
}

#[derive(Debug, Default)]
struct Block {
    /// These three are filled in before the instructions run, and never overwritten.
    constants: Vec<(Register, f32)>,
    imports: Vec<Import>,
    item: Option<Register>,
    instructions: Vec<Instruction>,
    registers: usize,
}

/// A register of the enclosing block, repeated for each item.
#[derive(Clone, Copy, Debug)]
struct Import {
    from: Register,
    to: Register,
}

/// No instruction writes a register that it reads.
#[derive(Debug)]
enum Instruction {
    /// Only the kernel's first [`Kernel::arity`] inputs count.
    Arithmetic {
        kernel: Kernel,
        to: Register,
        inputs: [Register; 4],
    },
    Fetch(Register, Fetch),
    Curve(Box<Curve>),
    Motion {
        entity: Register,
        results: [Register; 4],
    },
    Emit {
        node: NodeId,
        args: Box<[Register]>,
    },
    Call(Box<Call>),
    Loop(Box<Loop>),
    /// Ends a loop's body if no lane passes a filter that all of its folds have.
    StopUnless(Register),
}

#[derive(Debug)]
struct Curve {
    to: Register,
    input: Register,
    stretches: Box<[Stretch]>,
}

#[derive(Debug)]
struct Call {
    native: Native,
    /// Lanes for which it is false are given zeros.
    guard: Option<Register>,
    args: Box<[Register]>,
    results: Box<[Register]>,
}

#[derive(Debug)]
enum Fetch {
    Uniform(Uniform),
    Own,
    Load(Slot),
    LoadFrom(Slot, Slot, Register),
    Since(Clock),
    Attribute(Column, Register),
}

#[derive(Debug)]
struct Loop {
    source: Source,
    /// Lanes for which it is false have no use for the results.
    guard: Option<Register>,
    args: Box<[Register]>,
    body: Block,
    folds: Vec<Reduction>,
    /// Whether the body, at any depth, emits.
    emits: bool,
    /// Whether the body needs to know each lane's bot, and its budget.
    needs_bots: bool,
    has_loops: bool,
}

#[derive(Clone, Copy, Debug)]
struct Reduction {
    fold: Fold,
    /// In the loop's body: what is folded, and a spare register for running totals.
    of: Register,
    total: Register,
    into: Register,
}

impl Tape {
    pub const EMPTY: Self = Self {
        root: Block { constants: Vec::new(), imports: Vec::new(), item: None, instructions: Vec::new(), registers: 0 },
        outputs: Vec::new(),
    };

    /// Instructions, those in loops included.
    pub fn len(&self) -> usize {
        self.root.len()
    }

    /// The tag set of each search that is inside no other loop.
    pub fn searched_sets(&self) -> impl Iterator<Item = u32> {
        self.root.instructions.iter().filter_map(|instruction| match instruction {
            Instruction::Loop(pass) => match pass.source {
                Source::Near(set) | Source::Nearest { set, is_filtered: true } => Some(set),
                _ => None,
            },
            _ => None,
        })
    }
}

impl Block {
    fn len(&self) -> usize {
        let size =
            |instruction: &Instruction| if let Instruction::Loop(pass) = instruction { 1 + pass.body.len() } else { 1 };
        self.instructions.iter().map(size).sum()
    }

    fn emits(&self) -> bool {
        self.instructions.iter().any(|instruction| match instruction {
            Instruction::Loop(pass) => pass.emits,
            other => matches!(other, Instruction::Emit { .. }),
        })
    }

    fn needs_bots(&self) -> bool {
        let is_plain = |instruction: &Instruction| {
            matches!(
                instruction,
                Instruction::Arithmetic { .. }
                    | Instruction::StopUnless(_)
                    | Instruction::Curve(_)
                    | Instruction::Motion { .. }
                    | Instruction::Fetch(_, Fetch::Attribute(..) | Fetch::Uniform(_))
            )
        };
        !self.instructions.iter().all(is_plain)
    }
}
