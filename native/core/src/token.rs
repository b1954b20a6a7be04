//! What a driver holds as `user_data`, in place of a reference.

/// A slot's index in the low half and its generation in the high half. A live token is always positive.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Token(pub u64);

impl Token {
    #[inline]
    pub fn new(index: u32, generation: u32) -> Self {
        Self(u64::from(generation) << 32 | u64::from(index))
    }

    /// The next token of the same slot.
    #[inline]
    pub fn successor(self) -> Self {
        Self::new(self.index(), if self.generation() == i32::MAX as u32 { 1 } else { self.generation() + 1 })
    }

    #[inline]
    pub fn index(self) -> u32 {
        self.0 as u32
    }

    #[inline]
    pub fn generation(self) -> u32 {
        (self.0 >> 32) as u32
    }
}
