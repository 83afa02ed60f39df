//! The editor through a long day of saves, and killed in the middle of them. `.ci/soak editor` runs these.

use std::io::{BufRead, BufReader};
use std::process::Stdio;
use std::time::Duration;
use std::{env, fs};

use crate::support::*;
use crate::window::Window;
use egui::Key;
use fastrand::Rng;
use tropism::Disk;
use tropism_editor::documents::Edit;
use tropism_editor::session::{Cap, TimeCommand};
use tropism_editor::workbench::Command;
use tropism_sandbox::Arena;

const SQUAD: &str = "samples/arenas/squad.ron";

/// A folder with a sample arena and its behaviours, and the path and text of each.
fn copy_of_sample() -> (Folder, Vec<(String, String)>) {
    let (root, folder) = (concat!(env!("CARGO_MANIFEST_DIR"), "/.."), Folder::empty());
    let root = tropism_text::normalise_path(root);
    let arena = Arena::load(&Disk, &format!("{root}/{SQUAD}")).unwrap();
    let sources = arena.sources().chain(arena.behaviours().iter().flat_map(|behaviour| behaviour.sources()));
    let files: Vec<_> = sources.map(|(path, text)| (path[root.len() + 1..].to_owned(), text.to_owned())).collect();
    files.iter().for_each(|(path, text)| folder.write(path, text));
    (folder, files)
}

/// What a designer or a faulty tool might make of a file. `None` deletes it.
fn mangled(text: &str, random: &mut Rng) -> Option<String> {
    let (mut text, at) = (text.to_owned(), text.floor_char_boundary(random.usize(..text.len())));
    let digit = text[at..].find(|c: char| c.is_ascii_digit()).map(|offset| at + offset);
    let line = text[..at].rfind('\n').unwrap_or(0)..text[at..].find('\n').map_or(text.len(), |offset| at + offset);
    match (random.u8(..16), digit) {
        (0, _) => return None,
        (1, _) => text.clear(),
        (2, _) => text.truncate(at),
        (3, _) => text.insert_str(at, ["(", "\"", "é", "\0", "1e39", "\n<<<<<<< mine\n"][random.usize(..6)]),
        (4 | 5, _) => text.replace_range(line, ""),
        // Renames something wherever it is in quotes.
        (6 | 7, _) => {
            let names: Vec<&str> = text.split('"').skip(1).step_by(2).collect();
            let name = random.choice(names)?;
            return Some(text.replace(&format!("\"{name}\""), &format!("\"{name}{}\"", random.u16(..))));
        }
        (_, Some(digit)) => text.replace_range(digit..=digit, &random.u8(..10).to_string()),
        (_, None) => text.push('\n'),
    }
    Some(text)
}

fn resident_kib() -> u64 {
    let status = fs::read_to_string("/proc/self/status").expect("Linux's account of memory");
    status.lines().find_map(|line| line.strip_prefix("VmRSS:")?.split_whitespace().next()?.parse().ok()).unwrap()
}

/// Gives whether the project still loads.
fn save_and_wait(window: &mut Window, folder: &Folder, path: &str, text: Option<&str>) -> bool {
    match text {
        Some(text) => folder.write(path, text),
        None => _ = fs::remove_file(folder.path(path)),
    }
    eventually(|| {
        std::thread::sleep(Duration::from_millis(40));
        window.0.step();
        let library = window.bench().documents.library();
        match text.is_some_and(|text| text.contains('\0')) {
            true => library.problems().iter().any(|it| it.place.file == path && it.message.contains("not text")),
            false => library.text(path) == text,
        }
    });
    let is_sound = window.bench().documents.library().error_count() == 0;
    let in_force = game(window.bench()).arena().all_sources().find(|source| source.0 == path).map(|source| source.1);
    assert!(!is_sound || in_force.is_none() || in_force == text, "a good save of {path} is not running");
    is_sound
}

#[test]
#[ignore = "takes minutes; see .ci/soak"]
fn the_editor_takes_a_thousand_saves_without_growing() {
    let saves: u32 = env::var("TROPISM_SOAK_SAVES").map_or(1000, |saves| saves.parse().expect("a number of saves"));
    let ((folder, files), mut random) = (copy_of_sample(), Rng::with_seed(1));
    let mut bench = folder.open("");
    // The past is kept up to a cap by design. A small one is reached early, so any growth after that is a leak.
    bench.apply(Command::Time(TimeCommand::SetCap(Cap { bytes: 2_000_000, ..Cap::default() })));
    let (mut window, mut memory, mut good) = (Window::open(bench), Vec::new(), 0);
    for tenth in 0..10 {
        // Nothing steps in the second half, as when a designer works on one moment.
        if tenth == 5 {
            window.press(Key::Space);
        }
        let (before, mut broken) = (game(window.bench()).tick(), None);
        for _ in 0..saves / 10 {
            // A file that is broken is mended next, as a rule.
            let (path, original) = broken.take().unwrap_or_else(|| &files[random.usize(..files.len())]);
            let text = mangled(original, &mut random);
            match save_and_wait(&mut window, &folder, path, text.as_deref()) {
                true => good += 1,
                false => broken = files.iter().find(|file| file.0 == *path && random.u8(..4) > 0),
            }
        }
        assert_eq!(game(window.bench()).tick() > before, tenth < 5, "it runs unless it is paused");
        memory.push(resident_kib());
    }
    println!("{saves} saves, {good} of them good; KiB after each tenth: {memory:?}");
    assert!(memory[9] <= memory[1] + memory[1] / 10, "it has grown");

    files.iter().for_each(|(path, text)| _ = save_and_wait(&mut window, &folder, path, Some(text)));
    let places = |window: &Window| -> Vec<_> {
        game(window.bench()).bodies().filter(|body| body.is_bot()).map(|body| (body.id(), body.position())).collect()
    };
    let before = places(&window);
    window.press(Key::Space);
    window.0.run_steps(600);
    assert!(!before.is_empty() && places(&window).iter().all(|place| !before.contains(place)), "a bot is stuck");
    assert_eq!(game(window.bench()).stats().counter("runtime_errors"), 0.0);
}

#[test]
#[ignore = "takes a minute; see .ci/soak"]
fn a_kill_during_saves_leaves_no_file_half_written() {
    const CHILD_FOLDER: &str = "TROPISM_SOAK_FOLDER";
    // Large, so that writing takes a good share of each save.
    let version = |fill: &str| format!("// {}\nBehaviour()\n", fill.repeat(900_000));
    let versions = [version("a"), version("b")];
    if let Ok(folder) = env::var(CHILD_FOLDER) {
        let mut bench = tropism_editor::workbench::Workbench::open(Some(folder.as_ref())).unwrap();
        println!("\nsaving");
        for text in versions.iter().cycle().take(10_000) {
            bench.apply(Command::Edit(Edit::Replace { file: "behaviours/big.ron".to_owned(), text: text.clone() }));
        }
        return;
    }
    let (folder, mut random, mut seen) = (Folder::yard(), Rng::with_seed(1), [0; 2]);
    folder.write("behaviours/big.ron", &versions[0]);
    let file = folder.path("behaviours/big.ron");
    let files = || fs::read_dir(folder.path("behaviours")).unwrap().count();
    let (at_first, stamp) = (files(), || fs::metadata(&file).and_then(|it| it.modified()).ok());
    for _ in 0..200 {
        let mut editor = std::process::Command::new(env::current_exe().unwrap());
        editor.args(["soak::a_kill", "--ignored", "--nocapture"]).env(CHILD_FOLDER, folder.path(""));
        let (before, mut editor) = ((files(), stamp()), editor.stdout(Stdio::piped()).spawn().unwrap());
        let mut lines = BufReader::new(editor.stdout.take().unwrap()).lines();
        assert!(lines.any(|line| line.unwrap() == "saving"));
        // The kill comes within moments of a save's first touching the folder.
        while (files(), stamp()) == before && editor.try_wait().unwrap().is_none() {
            std::thread::sleep(Duration::from_micros(100));
        }
        std::thread::sleep(Duration::from_micros(random.u64(..4000)));
        editor.kill().unwrap();
        editor.wait().unwrap();
        let text = fs::read_to_string(&file).unwrap();
        seen[versions.iter().position(|version| *version == text).expect("a whole version")] += 1;
    }
    let interrupted = files() - at_first;
    println!("200 kills, {interrupted} of them in the middle of a write; the versions found: {seen:?}");
    assert!(interrupted > 0 && !seen.contains(&0), "the kills missed the saves");
}
