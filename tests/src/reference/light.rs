//! The lighting equation.

use glam::DVec3;
use halation_core::light::{Light, Lights, Material};

use super::lightning::line_light;
use super::numbers::Real;

/// Highlights fade in while the cosine to the light rises from 0 to this.
const TERMINATOR: f64 = 0.125;

/// What a material sends to the eye, before textures and vertex colours.
#[derive(Clone, Copy, Debug)]
pub struct Reflected {
    /// The material's colour times the diffuse light.
    pub diffuse: DVec3,
    /// The specular colour times the highlights.
    pub highlight: DVec3,
}

/// The light reflected at `point`, to an eye that looks along `sight`. Vectors have length 1.
pub fn reflect(
    lights: &Lights<'_>,
    material: &Material<'_>,
    point: DVec3,
    normal: DVec3,
    sight: DVec3,
) -> Reflected {
    let mut diffuse = lights
        .ground
        .real()
        .lerp(lights.sky.real(), (1.0 + normal.y) / 2.0);
    let mut highlight = DVec3::ZERO;
    for source in lights.sources.iter().take(Lights::MAX_SOURCES) {
        let (toward, color) = match *source {
            Light::Directional { toward, color } => (toward.real().normalize(), color.real()),
            Light::Point {
                position,
                color,
                range,
            } => {
                let offset = position.real() - point;
                let left = (1.0 - offset.length_squared() / range.real().powi(2)).max(0.0);
                (offset.normalize(), color.real() * left * left)
            }
            Light::Line {
                ends,
                color,
                reach,
                dipole,
            } => {
                let ends = ends.map(|end| end.real() - point);
                let flow = line_light(ends, normal, dipole) * reach.real() / 2.0;
                (
                    flow.normalize_or_zero(),
                    color.real() * flow.length().min(16.0),
                )
            }
        };
        let facing = normal.dot(toward).max(0.0);
        let lobe = sight
            .reflect(normal)
            .dot(toward)
            .max(0.0)
            .powi(material.shininess.into());
        diffuse += color * facing;
        highlight += color * lobe * (facing / TERMINATOR).min(1.0);
    }
    Reflected {
        diffuse: diffuse * material.color.real(),
        highlight: highlight * material.specular.real(),
    }
}
