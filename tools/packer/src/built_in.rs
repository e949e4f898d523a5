//! The scenes that come with Halation.

/// An ordinary scene file that is part of the program.
#[derive(Clone, Copy, Debug)]
pub struct BuiltIn {
    /// What [`pack`](crate::pack) knows it by.
    pub name: &'static str,
    /// What it shows, in a line.
    pub description: &'static str,
    /// The file.
    pub text: &'static str,
}

/// Every built-in scene.
pub const BUILT_IN: &[BuiltIn] = &[BuiltIn {
    name: "affine",
    description: "A live matrix, three kinds of shading, off-axis projection and raster scroll",
    text: include_str!("../scenes/affine.toml"),
}];
