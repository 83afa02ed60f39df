//! What the game writes of its level. Each call checks its input first, and a refused one changes nothing.

use super::World;
use crate::nav::{Change, Ground};
use crate::space::{Extent, Rim};
use crate::terrain::{Level, Piece};
use crate::world::recording::Command;
use crate::{Bounds, Error, Wall, sorting};

const MAX_WALLS: usize = 1_000_000;
/// So few walls may be replaced in every step, so nothing is worked out for them ahead of need.
const FEW_WALLS: usize = 1024;

/// Checks the parts of a level, and builds it. What is as it was is shared with `old`.
pub(super) fn built(old: &Ground, bounds: Option<Bounds>, walls: &[Wall], pieces: &[Piece]) -> Result<Ground, Error> {
    check_walls(walls)?;
    bounds.map_or(Ok(()), Bounds::check)?;
    Level::check(pieces)?;
    let (fixed, mut named): (Vec<Piece>, Vec<Piece>) = pieces.iter().cloned().partition(|piece| piece.name.is_empty());
    sorting::sort_by(&mut named, |a, b| a.name.cmp(&b.name));
    let mut ground = old.clone();
    ground.set_rim(Rim(bounds));
    if walls != old.fixed.walls || fixed != old.fixed.pieces {
        ground.set_fixed(walls.to_vec(), fixed, true)?;
    }
    if named != old.named.pieces {
        ground.set_named(named)?;
    }
    Ok(ground)
}

fn check_walls(walls: &[Wall]) -> Result<(), Error> {
    if walls.len() > MAX_WALLS {
        return Err(Error::InvalidInput(format!("there are {} walls, and the most is {MAX_WALLS}", walls.len())));
    }
    walls.iter().try_for_each(Wall::check)
}

impl World {
    /// The edge of the world, or none.
    pub fn set_bounds(&mut self, bounds: Option<Bounds>) -> Result<(), Error> {
        bounds.map_or(Ok(()), Bounds::check)?;
        if Rim(bounds) != self.shared.level.rim {
            let mut ground = self.shared.level.clone();
            ground.set_rim(Rim(bounds));
            self.replace_ground(ground);
        }
        self.record(|| Command::Bounds(bounds));
        Ok(())
    }

    /// Replaces the walls and round obstacles, of which there may be a million. For one that comes and goes,
    /// a piece with a name is quicker.
    pub fn set_walls(&mut self, walls: &[Wall]) -> Result<(), Error> {
        check_walls(walls)?;
        let old = &self.shared.level.fixed;
        if walls != old.walls {
            let mut ground = self.shared.level.clone();
            ground.set_fixed(walls.to_vec(), old.pieces.clone(), walls.len() > FEW_WALLS)?;
            self.replace_ground(ground);
        }
        self.record(|| Command::Walls(walls.to_vec()));
        Ok(())
    }

    /// Replaces the bounds and all the pieces. The walls stay.
    pub fn set_level(&mut self, level: &Level) -> Result<(), Error> {
        let old = &self.shared.level;
        self.replace_ground(built(old, level.bounds, &old.fixed.walls, &level.pieces)?);
        self.record(|| Command::Level(level.bounds, level.pieces.clone()));
        Ok(())
    }

    /// Adds pieces that have names, each in place of any with the same name. Only the routes that they could
    /// change are planned again.
    pub fn set_pieces(&mut self, pieces: &[Piece]) -> Result<(), Error> {
        Level::check(pieces)?;
        if pieces.iter().any(|piece| piece.name.is_empty()) {
            return Err(Error::InvalidInput("a piece needs a name to be added to a level".to_owned()));
        }
        // Of two with one name, the new comes first and stays.
        let mut all = Vec::from_iter(pieces.iter().rev().chain(&self.shared.level.named.pieces));
        sorting::sort_by_key(&mut all, |piece| piece.name.as_str());
        all.dedup_by_key(|piece| piece.name.as_str());
        self.replace_named(all.into_iter().cloned().collect())?;
        self.record(|| Command::Pieces(pieces.to_vec()));
        Ok(())
    }

    /// Takes pieces out of the level.
    pub fn remove_pieces(&mut self, names: &[&str]) -> Result<(), Error> {
        let pieces = &self.shared.level.named.pieces;
        let mut stays = vec![true; pieces.len()];
        for name in names {
            stays[self.find_piece(name)?] = false;
        }
        self.replace_named(
            pieces.iter().zip(stays).filter(|&(_, stays)| stays).map(|(piece, _)| piece.clone()).collect(),
        )?;
        self.record(|| Command::RemovePieces(names.iter().map(|&name| name.to_owned()).collect()));
        Ok(())
    }

    /// Turns a piece on or off, as when a door shuts or opens. Nothing is built again.
    pub fn switch_piece(&mut self, name: &str, is_on: bool) -> Result<(), Error> {
        let index = self.find_piece(name)?;
        if self.shared.level.named.pieces[index].is_on != is_on {
            let mut changes = Vec::new();
            self.shared.level.switch(index, is_on);
            Change::of_piece(&self.shared.level.named, index, is_on, &mut changes);
            self.announce(&changes);
        }
        self.record(|| Command::Switch(name.to_owned(), is_on));
        Ok(())
    }

    fn find_piece(&self, name: &str) -> Result<usize, Error> {
        let level = &self.shared.level;
        level
            .find_named(name)
            .ok_or_else(|| Error::unknown("piece", name, level.named.pieces.iter().map(|it| it.name.as_str())))
    }

    fn replace_named(&mut self, pieces: Vec<Piece>) -> Result<(), Error> {
        if pieces != self.shared.level.named.pieces {
            let mut ground = self.shared.level.clone();
            ground.set_named(pieces)?;
            self.replace_ground(ground);
        }
        Ok(())
    }

    fn replace_ground(&mut self, ground: Ground) {
        let old = std::mem::replace(&mut self.shared.level, ground);
        self.announce(&Change::between(&old, &self.shared.level));
    }

    fn announce(&mut self, changes: &[Change]) {
        for change in changes {
            self.shared.layers.forget_links(match change {
                Change::Blocked(extent, _) | Change::Opened(extent) => *extent,
                Change::Everything => Extent::ALL,
                Change::Dearer(_) | Change::LinkGone(_) => continue,
            });
        }
        for (.., journey) in self.groups.iter_mut().flat_map(|group| group.journeys_mut()) {
            changes.iter().for_each(|change| journey.notice(&self.shared.level, change));
        }
    }
}
