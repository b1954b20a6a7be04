//! Apart from being a driver, this library is a layer for the OpenCL loader. Named in `OPENCL_LAYERS`, it lies below
//! any binding and Clarion, and writes a line to the file `SPY_LOG` for each command, wait or status query that a real
//! driver gets.

use std::fs::File;
use std::io::Write;
use std::sync::OnceLock;

use crate::abi::{INVALID_VALUE, SUCCESS};

const API_VERSION: u32 = 0x4240;
const EXECUTION_STATUS: u32 = 0x11D3;
const GET_EVENT_INFO: usize = 42;

/// No function takes more words than these. On Linux the surplus does no harm.
type Function = unsafe extern "C" fn(W, W, W, W, W, W, W, W, W, W, W, W, W, W) -> W;
type W = usize;

static BELOW: OnceLock<Vec<W>> = OnceLock::new();
static LOG: OnceLock<File> = OnceLock::new();

/// Each with its place in `cl_icd_dispatch`.
macro_rules! spies {
    ($($place:literal $name:ident)*) => {
        const NAMES: &[(usize, &str)] = &[$(($place, concat!(stringify!($name), "\n"))),*];
        const SPIES: &[Function] = &[$(spy::<$place>),*];
    };
}

spies! {
    41 clWaitForEvents 42 clGetEventInfo 46 clFlush 47 clFinish 48 clEnqueueReadBuffer 49 clEnqueueWriteBuffer
    50 clEnqueueCopyBuffer 59 clEnqueueNDRangeKernel 62 clEnqueueMarker 63 clEnqueueWaitForEvents 64 clEnqueueBarrier
    84 clCreateUserEvent 85 clSetUserEventStatus 105 clEnqueueMarkerWithWaitList 106 clEnqueueBarrierWithWaitList
}

#[rustfmt::skip]
#[allow(clippy::many_single_char_names)]
unsafe extern "C" fn spy<const PLACE: usize>(
    a: W, b: W, c: W, d: W, e: W, f: W, g: W, h: W, i: W, j: W, k: W, l: W, m: W, n: W,
) -> W {
    let name = NAMES.iter().find(|(place, _)| *place == PLACE && (PLACE != GET_EVENT_INFO || b as u32 == EXECUTION_STATUS));
    if let (Some((_, name)), Some(mut log)) = (name, LOG.get()) {
        log.write_all(name.as_bytes()).expect("the log takes a line");
    }
    // SAFETY: the loader gave this function for this place, and the arguments are its caller's.
    unsafe { std::mem::transmute::<W, Function>(BELOW.wait()[PLACE])(a, b, c, d, e, f, g, h, i, j, k, l, m, n) }
}

#[unsafe(no_mangle)]
extern "C" fn clGetLayerInfo(name: u32, _room: usize, version: Option<&mut u32>, _size: W) -> i32 {
    version.filter(|_| name == API_VERSION).map(|version| *version = 100).map_or(INVALID_VALUE, |()| SUCCESS)
}

#[unsafe(no_mangle)]
unsafe extern "C" fn clInitLayer(count: u32, below: *const W, own_count: &mut u32, own: &mut *const W) -> i32 {
    let Some(path) = std::env::var_os("SPY_LOG") else { return INVALID_VALUE };
    LOG.get_or_init(|| File::options().append(true).open(path).expect("the log exists"));
    // SAFETY: the loader passes a table of this many functions.
    let table =
        BELOW.get_or_init(|| unsafe { std::slice::from_raw_parts(below, count as usize) }.to_vec()).clone().leak();
    NAMES.iter().zip(SPIES).for_each(|(&(place, _), &spy)| table[place] = spy as W);
    (*own_count, *own) = (count, table.as_ptr());
    SUCCESS
}
