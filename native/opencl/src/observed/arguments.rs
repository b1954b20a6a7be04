//! Reads a call's arguments by the letters of its row in the table.

use std::sync::Mutex;

use clarion_core::command::Size;
use clarion_core::lock;
use once_cell::sync::Lazy;
use opencl3::kernel::CL_KERNEL_FUNCTION_NAME;
use opencl3::memory::CL_IMAGE_ELEMENT_SIZE;
use rustc_hash::FxHashMap;

use crate::driver::{self, Id, Word};

/// A game that generates its kernels may have any number of names.
const MOST_NAMES: usize = 1 << 16;

type Names = FxHashMap<Box<[u8]>, &'static str>;

static KERNEL_NAMES: Lazy<Mutex<Names>> = Lazy::new(Mutex::default);

/// The arguments of a call that the game is making, which must be valid as OpenCL says.
pub struct Arguments<'a> {
    pub function: &'static str,
    letters: &'static str,
    pub words: &'a mut [Word],
}

impl<'a> Arguments<'a> {
    /// # Safety
    /// The letters must describe the words, and each pointer among these must be null or valid for the function.
    pub unsafe fn new(function: &'static str, letters: &'static str, words: &'a mut [Word]) -> Self {
        Self { function, letters, words }
    }

    #[inline]
    pub fn place(&self, letter: u8) -> Option<usize> {
        self.letters.bytes().position(|it| it == letter)
    }

    #[inline]
    pub fn get(&self, letter: u8) -> Option<Word> {
        self.place(letter).map(|place| self.words[place])
    }

    /// For a `cl_uint`, the rest of whose word is undefined.
    #[inline]
    pub fn number(&self, letter: u8) -> Option<u32> {
        self.get(letter).map(|word| word as u32)
    }

    /// Passes this pointer where the game passes null.
    #[inline]
    pub fn supply(&mut self, letter: u8, pointer: Word) {
        if let Some(place) = self.place(letter).filter(|&place| self.words[place] == 0) {
            self.words[place] = pointer;
        }
    }

    /// What an argument points to. `None` if there is no such argument, or it is null.
    pub fn read<T: Copy>(&self, letter: u8, index: usize) -> Option<T> {
        let start = self.get(letter).filter(|&start| start != 0)? as *const T;
        // SAFETY: callers ask only for what the function itself reads or has written. A direct buffer may be unaligned.
        Some(unsafe { start.add(index).read_unaligned() })
    }

    /// Every object that the call uses, and a kernel's argument that has the size of one.
    pub fn handles(&self) -> impl Iterator<Item = Id> {
        let named = self.letters.bytes().zip(self.words.iter()).filter(|(letter, _)| b"hqkip".contains(letter));
        let listed = (0..self.number(b'n').unwrap_or(0) as usize).map_while(|index| self.read(b'l', index));
        named.map(|(_, &word)| word as Id).chain(listed).chain(self.kernel_argument())
    }

    /// What `clSetKernelArg` sets, if that has the size of a handle.
    pub fn kernel_argument(&self) -> Option<Id> {
        (self.get(b'z') == Some(size_of::<Id>())).then(|| self.read(b'v', 0)).flatten()
    }

    /// Of a `clCreateKernelsInProgram` that has succeeded.
    pub fn kernels_made(&self) -> impl Iterator<Item = Id> {
        (0..self.read::<u32>(b'c', 0).unwrap_or(0) as usize).map_while(|index| self.read(b'K', index))
    }

    /// Of a command that the driver has accepted.
    pub fn command_name(&self) -> &'static str {
        let of_call = || self.function.strip_prefix("clEnqueue").unwrap_or(self.function);
        self.get(b'k').and_then(|kernel| kernel_name(kernel as Id)).unwrap_or_else(of_call)
    }

    /// Likewise.
    pub fn command_size(&self) -> Size {
        if self.place(b'k').is_some() {
            let dimensions = self.number(b'd').unwrap_or(1).min(3) as usize;
            let sizes = |letter, absent| {
                std::array::from_fn(|axis| {
                    (axis < dimensions).then(|| self.read(letter, axis)).flatten().unwrap_or(absent)
                })
            };
            let local = sizes(b's', 0).map(|size: u64| size as u32);
            return Size::Work { dimensions: dimensions as u8, global: sizes(b'g', 1), local };
        }
        let region = || (0..3).try_fold(self.element_size(), |size, axis| size.checked_mul(self.read(b'r', axis)?));
        self.get(b'z').map(|bytes| bytes as u64).or_else(region).map_or(Size::None, Size::Bytes)
    }

    fn element_size(&self) -> u64 {
        let Some(image) = self.get(b'i') else { return 1 };
        // SAFETY: the game has just passed the image to the driver.
        driver::number(|room, value, size| unsafe {
            driver::clGetImageInfo(image as Id, CL_IMAGE_ELEMENT_SIZE, room, value, size)
        })
        .unwrap_or(0)
    }
}

/// The driver is asked each time, since a new kernel may have an old one's address.
fn kernel_name(kernel: Id) -> Option<&'static str> {
    // SAFETY: the game has just passed the kernel to the driver, which writes no more than it has room for.
    let ask =
        |room, value, size| unsafe { driver::clGetKernelInfo(kernel, CL_KERNEL_FUNCTION_NAME, room, value, size) };
    let (mut short, long) = ([0u8; 96], std::cell::OnceCell::new());
    let bytes = match driver::check(ask(short.len(), short.as_mut_ptr().cast(), std::ptr::null_mut())) {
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
