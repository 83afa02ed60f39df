//! `tropism replay`

use std::path::{Path, PathBuf};

use serde_json::json;
use tropism::SEMANTICS_VERSION;
use tropism::record::Recording;

use super::output::{self, Failure, counted};
use crate::session::read_recording;

#[derive(clap::Args)]
pub struct Replay {
    /// The recording
    file: PathBuf,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

/// Reads as much as is whole, and warns of the rest.
pub fn open(path: &Path) -> Result<Recording, Failure> {
    let (recording, warning) = read_recording(path).map_err(Failure::Message)?;
    warning.into_iter().for_each(|warning| output::say(format_args!("warning: {warning}")));
    Ok(recording)
}

impl Replay {
    pub fn execute(self) -> Result<(), Failure> {
        let (recording, name) = (open(&self.file)?, self.file.display());
        let first = recording.ticks().start;
        let mut player = recording.play_from(first).map_err(|error| Failure::Message(format!("{name}: {error}")))?;
        player.use_threads();
        let (mut ticks, mut differing, mut damage) = (0, Vec::new(), recording.damage().map(str::to_owned));
        loop {
            match player.step(&recording) {
                Ok(Some(played)) => differing.extend((!played.matches).then_some(played.tick)),
                Ok(None) => break,
                Err(error) => {
                    output::say(format_args!("warning: {name} is damaged: {error}"));
                    damage = Some(error.to_string());
                    break;
                }
            }
            ticks += 1;
        }

        let hash = player.hash().to_string();
        let gaps: Vec<[u64; 2]> = recording.spans().windows(2).map(|pair| [pair[0].end, pair[1].start]).collect();
        if self.json {
            output::print_json(&json!({
                "ticks": ticks, "hash": hash, "first_tick": first, "gaps": gaps, "differing": differing, "damage": damage,
            }))?;
        } else {
            let start = if first > 0 { format!(" from tick {first}") } else { String::new() };
            let gaps =
                if gaps.is_empty() { String::new() } else { format!(" with {}", counted(gaps.len() as u64, "gap")) };
            let verdict = if differing.is_empty() { "; every tick is as it was recorded" } else { "" };
            output::print(format_args!("{name}: {}{start}{gaps}, hash {hash}{verdict}", counted(ticks, "tick")))?;
        }
        if let Some(first) = differing.first() {
            let (count, made_by) = (counted(differing.len() as u64, "tick"), recording.semantics_version());
            return Err(Failure::Message(format!(
                "the bots decide otherwise than was recorded at {count}, first at tick {first} \
                 (it has semantics version {made_by}, and this release has {SEMANTICS_VERSION})"
            )));
        }
        damage.map_or(Ok(()), |_| Err(Failure::Reported))
    }
}
