//! Analysing a project of 500 behaviours cold, and again after one keystroke: `cargo bench --bench analysis`.

use std::fs;
use std::time::{Duration, Instant};

use tropism::Disk;
use tropism_editor::documents::{Analysis, FileKind, write_samples};
use tropism_editor::lab::new_analysis;
use tropism_text::normalise_path;

const BEHAVIOURS: usize = 500;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let (folder, mut paths, mut own) = (tempfile::tempdir()?, Vec::new(), Vec::new());
    // Copies of the samples, with their arenas and checks.
    while paths.iter().filter(|path: &&String| path.contains("/behaviours/")).count() < BEHAVIOURS {
        let copy = folder.path().join(paths.len().to_string());
        own = write_samples(&copy)?.iter().map(|path| normalise_path(&copy.join(path).to_string_lossy())).collect();
        paths.extend(own.iter().filter(|path| path.ends_with(".ron")).cloned());
    }
    let found: Vec<_> = paths.iter().map(|path| (path.as_str(), None)).collect();
    let time = |library: &mut Analysis| {
        let started = Instant::now();
        assert!(library.refresh(&Disk, &found));
        started.elapsed()
    };
    let cold = (0..5).map(|_| time(&mut new_analysis())).min().unwrap_or_default();
    let (mut library, mut times) = (new_analysis(), Vec::<(Duration, &str)>::new());
    time(&mut library);
    for path in own.iter().filter(|path| path.ends_with(".ron")) {
        let (text, mut best) = (fs::read_to_string(path)?, Duration::MAX);
        for spaces in 1..=3 {
            fs::write(path, text.clone() + &" ".repeat(spaces))?;
            best = best.min(time(&mut library));
        }
        times.push((best, path.rsplit('/').next().unwrap_or(path)));
    }
    times.sort();
    let counts = FileKind::ALL.map(|kind| library.files(kind).count());
    println!("{counts:?} behaviours, arenas and checks, read from disk each time: {cold:.0?} cold");
    for (label, (time, file)) in [("median", times[times.len() / 2]), ("worst", times[times.len() - 1])] {
        println!("{label} keystroke, in {file}: {time:.1?}, or 1/{:.0}", cold.div_duration_f64(time));
    }
    Ok(())
}
