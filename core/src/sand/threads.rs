//! Work in two parts. How it is parted never depends on the threads, so no result does.

/// Does two jobs: `at_once`, if there are threads, or else in order.
#[inline(always)]
pub(super) fn both<A: Send, B: Send>(
    at_once: bool,
    first: impl FnOnce() -> A + Send,
    second: impl FnOnce() -> B + Send,
) -> (A, B) {
    match at_once {
        #[cfg(feature = "threads")]
        true => rayon::join(first, second),
        _ => (first(), second()),
    }
}
