//! The part of a snapshot that holds the level's pieces, and all that bots and the planner have made of them.

use serde::{Deserialize, Serialize};

use super::World;
use super::level::built;
use super::planning::{Job, Tally};
use crate::nav::{Ground, Journey};
use crate::program::slot;
use crate::terrain::Piece;
use crate::{Bounds, Error, Wall};

#[derive(Default, Serialize, Deserialize)]
pub(super) struct SavedLevel {
    pieces: Vec<Piece>,
    planning_budget: Option<u32>,
    travellers: Vec<Traveller>,
    job: Option<SavedJob>,
}

#[derive(Serialize, Deserialize)]
struct Traveller {
    id: u64,
    /// By term, with whether it leads the bot.
    journeys: Vec<(String, bool, Journey)>,
}

#[derive(Serialize, Deserialize)]
struct SavedJob {
    tally: Tally,
    bounds: Option<Bounds>,
    /// The level when it began: the walls and fixed pieces, and the named pieces, where they differ from now.
    fixed: Option<(Vec<Wall>, Vec<Piece>)>,
    named: Option<Vec<Piece>>,
}

impl World {
    pub(super) fn saved_level(&self) -> SavedLevel {
        let (level, entities) = (&self.shared.level, &self.shared.entities);
        let traveller = |row| {
            let bot = self.bot_at(row)?;
            let (names, leading) = (&bot.group.program().layout.journeys, bot.view().slot(slot::JOURNEY) as usize);
            let saved = |(index, name): (usize, &String)| {
                Some((name.clone(), index + 1 == leading, bot.group.journey(bot.index, index)?.clone()))
            };
            let journeys: Vec<_> = names.iter().enumerate().filter_map(saved).collect();
            (!journeys.is_empty()).then(|| Traveller { id: entities.ids[row as usize], journeys })
        };
        let job = self.job.as_ref().map(|Job { ground, tally, .. }| {
            let (walls, pieces, named) = (&ground.fixed.walls, &ground.fixed.pieces, &ground.named.pieces);
            SavedJob {
                tally: tally.clone(),
                bounds: ground.rim.0,
                fixed: ((walls, pieces) != (&level.fixed.walls, &level.fixed.pieces))
                    .then(|| (walls.clone(), pieces.clone())),
                named: (*named != level.named.pieces).then(|| named.clone()),
            }
        });
        SavedLevel {
            pieces: [&level.fixed.pieces[..], &level.named.pieces].concat(),
            planning_budget: self.shared.planning_budget,
            travellers: entities.tagged(&[]).into_iter().filter_map(traveller).collect(),
            job,
        }
    }

    pub(super) fn restore_level(
        &mut self,
        bounds: Option<Bounds>,
        walls: Vec<Wall>,
        saved: SavedLevel,
    ) -> Result<(), Error> {
        let level = built(&Ground::default(), bounds, &walls, &saved.pieces)?;
        if let Some(SavedJob { tally, bounds, fixed, named }) = saved.job {
            let (walls, fixed) = fixed.unwrap_or_else(|| (walls, level.fixed.pieces.clone()));
            let pieces = [fixed, named.unwrap_or_else(|| level.named.pieces.clone())].concat();
            self.job = Some(Job::resume(built(&level, bounds, &walls, &pieces)?, tally)?);
        }
        self.shared.level = level;
        saved.planning_budget.map(|work| self.set_planning_budget(work)).transpose()?;
        for Traveller { id, journeys } in saved.travellers {
            let (row, program) = self.bot(id).map(|bot| (bot.row, bot.behaviour.program().clone()))?;
            if !journeys.iter().all(|(.., journey)| journey.is_sound()) {
                return Err(Error::InvalidInput(format!("bot {id} has an impossible route")));
            }
            self.edit_mind(row, |mind| {
                for (name, leads, journey) in journeys {
                    let Some(index) = program.layout.journeys.iter().position(|other| *other == name) else { continue };
                    mind.journeys[index] = journey;
                    if leads {
                        mind.slots[slot::JOURNEY as usize] = index as f32 + 1.0;
                    }
                }
            });
        }
        Ok(())
    }
}
