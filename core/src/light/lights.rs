//! The lights of a scene, in world space.

use super::Harmonics;
use crate::image::Color;
use crate::math::{Direction, Fx, Vec3};

/// A source of diffuse and specular light. Its colour is at most 8 times the HDR ratio.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Light {
    /// Parallel rays, as from the sun.
    Directional {
        /// Points at the light. Any length.
        toward: Direction,
        /// What a white surface that faces it shows.
        color: Color,
    },
    /// A lamp. At distance d it has `(1 - d²/range²)²` of its colour.
    Point {
        /// Where it is.
        position: Vec3,
        /// What a white surface right beside it shows.
        color: Color,
        /// Where it has faded to nothing.
        range: Fx,
    },
    /// A glowing straight line, integrated in closed form over the part above a surface's horizon.
    /// Close to it, the light is limited to 16 times its colour.
    /// A surface that it lights is within 3 of 255 of the integral.
    Line {
        /// Where it starts and stops.
        ends: [Vec3; 2],
        /// What a white surface shows that faces an endless line from `reach` away.
        color: Color,
        /// That distance. The light falls as 1/d beside the line, and as 1/d² far from it.
        reach: Fx,
        /// Whether it shines most to its sides and not along itself, as Nishita and Nakamae's
        /// row of dipoles does. An endless one is π/4 as bright.
        dipole: bool,
    },
}

/// A hemisphere light, and up to [`Self::MAX_SOURCES`] others.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Lights<'a> {
    /// Ambient light on surfaces that face +y.
    pub sky: Color,
    /// Ambient light on surfaces that face -y. Others get a mix of the two.
    pub ground: Color,
    /// Ambient light from all around, beside the hemisphere's.
    pub harmonics: Option<&'a Harmonics>,
    /// Those past the limit are left out, and counted in the painter's statistics.
    pub sources: &'a [Light],
}

impl Lights<'_> {
    /// How many sources light one mesh.
    pub const MAX_SOURCES: usize = 8;
}
