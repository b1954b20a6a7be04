//! An array that grows a page at a time, never moves an element, and is read without a lock.

use once_cell::race::OnceBox;

/// Up to `COUNT` pages of `SIZE` elements.
pub struct Pages<T, const SIZE: usize, const COUNT: usize>([OnceBox<[T; SIZE]>; COUNT]);

impl<T: Default, const SIZE: usize, const COUNT: usize> Pages<T, SIZE, COUNT> {
    pub const fn new() -> Self {
        Self([const { OnceBox::new() }; COUNT])
    }

    /// The element, if its page was made.
    #[inline]
    pub fn get(&self, index: usize) -> Option<&T> {
        Some(&self.0.get(index / SIZE)?.get()?[index % SIZE])
    }

    /// The element, making its page if need be. `None` lies past the last page.
    #[inline]
    pub fn get_or_grow(&self, index: usize) -> Option<&T> {
        Some(&self.0.get(index / SIZE)?.get_or_init(Self::new_page)[index % SIZE])
    }

    /// Built on the heap, because a driver's thread may have a tiny stack.
    #[cold]
    fn new_page() -> Box<[T; SIZE]> {
        let page: Box<[T]> = std::iter::repeat_with(T::default).take(SIZE).collect();
        page.try_into().unwrap_or_else(|_| unreachable!("the page has SIZE elements"))
    }
}

impl<T: Default, const SIZE: usize, const COUNT: usize> Default for Pages<T, SIZE, COUNT> {
    fn default() -> Self {
        Self::new()
    }
}
