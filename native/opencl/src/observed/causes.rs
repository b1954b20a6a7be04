//! Says why a call was refused, with the values. Each explanation has the codes that it is for, and finds the arguments
//! that it needs by their roles, so it serves every function that has those.

use std::ffi::{CStr, c_char};

use opencl3::command_queue::CL_QUEUE_DEVICE;
use opencl3::device::CL_DEVICE_MAX_WORK_ITEM_SIZES;
use opencl3::error_codes::*;
use opencl3::kernel::{
    CL_KERNEL_ARG_TYPE_NAME, CL_KERNEL_COMPILE_WORK_GROUP_SIZE, CL_KERNEL_FUNCTION_NAME, CL_KERNEL_NUM_ARGS,
    CL_KERNEL_WORK_GROUP_SIZE,
};
use opencl3::memory::CL_MEM_SIZE;
use opencl3::program::CL_PROGRAM_KERNEL_NAMES;

use super::listener::listener;
use super::{arguments, lives};
use crate::driver::handle::{Buffer, CommandQueue, Device, Handle, Kernel, Program};
use crate::driver::row::{Call, Role};
use crate::driver::{self, Id};

type Explanation = fn(&Call) -> Option<String>;

/// A driver checks its handles first, so after one of these codes they are valid.
const EXPLANATIONS: [(&[i32], Explanation); 6] = [
    (&[CL_INVALID_KERNEL_ARGS], unset_arguments),
    (&[CL_INVALID_ARG_SIZE, CL_INVALID_ARG_INDEX, CL_INVALID_ARG_VALUE], wrong_argument),
    (&[CL_INVALID_WORK_GROUP_SIZE, CL_INVALID_WORK_ITEM_SIZE, CL_INVALID_GLOBAL_WORK_SIZE], wrong_work_size),
    (&[CL_INVALID_VALUE], out_of_range),
    (&[CL_INVALID_KERNEL_NAME], unknown_kernel),
    (&[CL_MEM_OBJECT_ALLOCATION_FAILURE, CL_OUT_OF_RESOURCES, CL_OUT_OF_HOST_MEMORY, CL_INVALID_BUFFER_SIZE], memory),
];
/// Of what is alive.
const MOST_LINES: usize = 5;

/// Empty if there is nothing to add.
pub fn explain(call: &Call, code: i32) -> String {
    let mut fitting = EXPLANATIONS.iter().filter(|(codes, _)| codes.contains(&code));
    fitting.find_map(|(_, explain)| explain(call)).unwrap_or_default()
}

/// For a call with a kernel that is alive.
pub fn kernel_name(call: &Call) -> String {
    kernel_of(call).map(|kernel| kernel.text(CL_KERNEL_FUNCTION_NAME)).unwrap_or_default()
}

/// The errors of a build's log come first, each with the lines that follow it.
pub fn errors_first(log: &str) -> String {
    let mut messages: Vec<(bool, String)> = Vec::new();
    for line in log.lines() {
        let place = |word| line.to_lowercase().find(word).unwrap_or(usize::MAX);
        let (error, warning) = (place("error:").min(place("error ")), place("warning:").min(place("warning ")));
        match messages.last_mut() {
            Some((_, text)) if error == warning => *text += &format!("{line}\n"),
            _ => messages.push((error >= warning, format!("{line}\n"))),
        }
    }
    messages.sort_by_key(|&(is_no_error, _)| is_no_error);
    messages.into_iter().map(|(_, text)| text).collect()
}

fn unset_arguments(call: &Call) -> Option<String> {
    let kernel = kernel_of(call)?;
    let unset = arguments::unset(kernel.id(), kernel.number(CL_KERNEL_NUM_ARGS).ok()?);
    let places = unset.iter().map(|place| format!("argument {place}")).reduce(|all, next| all + ", " + &next)?;
    Some(format!("never set on the kernel {}: {places}", kernel_name(call)))
}

fn wrong_argument(call: &Call) -> Option<String> {
    let (kernel, place, name) = (kernel_of(call)?, call.number(Role::ArgumentIndex)?, kernel_name(call));
    let count: u32 = kernel.number(CL_KERNEL_NUM_ARGS).ok()?;
    if place >= count {
        return Some(format!("argument {place} was set, and the kernel {name} has {count}, counted from 0"));
    }
    // SAFETY: the kernel is alive, and the driver writes no more than it has room for.
    let type_name = driver::text(driver::list(|room, value, size| unsafe {
        driver::clGetKernelArgInfo(kernel.id(), place, CL_KERNEL_ARG_TYPE_NAME, room, value, size)
    }));
    let wanted = match size_of_type(&type_name) {
        Some(size) => format!(", and its type {type_name} takes {size}"),
        None if type_name.is_empty() => "; build with -cl-kernel-arg-info to be told its type".into(),
        None => format!(", and has the type {type_name}"),
    };
    Some(format!("argument {place} of the kernel {name} was given {} bytes{wanted}", call.get(Role::Bytes)?))
}

fn size_of_type(name: &str) -> Option<usize> {
    if name.ends_with('*') {
        return Some(size_of::<Id>());
    }
    let scalar = name.trim_end_matches(|it: char| it.is_ascii_digit());
    let size = match scalar.strip_prefix('u').unwrap_or(scalar) {
        "char" => 1,
        "short" | "half" => 2,
        "int" | "float" => 4,
        "long" | "double" => 8,
        _ => return None,
    };
    // A vector of three takes the room of four.
    Some(size * name[scalar.len()..].parse().map_or(1, usize::next_power_of_two))
}

fn wrong_work_size(call: &Call) -> Option<String> {
    let (kernel, dimensions) = (kernel_of(call)?, call.number(Role::Dimensions)?.min(3) as usize);
    let sizes = |role| (0..dimensions).map_while(|axis| call.read(role, axis)).collect::<Vec<usize>>();
    let (global, local) = (sizes(Role::GlobalSize), sizes(Role::LocalSize));
    let device = handle::<CommandQueue>(call.get(Role::Queue)? as Id).number(CL_QUEUE_DEVICE).ok()?;
    let ask = |name| {
        // SAFETY: both are alive, and the driver writes no more than it has room for.
        driver::list::<usize>(move |room, value, size| unsafe {
            driver::clGetKernelWorkGroupInfo(kernel.id(), device, name, room, value, size)
        })
    };
    let in_all = *ask(CL_KERNEL_WORK_GROUP_SIZE).ok()?.first()?;
    let by_axis: Vec<usize> = handle::<Device>(device).list(CL_DEVICE_MAX_WORK_ITEM_SIZES).ok()?;
    let required = ask(CL_KERNEL_COMPILE_WORK_GROUP_SIZE).ok().filter(|sizes| sizes.iter().any(|&size| size != 0));
    let hint = match required {
        _ if global.iter().zip(&local).any(|(&all, &part)| !all.is_multiple_of(part)) => {
            ", which does not divide it".into()
        }
        Some(required) => format!(", and requires {required:?}"),
        None => String::new(),
    };
    Some(format!(
        "the kernel {} was given the global size {global:?} and the local size {local:?}{hint}; \
         the device allows it {in_all} items in a group, and {by_axis:?} by axis",
        kernel_name(call)
    ))
}

fn out_of_range(call: &Call) -> Option<String> {
    let length = call.get(Role::Bytes)?;
    let offsets = [call.get(Role::Offset)?].into_iter().chain(call.get(Role::SecondOffset));
    let names = if call.row.has(Role::SecondOffset) { ["source", "target"] } else { ["buffer"; 2] };
    // The queue comes first.
    call.objects().skip(1).zip(offsets).zip(names).find_map(|((buffer, offset), name)| {
        let size: usize = handle::<Buffer>(buffer).number(CL_MEM_SIZE).ok()?;
        let fits = offset.checked_add(length).is_some_and(|end| end <= size) && length > 0;
        (!fits).then(|| format!("{length} bytes at the offset {offset} were asked for, and the {name} has {size}"))
    })
}

fn unknown_kernel(call: &Call) -> Option<String> {
    let asked = call.get(Role::KernelName).filter(|&name| name != 0)?;
    // SAFETY: the driver has just read the name.
    let asked = unsafe { CStr::from_ptr(asked as *const c_char) }.to_string_lossy();
    let names = handle::<Program>(call.get(Role::Object)? as Id).text(CL_PROGRAM_KERNEL_NAMES).replace(';', ", ");
    Some(format!("\"{asked}\" was asked for, and the program has {}", if names.is_empty() { "none" } else { &names }))
}

pub fn memory(call: &Call) -> Option<String> {
    let is_allocation = matches!(call.row.result, Role::NewBuffer | Role::NewSharedMemory);
    let asked = call.get(Role::Bytes).filter(|_| is_allocation).map(|bytes| format!("{bytes} bytes were asked for\n"));
    let largest = lives::alive().into_iter().filter(|it| it.bytes > 0).take(MOST_LINES).map(|it| {
        let site = listener().text(it.site);
        let line = site.lines().next().unwrap_or("an unknown place");
        format!("alive: {} x {}, {} bytes, made at {line}\n", it.count, it.kind, it.bytes)
    });
    Some(asked.into_iter().chain(largest).collect())
}

fn kernel_of<'a>(call: &Call<'a>) -> Option<Handle<'a, Kernel>> {
    let of_setter = || call.get(Role::Object).filter(|_| call.row.has(Role::ArgumentIndex));
    Some(handle(call.get(Role::Kernel).or_else(of_setter)? as Id))
}

fn handle<'a, C>(id: Id) -> Handle<'a, C> {
    // SAFETY: only objects of the game's present call come here, which the driver has just taken for valid.
    unsafe { Handle::new(id) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_type_has_the_size_that_opencl_gives_it() {
        let sizes = ["uchar", "float3", "ulong16", "int*", "my_struct2"].map(size_of_type);
        assert_eq!(sizes, [Some(1), Some(16), Some(128), Some(8), None]);
    }

    #[test]
    fn an_error_takes_its_excerpt_to_the_front() {
        let log = "1: warning: an error may follow\n  a\n2: error: no warning here\n  b\n";
        assert_eq!(errors_first(log), "2: error: no warning here\n  b\n1: warning: an error may follow\n  a\n");
    }
}
