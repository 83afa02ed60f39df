//! Arithmetic over registers, written so that the compiler turns it into vector instructions. Lanes
//! never mix, so the width of those makes no difference to the results.

use super::lanes::{ALIKE, GROUP};
use super::{Lanes, NARROW, Register};
use crate::graph::{Binary, Fold, Stretch, Unary, flag, greater, lesser};
use crate::simd::{CHUNK, Chunk, blend, first_bits, keep_rounds_apart, unrolled};

/// Sets `out` from the same lanes of the inputs, in a block no wider than `WIDTH`. It may be one of them if that one varies, or
/// none does.
#[inline(always)]
pub(super) fn map<const WIDTH: usize, const N: usize>(
    out: &Lanes,
    inputs: [&Lanes; N],
    count: usize,
    value: impl Fn([f32; N]) -> f32,
) {
    if WIDTH <= NARROW {
        return map_chunk(out, 0, inputs, [0; N], &value);
    }
    let (mut masks, mut mask) = ([0; N], ALIKE);
    unrolled!(input < N, (masks[input], mask) = (inputs[input].mask() & !ALIKE, mask | inputs[input].mask()));
    out.set_mask(mask);
    let (mut at, last) = (0, (count - 1) as u8 & mask & !ALIKE);
    loop {
        unrolled!(index < GROUP / CHUNK, {
            let mut places = [0; N];
            unrolled!(input < N, places[input] = usize::from(at & masks[input]) + index * CHUNK);
            map_chunk(out, usize::from(at & !ALIKE) + index * CHUNK, inputs, places, &value);
        });
        keep_rounds_apart();
        if at == last {
            return;
        }
        at = at.wrapping_add(GROUP as u8);
    }
}

#[inline(always)]
fn map_chunk<const N: usize>(
    out: &Lanes,
    to: usize,
    inputs: [&Lanes; N],
    places: [usize; N],
    value: &impl Fn([f32; N]) -> f32,
) {
    out.set_chunk(to, apply(inputs, places, value));
}

/// To a chunk of each input, from these lanes on.
#[inline(always)]
fn apply<const N: usize>(inputs: [&Lanes; N], places: [usize; N], value: &impl Fn([f32; N]) -> f32) -> Chunk {
    let mut results = [0.0; CHUNK];
    unrolled!(lane < CHUNK, {
        let mut numbers = [0.0; N];
        unrolled!(input < N, numbers[input] = inputs[input].stored(places[input], lane));
        results[lane] = value(numbers);
    });
    results
}

/// Two stretches at a time, to halve the trips through memory.
#[inline(always)]
pub(super) fn follow_curve<const WIDTH: usize>(out: &Lanes, input: &Lanes, stretches: &[Stretch], count: usize) {
    let (first, pairs) = stretches.split_at(stretches.len().min(2 - stretches.len() % 2));
    match *first {
        [a] => map::<WIDTH, _>(
            out,
            [input],
            count,
            #[inline(always)]
            |[x]| a.apply(x, a.from[1]),
        ),
        [a, b] => map::<WIDTH, _>(
            out,
            [input],
            count,
            #[inline(always)]
            |[x]| b.apply(x, a.apply(x, a.from[1])),
        ),
        _ => {}
    }
    for &[a, b] in pairs.as_chunks().0 {
        map::<WIDTH, _>(
            out,
            [input, unrelated(out)],
            count,
            #[inline(always)]
            |[x, before]| b.apply(x, a.apply(x, before)),
        );
    }
}

/// For costly functions. Neighbouring lanes often hold the same input.
#[inline(never)]
fn map_slowly(out: &Lanes, [a, b]: [&Lanes; 2], count: usize, value: fn(f32, f32) -> f32) {
    if let Some((a, b)) = a.uniform(count).zip(b.uniform(count)) {
        return out.fill(value(a, b));
    }
    let mut last = None;
    for (lane, out) in out.varying()[..count].iter().enumerate() {
        let (a, b) = (a.get(lane), b.get(lane));
        let key = (a.to_bits(), b.to_bits());
        out.set(match last {
            Some((last_key, result)) if last_key == key => result,
            _ => last.insert((key, value(a, b))).1,
        });
    }
}

/// For an input that is also the output. Knowing that, the compiler would store only the lanes that change, and AMD's
/// masked stores are many times slower than whole ones.
#[inline(always)]
fn unrelated(lanes: &Lanes) -> &Lanes {
    std::hint::black_box(lanes)
}

#[inline(always)]
fn select(condition: bool, yes: f32, no: f32) -> f32 {
    if condition { yes } else { no }
}

macro_rules! kernels {
    (
        unary: $($unary:ident),*; slow: $($slow_unary:ident),*;
        binary: $($binary:ident),*; slow: $($slow_binary:ident),*;
        $($name:ident($($input:ident),*) = $value:expr;)*
    ) => {
        /// One flat list, so that running an instruction takes one jump.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub(super) enum Kernel {
            $($unary,)* $($slow_unary,)* $($binary,)* $($slow_binary,)* $($name,)*
        }

        impl From<Unary> for Kernel {
            fn from(op: Unary) -> Self {
                match op { $(Unary::$unary => Self::$unary,)* $(Unary::$slow_unary => Self::$slow_unary,)* }
            }
        }

        impl From<Binary> for Kernel {
            fn from(op: Binary) -> Self {
                match op { $(Binary::$binary => Self::$binary,)* $(Binary::$slow_binary => Self::$slow_binary,)* }
            }
        }

        impl Kernel {
            pub fn arity(self) -> usize {
                match self {
                    $(Self::$unary)|* | $(Self::$slow_unary)|* => 1,
                    $(Self::$binary)|* | $(Self::$slow_binary)|* => 2,
                    $(Self::$name => [$(stringify!($input)),*].len(),)*
                }
            }

            #[inline(always)]
            pub fn run<const WIDTH: usize>(self, registers: &[Lanes], to: Register, inputs: &[Register; 4], count: usize) {
                let out = &registers[to as usize];
                match self {
                    $(Self::$unary => map::<WIDTH, _>(out, [&registers[inputs[0] as usize]], count, #[inline(always)] |[a]| Unary::$unary.apply(a)),)*
                    $(Self::$slow_unary => map_slowly(out, [&registers[inputs[0] as usize]; 2], count, |a, _| Unary::$slow_unary.apply(a)),)*
                    $(Self::$binary => {
                        map::<WIDTH, _>(out, [&registers[inputs[0] as usize], &registers[inputs[1] as usize]], count, #[inline(always)] |[a, b]| Binary::$binary.apply(a, b))
                    })*
                    $(Self::$slow_binary => {
                        map_slowly(out, [&registers[inputs[0] as usize], &registers[inputs[1] as usize]], count, |a, b| Binary::$slow_binary.apply(a, b))
                    })*
                    $(Self::$name => {
                        let [$($input,)* ..] = *inputs;
                        $(let $input = &registers[$input as usize];)*
                        map::<WIDTH, _>(out, [$($input),*], count, #[inline(always)] |[$($input),*]| $value)
                    })*
                }
            }
        }
    };
}

kernels! {
    unary: Negate, Abs, Sqrt, Floor, IsFinite; slow: Sin, Cos, Exp, Log;
    binary: Add, Subtract, Multiply, Divide, DivideUnlessZero, Min, Max, Less, LessOrEqual, Equal, AreFinite, Overflows;
    slow: Power, Atan2;
    Select(condition, yes, no) = select(condition != 0.0, yes, no);
    SelectLess(a, b, yes, no) = select(a < b, yes, no);
    SelectLessOrEqual(a, b, yes, no) = select(a <= b, yes, no);
    MultiplyAdd(a, b, c) = a * b + c;
    MultiplyTwice(a, b, c) = a * b * c;
    Dot(a, b, c, d) = a * b + c * d;
    RootOfDot(a, b, c, d) = (a * b + c * d).sqrt();
    Distance(a, b, c, d) = ((a - b) * (a - b) + (c - d) * (c - d)).sqrt();
    SubtractMultiply(a, b, c) = (a - b) * c;
    SubtractMultiplyAdd(a, b, c, d) = (a - b) * c + d;
    SubtractDivide(a, b, c) = (a - b) / c;
    DivideClamp(a, b, c, d) = lesser(greater(a / b, c), d);
    MultiplyAddSubtract(a, b, c, d) = a * b + c - d;
    LessMultiply(a, b, c) = flag(a < b) * c;
    SelectFinite(a, yes, no) = select(a.abs() < f32::INFINITY, yes, no);
    OverflowsMultiply(a, b, c) = Binary::Overflows.apply(a, b) * c;
    OverflowsMax(a, b, c) = greater(c, Binary::Overflows.apply(a, b));
    OverflowsMultiplyMax(a, b, c, d) = greater(d, Binary::Overflows.apply(a, b) * c);
    Clamp(a, b, c) = lesser(greater(a, b), c);
}

/// Calls `$work` with the fold's way of combining two numbers, as a function that can be inlined.
macro_rules! with_fold {
    ($fold:expr, |$combine:ident| $work:expr) => {
        match $fold {
            Fold::Sum => with_fold!(@ $combine = |a: f32, b: f32| a + b, $work),
            Fold::Product => with_fold!(@ $combine = |a: f32, b: f32| a * b, $work),
            Fold::Min => with_fold!(@ $combine = lesser, $work),
            Fold::Max => with_fold!(@ $combine = greater, $work),
        }
    };
    (@ $combine:ident = $function:expr, $work:expr) => {{
        let $combine = $function;
        $work
    }};
}

/// Folds one more value into each of the first `count` totals, which vary. The rest are kept.
#[inline(always)]
pub(super) fn fold_lanes(fold: Fold, totals: &Lanes, values: &Lanes, count: usize) {
    let (last, mask, so_far) = ((count - 1) as u8, values.mask(), unrelated(totals));
    let (whole, chunks) = (last & !ALIKE, last & !(CHUNK as u8 - 1));
    with_fold!(fold, |combine| {
        let (mut at, both) = (0, |[a, b]: [f32; 2]| combine(a, b));
        while at != whole {
            unrolled!(index < GROUP / CHUNK, {
                let (to, from) =
                    (usize::from(at & !ALIKE) + index * CHUNK, usize::from(at & mask & !ALIKE) + index * CHUNK);
                map_chunk(totals, to, [so_far, values], [to, from], &both);
            });
            keep_rounds_apart();
            at = at.wrapping_add(GROUP as u8);
        }
        loop {
            let (to, from) = (usize::from(at) & !(CHUNK - 1), usize::from(at & mask) & !(CHUNK - 1));
            let before = so_far.chunk(to);
            let after = apply([so_far, values], [to, from], &both);
            if at == chunks {
                return totals.set_chunk(to, blend(first_bits(count - to), after, before));
            }
            totals.set_chunk(to, after);
            keep_rounds_apart();
            at = at.wrapping_add(CHUNK as u8);
        }
    });
}

/// Folds each lane's value into its parent's total, one at a time and in order.
pub(super) fn fold_runs(fold: Fold, totals: &Lanes, values: &Lanes, parents: &[u8]) {
    let (totals, mut start) = (totals.varying(), 0);
    with_fold!(fold, |combine| {
        for run in parents.chunk_by(|a, b| a == b) {
            let total = &totals[usize::from(run[0])];
            total.set((start..start + run.len()).fold(total.get(), |total, lane| combine(total, values.get(lane))));
            start += run.len();
        }
    });
}
