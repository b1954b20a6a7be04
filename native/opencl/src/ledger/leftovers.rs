//! References of Clarion's that came free inside a driver's callback. Releasing one there might destroy its queue or
//! its context, which hangs or crashes drivers. The watcher releases them, or else the context's own release does.

use std::sync::atomic::Ordering::{AcqRel, Release};
use std::sync::{Arc, Mutex};

use clarion_core::lock;

use super::contexts::Context;
use crate::driver::nesting;
use crate::{alarm, host};

type Leftover = (Arc<Context>, Box<dyn Send>);

static LEFTOVERS: Mutex<Vec<Leftover>> = Mutex::new(Vec::new());

/// Drops a reference now, unless this thread is inside a callback.
pub fn release(reference: impl Send + 'static, context: &Arc<Context>) {
    if !nesting::is_in_callback() {
        return drop(reference);
    }
    release_later(reference, context);
}

pub fn release_later(reference: impl Send + 'static, context: &Arc<Context>) {
    context.leftovers.fetch_add(1, AcqRel);
    lock(&LEFTOVERS).push((context.clone(), Box::new(reference)));
    alarm::keep_watching();
}

/// Releases those of one context, or all. Call it outside any callback.
pub fn release_all(context: Option<&Context>) {
    let is_wanted = |leftover: &mut Leftover| context.is_none_or(|context| context.serial == leftover.0.serial);
    let taken: Vec<_> = lock(&LEFTOVERS).extract_if(.., is_wanted).collect();
    for (context, reference) in taken {
        if context.is_released() {
            host::guard(|| drop(reference));
        } else {
            drop(reference);
        }
        context.leftovers.fetch_sub(1, Release);
    }
}
