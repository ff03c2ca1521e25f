//! Shares the groups of a call among threads.
//!
//! The thread that has the call works on it too, and never waits for a helper that has not started.
//! Helpers come from a pool. Waking one takes as long as a small call, so each looks out for the
//! next call for a moment before it goes back to sleep.

use std::hint::spin_loop;
use std::sync::atomic::Ordering::{AcqRel, Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::sync::{Arc, RwLock};
use std::thread::{self, Thread};
use std::time::{Duration, Instant};

use rayon_core::ThreadPool;

use super::fork::{PerProcess, start_threads};
use super::{Call, Workspace};

/// How long a thread spins before it sleeps.
const SPIN: Duration = Duration::from_micros(100);

/// How long it first waits for the others to end their shares of a call. Otherwise most threads
/// would sleep between two calls of a few milliseconds.
const SPIN_FOR_OTHERS: Duration = Duration::from_millis(1);

/// Spins until `is_ready`, or for `most`. Tells whether it is.
fn spin_until(most: Duration, is_ready: impl Fn() -> bool) -> bool {
    let start = Instant::now();
    while !is_ready() {
        if start.elapsed() > most {
            return false;
        }
        (0..16).for_each(|_| spin_loop());
    }
    true
}

/// A counter in a cache line of its own.
#[derive(Default)]
#[repr(align(128))]
struct Counter(AtomicUsize);

/// A call whose groups are cut into one range for each thread. A thread starts on the same range in
/// each call, where its cache may still hold the data, and then helps with the others.
struct Job {
    call: Call,
    /// How many groups of each range have been taken.
    taken: Box<[Counter]>,
    finished: Counter,
    owner: Thread,
}

impl Job {
    fn is_finished(&self) -> bool {
        self.finished.0.load(Acquire) == self.call.groups
    }

    /// Runs groups until none is left to take.
    ///
    /// # Safety
    /// The call's arguments are valid until all its groups have finished.
    unsafe fn work(&self, home: usize, workspace: &mut Workspace) {
        let (groups, ranges, mut done) = (self.call.groups, self.taken.len(), 0);
        for range in (home..home + ranges).map(|range| range % ranges) {
            let (first, end) = (range * groups / ranges, (range + 1) * groups / ranges);
            let taken = &self.taken[range].0;
            while first + taken.load(Relaxed) < end {
                let group = first + taken.fetch_add(1, Relaxed);
                if group < end {
                    // SAFETY: this group has not finished, so the arguments are valid.
                    unsafe { workspace.run(&self.call, group) };
                    done += 1;
                }
            }
        }
        if done > 0 && self.finished.0.fetch_add(done, AcqRel) + done == groups && home > 0 {
            self.owner.unpark();
        }
    }
}

struct Helpers {
    pool: ThreadPool,
    jobs: RwLock<Vec<Arc<Job>>>,
    /// Counts the jobs that have been posted.
    posted: Counter,
    /// Whether each helper is awake, or on its way.
    is_awake: Box<[AtomicBool]>,
}

impl Helpers {
    /// Wakes those two helpers that `home` answers for, if they are among `wanted` threads. So no
    /// thread spends long on waking others.
    fn wake_after(self: &Arc<Self>, home: usize, wanted: usize) {
        for next in (2 * home + 1..2 * home + 3).filter(|&next| next < wanted) {
            let is_awake = &self.is_awake[next - 1];
            if !is_awake.load(Relaxed) && !is_awake.swap(true, Relaxed) {
                let helpers = self.clone();
                self.pool.spawn(move || {
                    // One that has no memory leaves the work to the others.
                    let _ = Workspace::with(|workspace| helpers.help(next, workspace));
                    helpers.is_awake[next - 1].store(false, Relaxed);
                });
            }
        }
    }

    fn help(self: &Arc<Self>, home: usize, workspace: &mut Workspace) {
        let (mut jobs, mut worked) = (Vec::new(), Instant::now());
        // Jobs that are too small for this helper must not keep it awake.
        while worked.elapsed() < SPIN {
            let seen = self.posted.0.load(Acquire);
            let has_news = || self.posted.0.load(Relaxed) != seen;
            let posted = self.jobs.read().unwrap_or_else(|poisoned| poisoned.into_inner());
            jobs.extend(posted.iter().filter(|job| home < job.taken.len()).cloned());
            drop(posted);
            for job in &jobs {
                self.wake_after(home, job.taken.len());
                // SAFETY: a job's owner waits for its groups.
                unsafe { job.work(home, workspace) };
            }
            for job in jobs.drain(..) {
                spin_until(SPIN_FOR_OTHERS, || job.is_finished() || has_news());
                worked = Instant::now();
            }
            if !spin_until(SPIN, has_news) {
                return;
            }
        }
    }

    fn change_jobs(&self, change: impl FnOnce(&mut Vec<Arc<Job>>)) {
        change(&mut self.jobs.write().unwrap_or_else(|poisoned| poisoned.into_inner()));
    }
}

/// The threads of a context.
pub struct Workers {
    /// The most that work on one call, its owner included.
    pub threads: usize,
    /// Whether the context has opened a driver, for whose events its queues may wait.
    pub has_driver: AtomicBool,
    helpers: PerProcess<Helpers>,
}

impl Workers {
    pub fn new(threads: usize) -> Self {
        Self { threads, has_driver: false.into(), helpers: PerProcess::new() }
    }

    /// Runs all groups of `call`, and returns when they have finished.
    ///
    /// # Safety
    /// Its arguments are valid, and match its kernel.
    #[inline]
    pub unsafe fn run(&self, call: &Call, workspace: &mut Workspace) {
        // Where the system allows no more threads, this one does all the work.
        match (self.threads.min(call.groups) > 1).then(|| self.helpers()).flatten() {
            // SAFETY: the caller's duty.
            Some(helpers) => unsafe { self.share(&helpers, call, workspace) },
            // SAFETY: as above.
            None => (0..call.groups).for_each(|group| unsafe { workspace.run(call, group) }),
        }
    }

    fn helpers(&self) -> Option<Arc<Helpers>> {
        let start = || {
            Ok(Helpers {
                pool: start_threads("galileo-worker", self.threads - 1)?,
                jobs: RwLock::default(),
                posted: Counter::default(),
                is_awake: (1..self.threads).map(|_| false.into()).collect(),
            })
        };
        self.helpers.get(start).ok()
    }

    unsafe fn share(&self, helpers: &Arc<Helpers>, call: &Call, workspace: &mut Workspace) {
        let wanted = self.threads.min(call.groups);
        let job = Arc::new(Job {
            call: *call,
            taken: (0..wanted).map(|_| Counter::default()).collect(),
            finished: Counter::default(),
            owner: thread::current(),
        });
        helpers.change_jobs(|jobs| jobs.push(job.clone()));
        helpers.posted.0.fetch_add(1, Release);
        helpers.wake_after(0, wanted);
        // SAFETY: the caller's duty, and this waits for all groups.
        unsafe { job.work(0, workspace) };
        helpers.change_jobs(|jobs| jobs.retain(|other| !Arc::ptr_eq(other, &job)));
        if !spin_until(SPIN_FOR_OTHERS, || job.is_finished()) {
            while !job.is_finished() {
                thread::park();
            }
        }
    }
}
