//! Plans for the journeys that could not plan for themselves, a budget's worth after each step.

use glam::Vec2;
use serde::{Deserialize, Serialize};

use super::World;
use crate::clock::Moment;
use crate::eval::{Batch, Outbox};
use crate::nav::{Change, Ground, Journey, Request, Search, Weights, Work};
use crate::questions::{Question, Topic};
use crate::reused::ReusedVec;
use crate::space::{Extent, sortable};
use crate::store::{Row, Seat};
use crate::tape::{Emitted, Sink};
use crate::world::recording::Command;
use crate::{Error, sorting};

/// Of working out a behaviour's own cost at one point.
const SAMPLE: Work = 8;

/// One search, for all who were waiting for the same goal when it began.
#[derive(Clone)]
pub(super) struct Job {
    /// As it was then. What has changed since is checked against each route.
    pub ground: Ground,
    pub tally: Tally,
    search: Search,
}

/// Enough to do a job again as far as it had got.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Tally {
    request: Request,
    /// The last is next.
    queue: ReusedVec<Ticket>,
    /// Where each whose turn has come was at that time.
    starts: ReusedVec<Vec2>,
    /// Whose turn it is.
    serving: Option<Ticket>,
    work: Work,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
struct Ticket {
    since: u64,
    bot: u64,
    journey: u32,
}

/// With its goal and clearance, or `None` if it has weights of its own.
type Waiting = (Ticket, Option<(Vec2, f32)>);

impl Job {
    pub fn resume(ground: Ground, tally: Tally) -> Result<Self, Error> {
        let Request { goal, clearance, weights, .. } = &tally.request;
        Error::check_finite("a search", tally.starts.iter().chain([goal]).flat_map(|at| at.as_ref()))?;
        if !(*clearance > 0.0 && clearance.is_finite() && weights.as_ref().is_none_or(Weights::is_sound)) {
            return Err(Error::InvalidInput("a search has impossible settings".to_owned()));
        }
        let mut search = Search::new(&ground, tally.request.clone());
        for &start in tally.starts.iter() {
            search.begin(&ground, start);
            search.advance(&ground, tally.work);
        }
        Ok(Self { ground, tally, search })
    }
}

impl World {
    /// How much planning one step may do, in counted work: 30,000 unless it is set, which takes well under a
    /// millisecond. Bots share that much among themselves to plan at once, and as much again goes
    /// to those who had to wait. It must be at least 1,000.
    pub fn set_planning_budget(&mut self, work: u32) -> Result<(), Error> {
        if work < 1000 {
            return Err(Error::InvalidInput(format!("a planning budget must be at least 1000, but is {work}")));
        }
        self.shared.planning_budget = Some(work);
        self.record(|| Command::PlanningBudget(work));
        Ok(())
    }

    pub(super) fn plan_routes(&mut self, moment: Moment) {
        let (mut budget, mut waiting) = (self.shared.planning_budget(), None);
        // A long search that nobody waits for any more would keep all others waiting.
        if self.job.is_some() {
            self.job = self.job.take().filter(|Job { tally, .. }| {
                tally.serving.iter().chain(tally.queue.iter().rev()).any(|&ticket| self.journey_for(ticket).is_some())
            });
        }
        while budget > 0 && self.shared.answers.ways == 0 && (self.shared.travellers > 0 || self.job.is_some()) {
            let (mut job, before) = match self.job.take().map(|job| (job.tally.work, job)) {
                Some((before, job)) => (job, before),
                None => {
                    let waiting = waiting.get_or_insert_with(|| self.waiting());
                    let Some(job) = self.next_job(waiting, moment) else { return };
                    (job, 0)
                }
            };
            self.serve(&mut job, before + budget, moment);
            let sampling = job
                .tally
                .request
                .weights
                .as_ref()
                .filter(|_| before == 0)
                .map_or(0, |_| SAMPLE * Weights::POINTS as Work);
            budget = budget.saturating_sub(job.search.work.saturating_sub(before) + sampling);
            job.tally.work = job.search.work;
            self.job = (job.tally.serving.is_some() || !job.tally.queue.is_empty()).then_some(job);
        }
    }

    /// For a game that plans for itself: those that have waited longest.
    pub(super) fn list_route_questions(&mut self, most: usize, listed: &mut Vec<Question>) {
        if most == 0 || self.shared.travellers == 0 {
            return;
        }
        for &(ticket, _) in self.waiting().iter().rev().take(most) {
            let Some((row, &mut Journey { goal, clearance, .. })) = self.journey_for(ticket) else { continue };
            let (from, to) = (self.shared.entities.position(row).into(), goal.into());
            listed.push(Question { bot: ticket.bot, topic: Topic::Route, from, to, clearance, ..Question::default() });
        }
    }

    /// The longest waiting is last.
    fn waiting(&mut self) -> ReusedVec<Waiting> {
        let mut waiting = ReusedVec::<Waiting>::default();
        for group in &mut self.groups {
            let program = group.binding.program.clone();
            waiting.extend(group.journeys_mut().filter_map(|(row, index, journey)| {
                let since = journey.waiting_since.filter(|_| !journey.is_crossing())?;
                let ticket = Ticket { since, bot: self.shared.entities.ids[row as usize], journey: index as u32 };
                Some((ticket, program.journeys[index].cost.is_none().then_some((journey.goal, journey.clearance))))
            }));
        }
        sorting::sort_by_key(&mut waiting, |&(ticket, _)| std::cmp::Reverse(ticket));
        waiting
    }

    fn next_job(&mut self, waiting: &mut Vec<Waiting>, moment: Moment) -> Option<Job> {
        let (first, errand) = waiting.pop()?;
        let (row, &mut Journey { goal, clearance, .. }) = self.journey_for(first)?;
        let alike = waiting.extract_if(.., |(_, other)| errand.is_some() && *other == errand).map(|(ticket, _)| ticket);
        let entities = &self.shared.entities;
        let place = |ticket: &Ticket| entities.find(ticket.bot).map_or(goal, |row| entities.position(row));
        let mut queue: ReusedVec<Ticket> = alike.chain([first]).collect();
        sorting::sort_by_key(&mut queue, |ticket| !sortable(place(ticket).distance_squared(goal)));
        let (starts, ground) = (Extent::of(queue.iter().map(place)), self.shared.level.clone());
        let weights = self.weights_for(row, first.journey as usize, goal, moment);
        let request = Request { goal, clearance, starts, weights, settles: true };
        let search = Search::new(&ground, request.clone());
        Some(Job {
            ground,
            search,
            tally: Tally { request, queue, starts: ReusedVec::default(), serving: None, work: 0 },
        })
    }

    fn weights_for(&mut self, row: Row, journey: usize, goal: Vec2, moment: Moment) -> Option<Weights> {
        let Seat { group, index } = self.seats[row as usize]?;
        let (group, shared, rows) = (&self.groups[group as usize], &self.shared, [row]);
        let (stage, mind) = (group.program().journeys[journey].cost?, &mut self.spare_mind.0);
        group.copy_mind(index as usize, mind);
        Some(Weights::sample(shared.entities.position(row), goal, shared.level.rim.extent(), |points, values| {
            let mut outbox = Outbox::default();
            let mut batch = Batch::new(shared, &group.binding, moment, &rows, mind, self.scratch.get(), &mut outbox);
            batch.probe(points);
            batch.ask_into(stage, &mut Values(values));
        }))
    }

    /// Works until the job is done, or its search has done that much in all.
    fn serve(&mut self, job: &mut Job, until: Work, moment: Moment) {
        let (Job { ground, tally, search }, mut changes) = (job, None);
        while search.work < until {
            let Some(ticket) = tally.serving else {
                let Some(ticket) = tally.queue.pop() else { return };
                if let Some((row, _)) = self.journey_for(ticket) {
                    let start = self.shared.entities.position(row);
                    search.begin(ground, start);
                    tally.starts.push(start);
                    tally.serving = Some(ticket);
                }
                continue;
            };
            let Some(route) = search.advance(ground, until) else { return };
            let level = self.shared.level.clone();
            if let Some((_, journey)) = self.journey_for(ticket) {
                journey.adopt(route, tally.request.goal, moment.now);
                let changes = changes.get_or_insert_with(|| Change::between(ground, &level));
                changes.iter().for_each(|change| journey.notice(&level, change));
            }
            tally.serving = None;
        }
    }

    /// If it is still waiting for the same thing.
    fn journey_for(&mut self, ticket: Ticket) -> Option<(Row, &mut Journey)> {
        let row = self.shared.entities.find(ticket.bot)?;
        let seat = self.seats[row as usize]?;
        let journey = self.groups[seat.group as usize].journey_mut(seat.index as usize, ticket.journey as usize)?;
        (journey.waiting_since == Some(ticket.since) && !journey.is_crossing()).then_some((row, journey))
    }
}

struct Values<'v>(&'v mut Vec<f32>);

impl Sink for Values<'_> {
    fn start_again(&mut self) {
        self.0.clear();
    }

    fn take(&mut self, emitted: &Emitted) {
        emitted.column(0).append_to(emitted.bots.len(), self.0);
    }
}
