//! The calls in which a driver sets itself up, makes a context or a queue, or compiles. Each has the safety rules of its
//! namesake.

use opencl3::command_queue::{CL_QUEUE_ON_DEVICE, CL_QUEUE_PROPERTIES};
use opencl3::device::CL_DEVICE_TYPE_ALL;
use opencl3::error_codes::CL_SUCCESS;

use crate::adoption;
use crate::driver::handle::{Handle, Owned};
use crate::driver::{self, Failure, Id, Word, nesting};
use crate::host::{self, host};
use crate::ledger::queues::{self, Properties};
use crate::observed::disguise;

pub unsafe fn clGetPlatformIDs(room: u32, platforms: Word, count: Word) -> i32 {
    // SAFETY: as the caller promises.
    guard(|| unsafe { driver::clGetPlatformIDs(room, platforms, count) })
}

pub unsafe fn clGetDeviceIDs(platform: Id, types: u64, room: u32, devices: Word, count: Word) -> i32 {
    // SAFETY: as the caller promises.
    guard(|| unsafe { driver::clGetDeviceIDs(platform, device_types(types), room, devices, count) })
}

pub unsafe fn clCreateContext(list: Word, count: u32, devices: Word, notify: Word, data: Word, error: Word) -> Id {
    // SAFETY: as the caller promises.
    unsafe {
        create_context(error, notify, data, |code| driver::clCreateContext(list, count, devices, notify, data, code))
    }
}

pub unsafe fn clCreateContextFromType(list: Word, types: u64, notify: Word, data: Word, error: Word) -> Id {
    let types = device_types(types);
    // SAFETY: as the caller promises.
    unsafe {
        create_context(error, notify, data, |code| driver::clCreateContextFromType(list, types, notify, data, code))
    }
}

pub unsafe fn clCreateCommandQueue(context: Id, device: Id, games: u64, error: Word) -> Id {
    // SAFETY: as the caller promises.
    unsafe {
        let create = |properties, code| driver::clCreateCommandQueue(context, device, properties, code);
        create_queue(context, games, Box::default(), error, create)
    }
}

pub unsafe fn clCreateCommandQueueWithProperties(context: Id, device: Id, list: Word, error: Word) -> Id {
    // SAFETY: as the caller promises.
    unsafe { create_queue_from_list(context, device, list, error, driver::clCreateCommandQueueWithProperties) }
}

pub unsafe fn clCreateCommandQueueWithPropertiesKHR(context: Id, device: Id, list: Word, error: Word) -> Id {
    // SAFETY: as the caller promises.
    unsafe { create_queue_from_list(context, device, list, error, driver::clCreateCommandQueueWithPropertiesKHR) }
}

pub unsafe fn clBuildProgram(program: Id, count: u32, devices: Word, options: Word, notify: Word, data: Word) -> i32 {
    // SAFETY: as the caller promises.
    compile(notify, || unsafe { driver::clBuildProgram(program, count, devices, options, notify, data) })
}

pub unsafe fn clCompileProgram(
    program: Id,
    count: u32,
    devices: Word,
    options: Word,
    header_count: u32,
    headers: Word,
    names: Word,
    notify: Word,
    data: Word,
) -> i32 {
    // SAFETY: as the caller promises.
    compile(notify, || unsafe {
        driver::clCompileProgram(program, count, devices, options, header_count, headers, names, notify, data)
    })
}

pub unsafe fn clLinkProgram(
    context: Id,
    count: u32,
    devices: Word,
    options: Word,
    part_count: u32,
    parts: Word,
    notify: Word,
    data: Word,
    error: Word,
) -> Id {
    // SAFETY: as the caller promises.
    compile(notify, || unsafe {
        driver::clLinkProgram(context, count, devices, options, part_count, parts, notify, data, error)
    })
}

/// LWJGL's `CL_DEVICE_TYPE_ALL` is the int -1, which widens to 64 one-bits. Rusticl and clvk refuse that.
fn device_types(types: u64) -> u64 {
    if types == u64::MAX { CL_DEVICE_TYPE_ALL } else { types }
}

fn guard<R: Failure>(call: impl FnOnce() -> R) -> R {
    host::guard(call).unwrap_or(R::FAILURE)
}

/// The guard takes microseconds, so a driver that may only be queueing the build is spared it.
fn compile<R: Failure>(notify: Word, call: impl FnOnce() -> R) -> R {
    if adoption::build_needs_guard() || notify == 0 { guard(call) } else { call() }
}

/// Also returns whether the object was made.
///
/// # Safety
/// `error` must be null or writable.
unsafe fn created(error: Word, create: impl FnOnce(Word) -> Id) -> (Id, bool) {
    let mut code = CL_SUCCESS;
    let object = guard(|| create(&raw mut code as Word));
    if error != 0 {
        // SAFETY: as the caller promises.
        unsafe { (error as *mut i32).write_unaligned(code) };
    }
    // PoCL returns a dummy context when it fails.
    (object, object != 0 && code == CL_SUCCESS)
}

/// # Safety
/// As for [`created`].
unsafe fn create_context(error: Word, notify: Word, data: Word, create: impl FnOnce(Word) -> Id) -> Id {
    // SAFETY: as the caller promises.
    let (id, is_made) = unsafe { created(error, create) };
    // SAFETY: the context is alive until the game has been given it.
    let made = is_made.then(|| (id, adoption::begin_context(unsafe { Handle::new(id) }).serial));
    host().adopt_error_handler(notify, data, made);
    id
}

/// `create` is given the properties, with profiling if an observer wants that and the device has it. `list` is the game's.
///
/// # Safety
/// As for [`created`].
unsafe fn create_queue(context: Id, games: u64, list: Box<[u64]>, error: Word, create: impl Fn(u64, Word) -> Id) -> Id {
    let wanted = if games & CL_QUEUE_ON_DEVICE == 0 { disguise::queue_properties(games) } else { games };
    // SAFETY: as the caller promises.
    let attempt = |properties| unsafe { created(error, |code| create(properties, code)) };
    let profiled = (wanted != games).then(|| nesting::quietly(|| attempt(wanted))).filter(|&(_, is_made)| is_made);
    let properties = Properties { games, hidden_list: profiled.map(|_| list) };
    let (id, is_made) = profiled.unwrap_or_else(|| attempt(games));
    // The driver hands a queue on the device out again and again, and only kernels enqueue on it.
    if is_made && properties.games & CL_QUEUE_ON_DEVICE == 0 {
        // SAFETY: the driver has accepted the context, and given a reference to the queue.
        unsafe { queues::begin(id, Some(Owned::new(id)), adoption::context(Handle::new(context)), properties) };
    }
    id
}

/// # Safety
/// As for `clCreateCommandQueueWithProperties`, which `create` must be.
unsafe fn create_queue_from_list(
    context: Id,
    device: Id,
    list: Word,
    error: Word,
    create: unsafe fn(Id, Id, Word, Word) -> Id,
) -> Id {
    const PROPERTIES: u64 = CL_QUEUE_PROPERTIES as u64;
    // SAFETY: a list is pairs of a name and a value, and ends with the name 0.
    let read = |index| unsafe { (list as *const u64).add(index).read_unaligned() };
    let pairs = (0..).step_by(2).take_while(|&at| list != 0 && read(at) != 0).map(|at| [read(at), read(at + 1)]);
    let pairs: Vec<_> = pairs.collect();
    let games = pairs.iter().find(|pair| pair[0] == PROPERTIES).map_or(0, |pair| pair[1]);
    let create = |properties, code| {
        let others = pairs.iter().filter(|pair| pair[0] != PROPERTIES).flatten().copied();
        let changed: Vec<_> = others.chain([PROPERTIES, properties, 0]).collect();
        // SAFETY: as the caller promises; and the changed list outlives the call.
        unsafe { create(context, device, if properties == games { list } else { changed.as_ptr() as Word }, code) }
    };
    let asked = pairs.iter().flatten().copied().chain((list != 0).then_some(0)).collect();
    // SAFETY: as the caller promises.
    unsafe { create_queue(context, games, asked, error, create) }
}
