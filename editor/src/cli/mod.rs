//! The `tropism` command. `docs/cli.md` is its manual.

mod arena_path;
mod check;
mod completions;
mod decide;
mod decision_line;
mod explain;
mod export;
mod fmt;
mod lab;
mod link;
mod new;
mod output;
mod replay;
mod run;
mod scene;
mod scene_level;
mod scene_reader;
mod set;

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::{Args, CommandFactory, Parser, Subcommand};
use tropism_text::{closest, quoted};

use crate::platform::Crew;
use crate::ui;
use output::Failure;
pub use scene_reader::parse_scenes;

/// Write a game bot as a text file, and watch why it does what it does.
///
/// With no subcommand, it opens the editor. The subcommands need no display.
#[derive(Parser)]
#[command(name = "tropism", version, override_usage = "tropism [OPTIONS] [PATH]\n       tropism <COMMAND>")]
#[command(after_help = "Exit codes: 0 success, 1 a problem in your files or a failed check, 2 a wrong call.")]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    editor: Editor,
    /// Step bots on this many threads, with the same results [default: 1, or every core for many runs]
    #[arg(long, global = true, value_name = "N")]
    #[arg(value_parser = clap::value_parser!(u16).range(1..=256))]
    threads: Option<u16>,
}

#[derive(Subcommand)]
enum Command {
    /// Write a small working project to start from
    New(new::New),
    /// Change params in a file, and leave the rest of it as it is
    Set(set::Set),
    /// Report the mistakes in behaviours, arenas and checks
    Check(check::Check),
    /// Lay behaviours, arenas and checks out tidily
    Fmt(fmt::Fmt),
    /// Put a bot in a scene, and print its decision with its reasons
    Decide(decide::Decide),
    /// Pack behaviours into one bundle for a game
    Export(export::Export),
    /// Run an arena without a window, and print its statistics
    Run(run::Run),
    /// Work every tick of a recording out again, and check that it is the same
    Replay(replay::Replay),
    /// Print one bot's reasons at one tick of a recording
    Explain(explain::Explain),
    /// Send saved behaviours to a running game, with no window
    Link(link::Link),
    /// Run behaviour checks
    Test(lab::Test),
    /// List every statistic of a run or a recording, and map where bots went and died
    Stats(lab::Stats),
    /// Measure outcomes over a range of one or two params, as CSV
    Sweep(lab::Sweep),
    /// Tell whether two versions of a behaviour differ by more than noise
    Compare(lab::Compare),
    /// Find out which behaviours beat which
    Tournament(lab::Tournament),
    /// Search params until a statistic meets a target
    Tune(lab::Tune),
    /// Find the smallest change of numbers that makes checks pass
    Fit(lab::Fit),
    /// Send a bot all over a level, and find where it sticks, cannot reach or jams
    Audit(lab::Audit),
    /// Serve a text editor, as a language server on standard input and output
    Lsp {
        /// Changes nothing; some editors always pass it
        #[arg(long)]
        stdio: bool,
    },
    /// Print a script that completes these commands in a shell
    Completions(completions::Completions),
}

#[derive(Args, Default, PartialEq)]
struct Editor {
    /// A folder, an arena, a behaviour or a recording to open [default: the samples]
    path: Option<PathBuf>,
    /// Save a picture of the window, then exit
    #[arg(long, value_name = "OUT.png")]
    screenshot: Option<PathBuf>,
    /// Run to this tick first, and pause there [default: 600 for a screenshot]
    #[arg(long, value_name = "N", value_parser = run::parse_ticks)]
    tick: Option<u64>,
    /// Start the arena with this seed, as `run --seed` does [default: the arena's]
    #[arg(long, value_name = "S")]
    seed: Option<u64>,
    /// Select the bot with this id
    #[arg(long, value_name = "ID")]
    select: Option<u64>,
    /// Listen for a running game, on a port or on IP:PORT if one is given
    #[arg(long, value_name = "ADDRESS", num_args = 0..=1, require_equals = true)]
    #[arg(default_missing_value = tropism_link::DEFAULT_ADDRESS, value_parser = crate::session::parse_address)]
    link: Option<std::net::SocketAddr>,
    /// Let a web page from this origin link, besides those on loopback
    #[arg(long, value_name = "ORIGIN", requires = "link")]
    allow_origin: Vec<String>,
    /// Plot a sweep: the CSV files of its shards, or a folder of them
    #[arg(long, value_name = "CSV", num_args = 1..)]
    sweep: Vec<PathBuf>,
}

/// Does what the program's arguments ask.
pub fn main() -> ExitCode {
    parse().and_then(execute).map_or_else(Failure::report, |()| ExitCode::SUCCESS)
}

fn parse() -> Result<Cli, Failure> {
    // A misspelt subcommand is taken for a path, and clap would blame whatever follows it.
    let lenient = Cli::command().ignore_errors(true).try_get_matches().ok();
    match lenient.and_then(|matches| mistaken_subcommand(matches.get_one::<PathBuf>("path")?)) {
        Some(mistake) => Err(mistake),
        None => Ok(Cli::parse()),
    }
}

fn execute(Cli { command, editor, threads }: Cli) -> Result<(), Failure> {
    if command.is_some() && editor != Editor::default() {
        let message = "a subcommand cannot follow a path or a flag that is the editor's, such as `--screenshot`";
        return Err(Failure::WrongCall(message.to_owned()));
    }
    let (crew, threads) = (Crew::new(threads.map(usize::from)), threads.unwrap_or(1));
    // Everything steps on rayon's global pool, in which this thread counts as one.
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads.into()).use_current_thread().build_global();
    pool.map_err(|error| Failure::Message(format!("cannot start {threads} threads: {error}")))?;
    let Editor { path, screenshot, tick, seed, select, link, allow_origin, sweep } = editor;
    let link = link.map(|address| crate::session::Listening { address, origins: allow_origin, home: ui::home() });
    match command {
        Some(Command::New(new)) => new.execute(),
        Some(Command::Set(set)) => set.execute(),
        Some(Command::Check(check)) => check.execute(),
        Some(Command::Fmt(fmt)) => fmt.execute(),
        Some(Command::Decide(decide)) => decide.execute(),
        Some(Command::Export(export)) => export.execute(),
        Some(Command::Run(run)) => run.execute(),
        Some(Command::Replay(replay)) => replay.execute(),
        Some(Command::Explain(explain)) => explain.execute(),
        Some(Command::Link(link)) => link.execute(),
        Some(Command::Test(test)) => test.execute(&crew),
        Some(Command::Stats(stats)) => stats.execute(),
        Some(Command::Sweep(sweep)) => sweep.execute(&crew),
        Some(Command::Compare(compare)) => compare.execute(&crew),
        Some(Command::Tournament(tournament)) => tournament.execute(&crew),
        Some(Command::Tune(tune)) => tune.execute(&crew),
        Some(Command::Fit(fit)) => fit.execute(&crew),
        Some(Command::Audit(audit)) => audit.execute(&crew),
        Some(Command::Lsp { .. }) => {
            crate::lsp::serve(ui::home()).map_err(Failure::Output)?.then_some(()).ok_or(Failure::Reported)
        }
        Some(Command::Completions(completions)) => completions.execute(Cli::command()),
        None => ui::open(ui::Launch { path, screenshot, tick, seed, select, link, sweep }).map_err(Failure::Message),
    }
}

/// A bare word that names no file was probably meant as a subcommand.
fn mistaken_subcommand(path: &Path) -> Option<Failure> {
    let word = path.to_str().filter(|word| !word.contains(['.', '/', '\\']) && !path.exists())?;
    let cli = Cli::command();
    let hint = match closest(word, cli.get_subcommands().map(clap::Command::get_name)) {
        Some(meant) => format!("did you mean `tropism {meant}`?"),
        None => "`tropism --help` lists the subcommands".to_owned(),
    };
    Some(Failure::WrongCall(format!("there is no subcommand, file or folder called {}; {hint}", quoted(word))))
}
