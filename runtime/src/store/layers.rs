//! Influence layers: grids that bots mark, and that spread and fade.
//!
//! A cell takes the greater of its own value and its neighbours' weakened ones. Unlike averaging,
//! that never piles up in a corner, so the peak stays at the source.

use std::f32::consts::{FRAC_1_SQRT_2, SQRT_2};
use std::sync::Arc;

use glam::Vec2;
use serde::{Deserialize, Serialize};

use crate::format::LayerSettings;
use crate::graph::{greater, lesser};
use crate::hashing::text_code;
use crate::sorted_map::SortedMap;
use crate::space::{Extent, Level};
use crate::terrain::Blocks;
use crate::{Error, Grid, sorting};

const MAX_SIDE: f32 = 256.0;
const MAX_SWEEPS: f32 = 8.0;
/// A diagonal step is longer, so only some sweeps of each cycle take it. The front is then an octagon.
const CYCLE: u32 = 12;
const DIAGONAL_SWEEPS: u32 = 5;
/// Below this a cell is empty.
const FAINTEST: f32 = 1e-6;
/// Half of a cell's neighbours. The bits of its links are in this order.
const NEIGHBOURS: [[isize; 2]; 4] = [[1, 0], [0, 1], [1, 1], [-1, 1]];

const UNKNOWN: u8 = u8::MAX;

/// One bot's `Paint` or `Erase` in one step.
pub(crate) struct Mark {
    pub erases: bool,
    pub bot: u64,
    pub name: Arc<str>,
    pub settings: LayerSettings,
    pub team: u16,
    pub at: Vec2,
    pub facing: Vec2,
    pub value: f32,
    pub radius: f32,
    /// In degrees.
    pub cone: f32,
}

/// By the code of the name, and the team.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Layers(SortedMap<(u32, Option<u16>), Layer>);

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Layer {
    pub name: String,
    pub grid: Grid,
    /// `None` if the game supplies it.
    settings: Option<LayerSettings>,
    /// The cells that it has spread by in this [`CYCLE`].
    progress: f32,
    /// For each cell, a bit for each neighbour that the walls leave in reach, or [`UNKNOWN`].
    #[serde(skip)]
    links: Vec<u8>,
}

impl Layers {
    pub fn iter(&self) -> impl Iterator<Item = (Option<u16>, &Layer)> {
        self.0.iter().map(|((_, team), layer)| (*team, layer))
    }

    pub fn supply(&mut self, name: &str, team: Option<u16>, grid: Grid) {
        let layer = Layer { name: name.to_owned(), grid, settings: None, progress: 0.0, links: Vec::new() };
        self.0.insert((text_code(name) as u32, team), layer);
    }

    pub fn sample(&self, code: u32, team: u16, point: Vec2, level: &Level) -> f32 {
        let layer = self.0.get(&(code, Some(team))).or_else(|| self.0.get(&(code, None)));
        layer.map_or(0.0, |layer| layer.sample(point, level))
    }

    /// The walls within the box have changed.
    pub fn forget_links(&mut self, changed: Extent) {
        for Layer { grid, links, .. } in self.0.values_mut().filter(|layer| !layer.links.is_empty()) {
            let [columns, rows] = grid.size();
            let [low, high] = [(changed.min, -2.0), (changed.max, 2.0)]
                .map(|(corner, more)| (grid.scaled(corner) + more).to_array().map(|part| part as i32 as isize));
            for y in low[1].max(0)..=high[1].min(rows - 1) {
                (low[0].max(0)..=high[0].min(columns - 1)).for_each(|x| links[(y * columns + x) as usize] = UNKNOWN);
            }
        }
    }

    /// `declared` gives the settings that behaviours now have for a name. `before` is scratch space.
    pub fn advance(
        &mut self,
        dt: f32,
        marks: &mut Vec<Mark>,
        before: &mut Vec<f32>,
        level: &Level,
        declared: impl Fn(&str) -> Option<LayerSettings>,
    ) {
        self.0.retain(|&(_, team), layer| {
            let Some(old) = layer.settings else { return true };
            layer.settings = declared(&layer.name).filter(|new| new.per_team == team.is_some());
            let Some(settings) = layer.settings else { return false };
            if settings.cell != old.cell || level.rim.corners().is_some_and(|corners| !layer.covers(corners)) {
                let mut grid = empty_grid(settings, level, layer.grid.center(layer.grid.values.len() / 2));
                grid.values = (0..grid.values.len()).map(|cell| layer.sample(grid.center(cell), level)).collect();
                (layer.grid, layer.links) = (grid, Vec::new());
            }
            layer.spread_and_fade(settings, dt, level, before);
            true
        });
        sorting::sort_by_key(marks, |mark| (mark.erases, mark.bot));
        for mark in marks.drain(..) {
            let settings = declared(&mark.name).unwrap_or(mark.settings);
            let key = (text_code(&mark.name) as u32, settings.per_team.then_some(mark.team));
            let new = || {
                let grid = empty_grid(settings, level, mark.at);
                Layer { name: mark.name.to_string(), grid, settings: Some(settings), progress: 0.0, links: Vec::new() }
            };
            self.0.get_or_insert_with(key, new).mark(&mark, settings, level);
        }
    }
}

/// Over the bounds, or without any, round a point.
fn empty_grid(settings: LayerSettings, level: &Level, around: Vec2) -> Grid {
    let reach = lesser(settings.cell * 64.0, 1e30);
    let around = around.clamp(Vec2::splat(-1e30), Vec2::splat(1e30));
    let [min, max] = level.rim.corners().unwrap_or([around - reach, around + reach]);
    let cell = greater(settings.cell, greater(max.x - min.x, max.y - min.y) / MAX_SIDE);
    let [columns, rows] =
        ((max - min) / cell).ceil().to_array().map(|side| (side as u32).clamp(1, MAX_SIDE as u32 + 1));
    Grid { origin: min.into(), cell, columns, values: vec![0.0; (columns * rows) as usize] }
}

impl Grid {
    fn size(&self) -> [isize; 2] {
        [self.columns as isize, (self.values.len() / self.columns as usize) as isize]
    }

    fn index(&self, [x, y]: [isize; 2]) -> Option<usize> {
        let [columns, rows] = self.size();
        ((0..columns).contains(&x) && (0..rows).contains(&y)).then(|| (y * columns + x) as usize)
    }

    fn place(&self, index: usize) -> [isize; 2] {
        [index % self.columns as usize, index / self.columns as usize].map(|part| part as isize)
    }

    fn center(&self, index: usize) -> Vec2 {
        Vec2::from(self.origin) + (Vec2::from(self.place(index).map(|part| part as f32)) + 0.5) * self.cell
    }

    /// In cells from the origin.
    fn scaled(&self, point: Vec2) -> Vec2 {
        (point - Vec2::from(self.origin)) / self.cell
    }

    /// The cells whose centres surround a point, each with its share of the blend there.
    fn surrounding(&self, point: Vec2) -> impl Iterator<Item = (usize, f32)> {
        let scaled = self.scaled(point) - 0.5;
        let (base, within) = (scaled.floor(), scaled - scaled.floor());
        [[0, 0], [1, 0], [0, 1], [1, 1]].into_iter().filter_map(move |[x, y]: [i32; 2]| {
            let index =
                self.index([(base.x as i32).saturating_add(x) as isize, (base.y as i32).saturating_add(y) as isize])?;
            let share = |step: i32, within: f32| if step == 0 { 1.0 - within } else { within };
            Some((index, share(x, within.x) * share(y, within.y)))
        })
    }
}

impl Layer {
    /// For one that was read from a snapshot.
    pub fn check(&self) -> Result<(), Error> {
        Error::check_finite("a layer", [&self.progress])?;
        if !(0.0..CYCLE as f32).contains(&self.progress) {
            return Err(Error::InvalidInput("a layer has spread too far".to_owned()));
        }
        self.grid.check()
    }

    fn covers(&self, [min, max]: [Vec2; 2]) -> bool {
        let size = Vec2::from(self.grid.size().map(|side| side as f32));
        self.grid.scaled(min).cmpge(Vec2::ZERO).all() && self.grid.scaled(max).cmple(size + 0.01).all()
    }

    fn sample(&self, point: Vec2, level: &Level) -> f32 {
        let grid = &self.grid;
        if grid.surrounding(point).all(|(cell, _)| grid.values[cell] == 0.0) || !self.covers([point; 2]) {
            return 0.0;
        }
        let is_in_reach = |&(cell, _): &(usize, f32)| {
            self.settings.is_none() || level.is_clear(Blocks::WALKING, point, grid.center(cell), 0.0)
        };
        let add = |(sum, shares), (cell, share): (usize, f32)| (sum + grid.values[cell] * share, shares + share);
        let (sum, shares) = grid.surrounding(point).filter(is_in_reach).fold((0.0, 0.0), add);
        if shares > 0.0 { sum / shares } else { 0.0 }
    }

    fn spread_and_fade(&mut self, settings: LayerSettings, dt: f32, level: &Level, before: &mut Vec<f32>) {
        let ahead = lesser(settings.spread * dt / self.grid.cell, MAX_SWEEPS);
        for sweep in self.progress as u32..(self.progress + ahead) as u32 {
            before.clone_from(&self.grid.values);
            self.sweep(
                before,
                settings,
                level,
                (sweep % CYCLE * DIAGONAL_SWEEPS + CYCLE / 2) % CYCLE >= CYCLE - DIAGONAL_SWEEPS,
            );
        }
        self.progress = (self.progress + ahead) % CYCLE as f32;
        let kept = settings.half_life.map_or(1.0, |half_life| libm::exp2f(-dt / half_life));
        for value in &mut self.grid.values {
            *value = if *value * kept < FAINTEST { 0.0 } else { *value * kept };
        }
    }

    fn sweep(&mut self, before: &[f32], settings: LayerSettings, level: &Level, goes_diagonally: bool) {
        let Self { grid, links, .. } = self;
        links.resize(grid.values.len(), UNKNOWN);
        for (cell, links) in links.iter_mut().enumerate().filter(|(_, links)| **links == UNKNOWN) {
            let [x, y] = grid.place(cell);
            let is_clear = |other| level.is_clear(Blocks::WALKING, grid.center(cell), grid.center(other), 0.0);
            let is_linked = |[dx, dy]: [isize; 2]| grid.index([x + dx, y + dy]).is_some_and(is_clear);
            *links = NEIGHBOURS.into_iter().zip(0..).map(|(step, bit)| u8::from(is_linked(step)) << bit).sum();
        }
        let columns = grid.columns as isize;
        let beside = |cell: usize, [dx, dy]: [isize; 2]| {
            let other = cell.wrapping_add_signed(dy * columns + dx);
            let bit = |step| NEIGHBOURS.iter().position(|it| *it == step);
            let (owner, bit) = bit([dx, dy]).map_or_else(|| (other, bit([-dx, -dy]).unwrap_or(0)), |bit| (cell, bit));
            if links.get(owner).is_some_and(|links| links >> bit & 1 == 1) { before[other] } else { 0.0 }
        };
        let slope = grid.cell / settings.half_distance;
        let passed = |cells: f32| libm::exp2f(-cells * slope);
        let (straight, diagonal, steepest) = (passed(1.0), passed(SQRT_2), passed(FRAC_1_SQRT_2));
        for (cell, value) in grid.values.iter_mut().enumerate() {
            for [dx, dy] in [[1, 0], [0, 1], [-1, 0], [0, -1]] {
                let near = beside(cell, [dx, dy]);
                let far = greater(beside(cell, [dx + dy, dy + dx]), beside(cell, [dx - dy, dy - dx]));
                if far <= near {
                    *value = greater(*value, near * straight);
                } else if near <= far * steepest {
                    *value = greater(*value, if near > 0.0 || goes_diagonally { far * diagonal } else { 0.0 });
                } else if near * steepest > *value {
                    // It comes in a straight line from between the two.
                    let aside = libm::log2f(far / near) / slope;
                    *value = greater(*value, near * passed((1.0 - aside * aside).sqrt()));
                }
            }
        }
    }

    fn mark(&mut self, mark: &Mark, settings: LayerSettings, level: &Level) {
        let grid = &mut self.grid;
        let is_seen = |grid: &Grid, cell: usize| level.is_clear(Blocks::SIGHT, mark.at, grid.center(cell), 0.0);
        let marked = |old: f32, share: f32| {
            if mark.erases { lesser(old, greater(0.0, mark.value)) } else { greater(old, mark.value * share) }
        };
        let nearest = grid
            .surrounding(mark.at)
            .filter(|&(cell, _)| is_seen(grid, cell))
            .reduce(|a, b| if b.1 > a.1 { b } else { a });
        if let Some((cell, _)) = nearest {
            grid.values[cell] = marked(grid.values[cell], 1.0);
        }
        // Paint that will spread gets a soft edge, so that it spreads from where it was put and not from a cell.
        let (mut radius, mut edge) = (mark.radius, 0.0);
        if let Some((cell, _)) = nearest.filter(|_| !mark.erases && settings.spread > 0.0) {
            (radius, edge) = (greater(radius, grid.center(cell).distance(mark.at)), grid.cell * FRAC_1_SQRT_2);
        }
        let cosine = if mark.cone >= 360.0 { -2.0 } else { libm::cosf(mark.cone.to_radians() / 2.0) };
        let [columns, rows] = grid.size();
        let [low, high] = [-radius - edge, radius + edge]
            .map(|reach| grid.scaled(mark.at + reach).to_array().map(|part| part as i32 as isize));
        for y in low[1].max(0)..=high[1].min(rows - 1) {
            for x in low[0].max(0)..=high[0].min(columns - 1) {
                let cell = (y * columns + x) as usize;
                let (offset, old) = (grid.center(cell) - mark.at, grid.values[cell]);
                let distance = offset.length();
                if marked(old, 1.0) != old
                    && distance < radius + edge
                    && offset.dot(mark.facing) >= cosine * distance
                    && is_seen(grid, cell)
                {
                    grid.values[cell] =
                        marked(old, libm::exp2f(-greater(0.0, distance - radius) / settings.half_distance));
                }
            }
        }
    }
}

impl Grid {
    pub(crate) fn check(&self) -> Result<(), Error> {
        Error::check_finite("a layer", self.values.iter().chain(&self.origin).chain([&self.cell]))?;
        if self.cell <= 0.0 || self.columns == 0 || !self.values.len().is_multiple_of(self.columns as usize) {
            return Err(Error::InvalidInput("a layer needs cells larger than zero, in whole rows".to_owned()));
        }
        Ok(())
    }
}
