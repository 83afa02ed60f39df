//! A bot that goes where it is sent, in an arena that has been cleared for it.

use std::collections::BTreeMap;

use glam::Vec2;
use serde::{Deserialize, Serialize};
use tropism::{Files, Value};
use tropism_sandbox::{Arena, PlayerInput, Poke, Sandbox};
use tropism_text::{did_you_mean, quoted, with_hint};

use crate::documents::syntax::{Key, Lineage, string_text};
use crate::lab::Refusal;
use crate::lab::trial::{MADE_UP, Overlay, recast};
use crate::platform::Crew;
use crate::session::{Spot, poke_on_record, start_recording};

const STATE: &str = "audit";
const GOAL: &str = "audit_goal";
/// One that stays within this many radii of a point for this long is stuck. In a crowd it is given twice the time.
const STUCK: (f32, f32) = (3.0, 4.0);
const MOST_SECONDS: f32 = 300.0;

/// Where each bot starts, and where it is sent.
pub(super) type Trip = Vec<[Vec2; 2]>;

/// A bot that did not arrive.
#[derive(Clone, Copy)]
pub(super) struct Mishap {
    pub at: Vec2,
    pub goal: Vec2,
    pub spot: Spot,
    /// Whether it ran out of time on the move.
    pub was_moving: bool,
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(into = "Origin", try_from = "Origin")]
pub(super) struct Walker {
    arena: Arena,
    pub kind: String,
    pub radius: f32,
    /// Where the arena starts one, or else its first body.
    pub home: Option<Vec2>,
    pub cleared: Sandbox,
    /// The shared terms that would lead it elsewhere.
    muted: Vec<String>,
}

/// What makes the same walker again, when a worker sends one to the window.
#[derive(Serialize, Deserialize)]
struct Origin {
    files: BTreeMap<String, String>,
    arena: String,
    kind: String,
}

impl From<Walker> for Origin {
    fn from(Walker { arena, kind, .. }: Walker) -> Self {
        let files = arena.all_sources().map(|(path, text)| (path.to_owned(), text.to_owned())).collect();
        Self { files, arena: arena.path().to_owned(), kind }
    }
}

impl TryFrom<Origin> for Walker {
    type Error = String;

    fn try_from(Origin { files, arena, kind }: Origin) -> Result<Self, String> {
        Ok(Self::new(&files, Arena::load(&files, &arena).map_err(Refusal::from)?, &kind)?)
    }
}

impl Walker {
    /// It has the kind's body, and its behaviour's motion, avoidance and terms that keep it off things.
    pub fn new(files: &dyn Files, arena: Arena, kind: &str) -> Result<Self, Refusal> {
        let Some(behaviour) = arena.bot_kinds().find(|it| it.name == kind).map(|it| it.behaviour.clone()) else {
            let hint = did_you_mean(kind, arena.bot_kinds().map(|it| it.name));
            return Err(with_hint(&format!("the arena has no kind of bot called {}", quoted(kind)), &hint).into());
        };
        let lineage = Lineage::of(behaviour.sources());
        let borrowed = ["motion", "avoidance"]
            .map(|it| lineage.as_ref().and_then(|own| from_a_state(own, it)).unwrap_or_default());
        let text = format!(
            "Behaviour(\n    format: 1,\n    extends: {},\n    doc: \"Goes where the audit sends it.\",\n    reads: {{ \"{GOAL}\": Vector }},\n    \
             states: {{ \"{STATE}\": (steering: {{ \"{STATE}\": Travel(target: \"self.{GOAL}\") }}{}) }},\n)\n",
            string_text(behaviour.path()),
            borrowed.concat(),
        );
        let path = format!("{} audit{MADE_UP}", behaviour.name());
        let files = Overlay(BTreeMap::from([(path.clone(), text)]), files);
        let cast = crate::lab::portable(&recast(&files, arena.clone(), &[(kind.to_owned(), path)])?);

        let mut cleared = Sandbox::new(&cast, cast.seed());
        let bodies = || cleared.bodies();
        let home = bodies().find(|it| it.kind() == kind).or(bodies().find(|it| it.is_bot() || it.is_player()));
        let home = home.map(|body| Vec2::from(body.position()));
        cleared.poke(&Poke::Clear).map_err(|error| error.to_string())?;
        // A door that comes and goes would leave marks that depend on the clock.
        for (piece, is_on) in Vec::from_iter(cleared.named_pieces().map(|it| (it.name.clone(), Some(it.is_on)))) {
            cleared.poke(&Poke::Switch { piece, is_on }).ok();
        }
        // Waiting for a route is not being stuck.
        cleared.world_mut().set_planning_budget(1 << 30).ok();
        let mut walker = Self { arena, kind: kind.to_owned(), radius: 0.0, home, cleared, muted: Vec::new() };
        let (sandbox, bots) = walker.set_out(&vec![[home.unwrap_or_default(); 2]]);
        let bot = bots.first().and_then(|&(id, _)| sandbox.body(id)).ok_or("it cannot be spawned".to_owned())?;
        let why = sandbox.world().explain(bot.id(), sandbox.dt()).map_err(|error| error.to_string())?;
        let keeps_off = |text: &str| ["Separate", "Avoid"].iter().any(|name| text.starts_with(name));
        let leading = why.steering.terms.into_iter().filter(|it| !it.is_danger && !keeps_off(&it.formula.text));
        walker.muted = leading.map(|term| term.formula.name).filter(|name| name != STATE).collect();
        walker.radius = Some(bot.radius()).filter(|&radius| radius > 0.0).unwrap_or(behaviour.body_radius());
        Ok(walker)
    }

    /// Gives each bot's id and goal.
    fn set_out(&self, trip: &Trip) -> (Sandbox, Vec<(u64, Vec2)>) {
        let (mut sandbox, mut bots) = (self.cleared.clone(), Vec::new());
        for &[from, goal] in trip {
            let spawned = sandbox.poke(&Poke::Spawn { kind: self.kind.clone(), at: from.into() });
            let Some(bot) = spawned.ok().and_then(|()| sandbox.bodies().map(|body| body.id()).max()) else { continue };
            sandbox.poke(&Poke::Attribute { body: bot, name: GOAL.to_owned(), value: Value::Vector(goal.into()) }).ok();
            sandbox.poke(&Poke::State { bot, name: Some(STATE.to_owned()) }).ok();
            self.muted.iter().for_each(|term| _ = sandbox.world_mut().set_muted(bot, term, true));
            bots.push((bot, goal));
        }
        (sandbox, bots)
    }

    /// `None` if all arrive, or if it is stopped.
    pub fn walk(&self, trip: &Trip, crew: &Crew) -> Option<Mishap> {
        let (mut sandbox, bots) = self.set_out(trip);
        self.follow(&mut sandbox, bots, crew)
    }

    /// It opens where the trip went wrong.
    pub fn record(&self, trip: &Trip) -> Vec<u8> {
        let (mut sandbox, bots) = self.set_out(trip);
        start_recording(&mut sandbox, Vec::new());
        let crew = Crew::new(Some(1));
        let note = self.walk(trip, &crew).and_then(|mishap| postcard::to_stdvec(&mishap.spot).ok());
        note.iter().for_each(|note| sandbox.world_mut().record_note(Spot::NOTE, note));
        self.follow(&mut sandbox, bots, &crew);
        sandbox.step(&PlayerInput::default());
        sandbox.world_mut().take_recording()
    }

    /// Those that arrive are taken away, so as not to stand in the way of the rest.
    fn follow(&self, sandbox: &mut Sandbox, bots: Vec<(u64, Vec2)>, crew: &Crew) -> Option<Mishap> {
        let (ticks, is_crowd) = (|seconds: f32| (seconds / sandbox.dt()) as u64, bots.len() > 1);
        let (patience, limit) = (ticks(STUCK.1 * if is_crowd { 2.0 } else { 1.0 }), ticks(MOST_SECONDS));
        let mut bots = Vec::from_iter(bots.into_iter().map(|(id, goal)| (id, goal, Vec2::INFINITY, 0)));
        while !bots.is_empty() && !crew.is_cancelled() {
            sandbox.step(&PlayerInput::default());
            let (tick, mut arrived) = (sandbox.tick(), Vec::new());
            bots.retain(|bot| sandbox.body(bot.0).is_some());
            for (id, goal, anchor, since) in &mut bots {
                let at = Vec2::from(sandbox.body(*id)?.position());
                if at.distance(*anchor) > STUCK.0 * self.radius {
                    (*anchor, *since) = (at, tick);
                }
                let is_in_sight = || {
                    sandbox.world().ground().is_clear(at.into(), (*goal).into(), 0.0, tropism::level::Blocks::WALKING)
                };
                if at.distance(*goal) < STUCK.0 * self.radius && is_in_sight() {
                    arrived.push(*id);
                } else if tick - *since > patience || tick > limit {
                    let spot = Spot { tick: tick - patience / 2, bot: Some(*id) };
                    return Some(Mishap { at, goal: *goal, spot, was_moving: tick - *since <= patience });
                }
            }
            bots.retain(|bot| !arrived.contains(&bot.0));
            arrived.into_iter().for_each(|body| poke_on_record(sandbox, Poke::Remove { body }));
        }
        None
    }
}

/// A setting that the behaviour has only in its states, from the first in which it moves, as text to add to a state.
fn from_a_state(lineage: &Lineage, setting: &str) -> Option<String> {
    let states = lineage.names(&Key::path(&["states"]));
    let mut written = states.iter().filter_map(|state| lineage.get(&Key::path(&["states", state, setting])));
    let first =
        written.find(|node| node.name() != "Still").filter(|_| lineage.get(&Key::path(&[setting])).is_none())?;
    Some(format!(", {setting}: {}", first.span.text()))
}
