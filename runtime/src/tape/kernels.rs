//! Loops over columns, written so that the compiler turns them into vector instructions. Lanes
//! never mix, so the width of those makes no difference to the results.

use super::LANES;
use crate::graph::{Binary, Fold, Unary, greater, lesser};

pub(super) type Lanes = [f32; LANES];

/// Cheap kernels round their length up to this, to have no remainder to handle.
const STRIDE: usize = 8;

#[derive(Clone, Copy)]
pub(super) enum Input<'a> {
    Column(&'a Lanes),
    Number(f32),
}

/// The row that an entity's number stands for. NaN gives a row past any table's end.
#[inline(always)]
pub(crate) fn row_of(entity: f32) -> usize {
    ((entity + 8_388_608.0).to_bits() & 0x7F_FFFF) as usize
}

#[inline(always)]
fn fill(out: &mut Lanes, count: usize, value: impl Fn(usize) -> f32) {
    for chunk in 0..count.div_ceil(STRIDE).min(LANES / STRIDE) {
        let values: [f32; STRIDE] = std::array::from_fn(|lane| value(chunk * STRIDE + lane));
        out[chunk * STRIDE..][..STRIDE].copy_from_slice(&values);
    }
}

#[inline(always)]
fn fill_from_two(out: &mut Lanes, count: usize, a: Input, b: Input, value: impl Fn(usize, f32, f32) -> f32) {
    match (a, b) {
        (Input::Column(a), Input::Column(b)) => fill(out, count, |lane| value(lane, a[lane], b[lane])),
        (Input::Column(a), Input::Number(b)) => fill(out, count, |lane| value(lane, a[lane], b)),
        (Input::Number(a), Input::Column(b)) => fill(out, count, |lane| value(lane, a, b[lane])),
        (Input::Number(a), Input::Number(b)) => fill(out, count, |lane| value(lane, a, b)),
    }
}

impl Input<'_> {
    fn get(self, lane: usize) -> f32 {
        match self {
            Self::Column(column) => column[lane],
            Self::Number(number) => number,
        }
    }
}

/// For costly functions. Neighbouring lanes often hold the same input, such as a param.
fn fill_remembering(out: &mut Lanes, count: usize, a: Input, b: Input, value: impl Fn(f32, f32) -> f32) {
    let mut last = None;
    for (lane, out) in out[..count].iter_mut().enumerate() {
        let (a, b) = (a.get(lane), b.get(lane));
        let key = (a.to_bits(), b.to_bits());
        *out = match last {
            Some((last_key, result)) if last_key == key => result,
            _ => last.insert((key, value(a, b))).1,
        };
    }
}

pub(super) fn number(out: &mut Lanes, count: usize, number: f32) {
    fill(out, count, |_| number);
}

pub(super) fn unary(out: &mut Lanes, count: usize, op: Unary, a: &Lanes) {
    macro_rules! vectorised {
        ($($op:ident),*) => {
            match op {
                $(Unary::$op => fill(out, count, |lane| Unary::$op.apply(a[lane])),)*
                _ => fill_remembering(out, count, Input::Column(a), Input::Number(0.0), |a, _| op.apply(a)),
            }
        };
    }
    vectorised!(Negate, Abs, Sqrt, Floor, IsFinite);
}

pub(super) fn binary(out: &mut Lanes, count: usize, op: Binary, a: Input, b: Input) {
    macro_rules! vectorised {
        ($($op:ident),*) => {
            match op {
                $(Binary::$op => fill_from_two(out, count, a, b, |_, a, b| Binary::$op.apply(a, b)),)*
                _ => fill_remembering(out, count, a, b, |a, b| op.apply(a, b)),
            }
        };
    }
    vectorised!(Add, Subtract, Multiply, Divide, Min, Max, Less, LessOrEqual, Equal);
}

pub(super) fn select(out: &mut Lanes, count: usize, condition: &Lanes, yes: Input, no: Input) {
    fill_from_two(out, count, yes, no, |lane, yes, no| if condition[lane] != 0.0 { yes } else { no });
}

pub(super) fn gather(out: &mut Lanes, count: usize, table: &[f32], entities: &Lanes) {
    for (out, &entity) in out[..count].iter_mut().zip(entities) {
        *out = table.get(row_of(entity)).copied().unwrap_or(0.0);
    }
}

pub(super) fn spread(out: &mut Lanes, from: &Lanes, parents: &[u8]) {
    for (out, &parent) in out.iter_mut().zip(parents) {
        *out = from[usize::from(parent)];
    }
}

/// Neighbouring lanes that are the items of one lane of the enclosing block.
#[derive(Clone, Copy)]
pub(super) struct Run {
    pub parent: u8,
    pub end: u16,
}

/// One item at a time and in order, so the result does not depend on how lanes were batched.
pub(super) fn reduce(totals: &mut Lanes, fold: Fold, values: &Lanes, runs: &[Run]) {
    #[inline(always)]
    fn each_run(totals: &mut Lanes, values: &Lanes, runs: &[Run], combine: impl Fn(f32, f32) -> f32) {
        let mut start = 0;
        for run in runs {
            let (total, end) = (&mut totals[usize::from(run.parent)], usize::from(run.end));
            *total = values[start..end].iter().fold(*total, |total, &value| combine(total, value));
            start = end;
        }
    }
    match fold {
        Fold::Sum => each_run(totals, values, runs, |a, b| a + b),
        Fold::Product => each_run(totals, values, runs, |a, b| a * b),
        Fold::Min => each_run(totals, values, runs, lesser),
        Fold::Max => each_run(totals, values, runs, greater),
    }
}
