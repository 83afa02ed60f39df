//! Who beats whom.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};
use tropism::Files;

use super::statistics::win_share;
use super::{Estimate, Recipe, Refusal, Trial};
use crate::documents::file_stem;
use crate::platform::{Crew, job};

const MAX_ENTRANTS: usize = 16;

pub struct Tournament {
    names: Vec<String>,
    bouts: Vec<Bout>,
    seeds: u64,
    is_more_better: bool,
}

/// A trial, and each entrant in it with the statistic that it is judged by.
struct Bout {
    trial: Trial,
    entrants: Vec<(usize, usize)>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Standing {
    pub name: String,
    /// The share of its meetings that it won. A draw counts half.
    pub wins: Estimate,
    /// What it was judged by.
    pub statistic: Estimate,
    /// The same share against each entrant, in the order of the table.
    pub against: Vec<Option<f64>>,
}

impl Tournament {
    /// Every behaviour in the arena at once. On each seed, one beats another by having the better
    /// value of a statistic of its own, such as `mean_life`.
    pub fn free_for_all(trial: Trial, by: &str, seeds: u64) -> Result<Self, String> {
        let behaviours = trial.arena.behaviours().iter().map(|it| trial.arena.name_in_stats(it).to_owned());
        let names: Vec<String> = behaviours.collect();
        if names.len() < 2 {
            return Err("this arena has fewer than two behaviours, so name some to play each other".to_owned());
        }
        let columns = names.iter().enumerate().map(|(at, name)| Ok((at, trial.statistic(&format!("{name}.{by}"))?)));
        let entrants = columns.collect::<Result<_, String>>()?;
        Ok(Self { names, bouts: vec![Bout { trial, entrants }], seeds, is_more_better: by != "deaths" })
    }

    /// Every pair of these behaviours as the arena's two teams, from both ends, judged by the score.
    pub fn league(files: &dyn Files, recipe: &Recipe, entrants: &[String], seeds: u64) -> Result<Self, Refusal> {
        if !(2..=MAX_ENTRANTS).contains(&entrants.len()) {
            return Err(format!("a league needs from 2 to {MAX_ENTRANTS} behaviours").into());
        }
        let usual = Trial::load(files, &Recipe { settings: Vec::new(), ..recipe.clone() })?;
        let teams: BTreeSet<u16> = usual.arena.bot_kinds().filter_map(|kind| kind.team).collect();
        let [home, away] = teams.into_iter().collect::<Vec<_>>()[..] else {
            return Err("a league needs an arena with bots on exactly two teams".to_owned().into());
        };
        let mut bouts = Vec::new();
        let places = || 0..entrants.len();
        for (first, second) in places().flat_map(|a| places().map(move |b| (a, b))).filter(|(a, b)| a != b) {
            let mut recipe = recipe.clone();
            for (kind, team) in usual.arena.bot_kinds().filter_map(|kind| Some((kind.name, kind.team?))) {
                recipe.cast.push((kind.to_owned(), entrants[if team == home { first } else { second }].clone()));
            }
            // A setting for one entrant applies in the bouts that it plays.
            let is_absent = |name: &str, at: usize| {
                at != first && at != second && name.starts_with(&format!("{}.", file_stem(&entrants[at])))
            };
            recipe.settings.retain(|(name, _)| !places().any(|at| is_absent(name, at)));
            let trial = Trial::load(files, &recipe)?;
            let score = |team: u16| trial.statistic(&format!("score.{team}"));
            bouts.push(Bout { entrants: vec![(first, score(home)?), (second, score(away)?)], trial });
        }
        let is_unique = |path: &str| entrants.iter().filter(|other| file_stem(other) == file_stem(path)).count() == 1;
        let names =
            entrants.iter().map(|path| if is_unique(path) { file_stem(path) } else { path }.to_owned()).collect();
        Ok(Self { names, bouts, seeds, is_more_better: true })
    }

    /// Best first.
    pub fn run(&self, crew: &Crew) -> Result<Vec<Standing>, String> {
        let matches: Vec<_> =
            self.bouts.iter().flat_map(|bout| (1..=self.seeds).map(move |seed| (bout, seed))).collect();
        crew.expect(matches.len());
        let results = crew.map(&matches, |(bout, seed)| bout.trial.play(*seed, &[], crew)).ok_or_else(job::stopped)?;
        let count = self.names.len();
        let (mut meetings, mut wins, mut judged) =
            (vec![vec![Vec::new(); count]; count], vec![Vec::new(); count], vec![Vec::new(); count]);
        for ((bout, _), values) in matches.iter().zip(&results) {
            let present: Vec<_> =
                bout.entrants.iter().filter_map(|&(at, column)| Some((at, values[column]?))).collect();
            for &(at, ours) in &present {
                let mut shares = Vec::new();
                for &(rival, theirs) in present.iter().filter(|&&(rival, _)| rival != at) {
                    let share = if self.is_more_better { win_share(ours, theirs) } else { win_share(theirs, ours) };
                    meetings[at][rival].push(share);
                    shares.push(share);
                }
                // Meetings in one match are not independent, so together they count once.
                wins[at].extend(mean(&shares));
                judged[at].push(ours);
            }
        }
        let mut order: Vec<usize> = (0..count).filter(|&at| !wins[at].is_empty()).collect();
        order.sort_by(|&a, &b| mean(&wins[b]).unwrap_or(0.0).total_cmp(&mean(&wins[a]).unwrap_or(0.0)));
        let standing = |&at: &usize| {
            let against = order.iter().map(|&rival| mean(&meetings[at][rival])).collect();
            let (wins, statistic) = (Estimate::of_wins(&wins[at])?, Estimate::of(&judged[at])?);
            Some(Standing { name: self.names[at].clone(), wins, statistic, against })
        };
        Ok(order.iter().filter_map(standing).collect())
    }
}

fn mean(values: &[f64]) -> Option<f64> {
    Estimate::of(values).map(|estimate| estimate.mean)
}
