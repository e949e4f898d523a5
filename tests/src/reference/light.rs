//! The lighting equation.

use std::f64::consts::PI;

use glam::DVec3;
use halation_core::light::{Harmonics, Light, Lights, Material};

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
    diffuse += lights
        .harmonics
        .map_or(DVec3::ZERO, |it| irradiance(it, normal));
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

/// What a white matt surface shows. It keeps 1, 2/3 and 1/4 of the three orders.
fn irradiance(harmonics: &Harmonics, DVec3 { x, y, z }: DVec3) -> DVec3 {
    let norm = |square: f64| (square / PI).sqrt();
    let (linear, mixed) = (norm(0.75) * 2.0 / 3.0, norm(3.75) / 4.0);
    let weights = [
        norm(0.25),
        linear * y,
        linear * z,
        linear * x,
        mixed * x * y,
        mixed * y * z,
        mixed * x * z,
        norm(5.0 / 16.0) / 4.0 * (3.0 * z * z - 1.0),
        mixed / 2.0 * (x * x - y * y),
    ];
    let terms = harmonics.coefficients.iter().zip(weights);
    terms
        .map(|(it, weight)| it.real() * weight)
        .sum::<DVec3>()
        .max(DVec3::ZERO)
}
