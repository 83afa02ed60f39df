//! `tropism stats`

use std::path::PathBuf;

use serde_json::json;
use tropism_text::{did_you_mean, quoted};

use super::picture::Picture;
use super::{Match, check_output, columns};
use crate::cli::output::{self, Failure};
use crate::lab::{Survey, rounded};
use crate::platform::saving::Kind;
use crate::session::is_recording;

const DEATH: [u8; 3] = [255; 3];

#[derive(clap::Args)]
pub struct Stats {
    /// An arena to run, or a recording
    file: PathBuf,
    /// The seed of all randomness [default: the arena's]
    #[arg(long, value_name = "S")]
    seed: Option<u64>,
    #[command(flatten)]
    each: Match,
    /// Draw where bots spent their time, with a cross for each death
    #[arg(long, value_name = "OUT.png")]
    map: Option<PathBuf>,
    /// Map only this behaviour
    #[arg(long, value_name = "BEHAVIOUR", requires = "map")]
    of: Option<String>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

impl Stats {
    pub fn execute(self) -> Result<(), Failure> {
        self.map.as_deref().map_or(Ok(()), |path| check_output(path, Kind::Png))?;
        let survey = if is_recording(&self.file) {
            let Match { cast, settings, ticks, measures, .. } = &self.each;
            if self.seed.or(*ticks).is_some() || !cast.is_empty() || !settings.is_empty() {
                return Err(Failure::WrongCall(
                    "a recording takes no `--seed`, `--ticks`, `--use` or `--set`".to_owned(),
                ));
            }
            let (survey, warning) = Survey::of_recording(&self.file, measures).map_err(Failure::Message)?;
            warning.into_iter().for_each(|warning| output::say(format_args!("warning: {warning}")));
            survey
        } else {
            let trial = self.each.trial(&self.file)?;
            Survey::of_trial(&trial, self.seed.unwrap_or(trial.arena.seed())).map_err(Failure::Message)?
        };
        if let Some(name) = self.of.as_ref().filter(|&name| !survey.footprints.contains_key(name)) {
            let hint = did_you_mean(name, survey.footprints.keys().map(String::as_str));
            return Err(Failure::WrongCall(format!("no bot ran a behaviour called {}; {hint}", quoted(name))));
        }
        if let Some(path) = &self.map {
            draw(&survey, self.of.as_deref()).save(path)?;
        }
        let statistics = survey.statistics().into_iter();
        if self.json {
            let statistics: serde_json::Map<_, _> = statistics.map(|(name, value)| (name, json!(value))).collect();
            return output::print_json(&json!({ "seconds": survey.stats.seconds, "statistics": statistics }));
        }
        output::print(columns(
            &statistics.map(|(name, value)| vec![name, value.map_or("-".to_owned(), rounded)]).collect::<Vec<_>>(),
        ))
    }
}

fn draw(survey: &Survey, behaviour: Option<&str>) -> Picture {
    let map = survey.map(behaviour);
    let shades = map.shades();
    let mut picture =
        Picture::new(survey.grid, |cell| colorous::VIRIDIS.eval_continuous(shades[cell].into()).as_array());
    picture.walls(&survey.walls);
    map.deaths.into_iter().for_each(|death| picture.cross(death, 4, DEATH));
    picture
}
