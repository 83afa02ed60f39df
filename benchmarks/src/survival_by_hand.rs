//! Survival's rules in plain Rust. It draws the same luck and keeps the same clocks, so every answer can be compared.

use glam::Vec2;
use tropism::Behaviour;

use crate::survival::{Answer, DT, Fighter, PLAYER, SIZE};

const STEP: i64 = (DT as f64 * 1e9 + 0.5) as i64;
const TOLERANCE: i64 = 50_000;
pub const ABILITIES: [&str; 4] = ["shockwave", "teleport", "heal", "shadow_clone"];

const fn mix(hash: u64, word: u64) -> u64 {
    let mut bits = (hash ^ word).wrapping_add(0x9E37_79B9_7F4A_7C15).wrapping_add(hash.rotate_left(23));
    bits = (bits ^ (bits >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
    bits = (bits ^ (bits >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
    bits ^ (bits >> 31)
}

/// Of one draw, by the labels round it and its place among their draws.
const fn key(labels: &[&str], call: u64) -> u64 {
    let (mut hash, mut label) = (0, 0);
    while label < labels.len() {
        let (bytes, mut at) = (labels[label].as_bytes(), 0);
        hash = mix(hash, bytes.len() as u64);
        while at < bytes.len() {
            (hash, at) = (mix(hash, bytes[at] as u64), at + 1);
        }
        label += 1;
    }
    mix(hash, call)
}

const WANDER: &str = "Wander of steering `roam` of state `wander`";
const ABILITY: &str = "action `ability`";
const DECIDE: [u64; 2] = [key(&["`decide`", "every", "every"], 1), key(&["`decide`", "every", "every"], 2)];
const PICKS: [u64; 4] = [
    key(&[ABILITY, ABILITIES[0]], 1),
    key(&[ABILITY, ABILITIES[1]], 1),
    key(&[ABILITY, ABILITIES[2]], 1),
    key(&[ABILITY, ABILITIES[3]], 1),
];

#[derive(Clone, Copy, PartialEq)]
enum Style {
    Leader,
    Hunter,
    Assassin,
    Predator,
    Trickster,
    Camper,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum State {
    Chase,
    Flee,
    Powerup,
    #[default]
    Wander,
}

#[derive(Clone, Copy)]
struct Timer {
    deadline: i64,
    count: f32,
}

impl Timer {
    const NEW: Self = Self { deadline: i64::MIN, count: 0.0 };

    fn is_due(&self, now: i64) -> bool {
        self.deadline <= now + TOLERANCE
    }

    /// `period` is given how often it has come due.
    fn restart(&mut self, now: i64, period: impl FnOnce(f32) -> f32) {
        self.count += 1.0;
        let from = if now.saturating_sub(self.deadline) < STEP { self.deadline } else { now };
        self.deadline = from + (f64::from(period(self.count)) * 1e9).round() as i64;
    }
}

/// What is the same for every bot in a tick.
pub struct Moment {
    now: i64,
    tick: f32,
    frame: f32,
    age: f32,
    sways: [f32; 2],
}

impl Moment {
    /// All were spawned at 0, and the first tick was `start` seconds later.
    pub fn new(start: u64, tick: usize) -> Self {
        let now = start as i64 * 1_000_000_000 + tick as i64 * STEP;
        let (time, frame) = ((now as f64 * 1e-9) as f32, ((now + TOLERANCE) * 60 / 1_000_000_000) as f32);
        Self { now, tick: tick as f32, frame, age: time, sways: [0.4 * (2.0 * time).sin(), 0.3 * (5.0 * time).sin()] }
    }
}

pub struct Bot {
    luck: u64,
    style: Style,
    weights: [f32; 3],
    ramp_time: f32,
    speed: f32,
    speed_gain: f32,
    prediction: f32,
    /// The assassin's reach, or the range of the predator's idea of company.
    range: f32,
    state: State,
    target: usize,
    has_decided_since: bool,
    drift: Vec2,
    heading: Vec2,
    decision: Timer,
    lock: Timer,
    wander: Timer,
    ability: Timer,
}

impl Bot {
    pub fn new(behaviour: &Behaviour, seed: u64, id: usize) -> Self {
        let param = |name| crate::param(behaviour, name);
        Self {
            luck: mix(mix(0, seed), id as u64),
            style: match behaviour.name() {
                "hunter" => Style::Hunter,
                "assassin" => Style::Assassin,
                "predator" => Style::Predator,
                "trickster" => Style::Trickster,
                "camper" => Style::Camper,
                _ => Style::Leader,
            },
            weights: ["chase_weight", "flee_weight", "powerup_weight"].map(param),
            ramp_time: param("ramp_time"),
            speed: param("speed"),
            speed_gain: param("speed_gain"),
            prediction: param("prediction"),
            range: param("attack_range") + param("isolation_range"),
            state: State::Wander,
            target: 0,
            has_decided_since: true,
            drift: Vec2::X,
            heading: Vec2::X,
            decision: Timer::NEW,
            lock: Timer::NEW,
            wander: Timer::NEW,
            ability: Timer::NEW,
        }
    }

    pub fn think(&mut self, own: usize, fighters: &[Fighter], powerups: &[Vec2], moment: &Moment) -> Answer {
        let (position, now, luck) = (fighters[own].position, moment.now, self.luck);
        let draw = |key: u64, keys: &[f32]| draw(luck, key, keys);
        let aggression = if moment.age < self.ramp_time { moment.age / self.ramp_time } else { 1.0 };
        if self.decision.is_due(now) {
            self.decision
                .restart(now, |count| 0.4 + (0.6 - 0.4) * draw(DECIDE[0], &[count]) + 0.3 * draw(DECIDE[1], &[count]));
            let ([chase, flee, powerup], hurt) = (self.weights, 1.0 - fighters[own].hp / 100.0);
            let weights = [
                (powerup * hurt, State::Powerup),
                (flee * hurt, State::Flee),
                (chase * (1.0 + aggression), State::Chase),
            ];
            self.state = weights
                .into_iter()
                .fold((1.0, State::Wander), |best, next| if next.0 >= best.0 { next } else { best })
                .1;
            self.has_decided_since = true;
        }
        if self.state == State::Chase {
            self.choose_target(own, fighters, now);
        }
        let (target, mut speed) = (&fighters[self.target], self.speed * (1.0 + self.speed_gain * aggression));
        let aim = target.position + target.velocity * (self.prediction * 0.5) - position;
        let way = match (self.state, self.style) {
            (State::Chase, Style::Leader | Style::Hunter) => aim,
            (State::Chase, Style::Assassin) => {
                speed *= if aim.length() < 2.0 * self.range { 1.3 } else { 1.0 };
                aim
            }
            (State::Chase, Style::Predator) => Vec2::from_angle(moment.sways[0]).rotate(aim),
            (State::Chase, Style::Trickster) => {
                let whim = draw(const { key(&["steering `close_in` of state `chase`"], 1) }, &[moment.frame]);
                Vec2::from_angle(moment.sways[1] + 1.2 * whim - 0.6).rotate(aim)
            }
            (State::Chase, Style::Camper) => {
                let (near, far) = (-position, SIZE - position);
                shortest([Vec2::X * near, Vec2::X * far, Vec2::Y * near, Vec2::Y * far].into_iter())
            }
            (State::Flee, _) => position - fighters[nearest(own, fighters)].position,
            (State::Powerup, _) => shortest(powerups.iter().map(|&powerup| powerup - position)),
            (State::Wander, _) => {
                if self.wander.is_due(now) {
                    self.wander.restart(now, |count| 0.5 + draw(const { key(&[WANDER, "every"], 1) }, &[count]));
                    self.drift = Vec2::from_angle(
                        std::f32::consts::TAU * draw(const { key(&[WANDER], 1) }, &[self.wander.count]),
                    );
                }
                let push = |gap: Vec2| (1.0 - gap / 80.0).clamp(Vec2::ZERO, Vec2::ONE);
                self.drift + 2.0 * (push(position) - push(SIZE - position))
            }
        };
        let moving = way.try_normalize();
        self.heading = moving.unwrap_or(self.heading);
        let is_camping = (self.state, self.style) == (State::Chase, Style::Camper);
        let facing = if is_camping { aim.normalize_or(self.heading) } else { self.heading };

        let is_able = self.state == State::Chase && self.ability.is_due(now);
        let is_lucky =
            || draw(const { key(&[ABILITY, "roll"], 1) }, &[moment.tick]) < 1.0 - (1.0 - (0.01 + 0.01 * aggression));
        let ability = (is_able && is_lucky()).then(|| {
            self.ability
                .restart(now, |count| 3.0 + 5.0 * draw(const { key(&[ABILITY, "cooldown"], 1) }, &[count - 1.0]));
            least(0..ABILITIES.len(), |which| draw(PICKS[which], &[moment.tick]))
        });
        Answer { state: self.state, velocity: moving.unwrap_or_default() * speed, facing, ability }
    }

    fn choose_target(&mut self, own: usize, fighters: &[Fighter], now: i64) {
        if !(if self.style == Style::Hunter {
            self.lock.is_due(now)
        } else {
            std::mem::take(&mut self.has_decided_since)
        }) {
            return;
        }
        self.lock.restart(now, |_| 0.2);
        let (luck, count, range) = (self.luck, self.lock.count, self.range);
        let draw_for = |key: u64, other: usize| draw(luck, key, &[count, (mix(0, other as u64) >> 40) as f32]);
        let distance = |from: usize, to: usize| fighters[from].position.distance_squared(fighters[to].position);
        let others = || (0..fighters.len()).filter(|&other| other != own);
        self.target = match self.style {
            Style::Hunter if draw_for(const { key(&["sense `target`", "score", "score"], 1) }, PLAYER) < 0.4 => PLAYER,
            Style::Assassin => least(others(), |other| (fighters[other].hp, distance(own, other))),
            Style::Predator => least(others(), |of| {
                (
                    others().filter(|&other| other != of && distance(of, other) < range * range).count(),
                    distance(own, of),
                )
            }),
            Style::Trickster => least(others(), |other| draw_for(const { key(&["sense `target`", "pick"], 1) }, other)),
            Style::Leader | Style::Camper | Style::Hunter => nearest(own, fighters),
        };
    }
}

fn draw(luck: u64, key: u64, keys: &[f32]) -> f32 {
    (keys.iter().fold(mix(luck, key), |hash, key| mix(hash, key.to_bits().into())) >> 40) as f32 / 16_777_216.0
}

/// Of equals, the first.
fn least<K: PartialOrd>(items: impl Iterator<Item = usize>, key: impl Fn(usize) -> K) -> usize {
    items
        .map(|item| (key(item), item))
        .reduce(|best, next| if next.0 < best.0 { next } else { best })
        .map_or(0, |it| it.1)
}

/// Among fifty, looking at everyone is quicker than a grid.
fn nearest(own: usize, fighters: &[Fighter]) -> usize {
    least((0..fighters.len()).filter(|&other| other != own), |other| {
        fighters[other].position.distance_squared(fighters[own].position)
    })
}

fn shortest(offsets: impl Iterator<Item = Vec2>) -> Vec2 {
    offsets.min_by(|a, b| a.length_squared().total_cmp(&b.length_squared())).unwrap_or_default()
}
