//! Vectors, quaternions and matrices.

use glam::{DAffine3, DMat3, DQuat, DVec3, DVec4};
use halation_core::math::{Affine, Angle, Direction, Factor, Fx, Quaternion, Vec3};
use halation_packer::bake;
use proptest::prelude::*;

use super::{Bound, Check, Effort};
use crate::inputs::{cases, magnitude, rotation, wild, within};
use crate::reference::numbers::Real;

/// A unit in the last place of an `Fx`.
pub const FX: f64 = 1.0 / 65_536.0;
/// And of a `Factor`.
pub const FACTOR: f64 = FX / 256.0;
/// Rounding to nearest, with room for `f64`'s own error.
const ROUNDED: f64 = 0.501;
/// The same where products of 62 bits cancel.
const CANCELLING: f64 = 0.52;

/// The error of each component, from the nearest that fits in 32 bits of a unit.
fn ulps<const N: usize>(
    unit: f64,
    result: impl Into<[f64; N]>,
    exact: impl Into<[f64; N]>,
) -> [f64; N] {
    let (result, exact) = (result.into(), exact.into());
    std::array::from_fn(|i| {
        result[i] / unit - (exact[i] / unit).clamp(i32::MIN.into(), i32::MAX.into())
    })
}

fn linear_ulps(result: Affine, exact: DMat3) -> [f64; 9] {
    ulps(
        FACTOR,
        result.real().matrix3.to_cols_array(),
        exact.to_cols_array(),
    )
}

fn quaternion() -> impl Strategy<Value = Quaternion> {
    rotation().prop_map(|turn| bytemuck::cast(turn.to_array().map(Factor::from_num)))
}

/// Any rotation, scale, shear and mirroring that changes lengths by less than 4 times.
pub fn transform() -> impl Strategy<Value = Affine> {
    let scales = prop::array::uniform3(magnitude(0.25, 4.0));
    (rotation(), scales, any::<bool>(), rotation(), within(500.0)).prop_map(
        |(last, scales, is_mirrored, first, offset)| {
            let scales = DVec3::from(scales) * if is_mirrored { -1.0 } else { 1.0 };
            let outer = DAffine3::from_scale_rotation_translation(scales, last, offset);
            bake::affine(outer * DAffine3::from_quat(first)).expect("it is small")
        },
    )
}

fn check<T: Copy, E: IntoIterator<Item = f64>>(
    name: &str,
    bound: f64,
    inputs: &[T],
    errors: impl Fn(T) -> E,
) -> Check {
    Check::new(
        name,
        "ulp",
        Bound::Worst(bound),
        inputs.iter().copied().flat_map(errors),
    )
}

pub(super) fn measure(effort: Effort) -> Vec<Check> {
    let count = if effort == Effort::Long {
        200_000
    } else {
        4000
    };
    [vectors(count), quaternions(count), matrices(count)].concat()
}

fn vectors(count: usize) -> Vec<Check> {
    let points = cases((wild::<Vec3>(), wild::<Vec3>(), wild::<Fx>()), count);
    let directions = cases(
        (wild::<Direction>(), wild::<Direction>(), wild::<Fx>()),
        count,
    );
    vec![
        check("Vec3 + Vec3, - Vec3", 0.0, &points, |(a, b, _)| {
            let (x, y) = (a.real(), b.real());
            [(a + b, x + y), (a - b, x - y), (-a, -x)]
                .into_iter()
                .flat_map(|it| ulps(FX, it.0.real(), it.1))
        }),
        check("Vec3 * Fx", ROUNDED, &points, |(a, _, t)| {
            ulps(FX, (a * t).real(), a.real() * t.real())
        }),
        check("Vec3::dot", CANCELLING, &points, |(a, b, _)| {
            ulps(FX, [a.dot(b).real()], [a.real().dot(b.real())])
        }),
        check("Vec3::cross", CANCELLING, &points, |(a, b, _)| {
            ulps(FX, a.cross(b).real(), a.real().cross(b.real()))
        }),
        check("Vec3::lerp", ROUNDED, &points, |(a, b, t)| {
            ulps(
                FX,
                a.lerp(b, t.frac()).real(),
                a.real().lerp(b.real(), t.frac().real()),
            )
        }),
        check("length", ROUNDED, &points, |(a, ..)| {
            ulps(FX, [a.length().real()], [a.real().length()])
        }),
        check("normalized", 1.0, &points, |(a, ..)| {
            ulps(FACTOR, a.normalized().real(), a.real().normalize_or_zero())
        }),
        check("Direction::times", ROUNDED, &directions, |(a, _, t)| {
            ulps(FX, a.times(t).real(), a.real() * t.real())
        }),
        check(
            "Direction::dot, cross",
            ROUNDED,
            &directions,
            |(a, b, _)| {
                let (x, y) = (a.real(), b.real());
                ulps(
                    FACTOR,
                    a.cross(b).real().extend(a.dot(b).real()),
                    x.cross(y).extend(x.dot(y)),
                )
            },
        ),
    ]
}

fn quaternions(count: usize) -> Vec<Check> {
    let axes = wild::<Direction>().prop_filter("an axis", |it| *it != Direction::ZERO);
    let turns = cases((axes, wild::<Angle>()), count);
    let pairs = cases(
        (
            quaternion(),
            quaternion(),
            (0..=1 << 16).prop_map(Fx::from_bits),
        ),
        count,
    );
    vec![
        check("Quaternion::about", 5.0, &turns, |(axis, angle)| {
            let exact = DQuat::from_axis_angle(axis.real().normalize(), angle.real());
            ulps(FACTOR, Quaternion::about(axis, angle).real(), exact)
        }),
        check("Quaternion * Quaternion", 1.0, &pairs, |(a, b, _)| {
            ulps(FACTOR, (a * b).real(), a.real() * b.real())
        }),
        check("Quaternion::nlerp", 1.0, &pairs, |(a, b, t)| {
            ulps(
                FACTOR,
                a.nlerp(b, t).real(),
                a.real().lerp(b.real(), t.real()),
            )
        }),
        check(
            "Quaternion::normalized",
            1.0,
            &cases(wild::<Quaternion>(), count),
            |any| {
                ulps(
                    FACTOR,
                    any.normalized().real(),
                    DVec4::from(any.real()).normalize_or_zero(),
                )
            },
        ),
        check("Affine::rotation", 1.0, &pairs, |(a, ..)| {
            linear_ulps(Affine::rotation(a), DMat3::from_quat(a.real()))
        }),
        check("Affine::rotation_x, y, z", 1.0, &turns, |(_, angle)| {
            [
                linear_ulps(
                    Affine::rotation_x(angle),
                    DMat3::from_rotation_x(angle.real()),
                ),
                linear_ulps(
                    Affine::rotation_y(angle),
                    DMat3::from_rotation_y(angle.real()),
                ),
                linear_ulps(
                    Affine::rotation_z(angle),
                    DMat3::from_rotation_z(angle.real()),
                ),
            ]
            .concat()
        }),
    ]
}

fn matrices(count: usize) -> Vec<Check> {
    let pairs = cases((transform(), transform()), count);
    let views = cases(
        (
            within(500.0),
            rotation(),
            magnitude(0.01, 1000.0),
            -2.0..2.0,
        ),
        count,
    );
    let inverse = |it: Affine| it.inverse().unwrap_or_default();
    vec![
        check(
            "Affine * Vec3",
            ROUNDED,
            &cases((wild::<Affine>(), wild::<Vec3>()), count),
            |(matrix, point)| {
                ulps(
                    FX,
                    (matrix * point).real(),
                    matrix.real().transform_point3(point.real()),
                )
            },
        ),
        check("Affine * Affine", ROUNDED, &pairs, |(a, b)| {
            let exact = a.real() * b.real();
            let moved = ulps(FX, (a * b).translation.real(), exact.translation);
            linear_ulps(a * b, exact.matrix3).into_iter().chain(moved)
        }),
        check("Affine::inverse", 4.0, &pairs, |(a, _)| {
            linear_ulps(inverse(a), a.real().matrix3.inverse())
        }),
        check("Affine::inverse's translation", 16.0, &pairs, |(a, _)| {
            ulps(
                FX,
                inverse(a).translation.real(),
                a.real().inverse().translation,
            )
        }),
        check("Affine::normal_matrix", 1.0, &pairs, |(a, _)| {
            let normals = a.real().matrix3.inverse().transpose();
            let longest = (0..3)
                .map(|it| normals.col(it).length())
                .fold(0.0, f64::max);
            linear_ulps(a.normal_matrix(), normals / longest)
        }),
        check(
            "Affine::look_at",
            3.0,
            &views,
            |(eye, turn, distance, lean)| {
                let [eye, target] = [eye, eye - turn * DVec3::Z * distance]
                    .map(|it| bake::point(it).expect("it is near"));
                let up = bake::direction(turn * DVec3::new(0.0, 1.0, lean));
                let (view, back) = (
                    Affine::look_at(eye, target, up),
                    (eye.real() - target.real()).normalize(),
                );
                let right = up.real().cross(back).normalize();
                let exact = DMat3::from_cols(right, back.cross(right), back).transpose();
                linear_ulps(view, exact).into_iter().chain(ulps(
                    FX,
                    (view * eye).real(),
                    DVec3::ZERO,
                ))
            },
        ),
    ]
}
