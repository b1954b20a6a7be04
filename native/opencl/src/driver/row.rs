//! A row of the table of functions, and one call of its function.

use std::marker::PhantomData;

use types::{Id, Word};

macro_rules! roles {
    ($($(#[doc = $comment:literal])* $name:ident = $type:ty;)*) => {
        /// What an argument or a result means to Clarion.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Role {
            $($(#[doc = $comment])* $name,)*
        }

        const ROLE_COUNT: usize = [$(Role::$name),*].len();

        /// The type of each role in the driver's own signatures.
        pub mod types {
            $($(#[doc = $comment])* pub type $name = $type;)*
        }
    };
}

roles! {
    /// A pointer or a `size_t` that Clarion only passes on.
    Word = usize;
    Uint = u32;
    Int = i32;
    Long = u64;
    /// A handle, or 0. Clarion runs only where pointers have 64 bits, and never reads through one.
    Id = u64;

    /// An object that the call uses. The next five are such objects too.
    Object = u64;
    /// The queue of a command.
    Queue = u64;
    CommandBuffer = u64;
    /// The kernel that a command runs.
    Kernel = u64;
    /// The image in whose pixels a command's region is given.
    Image = u64;
    /// The program that the call builds.
    Built = u64;
    /// The object that the call releases.
    Released = u64;

    /// A command buffer's queues, or null for its own.
    QueueList = usize;
    WaitCount = u32;
    WaitList = usize;
    EventOut = usize;
    ErrorOut = usize;
    Blocks = u32;
    /// What a transfer reads or writes, or a buffer is made from.
    HostMemory = usize;
    /// The address that an earlier map returned.
    Mapping = usize;
    Bytes = usize;
    /// Where those begin in the call's first buffer, and in its second.
    Offset = usize;
    SecondOffset = usize;
    Region = usize;
    Dimensions = u32;
    GlobalSize = usize;
    LocalSize = usize;

    /// What a `clGet*Info` asks. Its last three arguments follow.
    Question = u32;
    Room = usize;
    Answer = usize;
    SizeOut = usize;

    KernelName = usize;
    ArgumentIndex = u32;
    ArgumentValue = usize;
    KernelsOut = usize;
    /// Where the driver puts the number of those kernels.
    CountOut = usize;

    /// A callback for a context's errors. Each callback goes with a `UserData`.
    OnError = usize;
    OnBuild = usize;
    /// One for an object's destruction.
    OnEnd = usize;
    /// That of `clEnqueueSVMFree`.
    OnFree = usize;
    UserData = usize;

    /// The results.
    Code = i32;
    NewContext = u64;
    NewQueue = u64;
    NewEvent = u64;
    NewBuffer = u64;
    NewProgram = u64;
    NewKernel = u64;
    NewSampler = u64;
    /// An extension's.
    NewObject = u64;
    NewMapping = usize;
    NewSharedMemory = usize;
}

const OBJECTS: [Role; 6] = [Role::Object, Role::Queue, Role::CommandBuffer, Role::Kernel, Role::Image, Role::Built];
pub const CALLBACKS: [Role; 4] = [Role::OnError, Role::OnBuild, Role::OnEnd, Role::OnFree];

pub struct Row {
    pub name: &'static str,
    roles: &'static [Role],
    pub result: Role,
    /// By role, the place of its first argument.
    places: [Option<u8>; ROLE_COUNT],
}

impl Row {
    pub const fn new(name: &'static str, roles: &'static [Role], result: Role) -> Self {
        let (mut places, mut place) = ([None; ROLE_COUNT], roles.len());
        while place > 0 {
            place -= 1;
            places[roles[place] as usize] = Some(place as u8);
        }
        Self { name, roles, result, places }
    }

    #[inline(always)]
    pub fn has(&self, role: Role) -> bool {
        self.places[role as usize].is_some()
    }

    #[inline(always)]
    pub fn is_enqueue(&self) -> bool {
        self.has(Role::Queue) || self.has(Role::CommandBuffer)
    }
}

/// A call that the game is making. Each argument is an integer or a pointer, so all are kept as words.
pub struct Call<'a> {
    pub row: &'static Row,
    pub words: &'a mut [Word],
}

/// The events that a call's command is to wait for.
#[derive(Clone, Copy)]
pub struct WaitList<'a> {
    start: *const Id,
    count: u32,
    call: PhantomData<&'a Id>,
}

impl WaitList<'_> {
    #[inline]
    pub fn events(self) -> impl Iterator<Item = Id> {
        // SAFETY: the function itself reads as many. A direct buffer may be unaligned.
        (0..self.count as usize).map(move |index| unsafe { self.start.add(index).read_unaligned() })
    }
}

/// What a call has given back.
#[derive(Clone, Copy)]
pub struct Returned {
    pub result: Word,
    pub code: i32,
    /// The command's, or 0.
    pub event: Id,
    /// The game did not ask for that, so its reference is the caller's.
    pub is_own_event: bool,
    /// How many kernels were made.
    pub count: u32,
}

impl<'a> Call<'a> {
    /// # Safety
    /// The words must be arguments that are valid for the row's function, as OpenCL says.
    #[inline(always)]
    pub unsafe fn new(row: &'static Row, words: &'a mut [Word]) -> Self {
        Self { row, words }
    }

    #[inline(always)]
    pub fn get(&self, role: Role) -> Option<Word> {
        self.row.places[role as usize].map(|place| self.words[usize::from(place)])
    }

    /// For a `cl_uint`, the rest of whose word is undefined.
    #[inline(always)]
    pub fn number(&self, role: Role) -> Option<u32> {
        self.get(role).map(|word| word as u32)
    }

    #[inline(always)]
    pub fn blocks(&self) -> bool {
        self.number(Role::Blocks).is_some_and(|blocks| blocks != 0)
    }

    #[inline(always)]
    pub fn set(&mut self, role: Role, word: Word) {
        if let Some(place) = self.row.places[role as usize] {
            self.words[usize::from(place)] = word;
        }
    }

    /// Makes the call through `pass_on`, and gives it a place for what the game has not asked for.
    #[inline(always)]
    pub fn with_outcome(&mut self, needs_event: bool, pass_on: impl FnOnce(&mut Self) -> Word) -> Returned {
        let (mut event, mut code, mut count): (Id, i32, u32) = (0, 0, 0);
        // Each role is named by itself, so that all of this folds for a row that is a constant.
        let games_event = self.lend(Role::EventOut, if needs_event { &raw mut event as Word } else { 0 });
        let games_code = self.lend(Role::ErrorOut, &raw mut code as Word);
        let games_count = self.lend(Role::CountOut, &raw mut count as Word);
        let result = pass_on(self);
        let code =
            self.read(Role::ErrorOut, 0).unwrap_or(if self.row.result == Role::Code { result as i32 } else { 0 });
        let event = if code == 0 { self.read(Role::EventOut, 0).unwrap_or(0) } else { 0 };
        let count = if code == 0 { self.read(Role::CountOut, 0).unwrap_or(0) } else { 0 };
        self.set(Role::EventOut, games_event);
        self.set(Role::ErrorOut, games_code);
        self.set(Role::CountOut, games_count);
        Returned { result, code, event, is_own_event: event != 0 && games_event == 0, count }
    }

    /// Puts `place` in for an argument that is null. Returns what the game gave.
    #[inline(always)]
    fn lend(&mut self, role: Role, place: Word) -> Word {
        let games = self.get(role).unwrap_or(0);
        if games == 0 {
            self.set(role, place);
        }
        games
    }

    /// What an argument points to. `None` if there is no such argument, or it is null.
    #[inline(always)]
    pub fn read<T: Copy>(&self, role: Role, index: usize) -> Option<T> {
        let start = self.get(role).filter(|&start| start != 0)? as *const T;
        // SAFETY: callers ask only for what the function itself reads or has written. A direct buffer may be unaligned.
        Some(unsafe { start.add(index).read_unaligned() })
    }

    #[inline(always)]
    pub fn wait_list(&self) -> WaitList<'a> {
        let start = self.get(Role::WaitList).unwrap_or(0) as *const Id;
        let count = if start.is_null() { 0 } else { self.number(Role::WaitCount).unwrap_or(0) };
        WaitList { start, count, call: PhantomData }
    }

    /// The objects that the call uses, beside those of its wait list.
    pub fn objects(&self) -> impl Iterator<Item = Id> {
        let all = self.row.roles.iter().zip(self.words.iter());
        all.filter(|(role, _)| OBJECTS.contains(role)).map(|(_, &word)| word as Id)
    }
}
