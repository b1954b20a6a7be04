//! Reference-counted objects. Their memory is reused but never freed, so a dead handle is reported, not a crash.

use std::mem;
use std::sync::atomic::Ordering::{AcqRel, Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicI32, AtomicU64};

/// One atomic operation when uncontended, half of what a parking lock needs. Never held during a callback.
pub type Lock<T> = spin::mutex::SpinMutex<T, spin::Yield>;
pub type Handle<T> = &'static Object<T>;
/// A handle as the application passes it: perhaps null or dead.
pub type Raw<T> = Option<Handle<T>>;

/// How many calls named an object that had been destroyed.
pub static DEAD_USES: AtomicU64 = AtomicU64::new(0);

pub trait Kind: Default + Send + Sized + 'static {
    /// The error for a null or dead handle.
    const INVALID: i32;
    fn pool() -> &'static Lock<Pool<Self>>;
    /// Runs after the last release. `handle` is dead, and not yet reused.
    fn destroy(self, handle: Handle<Self>);
}

pub struct Pool<T: 'static> {
    free: Vec<Handle<T>>,
    made: usize,
}

impl<T> Pool<T> {
    pub const fn new() -> Self {
        Self { free: Vec::new(), made: 0 }
    }

    pub fn alive(&self) -> usize {
        self.made - self.free.len()
    }
}

#[derive(Default)]
pub struct Object<T> {
    references: AtomicI32,
    /// An event's execution status or a program's build status.
    status: AtomicI32,
    pub state: Lock<T>,
}

impl<T: Kind> Object<T> {
    pub fn create(status: i32, state: T) -> Handle<T> {
        let mut pool = T::pool().lock();
        let object = pool.free.pop().unwrap_or_else(|| {
            pool.made += 1;
            Box::leak(Box::default())
        });
        drop(pool);
        *object.state.lock() = state;
        object.set_status(status);
        object.references.store(1, Release);
        object
    }

    pub fn references(&self) -> i32 {
        self.references.load(Acquire)
    }

    pub fn status(&self) -> i32 {
        self.status.load(Acquire)
    }

    pub fn set_status(&self, status: i32) {
        self.status.store(status, Release);
    }

    pub fn retain(&'static self) -> Held<T> {
        self.references.fetch_add(1, Relaxed);
        Held(self)
    }

    pub fn release(&'static self) {
        if self.references.fetch_sub(1, AcqRel) == 1 {
            let state = mem::take(&mut *self.state.lock());
            state.destroy(self);
            T::pool().lock().free.push(self);
        }
    }
}

/// A reference that the driver itself owns.
pub struct Held<T: Kind>(pub Handle<T>);

impl<T: Kind> Held<T> {
    /// Unlike `.0`, makes a closure capture the reference and not only the handle.
    pub fn get(&self) -> Handle<T> {
        self.0
    }
}

impl<T: Kind> Drop for Held<T> {
    fn drop(&mut self) {
        self.0.release();
    }
}

pub fn handle<T: Kind>(held: &Option<Held<T>>) -> Raw<T> {
    held.as_ref().map(|held| held.0)
}

pub fn live<T: Kind>(raw: Raw<T>) -> Result<Handle<T>, i32> {
    let object = raw.ok_or(T::INVALID)?;
    if object.references() > 0 {
        return Ok(object);
    }
    DEAD_USES.fetch_add(1, Relaxed);
    Err(T::INVALID)
}

/// Implements [`Kind`], and exports the type's retain and release.
macro_rules! kind {
    ($type:ty, $invalid:expr, $retain:ident, $release:ident, $destroy:expr $(, $before_release:expr)?) => {
        impl $crate::object::Kind for $type {
            const INVALID: i32 = $invalid;

            fn pool() -> &'static $crate::object::Lock<$crate::object::Pool<Self>> {
                use $crate::object::{Lock, Pool};
                static POOL: Lock<Pool<$type>> = Lock::new(Pool::new());
                &POOL
            }

            fn destroy(self, handle: $crate::object::Handle<Self>) {
                let destroy: fn(Self, $crate::object::Handle<Self>) = $destroy;
                destroy(self, handle)
            }
        }

        #[unsafe(no_mangle)]
        extern "system" fn $retain(object: $crate::object::Raw<$type>) -> i32 {
            $crate::abi::code(|| $crate::object::live(object).map(|object| std::mem::forget(object.retain())))
        }

        #[unsafe(no_mangle)]
        extern "system" fn $release(object: $crate::object::Raw<$type>) -> i32 {
            let object = $crate::object::live(object)$(.inspect(|&it| $before_release(it)))?;
            $crate::abi::code(|| object.map(|object| object.release()))
        }
    };
}
pub(crate) use kind;
