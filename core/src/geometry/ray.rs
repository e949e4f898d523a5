//! Picking: what a ray meets first.
//!
//! A mesh is moved into a space where the ray runs down -z from the origin. The test is then
//! whether a flat triangle holds the origin, which is exact, so no ray slips between neighbours.

use super::{Bounds, Camera, Mesh, Projection};
use crate::lanes::three;
use crate::math::{Affine, Direction, Fx, Vec3, wide};

/// A half-line in world space.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Ray {
    /// Where it starts.
    pub origin: Vec3,
    /// Of length 1.
    pub direction: Direction,
}

/// Where a ray meets a surface, from either side.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Hit {
    /// From the ray's origin.
    pub distance: Fx,
    /// In world space.
    pub point: Vec3,
    /// Of the side that the ray meets.
    pub normal: Direction,
}

impl Camera {
    /// The ray that is seen so far right and up from the centre. 1 is half the frame's height.
    pub fn ray(&self, [x, y]: [Fx; 2]) -> Ray {
        let on_window = |height: Fx| Vec3::new(x, y, Fx::ZERO) * (height / 2);
        let (origin, toward) = match self.projection {
            Projection::Perspective { fov } => {
                let (sin, cos) = fov.half().sin_cos();
                let toward = Vec3::new(x, y, Fx::ZERO) * sin - Vec3::Z * cos;
                (Vec3::ZERO, toward)
            }
            Projection::Orthographic { height } => (on_window(height), -Vec3::Z),
            Projection::OffAxis { eye, height } => (eye, on_window(height) - eye),
        };
        let to_world = Affine::linear(self.view.columns());
        Ray {
            origin: to_world * (origin - self.view.translation),
            direction: to_world.transform_direction(toward.normalized()),
        }
    }
}

impl Ray {
    /// The point so far along it.
    pub fn at(&self, distance: Fx) -> Vec3 {
        self.origin + self.direction.times(distance)
    }

    /// How far along it meets the plane through `point`, if it does.
    pub fn to_plane(&self, point: Vec3, normal: Direction) -> Option<Fx> {
        let height = wide::dot(normal.bits(), (point - self.origin).bits());
        let slope = normal.dot(self.direction).to_bits();
        let distance = i32::try_from(height.checked_div(slope.into())?).ok()?;
        (distance >= 0).then_some(Fx::from_bits(distance))
    }

    /// The nearest triangle of a mesh, with `transform` from its own space to the world's.
    pub fn hit(&self, mesh: &Mesh<'_>, transform: &Affine) -> Option<Hit> {
        let frame = self.frame();
        let to_ray = frame * Affine::translation(-self.origin) * *transform;
        let pierces = |bounds: &Bounds| {
            let [center, half] = mesh.measure(bounds);
            let center = (to_ray * center).to_array();
            (0..2).all(|axis| {
                let row = to_ray.rows[axis].bits().map(i32::saturating_abs);
                let reach = wide::descale(wide::dot(&row, half.bits()), 24);
                center[axis].saturating_abs().to_bits() - 4 <= reach.saturating_add(reach >> 8)
            })
        };
        let clusters = pierces(&mesh.bounds).then_some(mesh.clusters)?.iter();
        let sieve = Sieve::new(mesh, &to_ray);
        let (distance, [a, b, c]) = clusters
            .filter(|cluster| pierces(&cluster.bounds))
            .flat_map(|cluster| mesh.vertex_numbers(cluster))
            .filter(|vertices| sieve.passes(mesh, vertices))
            .map(|vertices| vertices.map(|vertex| to_ray * mesh.position(vertex)))
            .filter_map(|corners| Some((distance_to(corners)?, corners)))
            .min_by_key(|&(distance, _)| distance)?;
        let normal = (b - a).normalized().cross((c - a).normalized());
        let facing = if normal.z < 0 { -normal } else { normal };
        Some(Hit {
            distance,
            point: self.at(distance),
            normal: Affine::linear(frame.columns()).transform_direction(facing.normalized()),
        })
    }

    /// The rotation that turns its direction to -z.
    fn frame(&self) -> Affine {
        let back = -self.direction;
        let is_steep = back.y.saturating_abs() > back.x.saturating_abs();
        let aside = if is_steep { Direction::X } else { Direction::Y };
        let right = aside.cross(back).normalized();
        Affine::linear([right, back.cross(right), back])
    }
}

/// Throws out, in 32-bit products, the triangles that lie well to one side of a ray.
struct Sieve {
    /// From the mesh's grid to each of the two axes across the ray, in a unit of their own.
    rows: [[i32; 3]; 2],
    /// Where the ray is on those axes, give or take all rounding.
    spans: [[i32; 2]; 2],
}

impl Sieve {
    fn new(mesh: &Mesh<'_>, to_ray: &Affine) -> Self {
        /// Half a step in each of three factors of 13 bits, and in each coordinate of 15.
        const SLACK: i32 = 1 << 17;
        let fitted = [0, 1].map(|axis| wide::fit(to_ray.rows[axis].bits().map(i64::from), 13));
        let spans = [0, 1].map(|axis| {
            // A step of the grid is 2^(exponent + 1) of a length's last bit.
            let shift = fitted[axis].1 + i32::from(mesh.exponent.clamp(-30, 15)) + 1 - 24;
            let ray = -i64::from(to_ray.translation.bits()[axis]);
            let rounding = 2 + i64::from(wide::descale(1 << 13, 22 - fitted[axis].1));
            let [least, most] = [ray - rounding, ray + rounding].map(|it| wide::descale(it, shift));
            [least.saturating_sub(SLACK), most.saturating_add(SLACK)]
        });
        Self {
            rows: fitted.map(|(row, _)| row),
            spans,
        }
    }

    fn passes(&self, mesh: &Mesh<'_>, vertices: &[usize; 3]) -> bool {
        self.rows
            .iter()
            .zip(self.spans)
            .all(|(row, [least, most])| {
                let [a, b, c] = three!(|corner| {
                    let [x, y, z] = *mesh.positions.get(vertices[corner]).unwrap_or(&[0; 3]);
                    row[0] * i32::from(x) + row[1] * i32::from(y) + row[2] * i32::from(z)
                });
                a.min(b).min(c) <= most && a.max(b).max(c) >= least
            })
    }
}

fn distance_to(corners @ [a, b, c]: [Vec3; 3]) -> Option<Fx> {
    let weights = [(b, c), (c, a), (a, b)].map(|(from, to)| {
        let ([x0, y0, _], [x1, y1, _]) = (*from.bits(), *to.bits());
        wide::product(x0, y1).saturating_sub(wide::product(x1, y0))
    });
    if weights.iter().any(|&it| it < 0) && weights.iter().any(|&it| it > 0) {
        return None;
    }
    let (weights, _) = wide::fit(weights, 28);
    let depth = wide::dot(&weights, &corners.map(|corner| corner.z.to_bits()));
    let depth = depth.checked_div(weights.iter().sum::<i32>().into())?;
    (depth <= 0).then(|| Fx::from_bits(wide::saturate(-depth)))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::geometry::Cluster;
    use crate::math::Angle;

    const SQUARE: Mesh<'static> = Mesh {
        exponent: 1,
        clusters: &[Cluster::whole(4, 2)],
        positions: &[
            [-16384, -16384, 0],
            [16384, -16384, 0],
            [16384, 16384, 0],
            [-16384, 16384, 0],
        ],
        triangles: &[[0, 1, 2], [0, 2, 3]],
        ..Mesh::EMPTY
    };

    #[test]
    fn a_camera_picks_what_it_sees() {
        let camera = Camera {
            view: Affine::look_at(Vec3::from_ints(5, 0, 0), Vec3::ZERO, Direction::Y),
            projection: Projection::Perspective {
                fov: Angle::from_degrees(90),
            },
            near: Fx::ONE,
            far: Fx::MAX,
        };
        let place = Affine::translation(Vec3::X) * Affine::rotation_y(Angle::from_degrees(-90));
        // On the diagonal that the two triangles share.
        let ray = camera.ray([Fx::lit("-0.125"), Fx::lit("0.125")]);
        let hit = ray.hit(&SQUARE, &place).unwrap();
        assert!((hit.point - Vec3::lit("1", "0.5", "0.5")).length() < 0.001);
        assert!((hit.normal - Direction::X).length() < 0.001);
        let to_plane = ray.to_plane(Vec3::X, Direction::X).unwrap();
        assert!((to_plane - hit.distance).abs() < 0.001);

        let beside = camera.ray([Fx::lit("0.26"), Fx::ZERO]);
        assert_eq!(beside.hit(&SQUARE, &place), None);
        let behind = Affine::translation(Vec3::from_ints(9, 0, 0)) * place;
        assert_eq!(camera.ray([Fx::ZERO; 2]).hit(&SQUARE, &behind), None);
    }
}
