//! `tropism tune`

use std::path::PathBuf;

use super::{Match, columns, parse_pick, save_edit, seed_count, with_progress};
use crate::cli::output::{self, Failure};
use crate::lab::{Adjustment, Pick, Proposal, Tuning};
use crate::platform::Crew;

#[derive(clap::Args)]
pub struct Tune {
    /// The arena file
    arena: PathBuf,
    /// A param to search, within its own range or one that is given
    #[arg(long = "vary", required = true, value_name = "NAME[=FROM..TO]", value_parser = parse_pick)]
    picks: Vec<Pick>,
    /// A statistic and the mean that it should have, as in `easy.win=30%`
    #[arg(long, value_name = "STATISTIC=VALUE", value_parser = parse_target)]
    target: (String, f64),
    /// Measure each try on seeds 1 to N. The result is confirmed on twice as many others
    #[arg(long, value_name = "N", default_value_t = 40, value_parser = seed_count(2))]
    seeds: u64,
    /// The most settings to try
    #[arg(long, value_name = "N", default_value_t = 20, value_parser = clap::value_parser!(u16).range(1..=1000))]
    tries: u16,
    /// Make the edit, if fresh seeds confirm it
    #[arg(long)]
    write: bool,
    #[command(flatten)]
    each: Match,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

fn parse_target(text: &str) -> Result<(String, f64), String> {
    let target = text.split_once('=').and_then(|(name, value)| {
        let (digits, whole) = value.trim().strip_suffix('%').map_or((value, 1.0), |digits| (digits, 100.0));
        Some((name.trim().to_owned(), digits.trim().parse::<f64>().ok().filter(|it| it.is_finite())? / whole))
    });
    target.ok_or_else(|| "write a statistic, `=` and a number, as in `easy.win=30%`".to_owned())
}

impl Tune {
    pub fn execute(self, crew: &Crew) -> Result<(), Failure> {
        let (trial, target) = (self.each.trial(&self.arena)?, (self.target.0.as_str(), self.target.1));
        output::warn_of_overrides(&trial.arena, self.picks.iter().map(|(name, _)| name));
        let tuning =
            Tuning::new(trial, &self.picks, target, self.seeds, self.tries.into()).map_err(Failure::WrongCall)?;
        let proposal = with_progress(crew, |crew| tuning.run(crew))?;
        let printed = if self.json { output::print_json(&proposal) } else { output::print(describe(&proposal)) };
        if !proposal.is_confirmed {
            let advice = "Try more params, wider ranges, or more seeds or tries";
            return Err(Failure::Message(format!(
                "fresh seeds do not confirm the target, so nothing is changed. {advice}"
            )));
        }
        if self.write {
            save_edit(&proposal.edit())?;
        }
        printed
    }
}

fn describe(proposal: &Proposal) -> String {
    let Proposal { statistic, target, before, found, fresh, tries, changes, .. } = proposal;
    let stages = [
        ("as it is".to_owned(), before),
        (format!("best of {tries} tries"), found),
        ("on fresh seeds".to_owned(), fresh),
    ];
    let table =
        columns(&stages.map(|(stage, estimate)| vec![stage, estimate.to_string(), format!("{} seeds", estimate.runs)]));
    let commands = changes
        .iter()
        .filter(|change| change.from != change.to)
        .map(|Adjustment { file, param, from, to }| format!("\n  tropism set {file} {param}={to}    # was {from}"));
    let commands: String = commands.collect();
    let verdict = match (proposal.is_confirmed, commands.is_empty()) {
        (true, true) => "Confirmed with the files as they are: these seeds call for no edit.",
        (true, false) => "Confirmed. To make the edit:",
        (false, true) => "Not confirmed, and nothing that was tried came nearer.",
        (false, false) => "Not confirmed. The nearest was:",
    };
    format!("{statistic}, aiming for {target} (95% intervals)\n{table}\n\n{verdict}{commands}")
}
