//! Shadows by casting rays, in white light on white surfaces.

use glam::DVec3;

/// Three corners.
pub type Triangle = [DVec3; 3];

/// A light that casts.
#[derive(Clone, Copy, Debug)]
pub enum Light {
    /// The direction to a distant one.
    Sun(DVec3),
    /// A lamp's position and range.
    Lamp(DVec3, f64),
}

impl Light {
    /// The direction to it from a point, how far away it is, and how much of it arrives.
    pub fn from(self, point: DVec3) -> (DVec3, f64, f64) {
        match self {
            Self::Sun(toward) => (toward.normalize(), f64::INFINITY, 1.0),
            Self::Lamp(position, range) => {
                let (toward, distance) = (position - point).normalize_and_length();
                (toward, distance, blob(distance, range))
            }
        }
    }
}

/// A camera with +y up.
#[derive(Clone, Copy, Debug)]
pub struct Eye {
    /// Where it is.
    pub position: DVec3,
    /// What it looks at.
    pub target: DVec3,
    /// The frame's height in degrees. Parallel rays show as much at the target.
    pub fov: f64,
    /// Whether it has no perspective.
    pub is_parallel: bool,
}

impl Eye {
    /// The origin and the direction of the ray through a place in a frame, both in pixels.
    pub fn ray(&self, [x, y]: [f64; 2], [width, height]: [f64; 2]) -> [DVec3; 2] {
        let (ahead, distance) = (self.target - self.position).normalize_and_length();
        let right = ahead.cross(DVec3::Y).normalize();
        let aside = right * (2.0 * x - width) + right.cross(ahead) * (height - 2.0 * y);
        let aside = aside * (self.fov / 2.0).to_radians().tan() / height;
        match self.is_parallel {
            true => [self.position + aside * distance, ahead],
            false => [self.position, (ahead + aside).normalize()],
        }
    }
}

/// The distance to the first triangle on a ray, and the normal of the side that it meets.
pub fn hit(triangles: &[Triangle], [origin, direction]: [DVec3; 2]) -> Option<(f64, DVec3)> {
    let hits = triangles.iter().filter_map(|&[a, b, c]| {
        let normal = (b - a).cross(c - a).try_normalize()?;
        let distance = (a - origin).dot(normal) / direction.dot(normal);
        let point = origin + direction * distance;
        let is_left =
            |(from, to): (DVec3, DVec3)| (to - from).cross(point - from).dot(normal) >= 0.0;
        (distance > 1e-6 && [(a, b), (b, c), (c, a)].into_iter().all(is_left))
            .then(|| (distance, -normal * direction.dot(normal).signum()))
    });
    hits.min_by(|a, b| a.0.total_cmp(&b.0))
}

/// How much of a light falls on a surface, past some casters.
pub fn received(casters: &[Triangle], light: Light, point: DVec3, normal: DVec3) -> f64 {
    let (toward, distance, strength) = light.from(point);
    match hit(casters, [point, toward]) {
        Some((blocked_at, _)) if blocked_at < distance => 0.0,
        _ => strength * normal.dot(toward).max(0.0),
    }
}

/// A blob's opacity at a distance from its centre.
pub fn blob(distance: f64, radius: f64) -> f64 {
    (1.0 - (distance / radius).powi(2)).max(0.0).powi(2)
}

/// How much of a sun a square of texels stops at a point, where it repeats every `size`.
pub fn foliage(texels: &[u8], size: f64, toward: DVec3, point: DVec3) -> f64 {
    let side = texels.len().isqrt() as f64;
    let across = DVec3::Y.cross(toward).normalize();
    let [u, v] = [across, across.cross(toward.normalize())].map(|it| it.dot(point) / size * side);
    let corners = [(0.0, 0.0), (1.0, 0.0), (0.0, 1.0), (1.0, 1.0)].map(|(right, down)| {
        let (x, y) = (u.floor() + right, v.floor() + down);
        let texel = texels[(y.rem_euclid(side) * side + x.rem_euclid(side)) as usize];
        f64::from(texel) / 255.0 * (1.0 - (u - x).abs()) * (1.0 - (v - y).abs())
    });
    corners.iter().sum()
}
