//! Sending one kind of bot all over a level, to find where it sticks, cannot reach, or jams with others.

mod places;
mod walker;

use std::cmp::Reverse;
use std::collections::HashSet;

use glam::Vec2;
use serde::{Deserialize, Serialize};
use tropism::Files;
use tropism::level::{Blocks, Hindrance};
use tropism_sandbox::{Arena, Scene};

use super::Refusal;
use crate::platform::Crew;
use crate::platform::job::stopped;
use places::Places;
use walker::{Mishap, Trip, Walker};

pub const USUAL_PLACES: u16 = 600;
/// How many go each way through a gap.
const CROWD: usize = 4;
/// Troubles within this many radii of each other are one.
const APART: f32 = 8.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Trouble {
    Unreachable,
    Sticks,
    Jams,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Mark {
    pub trouble: Trouble,
    pub at: [f32; 2],
    /// What it is, after the name of the trouble.
    pub detail: String,
    /// The trips that ended there, or the places that it cuts off.
    pub count: usize,
    trip: Trip,
}

#[derive(Serialize, Deserialize)]
pub struct Audit {
    pub arena: String,
    /// The side of the square that each place stands for.
    pub spacing: f32,
    /// Where the bot starts.
    pub home: [f32; 2],
    pub reached: usize,
    pub unreached: Vec<[f32; 2]>,
    /// Of one bot, and of crowds.
    pub trips: [usize; 2],
    /// The worst first.
    pub marks: Vec<Mark>,
    walker: Walker,
}

impl Trouble {
    /// A place follows it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Unreachable => "cannot reach",
            Self::Sticks => "sticks at",
            Self::Jams => "jams at",
        }
    }
}

impl Mark {
    /// As in "3 trips".
    pub fn counted(&self) -> String {
        let noun = if self.trouble == Trouble::Unreachable { "place" } else { "trip" };
        format!("{} {noun}{}", self.count, if self.count == 1 { "" } else { "s" })
    }
}

impl Audit {
    /// With no `kind`, it sends the kind of bot that the arena watches, or else its first.
    pub fn run(
        files: &dyn Files,
        path: &str,
        kind: Option<&str>,
        most_places: u16,
        crew: &Crew,
    ) -> Result<Self, Refusal> {
        let arena = Arena::load(files, path)?;
        let watched = arena.watch().filter(|&name| arena.bot_kinds().any(|it| it.name == name));
        let kind = kind.or(watched).or(arena.bot_kinds().next().map(|it| it.name));
        let walker = Walker::new(files, arena.clone(), kind.ok_or("the arena has no bots".to_owned())?)?;
        let (scene, radius) = (&*walker.cleared, walker.radius);
        let (ground, places) = (scene.world().ground(), Places::over(scene, radius, most_places.into()));
        let [min, max] = scene.bounds().corners().map(Vec2::from);
        let home: Vec2 = ground.open_place(walker.home.unwrap_or(min.midpoint(max)).into(), radius).into();
        let regions = places.regions(ground, home, radius, crew).ok_or_else(stopped)?;
        let reached: HashSet<_> = regions[0].iter().map(|place| place.to_array().map(f32::to_bits)).collect();
        let pairs = places.neighbours(|place| reached.contains(&place.to_array().map(f32::to_bits)));
        let mut audit = Self {
            arena: path.to_owned(),
            spacing: places.spacing,
            home: home.into(),
            reached: regions[0].len() - 1,
            unreached: regions[1..].iter().flatten().map(|&place| place.into()).collect(),
            trips: [pairs.len(), 0],
            marks: Vec::new(),
            walker: walker.clone(),
        };
        regions[1..].iter().for_each(|region| audit.mark_cut_off(region, &regions[0]));

        crew.expect(pairs.len());
        let walked = |&[from, to]: &[Vec2; 2]| {
            let way = ground.route(from.into(), to.into(), radius).map(|route| route.points).unwrap_or_default();
            Some((walker.walk(&vec![[from, to]], crew), places::gaps(ground, &way, radius)))
        };
        let walked = crew.map(&pairs, walked).ok_or_else(stopped)?;
        if !walked.is_empty()
            && walked.iter().zip(&pairs).all(|(it, pair)| it.0.is_some_and(|it| it.at.distance(pair[0]) < radius))
        {
            return Err(
                format!("`{}` does not move when it is sent somewhere; look at its `motion`", walker.kind).into()
            );
        }
        let (mut gaps, mut crowds) = (Vec::<Vec2>::new(), Vec::new());
        let mut shortest_first = Vec::from_iter(pairs.iter().zip(walked));
        shortest_first.sort_by_key(|(pair, walked)| (walked.1.len(), pair[0].distance(pair[1]).to_bits()));
        for (&pair, (mishap, passed)) in shortest_first {
            let is_new = |gap: &&Vec2| gaps.iter().all(|known| known.distance(**gap) > APART * radius);
            if let Some(mishap) = mishap {
                audit.mark_mishap(Trouble::Sticks, mishap, vec![pair]);
            } else if passed.iter().any(|gap| is_new(&gap)) {
                gaps.extend(passed);
                crowds.push(crowd_between(scene, pair, radius));
            }
        }
        crew.expect(crowds.len());
        audit.trips[1] = crowds.len();
        let jams = crew.map(&crowds, |trip| Some(walker.walk(trip, crew))).filter(|_| !crew.is_cancelled());
        for (jam, trip) in jams.ok_or_else(stopped)?.into_iter().zip(crowds) {
            jam.into_iter().for_each(|jam| audit.mark_mishap(Trouble::Jams, jam, trip.clone()));
        }
        audit.marks.sort_by_key(|mark| (mark.trouble, Reverse(mark.count)));
        Ok(audit)
    }

    pub fn kind(&self) -> &str {
        &self.walker.kind
    }

    /// The level as it was audited.
    pub fn scene(&self) -> &Scene {
        &self.walker.cleared
    }

    /// Of a mark's trip. It opens at the moment of the trouble.
    pub fn recording(&self, mark: &Mark) -> Vec<u8> {
        self.walker.record(&mark.trip)
    }

    pub fn summary(&self) -> String {
        let (Self { home: [x, y], reached, trips: [alone, crowds], .. }, all) =
            (self, self.reached + self.unreached.len());
        format!(
            "From ({x:.0}, {y:.0}), {} reaches {reached} of {all} places. Trips alone: {alone}. In a crowd: {crowds}.",
            self.kind()
        )
    }

    fn mark_cut_off(&mut self, region: &[Vec2], reached: &[Vec2]) {
        let ways = region.iter().map(|&to| [places::nearest(reached, to), to]);
        let Some([from, to]) = ways.min_by_key(|[from, to]| from.distance(*to).to_bits()) else { return };
        let hindrance = self.scene().world().ground().hindrance(from.into(), to.into(), self.walker.radius);
        let (at, detail) = match hindrance {
            Some(Hindrance::TooNarrow(at)) => (at, "the way is too narrow".to_owned()),
            other => (to.into(), other.map_or("there is no way there".to_owned(), |it| it.to_string())),
        };
        self.add(Mark { trouble: Trouble::Unreachable, at, detail, count: region.len(), trip: vec![[from, to]] });
    }

    fn mark_mishap(&mut self, trouble: Trouble, Mishap { at, goal, was_moving, .. }: Mishap, trip: Trip) {
        let detail = match (trouble, was_moving) {
            (_, true) => "it keeps moving, but never arrives".to_owned(),
            (Trouble::Jams, _) => format!("of {} that go both ways, some never get through", trip.len()),
            _ => format!("it stops on its way to ({:.0}, {:.0})", goal.x, goal.y),
        };
        self.add(Mark { trouble, at: at.into(), detail, count: 1, trip });
    }

    fn add(&mut self, mark: Mark) {
        let is_same = |known: &&mut Mark| {
            known.trouble == mark.trouble && Vec2::from(known.at).distance(mark.at.into()) < APART * self.walker.radius
        };
        match self.marks.iter_mut().find(is_same) {
            Some(known) => known.count += mark.count,
            None => self.marks.push(mark),
        }
    }
}

/// A few round each of two places, each sent to the other.
fn crowd_between(scene: &Scene, [one, other]: [Vec2; 2], radius: f32) -> Trip {
    let mut trip = Trip::new();
    for [from, to] in [[one, other], [other, one]] {
        let around = (0..24).map(|at| from + Vec2::from_angle(at as f32 * 2.4) * (at as f32).sqrt() * 1.5 * radius);
        let is_open = |at: &Vec2| {
            places::has_room(scene, *at, radius)
                && scene.world().ground().is_clear(from.into(), (*at).into(), 0.0, Blocks::WALKING)
        };
        let full = trip.len() + CROWD;
        for at in around.filter(is_open) {
            if trip.len() < full && trip.iter().all(|[taken, _]| taken.distance(at) > 2.1 * radius) {
                trip.push([at, to]);
            }
        }
    }
    trip
}
