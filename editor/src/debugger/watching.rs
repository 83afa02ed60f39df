//! The debugger over a session: stopping the game, and searching its past between frames.

use std::ops::ControlFlow;

use tropism_sandbox::Scene;
use web_time::Instant;

use super::{Breakpoint, Faults, Inquiry, Question, Sighting, Trigger};
use crate::documents::{Tone, file_stem};
use crate::session::{Marker, MarkerKind, Scan, Session, StepWatcher, Timeline};

#[derive(Clone, Debug, PartialEq)]
pub enum DebugCommand {
    /// Pauses and asks "why not?" of the selected bot, or drops the question.
    Ask(Option<Question>),
    /// For one bot, or with `None` for all.
    AddBreakpoint {
        trigger: Trigger,
        bot: Option<u64>,
    },
    RemoveBreakpoint(usize),
    ToggleBreakpoint(usize),
    /// Finds every hit of this breakpoint in what has been recorded.
    SearchPast(usize),
}

struct Watch {
    breakpoint: Breakpoint,
    /// A copy of the breakpoint, on its way through the past.
    search: Option<(Breakpoint, Scan)>,
    /// Where it last stopped the game. Playing on takes that step again, and must get past it.
    stopped_at: Option<u64>,
}

#[derive(Default)]
pub struct Debugger {
    /// With the bot that it was asked of.
    question: Option<(u64, Question)>,
    inquiry: Option<Inquiry>,
    watches: Vec<Watch>,
    faults: Faults,
    /// Goes over ticks that were recorded without being played, as in a what-if or an opened file.
    fault_search: Option<Scan>,
    /// The session's revision when the inquiry was opened.
    revision: u64,
    edition: Option<u64>,
    /// How often the game has stopped on a breakpoint.
    stops: u64,
    /// Whether a person has taken over the player at some time in this run.
    has_been_played: bool,
}

impl Debugger {
    pub fn question(&self) -> Option<&Question> {
        self.question.as_ref().map(|(_, question)| question)
    }

    /// The answer to [`Debugger::question`] at the playhead.
    pub fn inquiry(&self) -> Option<&Inquiry> {
        self.inquiry.as_ref()
    }

    pub fn breakpoints(&self) -> impl Iterator<Item = &Breakpoint> {
        self.watches.iter().map(|watch| &watch.breakpoint)
    }

    /// The index of the breakpoint on which the game has just stopped.
    pub fn stopped_by(&self) -> Option<usize> {
        self.watches.iter().position(|watch| watch.stopped_at.is_some())
    }

    /// Rises each time that a breakpoint stops the game.
    pub fn stops(&self) -> u64 {
        self.stops
    }

    /// From 0 to 1, while the breakpoint at this index is searching the past.
    pub fn search_progress(&self, index: usize) -> Option<f32> {
        self.watches.get(index)?.search.as_ref().map(|(_, scan)| scan.progress())
    }

    pub fn faults(&self) -> &Faults {
        &self.faults
    }

    pub fn fault_search_progress(&self) -> Option<f32> {
        self.fault_search.as_ref().map(Scan::progress)
    }

    pub fn markers(&self) -> impl Iterator<Item = Marker> {
        let marker =
            |seen: &Sighting, kind, label| Marker { ticks: seen.tick..seen.tick + 1, bot: Some(seen.bot), kind, label };
        let faults = self.faults.found().iter().flat_map(move |fault| {
            let label =
                format!("{} in {}: {}", fault.kind.title(), file_stem(&fault.behaviour), fault.terms.join(", "));
            fault.sightings.iter().map(move |seen| marker(seen, MarkerKind::Fault, label.clone()))
        });
        faults.chain(self.breakpoints().flat_map(move |breakpoint| {
            breakpoint.hits().iter().map(move |hit| marker(hit, MarkerKind::Breakpoint, hit_text(breakpoint, hit)))
        }))
    }

    /// Drops what was found in ticks that have been rewritten or are no longer kept.
    fn keep_up_with(&mut self, timeline: &Timeline) {
        let (edition, start) = (timeline.edition(), timeline.ticks().start);
        if self.edition.replace(edition.number) != Some(edition.number) {
            let from = edition.from;
            self.has_been_played &= from > 0;
            self.faults.forget_from(from);
            self.fault_search = None;
            for watch in &mut self.watches {
                watch.breakpoint.forget(|tick| tick >= from);
                watch.stopped_at.take_if(|tick| *tick < from || from == 0);
                watch.search.iter_mut().for_each(|search| *search = search_for(&watch.breakpoint, timeline));
            }
        }
        self.faults.forget_before(start);
        self.watches.iter_mut().for_each(|watch| watch.breakpoint.forget(|tick| tick < start));
    }

    fn search(&mut self, timeline: &Timeline, deadline: Instant) {
        for watch in &mut self.watches {
            let Some((copy, scan)) = &mut watch.search else { continue };
            let is_over = scan.advance(timeline, deadline, |scene| {
                watch.breakpoint.remember(copy.look(scene.world(), scene.dt()).into_iter());
                ControlFlow::Continue(())
            });
            watch.search.take_if(|_| is_over);
        }
        let unseen = (self.faults.reached() + 1).max(timeline.ticks().start)..timeline.ticks().end + 1;
        // Following close behind a future that is still growing would mean seeking for every slice.
        if unseen.is_empty() || timeline.what_if().is_some_and(|what_if| !what_if.is_finished()) {
            self.fault_search = None;
            return;
        }
        let scan = self.fault_search.get_or_insert_with(|| timeline.scan(unseen.clone()));
        scan.extend_to(unseen.end);
        let is_over = scan.advance(timeline, deadline, |scene| {
            self.faults.observe(scene.world(), scene.dt(), puppet(scene, self.has_been_played));
            ControlFlow::Continue(())
        });
        if is_over {
            self.faults.skip_to(unseen.end - 1);
            self.fault_search = None;
        }
    }
}

fn search_for(breakpoint: &Breakpoint, timeline: &Timeline) -> (Breakpoint, Scan) {
    let ticks = timeline.ticks();
    (Breakpoint::new(breakpoint.trigger().clone(), breakpoint.bot()), timeline.scan(ticks.start..ticks.end + 1))
}

fn hit_text(breakpoint: &Breakpoint, hit: &Sighting) -> String {
    format!("#{} {}", hit.bot, breakpoint.trigger()).replace('`', "")
}

/// When a person drives the player, its behaviour has no say in where it goes.
fn puppet(scene: &Scene, is_driven: bool) -> Option<u64> {
    scene.player().filter(|_| is_driven).map(|player| player.id())
}

impl Debugger {
    pub(crate) fn apply(&mut self, command: DebugCommand, session: &mut Session) {
        let watches = &mut self.watches;
        match command {
            DebugCommand::Ask(question) => self.ask(question, session),
            DebugCommand::AddBreakpoint { trigger, bot } => {
                match watches.iter_mut().find(|it| (it.breakpoint.trigger(), it.breakpoint.bot()) == (&trigger, bot)) {
                    Some(twin) => twin.breakpoint.is_enabled = true,
                    None => watches.push(Watch {
                        breakpoint: Breakpoint::new(trigger, bot),
                        search: None,
                        stopped_at: None,
                    }),
                }
            }
            DebugCommand::RemoveBreakpoint(index) => drop((index < watches.len()).then(|| watches.remove(index))),
            DebugCommand::ToggleBreakpoint(index) => {
                watches.get_mut(index).into_iter().for_each(|watch| watch.breakpoint.is_enabled ^= true);
            }
            DebugCommand::SearchPast(index) => {
                if let Some((watch, timeline)) = watches.get_mut(index).zip(session.timeline()) {
                    watch.search = Some(search_for(&watch.breakpoint, timeline));
                }
            }
        }
    }

    fn ask(&mut self, question: Option<Question>, session: &mut Session) {
        self.question = session.focus.id().zip(question);
        let Some((bot, question)) = &self.question else { return };
        session.transport.set_paused(true);
        // A held choice can only be questioned in the step that made it.
        if let (Question::Candidate { sense, .. }, Some(why)) = (question, session.focus.explanation())
            && let Some(tick) = why.senses.iter().find(|it| it.name == *sense).and_then(|it| it.chosen_at)
            && session.timeline().is_some_and(|timeline| (timeline.ticks().start..why.tick).contains(&tick))
        {
            session.visit(tick, Some(*bot));
        }
    }

    /// Each is a watch's index and what it saw.
    fn stop_at_first(&mut self, stops: &[(usize, Sighting)], session: &mut Session) {
        let first = stops.iter().min_by_key(|(_, hit)| (hit.tick, Some(hit.bot) != session.focus.id()));
        let Some(&(index, Sighting { tick, bot })) = first.filter(|_| !session.transport.is_paused()) else { return };
        for &(index, _) in stops.iter().filter(|(_, hit)| hit.tick == tick) {
            self.watches[index].stopped_at = Some(tick);
        }
        self.stops += 1;
        let text = hit_text(&self.watches[index].breakpoint, &Sighting { tick, bot });
        session.visit(tick, Some(bot));
        session.log.say(Tone::Warning, format!("Stopped: {text}"));
    }

    /// Answers the question and searches the past, until the deadline. True if there is more to do.
    pub(crate) fn work(&mut self, session: &Session, deadline: Instant) -> bool {
        let Some(timeline) = session.timeline() else { return false };
        self.keep_up_with(timeline);
        let (world, dt, is_paused) = (timeline.scene().world(), timeline.scene().dt(), session.transport.is_paused());
        if std::mem::replace(&mut self.revision, session.revision) != session.revision {
            self.question.take_if(|(bot, _)| Some(*bot) != session.focus.id());
            self.inquiry = self.question.clone().and_then(|(bot, question)| Inquiry::open(world, dt, bot, question));
            // So that a breakpoint which a reload has broken or mended says so at once.
            self.watches.iter_mut().filter(|_| is_paused).for_each(|watch| watch.breakpoint.glance(world, dt));
        }
        while is_paused && self.inquiry.as_mut().is_some_and(|inquiry| inquiry.try_next_param(world)) {
            if Instant::now() >= deadline {
                return true;
            }
        }
        self.search(timeline, deadline);
        self.fault_search.is_some() || self.watches.iter().any(|watch| watch.search.is_some())
    }
}

impl StepWatcher for Debugger {
    /// A breakpoint is hit by a change, so it must have seen how things stood.
    fn before_step(&mut self, session: &Session) {
        let Some(timeline) = session.timeline() else { return };
        self.keep_up_with(timeline);
        let scene = timeline.scene();
        for watch in self.watches.iter_mut().filter(|watch| watch.breakpoint.is_enabled) {
            if !watch.breakpoint.has_looked_at(scene.world()) {
                watch.breakpoint.glance(scene.world(), scene.dt());
            }
        }
    }

    fn after_step(&mut self, session: &mut Session) {
        let Some(timeline) = session.timeline() else { return };
        let scene = timeline.scene();
        self.has_been_played |= session.is_playing();
        if self.faults.reached() + 1 == scene.tick() {
            self.faults.observe(scene.world(), scene.dt(), puppet(scene, session.is_playing()));
        }
        let mut stops = Vec::new();
        for (index, watch) in self.watches.iter_mut().enumerate() {
            let passed = watch.stopped_at.take();
            if watch.breakpoint.is_enabled {
                let hits = watch.breakpoint.look(scene.world(), scene.dt());
                stops.extend(hits.into_iter().filter(|hit| Some(hit.tick) != passed).map(|hit| (index, hit)));
            }
        }
        self.stop_at_first(&stops, session);
    }

    fn after_late_writes(&mut self, session: &mut Session) {
        let Some(scene) = session.timeline().map(|timeline| timeline.scene()) else { return };
        let mut stops = Vec::new();
        for (index, watch) in self.watches.iter_mut().enumerate().filter(|(_, it)| it.breakpoint.is_enabled) {
            let hits = watch.breakpoint.look_at_late_writes(scene.world(), scene.dt());
            stops.extend(hits.into_iter().map(|hit| (index, hit)));
        }
        self.stop_at_first(&stops, session);
    }
}
