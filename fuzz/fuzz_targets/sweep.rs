//! The CSV of a sweep: opened, summed up for its plot, and written back.
#![no_main]

use tropism_editor::lab::Table;
use tropism_fuzz::loaded;

libfuzzer_sys::fuzz_target!(|text: &str| {
    if let Some(table) = loaded(Table::from_csv(text)).flatten() {
        loaded(Table::from_csv(&table.to_csv()));
        (0..table.statistics.len()).for_each(|statistic| _ = table.cells(statistic));
    }
});
