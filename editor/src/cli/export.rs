//! `tropism export`

use std::path::{Path, PathBuf};

use clap::builder::{PathBufValueParser, TypedValueParser};
use tropism::{Behaviour, Problems, Severity};

use super::check::Findings;
use super::output::{self, Failure, counted};
use crate::documents::export::{Format, export, levels};

#[derive(clap::Args)]
pub struct Export {
    /// Behaviours, folders to search for them, or arenas, which stand for the behaviours that they run.
    /// An arena's `level` and `pieces` go beside the bundle, as NAME.level
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// The bundle to write, such as bots.tropism
    #[arg(short, long, value_name = "OUT", value_parser = PathBufValueParser::new().try_map(bundle))]
    output: PathBuf,
    /// Write this too. Its ending says what: the contract (.md), resolved JSON (.json), that JSON's schema
    /// (.schema.json), params (.csv), or constants (.rs, .h, .cs, .ts)
    #[arg(long, value_name = "FILE", value_parser = extra)]
    also: Vec<(PathBuf, Format)>,
}

fn bundle(path: PathBuf) -> Result<PathBuf, String> {
    match (Format::check_bundle_name(&path), Format::of_extra(&path)) {
        (Ok(()), _) => Ok(path),
        (Err(refusal), Some(_)) => Err(format!("{refusal}, and add `--also {}`", path.display())),
        (Err(refusal), None) => Err(format!("{refusal}; `--also` writes constants for a game's code")),
    }
}

fn extra(path: &str) -> Result<(PathBuf, Format), String> {
    let endings = || Format::EXTRAS.map(|(_, ending, _)| ending).join(", ");
    let format =
        Format::of_extra(Path::new(path)).ok_or_else(|| format!("its name must end in one of {}", endings()))?;
    Ok((path.into(), format))
}

impl Export {
    pub fn execute(self) -> Result<(), Failure> {
        let findings = Findings::of(&self.paths);
        let problems: Problems = findings.problems.into_iter().collect();
        output::warn(&problems);
        let errors = problems.iter().filter(|problem| problem.severity == Severity::Error).count();
        if errors > 0 {
            return Err(Failure::Message(format!(
                "nothing was exported, because of {}",
                counted(errors as u64, "error")
            )));
        }
        let mut behaviours = findings.behaviours.iter().map(by_full_path).collect::<Result<Vec<_>, _>>()?;
        // On Windows and macOS, `Fox.ron` and `fox.ron` are one file.
        let mut seen = std::collections::BTreeSet::new();
        behaviours.retain(|it| seen.insert((it.path().to_lowercase(), std::fs::canonicalize(it.path()).ok())));
        let files: Vec<_> = [(self.output, Format::Bundle)].into_iter().chain(self.also).collect();
        let levels = levels(&findings.arenas, &files);
        let bundle = export(&behaviours, &levels, &files).map_err(Failure::Message)?;
        for (arena, (kind, behaviour, param, value)) in
            findings.arenas.iter().flat_map(|it| it.overrides().map(move |one| (it, one)))
        {
            let (arena, behaviour) = (arena.name(), behaviour.name());
            output::say(format_args!(
                "warning: `{kind}` has {param} = {value} only in the arena `{arena}`, which a bundle does not hold; \
                 set it in a behaviour that extends `{behaviour}`, or in the game"
            ));
        }
        let written: Vec<_> = files
            .iter()
            .map(|it| &it.0)
            .chain(levels.iter().map(|it| &it.0))
            .map(|path| path.to_string_lossy())
            .collect();
        let count = counted(bundle.behaviours().count() as u64, "behaviour");
        output::print(format_args!("Exported {count} to {}", written.join(", ")))
    }
}

/// So that the bundle does not depend on how each path was spelt, or on the working directory.
fn by_full_path(behaviour: &Behaviour) -> Result<Behaviour, Problems> {
    Behaviour::load(std::path::absolute(behaviour.path()).unwrap_or_else(|_| behaviour.path().into()))
}
