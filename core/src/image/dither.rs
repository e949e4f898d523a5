//! The pattern that every ordered dither uses.

/// Bayer's 4x4 pattern, by row and then column: the order, from 0 to 15, in which pixels step up.
pub const BAYER: [[u8; 4]; 4] = [[0, 8, 2, 10], [12, 4, 14, 6], [3, 11, 1, 9], [15, 7, 13, 5]];
