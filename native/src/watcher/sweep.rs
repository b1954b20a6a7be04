//! Asks the driver about every pending event, and decides which of them it is never going to report.

use std::time::{Duration, Instant};

use clarion_core::tag::Kind;
use opencl3::event::{CL_COMPLETE, CL_RUNNING};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{PATIENCE, TICK, awaits_event};
use crate::callback::{Callback, TABLE};
use crate::opencl::events::{self, ABANDONED};
use crate::opencl::{Id, contexts};
use crate::thread::Thread;

const COST_OF_A_SLOT: Duration = Duration::from_nanos(2);
const COST_OF_A_QUERY: Duration = Duration::from_nanos(50);

/// Callbacks whose events have reached their status, and that the driver has not fired.
struct Overdue {
    callbacks: Vec<Callback>,
    since: Instant,
    /// When the driver last fired one of them.
    progress: Instant,
}

#[derive(Default)]
pub struct Sweeper {
    overdue: Option<Overdue>,
    /// For each context that may be stuck, since when its pending events have had these statuses.
    standstills: FxHashMap<Id, (Instant, Vec<i32>)>,
}

impl Sweeper {
    /// `abandoned` are user events that nobody can set. Returns an estimate of the effort.
    pub fn sweep(&mut self, thread: &Thread, abandoned: &FxHashSet<Id>) -> Duration {
        let mut suspects: FxHashMap<Id, Vec<_>> =
            contexts::possibly_stuck().into_iter().map(|id| (id, vec![])).collect();
        let (mut overdue, mut queries) = (Vec::new(), 0);
        for callback in Callback::armed().filter(|&callback| awaits_event(callback)) {
            let ask =
                || (callback.slot.tag(), callback.object(), callback.context(), events::status_of(callback.object()));
            let Some((tag, event, context, status)) = callback.while_pinned(thread, ask) else { continue };
            queries += 1;
            if status < CL_COMPLETE {
                events::settle(thread, callback, status);
            } else if status <= tag.awaited() && tag.kind() == Kind::Event {
                overdue.push(callback);
            } else if status == CL_COMPLETE || abandoned.contains(&event) {
                // The former is a native kernel whose command is over, and which never ran.
                events::settle(thread, callback, ABANDONED);
            } else if let Some(waiting) = suspects.get_mut(&context) {
                waiting.push((callback, status));
            }
        }
        self.deliver_forgotten(thread, overdue);
        self.fail_stuck(thread, suspects);
        COST_OF_A_SLOT * TABLE.extent() + COST_OF_A_QUERY * queries
    }

    /// Steps in for a driver that has forgotten a finished event, but not for one that is working through a backlog.
    fn deliver_forgotten(&mut self, thread: &Thread, overdue_now: Vec<Callback>) {
        if let Some(Overdue { callbacks, since, progress }) = &mut self.overdue {
            let before = callbacks.len();
            callbacks.retain(|&it| it.slot.armed(it.token.index()) == Some(it.token) && awaits_event(it));
            if callbacks.len() < before {
                *progress = Instant::now();
            }
            let is_driver_idle = progress.elapsed() >= TICK && !thread.others_are_in_jvm();
            if !callbacks.is_empty() && !is_driver_idle && since.elapsed() < PATIENCE {
                return;
            }
            callbacks.iter().for_each(|&callback| events::settle(thread, callback, callback.slot.tag().awaited()));
        }
        self.overdue = Some(Overdue { callbacks: overdue_now, since: Instant::now(), progress: Instant::now() });
    }

    /// OpenCL does not say what a command waits for, so only a standstill shows that it is an abandoned user event.
    fn fail_stuck(&mut self, thread: &Thread, suspects: FxHashMap<Id, Vec<(Callback, i32)>>) {
        let mut before = std::mem::take(&mut self.standstills);
        for (context, waiting) in suspects {
            let statuses: Vec<i32> = waiting.iter().map(|&(_, status)| status).collect();
            let unchanged = before.remove(&context).filter(|(_, earlier)| *earlier == statuses);
            let since = unchanged.map_or_else(Instant::now, |(since, _)| since);
            if since.elapsed() >= PATIENCE && !statuses.contains(&CL_RUNNING) {
                waiting.into_iter().for_each(|(callback, _)| events::settle(thread, callback, ABANDONED));
            }
            self.standstills.insert(context, (since, statuses));
        }
    }
}
