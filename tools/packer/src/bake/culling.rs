//! The boxes and cones by which the core skips clusters. Both err on the side of drawing.

use glam::DVec3;
use halation_core::geometry::{Bounds, Cone};

/// Steps toward the narrowest cone; more gain less than a degree.
const NARROWING_STEPS: u32 = 24;
/// The length of a stored axis, and the cut-off that stands for a right angle.
const UNIT: f64 = 127.0;

/// A box around points in units of the mesh's positions, and so around their roundings too.
pub fn bounds(points: impl Iterator<Item = DVec3> + Clone) -> Bounds {
    let exact = crate::model::Bounds::around(points);
    let center = exact.centre().round();
    let extent = (exact.max - center).max(center - exact.min).ceil();
    Bounds {
        center: center.to_array().map(|part| part as i16),
        extent: extent.to_array().map(|part| part as u16),
    }
}

/// A cone around the triangles' normals, for a cluster with the given bounds.
pub fn cone(triangles: impl Iterator<Item = [DVec3; 3]>, bounds: &Bounds) -> Cone {
    let center = DVec3::from(bounds.center.map(f64::from));
    let plane = |[a, b, c]: [DVec3; 3]| {
        let normal = (b - a).cross(c - a).try_normalize()?;
        Some((normal, normal.dot(center - a)))
    };
    let (normals, heights): (Vec<_>, Vec<_>) = triangles.filter_map(plane).unzip();
    let axis = (middle(&normals) * UNIT).round();
    let least_cosine = normals
        .iter()
        .map(|normal| normal.dot(axis.normalize_or_zero()))
        .fold(1.0, f64::min);
    // Rounding may have lengthened the axis, which would make the core's test bolder.
    let excess = (axis.length() - UNIT).max(0.0);
    let cutoff = ((1.0 - least_cosine * least_cosine).sqrt() * UNIT + excess).ceil();
    if normals.is_empty() || least_cosine <= 0.0 || cutoff >= UNIT {
        return Cone::OPEN;
    }
    Cone {
        axis: axis.to_array().map(|part| part as i8),
        cutoff: cutoff as u8,
        // One more, for the core's use of rounded positions.
        radius: (heights.into_iter().fold(0.0, f64::max).ceil() + 1.0) as u16,
    }
}

/// The direction whose farthest normal is about as near as can be, found by stepping ever less
/// toward the farthest.
fn middle(normals: &[DVec3]) -> DVec3 {
    let mut middle = normals.iter().sum::<DVec3>().normalize_or_zero();
    for step in 0..NARROWING_STEPS {
        let farthest = normals
            .iter()
            .min_by(|a, b| a.dot(middle).total_cmp(&b.dot(middle)));
        middle = farthest.map_or(middle, |&farthest| {
            middle.lerp(farthest, 1.0 / f64::from(step + 4))
        });
    }
    middle.normalize_or_zero()
}
