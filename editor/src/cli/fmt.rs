//! `tropism fmt`

use std::collections::BTreeMap;
use std::path::PathBuf;

use tropism::{Disk, Files, Problem, Problems};

use super::check::Findings;
use super::output::{self, Failure, counted};
use crate::documents::syntax::laid_out;
use crate::lsp::kind_of;
use crate::platform::saving;

#[derive(clap::Args)]
pub struct Fmt {
    /// Behaviours, arenas, checks, or folders to search for them
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Write nothing: list the files that would change, and exit with 1 if there are any
    #[arg(long)]
    check: bool,
}

impl Fmt {
    pub fn execute(self) -> Result<(), Failure> {
        let _turn = saving::wait_for_turn();
        let (paths, mut problems) = Findings::sources_in(&self.paths);
        let (mut changed, mut count) = (BTreeMap::new(), 0);
        for path in paths {
            match Disk.read(&path) {
                Err(error) => problems.push(Problem::in_file(&path, format!("this file cannot be read: {error}"))),
                Ok(text) if kind_of(&path, &text).is_none() => {
                    output::say(format_args!("note: skipped {path}, which is not Tropism's"))
                }
                Ok(text) => match laid_out(&path, &text) {
                    Ok(new) => {
                        count += 1;
                        changed.extend((new != text).then_some((path, new)));
                    }
                    Err(found) => problems.extend(found),
                },
            }
        }
        if !self.check {
            saving::save_all(&changed).map_err(Failure::Message)?;
        }
        let verdict = format!(
            "{} of {} {}",
            changed.len(),
            counted(count, "file"),
            if self.check { "would change" } else { "changed" }
        );
        let printed = changed.keys().chain([&verdict]).try_for_each(output::print);
        match Problems::from_iter(problems) {
            problems if !problems.is_empty() => Err(problems.into()),
            _ if self.check && !changed.is_empty() => Err(Failure::Reported),
            _ => printed,
        }
    }
}
