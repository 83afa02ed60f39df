//! The cheap part of fault finding: a few numbers for each bot, kept from its intents alone.

use glam::Vec2;
use tropism::{BehaviourId, Intent, World};

/// Movement is judged over stretches of this many seconds.
const WINDOW: f32 = 1.5;
/// A state that is left sooner than this was not a settled choice.
const BRIEF_STAY: f32 = 1.0;
const DITHERING_SWITCHES: u32 = 6;
const JITTER_REVERSALS: u32 = 10;
/// Windows in a row that must show a symptom, so that a bump or a pause is not a fault.
const LASTING: u32 = 2;
/// Below this share of the most that it could be, a speed or a distance counts as none.
const NEGLIGIBLE: f32 = 0.1;

/// Something odd, which an explanation may show to be a fault.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Symptom {
    /// It goes to and fro between these states.
    Switching([String; 2]),
    /// Its velocity keeps reversing.
    Shaking,
    /// It asks to move, and the game does not move it.
    Blocked,
    /// It hardly asks to move.
    Still,
}

/// What a bot has done since its window began.
#[derive(Clone, Default)]
struct Window {
    seconds: f32,
    start: Vec2,
    /// Where its velocities would have taken it.
    asked: Vec2,
    reversals: u32,
}

#[derive(Clone)]
pub(super) struct Track {
    pub id: u64,
    pub behaviour: BehaviourId,
    pub state: String,
    pub symptom: Option<Symptom>,
    pub examined_at: Option<u64>,
    state_before: String,
    stay: f32,
    switches: u32,
    velocity: Vec2,
    top_speed: f32,
    window: Window,
    blocked_windows: u32,
    still_windows: u32,
    shaky_windows: u32,
}

impl Track {
    pub fn new(world: &World, intent: &Intent<'_>) -> Self {
        // Staggered, so that a crowd's windows do not all close in one tick.
        let seconds = -WINDOW * (intent.id() % 64) as f32 / 64.0;
        Self {
            id: intent.id(),
            behaviour: intent.behaviour(),
            state: String::new(),
            symptom: None,
            examined_at: None,
            state_before: String::new(),
            stay: 0.0,
            switches: 0,
            velocity: Vec2::ZERO,
            top_speed: 0.0,
            window: Window { seconds, start: position(world, intent.id()), ..Window::default() },
            blocked_windows: 0,
            still_windows: 0,
            shaky_windows: 0,
        }
    }

    /// Takes in one step, and says whether the bot changed state in it.
    pub fn follow(&mut self, world: &World, intent: &Intent<'_>, dt: f32) -> bool {
        let velocity = Vec2::from(intent.velocity());
        let speed = velocity.length();
        self.top_speed = self.top_speed.max(speed);
        if speed > self.top_speed * NEGLIGIBLE {
            self.window.reversals += u32::from(velocity.dot(self.velocity) < 0.0);
            self.velocity = velocity;
        }
        self.window.asked += velocity * dt;
        self.window.seconds += dt;
        if self.window.seconds >= WINDOW {
            self.close_window(position(world, self.id));
        }
        self.stay += dt;
        let state = intent.state().unwrap_or_default();
        // Comparing two empty strings takes some processors a hundred times as long as comparing two short ones.
        let has_changed = if state.is_empty() { !self.state.is_empty() } else { state != self.state };
        if has_changed {
            self.enter(state);
        }
        has_changed
    }

    /// A suspect may wait its turn for a while. If it has moved on since, there is nothing left to explain.
    pub fn take_symptom(&mut self, world: &World) -> Option<Symptom> {
        let has_moved = position(world, self.id).distance(self.window.start) > self.top_speed * WINDOW * NEGLIGIBLE;
        self.symptom.take().filter(|symptom| !(has_moved && matches!(symptom, Symptom::Blocked | Symptom::Still)))
    }

    fn enter(&mut self, state: &str) {
        let is_straight_back = state == self.state_before && self.stay < BRIEF_STAY;
        self.switches = if is_straight_back { self.switches + 1 } else { 1 };
        std::mem::swap(&mut self.state, &mut self.state_before);
        state.clone_into(&mut self.state);
        self.stay = 0.0;
        if self.switches >= DITHERING_SWITCHES {
            self.switches = 1;
            self.symptom = Some(Symptom::Switching([self.state_before.clone(), self.state.clone()]));
        }
    }

    fn close_window(&mut self, position: Vec2) {
        let window = std::mem::replace(&mut self.window, Window { start: position, ..Window::default() });
        let (asked, reach) = (window.asked.length(), self.top_speed * WINDOW);
        let is_still = asked <= reach * NEGLIGIBLE;
        let is_blocked = !is_still && position.distance(window.start) < asked * NEGLIGIBLE;
        self.still_windows = if is_still { self.still_windows + 1 } else { 0 };
        self.blocked_windows = if is_blocked { self.blocked_windows + 1 } else { 0 };
        self.shaky_windows = if window.reversals >= JITTER_REVERSALS { self.shaky_windows + 1 } else { 0 };
        self.symptom = match self.symptom.take() {
            Some(switching @ Symptom::Switching(_)) if self.stay < BRIEF_STAY => Some(switching),
            _ if self.shaky_windows >= LASTING => Some(Symptom::Shaking),
            _ if self.blocked_windows >= LASTING => Some(Symptom::Blocked),
            _ if self.still_windows >= LASTING => Some(Symptom::Still),
            _ => None,
        };
    }
}

fn position(world: &World, id: u64) -> Vec2 {
    world.entity(id).map_or(Vec2::ZERO, |entity| entity.position.into())
}
