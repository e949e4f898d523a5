//! Counts the instructions of each maths function, and of micromath's on the same inputs.
//!
//! It answers with a record for each: a name of 32 bytes, padded with zeros, and the mean count.
#![no_std]
#![no_main]

use core::hint::black_box;

use halation_core::math::{
    Affine, Angle, Direction, Factor, Fx, Quaternion, Random, Vec3, exp2, fine_log2, log2, mul,
    recip, sqrt,
};
use halation_qemu::{Run, count_instructions, entry, serve};
use micromath::F32;

const CALLS: usize = 100;

#[entry]
fn main() -> ! {
    serve(|run| {
        functions(run);
        algebra(run);
        [0; 3]
    })
}

/// Sends what `work` costs beyond a loop that only fetches its inputs. Inlined, all the inputs of
/// all the calls would be on the stack at once.
#[inline(never)]
fn count<T: Copy, R>(
    run: &mut Run,
    name: &str,
    input: impl Fn(&mut Random) -> T,
    work: impl Fn(T) -> R,
) {
    let mut random = Random::new(1);
    let mut inputs = [input(&mut random); CALLS];
    inputs.fill_with(|| input(&mut random));
    let idle = count_instructions(|| inputs.iter().for_each(|&it| _ = black_box(it)));
    let busy = count_instructions(|| {
        inputs
            .iter()
            .for_each(|&it| _ = black_box(work(black_box(it))))
    });
    let mut label = [0_u8; 32];
    label[..name.len()].copy_from_slice(name.as_bytes());
    run.panel.send(&label);
    run.panel
        .send(&[((busy - idle) as u32).div_ceil(CALLS as u32)]);
}

/// From 1/256 to 256, with about as many in each octave.
fn positive(random: &mut Random) -> Fx {
    Fx::from_bits((random.word() >> 8 | 1 << 23) as i32 >> random.below(16))
}

fn signed(random: &mut Random) -> Fx {
    random.signed() * 12
}

fn angle(random: &mut Random) -> Angle {
    Angle::from_turns(Factor::from_num(random.signed()))
}

fn float(number: Fx) -> F32 {
    F32(number.to_num())
}

fn functions(run: &mut Run) {
    let radians = |it: &mut Random| F32(angle(it).turns.to_num::<f32>() * core::f32::consts::TAU);
    let pair = |it: &mut Random| [signed(it), signed(it)];
    let floats = |it: &mut Random| float(positive(it));
    count(run, "sqrt", positive, sqrt);
    count(run, "F32::sqrt", floats, F32::sqrt);
    count(run, "recip", positive, recip);
    count(run, "F32::recip", floats, F32::recip);
    count(run, "F32::inv", floats, F32::inv);
    count(run, "log2", positive, log2);
    count(run, "fine_log2", positive, fine_log2);
    count(run, "F32::log2", floats, F32::log2);
    count(run, "exp2", signed, exp2);
    count(run, "F32::exp2", |it| float(signed(it)), F32::exp2);
    count(run, "sin", angle, Angle::sin);
    count(run, "F32::sin", radians, F32::sin);
    count(run, "cos", angle, Angle::cos);
    count(run, "F32::cos", radians, F32::cos);
    count(run, "atan2", pair, |[y, x]| Angle::atan2(y, x));
    count(
        run,
        "F32::atan2",
        |it| pair(it).map(float),
        |[y, x]| y.atan2(x),
    );
    count(run, "mul", pair, |[a, b]| mul(a, b));
}

fn point(random: &mut Random) -> Vec3 {
    Vec3::new(signed(random), signed(random), signed(random))
}

fn direction(random: &mut Random) -> Direction {
    point(random).normalized()
}

fn turn(random: &mut Random) -> Quaternion {
    Quaternion::about(direction(random), angle(random))
}

/// With no zero in it.
fn matrix(random: &mut Random) -> Affine {
    Affine::translation(point(random)) * Affine::rotation(turn(random))
}

fn algebra(run: &mut Run) {
    let points = |it: &mut Random| (point(it), point(it), it.fraction());
    let turns = |it: &mut Random| (turn(it), turn(it), it.fraction());
    count(run, "Vec3 * Fx", points, |(a, _, t)| a * t);
    count(run, "Vec3::dot", points, |(a, b, _)| a.dot(b));
    count(run, "Vec3::cross", points, |(a, b, _)| a.cross(b));
    count(run, "Vec3::lerp", points, |(a, b, t)| a.lerp(b, t));
    count(run, "length", point, Vec3::length);
    count(run, "normalized", point, Vec3::normalized);
    count(
        run,
        "Direction::times",
        |it| (direction(it), signed(it)),
        |(a, b)| a.times(b),
    );
    count(
        run,
        "Quaternion::about",
        |it| (direction(it), angle(it)),
        |(a, b)| Quaternion::about(a, b),
    );
    count(run, "Quaternion * Quaternion", turns, |(a, b, _)| a * b);
    count(run, "Quaternion::nlerp", turns, |(a, b, t)| a.nlerp(b, t));
    count(run, "Affine::rotation", turn, Affine::rotation);
    count(
        run,
        "Affine * Vec3",
        |it| (matrix(it), point(it)),
        |(a, b)| a * b,
    );
    count(
        run,
        "Affine * Affine",
        |it| (matrix(it), matrix(it)),
        |(a, b)| a * b,
    );
    count(run, "Affine::inverse", matrix, |it| it.inverse());
    count(run, "Affine::normal_matrix", matrix, |it| {
        it.normal_matrix()
    });
    count(run, "Affine::look_at", points, |(a, b, _)| {
        Affine::look_at(a, b, Direction::Y)
    });
}
