//! What a computation may spend, metered as it goes.

use std::fmt;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use web_time::Instant;

use crate::{Error, Result};

/// Asking the system for our memory takes some microseconds, so it is done only this often.
const WEIGHING_MILLIS: u64 = 10;
/// A [`Pace`] looks at the budget after this many operations on words.
const OPERATIONS_PER_CHECK: usize = 1 << 16;
/// No machine does an operation on a word faster, even on all its cores.
const LEAST_SECONDS_PER_OPERATION: f64 = 2e-10;

/// The most that a computation may take. The default is 20 million states, 300 seconds and 4 GB.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Limits {
    /// The states of a chain. More than 500 million are never allowed.
    pub states: u64,
    /// The time from the making of the [`Budget`].
    pub seconds: f64,
    /// How far the memory of the whole process may grow from then on.
    pub gigabytes: f64,
}

impl Default for Limits {
    fn default() -> Self {
        Self { states: 20_000_000, seconds: 300.0, gigabytes: 4.0 }
    }
}

/// One of the [`Limits`], with its value.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Resource {
    /// States.
    States(u64),
    /// Seconds.
    Seconds(f64),
    /// Gigabytes.
    Gigabytes(f64),
}

/// A limit that was passed is never NaN.
impl Eq for Resource {}

impl fmt::Display for Resource {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::States(states) => write!(f, "{states} states"),
            Self::Seconds(seconds) => write!(f, "{seconds} s"),
            Self::Gigabytes(gigabytes) => write!(f, "{gigabytes} GB"),
        }
    }
}

/// How far a computation has come.
#[derive(Clone, Copy, Debug)]
pub struct Progress {
    /// What it is doing, such as `exploring states`.
    pub stage: &'static str,
    /// The most states that it has built a chain of.
    pub states: u64,
    /// The time spent.
    pub elapsed: Duration,
    /// How far the memory had grown when it was last weighed.
    pub bytes: u64,
}

/// A meter that long loops poll. Clones share it, so another thread can watch the work or cancel it.
///
/// One huge product is not interrupted, so work stops a little after its limit.
///
/// ```
/// use exact_explorer::{Budget, Chain, Error};
/// let budget = Budget::default();
/// let remote = budget.clone();
/// std::thread::spawn(move || remote.cancel());
/// let endless = Chain::explore(0u64, &budget, |&count, moves| moves.to(count + 1, 1));
/// assert!(matches!(endless, Err(Error::Cancelled)));
/// ```
#[derive(Clone, Debug)]
pub struct Budget(Arc<Meter>);

#[derive(Debug)]
struct Meter {
    limits: Limits,
    started: Instant,
    bytes_at_start: u64,
    cancelled: AtomicBool,
    stage: Mutex<&'static str>,
    states: AtomicU64,
    bytes: AtomicU64,
    weighed_at_millis: AtomicU64,
    watcher: fn(Progress),
}

impl Budget {
    /// Starts the clock.
    pub fn new(limits: Limits) -> Self {
        Self::watched(limits, |_| {})
    }

    /// The same, where no other thread can watch: the work itself calls `watcher`, up to 100 times a second.
    pub fn watched(limits: Limits, watcher: fn(Progress)) -> Self {
        // Several unknowns to a state must still be numbered in 32 bits.
        let limits = Limits { states: limits.states.min(500_000_000), ..limits };
        Self(Arc::new(Meter {
            limits,
            started: Instant::now(),
            bytes_at_start: resident_bytes(),
            cancelled: AtomicBool::new(false),
            stage: Mutex::new("working"),
            states: AtomicU64::new(0),
            bytes: AtomicU64::new(0),
            weighed_at_millis: AtomicU64::new(0),
            watcher,
        }))
    }

    /// Its limits.
    pub fn limits(&self) -> Limits {
        self.0.limits
    }

    /// Makes all work on this budget end with [`Error::Cancelled`].
    pub fn cancel(&self) {
        self.0.cancelled.store(true, Relaxed);
    }

    /// How far the work has come.
    pub fn progress(&self) -> Progress {
        Progress {
            stage: self.0.stage.lock().map_or("working", |stage| *stage),
            states: self.0.states.load(Relaxed),
            elapsed: self.0.started.elapsed(),
            bytes: self.0.bytes.load(Relaxed),
        }
    }

    /// Whether work may go on.
    ///
    /// # Errors
    /// [`Error::Cancelled`], or [`Error::OverBudget`] once the time or the memory is spent.
    pub fn check(&self) -> Result<()> {
        let Meter { limits, started, bytes, weighed_at_millis, .. } = &*self.0;
        if self.0.cancelled.load(Relaxed) {
            return Err(Error::Cancelled);
        }
        let elapsed = started.elapsed();
        let millis = elapsed.as_millis() as u64;
        if millis >= weighed_at_millis.load(Relaxed) + WEIGHING_MILLIS {
            weighed_at_millis.store(millis, Relaxed);
            bytes.store(resident_bytes().saturating_sub(self.0.bytes_at_start), Relaxed);
            (self.0.watcher)(self.progress());
        }
        if elapsed.as_secs_f64() > limits.seconds {
            Err(Error::OverBudget(Resource::Seconds(limits.seconds)))
        } else if bytes.load(Relaxed) as f64 > limits.gigabytes * 1e9 {
            Err(Error::OverBudget(Resource::Gigabytes(limits.gigabytes)))
        } else {
            Ok(())
        }
    }

    pub(crate) fn enter(&self, stage: &'static str) {
        if let Ok(mut current) = self.0.stage.lock() {
            *current = stage;
        }
    }

    pub(crate) fn count_states(&self, states: usize) -> Result<()> {
        let limit = self.0.limits.states;
        self.0.states.fetch_max(states as u64, Relaxed);
        if states as u64 > limit { Err(Error::OverBudget(Resource::States(limit))) } else { Ok(()) }
    }

    /// Refuses work in advance if the least that it needs is too much.
    pub(crate) fn foresee(&self, what: impl fmt::Display, least: Needs) -> Result<()> {
        let Limits { states, seconds, gigabytes } = self.0.limits;
        let (needed, resource) = if least.states > states as f64 {
            (least.states, Resource::States(states))
        } else if least.bytes / 1e9 > gigabytes {
            (least.bytes / 1e9, Resource::Gigabytes(gigabytes))
        } else if least.operations * LEAST_SECONDS_PER_OPERATION > seconds {
            (least.operations * LEAST_SECONDS_PER_OPERATION, Resource::Seconds(seconds))
        } else {
            return Ok(());
        };
        Err(Error::Hopeless { what: what.to_string(), needs: resource.amount(needed), resource })
    }

    pub(crate) fn pace(&self) -> Pace<'_> {
        Pace { budget: self, unchecked: 0 }
    }
}

impl Default for Budget {
    fn default() -> Self {
        Self::new(Limits::default())
    }
}

impl Resource {
    /// Another amount of the same, rounded down to what is worth saying.
    fn amount(self, amount: f64) -> String {
        let unit = match self {
            Self::States(_) => "states",
            Self::Seconds(_) => "s",
            Self::Gigabytes(_) => "GB",
        };
        let amount = amount.min(1e300);
        let exponent = amount.log10().floor() as i32;
        let leading = (amount / 10f64.powi(exponent - 1)).floor() / 10.0;
        match exponent {
            -3..6 => format!(
                "{:.*} {unit}",
                (1 - exponent).max(0) as usize,
                leading * 10f64.powi(exponent)
            ),
            _ => format!("{leading}e{exponent} {unit}"),
        }
    }
}

/// Lower bounds on what some work takes.
#[derive(Clone, Copy, Default)]
pub(crate) struct Needs {
    pub states: f64,
    pub bytes: f64,
    /// Operations on words.
    pub operations: f64,
}

impl Needs {
    pub fn bytes(bytes: f64) -> Self {
        Self { bytes, ..Self::default() }
    }

    pub fn operations(operations: f64) -> Self {
        Self { operations, ..Self::default() }
    }
}

/// Polls a budget from a loop whose passes are too short to look at the clock each time.
pub(crate) struct Pace<'a> {
    budget: &'a Budget,
    unchecked: usize,
}

impl Pace<'_> {
    /// Counts roughly this many operations on words.
    #[inline]
    pub fn spend(&mut self, operations: usize) -> Result<()> {
        self.unchecked += operations + 1;
        if self.unchecked < OPERATIONS_PER_CHECK {
            return Ok(());
        }
        self.unchecked = 0;
        self.budget.check()
    }
}

/// 0 where the system does not say.
#[cfg(not(target_arch = "wasm32"))]
fn resident_bytes() -> u64 {
    memory_stats::memory_stats().map_or(0, |memory| memory.physical_mem as u64)
}

#[cfg(target_arch = "wasm32")]
fn resident_bytes() -> u64 {
    const PAGE_BYTES: u64 = 1 << 16;
    std::arch::wasm32::memory_size(0) as u64 * PAGE_BYTES
}
