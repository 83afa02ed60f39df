//! Renumbers a block's registers so that one is used again once its value is no longer needed.

use super::{Block, Fetch, Instruction, Register};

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
    let constants = block.constants.iter_mut().map(|(to, _)| to);
    for register in constants.chain(block.imports.iter_mut().map(|import| &mut import.to)).chain(&mut block.item) {
        (last_use[*register as usize], renamed[*register as usize]) = (ALWAYS, count);
        *register = count;
        count += 1;
    }
    for (index, instruction) in block.instructions.iter_mut().enumerate() {
        // Freed only afterwards, as instructions write while they still read.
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

impl Instruction {
    pub(super) fn inputs(&mut self) -> Vec<&mut Register> {
        match self {
            Self::Arithmetic { kernel, inputs, .. } => inputs.iter_mut().take(kernel.arity()).collect(),
            Self::Fetch(_, Fetch::LoadFrom(_, _, input) | Fetch::Attribute(_, input)) | Self::StopUnless(input) => {
                vec![input]
            }
            Self::Motion { entity: input, .. } | Self::Curve { input, .. } => vec![input],
            Self::Fetch(..) => Vec::new(),
            Self::Emit { args, .. } => args.iter_mut().collect(),
            Self::Call { guard, args, .. } => args.iter_mut().chain(guard).collect(),
            Self::Loop(pass) => {
                let imports = pass.body.imports.iter_mut().map(|import| &mut import.from);
                pass.args.iter_mut().chain(&mut pass.guard).chain(imports).collect()
            }
        }
    }

    fn outputs(&mut self) -> Vec<&mut Register> {
        match self {
            Self::Arithmetic { to, .. } | Self::Curve { to, .. } | Self::Fetch(to, _) => vec![to],
            Self::Emit { .. } | Self::StopUnless(_) => Vec::new(),
            Self::Call { results, .. } => results.iter_mut().collect(),
            Self::Motion { results, .. } => results.iter_mut().collect(),
            Self::Loop(pass) => pass.folds.iter_mut().map(|fold| &mut fold.into).collect(),
        }
    }
}
