//! The `tropism` command. `docs/cli.md` is its manual.

mod check;
mod decide;
mod decision_line;
mod output;
mod run;
mod scene;
mod scene_reader;

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::{Args, CommandFactory, Parser, Subcommand};
use tropism_text::{closest, quoted};

use crate::ui;
use output::Failure;

/// Write a game bot as a text file, and watch why it does what it does.
///
/// With no subcommand, it opens the editor. The subcommands need no display.
#[derive(Parser)]
#[command(name = "tropism", version, args_conflicts_with_subcommands = true)]
#[command(after_help = "Exit codes: 0 success, 1 a problem in your files, 2 a wrong call.")]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    editor: Editor,
}

#[derive(Subcommand)]
enum Command {
    /// Report the mistakes in behaviours and arenas
    Check(check::Check),
    /// Put a bot in a scene, and print its decision with its reasons
    Decide(decide::Decide),
    /// Run an arena without a window, and print its statistics
    Run(run::Run),
}

#[derive(Args)]
struct Editor {
    /// A folder, an arena or a behaviour to open [default: the samples]
    path: Option<PathBuf>,
    /// Save a picture of the window, then exit
    #[arg(long, value_name = "OUT.png")]
    screenshot: Option<PathBuf>,
    /// Run to this tick first, and pause there [default: 600 for a screenshot]
    #[arg(long, value_name = "N")]
    tick: Option<u64>,
    /// Select the bot with this id
    #[arg(long, value_name = "ID")]
    select: Option<u64>,
    #[command(flatten)]
    threads: Threads,
}

#[derive(Args)]
struct Threads {
    /// Step bots on this many threads. The results are the same for any number
    #[arg(long = "threads", value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u16).range(1..=256))]
    count: u16,
}

impl Threads {
    /// Sizes rayon's global pool, of which this thread is one. Returns whether it has others.
    fn start(&self) -> Result<bool, Failure> {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(self.count.into()).use_current_thread().build_global();
        pool.map_err(|error| Failure::Message(format!("cannot start {} threads: {error}", self.count)))?;
        Ok(self.count > 1)
    }
}

/// Does what the program's arguments ask.
pub fn main() -> ExitCode {
    let outcome = match Cli::try_parse() {
        Ok(Cli { command: Some(Command::Check(check)), .. }) => check.execute(),
        Ok(Cli { command: Some(Command::Decide(decide)), .. }) => decide.execute(),
        Ok(Cli { command: Some(Command::Run(run)), .. }) => run.execute(),
        Ok(Cli { command: None, editor }) => editor.open(),
        Err(error) => {
            // The first word was taken for a path, so clap blames whatever follows it.
            let editor = Cli::command().ignore_errors(true).try_get_matches().ok().filter(|_| error.use_stderr());
            let mistake = editor.and_then(|editor| mistaken_subcommand(editor.get_one::<PathBuf>("path")?));
            Err(mistake.unwrap_or_else(|| error.exit()))
        }
    };
    outcome.map_or_else(Failure::report, |()| ExitCode::SUCCESS)
}

impl Editor {
    fn open(self) -> Result<(), Failure> {
        let Self { path, screenshot, tick, select, threads } = self;
        if let Some(mistake) = path.as_deref().and_then(mistaken_subcommand) {
            return Err(mistake);
        }
        threads.start()?;
        ui::open(ui::Launch { path, screenshot, tick, select }).map_err(Failure::Message)
    }
}

/// A bare word that names no file was probably meant as a subcommand.
fn mistaken_subcommand(path: &Path) -> Option<Failure> {
    let word = path.to_str().filter(|word| !word.contains(['.', '/', '\\']) && !path.exists())?;
    let cli = Cli::command();
    let hint = match closest(word, cli.get_subcommands().map(clap::Command::get_name)) {
        Some(meant) if meant == word => format!("put {} before its options", quoted(meant)),
        Some(meant) => format!("did you mean `tropism {meant}`?"),
        None => "`tropism --help` lists the subcommands".to_owned(),
    };
    Some(Failure::WrongCall(format!("there is no subcommand, file or folder called {}; {hint}", quoted(word))))
}
