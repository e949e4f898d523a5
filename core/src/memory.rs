//! Carving typed arrays from the words that a caller lends.

use bytemuck::Pod;

/// Memory that has not been handed out yet.
pub struct Arena<'a>(pub &'a mut [u32]);

impl<'a> Arena<'a> {
    /// The next so many items, if there is room. They hold whatever was there before.
    pub fn take<T: Pod>(&mut self, count: usize) -> Option<&'a mut [T]> {
        let bytes = count.checked_mul(size_of::<T>())?;
        let words = self.0.split_off_mut(..bytes.div_ceil(4))?;
        let all: &mut [u8] = bytemuck::cast_slice_mut(words);
        bytemuck::try_cast_slice_mut(all.get_mut(..bytes)?).ok()
    }
}

/// An [`Arena`]'s words, to read back what was put there.
pub struct Shelf<'a>(pub &'a [u32]);

impl<'a> Shelf<'a> {
    /// The next so many items, if there are that many.
    pub fn take<T: Pod>(&mut self, count: usize) -> Option<&'a [T]> {
        let bytes = count.checked_mul(size_of::<T>())?;
        let all: &[u8] = bytemuck::cast_slice(self.0.split_off(..bytes.div_ceil(4))?);
        bytemuck::try_cast_slice(all.get(..bytes)?).ok()
    }
}
