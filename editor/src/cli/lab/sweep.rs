//! `tropism sweep`

use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use super::{Match, cannot_write, check_output, columns, seed_count, with_progress, write};
use crate::cli::output::{self, Failure, counted};
use crate::lab::{self, Axis, Row, Shard, Table, rounded};
use crate::platform::Crew;
use crate::platform::saving::Kind;

#[derive(clap::Args)]
pub struct Sweep {
    /// The arena file
    arena: PathBuf,
    /// A param and its values, as in `grazer.threat_weight=0..8:5`, or presets, as in `preset=easy,hard`. Give it twice for a grid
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
        output::warn_of_overrides(&trial.arena, self.axes.iter().map(|axis| &axis.name));
        let sweep = lab::Sweep::new(trial, &self.axes, self.seeds, shard).map_err(Failure::WrongCall)?;
        let Some(path) = self.output.filter(|path| path != Path::new("-")) else {
            let table = with_progress(crew, |crew| sweep.run(Vec::new(), crew, |_| {}))?;
            return output::print(table.to_csv().trim_end());
        };
        let unfinished = path.with_added_extension("unfinished");
        for path in [&path, &unfinished] {
            check_output(path, Kind::Sweep)?;
            if read_rows(path).is_some_and(|earlier| !earlier.is_ok_and(|it| it.is_none_or(|it| sweep.covers(&it)))) {
                return Err(cannot_write(
                    path,
                    "it holds runs that this sweep would not make again; check the options, or move or delete it",
                ));
            }
        }
        let table = Table { rows: rows_so_far(&sweep, &unfinished), ..sweep.blank() };
        write(&unfinished, Kind::Sweep, table.to_csv().as_bytes())?;
        let journal =
            File::options().append(true).open(&unfinished).map_err(|error| cannot_write(&unfinished, error))?;
        let journal = Mutex::new(journal);
        // A row that cannot be noted only has to be run again after a stop.
        let note = |row: &Row| drop(journal.lock().map(|mut file| file.write_all(table.csv_line(row).as_bytes())));
        let whole = with_progress(crew, |crew| sweep.run(table.rows.clone(), crew, note))?;
        write(&path, Kind::Sweep, whole.to_csv().as_bytes())?;
        drop(journal);
        std::fs::remove_file(&unfinished).ok();
        output::say(format_args!("Wrote {} to {}", counted(whole.rows.len() as u64, "row"), path.display()));
        if whole.rows.is_empty() { Ok(()) } else { output::print(summary(&whole, &path)) }
    }
}

/// A line for each setting, with the means of the first few statistics that vary.
fn summary(table: &Table, path: &Path) -> String {
    const MAX_SETTINGS: usize = 40;
    const MAX_STATISTICS: usize = 5;
    let headline = table.headline();
    let others = (0..table.statistics.len()).filter(|&at| at != headline && table.varies(at));
    let shown: Vec<usize> = [headline].into_iter().chain(others).take(MAX_STATISTICS).collect();
    let cells: Vec<_> = shown.iter().map(|&at| table.cells(at)).collect();
    let mut heading = [&table.params[..], &["runs".to_owned()]].concat();
    heading.extend(shown.iter().map(|&at| table.statistics[at].clone()));
    heading[table.params.len() + 1] += " (95% interval)";
    let line = |runs: &[Row]| {
        let settings = &runs[0].settings;
        let means =
            cells.iter().enumerate().map(|(column, cells)| match cells.iter().find(|it| it.settings == *settings) {
                Some(cell) if column == 0 => cell.estimate.to_string(),
                Some(cell) => rounded(cell.estimate.mean),
                None => "-".to_owned(),
            });
        table.texts_of(settings).chain([runs.len().to_string()]).chain(means).collect::<Vec<_>>()
    };
    let mut settings = table.rows.chunk_by(|one, other| one.settings == other.settings);
    let lines: Vec<_> = [heading].into_iter().chain(settings.by_ref().take(MAX_SETTINGS).map(line)).collect();
    let more = match settings.count() as u64 {
        0 => String::new(),
        count => format!("\nand {}", counted(count, "more setting")),
    };
    format!("{}{more}\n\nThese are means. `tropism {}` plots every statistic.", columns(&lines), output::argument(path))
}

/// `None` if there is no such file, or nothing in it.
fn read_rows(path: &Path) -> Option<Result<Option<Table>, String>> {
    let bytes = std::fs::read(path).ok()?;
    // A stop may have come in the middle of a line.
    Some(Table::from_csv(String::from_utf8_lossy(&bytes).rsplit_once('\n')?.0))
}

fn rows_so_far(sweep: &lab::Sweep, unfinished: &Path) -> Vec<Row> {
    let Some(earlier) = read_rows(unfinished) else { return Vec::new() };
    let rows = earlier.ok().flatten().map(|table| sweep.reusable(&table)).unwrap_or_default();
    output::say(match rows.len() as u64 {
        0 => format!("{} has no rows of this sweep with these files, so it starts over", unfinished.display()),
        count => format!("Carrying on from {} in {}", counted(count, "row"), unfinished.display()),
    });
    rows
}
