//! Builders for scalar and vector arithmetic. They fold only what leaves every bit unchanged.

use super::{Binary, Column, Graph, NodeId, ONE, Op, Slot, Stretch, Unary, Uniform, ZERO};

/// The x and y of a vector.
pub(crate) type Pair = [NodeId; 2];

macro_rules! binary_builders {
    ($($name:ident => $op:ident),*) => {$(
        pub fn $name(&mut self, a: NodeId, b: NodeId) -> NodeId {
            self.binary(Binary::$op, a, b)
        }
    )*};
}

impl Graph {
    pub fn unary(&mut self, op: Unary, a: NodeId) -> NodeId {
        match self.as_constant(a) {
            Some(a) => self.constant(op.apply(a)),
            None => self.node(Op::Unary(op), &[a]),
        }
    }

    pub fn binary(&mut self, op: Binary, a: NodeId, b: NodeId) -> NodeId {
        match (op, self.as_constant(a), self.as_constant(b)) {
            (_, Some(a), Some(b)) => self.constant(op.apply(a, b)),
            (Binary::Multiply | Binary::Divide, ..) if b == ONE => a,
            (Binary::Multiply, ..) if a == ONE => b,
            (Binary::Subtract, ..) if b == ZERO => a,
            (Binary::Power, _, Some(2.0)) => self.mul(a, a),
            _ => self.node(Op::Binary(op), &[a, b]),
        }
    }

    binary_builders!(add => Add, sub => Subtract, mul => Multiply, div => Divide, min => Min, max => Max);
    binary_builders!(less => Less, at_most => LessOrEqual, equal => Equal);

    pub fn select(&mut self, condition: NodeId, yes: NodeId, no: NodeId) -> NodeId {
        match self.as_constant(condition) {
            Some(0.0) => no,
            Some(_) => yes,
            None if yes == no => yes,
            None if (yes, no) == (ONE, ZERO) => condition,
            None => self.node(Op::Select, &[condition, yes, no]),
        }
    }

    pub fn and(&mut self, a: NodeId, b: NodeId) -> NodeId {
        match (a, b) {
            (ZERO, _) | (_, ZERO) => ZERO,
            _ if a == b => a,
            _ => self.mul(a.min(b), a.max(b)),
        }
    }

    pub fn or(&mut self, a: NodeId, b: NodeId) -> NodeId {
        match (a, b) {
            (ONE, _) | (_, ONE) => ONE,
            (ZERO, other) | (other, ZERO) => other,
            _ => self.max(a, b),
        }
    }

    pub fn not(&mut self, a: NodeId) -> NodeId {
        self.sub(ONE, a)
    }

    pub fn all(&mut self, conditions: impl IntoIterator<Item = NodeId>) -> NodeId {
        conditions.into_iter().fold(ONE, |all, condition| self.and(all, condition))
    }

    pub fn is_positive(&mut self, a: NodeId) -> NodeId {
        self.less(ZERO, a)
    }

    pub fn saturate(&mut self, a: NodeId) -> NodeId {
        let floored = self.max(ZERO, a);
        self.min(floored, ONE)
    }

    /// Straight between the points, and flat beyond the ends.
    pub fn curve(&mut self, points: &[Pair], input: NodeId) -> NodeId {
        let known = |point: Pair| Some([self.as_constant(point[0])?, self.as_constant(point[1])?]);
        let stretch = |pair: &[Pair]| {
            let (from, to) = (known(pair[0])?, known(pair[1])?);
            Some(Stretch { from, to, slope: (to[1] - from[1]) / (to[0] - from[0]) })
        };
        if points.len() > 1
            && self.as_constant(input).is_none()
            && let Some(stretches) = points.windows(2).map(stretch).collect::<Option<Box<[Stretch]>>>()
        {
            let bits = |it: &Stretch| [it.from, it.to].map(|point| point.map(f32::to_bits));
            let same = self.curves.iter().position(|other| other.iter().map(bits).eq(stretches.iter().map(bits)));
            let index = same.unwrap_or(self.curves.len());
            self.curves.extend(same.is_none().then_some(stretches));
            return self.node(Op::Curve(index as u32), &[input]);
        }
        let mut result = points.first().map_or(ZERO, |first| first[1]);
        for pair in points.windows(2) {
            let ([x0, y0], [x1, y1]) = (pair[0], pair[1]);
            let (rise, run, past) = (self.sub(y1, y0), self.sub(x1, x0), self.sub(input, x0));
            let slope = self.div(rise, run);
            let climbed = self.mul(past, slope);
            let on_line = self.add(y0, climbed);
            let has_started = self.less(x0, input);
            let so_far = self.select(has_started, on_line, result);
            let has_ended = self.at_most(x1, input);
            result = self.select(has_ended, y1, so_far);
        }
        result
    }

    pub fn uniform(&mut self, uniform: Uniform) -> NodeId {
        self.node(Op::Uniform(uniform), &[])
    }

    pub fn own(&mut self) -> NodeId {
        self.node(Op::Own, &[])
    }

    pub fn load(&mut self, slot: Slot) -> NodeId {
        self.node(Op::Load(slot), &[])
    }

    pub fn load_pair(&mut self, slot: Slot) -> Pair {
        [self.load(slot), self.load(slot + 1)]
    }

    pub fn attribute(&mut self, column: Column, entity: NodeId) -> NodeId {
        self.node(Op::Attribute(column), &[entity])
    }

    pub fn attribute_pair(&mut self, x: Column, entity: NodeId) -> Pair {
        [self.attribute(x, entity), self.attribute(x.next(), entity)]
    }

    /// An entity's position, then its velocity.
    pub fn motion(&mut self, entity: NodeId) -> [Pair; 2] {
        let motion = self.node(Op::Motion, &[entity]);
        [[0, 1], [2, 3]].map(|pair| pair.map(|part| self.node(Op::Result(part), &[motion])))
    }

    pub fn own_motion(&mut self) -> [Pair; 2] {
        let own = self.own();
        self.motion(own)
    }

    pub fn own_position(&mut self) -> Pair {
        self.own_motion()[0]
    }

    pub fn own_pair(&mut self, x: Column) -> Pair {
        let own = self.own();
        self.attribute_pair(x, own)
    }

    pub fn zip(&mut self, op: Binary, a: Pair, b: Pair) -> Pair {
        [self.binary(op, a[0], b[0]), self.binary(op, a[1], b[1])]
    }

    pub fn scale(&mut self, vector: Pair, factor: NodeId) -> Pair {
        self.zip(Binary::Multiply, vector, [factor; 2])
    }

    pub fn select_pair(&mut self, condition: NodeId, yes: Pair, no: Pair) -> Pair {
        [self.select(condition, yes[0], no[0]), self.select(condition, yes[1], no[1])]
    }

    pub fn dot(&mut self, a: Pair, b: Pair) -> NodeId {
        let [x, y] = self.zip(Binary::Multiply, a, b);
        self.add(x, y)
    }

    pub fn length(&mut self, vector: Pair) -> NodeId {
        let squared = self.dot(vector, vector);
        self.unary(Unary::Sqrt, squared)
    }

    pub fn distance(&mut self, from: Pair, to: Pair) -> NodeId {
        let offset = self.zip(Binary::Subtract, to, from);
        self.length(offset)
    }

    /// Zero stays zero.
    pub fn normalise(&mut self, vector: Pair) -> Pair {
        let length = self.length(vector);
        self.zip(Binary::DivideUnlessZero, vector, [length; 2])
    }
}
