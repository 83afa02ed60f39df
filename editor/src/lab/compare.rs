//! Two behaviours in the same seat, or two presets, on the same seeds.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use tropism::{Behaviour, Files};
use tropism_sandbox::BotKind;
use tropism_text::{closest, quoted, quoted_list};

use super::estimate::{beyond_noise, chance_of_noise};
use super::statistics::Values;
use super::trial::Overlay;
use super::{Estimate, Recipe, Refusal, Trial};
use crate::documents::file_name;
use crate::documents::syntax::string_text;
use crate::platform::Crew;

/// What each version is called in its turn, so that their statistics line up.
const SUBJECT: &str = "tested";

pub struct Comparison {
    trials: [Trial; 2],
    /// The kinds that run each version.
    pub seat: Vec<String>,
    /// What a person may call the behaviour under test, in place of [`SUBJECT`].
    aliases: Vec<String>,
    statistics: Vec<String>,
    seeds: u64,
}

/// How one statistic changes from the first version to the second.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Contrast {
    pub statistic: String,
    pub before: f64,
    pub after: f64,
    pub change: Estimate,
    pub finding: Finding,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Finding {
    Higher,
    Lower,
    /// These seeds cannot tell it from luck.
    Noise,
    /// On every seed.
    Same,
}

impl Finding {
    pub fn words(self) -> &'static str {
        match self {
            Self::Higher => "higher",
            Self::Lower => "lower",
            Self::Noise => "only noise",
            Self::Same => "the same",
        }
    }
}

impl Contrast {
    /// Why some of these are only noise though their intervals leave out zero, if any are.
    pub fn caveat(contrasts: &[Self]) -> Option<String> {
        let is_doubtful =
            |it: &&Self| it.finding == Finding::Noise && it.change.interval.is_some() && !it.change.admits(0.0);
        let doubtful: Vec<&str> = contrasts.iter().filter(is_doubtful).map(|it| it.statistic.as_str()).collect();
        let cause = match contrasts.iter().filter(|it| it.finding != Finding::Same).count() {
            1 => "so few seeds can all agree by luck".to_owned(),
            count => format!("among {count} statistics that vary, luck alone does that too often"),
        };
        let names = quoted_list(doubtful.iter().copied());
        (!doubtful.is_empty())
            .then(|| format!("The interval leaves out zero for {names}, but {cause}. More seeds would settle it."))
    }
}

impl Comparison {
    /// With no `seat`, it is whichever kinds run one of the versions now.
    pub fn new(
        files: &dyn Files,
        recipe: &Recipe,
        versions: [&str; 2],
        seat: &[String],
        seeds: u64,
    ) -> Result<Self, Refusal> {
        let versions = [Behaviour::load_from(files, versions[0])?, Behaviour::load_from(files, versions[1])?];
        let usual = Trial::load(files, &Recipe { measures: Vec::new(), settings: Vec::new(), ..recipe.clone() })?;
        let seat = if seat.is_empty() { seat_of(&usual, &versions)? } else { seat.to_vec() };
        let trial = |version: &Behaviour| {
            let path = format!("({}).{SUBJECT}/{SUBJECT}.ron", version.name());
            let parent = super::paths::relative(&path, version.path());
            let text = format!("Behaviour(format: 1, extends: {})", string_text(&parent));
            // A kind that is `like` one in the seat keeps what it ran.
            let others = usual.arena.bot_kinds().map(|kind| (kind.name.to_owned(), kind.behaviour.path().to_owned()));
            let cast = others.chain(seat.iter().map(|kind| (kind.clone(), path.clone()))).collect();
            Trial::load(&Overlay(BTreeMap::from([(path, text)]), files), &Recipe { cast, ..recipe.clone() })
        };
        let trials = [trial(&versions[0])?, trial(&versions[1])?];
        // Each statistic that is looked at makes a difference harder to tell from luck.
        let is_of_interest = |name: &&String| {
            let is_own = name.strip_prefix(SUBJECT).is_some_and(|rest| rest.starts_with('.'));
            (is_own && !name.ends_with(".spawns") || !name.contains('.')) && trials[1].names.contains(name)
        };
        let statistics = trials[0].names.iter().filter(is_of_interest).cloned().collect();
        let seated = usual.arena.bot_kinds().filter(|kind| seat.iter().any(|name| name == kind.name));
        let aliases =
            seated.flat_map(|kind| [kind.name, kind.behaviour.name()]).chain(versions.iter().map(Behaviour::name));
        let aliases = aliases.map(str::to_owned).collect();
        Ok(Self { trials, seat, aliases, statistics, seeds })
    }

    /// Looks at every statistic.
    pub fn of_presets(files: &dyn Files, recipe: &Recipe, presets: [&str; 2], seeds: u64) -> Result<Self, Refusal> {
        let trial = |preset: &str| Trial::load(files, &Recipe { preset: Some(preset.to_owned()), ..recipe.clone() });
        let trials = [trial(presets[0])?, trial(presets[1])?];
        let statistics = trials[0].names.iter().filter(|name| !name.contains(".state.")).cloned().collect();
        Ok(Self { trials, seat: Vec::new(), aliases: Vec::new(), statistics, seeds })
    }

    /// Looks at these statistics and no others.
    pub fn narrow_to(&mut self, statistics: &[String]) -> Result<(), String> {
        for trial in &self.trials {
            statistics.iter().try_for_each(|name| {
                trial.statistic(name).map(drop).map_err(|error| self.redirect(name, trial).unwrap_or(error))
            })?;
        }
        self.statistics = statistics.to_vec();
        Ok(())
    }

    /// The error for a statistic of the behaviour under test that is asked for by its usual name.
    fn redirect(&self, name: &str, trial: &Trial) -> Option<String> {
        let (_, rest) = name.split_once('.').filter(|(owner, _)| self.aliases.iter().any(|alias| alias == owner))?;
        let own = trial.names.iter().filter_map(|known| known.strip_prefix(SUBJECT)?.strip_prefix('.'));
        let hint = closest(rest, own).map_or(String::new(), |meant| format!("; did you mean `{SUBJECT}.{meant}`?"));
        Some(format!("there is no statistic called {}, since both versions go by `{SUBJECT}` here{hint}", quoted(name)))
    }

    pub fn run(&self, crew: &Crew) -> Result<Vec<Contrast>, String> {
        crew.expect(2 * self.seeds as usize);
        let [first, second] = &self.trials;
        let (befores, afters) =
            (first.play_all(1..=self.seeds, &[], crew)?, second.play_all(1..=self.seeds, &[], crew)?);
        let (mut contrasts, mut chances) = (Vec::new(), Vec::new());
        for statistic in &self.statistics {
            let columns = (first.statistic(statistic)?, second.statistic(statistic)?);
            let pair = |(before, after): (&Values, &Values)| before[columns.0].zip(after[columns.1]);
            let pairs: Vec<(f64, f64)> = befores.iter().zip(&afters).filter_map(pair).collect();
            let changes: Vec<f64> = pairs.iter().map(|(before, after)| after - before).collect();
            let Some(change) = Estimate::of(&changes) else { continue };
            let before = pairs.iter().map(|pair| pair.0).sum::<f64>() / pairs.len() as f64;
            let after = pairs.iter().map(|pair| pair.1).sum::<f64>() / pairs.len() as f64;
            let finding = if changes.iter().all(|&change| change == 0.0) { Finding::Same } else { Finding::Noise };
            chances.extend((finding == Finding::Noise).then(|| chance_of_noise(&changes)));
            contrasts.push(Contrast { statistic: statistic.clone(), before, after, change, finding });
        }
        let differing = contrasts.iter_mut().filter(|contrast| contrast.finding == Finding::Noise);
        for (contrast, _) in differing.zip(beyond_noise(&chances)).filter(|(_, is_real)| *is_real) {
            contrast.finding = if contrast.change.mean > 0.0 { Finding::Higher } else { Finding::Lower };
        }
        Ok(contrasts)
    }
}

/// The kinds that run either version, or a file of its name. If they play each other, one team's.
fn seat_of(trial: &Trial, versions: &[Behaviour; 2]) -> Result<Vec<String>, String> {
    let runs = |kind: &BotKind<'_>, version: &Behaviour| file_name(kind.behaviour.path()) == file_name(version.path());
    for version in versions {
        let kinds: Vec<_> = trial.arena.bot_kinds().filter(|kind| runs(kind, version)).collect();
        if let Some(team) = kinds.last().map(|kind| kind.team) {
            return Ok(kinds.iter().filter(|kind| kind.team == team).map(|kind| kind.name.to_owned()).collect());
        }
    }
    let [first, second] = versions.each_ref().map(|version| quoted(version.name()));
    Err(format!("no kind in this arena runs {first} or {second}, so say which kind should"))
}
