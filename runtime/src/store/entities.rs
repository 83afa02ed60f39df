//! The table of entities: a column for each thing that is known of them, and a row for each.

use std::sync::OnceLock;

use glam::Vec2;
use rustc_hash::FxHashMap;

use crate::crowd::Stance;
use crate::graph::{Column, FAR, Motion, greater};
use crate::hashing::{mix, top_bits};

use crate::tape::row_of;
use crate::{Error, Spawn, sorting};

pub(crate) type Row = u32;

/// The column of an attribute that nothing has.
pub(super) const UNSET: Column = Column(Column::BUILT_IN);
const RESERVED_ROWS: usize = 2;

/// Rows must stay exact as numbers on a tape.
const MAX_ROWS: usize = 4_000_000;

#[derive(Clone)]
pub(crate) struct Entities {
    /// The built-in ones, then those of attributes.
    pub columns: Vec<Vec<f32>>,
    pub motions: Vec<Motion>,
    /// A copy of what each bot had in its slots after the last step.
    pub stances: Vec<Stance>,
    widest: OnceLock<f32>,
    /// Whether some motion or radius may be as large as [`FAR`].
    pub has_far: bool,
    pub ids: Vec<u64>,
    kind_of: Vec<u32>,
    /// The row of each small id, or 0. Most games count ids up from zero, and this is quicker than hashing.
    numbered: Vec<Row>,
    rows: FxHashMap<u64, Row>,
    kinds: Vec<Kind>,
    kind_by_tags: FxHashMap<Vec<String>, u32>,
    /// Despawned, but perhaps still mentioned in a bot's memory.
    pub dead: Vec<Row>,
    free: Vec<Row>,
}

/// The entities that have exactly the same tags.
#[derive(Clone)]
struct Kind {
    tags: Vec<String>,
    /// By id.
    rows: Vec<Row>,
    /// These rise whenever one of them comes or goes, and whenever one moves.
    roster: u64,
    moves: u64,
}

impl Kind {
    /// An empty list of tags takes in everything.
    fn has_any(&self, tags: &[String]) -> bool {
        tags.is_empty() || tags.iter().any(|tag| self.tags.contains(tag))
    }
}

impl Default for Entities {
    fn default() -> Self {
        Self {
            columns: [vec![vec![0.0; RESERVED_ROWS]; Column::BUILT_IN as usize], vec![vec![f32::NAN; RESERVED_ROWS]]]
                .concat(),
            motions: vec![Motion::default(); RESERVED_ROWS],
            stances: vec![Stance::default(); RESERVED_ROWS],
            widest: OnceLock::new(),
            has_far: false,
            ids: vec![0; RESERVED_ROWS],
            kind_of: vec![0; RESERVED_ROWS],
            numbered: Vec::new(),
            rows: FxHashMap::default(),
            kinds: Vec::new(),
            kind_by_tags: FxHashMap::default(),
            dead: Vec::new(),
            free: Vec::new(),
        }
    }
}

impl Entities {
    #[inline]
    pub fn find(&self, id: u64) -> Option<Row> {
        let numbered = usize::try_from(id).ok().and_then(|id| self.numbered.get(id));
        numbered.filter(|&&row| row != 0).or_else(|| self.rows.get(&id)).copied()
    }

    fn set_row(&mut self, id: u64, row: Row) {
        if id < 2 * self.ids.len() as u64 + 1024 {
            self.numbered.resize(self.numbered.len().max(id as usize + 1), 0);
            self.numbered[id as usize] = row;
        } else {
            self.rows.insert(id, row);
        }
    }

    #[inline]
    pub fn row(&self, id: u64) -> Result<Row, Error> {
        match self.find(id) {
            Some(row) => Ok(row),
            None => Err(Error::UnknownEntity(id)),
        }
    }

    #[inline]
    pub fn is_alive(&self, row: Row) -> bool {
        self.columns[Column::ALIVE.0 as usize].get(row as usize) == Some(&1.0)
    }

    /// The id of an entity as a tape holds it, if it is still there.
    pub fn id_of(&self, entity: f32) -> Option<u64> {
        let row = row_of(entity);
        self.is_alive(row as Row).then(|| self.ids[row])
    }

    /// The number for an id on a tape: 0 if there is no such entity.
    pub fn entity_of(&self, id: Option<u64>) -> f32 {
        id.and_then(|id| self.find(id)).unwrap_or(0) as f32
    }

    #[inline]
    pub fn get(&self, column: Column, row: Row) -> f32 {
        self.columns[column.0 as usize][row as usize]
    }

    #[inline]
    pub fn set(&mut self, column: Column, row: Row, value: f32) {
        self.columns[column.0 as usize][row as usize] = value;
    }

    #[inline]
    pub fn pair(&self, x: Column, row: Row) -> [f32; 2] {
        [self.get(x, row), self.get(x.next(), row)]
    }

    #[inline]
    pub fn set_pair(&mut self, x: Column, row: Row, pair: [f32; 2]) {
        self.set(x, row, pair[0]);
        self.set(x.next(), row, pair[1]);
    }

    pub fn position(&self, row: Row) -> Vec2 {
        Vec2::from_slice(&self.motions[row as usize])
    }

    pub fn velocity(&self, row: Row) -> Vec2 {
        Vec2::from_slice(&self.motions[row as usize][2..])
    }

    pub fn team(&self, row: Row) -> u16 {
        self.get(Column::TEAM, row) as u16
    }

    /// Whether all are below [`FAR`], and so finite too.
    #[inline(always)]
    pub fn are_near(numbers: &[f32]) -> bool {
        numbers.iter().fold(true, |all, number| all & (number.abs() < FAR))
    }

    /// Lowers [`Entities::has_far`], if it can.
    pub fn look_for_far(&mut self) {
        let [motions, radii] = [self.motions.as_flattened(), &self.columns[Column::RADIUS.0 as usize]];
        self.has_far = self.has_far && !(Self::are_near(motions) && Self::are_near(radii));
    }

    #[inline]
    pub fn set_motion(&mut self, row: Row, [x, y]: [f32; 2], velocity: [f32; 2]) {
        let old = std::mem::replace(&mut self.motions[row as usize], [x, y, velocity[0], velocity[1]]);
        let has_moved = (x.to_bits() != old[0].to_bits()) | (y.to_bits() != old[1].to_bits());
        self.kinds[self.kind_of[row as usize] as usize].moves += u64::from(has_moved);
        if !Self::are_near(&[x, y, velocity[0], velocity[1]]) {
            self.has_far = true;
        }
    }

    pub fn set_radius(&mut self, row: Row, radius: f32) {
        self.set(Column::RADIUS, row, radius);
        self.has_far |= !Self::are_near(&[radius]);
        self.widest.take();
    }

    /// The largest radius.
    pub fn widest(&self) -> f32 {
        let [radii, living] = [Column::RADIUS, Column::ALIVE].map(|column| &self.columns[column.0 as usize]);
        *self.widest.get_or_init(|| radii.iter().zip(living).map(|(radius, lives)| radius * lives).fold(0.0, greater))
    }

    /// Where nothing is set, an attribute's column holds NaN.
    pub fn add_column(&mut self) -> Column {
        self.columns.push(vec![f32::NAN; self.ids.len()]);
        Column(self.columns.len() as u32 - 1)
    }

    /// `heading` is a unit vector.
    pub fn add(&mut self, id: u64, spawn: &Spawn, heading: [f32; 2]) -> Result<Row, Error> {
        if self.find(id).is_some() {
            return Err(Error::DuplicateEntity(id));
        }
        if self.free.is_empty() {
            if self.ids.len() >= MAX_ROWS {
                return Err(Error::InvalidInput(format!("a world holds at most {MAX_ROWS} entities")));
            }
            self.free.push(self.ids.len() as Row);
            self.ids.push(0);
            self.motions.push(Motion::default());
            self.stances.push(Stance::default());
            self.kind_of.push(0);
            self.columns.iter_mut().for_each(|column| column.push(0.0));
        }
        let row = self.free.pop().unwrap_or_default();
        self.columns[Column::BUILT_IN as usize..].iter_mut().for_each(|column| column[row as usize] = f32::NAN);
        self.set_pair(Column::HEADING, row, heading);
        self.set_pair(Column::FACING, row, heading);
        self.set_radius(row, spawn.radius);
        self.set(Column::TEAM, row, spawn.team.into());
        self.set(Column::STATE, row, 0.0);
        self.set(Column::KEY, row, top_bits(mix(0, id)));
        self.set(Column::ALIVE, row, 1.0);
        self.ids[row as usize] = id;
        self.set_row(id, row);
        self.join_kind(row, spawn.tags);
        self.set_motion(row, spawn.position, spawn.velocity);
        Ok(row)
    }

    pub fn remove(&mut self, row: Row) {
        self.leave_kind(row);
        let id = self.ids[row as usize];
        if self.rows.remove(&id).is_none() {
            self.numbered[id as usize] = 0;
        }
        self.set(Column::ALIVE, row, 0.0);
        self.widest.take();
        self.dead.push(row);
    }

    /// Call once nothing mentions the dead any more.
    pub fn recycle(&mut self) {
        for &row in &self.dead {
            (self.motions[row as usize], self.columns[Column::RADIUS.0 as usize][row as usize]) = Default::default();
        }
        self.free.append(&mut self.dead);
    }

    pub fn tags(&self, row: Row) -> &[String] {
        &self.kinds[self.kind_of[row as usize] as usize].tags
    }

    /// Kinds outlast their last entity.
    pub fn tags_ever_used(&self) -> impl Iterator<Item = &str> {
        self.kinds.iter().flat_map(|kind| &kind.tags).map(String::as_str)
    }

    /// Whether a row has any of the tags. Rows that are asked about in turn are mostly of one kind.
    pub fn tag_test(&self, tags: &[String]) -> impl FnMut(Row) -> bool {
        let mut last = (u32::MAX, false);
        move |row| {
            self.is_alive(row) && {
                let kind = self.kind_of[row as usize];
                if kind != last.0 {
                    last = (kind, self.kinds[kind as usize].has_any(tags));
                }
                last.1
            }
        }
    }

    pub fn retag(&mut self, row: Row, tags: &[&str]) {
        self.leave_kind(row);
        self.join_kind(row, tags);
    }

    fn join_kind(&mut self, row: Row, tags: &[&str]) {
        let mut tags: Vec<String> = tags.iter().map(|&tag| tag.to_owned()).collect();
        sorting::sort(&mut tags);
        tags.dedup();
        let index = *self.kind_by_tags.entry(tags).or_insert_with_key(|tags| {
            self.kinds.push(Kind { tags: tags.clone(), rows: Vec::new(), roster: 0, moves: 0 });
            self.kinds.len() as u32 - 1
        });
        self.kind_of[row as usize] = index;
        let (kind, place) = self.place_in_kind(row);
        kind.rows.insert(place, row);
    }

    fn leave_kind(&mut self, row: Row) {
        let (kind, place) = self.place_in_kind(row);
        kind.rows.remove(place);
    }

    fn place_in_kind(&mut self, row: Row) -> (&mut Kind, usize) {
        let (kind, id) = (&mut self.kinds[self.kind_of[row as usize] as usize], self.ids[row as usize]);
        kind.roster += 1;
        let place = kind.rows.partition_point(|&other| self.ids[other as usize] < id);
        (kind, place)
    }

    /// Numbers that rise whenever one with any of the tags comes or goes, and whenever one moves.
    pub fn versions(&self, tags: &[String]) -> (u64, u64) {
        self.kinds
            .iter()
            .filter(|kind| kind.has_any(tags))
            .fold((0, 0), |sums, kind| (sums.0 + kind.roster, sums.1 + kind.moves))
    }

    /// Those with any of the tags, by id.
    pub fn tagged(&self, tags: &[String]) -> Vec<Row> {
        let mut rows = Vec::new();
        self.list_tagged(tags, &mut rows);
        rows
    }

    pub fn list_tagged(&self, tags: &[String], rows: &mut Vec<Row>) {
        const MOST_MERGED: usize = 12;
        rows.clear();
        let id = |row: Row| self.ids[row as usize];
        let mut kinds = self.kinds.iter().filter(|kind| kind.has_any(tags) && !kind.rows.is_empty());
        // Each kind's rows are in order already, so a few are merged in from the back.
        for kind in kinds.by_ref().take(MOST_MERGED) {
            let mut old = rows.len();
            rows.extend(&kind.rows);
            for (new, &row) in kind.rows.iter().enumerate().rev() {
                while old > 0 && id(rows[old - 1]) > id(row) {
                    rows[old + new] = rows[old - 1];
                    old -= 1;
                }
                rows[old + new] = row;
            }
        }
        if kinds.map(|kind| rows.extend(&kind.rows)).count() > 0 {
            crate::sorting::sort_by_key(rows, |&row| id(row));
        }
    }

    /// Stores the living in this order. Gives the new row for each old one.
    pub fn rearrange(&mut self, order: impl Iterator<Item = Row>) -> Vec<Row> {
        fn rearranged<T: Copy>(column: &mut Vec<T>, order: &[Row]) {
            *column = order.iter().map(|&row| column[row as usize]).collect();
        }
        let order: Vec<Row> = (0..RESERVED_ROWS as Row).chain(order).collect();
        let mut new_rows = vec![0; self.ids.len()];
        order.iter().zip(0..).for_each(|(&old, new)| new_rows[old as usize] = new);
        self.columns.iter_mut().for_each(|column| rearranged(column, &order));
        rearranged(&mut self.motions, &order);
        rearranged(&mut self.stances, &order);
        rearranged(&mut self.ids, &order);
        rearranged(&mut self.kind_of, &order);
        self.kinds.iter_mut().for_each(|kind| kind.roster += 1);
        let listed = self.kinds.iter_mut().flat_map(|kind| &mut kind.rows);
        listed.chain(&mut self.numbered).chain(self.rows.values_mut()).for_each(|row| *row = new_rows[*row as usize]);
        self.free.clear();
        new_rows
    }
}
