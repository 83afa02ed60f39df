use glam::Vec2;

use super::{Edge, greater};

/// Points sorted into square cells. Those outside the arena go to the nearest cell.
#[derive(Clone, Debug, Default)]
pub struct Grid {
    origin: Vec2,
    cells_per_unit: f32,
    columns: usize,
    rows: usize,
    /// Where each cell's points begin in `points`, and then their end.
    starts: Vec<u32>,
    points: Vec<(u32, Vec2)>,
    /// Room for each point and its cell, while the grid is being filled.
    unsorted: Vec<(usize, Vec2)>,
}

impl Grid {
    /// Cells are `cell_size` wide, or wider where that would make far more cells than points.
    pub fn fill(&mut self, edge: &Edge, cell_size: f32, positions: impl Iterator<Item = Vec2>) {
        let mut unsorted = std::mem::take(&mut self.unsorted);
        unsorted.extend(positions.map(|at| (0, at)));
        let (origin, max) = edge.extent();
        let most_per_side = (4.0 * unsorted.len() as f32).sqrt() + 64.0;
        let cells_per_unit = 1.0 / greater(cell_size, (max - origin).max_element() / most_per_side);
        let [columns, rows] = (max - origin).to_array().map(|side| ((side * cells_per_unit) as u16) as usize + 1);
        (self.origin, self.cells_per_unit, self.columns, self.rows) = (origin, cells_per_unit, columns, rows);

        self.starts.clear();
        self.starts.resize(columns * rows + 1, 0);
        for (cell, at) in &mut unsorted {
            let (x, y) = self.cell(*at);
            *cell = y * columns + x;
            self.starts[*cell] += 1;
        }
        let mut total = 0;
        for start in &mut self.starts {
            total += *start;
            *start = total;
        }
        self.points.resize(unsorted.len(), (0, Vec2::ZERO));
        for (index, (cell, at)) in unsorted.drain(..).enumerate().rev() {
            self.starts[cell] -= 1;
            self.points[self.starts[cell] as usize] = (index as u32, at);
        }
        self.unsorted = unsorted;
    }

    pub fn len(&self) -> usize {
        self.points.len()
    }

    fn cell(&self, point: Vec2) -> (usize, usize) {
        let scaled = (point - self.origin) * self.cells_per_unit;
        ((scaled.x as u32 as usize).min(self.columns - 1), (scaled.y as u32 as usize).min(self.rows - 1))
    }

    /// The index and position of each point in a cell that comes within `reach` of `center`.
    pub fn around(&self, center: Vec2, reach: f32) -> impl Iterator<Item = (usize, Vec2)> {
        let ((left, top), (right, bottom)) = (self.cell(center - reach), self.cell(center + reach));
        let row =
            move |y| self.starts[y * self.columns + left] as usize..self.starts[y * self.columns + right + 1] as usize;
        (top..=bottom).flat_map(move |y| &self.points[row(y)]).map(|&(index, at)| (index as usize, at))
    }

    /// Each pair in the same or neighbouring cells, once. A point in a huge pile is paired with
    /// only `most` of those after it.
    pub fn pairs(&self, most: usize) -> Vec<(usize, usize)> {
        let mut pairs = Vec::new();
        for (place, &(index, at)) in self.points.iter().enumerate() {
            let (x, y) = self.cell(at);
            let start = |x: usize, y: usize| self.starts[y * self.columns + x] as usize;
            let after = (x + 2).min(self.columns);
            let below = if y + 1 < self.rows { start(x.saturating_sub(1), y + 1)..start(after, y + 1) } else { 0..0 };
            let others = self.points[place + 1..start(after, y)].iter().chain(&self.points[below]);
            pairs.extend(others.take(most).map(|&(other, _)| (index as usize, other as usize)));
        }
        pairs
    }
}
