//! The bodies of static methods that only pass their arguments on. They have no branch, and so need no stack map.

const ILOAD: u8 = 0x15;
const IRETURN: u8 = 0xAC;
const INVOKESTATIC: u8 = 0xB8;

pub struct Code<'a> {
    parameters: Vec<&'a str>,
    result: &'a str,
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
    pub fn new(descriptor: &'a str) -> Self {
        Self { parameters: parameters_of(descriptor), result: result_of(descriptor), bytes: Vec::new() }
    }

    /// Calls the static method at this index of the constant pool, with all the arguments.
    pub fn pass_all(self, method: u16) -> Self {
        let places: Vec<_> = (0..self.parameters.len()).collect();
        self.pass(&places, method)
    }

    /// The same with whatever the last call returned, and the arguments at these places.
    pub fn pass(mut self, places: &[usize], method: u16) -> Self {
        for &place in places {
            self.bytes.extend([ILOAD + variant(self.parameters[place]), self.local_of(place) as u8]);
        }
        self.bytes.push(INVOKESTATIC);
        self.bytes.extend(method.to_be_bytes());
        self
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

    fn local_of(&self, place: usize) -> u16 {
        self.parameters[..place].iter().map(|&kind| if matches!(kind, "J" | "D") { 2 } else { 1 }).sum()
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
