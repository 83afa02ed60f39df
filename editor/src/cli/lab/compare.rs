//! `tropism compare`

use std::path::PathBuf;

use serde_json::json;
use tropism::Disk;

use super::{Match, columns, seed_count, text_of, with_progress};
use crate::cli::output::{self, Failure};
use crate::lab::{Comparison, Contrast, Finding, rounded};
use crate::platform::Crew;

#[derive(clap::Args)]
pub struct Compare {
    /// The arena file
    arena: PathBuf,
    /// One version of a behaviour
    before: PathBuf,
    /// The other
    after: PathBuf,
    /// Take BEFORE and AFTER as the names of presets
    #[arg(long, conflicts_with_all = ["seat", "preset"])]
    presets: bool,
    /// A kind that is to run them [default: those that run one of them now]
    #[arg(long = "as", value_name = "KIND")]
    seat: Vec<String>,
    /// Look only at this statistic. Those of the behaviour start with `tested.`
    #[arg(long = "stat", value_name = "NAME")]
    statistics: Vec<String>,
    /// Run seeds 1 to N with each version
    #[arg(long, value_name = "N", default_value_t = 30, value_parser = seed_count(2))]
    seeds: u64,
    #[command(flatten)]
    each: Match,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

impl Compare {
    pub fn execute(self, crew: &Crew) -> Result<(), Failure> {
        let (recipe, before, after) = (self.each.recipe(&self.arena)?, text_of(&self.before), text_of(&self.after));
        let mut comparison = match self.presets {
            true => Comparison::of_presets(&Disk, &recipe, [&before, &after], self.seeds)?,
            false => Comparison::new(&Disk, &recipe, [&before, &after], &self.seat, self.seeds)?,
        };
        if !self.statistics.is_empty() {
            comparison.narrow_to(&self.statistics).map_err(Failure::WrongCall)?;
        }
        let (contrasts, seat) = (with_progress(crew, |crew| comparison.run(crew))?, &comparison.seat);
        if self.json {
            let seeds = self.seeds;
            return output::print_json(
                &json!({ "before": before, "after": after, "as": seat, "seeds": seeds, "statistics": contrasts }),
            );
        }
        let row = |it: &Contrast| {
            vec![
                it.statistic.clone(),
                rounded(it.before),
                rounded(it.after),
                it.change.to_string(),
                it.finding.words().to_owned(),
            ]
        };
        let heading = ["statistic", "before", "after", "change (95% interval)", "verdict"].map(str::to_owned).to_vec();
        let table = columns(&[heading].into_iter().chain(contrasts.iter().map(row)).collect::<Vec<_>>());
        let is_real = contrasts.iter().any(|it| matches!(it.finding, Finding::Higher | Finding::Lower));
        let coda = if is_real { "" } else { "\n\nThese seeds show no difference beyond noise." };
        let caveat = Contrast::caveat(&contrasts).map_or(String::new(), |caveat| format!("\n\n{caveat}"));
        let seat = if self.presets { String::new() } else { format!(" as {},", seat.join(" and ")) };
        output::print(format_args!("{before}, then {after},{seat} on {} seeds\n\n{table}{coda}{caveat}", self.seeds))
    }
}
