//! `tropism test`

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use serde_json::json;
use tropism::Disk;

use super::{check_output, junit, text_of, with_progress, write};
use crate::cli::check::Findings;
use crate::cli::output::{self, Failure, counted};
use crate::documents::file_stem;
use crate::lab::{Check, Outcome, Verdict};
use crate::platform::Crew;
use crate::platform::saving::Kind;
use crate::session::RECORDING_EXTENSION;

#[derive(clap::Args)]
pub struct Test {
    /// Checks, or folders to search for them
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Also write the results as JUnit XML
    #[arg(long, value_name = "OUT.xml")]
    junit: Option<PathBuf>,
    /// Where to leave a recording of each failure
    #[arg(long, value_name = "DIR", default_value = "failed-checks")]
    recordings: PathBuf,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

/// How one check file went.
pub(super) struct Tested {
    pub path: String,
    pub took: Duration,
    /// Each with the recording that it left, or else why the check could not run.
    pub verdicts: Result<Vec<(Verdict, Option<String>)>, String>,
}

impl Test {
    pub fn execute(self, crew: &Crew) -> Result<(), Failure> {
        self.junit.as_deref().map_or(Ok(()), |path| check_output(path, Kind::Junit))?;
        let (paths, problems) = Findings::checks_in(&self.paths);
        let unfound = |problem: tropism::Problem| Tested {
            path: problem.place.file.clone(),
            took: Duration::ZERO,
            verdicts: Err(problem.to_string()),
        };
        let (mut results, mut taken): (Vec<Tested>, _) = (problems.into_iter().map(unfound).collect(), BTreeSet::new());
        results.iter().for_each(|tested| self.show(tested));
        for path in paths {
            let started = Instant::now();
            let verdicts = run(&path, crew)?.map(|verdicts| {
                let recordings: Vec<_> =
                    verdicts.iter().map(|it| self.leave_recording(&path, it, &mut taken)).collect();
                verdicts.into_iter().zip(recordings).collect()
            });
            let tested = Tested { path, took: started.elapsed(), verdicts };
            self.show(&tested);
            results.push(tested);
        }
        let verdicts = || results.iter().flat_map(|tested| tested.verdicts.iter().flatten());
        let failed = verdicts().filter(|(verdict, _)| verdict.complaint().is_some()).count();
        let (passed, broken) = (verdicts().count() - failed, results.iter().filter(|it| it.verdicts.is_err()).count());
        if let Some(path) = &self.junit {
            write(path, Kind::Junit, &junit::report(&results).map_err(|error| output::cannot_write(path, error))?)?;
        }
        let ok = failed + broken == 0;
        let printed = if self.json {
            let checks: Vec<_> = results.iter().map(as_json).collect();
            output::print_json(
                &json!({ "ok": ok, "passed": passed, "failed": failed, "broken": broken, "checks": checks }),
            )
        } else {
            let broken =
                if broken > 0 { format!(", {} could not run", counted(broken as u64, "check")) } else { String::new() };
            output::print(format_args!("\n{} passed, {failed} failed{broken}", counted(passed as u64, "expectation")))
        };
        // The verdict stands even if nobody read to the end.
        if ok { printed } else { Err(Failure::Reported) }
    }

    fn leave_recording(&self, check: &str, verdict: &Verdict, taken: &mut BTreeSet<String>) -> Option<String> {
        let Outcome::Failed(failure) = &verdict.outcome else { return None };
        let words = format!("{}-{}", file_stem(check), verdict.name);
        let name: String =
            words.chars().take(60).map(|c| if c.is_alphanumeric() || c == '-' { c } else { '_' }).collect();
        let mut numbered = (1..).map(|count| if count == 1 { name.clone() } else { format!("{name}-{count}") });
        let name = numbered.find(|name| taken.insert(name.to_lowercase()))?;
        let path = self.recordings.join(format!("{name}.{RECORDING_EXTENSION}"));
        write(&path, Kind::Recording, &failure.recording).map_err(Failure::report).ok()?;
        Some(text_of(&path))
    }

    fn show(&self, Tested { path, verdicts, .. }: &Tested) {
        let verdicts = match verdicts {
            Err(problems) => return output::say(problems),
            Ok(_) if self.json => return,
            Ok(verdicts) => verdicts,
        };
        let mut lines = vec![path.clone()];
        for (verdict, recording) in verdicts {
            let Verdict { name, place, passed, runs, cases, .. } = verdict;
            let seeds = (passed < runs).then(|| format!(" (in {passed} of {runs} seeds)"));
            let counts: String = seeds.into_iter().chain(cases.map(|cases| format!(" ({cases})"))).collect();
            lines.push(match verdict.complaint() {
                None => format!("  ok      {name}{counts}"),
                Some(complaint) => format!("  FAILED  {name} ({place})\n          {complaint}"),
            });
            lines.extend(
                recording
                    .iter()
                    .map(|recording| format!("          see it with: tropism {}", output::argument(recording))),
            );
        }
        output::print(lines.join("\n")).ok();
    }
}

/// The inner error is the check's mistakes.
fn run(path: &str, crew: &Crew) -> Result<Result<Vec<Verdict>, String>, Failure> {
    let ready = Check::load(&Disk, path).and_then(|check| {
        output::warn(&check.warnings);
        check.ready(check.moment().map(|moment| Path::new(moment).to_owned()))
    });
    match ready {
        Ok(ready) => with_progress(crew, |crew| ready.run(crew)).map(Ok),
        Err(problems) => Ok(Err(problems.to_string())),
    }
}

fn as_json(tested: &Tested) -> serde_json::Value {
    let expectation = |(verdict, recording): &(Verdict, Option<String>)| {
        let failure = match &verdict.outcome {
            Outcome::Failed(it) => {
                json!({ "seed": it.seed, "tick": it.tick, "bot": it.bot, "kind": it.kind, "message": it.message })
            }
            _ => serde_json::Value::Null,
        };
        json!({
            "name": verdict.name, "ok": verdict.complaint().is_none(), "line": verdict.place.line,
            "runs": verdict.runs, "passed": verdict.passed, "needed": verdict.needed, "cases": verdict.cases,
            "message": verdict.complaint(), "failure": failure, "recording": recording,
        })
    };
    let expectations: Vec<_> = tested.verdicts.iter().flatten().map(expectation).collect();
    json!({ "file": tested.path, "error": tested.verdicts.as_ref().err(), "expectations": expectations })
}
