//! Handles as types. A [`Handle`] is proof that its object is alive, and an [`Owned`] keeps it so.

use std::marker::PhantomData;

use opencl3::context::context::CL_CONTEXT_REFERENCE_COUNT;
use opencl3::event::{CL_EVENT_COMMAND_EXECUTION_STATUS, CL_EVENT_REFERENCE_COUNT};

use super::{EventCallback, Id, Outcome, Word, check, nesting};
use crate::driver;

pub enum Platform {}
pub enum Device {}
pub enum Context {}
pub enum CommandQueue {}
pub enum Buffer {}
pub enum Event {}
pub enum Program {}
pub enum Kernel {}

/// A class of object with a `clGet*Info`.
pub trait Class {
    const INFO: unsafe fn(Id, u32, usize, Word, Word) -> i32;
}

/// A class of object with a reference count.
pub trait Counted {
    /// # Safety
    /// The object must be alive.
    unsafe fn retain(id: Id) -> i32;
    /// # Safety
    /// The caller must give up a reference that it owns.
    unsafe fn release(id: Id) -> i32;
}

macro_rules! class {
    ($class:ty, $info:ident $(, $retain:ident, $release:ident)?) => {
        impl Class for $class {
            const INFO: unsafe fn(Id, u32, usize, Word, Word) -> i32 = driver::$info;
        }

        $(impl Counted for $class {
            #[inline]
            unsafe fn retain(id: Id) -> i32 {
                // SAFETY: as the caller promises.
                unsafe { driver::$retain(id) }
            }

            #[inline]
            unsafe fn release(id: Id) -> i32 {
                // SAFETY: as the caller promises.
                unsafe { driver::$release(id) }
            }
        })?
    };
}

class!(Platform, clGetPlatformInfo);
class!(Device, clGetDeviceInfo);
class!(Buffer, clGetMemObjectInfo);
class!(Kernel, clGetKernelInfo);
class!(Context, clGetContextInfo, clRetainContext, clReleaseContext);
class!(CommandQueue, clGetCommandQueueInfo, clRetainCommandQueue, clReleaseCommandQueue);
class!(Event, clGetEventInfo, clRetainEvent, clReleaseEvent);
class!(Program, clGetProgramInfo, clRetainProgram, clReleaseProgram);

/// An object that somebody keeps alive for `'a`.
#[repr(transparent)]
pub struct Handle<'a, C>(Id, PhantomData<&'a C>);

/// A reference of Clarion's own. Dropping it releases, and never panics.
pub struct Owned<C: Counted>(Id, PhantomData<C>);

impl<C> Clone for Handle<'_, C> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<C> Copy for Handle<'_, C> {}

impl<C> Handle<'_, C> {
    /// # Safety
    /// The object must stay alive while the handle is used, or be one that the game itself is passing to the driver.
    #[inline]
    pub unsafe fn new(id: Id) -> Self {
        Self(id, PhantomData)
    }

    #[inline]
    pub fn id(self) -> Id {
        self.0
    }
}

impl<C: Class> Handle<'_, C> {
    #[inline]
    pub(crate) fn number<T: Copy + Default>(self, name: u32) -> Outcome<T> {
        // SAFETY: the object is alive, and the driver writes no more than it has room for.
        driver::number(|room, value, size| unsafe { C::INFO(self.0, name, room, value, size) })
    }

    pub(crate) fn list<T: Copy + Default>(self, name: u32) -> Outcome<Vec<T>> {
        // SAFETY: as in `number`.
        driver::list(|room, value, size| unsafe { C::INFO(self.0, name, room, value, size) })
    }
}

impl<C: Class> Handle<'_, C> {
    /// Empty if the driver does not say.
    pub(crate) fn text(self, name: u32) -> String {
        driver::text(self.list(name))
    }
}

impl<C: Counted> Handle<'_, C> {
    #[inline]
    pub fn retain(self) -> Outcome<Owned<C>> {
        // SAFETY: the object is alive.
        check(unsafe { C::retain(self.0) }).map(|()| Owned(self.0, PhantomData))
    }
}

impl Handle<'_, Event> {
    /// `None` if the driver does not say.
    #[inline]
    pub fn status(self) -> Option<i32> {
        self.number(CL_EVENT_COMMAND_EXECUTION_STATUS).ok()
    }

    pub(crate) fn references(self) -> Option<u32> {
        self.number(CL_EVENT_REFERENCE_COUNT).ok()
    }

    /// # Safety
    /// `function` must be sound to call with this event and `data`, on any thread, at any later time.
    #[inline]
    pub(crate) unsafe fn set_callback(self, awaited: i32, function: EventCallback, data: u64) -> Outcome<()> {
        // SAFETY: the event is alive, and the caller vouches for the rest.
        check(unsafe { driver::clSetEventCallback(self.0, awaited, function as Word, data as Word) })
    }

    pub(crate) fn set_user_status(self, status: i32) -> i32 {
        // SAFETY: the event is alive. The driver refuses one that is no user event, or is set already.
        unsafe { driver::clSetUserEventStatus(self.0, status) }
    }
}

impl Handle<'_, CommandQueue> {
    pub(crate) fn flush(self) -> i32 {
        // SAFETY: the queue is alive.
        unsafe { driver::clFlush(self.0) }
    }

    pub(crate) fn finish(self) -> i32 {
        // SAFETY: the queue is alive.
        unsafe { driver::clFinish(self.0) }
    }

    /// Enqueues a marker of Clarion's own, which ends after all commands before it.
    pub(crate) fn mark(self) -> Outcome<Owned<Event>> {
        let mut event = 0;
        // SAFETY: the queue is alive, and the driver writes one handle.
        check(nesting::quietly(|| unsafe { driver::clEnqueueMarker(self.0, &raw mut event as Word) }))?;
        Ok(Owned(event, PhantomData))
    }
}

impl Handle<'_, Context> {
    pub(crate) fn references(self) -> Option<u32> {
        self.number(CL_CONTEXT_REFERENCE_COUNT).ok()
    }
}

impl<C: Counted> Owned<C> {
    /// # Safety
    /// The caller must give up a reference that it owns.
    #[inline]
    pub unsafe fn new(id: Id) -> Self {
        Self(id, PhantomData)
    }

    #[inline]
    pub fn handle(&self) -> Handle<'_, C> {
        Handle(self.0, PhantomData)
    }

    /// Hands the reference on.
    #[inline]
    pub fn into_id(self) -> Id {
        std::mem::ManuallyDrop::new(self).0
    }

    /// Like a drop, but returns the driver's code.
    pub fn release(self) -> i32 {
        // SAFETY: this handle owned the reference.
        unsafe { C::release(self.into_id()) }
    }
}

impl<C: Counted> Drop for Owned<C> {
    #[inline]
    fn drop(&mut self) {
        // SAFETY: this handle owns the reference. Nothing can be done about a failure.
        unsafe { C::release(self.0) };
    }
}

#[cfg(test)]
mod tests {
    use std::cell::Cell;

    use super::*;

    thread_local!(static REFERENCES: Cell<i32> = const { Cell::new(0) });

    /// Counts references, refuses the id 9, and reports every release as failed.
    enum Grudging {}

    impl Counted for Grudging {
        unsafe fn retain(id: Id) -> i32 {
            REFERENCES.set(REFERENCES.get() + i32::from(id != 9));
            if id == 9 { -58 } else { 0 }
        }

        unsafe fn release(_: Id) -> i32 {
            REFERENCES.set(REFERENCES.get() - 1);
            -5
        }
    }

    fn retain(id: Id) -> Outcome<Owned<Grudging>> {
        // SAFETY: no driver is behind these ids.
        unsafe { Handle::new(id) }.retain()
    }

    #[test]
    fn a_drop_releases_even_when_that_fails() {
        let first = retain(1).unwrap();
        let second = first.handle().retain().unwrap();
        assert_eq!(REFERENCES.get(), 2);
        drop((first, second));
        assert_eq!(REFERENCES.get(), 0);
    }

    #[test]
    fn a_refused_retain_owns_nothing() {
        assert_eq!(retain(9).err(), Some(-58));
        assert_eq!(REFERENCES.get(), 0);
    }
}
