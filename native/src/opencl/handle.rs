//! Owning handles: clone retains, drop releases and never panics, and equality is by id.

use std::marker::PhantomData;

use super::{Count, Id, Outcome, check, driver, present};

/// A class of OpenCL object with a reference count.
pub trait Counted {
    fn retain() -> Option<Count>;
    fn release() -> Option<Count>;
}

pub struct Owned<Class: Counted>(Id, PhantomData<Class>);

macro_rules! counted {
    ($handle:ident, $class:ident, $retain:ident, $release:ident) => {
        pub type $handle = Owned<$class>;
        pub enum $class {}

        impl Counted for $class {
            #[inline]
            fn retain() -> Option<Count> {
                driver().$retain
            }

            #[inline]
            fn release() -> Option<Count> {
                driver().$release
            }
        }
    };
}

counted!(Event, EventClass, retain_event, release_event);
counted!(Program, ProgramClass, retain_program, release_program);
counted!(Context, ContextClass, retain_context, release_context);

impl<Class: Counted> Owned<Class> {
    /// Takes a reference of its own to an object that somebody else keeps alive.
    #[inline]
    pub fn retain(id: Id) -> Outcome<Self> {
        // SAFETY: the object is alive, or the driver refuses it as it would any other call's.
        check(unsafe { present(Class::retain())?(id) })?;
        Ok(Self(id, PhantomData))
    }

    /// # Safety
    /// The caller must give up a reference that it owns, or pass 0.
    #[inline]
    pub unsafe fn from_owned(id: Id) -> Self {
        Self(id, PhantomData)
    }

    /// Hands the reference on, for a later [`from_owned`](Self::from_owned).
    #[inline]
    pub fn into_owned(self) -> Id {
        std::mem::ManuallyDrop::new(self).0
    }

    pub fn id(&self) -> Id {
        self.0
    }
}

impl<Class: Counted> Clone for Owned<Class> {
    /// A handle whose retain the driver refuses owns nothing.
    fn clone(&self) -> Self {
        Self::retain(self.0).unwrap_or(Self(0, PhantomData))
    }
}

impl<Class: Counted> Drop for Owned<Class> {
    #[inline]
    fn drop(&mut self) {
        if let Some(release) = Class::release().filter(|_| self.0 != 0) {
            // SAFETY: this handle owns the reference. Nothing can be done about a failure.
            unsafe { release(self.0) };
        }
    }
}

impl<Class: Counted> PartialEq for Owned<Class> {
    fn eq(&self, other: &Self) -> bool {
        self.0 == other.0
    }
}

impl<Class: Counted> Eq for Owned<Class> {}

#[cfg(test)]
mod tests {
    use std::cell::Cell;

    use super::*;

    thread_local!(static REFERENCES: Cell<i32> = const { Cell::new(0) });

    /// Counts references, refuses the id 9, and reports every release as failed.
    enum Grudging {}

    impl Counted for Grudging {
        fn retain() -> Option<Count> {
            extern "system" fn retain(id: Id) -> i32 {
                REFERENCES.set(REFERENCES.get() + i32::from(id != 9));
                if id == 9 { -58 } else { 0 }
            }
            Some(retain)
        }

        fn release() -> Option<Count> {
            extern "system" fn release(_: Id) -> i32 {
                REFERENCES.set(REFERENCES.get() - 1);
                -5
            }
            Some(release)
        }
    }

    #[test]
    fn clone_retains_and_drop_releases_even_when_that_fails() {
        let first = Owned::<Grudging>::retain(1).unwrap();
        let (same, other) = (first.clone(), Owned::<Grudging>::retain(2).unwrap());
        assert_eq!(REFERENCES.get(), 3);
        assert!(first == same && first != other);
        drop((first, same, other));
        assert_eq!(REFERENCES.get(), 0);
    }

    #[test]
    fn a_refused_retain_owns_nothing() {
        assert_eq!(Owned::<Grudging>::retain(9).err(), Some(-58));
        assert_eq!(REFERENCES.get(), 0);
    }
}
