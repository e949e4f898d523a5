//! The camera in the land's cells: where a pixel's depth puts it, and what is in view.

use super::{Eye, Land};
use crate::math::{Affine, Fx, Vec3, wide};
use crate::raster::vertex::DEPTH_RANGE;
use crate::sand::triple::Triple;

/// From a pixel and its nearness to x and z on the ground, in cells as [`Fx`] bits.
#[derive(Clone, Copy)]
pub struct Rays {
    /// For x and for z: the value at the first pixel, and what a column and a row add.
    pub ramps: [[i32; 3]; 2],
    /// With perspective a place is `fixed + ramp × 2^exponent / nearness`, and without it
    /// `ramp - fixed × nearness / 2^16`.
    pub fixed: [i32; 2],
    pub exponent: i32,
    pub is_perspective: bool,
}

/// Where the eye is and how it faces.
#[derive(Clone, Copy)]
pub struct Stance {
    /// In cells, as [`Fx`] bits.
    pub origin: Triple,
    /// The same in 16ths of a cell, like the next two.
    pub eye: Triple,
    /// The height of the ground under it, and how far that is: at least half a cell.
    pub under: i32,
    pub altitude: i32,
    /// With perspective, the step of the middle ray for each cell of depth, in 2²⁰ths.
    pub center: Triple,
    /// What half a pixel to the right adds to that, in 2²⁴ths.
    pub half_pixel: Triple,
    /// The screen's way up, and the tangent of half the field of view, in 2¹⁴ths.
    pub up: [i32; 3],
    pub opening: i32,
    /// Where the wind blows to, 256 long, and x and z of the screen's way to the right.
    pub wind: [i32; 2],
    pub right: [i32; 2],
}

pub struct Sight {
    pub rays: Rays,
    pub stance: Stance,
    /// The near plane, in cells as [`Fx`] bits.
    pub near: i32,
    /// Half the frame's height, in 16ths of a pixel.
    pub middle: i32,
    /// A cell is so many pixels wide, in 16ths: at a distance of one cell, or without perspective
    /// at any.
    pub focal: i32,
    /// A pixel is about `2^(pixel_bits - log2 nearness)` 65,536ths of a cell wide.
    pub pixel_bits: i32,
    /// The frame's sides: normals 1024 long that point in, and their offsets from the eye.
    sides: [(Triple, i32); 4],
}

impl Sight {
    #[inline(never)]
    pub fn new(land: &Land<'_>, eye: &Eye<'_>) -> Self {
        let (camera, scale) = (eye.camera, eye.view.depth_scale());
        let [width, height] = [eye.view.size().width(), eye.view.size().height()].map(i32::from);
        let forward = -camera.view.rows[2];
        let [middle, right, up] =
            [[0, 0], [1, 0], [0, 1]].map(|place| camera.ray(place.map(Fx::from_num)));
        let origin = land.locate(middle.origin);
        // What changes across the frame: a ray's step for each cell of depth, or its start.
        let [center, right, up] = [middle, right, up].map(|ray| {
            if scale.is_perspective {
                let depth = i64::from(ray.direction.dot(forward).to_bits().max(1 << 16));
                Triple(
                    ray.direction
                        .bits()
                        .map(|it| ((i64::from(it) << 20) / depth) as i32),
                )
            } else {
                Triple(land.locate(ray.origin))
            }
        });
        let (right, up) = (right - center, up - center);
        let half_height = up.to_vec3().length().to_bits().max(1);
        let unit = if scale.is_perspective { 23 } else { 19 };
        let focal = ((i64::from(height) << unit) / i64::from(half_height)).clamp(1, 1 << 22) as i32;

        let (near, far) = (
            land.in_cells(scale.near),
            land.in_cells(scale.far).min(1 << 29),
        );
        let to_far = Triple::of(forward.times(Fx::from_bits(far)));
        // Nearness is near × 63 × 2²⁵ / distance.
        let gain = i64::from(if scale.is_perspective {
            near - near / 64
        } else {
            1
        });
        let start = if scale.is_perspective {
            center
        } else {
            center + to_far
        };
        let ramp = |axis: usize| {
            let [start, right, up] = [start, right, up].map(|it| i64::from(it.0[axis]) * gain);
            let [across, down] = [right, -up].map(|it| it / i64::from(height));
            let corner = across
                .saturating_mul((1 - width).into())
                .saturating_add(down * i64::from(1 - height));
            [start.saturating_add(corner), across * 2, down * 2]
        };
        let ramps = [ramp(0), ramp(2)];
        let ends = ramps.map(|[first, across, down]| {
            let whole = across
                .abs()
                .saturating_mul(width.into())
                .saturating_add(down.abs() * i64::from(height));
            whole.saturating_add(first.saturating_abs())
        });
        let shift = if scale.is_perspective {
            wide::magnitude_bits(&ends) - 30
        } else {
            0
        };
        let depth_step = |axis: usize| {
            let step = wide::product(forward.bits()[axis], far.saturating_sub(near)) >> 8;
            wide::saturate(step / i64::from(DEPTH_RANGE))
        };
        let rays = Rays {
            ramps: ramps.map(|ramp| ramp.map(|it| wide::descale(it, shift))),
            fixed: [0, 2].map(|axis| {
                if scale.is_perspective {
                    origin[axis]
                } else {
                    depth_step(axis)
                }
            }),
            exponent: shift - 20 + 31,
            is_perspective: scale.is_perspective,
        };

        let across = right.to_vec3() * (Fx::ONE * width / height);
        let sides = [
            (across, up),
            (-across, up),
            (up.to_vec3(), right),
            (-up.to_vec3(), right),
        ];
        let sides = sides.map(|(outward, along): (Vec3, Triple)| {
            let edge = if scale.is_perspective {
                (center.to_vec3() + outward).normalized()
            } else {
                forward
            };
            let normal = edge.cross(along.to_vec3().normalized()).normalized();
            let gap = (Affine::linear([normal; 3]) * outward).x.to_bits();
            let normal = (Triple(*normal.bits()) >> 14).times(-gap.signum(), 0);
            (
                normal,
                if scale.is_perspective {
                    0
                } else {
                    (gap >> 12).abs()
                },
            )
        });
        let span = if scale.is_perspective {
            i64::from(near.max(1)) << 31
        } else {
            1 << 16
        };
        let place @ Triple([x, y, z]) = (Triple(origin) >> 12).within(1 << 18);
        let [low, high] = land.extent();
        let under = land.height([x, z].map(|it| (it >> 4).clamp(low, high)));
        let under = under >> (land.height_bits - 4);
        let toward = land.ripples.map(|it| it.toward);
        let (sin, cos) = toward.unwrap_or_default().sin_cos();
        Self {
            rays,
            near,
            middle: 8 * height,
            stance: Stance {
                origin: Triple(origin),
                eye: place,
                under,
                altitude: (y - under).abs().max(8),
                center,
                half_pixel: Triple((right.within(1 << 26) << 4).0.map(|it| it / height)),
                up: (Triple(*camera.view.rows[1].bits()) >> 10)
                    .within(1 << 14)
                    .0,
                opening: half_height >> 6,
                wind: [cos, sin].map(|it| it.to_bits() >> 16),
                right: [0, 2].map(|i| camera.view.rows[0].bits()[i] >> 16),
            },
            focal,
            pixel_bits: (span / i64::from(focal)).max(1).ilog2() as i32 + 4,
            sides,
        }
    }

    /// Which of the `crossed` sides a ball crosses too, or `None` if it is beyond one. Lengths are
    /// in 16ths of a cell, and the centre is from the eye.
    pub fn cull(&self, center: Triple, radius: i32, mut crossed: u8) -> Option<u8> {
        for (side, &(normal, offset)) in self.sides.iter().enumerate() {
            if crossed >> side & 1 != 0 {
                let inside = center.dot(normal, 10) + offset;
                if inside < -radius {
                    return None;
                } else if inside > radius {
                    crossed &= !(1 << side);
                }
            }
        }
        Some(crossed)
    }
}
