//! The bodies of methods that only pass their arguments on. They have no branch, and so need no stack map.

const ILOAD: u8 = 0x15;
const IRETURN: u8 = 0xAC;
const INVOKEVIRTUAL: u8 = 0xB6;
const INVOKESTATIC: u8 = 0xB8;

pub struct Code<'a> {
    parameters: Vec<&'a str>,
    result: &'a str,
    is_static: bool,
    bytes: Vec<u8>,
}

/// The descriptor of each parameter.
pub fn parameters_of(descriptor: &str) -> Vec<&str> {
    let mut rest = descriptor.strip_prefix('(').and_then(|it| it.split_once(')')).unwrap_or_default().0;
    std::iter::from_fn(|| {
        let start = rest.find(|letter| letter != '[')?;
        let end = if rest[start..].starts_with('L') { rest.find(';')? } else { start };
        let parameter;
        (parameter, rest) = rest.split_at_checked(end + 1)?;
        Some(parameter)
    })
    .collect()
}

pub fn result_of(descriptor: &str) -> &str {
    descriptor.split_once(')').unwrap_or_default().1
}

impl<'a> Code<'a> {
    pub fn new(descriptor: &'a str, is_static: bool) -> Self {
        Self { parameters: parameters_of(descriptor), result: result_of(descriptor), is_static, bytes: Vec::new() }
    }

    /// Calls a method that is declared like this one, with all the arguments. `method` is its index in the pool.
    pub fn pass_all(mut self, method: u16) -> Self {
        if !self.is_static {
            self.bytes.extend([ILOAD + variant("L"), 0]);
        }
        let (places, instruction) =
            (0..self.parameters.len(), if self.is_static { INVOKESTATIC } else { INVOKEVIRTUAL });
        self.load(places).invoke(instruction, method)
    }

    /// Calls a static method with whatever the last call returned, and the arguments at these places.
    pub fn pass(self, places: &[usize], method: u16) -> Self {
        self.load(places.iter().copied()).invoke(INVOKESTATIC, method)
    }

    /// The body of a `Code` attribute, which returns what the last call did.
    pub fn into_attribute(mut self) -> Vec<u8> {
        self.bytes.push(IRETURN + variant(self.result));
        let (locals, length, no_handlers_or_attributes) =
            (self.local_of(self.parameters.len()), self.bytes.len() as u32, [0; 4]);
        // A result may lie below the arguments.
        let sizes = [locals + 2, locals].map(u16::to_be_bytes);
        [sizes.as_flattened(), &length.to_be_bytes(), &self.bytes, &no_handlers_or_attributes].concat()
    }

    fn load(mut self, places: impl IntoIterator<Item = usize>) -> Self {
        for place in places {
            self.bytes.extend([ILOAD + variant(self.parameters[place]), self.local_of(place) as u8]);
        }
        self
    }

    fn invoke(mut self, instruction: u8, method: u16) -> Self {
        self.bytes.push(instruction);
        self.bytes.extend(method.to_be_bytes());
        self
    }

    fn local_of(&self, place: usize) -> u16 {
        let words = self.parameters[..place].iter().map(|&kind| if matches!(kind, "J" | "D") { 2 } else { 1 });
        u16::from(!self.is_static) + words.sum::<u16>()
    }
}

/// The loads and the returns are numbered alike: int, long, float, double, reference, and then void.
fn variant(kind: &str) -> u8 {
    match kind.as_bytes().first() {
        Some(b'J') => 1,
        Some(b'F') => 2,
        Some(b'D') => 3,
        Some(b'L' | b'[') => 4,
        Some(b'V') => 5,
        _ => 0,
    }
}
