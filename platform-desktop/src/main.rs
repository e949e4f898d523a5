//! The Halation player.

fn main() {}
