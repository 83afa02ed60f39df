//! What a node's value can be while nothing in the world is [`FAR`] away. Many tests for overflow can then never fail.
//!
//! Rounding keeps numbers in order, so the ends of a range are worked out with the very arithmetic that a tape does.

use super::{Binary, Column, Fold, Graph, MAX_ITEMS, Native, NodeId, Op, Unary, greater, lesser};

/// Positions, velocities, radii and the points of a field are nearly always below this.
pub(crate) const FAR: f32 = 1e12;

/// More than any loop has items, with room for the rounding of their sum.
const MOST_TERMS: f32 = 2.0 * MAX_ITEMS as f32;

#[derive(Clone, Copy)]
pub(super) struct Range {
    low: f32,
    high: f32,
    may_be_nan: bool,
}

const ANYTHING: Range = Range { low: f32::NEG_INFINITY, high: f32::INFINITY, may_be_nan: true };

impl Range {
    /// The least that takes in all of these.
    fn round(numbers: &[f32]) -> Self {
        let (low, high) = numbers.iter().fold((f32::INFINITY, f32::NEG_INFINITY), |(low, high), &number| {
            (lesser(low, number), greater(high, number))
        });
        if numbers.iter().any(|number| number.is_nan()) { ANYTHING } else { Self { low, high, may_be_nan: false } }
    }

    fn within(size: f32) -> Self {
        Self::round(&[-size, size])
    }

    fn or(self, other: Self) -> Self {
        let may_be_nan = self.may_be_nan || other.may_be_nan;
        Self { low: lesser(self.low, other.low), high: greater(self.high, other.high), may_be_nan }
    }

    pub fn is_finite(self) -> bool {
        !self.may_be_nan && self.low.is_finite() && self.high.is_finite()
    }

    pub fn may_be_positive(self) -> bool {
        self.high > 0.0
    }

    /// `known` has the range of each earlier node.
    pub fn of(graph: &Graph, id: NodeId, known: &[Self]) -> Self {
        let args = &graph[id].args;
        let arg = |place: usize| known[args[place].index()];
        match graph[id].op {
            Op::Const(bits) => Self::round(&[f32::from_bits(bits)]),
            Op::Unary(op) => Self::of_unary(op, arg(0)),
            Op::Binary(Binary::Multiply) if args[0] == args[1] && arg(0).is_finite() => {
                Self::round(&[0.0, arg(0).low * arg(0).low, arg(0).high * arg(0).high])
            }
            Op::Binary(Binary::DivideUnlessZero) if is_normalised(graph, args[0], args[1], known) => Self::within(2.0),
            Op::Binary(op) => Self::of_binary(op, arg(0), arg(1)),
            Op::Select if graph[args[0]].op == Op::Unary(Unary::IsFinite) && graph[args[0]].args[0] == args[1] => {
                Self::within(f32::MAX).or(arg(2))
            }
            Op::Select => arg(1).or(arg(2)),
            Op::Curve(index) => graph.curves[index as usize]
                .iter()
                .map(|it| Self::round(&[it.from[1], it.to[1], it.from[1] + (it.to[0] - it.from[0]) * it.slope]))
                .reduce(Self::or)
                .filter(|range| range.is_finite())
                .unwrap_or(ANYTHING),
            Op::Fold(Fold::Sum, _) if arg(0).is_finite() => {
                Some(Self::round(&[0.0, arg(0).low * MOST_TERMS, arg(0).high * MOST_TERMS]))
                    .filter(|range| range.is_finite())
                    .unwrap_or(ANYTHING)
            }
            Op::Fold(fold @ (Fold::Min | Fold::Max), _) => arg(0).or(Self::round(&[fold.identity()])),
            Op::Attribute(Column::RADIUS) | Op::Since(_) => Self::within(FAR),
            Op::Result(part) => match graph[args[0]].op {
                Op::Motion | Op::Call(Native::Probe) => Self::within(FAR),
                Op::Call(Native::Random(_) | Native::HasTag(_)) => Self::round(&[0.0, 1.0]),
                Op::Call(Native::Apart) => known[graph[args[0]].args[usize::from(part)].index()].or(Self::within(1e6)),
                _ => ANYTHING,
            },
            _ => ANYTHING,
        }
    }

    fn of_unary(op: Unary, a: Self) -> Self {
        match op {
            Unary::IsFinite => Self::round(&[0.0, 1.0]),
            _ if a.may_be_nan => ANYTHING,
            Unary::Negate | Unary::Floor | Unary::Sqrt => Self::round(&[op.apply(a.low), op.apply(a.high)]),
            Unary::Abs => Self::round(&[0.0, a.low.abs(), a.high.abs()]),
            Unary::Sin | Unary::Cos if a.is_finite() => Self::within(1.0),
            _ => ANYTHING,
        }
    }

    fn of_binary(op: Binary, a: Self, b: Self) -> Self {
        let corners = || Self::round([a.low, a.high].map(|a| [b.low, b.high].map(|b| op.apply(a, b))).as_flattened());
        match op {
            Binary::Less | Binary::LessOrEqual | Binary::Equal | Binary::AreFinite | Binary::Overflows => {
                Self::round(&[0.0, 1.0])
            }
            // They give the first if either is NaN.
            Binary::Min | Binary::Max if b.may_be_nan => corners().or(a),
            Binary::Min | Binary::Max => Self { may_be_nan: a.may_be_nan, ..corners() },
            _ if !(a.is_finite() && b.is_finite()) => ANYTHING,
            Binary::Add | Binary::Subtract | Binary::Multiply => corners(),
            Binary::Divide if b.low > 0.0 || b.high < 0.0 => corners(),
            _ => ANYTHING,
        }
    }
}

/// Whether one is a part of a finite vector, and the other is that vector's length.
fn is_normalised(graph: &Graph, part: NodeId, length: NodeId, known: &[Range]) -> bool {
    let args_of = |id: NodeId, op: Op| if graph[id].op == op { &graph[id].args[..] } else { &[] };
    let root_of = |square: NodeId| match *args_of(square, Op::Binary(Binary::Multiply)) {
        [a, b] if a == b && known[a.index()].is_finite() => Some(a),
        _ => None,
    };
    let &[sum] = args_of(length, Op::Unary(Unary::Sqrt)) else { return false };
    let &[x, y] = args_of(sum, Op::Binary(Binary::Add)) else { return false };
    root_of(x).zip(root_of(y)).is_some_and(|(x, y)| part == x || part == y)
}
