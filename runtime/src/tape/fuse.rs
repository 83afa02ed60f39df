//! Joins an instruction to the one that feeds it, to save a trip through memory. A joined kernel
//! rounds after each operation, just as its parts would.

use super::kernels::Kernel::{self, *};
use super::{Block, Instruction, Register};

/// `outer`, with its input at `place` worked out by `inner`. The result takes the inputs of `inner`
/// first, then the rest of those of `outer`.
fn joined(outer: Kernel, place: usize, inner: Kernel) -> Option<Kernel> {
    Some(match (outer, place, inner) {
        (Add, _, Multiply) => MultiplyAdd,
        (MultiplyAdd, 2, Multiply) => Dot,
        (Sqrt, _, Dot) => RootOfDot,
        (Multiply, _, Subtract) => SubtractMultiply,
        (Add, _, SubtractMultiply) => SubtractMultiplyAdd,
        (Divide, 0, Subtract) => SubtractDivide,
        (Multiply, _, Multiply) => MultiplyTwice,
        (Multiply, _, Less) => LessMultiply,
        (Multiply, _, Overflows) => OverflowsMultiply,
        (Max, 1, Overflows) => OverflowsMax,
        (Max, 1, OverflowsMultiply) => OverflowsMultiplyMax,
        (Min, 0, Max) => Clamp,
        (Clamp, 0, Divide) => DivideClamp,
        (Subtract, 0, MultiplyAdd) => MultiplyAddSubtract,
        (Select, 0, Less) => SelectLess,
        (Select, 0, IsFinite) => SelectFinite,
        (Select, 0, LessOrEqual) => SelectLessOrEqual,
        _ => return None,
    })
}

/// Every value of the block still has a register to itself.
pub(super) fn fuse(block: &mut Block, results: &[Register]) {
    let mut uses = vec![0; block.registers];
    block.instructions.iter_mut().for_each(|it| it.each_input(&mut |register| uses[*register as usize] += 1));
    results.iter().for_each(|&register| uses[register as usize] += 2);

    let mut made_by: Vec<Option<(Kernel, [Register; 4])>> = vec![None; block.registers];
    let mut is_absorbed = vec![false; block.registers];
    for instruction in &mut block.instructions {
        let Instruction::Arithmetic { kernel, to, inputs } = instruction else { continue };
        while let Some((place, both, (inner, inner_inputs))) = (0..kernel.arity()).find_map(|place| {
            let inner = made_by[inputs[place] as usize].filter(|_| uses[inputs[place] as usize] == 1)?;
            Some((place, joined(*kernel, place, inner.0)?, inner))
        }) {
            is_absorbed[inputs[place] as usize] = true;
            let others = (0..kernel.arity()).filter(|&other| other != place).map(|other| inputs[other]);
            let mut all = inner_inputs.into_iter().take(inner.arity()).chain(others);
            (*inputs, *kernel) = (std::array::from_fn(|_| all.next().unwrap_or(0)), both);
        }
        // The length of a difference reads each of its parts twice.
        let difference =
            |part: Register| made_by[part as usize].filter(|it| it.0 == Subtract && uses[part as usize] == 2);
        if let (RootOfDot, [x, also_x, y, also_y]) = (*kernel, *inputs)
            && (x, y) == (also_x, also_y)
            && let Some(((_, [a, b, ..]), (_, [c, d, ..]))) = difference(x).zip(difference(y))
        {
            (is_absorbed[x as usize], is_absorbed[y as usize]) = (true, true);
            (*kernel, *inputs) = (Distance, [a, b, c, d]);
        }
        made_by[*to as usize] = Some((*kernel, *inputs));
    }
    block
        .instructions
        .retain(|instruction| !matches!(instruction, Instruction::Arithmetic { to, .. } if is_absorbed[*to as usize]));
}
