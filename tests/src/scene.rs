//! What to draw, with geometry in floating point.

use glam::{DAffine3, DVec3};
use halation_core::geometry::{Billboard, Line, Projection};
use halation_core::image::{Color, Ratio, Size};
use halation_core::light::{Harmonics, Light, Lights, Material};
use halation_core::math::Angle;
use halation_packer::model::Primitive;

/// One frame's worth of things.
#[derive(Clone, Debug)]
pub struct Scene<'a> {
    /// The frame's size.
    pub size: Size,
    /// What a byte of 255 means.
    pub ratio: Ratio,
    /// What shows where nothing is drawn.
    pub background: Color,
    /// The camera.
    pub viewpoint: Viewpoint,
    /// The hemisphere light from above.
    pub sky: Color,
    /// The hemisphere light from below.
    pub ground: Color,
    /// The light from all around.
    pub harmonics: Option<Harmonics>,
    /// The other lights.
    pub sources: Vec<Light>,
    /// In drawing order.
    pub items: Vec<Item<'a>>,
}

/// Something to draw.
#[derive(Clone, Debug)]
#[expect(clippy::large_enum_variant, reason = "nearly every item is a mesh")]
pub enum Item<'a> {
    /// A shape, and the transform from its space to the world.
    Mesh(Primitive, Material<'a>, DAffine3),
    /// A line.
    Line(Line),
    /// A billboard.
    Billboard(Billboard, Material<'a>),
}

/// A camera.
#[derive(Clone, Copy, Debug)]
pub struct Viewpoint {
    /// The origin of view space: the eye, or the middle of an off-axis window.
    pub position: DVec3,
    /// What it looks at.
    pub target: DVec3,
    /// What points up in the frame.
    pub up: DVec3,
    /// The lens.
    pub projection: Projection,
    /// The least distance that is drawn.
    pub near: f64,
    /// The greatest distance that is drawn.
    pub far: f64,
}

impl Viewpoint {
    /// An upright camera with a 45 degree lens.
    pub fn new(position: DVec3, target: DVec3) -> Self {
        Self {
            position,
            target,
            up: DVec3::Y,
            projection: Projection::Perspective {
                fov: Angle::from_degrees(45),
            },
            near: 0.25,
            far: 2000.0,
        }
    }
}

impl<'a> Scene<'a> {
    /// Items in the dark, on black, at ratio 1.
    pub fn new(size: Size, viewpoint: Viewpoint, items: Vec<Item<'a>>) -> Self {
        Self {
            size,
            ratio: Ratio::ONE,
            background: Color::BLACK,
            viewpoint,
            sky: Color::BLACK,
            ground: Color::BLACK,
            harmonics: None,
            sources: Vec::new(),
            items,
        }
    }

    /// All of its lights.
    pub fn lights(&self) -> Lights<'_> {
        Lights {
            harmonics: self.harmonics.as_ref(),
            sky: self.sky,
            ground: self.ground,
            sources: &self.sources,
        }
    }
}

/// A frame size.
///
/// # Panics
/// If the core has no such size.
pub const fn size(width: u16, height: u16) -> Size {
    Size::new(width, height).expect("each side is from 1 to 8192")
}
