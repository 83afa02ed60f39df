//! `tropism sweep`

use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use super::{Match, cannot_write, check_output, seed_count, with_progress, write};
use crate::cli::output::{self, Failure, counted};
use crate::workbench::lab::{self, Axis, Crew, Row, Shard, Table};

#[derive(clap::Args)]
pub struct Sweep {
    /// The arena file
    arena: PathBuf,
    /// A param and its values, as in `grazer.threat_weight=0..8:5`. Give it twice for a grid
    #[arg(long = "vary", required = true, value_name = "NAME=FROM..TO:STEPS")]
    axes: Vec<Axis>,
    /// Run seeds 1 to N at each setting
    #[arg(long, value_name = "N", default_value_t = 20, value_parser = seed_count(1))]
    seeds: u64,
    /// Run only part I, from 1, of N equal parts of the rows
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    /// Write the CSV here. If it is stopped, the same command carries on [default: standard output]
    #[arg(short, long, value_name = "OUT.csv")]
    output: Option<PathBuf>,
    #[command(flatten)]
    each: Match,
}

impl Sweep {
    pub fn execute(self, crew: &Crew) -> Result<(), Failure> {
        let (trial, shard) = (self.each.trial(&self.arena)?, self.shard.unwrap_or(Shard::WHOLE));
        let sweep = lab::Sweep::new(trial, &self.axes, self.seeds, shard).map_err(Failure::WrongCall)?;
        let Some(path) = self.output.filter(|path| path != Path::new("-")) else {
            let table = with_progress(crew, |crew| sweep.run(Vec::new(), crew, |_| {}))?;
            return output::print(table.to_csv().trim_end());
        };
        check_output(&path)?;
        let unfinished = path.with_added_extension("unfinished");
        let table = Table { rows: rows_so_far(&sweep, &unfinished), ..sweep.blank() };
        write(&unfinished, table.to_csv().as_bytes())?;
        let journal =
            File::options().append(true).open(&unfinished).map_err(|error| cannot_write(&unfinished, error))?;
        let journal = Mutex::new(journal);
        // A row that cannot be noted only has to be run again after a stop.
        let note = |row: &Row| drop(journal.lock().map(|mut file| file.write_all(table.csv_line(row).as_bytes())));
        let whole = with_progress(crew, |crew| sweep.run(table.rows.clone(), crew, note))?;
        write(&path, whole.to_csv().as_bytes())?;
        drop(journal);
        std::fs::remove_file(&unfinished).ok();
        output::say(format_args!("Wrote {} to {}", counted(whole.rows.len() as u64, "row"), path.display()));
        Ok(())
    }
}

fn rows_so_far(sweep: &lab::Sweep, unfinished: &Path) -> Vec<Row> {
    let Some(bytes) = unfinished.is_file().then(|| std::fs::read(unfinished).ok()).flatten() else { return Vec::new() };
    // The stop may have come in the middle of a line.
    let text = String::from_utf8_lossy(&bytes);
    let earlier = Table::from_csv(text.rsplit_once('\n').map_or("", |(whole_lines, _)| whole_lines));
    let earlier = earlier.inspect_err(|cause| output::say(format_args!("warning: {}: {cause}", unfinished.display())));
    let rows = earlier.ok().flatten().map(|table| sweep.reusable(&table)).unwrap_or_default();
    output::say(match rows.len() as u64 {
        0 => format!("{} has no rows of this sweep with these files, so it starts over", unfinished.display()),
        count => format!("Carrying on from {} in {}", counted(count, "row"), unfinished.display()),
    });
    rows
}
