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

macro_rules! built_in {
    ($name:literal, $description:literal) => {
        BuiltIn {
            name: $name,
            description: $description,
            text: include_str!(concat!("../scenes/", $name, ".toml")),
        }
    };
}

/// Every built-in scene, in the order of the tour.
pub const BUILT_IN: &[BuiltIn] = &[
    built_in!(
        "shrine",
        "A keeper with a lantern walks to a forest shrine at dusk: hair, cloth, haze and glare"
    ),
    built_in!(
        "storm",
        "Lightning finds its way to towers and trees, and lights them"
    ),
    built_in!("desert", "Dunes migrate with the wind under a low sun"),
    built_in!(
        "sandbox",
        "A bucket, shoes, a tyre and a splash in sand, mud or snow"
    ),
    built_in!(
        "whiteboard",
        "A board of glowing ink, which keeps what you draw"
    ),
    built_in!(
        "affine",
        "A live matrix, three kinds of shading, off-axis projection and raster scroll"
    ),
];
