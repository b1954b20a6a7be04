//! Keeps apart two calls that a driver cannot take at once. The driver may run a handler inside one, which may wait for
//! the other's thread. So whoever does not get its turn in time goes on without it, as it would have on stock.

use std::sync::Mutex;
use std::time::{Duration, Instant};

/// Such calls take microseconds.
pub const PATIENCE: Duration = Duration::from_millis(100);

#[derive(Default)]
pub struct Turn(Mutex<()>);

impl Turn {
    /// Makes the call, in its turn if that `is_needed`.
    #[inline(always)]
    pub fn take_if<R>(&self, is_needed: bool, call: impl FnOnce() -> R) -> R {
        let _turn = if is_needed { self.wait() } else { None };
        call()
    }

    #[inline(never)]
    fn wait(&self) -> Option<std::sync::MutexGuard<'_, ()>> {
        let mut deadline = None;
        loop {
            let turn = self.0.try_lock().ok();
            if turn.is_some() || Instant::now() >= *deadline.get_or_insert_with(|| Instant::now() + PATIENCE) {
                return turn;
            }
            std::thread::yield_now();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Turn;

    #[test]
    fn a_call_inside_another_goes_on_without_its_turn() {
        let turn = Turn::default();
        assert_eq!(turn.take_if(true, || turn.take_if(true, || 7)), 7);
    }
}
