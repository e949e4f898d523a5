//! Cameras and punctual lights.

use std::f64::consts::PI;

use anyhow::{Context, Result, bail, ensure};
use glam::{DAffine3, DMat3, DQuat, DVec3, Vec3};

use super::color::display;
use super::schema;
use crate::import::warn;
use crate::model::{Camera, Light, LightKind, Projection};

/// A camera takes its node's position and direction, but not its scale.
pub fn camera(source: &schema::Camera, node: DAffine3) -> Result<Camera> {
    let (projection, near, far) = match (&source.perspective, &source.orthographic) {
        (Some(lens), _) => {
            ensure!(
                lens.yfov > 0.0 && lens.yfov < PI,
                "its yfov is not between 0 and pi"
            );
            ensure!(lens.znear > 0.0, "its znear is not positive");
            (
                Projection::Perspective {
                    vertical_fov: lens.yfov,
                },
                lens.znear,
                lens.zfar,
            )
        }
        (None, Some(lens)) => {
            ensure!(lens.ymag != 0.0, "its ymag is zero");
            let projection = Projection::Orthographic {
                half_height: lens.ymag.abs(),
            };
            (projection, lens.znear.max(0.0), Some(lens.zfar))
        }
        (None, None) => bail!("it is neither perspective nor orthographic"),
    };
    ensure!(
        far.is_none_or(|far| far > near),
        "its zfar is not beyond its znear"
    );
    let rotation = rotation(node.matrix3).context("its node is scaled to nothing")?;
    let aspect = source.perspective.as_ref().and_then(|it| it.aspect_ratio);
    Ok(Camera {
        position: node.translation,
        rotation,
        projection,
        aspect: aspect.filter(|&aspect| aspect > 0.0),
        near,
        far,
    })
}

pub fn light(source: &schema::Light, node: DAffine3, warnings: &mut Vec<String>) -> Result<Light> {
    let range = source.range.filter(|&range| range > 0.0);
    let point = LightKind::Point {
        position: node.translation,
        range,
    };
    let kind = match source.kind.as_str() {
        "directional" => LightKind::Directional {
            toward: node.matrix3.z_axis.normalize_or(DVec3::Z),
        },
        "point" => point,
        "spot" => {
            warn(
                warnings,
                "spot lights shine in every direction, as point lights do",
            );
            point
        }
        other => bail!("\"{other}\" is not a type of light"),
    };
    Ok(Light {
        kind,
        color: display(source.color.map_or(Vec3::ONE, Vec3::from)).min(Vec3::ONE),
        intensity: source.intensity.unwrap_or(1.0).max(0.0),
    })
}

/// The rotation that keeps a matrix's Z direction, and its Y direction as far as it can.
fn rotation(linear: DMat3) -> Option<DQuat> {
    let back = linear.z_axis.try_normalize()?;
    let right = linear.y_axis.cross(back).try_normalize()?;
    Some(DQuat::from_mat3(&DMat3::from_cols(right, back.cross(right), back)).normalize())
}
