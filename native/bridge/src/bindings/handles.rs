//! The natives of `org.lwjgl.clarion.Native` for a binding with raw handles. Each handle is one of the game's.

use std::collections::BTreeMap;
use std::sync::Mutex;

use clarion_core::lock;
use clarion_jvm::driver_calls;
use clarion_opencl::handle::Handle;
use clarion_opencl::{beginnings, binding, contexts, entry_points, queues, raw_events};

use super::mailboxes::with_numbers;
use super::prelude::*;
use crate::{native_entry_points, wire};

/// By name, the address that was found and the one that was given out for it.
static GIVEN: Mutex<BTreeMap<String, (u64, u64)>> = Mutex::new(BTreeMap::new());

natives! {
    pub mod rows(jni);

    /// Like `entryPoint`. A game may start again with a provider of its own, whose functions lead to the entry points
    /// that it had before. So only a library's address replaces an earlier one.
    fn rawEntryPoint(name: JString<'a>, found: u64, is_of_library: bool) -> u64 {
        let (name, given) = (text(jni, &name)?, &mut *lock(&GIVEN));
        match given.get(&name) {
            Some(&(earlier, own)) if found == earlier || found == own => return Ok(own),
            Some(_) if !is_of_library => return Ok(found),
            _ => binding::use_raw_handles(),
        }
        // SAFETY: LWJGL found the function under this name, and Clarion keeps its library loaded.
        let own = unsafe { native_entry_points::around(&name, entry_points::address_for(&name, found as usize)) };
        given.extend((found != 0).then_some((name, (found, own as u64))));
        Ok(own as u64)
    }
    /// For a driver that has started without Clarion, and may have taken signals.
    fn catchUpWithDriver() -> () { Ok(driver_calls::catch_up()) }

    /// Ints, by the hash of an event's address.
    fn eventHints() -> JByteBuffer<'a> {
        // SAFETY: they are a static.
        unsafe { view(jni, &raw_events::HINTS) }
    }
    fn eventRecords(page: u32) -> JByteBuffer<'a> {
        // SAFETY: the pages are never freed.
        unsafe { view(jni, raw_events::RECORDS.page(page as usize).ok_or("there is no such page")?) }
    }
    /// The place of the event's record, or the OpenCL error code. If the record does not show the event, the caller
    /// must end a mark of it.
    fn findEvent(event: u64) -> i32 {
        // SAFETY: the game holds it.
        Ok(raw_events::find(unsafe { Handle::new(event) }).map_or_else(|error| error, |place| place as i32))
    }
    /// The context of the event at this place, its serial, the queue, and what `describeQueue` would say.
    fn describeEvent(place: u32) -> JLongArray<'a> {
        let home = raw_events::home_at(place).ok_or("there is no such place")?;
        home.facts.inspect(|facts| queues::note_awaited(home.queue, facts.serial));
        let (serial, description) = (contexts::profile(home.context).serial, home.facts.map_or(0, wire::description));
        long_array(jni, &[home.context, serial.into(), home.queue, description].map(|it| it as i64))
    }
    fn unmarkEvents(places: JLongArray<'a>, count: u32) -> () { with_numbers(jni, &places, count, raw_events::unmark) }
    /// 0 if it has none, or the driver does not answer.
    fn queueOfEvent(event: u64) -> u64 {
        // SAFETY: the game holds it.
        Ok(raw_events::context_and_queue(unsafe { Handle::new(event) }).map_or(0, |(_, queue)| queue))
    }
    /// Like `describeQueue`, also for a queue that is older than Clarion.
    fn adoptQueue(queue: u64) -> u64 {
        // SAFETY: the game holds it.
        Ok(beginnings::adopt_queue(unsafe { Handle::new(queue) }).map_or(0, wire::description))
    }
}
