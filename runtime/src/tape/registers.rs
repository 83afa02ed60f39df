//! Renumbers a block's registers so that one is used again once its value is no longer needed.

use super::{Block, Computation, Instruction, Operand, Register};

/// `results` stay valid to the end of the block.
pub(super) fn allocate(block: &mut Block, results: &mut [Register]) {
    const ALWAYS: usize = usize::MAX;
    let mut last_use = vec![0; block.registers];
    for (index, instruction) in block.instructions.iter_mut().enumerate() {
        instruction.outputs().into_iter().for_each(|register| last_use[*register as usize] = index);
        instruction.inputs().into_iter().for_each(|register| last_use[*register as usize] = index);
    }
    results.iter().for_each(|&register| last_use[register as usize] = ALWAYS);

    let (mut renamed, mut free, mut count) = (vec![0; block.registers], Vec::new(), 0);
    for (index, instruction) in block.instructions.iter_mut().enumerate() {
        // Freed only afterwards, as calls and loops write while they still read.
        let mut finished = Vec::new();
        let mut rename = |register: &mut Register, renamed: &[Register]| {
            let old = *register as usize;
            *register = renamed[old];
            if last_use[old] == index && !finished.contains(register) {
                finished.push(*register);
            }
        };
        for register in instruction.inputs() {
            rename(register, &renamed);
        }
        for register in instruction.outputs() {
            renamed[*register as usize] = free.pop().unwrap_or_else(|| {
                count += 1;
                count - 1
            });
            rename(register, &renamed);
        }
        free.extend(finished);
    }
    results.iter_mut().for_each(|register| *register = renamed[*register as usize]);
    block.registers = count as usize;
}

fn registers_in(operands: [&mut Operand; 2]) -> impl Iterator<Item = &mut Register> {
    operands
        .into_iter()
        .filter_map(|operand| if let Operand::Register(register) = operand { Some(register) } else { None })
}

impl Instruction {
    fn inputs(&mut self) -> Vec<&mut Register> {
        match self {
            Self::Compute(_, computation) => match computation {
                Computation::Unary(_, a) | Computation::LoadFrom(_, _, a) | Computation::Attribute(_, a) => vec![a],
                Computation::Binary(_, a, b) => registers_in([a, b]).collect(),
                Computation::Select(condition, yes, no) => registers_in([yes, no]).chain([condition]).collect(),
                Computation::Emit(_, args) => args.iter_mut().collect(),
                _ => Vec::new(),
            },
            Self::Call { args, .. } => args.iter_mut().collect(),
            Self::Loop(pass) => {
                let imports = pass.body.instructions.iter_mut().filter_map(|instruction| match instruction {
                    Self::Compute(_, Computation::Import(from)) => Some(from),
                    _ => None,
                });
                pass.args.iter_mut().chain(imports).collect()
            }
        }
    }

    fn outputs(&mut self) -> Vec<&mut Register> {
        match self {
            Self::Compute(to, _) => vec![to],
            Self::Call { results, .. } => results.iter_mut().collect(),
            Self::Loop(pass) => pass.folds.iter_mut().map(|fold| &mut fold.into).collect(),
        }
    }
}
