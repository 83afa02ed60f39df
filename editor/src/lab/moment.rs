//! Turning the moment at the playhead into a check.

use std::ops::{ControlFlow, Range};
use std::path::Path;
use std::time::Duration;

use tropism::trace::Explanation;
use tropism::{Files, Query};
use tropism_sandbox::{PlayerInput, Scene};
use tropism_text::with_hint;
use web_time::Instant;

use super::bots::{Bots, Who};
use super::paths::relative;
use crate::documents::syntax::{point_text, string_text};
use crate::documents::{Documents, FileKind};
use crate::platform::disk;
use crate::platform::saving;
use crate::platform::saving::Kind;
use crate::session::{RECORDING_EXTENSION, Session, Timeline, start_recording};

/// How long the bot is given. It is more than the usual time between decisions.
const SECONDS: f32 = 1.5;
const LOOK_BACK_SECONDS: u64 = 30;
/// For a decision that is made again from just before it.
const AT_ONCE: f32 = 0.1;

/// What a person says that the selected bot should do.
#[derive(Clone, Debug, PartialEq)]
pub enum Wish {
    State(String),
    Action(String),
    /// That sense should hold that body.
    Target(String, u64),
    Toward([f32; 2]),
    Formula(String),
    /// What it does is right.
    AsItIs,
}

impl Wish {
    /// What follows "should", and the formula for it.
    fn spelled(&self, why: &Explanation, scene: Bots<'_>) -> (String, String) {
        let heads = |way: String| format!("self.speed > 0 and dot(self.heading, {way}) > 0.9");
        let rounded = |point: [f32; 2], scale: f32| point_text(point.map(|it| (it * scale).round() / scale));
        match (self, why.innermost().and_then(|level| level.state())) {
            (Self::State(state), _) => (state.clone(), format!("state == '{state}'")),
            (Self::Action(action), _) => (format!("fire {action}"), format!("since({action}) < 0.1")),
            (Self::Target(sense, id), _) => {
                (format!("take {} #{id} as {sense}", scene.name_of(*id)), format!("{sense} == meant"))
            }
            (Self::Toward(point), _) => {
                let point = rounded(*point, 10.0);
                (format!("head for {point}"), heads(format!("direction(self, {point})")))
            }
            (Self::Formula(formula), _) => (format!("have {formula}"), formula.clone()),
            (Self::AsItIs, Some(state)) => {
                (format!("still choose {}", state.name), format!("state == '{}'", state.name))
            }
            (Self::AsItIs, None) if why.velocity == [0.0; 2] => {
                ("still stand".to_owned(), "self.speed == 0".to_owned())
            }
            (Self::AsItIs, None) => ("still go this way".to_owned(), heads(rounded(why.heading, 100.0))),
        }
    }
}

/// Returns the check's path.
pub(super) fn write(session: &Session, documents: &Documents, wish: &Wish) -> Result<String, String> {
    let (timeline, bot) = session.timeline().zip(session.focus.id()).ok_or("select a bot first")?;
    let scene = Bots::of(timeline.scene());
    let behaviours = scene.behaviours_of(&Who::Bot(bot)).map_err(|_| "select a bot that is here")?;
    let why = session.explain(bot).ok_or("select a bot that is here")?;
    let (name, formula) = &wish.spelled(&why, scene);
    if !matches!(wish, Wish::Target(..)) {
        (scene.try_out(&mut Query::new(formula), &behaviours))
            .map_err(|problem| with_hint(&problem.message, problem.hint.as_deref().unwrap_or_default()))?;
    }
    let arena = timeline.scene().arena();
    let checked = if timeline.is_of_game() { behaviours.first().copied().unwrap_or_default() } else { arena.path() };
    let root = documents
        .project()
        .root()
        .filter(|_| documents.project().locate(checked).is_some_and(|file| disk::is_file(&file)));
    let root = root.ok_or_else(|| format!("{checked} is not a file in a project folder"))?;

    // A check plays on with no one to poke it, so it must start after the last poke.
    let (who, earliest) = (scene.name_of(bot), timeline.last_poked().unwrap_or(timeline.ticks().start));
    let (start, seconds) = match wish {
        Wish::AsItIs => {
            let decided =
                why.decisions().filter(|it| !it.is_track && it.current.is_some()).filter_map(|it| it.decided_at);
            (decided.max().filter(|&tick| tick >= earliest).unwrap_or(timeline.tick()), AT_ONCE.max(2.0 * scene.dt))
        }
        Wish::Target(..) => (timeline.tick(), SECONDS),
        _ => (just_before(timeline, bot, formula, earliest), SECONDS),
    };
    let id_text = |id: u64| if id < 1 << 53 { id.to_string() } else { format!("\"#{id}\"") };
    let things = match wish {
        Wish::Target(_, id) => format!("    things: {{ \"meant\": {} }},\n", id_text(*id)),
        _ => String::new(),
    };
    let stem = unused_stem(documents, root, &format!("{who} {name}"));
    let (path, recording) = (format!("{stem}.ron"), format!("{stem}.{RECORDING_EXTENSION}"));
    let text = format!(
        "Check(\n    format: 1,\n    doc: {doc},\n    moment: {moment},\n    tick: {tick},\n    {setting}: {checked},\n{things}    \
             seconds: {seconds},\n    expect: {{\n        {name}: Within(seconds: {seconds}, who: {id}, that: {formula}),\n    }},\n)\n",
        doc = string_text(&format!("Here, {who} #{bot} should {name}.")),
        moment = string_text(&relative(&path, &recording)),
        tick = start,
        setting = if timeline.is_of_game() { "behaviours" } else { "arena" },
        checked = string_text(&relative(&path, checked)),
        name = string_text(name),
        id = id_text(bot),
        formula = string_text(formula),
    );
    let bytes = moment_of(timeline, start)?;
    let files =
        [(root.join(&recording), Kind::Recording, &bytes[..]), (root.join(&path), Kind::Source, text.as_bytes())];
    saving::replace_all(files.iter().map(|(path, kind, bytes)| (path.as_path(), *kind, *bytes)))
        .map_err(|(_, error)| format!("cannot write {path}: {error}"))?;
    Ok(path)
}

/// Beside the project's other checks, or else in `checks`.
fn unused_stem(documents: &Documents, root: &Path, words: &str) -> String {
    let neighbour = documents.library().files(FileKind::Check).find_map(|(path, _)| path.rsplit_once('/'));
    let name: String = words.chars().take(48).map(|c| if c.is_alphanumeric() { c } else { ' ' }).collect();
    let name = name.split_whitespace().collect::<Vec<_>>().join("_");
    let stem = format!("{}/{name}", neighbour.map_or("checks", |(folder, _)| folder));
    let is_free = |stem: &String| {
        let [check, recording] = ["ron", RECORDING_EXTENSION].map(|extension| format!("{stem}.{extension}"));
        documents.project().read(&check).is_err()
            && !disk::is_taken(&root.join(check))
            && !disk::is_taken(&root.join(recording))
    };
    (1..)
        .map(|count| if count == 1 { stem.clone() } else { format!("{stem}_{count}") })
        .find(is_free)
        .unwrap_or_default()
}

/// The last tick up to the playhead at which the formula is false. A check that began with the
/// bot already doing what is asked could not fail.
fn just_before(timeline: &Timeline, bot: u64, formula: &str, earliest: u64) -> u64 {
    let (mut query, now) = (Query::new(formula), timeline.tick());
    let mut is_false = |it: &Scene| query.evaluate(it.world(), bot, it.dt()).is_ok_and(|value| !value.is_true());
    let (second, born) =
        ((1.0 / timeline.scene().dt()).ceil() as u64, timeline.life(bot).map_or(now, |it| it.ticks().start));
    let earliest = now.saturating_sub(LOOK_BACK_SECONDS * second).max(born).max(earliest);
    let walk = |ticks: Range<u64>, look: &mut dyn FnMut(&Scene)| {
        let (mut scan, mut look) = (timeline.scan(ticks), |it: &Scene| {
            look(it);
            ControlFlow::Continue(())
        });
        while !scan.advance(timeline, Instant::now() + Duration::from_secs(1), &mut look) {}
    };
    let (mut found, mut end) = (is_false(timeline.scene()).then_some(now), now);
    while found.is_none() && end > earliest {
        let start = end.saturating_sub(second).max(earliest);
        walk(start..end, &mut |it| found = is_false(it).then_some(it.world().tick()).or(found));
        end = start;
    }
    found.unwrap_or(now)
}

/// The sandbox can play on from one tick. Another game must bring what happened next.
fn moment_of(timeline: &Timeline, tick: u64) -> Result<Vec<u8>, String> {
    if timeline.is_of_game() {
        if tick >= timeline.ticks().end {
            return Err("the recording ends here, so go back a little".to_owned());
        }
        let ticks = (2.0 * SECONDS / timeline.scene().dt()).ceil() as u64;
        return timeline.export(tick..tick + ticks)?.advance(Instant::now() + Duration::from_secs(1));
    }
    let mut sandbox = timeline.sandbox_at(tick)?;
    start_recording(&mut sandbox, Vec::new());
    sandbox.step(&PlayerInput::default());
    Ok(sandbox.world_mut().take_recording())
}
