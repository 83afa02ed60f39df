use std::time::Instant;

/// Ticks that fill caches and buffers, and are not counted.
const WARM_UP: usize = 3;

/// The time that one contender took in each tick.
pub struct Timer {
    name: String,
    nanoseconds: Vec<f64>,
}

impl Timer {
    pub fn new(name: impl Into<String>) -> Self {
        Self { name: name.into(), nanoseconds: Vec::new() }
    }

    pub fn time<T>(&mut self, work: impl FnOnce() -> T) -> T {
        let start = Instant::now();
        let result = std::hint::black_box(work());
        self.nanoseconds.push(start.elapsed().as_nanos() as f64);
        result
    }

    fn counted(&self) -> &[f64] {
        &self.nanoseconds[WARM_UP.min(self.nanoseconds.len() - 1)..]
    }

    pub fn median(&self) -> f64 {
        let mut sorted = self.counted().to_vec();
        sorted.sort_by(f64::total_cmp);
        sorted[sorted.len() / 2]
    }

    pub fn mean(&self) -> f64 {
        self.counted().iter().sum::<f64>() / self.counted().len() as f64
    }

    pub fn worst(&self) -> f64 {
        self.counted().iter().copied().fold(0.0, f64::max)
    }

    /// The least of each tick over several runs of the same ticks, which leaves out interruptions.
    pub fn keep_least(&mut self, other: &Self) {
        self.nanoseconds.iter_mut().zip(&other.nanoseconds).for_each(|(own, &other)| *own = own.min(other));
    }
}

/// Prints the median cost of each `unit`, given how many of them each timer's tick had.
pub fn report(title: &str, unit: &str, rows: &[(&Timer, usize)]) {
    let cost = |&(timer, units): &(&Timer, usize)| timer.median() / units as f64;
    println!("\n{title}");
    for row in rows {
        println!("  {:<34} {:>10.1} ns a {unit} {:>8.2}x the first", row.0.name, cost(row), cost(row) / cost(&rows[0]));
    }
}
