//! The ink that a round pen leaves.

use glam::DVec2;

const SAMPLES: u32 = 8;

/// The share of a texel, whose top left corner is `corner`, that lies within `radius` of a path.
pub fn cover(corner: DVec2, radius: f64, distance_to_path: impl Fn(DVec2) -> f64) -> f64 {
    let offset = |i: u32| (f64::from(i) + 0.5) / f64::from(SAMPLES);
    let points = (0..SAMPLES * SAMPLES)
        .map(|i| corner + DVec2::new(offset(i % SAMPLES), offset(i / SAMPLES)));
    points.filter(|&it| distance_to_path(it) <= radius).count() as f64
        / f64::from(SAMPLES * SAMPLES)
}

/// From a point to the straight line between two others.
pub fn distance_to_segment(point: DVec2, [from, to]: [DVec2; 2]) -> f64 {
    let along = (point - from).dot(to - from) / from.distance_squared(to);
    point.distance(from.lerp(to, along.clamp(0.0, 1.0)))
}
