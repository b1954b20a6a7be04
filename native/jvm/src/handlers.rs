//! The Java side of the token table: pages of `Object[]`, three elements a slot: a handler, its subject
//! and its clean-up. An array element is ten times cheaper than a global reference.

use std::ptr::null_mut;

use clarion_core::table::{PAGE_COUNT, PAGE_SIZE};
use jni::objects::{Global, JObject, JObjectArray};
use jni::sys::jobject;
use jni::{Env, jni_str};
use once_cell::race::OnceBox;
use once_cell::sync::OnceCell;

use crate::boundary::{Jni, Result};

const ELEMENTS: usize = 3;

type Page = Global<JObjectArray<'static>>;

/// `Slots.PAGES`. It is locked so that one thread alone makes a page.
static DIRECTORY: OnceCell<std::sync::Mutex<Page>> = OnceCell::new();
static PAGES: [OnceBox<Page>; PAGE_COUNT] = [const { OnceBox::new() }; PAGE_COUNT];

pub fn connect(env: &mut Env, directory: JObject) -> Result<()> {
    // SAFETY: `Dispatch.start` returns an array of arrays.
    let directory = unsafe { JObjectArray::<JObject>::from_raw(env, directory.into_raw()) };
    DIRECTORY.get_or_try_init(|| env.new_global_ref(directory).map(Into::into))?;
    Ok(())
}

/// Whether Java has the page for this slot.
#[inline]
pub fn has_page(index: u32) -> bool {
    PAGES[index as usize / PAGE_SIZE].get().is_some()
}

pub fn set_handler(jni: Jni, index: u32, handler: &JObject) {
    store(jni, index, 0, handler.as_raw());
}

pub fn set_subject(jni: Jni, index: u32, subject: &JObject) {
    store(jni, index, 1, subject.as_raw());
}

pub fn has_subject(jni: Jni, index: u32, object: &JObject) -> bool {
    let (functions, Some(page)) = (jni.functions(), PAGES[index as usize / PAGE_SIZE].get()) else { return false };
    // SAFETY: as in `store`; and the local reference is deleted at once.
    unsafe {
        let subject = (functions.GetObjectArrayElement)(jni.raw(), page.as_raw(), element(index, 1));
        let is_same = (functions.IsSameObject)(jni.raw(), subject, object.as_raw());
        (functions.DeleteLocalRef)(jni.raw(), subject);
        is_same
    }
}

/// Lets go of all three. After a delivery Java has done that itself.
pub fn clear(jni: Jni, index: u32) {
    for part in 0..ELEMENTS {
        store(jni, index, part, null_mut());
    }
}

#[inline]
fn store(jni: Jni, index: u32, part: usize, value: jobject) {
    if let Some(page) = PAGES[index as usize / PAGE_SIZE].get() {
        // SAFETY: the page is an `Object[]` that has this element, so nothing is thrown.
        unsafe { (jni.functions().SetObjectArrayElement)(jni.raw(), page.as_raw(), element(index, part), value) };
    }
}

#[inline]
fn element(index: u32, part: usize) -> i32 {
    (ELEMENTS * (index as usize % PAGE_SIZE) + part) as i32
}

/// Makes the page for this slot, unless Java has it.
#[cold]
pub fn make_page(jni: Jni, index: u32) -> Result<()> {
    let number = index as usize / PAGE_SIZE;
    let directory = clarion_core::lock(DIRECTORY.get().ok_or("Clarion has not started")?);
    let make = |env: &mut Env| {
        let page =
            env.new_object_array((ELEMENTS * PAGE_SIZE) as i32, jni_str!("java/lang/Object"), JObject::null())?;
        directory.set_element(env, number, &page)?;
        Ok(Box::new(env.new_global_ref(page)?))
    };
    PAGES[number].get_or_try_init(|| jni.with_env(make)).map(drop)
}
