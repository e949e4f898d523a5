//! The events that can still be undone, in a ring.

use bytemuck::{Pod, Zeroable};

use super::trail::Event;

#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Ends {
    oldest: u32,
    length: u32,
}

#[derive(Debug)]
pub(super) struct Log<'a> {
    pub ends: &'a mut Ends,
    /// At least one.
    pub slots: &'a mut [Event],
}

impl Log<'_> {
    pub fn len(&self) -> usize {
        (self.ends.length as usize).min(self.slots.len())
    }

    /// For an index of at most the number of slots.
    fn slot(&self, index: usize) -> usize {
        let count = self.slots.len();
        let slot = (self.ends.oldest as usize).min(count - 1) + index;
        slot.checked_sub(count).unwrap_or(slot)
    }

    pub fn get(&self, index: usize) -> Event {
        self.slots[self.slot(index)]
    }

    pub fn get_mut(&mut self, index: usize) -> &mut Event {
        &mut self.slots[self.slot(index)]
    }

    /// Oldest first.
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = Event> + ExactSizeIterator + Clone {
        (0..self.len()).map(|index| self.get(index))
    }

    /// Adds an event, and returns the oldest if that had to go.
    pub fn push(&mut self, event: Event) -> Option<Event> {
        let length = self.len();
        let replaced = core::mem::replace(self.get_mut(length), event);
        if length < self.slots.len() {
            self.ends.length = length as u32 + 1;
            return None;
        }
        self.ends.oldest = self.slot(1) as u32;
        Some(replaced)
    }

    pub fn drop_undone(&mut self) {
        let mut kept = 0;
        for index in 0..self.len() {
            let event = self.get(index);
            if !event.is_undone() {
                *self.get_mut(kept) = event;
                kept += 1;
            }
        }
        self.ends.length = kept as u32;
    }
}
