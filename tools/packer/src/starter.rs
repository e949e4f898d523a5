//! The scene file that `halation new` writes.
