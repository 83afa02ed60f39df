use std::f32::consts::TAU;

use glam::{Affine2, Mat2, Vec2};

use crate::error::{Error, Result};
use crate::limits::MAX_COORDINATE;

/// The sides of the polygon that stands for an ellipse. It falls short by under 0.5% of the radius.
const ELLIPSE_SIDES: usize = 32;

/// A shape as an editor draws it.
#[derive(Clone, Debug)]
pub enum Figure {
    Point(Vec2),
    Line(Vec<Vec2>),
    Area(Vec<Vec2>),
    /// Where the unit circle goes.
    Ellipse(Affine2),
}

impl Figure {
    /// A rectangle with no width or height is a line or a point.
    pub fn rectangle(corner: Vec2, size: Vec2) -> Self {
        match (size.x == 0.0, size.y == 0.0) {
            (true, true) => Self::Point(corner),
            (false, false) => Self::Area(corners(corner, corner + size).to_vec()),
            _ => Self::Line(vec![corner, corner + size]),
        }
    }

    /// The ellipse that fills a rectangle at the origin.
    pub fn ellipse(size: Vec2) -> Self {
        if size.x == 0.0 || size.y == 0.0 {
            return Self::rectangle(Vec2::ZERO, size);
        }
        Self::Ellipse(Affine2::from_mat2_translation(Mat2::from_diagonal(size / 2.0), size / 2.0))
    }

    /// Whatever so many points can make.
    pub fn through(mut points: Vec<Vec2>, is_closed: bool) -> Self {
        points.dedup();
        if is_closed && points.len() > 1 && points.first() == points.last() {
            points.pop();
        }
        match points.len() {
            0 | 1 => Self::Point(points.first().copied().unwrap_or_default()),
            3.. if is_closed => Self::Area(points),
            _ => Self::Line(points),
        }
    }

    pub fn transformed(&self, transform: Affine2) -> Self {
        let all = |points: &[Vec2]| points.iter().map(|&point| transform.transform_point2(point)).collect();
        match self {
            Self::Point(point) => Self::Point(transform.transform_point2(*point)),
            Self::Line(points) => Self::Line(all(points)),
            Self::Area(points) => Self::Area(all(points)),
            Self::Ellipse(own) => Self::Ellipse(transform * *own),
        }
    }

    pub fn points(&self) -> Vec<Vec2> {
        match self {
            Self::Point(point) => vec![*point],
            Self::Line(points) | Self::Area(points) => points.clone(),
            Self::Ellipse(transform) => {
                let on_circle = |index: usize| direction(index as f32 * 360.0 / ELLIPSE_SIDES as f32);
                (0..ELLIPSE_SIDES).map(|index| transform.transform_point2(on_circle(index))).collect()
            }
        }
    }

    /// How many corners it takes to store.
    pub fn corner_count(&self) -> usize {
        match self {
            Self::Line(points) | Self::Area(points) => points.len(),
            Self::Ellipse(_) if self.as_disc().is_none() => ELLIPSE_SIDES,
            Self::Ellipse(_) | Self::Point(_) => 1,
        }
    }

    pub fn middle(&self) -> Vec2 {
        match self {
            Self::Ellipse(transform) => transform.translation,
            _ => extent(self.points()).map_or(Vec2::ZERO, |(min, max)| (min + max) / 2.0),
        }
    }

    /// The middle and radius, if it is a circle.
    pub fn as_disc(&self) -> Option<(Vec2, f32)> {
        let Self::Ellipse(Affine2 { matrix2: Mat2 { x_axis, y_axis }, translation }) = *self else { return None };
        let (radius, other) = (x_axis.length(), y_axis.length());
        let is_round = (radius - other).abs() <= 1e-4 * radius && x_axis.dot(y_axis).abs() <= 1e-4 * radius * other;
        is_round.then_some((translation, radius))
    }

    /// Whether it is the rectangle from the origin to `size`, as nearly as a designer could draw it.
    pub fn is_cell(&self, size: Vec2) -> bool {
        let Self::Area(points) = self else { return false };
        let cell = corners(Vec2::ZERO, size);
        let follows = |start: usize, step: usize| {
            (0..4).all(|index| points[(start + index * step) % 4].abs_diff_eq(cell[index], 0.01))
        };
        points.len() == 4 && (0..4).any(|start| follows(start, 1) || follows(start, 3))
    }
}

/// Top-left, top-right, bottom-right and bottom-left.
pub fn corners(min: Vec2, max: Vec2) -> [Vec2; 4] {
    [min, Vec2::new(max.x, min.y), max, Vec2::new(min.x, max.y)]
}

/// The lowest and highest coordinates.
pub fn extent(points: impl IntoIterator<Item = Vec2>) -> Option<(Vec2, Vec2)> {
    points.into_iter().map(|point| (point, point)).reduce(|(min, max), (point, _)| {
        (Vec2::select(point.cmplt(min), point, min), Vec2::select(point.cmpgt(max), point, max))
    })
}

/// A turn about the origin, clockwise on the screen, and then a move.
pub fn placement(at: Vec2, degrees: f32) -> Affine2 {
    let x_axis = direction(degrees);
    Affine2::from_cols(x_axis, x_axis.perp(), at)
}

/// Exact at quarter turns, so that a turned wall still meets its neighbours.
fn direction(degrees: f32) -> Vec2 {
    match libm::fmodf(degrees, 360.0) {
        0.0 => Vec2::X,
        90.0 | -270.0 => Vec2::Y,
        180.0 | -180.0 => Vec2::NEG_X,
        270.0 | -90.0 => Vec2::NEG_Y,
        degrees => {
            let (sin, cos) = libm::sincosf(degrees * (TAU / 360.0));
            Vec2::new(cos, sin)
        }
    }
}

/// Turns the file's units into the level's.
#[derive(Clone, Copy)]
pub struct Scale(f32);

impl Scale {
    pub fn new(factor: f32) -> Result<Self> {
        if !(1e-6..=1e6).contains(&factor) {
            return Err(Error::new(format!("`scale` must be from 0.000001 to 1000000, not {factor}")));
        }
        Ok(Self(factor))
    }

    pub fn point(self, point: Vec2) -> Result<Vec2> {
        let scaled = point * self.0;
        if !scaled.abs().cmple(Vec2::splat(MAX_COORDINATE)).all() {
            let cause = format!("({:e}, {:e}) is more than {MAX_COORDINATE:e} from the origin", scaled.x, scaled.y);
            return Err(Error::new(cause));
        }
        Ok(scaled)
    }

    pub fn points(self, points: &[Vec2]) -> Result<Vec<Vec2>> {
        points.iter().map(|&point| self.point(point)).collect()
    }
}
