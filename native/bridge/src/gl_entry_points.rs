//! OpenGL's debug output for a binding with raw handles, under the option `errors`. The driver always has Clarion's
//! callback, whose user data is the game's own callback, and the game's queries answer as if it had the latter.

use std::collections::HashSet;
use std::ffi::c_char;
use std::sync::Mutex;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use clarion_core::lock;
use once_cell::sync::Lazy;

use crate::trampolines;

// From the OpenGL registry.
const DEBUG_CALLBACK_FUNCTION: u32 = 0x8244;
const DEBUG_CALLBACK_USER_PARAM: u32 = 0x8245;

/// The function is 0 while the game has none.
#[derive(PartialEq, Eq, Hash)]
struct GamesCallback {
    function: usize,
    data: usize,
}

type OnMessage = unsafe extern "system" fn(u32, u32, u32, u32, i32, *const c_char, usize);
type OnAmdMessage = unsafe extern "system" fn(u32, u32, u32, i32, *const c_char, usize);

const KHR: usize = 0;
const ARB: usize = 1;
const AMD: usize = 2;
const GET_POINTER: usize = 3;

/// The driver's own, in that order.
static ADDRESSES: [AtomicUsize; 4] = [const { AtomicUsize::new(0) }; 4];
/// Nothing tells when a context is gone, so each stays. A game has a few.
static CALLBACKS: Lazy<Mutex<HashSet<&'static GamesCallback>>> = Lazy::new(Mutex::default);

/// The address that the binding is to call. A second driver's functions are left alone.
///
/// # Safety
/// `found` must be 0 or the driver's function of this name, for as long as the process lasts.
pub unsafe fn address_for(name: &str, found: usize) -> usize {
    let (place, own) = match name {
        "glDebugMessageCallback" => (KHR, set_callback::<KHR> as *const ()),
        "glDebugMessageCallbackARB" => (ARB, set_callback::<ARB> as *const ()),
        "glDebugMessageCallbackAMD" => (AMD, set_callback::<AMD> as *const ()),
        "glGetPointerv" => (GET_POINTER, get_pointer as *const ()),
        _ => return found,
    };
    let _ = ADDRESSES[place].compare_exchange(0, found, Relaxed, Relaxed);
    if found != 0 && ADDRESSES[place].load(Relaxed) == found { own as usize } else { found }
}

unsafe extern "system" fn set_callback<const EXTENSION: usize>(function: usize, data: usize) {
    let kept = keep(GamesCallback { function, data });
    let own = if EXTENSION == AMD { on_amd_message as *const () } else { on_message as *const () };
    // SAFETY: this is called only once the driver's function has been found, which has this type.
    let set =
        unsafe { std::mem::transmute::<usize, extern "system" fn(usize, usize)>(ADDRESSES[EXTENSION].load(Relaxed)) };
    set(own as usize, std::ptr::from_ref(kept) as usize);
}

fn keep(callback: GamesCallback) -> &'static GamesCallback {
    let all = &mut *lock(&CALLBACKS);
    let kept = all.get(&callback).copied().unwrap_or_else(|| Box::leak(Box::new(callback)));
    all.insert(kept);
    kept
}

unsafe extern "system" fn get_pointer(name: u32, answer: *mut usize) {
    // SAFETY: as in `set_callback`; and the game's pointer is writable.
    unsafe {
        let get = std::mem::transmute::<usize, unsafe extern "system" fn(u32, *mut usize)>(
            ADDRESSES[GET_POINTER].load(Relaxed),
        );
        let ask = |name| {
            let mut pointer = 0;
            get(name, &raw mut pointer);
            pointer
        };
        let is_about_callback = name == DEBUG_CALLBACK_FUNCTION || name == DEBUG_CALLBACK_USER_PARAM;
        if answer.is_null() || !is_about_callback || ask(DEBUG_CALLBACK_FUNCTION) != on_message as *const () as usize {
            return get(name, answer);
        }
        let games = &*(ask(DEBUG_CALLBACK_USER_PARAM) as *const GamesCallback);
        answer.write_unaligned(if name == DEBUG_CALLBACK_FUNCTION { games.function } else { games.data });
    }
}

unsafe extern "system" fn on_message(
    source: u32,
    category: u32,
    id: u32,
    severity: u32,
    length: i32,
    text: *const c_char,
    games: &GamesCallback,
) {
    // SAFETY: the arguments are the driver's, and the game gave its function for just these.
    unsafe {
        trampolines::gl_debug(source, category, id, severity, length, text, 0);
        if let Some(function) = std::mem::transmute::<usize, Option<OnMessage>>(games.function) {
            function(source, category, id, severity, length, text, games.data);
        }
    }
}

unsafe extern "system" fn on_amd_message(
    id: u32,
    category: u32,
    severity: u32,
    length: i32,
    text: *const c_char,
    games: &GamesCallback,
) {
    // SAFETY: as in `on_message`.
    unsafe {
        trampolines::gl_debug_amd(id, category, severity, length, text, 0);
        if let Some(function) = std::mem::transmute::<usize, Option<OnAmdMessage>>(games.function) {
            function(id, category, severity, length, text, games.data);
        }
    }
}
