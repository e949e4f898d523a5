//! Pictures as files.

pub mod gif;
pub mod numbered;
pub mod palette;
pub mod png;

/// A whiteboard as a `.strokes` file.
pub fn strokes(artwork: &halation_core::stage::Artwork) -> Vec<u8> {
    let mut bytes = Vec::new();
    artwork.save(|part| bytes.extend(part));
    bytes
}
