//! `tropism tournament`

use std::path::PathBuf;

use serde_json::json;
use tropism::Disk;

use super::{Match, columns, seed_count, texts_of, with_progress};
use crate::cli::output::{self, Failure};
use crate::lab::{self, rounded};
use crate::platform::Crew;

#[derive(clap::Args)]
pub struct Tournament {
    /// The arena file
    arena: PathBuf,
    /// Behaviours to play each other as the arena's two teams [default: rank those in the arena]
    #[arg(value_name = "BEHAVIOUR")]
    entrants: Vec<PathBuf>,
    /// What the arena's own behaviours are ranked by, such as `kills`
    #[arg(long, value_name = "STATISTIC", default_value = "mean_life", conflicts_with = "entrants")]
    by: String,
    /// Run seeds 1 to N of each match
    #[arg(long, value_name = "N", default_value_t = 20, value_parser = seed_count(1))]
    seeds: u64,
    #[command(flatten)]
    each: Match,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

impl Tournament {
    pub fn execute(self, crew: &Crew) -> Result<(), Failure> {
        let (tournament, by) = if self.entrants.is_empty() {
            let tournament = lab::Tournament::free_for_all(self.each.trial(&self.arena)?, &self.by, self.seeds);
            (tournament.map_err(Failure::WrongCall)?, self.by.as_str())
        } else {
            let recipe = self.each.recipe(&self.arena)?;
            (lab::Tournament::league(&Disk, &recipe, &texts_of(&self.entrants), self.seeds)?, "score")
        };
        let standings = with_progress(crew, |crew| tournament.run(crew))?;
        if self.json {
            return output::print_json(&json!({ "by": by, "seeds": self.seeds, "standings": standings }));
        }
        let percent = |share: f64| format!("{:.0}%", 100.0 * share);
        let heading = ["", "wins (95% interval)", by].map(str::to_owned).into_iter();
        let mut rows = vec![heading.chain((1..=standings.len()).map(|place| format!("v {place}"))).collect()];
        for (place, standing) in (1..).zip(&standings) {
            let [low, high] = standing.wins.interval.unwrap_or_default().map(percent);
            let wins = format!("{} ({low} to {high})", percent(standing.wins.mean));
            let own = [format!("{place} {}", standing.name), wins, rounded(standing.statistic.mean)];
            rows.push(
                own.into_iter().chain(standing.against.iter().map(|it| it.map_or("-".to_owned(), percent))).collect(),
            );
        }
        output::print(columns(&rows))
    }
}
