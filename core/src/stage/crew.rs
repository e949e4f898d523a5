//! Runs a pass over bands, on one thread or several.
//!
//! Bands share nothing that they write, so the order in which they are taken changes no pixel.

use super::arena::{Layout, Worker};
use super::{StageError, Statistics};

/// What became of some bands.
pub(super) type Outcome = Result<Statistics, StageError>;

/// Every thread's memory.
pub(super) struct Crew<'a> {
    pub layout: &'a Layout,
    pub memory: &'a mut [u32],
}

impl Crew<'_> {
    /// Does `work` on each band in order, on this thread.
    pub fn in_order<Band>(
        &mut self,
        bands: impl Iterator<Item = Band>,
        work: impl FnMut(&mut Worker<'_>, Band) -> Outcome,
    ) -> Outcome {
        shift(self.layout, self.memory, bands, work)
    }

    /// Does `work` on each band, with every thread that the settings allow.
    pub fn together<Band>(
        &mut self,
        bands: impl Iterator<Item = Band> + Send,
        work: impl Fn(&mut Worker<'_>, Band) -> Outcome + Sync,
    ) -> Outcome {
        #[cfg(feature = "threads")]
        if self.layout.workers > 1 {
            let queue = std::sync::Mutex::new(bands);
            let next = || queue.lock().ok()?.next();
            let layout = self.layout;
            return in_parallel(self.memory.chunks_mut(layout.worker()), &|memory| {
                shift(layout, memory, core::iter::from_fn(next), &work)
            });
        }
        self.in_order(bands, work)
    }

    /// Does two jobs, at once if the settings allow.
    pub fn both<A: Send, B: Send>(
        &self,
        first: impl FnOnce() -> A + Send,
        second: impl FnOnce() -> B + Send,
    ) -> (A, B) {
        #[cfg(feature = "threads")]
        if self.layout.workers > 1 {
            return rayon::join(first, second);
        }
        (first(), second())
    }
}

/// One worker takes bands until there are none.
fn shift<Band>(
    layout: &Layout,
    memory: &mut [u32],
    mut bands: impl Iterator<Item = Band>,
    mut work: impl FnMut(&mut Worker<'_>, Band) -> Outcome,
) -> Outcome {
    let mut worker = layout.equip(memory).ok_or(StageError::Arena)?;
    bands.try_fold(Statistics::default(), |sum, band| {
        Ok(sum + work(&mut worker, band)?)
    })
}

/// The calling thread takes the first share, so that it starts at once and is never idle.
#[cfg(feature = "threads")]
fn in_parallel(
    shares: core::slice::ChunksMut<'_, u32>,
    shift: &(dyn Fn(&mut [u32]) -> Outcome + Sync),
) -> Outcome {
    let mut outcomes = std::vec![Ok(Statistics::default()); shares.len()];
    rayon::in_place_scope(|scope| {
        let mut shares = shares.zip(&mut outcomes);
        let own = shares.next();
        for (memory, outcome) in shares {
            scope.spawn(move |_| *outcome = shift(memory));
        }
        if let Some((memory, outcome)) = own {
            *outcome = shift(memory);
        }
    });
    let mut outcomes = outcomes.into_iter();
    outcomes.try_fold(Statistics::default(), |sum, outcome| Ok(sum + outcome?))
}
