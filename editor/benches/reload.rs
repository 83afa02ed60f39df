//! The time from saving a behaviour to its running in Survival: `cargo bench --bench reload`.

use std::path::Path;
use std::sync::mpsc;
use std::time::{Duration, Instant};
use std::{fs, io};

use tropism_editor::workbench::Workbench;

const SAVES: usize = 20;

fn copy_folder(from: &Path, to: &Path) -> io::Result<()> {
    fs::create_dir_all(to)?;
    for entry in fs::read_dir(from)? {
        let entry = entry?;
        match entry.path().is_dir() {
            true => copy_folder(&entry.path(), &to.join(entry.file_name()))?,
            false => drop(fs::copy(entry.path(), to.join(entry.file_name()))?),
        }
    }
    Ok(())
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let (checkout, copy) = (Path::new(env!("CARGO_MANIFEST_DIR")).join(".."), tempfile::tempdir()?);
    for folder in ["behaviours", "samples/arenas"] {
        copy_folder(&checkout.join(folder), &copy.path().join(folder))?;
    }
    let mut bench = Workbench::open(Some(&copy.path().join("samples/arenas/survival.ron")))?;
    let (wake, woken) = mpsc::channel();
    bench.on_file_change(move || wake.send(()).unwrap_or_default());

    for name in ["behaviours/survival/tactician.ron", "behaviours/survival/enemy.ron", "samples/arenas/survival.ron"] {
        let path = copy.path().join(name);
        let text = fs::read_to_string(&path)?;
        let mut times = Vec::new();
        for save in 0..SAVES {
            let (reloads, saved) = (bench.session.log.reloads(), Instant::now());
            fs::write(&path, format!("{text}// {save}\n"))?;
            // As the window does: sleep until a file changes or a save has had time to settle.
            loop {
                let wait = bench.poll_files();
                if bench.session.log.reloads() > reloads {
                    break;
                }
                if woken.recv_timeout(wait.unwrap_or(Duration::from_secs(10))).is_err() && wait.is_none() {
                    return Err(format!("{name} was not reloaded").into());
                }
            }
            times.push(saved.elapsed());
            while let Some(wait) = bench.poll_files() {
                std::thread::sleep(wait);
            }
        }
        times.sort();
        println!("{name}: median {:.0?}, worst {:.0?}", times[SAVES / 2], times[SAVES - 1]);
    }
    Ok(())
}
