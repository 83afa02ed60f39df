use glam::Vec2;

/// The grid that most games would write: a `Vec` of indexes for each cell of a square.
pub struct Grid {
    cell: f32,
    side: i32,
    cells: Vec<Vec<usize>>,
}

impl Grid {
    pub fn new(world_side: f32, cell: f32) -> Self {
        let side = (world_side / cell) as i32 + 1;
        Self { cell, side, cells: vec![Vec::new(); (side * side) as usize] }
    }

    fn cell_of(&self, point: Vec2) -> [i32; 2] {
        [point.x, point.y].map(|along| ((along / self.cell) as i32).clamp(0, self.side - 1))
    }

    pub fn cell_at(&mut self, point: Vec2) -> &mut Vec<usize> {
        let [x, y] = self.cell_of(point);
        &mut self.cells[(y * self.side + x) as usize]
    }

    pub fn refill(&mut self, points: impl Iterator<Item = Vec2>) {
        self.cells.iter_mut().for_each(Vec::clear);
        points.enumerate().for_each(|(index, point)| self.cell_at(point).push(index));
    }

    /// Visits all in the cells that a circle touches.
    pub fn near(&self, center: Vec2, range: f32, mut visit: impl FnMut(usize)) {
        let (low, high) = (self.cell_of(center - range), self.cell_of(center + range));
        for y in low[1]..=high[1] {
            for x in low[0]..=high[0] {
                self.cells[(y * self.side + x) as usize].iter().copied().for_each(&mut visit);
            }
        }
    }

    /// Looks ever wider until something is found, or `range` is passed.
    pub fn nearest(&self, points: &[Vec2], center: Vec2, range: f32) -> Option<Vec2> {
        let mut reach = self.cell.min(range);
        loop {
            let mut best = (reach * reach, None);
            self.near(center, reach, |index| {
                let squared = points[index].distance_squared(center);
                if squared < best.0 {
                    best = (squared, Some(points[index]));
                }
            });
            if best.1.is_some() || reach >= range {
                return best.1;
            }
            reach = (reach * 2.0).min(range);
        }
    }
}
