//! Writes the bodies of static methods that only pass their arguments on. They have no branch, and so need no stack
//! map. Of other bodies it reads only what they refer to.

use crate::classfile::number_at;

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

/// The constants that a `Code` attribute's field accesses and calls name. `None` if it is not bytecode (JVMS 6.5).
pub fn members_used_by(attribute: &[u8]) -> Option<Vec<u16>> {
    let word = |bytes: &[u8], at: usize| Some(i32::from_be_bytes(*bytes.get(at..)?.first_chunk()?));
    let code = attribute.get(8..)?.get(..usize::try_from(word(attribute, 4)?).ok()?)?;
    let (mut at, mut members) = (0, Vec::new());
    while let Some(&opcode) = code.get(at) {
        if matches!(opcode, 0xB2..=0xB9) {
            members.push(number_at(code, at + 1)?);
        }
        let table = (at + 4) & !3;
        let count = |number: i32| usize::try_from(number).ok();
        at = match opcode {
            0x10 | 0x12 | 0x15..=0x19 | 0x36..=0x3A | 0xA9 | 0xBC => at + 2,
            0x11 | 0x13 | 0x14 | 0x84 | 0x99..=0xA8 | 0xB2..=0xB8 | 0xBB | 0xBD | 0xC0 | 0xC1 | 0xC6 | 0xC7 => at + 3,
            0xC5 => at + 4,
            0xB9 | 0xBA | 0xC8 | 0xC9 => at + 5,
            0xC4 => at + if code.get(at + 1) == Some(&0x84) { 6 } else { 4 },
            0xAA => table + 16 + 4 * count(word(code, table + 8)?.checked_sub(word(code, table + 4)?)?)?,
            0xAB => table + 8 + 8 * count(word(code, table + 4)?)?,
            0xCA.. => return None,
            _ => at + 1,
        };
    }
    Some(members)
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
