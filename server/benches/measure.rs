//! Timing a case in a closed loop, bounded in count and time.

use std::{
    fmt, thread,
    time::{Duration, Instant},
};

pub const READ: &str = "Floor: an empty HTTP route";
pub const WRITE: &str = "Floor: that, and one flushed SQLite insert";
pub const PROCESS: &str = "Floor: an empty process";

const WARM_UP: usize = 3;
const MOST_CALLS: usize = if cfg!(debug_assertions) { 1 } else { 200 };
const PACED_CALLS: u32 = if cfg!(debug_assertions) { 2 } else { 50 };
const MOST_TIME: Duration = Duration::from_secs(1);

pub struct Row {
    pub name: String,
    /// The row that this one cannot be faster than.
    pub floor: Option<&'static str>,
    pub p50: f64,
    p99: f64,
    /// Calls a second, where several clients made them.
    rate: Option<f64>,
}

impl fmt::Display for Row {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:.2} / {:.2}", self.p50, self.p99)?;
        self.rate.map_or(Ok(()), |rate| write!(f, " ({rate:.0}/s)"))
    }
}

pub struct Bench {
    only: String,
    pub rows: Vec<Row>,
}

impl Bench {
    pub fn new(only: &str) -> Self {
        Self { only: only.into(), rows: Vec::new() }
    }

    /// `prepare` makes one call's input, off the clock.
    pub fn time<I, O>(
        &mut self,
        name: &str,
        floor: Option<&'static str>,
        prepare: impl FnMut() -> I,
        call: impl FnMut(I) -> O,
    ) {
        if self.wants(name) {
            self.record(name, floor, sample(prepare, call), None);
        }
    }

    pub fn time_together<I, O>(
        &mut self,
        name: &str,
        clients: usize,
        prepare: impl Fn() -> I + Sync,
        call: impl Fn(I) -> O + Sync,
    ) {
        if !self.wants(name) {
            return;
        }
        let started = Instant::now();
        let times: Vec<_> = thread::scope(|threads| {
            let clients: Vec<_> = (0..clients).map(|_| threads.spawn(|| sample(&prepare, &call))).collect();
            clients.into_iter().flat_map(|client| client.join().unwrap()).collect()
        });
        let rate = (times.len() + clients * WARM_UP) as f64 / started.elapsed().as_secs_f64();
        self.record(name, None, times, Some(rate));
    }

    /// Each client calls at a steady pace from a random start, however long the others take.
    pub fn time_paced<C: FnMut(usize) + Send>(
        &mut self,
        name: &str,
        clients: usize,
        pause: Duration,
        client: impl Fn(usize) -> C,
    ) {
        if !self.wants(name) {
            return;
        }
        let run = |mut call: C| {
            let start = Instant::now() + pause.mul_f64(fastrand::f64());
            let once = |step: u32| {
                thread::sleep((start + pause * step).saturating_duration_since(Instant::now()));
                let started = Instant::now();
                call(step as usize);
                started.elapsed()
            };
            (0..PACED_CALLS).map(once).collect::<Vec<_>>()
        };
        let clients: Vec<_> = (0..clients).map(client).collect();
        let times = thread::scope(|threads| {
            let running: Vec<_> = clients.into_iter().map(|call| threads.spawn(|| run(call))).collect();
            running.into_iter().flat_map(|client| client.join().unwrap()).collect()
        });
        self.record(name, None, times, None);
    }

    pub fn has_timed(&self, start: &str) -> bool {
        let mut ends = self.rows.iter().filter_map(|row| row.name.strip_prefix(start));
        ends.any(|end| end.is_empty() || end.starts_with([' ', ',', '?']))
    }

    fn wants(&self, name: &str) -> bool {
        name.starts_with("Floor") || self.only.split('|').any(|part| name.contains(part))
    }

    fn record(
        &mut self,
        name: &str,
        floor: Option<&'static str>,
        mut times: Vec<Duration>,
        rate: Option<f64>,
    ) {
        times.sort();
        let percentile = |p: usize| times[(times.len() * p).div_ceil(100) - 1].as_secs_f64() * 1e3;
        self.rows.push(Row { name: name.into(), floor, p50: percentile(50), p99: percentile(99), rate });
    }
}

fn sample<I, O>(mut prepare: impl FnMut() -> I, mut call: impl FnMut(I) -> O) -> Vec<Duration> {
    let deadline = Instant::now() + MOST_TIME;
    let once = |_| {
        let input = prepare();
        let started = Instant::now();
        call(input);
        started.elapsed()
    };
    (0..)
        .take_while(|&n| n <= WARM_UP || Instant::now() < deadline)
        .map(once)
        .skip(WARM_UP)
        .take(MOST_CALLS)
        .collect()
}
