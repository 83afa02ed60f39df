use std::collections::{BTreeMap, HashMap};

use glam::Vec2;
use tropism::Wall;
use tropism::level::{Blocks, Piece, Shape, Tiles};
use tropism_text::{MAX_NAME, quoted};

use crate::cells::{Cells, Frame, rectangles};
use crate::effect::Effect;
use crate::error::{Result, Warnings};
use crate::figure::{Figure, Scale, corners};
use crate::limits::{Budget, MAX_CELLS, MAX_CORNERS, MAX_PIECES};

/// The bits of a grid's origin, cell size and cost; its columns and rows; and what it blocks.
type GridKey = ([u32; 5], [usize; 2], Blocks);

/// The level's pieces so far. Everything is given in the file's units.
pub struct Pieces {
    scale: Scale,
    floors: Vec<Piece>,
    others: Vec<Piece>,
    /// Where in `others` the latest grid of each kind is.
    grids: HashMap<GridKey, usize>,
    last_with_cost: Option<usize>,
    count: Budget,
    corners: Budget,
    cells: Budget,
}

impl Pieces {
    pub fn new(scale: Scale) -> Self {
        Self {
            scale,
            floors: Vec::new(),
            others: Vec::new(),
            grids: HashMap::new(),
            last_with_cost: None,
            count: Budget::new(MAX_PIECES, "pieces"),
            corners: Budget::new(MAX_CORNERS, "corners of pieces"),
            cells: Budget::new(2 * MAX_CELLS, "tiles, counting each layer once for each of its rules"),
        }
    }

    pub fn has_floor(&self) -> bool {
        !self.floors.is_empty()
    }

    pub fn add_cells(&mut self, cells: Cells) -> Result<()> {
        let (origin, cell) = (self.scale.point(cells.frame.origin)?, self.scale.point(cells.frame.cell)?);
        let frame = Frame { origin, cell, ..cells.frame };
        for (effect, filled) in cells.masks {
            self.cells.spend(filled.len())?;
            if let Some(beyond) = effect.beyond {
                let at = |column: usize, row: usize| origin + Vec2::new(column as f32, row as f32) * cell;
                for [left, top, right, bottom] in rectangles(filled.clone(), frame.columns) {
                    self.push_floor(&corners(at(left, top), at(right, bottom)), beyond)?;
                }
            }
            if effect.hinders() {
                self.push_grid(frame, effect, filled)?;
            }
        }
        Ok(())
    }

    /// Adds what a figure does. A line gives a piece for each stretch, and a point gives none.
    pub fn add_figure(&mut self, figure: &Figure, effect: Effect, name: &str, is_on: bool) -> Result<()> {
        if !effect.matters() && name.is_empty() {
            return Ok(());
        }
        let points = self.scale.points(&figure.points())?;
        self.corners.spend(figure.corner_count())?;
        if let (Some(beyond), Figure::Area(_) | Figure::Ellipse(_)) = (effect.beyond, figure) {
            self.push_floor(&points, beyond)?;
        }
        if !effect.hinders() && (name.is_empty() || effect.beyond.is_some()) {
            return Ok(());
        }
        let wall = |from: Vec2, to: Vec2, radius| Shape::Wall(Wall { from: from.into(), to: to.into(), radius });
        let piece = |shape| Piece { name: name.to_owned(), is_on, ..piece(shape, effect) };
        if let Some((middle, radius)) = figure.as_disc() {
            let (middle, radius) = (self.scale.point(middle)?, self.scale.point(Vec2::splat(radius))?.x);
            return self.push(piece(wall(middle, middle, radius)));
        }
        match figure {
            Figure::Point(_) => Ok(()),
            Figure::Line(_) => points.windows(2).try_for_each(|ends| self.push(piece(wall(ends[0], ends[1], 0.0)))),
            Figure::Area(_) | Figure::Ellipse(_) => self.push(piece(Shape::Polygon(rings(&points)))),
        }
    }

    pub fn add_link(&mut self, name: String, ends: [Vec2; 2], both_ways: bool, cost: f32) -> Result<()> {
        let (from, to) = (self.scale.point(ends[0])?.into(), self.scale.point(ends[1])?.into());
        let shape = Shape::Link { from, to, both_ways };
        self.push(Piece { name, shape, blocks: Blocks::NOTHING, cost, ..Piece::default() })
    }

    /// Floors come first, so that they never hide the cost of what lies on them.
    pub fn finish(mut self, warnings: &mut Warnings) -> Vec<Piece> {
        number_namesakes(&mut self.others, warnings);
        self.others.splice(..0, self.floors);
        self.others
    }

    fn push_grid(&mut self, frame: Frame, effect: Effect, filled: Vec<bool>) -> Result<()> {
        let Frame { origin, cell, columns, rows } = frame;
        let bits = [origin.x, origin.y, cell.x, cell.y, effect.cost()].map(f32::to_bits);
        let key = (bits, [columns, rows], effect.blocks());
        // The last cost counts, so a layer cannot join one that lies beneath another cost.
        if let Some(&index) = self.grids.get(&key)
            && (effect.cost() == 1.0 || self.last_with_cost == Some(index))
            && let Shape::Tiles(tiles) = &mut self.others[index].shape
        {
            tiles.filled.iter_mut().zip(filled).for_each(|(cell, is_filled)| *cell |= is_filled);
            return Ok(());
        }
        self.grids.insert(key, self.others.len());
        let tiles = Tiles { origin: origin.into(), size: cell.into(), columns: columns as u32, filled };
        self.push(piece(Shape::Tiles(tiles), effect))
    }

    fn push_floor(&mut self, outline: &[Vec2], beyond: Blocks) -> Result<()> {
        self.count.spend(1)?;
        self.floors.push(Piece { shape: Shape::Floor(rings(outline)), blocks: beyond, ..Piece::default() });
        Ok(())
    }

    fn push(&mut self, piece: Piece) -> Result<()> {
        self.count.spend(1)?;
        if piece.cost != 1.0 {
            self.last_with_cost = Some(self.others.len());
        }
        self.others.push(piece);
        Ok(())
    }
}

fn piece(shape: Shape, effect: Effect) -> Piece {
    Piece { shape, blocks: effect.blocks(), cost: effect.cost(), ..Piece::default() }
}

fn rings(outline: &[Vec2]) -> Vec<Vec<[f32; 2]>> {
    vec![outline.iter().map(Vec2::to_array).collect()]
}

/// Editors let names repeat, but a piece is switched by a name of its own.
fn number_namesakes(pieces: &mut [Piece], warnings: &mut Warnings) {
    // For each name in use, the last number that was put after it.
    let mut numbers: BTreeMap<String, u32> = BTreeMap::new();
    let mut repeats = Vec::new();
    for piece in pieces.iter_mut().filter(|piece| !piece.name.is_empty()) {
        if numbers.insert(piece.name.clone(), 1).is_some() {
            repeats.push(piece);
        }
    }
    for piece in repeats {
        let stem: String = piece.name.chars().take(MAX_NAME - "_1000000".len()).collect();
        let first = numbers.get(&stem).copied().unwrap_or(1) + 1;
        let number = (first..u32::MAX).find(|number| !numbers.contains_key(&format!("{stem}_{number}"))).unwrap_or(0);
        let name = format!("{stem}_{number}");
        if first == 2 {
            let (old, new) = (quoted(&piece.name), quoted(&name));
            warnings.add(format!("several pieces are named {old}, so those after the first are {new} and so on"));
        }
        numbers.extend([(stem, number), (name.clone(), 1)]);
        piece.name = name;
    }
}
