//! The name and the size by which observers know a command.

use std::sync::Mutex;

use clarion_core::command::Size;
use clarion_core::lock;
use once_cell::sync::Lazy;
use opencl3::kernel::CL_KERNEL_FUNCTION_NAME;
use opencl3::memory::CL_IMAGE_ELEMENT_SIZE;
use rustc_hash::FxHashMap;

use crate::driver::row::{Call, Role};
use crate::driver::{self, Id, Word, nesting};

/// A game that generates its kernels may have any number of names.
const MOST_NAMES: usize = 1 << 16;

type Names = FxHashMap<Box<[u8]>, &'static str>;

static KERNEL_NAMES: Lazy<Mutex<Names>> = Lazy::new(Mutex::default);

/// Of a command that the driver has accepted.
pub fn name(call: &Call) -> &'static str {
    let of_call = || call.row.name.strip_prefix("clEnqueue").unwrap_or(call.row.name);
    call.get(Role::Kernel).and_then(|kernel| kernel_name(kernel as Id)).unwrap_or_else(of_call)
}

/// Likewise.
pub fn size(call: &Call) -> Size {
    if call.row.has(Role::Kernel) {
        let dimensions = call.number(Role::Dimensions).unwrap_or(1).min(3) as usize;
        let sizes = |role, absent| {
            std::array::from_fn(|axis| (axis < dimensions).then(|| call.read(role, axis)).flatten().unwrap_or(absent))
        };
        let local = sizes(Role::LocalSize, 0).map(|size: u64| size as u32);
        return Size::Work { dimensions: dimensions as u8, global: sizes(Role::GlobalSize, 1), local };
    }
    let region = || (0..3).try_fold(element_size(call), |size, axis| size.checked_mul(call.read(Role::Region, axis)?));
    call.get(Role::Bytes).map(|bytes| bytes as u64).or_else(region).map_or(Size::None, Size::Bytes)
}

fn element_size(call: &Call) -> u64 {
    let Some(image) = call.get(Role::Image) else { return 1 };
    // SAFETY: the game has just passed the image to the driver.
    driver::number(|room, value, size| unsafe {
        driver::clGetImageInfo(image as Id, CL_IMAGE_ELEMENT_SIZE, room, value, size)
    })
    .unwrap_or(0)
}

/// The driver is asked each time, since a new kernel may have an old one's address.
fn kernel_name(kernel: Id) -> Option<&'static str> {
    // SAFETY: the game has just passed the kernel to the driver, which writes no more than it has room for.
    let ask =
        |room, value, size| unsafe { driver::clGetKernelInfo(kernel, CL_KERNEL_FUNCTION_NAME, room, value, size) };
    let (mut short, long) = ([0u8; 96], std::cell::OnceCell::new());
    let bytes = match driver::check(nesting::quietly(|| ask(short.len(), short.as_mut_ptr() as Word, 0))) {
        Ok(()) => &short[..],
        Err(_) => long.get_or_init(|| driver::list::<u8>(ask)).as_deref().ok()?,
    };
    let bytes = bytes.split(|&byte| byte == 0).next()?;
    let names = &mut *lock(&KERNEL_NAMES);
    names.get(bytes).copied().or_else(|| {
        (names.len() < MOST_NAMES)
            .then(|| *names.entry(bytes.into()).or_insert(String::from_utf8_lossy(bytes).into_owned().leak()))
    })
}
