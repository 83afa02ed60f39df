//! `tropism fit`

use std::path::{Path, PathBuf};

use serde_json::json;
use tropism::Disk;

use super::{parse_pick, save_edit, with_progress};
use crate::cli::check::Findings;
use crate::cli::output::{self, Failure, counted};
use crate::lab::{self, Check, Correction, Fitted, Freedom, NumberChange, Pick, Sway};
use crate::platform::Crew;

/// How far from the start of each check other decisions are counted.
const SWAY_SECONDS: f32 = 5.0;

#[derive(clap::Args)]
pub struct Fit {
    /// Checks, or folders to search for them
    #[arg(required = true, value_name = "CHECK")]
    paths: Vec<PathBuf>,
    /// What may change: a param, within its own range or one that is given; or `params`, `weights` or `curves` [default: params]
    #[arg(long = "vary", value_name = "NAME[=FROM..TO]", value_parser = parse_pick)]
    picks: Vec<Pick>,
    /// Make the edit
    #[arg(long)]
    write: bool,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

impl Fit {
    pub fn execute(self, crew: &Crew) -> Result<(), Failure> {
        let (paths, problems) = Findings::checks_in(&self.paths);
        if !problems.is_empty() {
            return Err(Failure::Problems(problems.into_iter().collect()));
        }
        let fit = lab::Fit { checks: paths, freedom: self.freedom() };
        let locate = |check: &Check| check.moment().map(|path| Path::new(path).to_owned());
        match with_progress(crew, |crew| Ok(fit.run(&Disk, &locate, crew)))?? {
            Fitted::Correction(correction) => {
                let sway = correction.sway(SWAY_SECONDS, crew).unwrap_or_default();
                let change =
                    |it: &NumberChange| json!({ "file": it.file, "name": it.name, "from": it.from, "to": it.to });
                let (changes, diff) = (Vec::from_iter(correction.changes.iter().map(change)), &correction.diff);
                let printed = match self.json {
                    true => output::print_json(&json!({ "ok": true, "changes": changes, "diff": diff, "sway": sway })),
                    false => output::print(describe(&correction, sway, self.write)),
                };
                if self.write {
                    save_edit(&correction.edit)?;
                }
                printed
            }
            Fitted::Impossible(reason, details) => {
                if self.json {
                    output::print_json(&json!({ "ok": false, "reason": reason, "details": details })).ok();
                }
                output::say(format_args!("{reason}:\n  {}\nNothing is changed.", details.join("\n  ")));
                if self.picks.is_empty() {
                    output::say(
                        "Params were kept within their ranges. `--vary` can widen one, or add `weights` and `curves`.",
                    );
                }
                Err(Failure::Reported)
            }
        }
    }

    fn freedom(&self) -> Freedom {
        const GROUPS: [&str; 3] = ["params", "weights", "curves"];
        let [all_params, weights, curves] = GROUPS.map(|group| self.picks.iter().any(|(name, _)| name == group));
        let params = self.picks.iter().filter(|(name, _)| !GROUPS.contains(&name.as_str())).cloned().collect();
        Freedom { all_params: all_params || self.picks.is_empty(), params, weights, curves }
    }
}

fn describe(correction: &Correction, Sway { decisions, changed }: Sway, is_written: bool) -> String {
    let [all, failed] = correction.expectations.map(|count| count as u64);
    if correction.changes.is_empty() {
        return format!("Nothing needs changing: {} of {all} pass.", counted(all, "expectation"));
    }
    let change = |it: &NumberChange| format!("  {}: {} from {}", it.file, it.name, it.texts().join(" to "));
    let mut lines = vec![format!("{failed} of {} failed. All pass with:", counted(all, "expectation"))];
    lines.extend(correction.changes.iter().map(change));
    lines.push(format!("\n{}", correction.diff));
    let swayed = format!(
        "In the {SWAY_SECONDS} seconds from the start of each check, it changes {changed} of {decisions} decisions."
    );
    lines.extend((decisions > 0).then_some(swayed));
    lines.extend((!is_written).then(|| "`--write` makes the edit.".to_owned()));
    lines.join("\n")
}
