use crate::clock::Nanos;
use crate::store::{Inquiry, Mark};
use crate::{Event, Notice};

/// What bots do to the shared world, held back until all have stepped.
#[derive(Default)]
pub(crate) struct Outbox {
    pub notices: Vec<Notice>,
    pub shouts: Vec<Event>,
    pub marks: Vec<Mark>,
    pub orders: Vec<GivenOrder>,
    /// The giver and the errand of each order that has been carried out.
    pub errands_done: Vec<(f32, f32)>,
    pub inquiries: Vec<Inquiry>,
    /// The bots that put off a choice for want of an answer, and since when they have.
    pub waiting: Vec<(u64, Nanos)>,
    /// The names of past events, to write over.
    pub spare_names: Vec<String>,
}

/// An action has fired that gives an order.
pub(crate) struct GivenOrder {
    pub giver: u64,
    pub group: usize,
    pub to: Option<u64>,
    pub within: f32,
}

impl Outbox {
    #[cfg(feature = "parallel")]
    pub fn take_from(&mut self, other: &mut Self) {
        // Each name that it has used up is replaced.
        other.spare_names.extend(self.spare_names.drain(self.spare_names.len().saturating_sub(other.shouts.len())..));
        self.notices.append(&mut other.notices);
        self.shouts.append(&mut other.shouts);
        self.marks.append(&mut other.marks);
        self.orders.append(&mut other.orders);
        self.errands_done.append(&mut other.errands_done);
        self.inquiries.append(&mut other.inquiries);
        self.waiting.append(&mut other.waiting);
    }
}
