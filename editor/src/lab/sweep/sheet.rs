//! A sweep as CSV: the params, `seed`, the statistics, and then what is needed to run a row again.

use std::path::{Path, PathBuf};

use csv::{ReaderBuilder, StringRecord, Writer};
use tropism_text::{decode_text, quoted, unknown_format};

use super::{Row, Table};
use crate::lab::Recipe;
use crate::platform::{disk, reading};

const SEED: &str = "seed";
const TRAILER: [&str; 4] = ["arena", "seconds", "options", "version"];
/// Format 1 has no such column. A later one adds it, at the end.
const FORMAT: &str = "format";
/// A spreadsheet would run a cell that starts with one of these.
const FORMULA_STARTS: [char; 6] = ['=', '+', '-', '@', '\t', '\r'];
const BETWEEN_OPTIONS: &str = " | ";
const MAX_BYTES: u64 = 1 << 30;

pub(in crate::lab) fn is_reserved(column: &str) -> bool {
    column == SEED || TRAILER.contains(&column)
}

fn defused(text: &str) -> String {
    if text.starts_with(FORMULA_STARTS) { format!("'{text}") } else { text.to_owned() }
}

fn plain(cell: &str) -> &str {
    cell.strip_prefix('\'').filter(|rest| rest.starts_with(FORMULA_STARTS)).unwrap_or(cell)
}

fn line(cells: impl Iterator<Item = String>) -> String {
    let mut writer = Writer::from_writer(Vec::new());
    // Writing to memory cannot fail.
    writer.write_record(cells).ok();
    String::from_utf8_lossy(&writer.into_inner().unwrap_or_default()).into_owned()
}

impl Table {
    pub fn csv_header(&self) -> String {
        let names = self.params.iter().map(String::as_str).chain([SEED]);
        line(names.chain(self.statistics.iter().map(String::as_str)).chain(TRAILER).map(defused))
    }

    pub fn csv_line(&self, row: &Row) -> String {
        let Recipe { arena, cast, preset, settings, measures, seconds } = &self.recipe;
        let options = (cast.iter().map(|(kind, path)| format!("use {kind}={path}")))
            .chain(preset.iter().map(|name| format!("preset name={name}")))
            .chain(settings.iter().map(|(name, value)| format!("set {name}={value}")))
            .chain(measures.iter().map(|measure| format!("measure {}", measure.replace(['\r', '\n'], " "))));
        let options = options.collect::<Vec<_>>().join(BETWEEN_OPTIONS);
        let values = row.values.iter().map(|value| value.map_or(String::new(), |value| value.to_string()));
        let numbers = self
            .texts_of(&row.settings)
            .map(|text| if text.parse::<f32>().is_ok() { text } else { defused(&text) })
            .chain([row.seed.to_string()])
            .chain(values);
        line(numbers.chain([defused(arena), seconds.to_string(), options, self.version.clone()]))
    }

    pub fn to_csv(&self) -> String {
        self.rows.iter().fold(self.csv_header(), |text, row| text + &self.csv_line(row))
    }

    /// Several shards as one table. A folder stands for the CSV files in it.
    pub fn open(paths: &[PathBuf]) -> Result<Self, String> {
        let mut whole: Option<Self> = None;
        for path in paths.iter().flat_map(|path| sheets_at(path)) {
            let blame = |cause: String| format!("{}: {cause}", path.display());
            let Some(table) = read(&path).and_then(|text| Self::from_csv(&text)).map_err(blame)? else { continue };
            whole.get_or_insert_with(|| Self { rows: Vec::new(), ..table.clone() }).merge(table).map_err(blame)?;
        }
        whole.ok_or_else(|| "there are no rows of a sweep to open".to_owned())
    }

    /// Also as a spreadsheet saves it again, or as shards that are joined end to end. `None` if it
    /// has a header and no rows, as a spare shard does.
    pub fn from_csv(text: &str) -> Result<Option<Self>, String> {
        let found = [b',', b';', b'\t', b'|'].into_iter().find_map(|delimiter| {
            let mut builder = ReaderBuilder::new();
            builder.delimiter(delimiter).has_headers(false).flexible(true).trim(csv::Trim::All);
            let mut records = builder.from_reader(text.as_bytes()).into_records().map_while(Result::ok);
            Some((records.by_ref().take(20).find_map(Columns::of)?, records))
        });
        let (columns, records) =
            found.ok_or("this is not a sweep: it has no header with `seed`, `arena` and `version`")?;
        let mut table: Option<Self> = None;
        for record in records.filter(|record| record.iter().any(|cell| !cell.is_empty()) && *record != columns.header) {
            let blame = |cause: String| format!("line {}: {cause}", record.position().map_or(0, csv::Position::line));
            columns.check_format(&record).map_err(blame)?;
            let (row, version) = (columns.row(&record).map_err(blame)?, &record[columns.trailer[3]]);
            let table = match &mut table {
                Some(table) => table,
                None => table.insert(columns.blank(&record).map_err(blame)?),
            };
            if version != table.version {
                return Err(blame("this row was run with other files or options than those above".to_owned()));
            }
            table.rows.push(row);
        }
        Ok(table)
    }
}

fn sheets_at(path: &Path) -> Vec<PathBuf> {
    let Ok(entries) = disk::list(path) else { return vec![path.to_owned()] };
    let mut sheets: Vec<_> = entries.into_iter().filter(|path| is_sheet(path)).collect();
    sheets.sort();
    sheets
}

pub fn is_sheet(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("csv"))
}

fn read(path: &Path) -> Result<String, String> {
    let read = || decode_text(&reading::read(path, MAX_BYTES)?);
    read().map_err(|error| format!("this cannot be read: {error}"))
}

/// Where things are in a row.
struct Columns {
    header: StringRecord,
    params: Vec<usize>,
    seed: usize,
    statistics: Vec<usize>,
    trailer: [usize; 4],
}

impl Columns {
    fn of(header: StringRecord) -> Option<Self> {
        let names: Vec<String> = header.iter().map(str::to_lowercase).collect();
        // The last of that name, as a param may have one of them too.
        let find = |name: &str| names.iter().rposition(|cell| cell == name);
        let (seed, [arena, seconds, options, version]) = (find(SEED)?, TRAILER.map(find));
        let trailer = [arena?, seconds?, options?, version?];
        let is_named = |at: &usize| !names[*at].is_empty() && !trailer.contains(at);
        let params = (0..seed).filter(is_named).collect();
        let statistics = (seed + 1..trailer[0]).filter(is_named).collect();
        Some(Self { header, params, seed, statistics, trailer })
    }

    /// `None` for an empty cell. No number in a sweep has a thousands separator, so a comma is a point.
    fn number(&self, record: &StringRecord, at: usize) -> Result<Option<f64>, String> {
        let number = record[at].replace(',', ".").parse().ok().filter(|number: &f64| (*number as f32).is_finite());
        match number {
            None if !record[at].is_empty() => {
                Err(format!("{} is {}, which is not a number", quoted(&self.header[at]), quoted(&record[at])))
            }
            _ => Ok(number),
        }
    }

    fn check_format(&self, record: &StringRecord) -> Result<(), String> {
        let mut last = self.header.iter().zip(record).skip(self.trailer[3]);
        match last.find(|(name, _)| *name == FORMAT).and_then(|(_, cell)| cell.parse::<u32>().ok()) {
            Some(format @ 2..) => Err(format!("this sweep {}", unknown_format(format, 1_u32))),
            _ => Ok(()),
        }
    }

    fn required(&self, record: &StringRecord, at: usize) -> Result<f64, String> {
        self.number(record, at)?.ok_or_else(|| format!("{} is empty", quoted(&self.header[at])))
    }

    fn row(&self, record: &StringRecord) -> Result<Row, String> {
        if self.trailer.iter().chain([&self.seed]).any(|&at| at >= record.len()) {
            return Err(format!("this row has {} cells, and the header has {}", record.len(), self.header.len()));
        }
        let seed = self.required(record, self.seed)?;
        if seed < 0.0 || seed.fract() != 0.0 {
            return Err(format!("the seed {seed} is not a whole number"));
        }
        Ok(Row {
            settings: self
                .params
                .iter()
                .map(|&at| match super::presets_of(&self.header[at]).position(|name| name == plain(&record[at])) {
                    Some(index) => Ok(index as f32 + 1.0),
                    None => Ok(self.required(record, at)? as f32),
                })
                .collect::<Result<_, String>>()?,
            seed: seed as u64,
            values: self.statistics.iter().map(|&at| self.number(record, at)).collect::<Result<_, _>>()?,
        })
    }

    fn blank(&self, record: &StringRecord) -> Result<Table, String> {
        if !(1..=2).contains(&self.params.len()) || self.statistics.is_empty() {
            return Err(
                "a sweep has one or two params before `seed`, and its statistics between that and `arena`".to_owned()
            );
        }
        let [arena, seconds, options, version] = self.trailer;
        let (arena, seconds) = (plain(&record[arena]).to_owned(), self.required(record, seconds)?);
        let mut recipe = Recipe { arena, seconds, ..Recipe::default() };
        for option in record[options].split(BETWEEN_OPTIONS).filter(|option| !option.is_empty()) {
            let unknown = || format!("{} is not an option of a sweep", quoted(option));
            let (verb, rest) = option.split_once(' ').ok_or_else(unknown)?;
            let (name, value) = rest.split_once('=').ok_or_else(unknown)?;
            match verb {
                "use" => recipe.cast.push((name.to_owned(), value.to_owned())),
                "set" => recipe.settings.push((name.to_owned(), value.parse().map_err(|_| unknown())?)),
                "preset" => recipe.preset = Some(value.to_owned()),
                "measure" => recipe.measures.push(rest.to_owned()),
                _ => return Err(unknown()),
            }
        }
        let names = |columns: &[usize]| columns.iter().map(|&at| plain(&self.header[at]).to_owned()).collect();
        let (params, statistics) = (names(&self.params), names(&self.statistics));
        Ok(Table { params, statistics, recipe, version: record[version].to_owned(), rows: Vec::new() })
    }
}
