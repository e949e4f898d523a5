//! Shapes made by moving a line: turned, swept and roofed. [`super::edit::crease`] gives them
//! their normals.

use std::f64::consts::TAU;

use glam::{DAffine3, DQuat, DVec2, DVec3};

use super::{circle, join, outward, sheet};
use crate::model::Primitive;

/// Puts `steps` pieces of a Catmull-Rom curve between each two points. A line that ends where it
/// starts is round there too.
pub fn curve(points: &[DVec3], steps: u32) -> Vec<DVec3> {
    let last = points.len() - 1;
    let (before, after) = if points[0] == points[last] {
        (points[last - 1], points[1])
    } else {
        (
            2.0 * points[0] - points[1],
            2.0 * points[last] - points[last - 1],
        )
    };
    let padded = [&[before], points, &[after]].concat();
    let pieces = padded.array_windows().flat_map(|&[a, b, c, d]| {
        (0..steps).map(move |step| {
            let t = f64::from(step) / f64::from(steps);
            let cubic = 2.0 * a - 5.0 * b + 4.0 * c - d + t * (3.0 * (b - c) + d - a);
            b + 0.5 * t * (c - a + t * cubic)
        })
    });
    pieces.chain([points[last]]).collect()
}

/// How far along a line each of its points is.
fn distances(points: impl Iterator<Item = DVec3>) -> Vec<f64> {
    let walk = points.scan((None, 0.0), |(last, sum), point: DVec3| {
        *sum += last.replace(point).map_or(0.0, |last| point.distance(last));
        Some(*sum)
    });
    walk.collect()
}

/// Positive if a line runs anticlockwise, once closed along the y axis.
fn area(points: &[DVec2]) -> f64 {
    points
        .array_windows()
        .map(|[a, b]| (a.x + b.x) * (b.y - a.y) / 2.0)
        .sum()
}

/// Turns a profile of radii and heights around y, whichever way it runs. A flat side faces +z.
/// The texture goes round once, and its texels are square where the shape is widest.
pub fn lathe(profile: &[DVec2], segments: u32) -> Primitive {
    let mut profile = profile.to_vec();
    if area(&profile) > 0.0 {
        profile.reverse();
    }
    let along = distances(profile.iter().map(|point| point.extend(0.0)));
    let girth = TAU * profile.iter().fold(1e-6, |most, point| point.x.max(most));
    let start = if segments.is_multiple_of(2) { 0.5 } else { 0.0 };
    sheet(segments as usize, profile.len() - 1, |column, row| {
        let turns = |column: f64| column / f64::from(segments);
        let around = outward(turns(f64::from(column as u32 % segments) + start));
        let position = around * profile[row].x.max(0.0) + DVec3::Y * profile[row].y;
        (
            position,
            DVec2::new(turns(column as f64), along[row] / girth),
        )
    })
}

/// The corners of a regular polygon of radius 1 that lies on a flat side.
pub fn polygon(sides: u32) -> Vec<DVec2> {
    (0..sides)
        .map(|side| circle(0.75 + (f64::from(side) + 0.5) / f64::from(sides)))
        .collect()
}

/// Moves an outline along a path, scaled at each point by its entry in `scales`, and closes both
/// ends. The outline's y starts as near to up as it can, and twists as little as it can.
pub fn sweep(outline: &[DVec2], path: &[DVec3], scales: &[f64]) -> Primitive {
    let (ring, frames) = (ring(outline), frames(path, scales));
    let mut parts = vec![wall(&ring, &frames)];
    if path.first() != path.last() {
        let ends = [(frames[0], -1.0), (frames[frames.len() - 1], 1.0)];
        for (frame, side) in ends.into_iter().filter(|it| it.0.x_axis.length() > 0.0) {
            let mut end = lid(&ring[1..]);
            end.transform(frame * DAffine3::from_scale(DVec3::new(1.0, 1.0, side)));
            parts.push(end);
        }
    }
    join(parts)
}

/// A round [`sweep`] with open ends.
pub fn tube(sides: u32, path: &[DVec3], radii: &[f64]) -> Primitive {
    wall(&ring(&polygon(sides)), &frames(path, radii))
}

/// An outline, anticlockwise, with its first point again at the end.
fn ring(outline: &[DVec2]) -> Vec<DVec2> {
    let mut ring = [outline, &outline[..1]].concat();
    ring.dedup();
    if area(&ring) < 0.0 {
        ring.reverse();
    }
    ring
}

/// From the outline's plane to each point of a path, which runs along its z.
fn frames(path: &[DVec3], scales: &[f64]) -> Vec<DAffine3> {
    let last = path.len() - 1;
    let leg = |index: usize| (path[index + 1] - path[index]).normalize_or(DVec3::Z);
    let is_loop = path[0] == path[last];
    let legs = |index: usize| match index {
        _ if is_loop && index.is_multiple_of(last) => [leg(last - 1), leg(0)],
        _ => [leg(index.max(1) - 1), leg(index.min(last - 1))],
    };
    let mut heading = leg(0);
    let mut across = DVec3::Y.cross(heading).normalize_or(DVec3::X);
    let mut frame = |index: usize| {
        let [before, after] = legs(index);
        let ahead = (before + after).normalize_or(after);
        across = DQuat::from_rotation_arc(heading, ahead) * across;
        heading = ahead;
        // A mitre is wider than the beam in the plane of its bend.
        let (bend, widening) = (
            (after - before).normalize_or_zero(),
            1.0 / ahead.dot(after).max(0.3) - 1.0,
        );
        let [x, y] = [across, ahead.cross(across)]
            .map(|axis| (axis + bend * bend.dot(axis) * widening) * scales[index]);
        DAffine3::from_cols(x, y, ahead, path[index])
    };
    (0..=last).map(&mut frame).collect()
}

fn wall(ring: &[DVec2], frames: &[DAffine3]) -> Primitive {
    let around = distances(ring.iter().map(|point| point.extend(0.0)));
    let along = distances(frames.iter().map(|frame| frame.translation));
    let girth = around[ring.len() - 1].max(1e-9);
    let widest = frames
        .iter()
        .fold(1e-9, |most, frame| frame.x_axis.length().max(most));
    sheet(ring.len() - 1, frames.len() - 1, |column, row| {
        let index = frames.len() - 1 - row;
        let uv = DVec2::new(around[column], -along[index] / widest) / girth;
        (frames[index].transform_point3(ring[column].extend(0.0)), uv)
    })
}

/// Fills an outline that may be concave, facing +z.
fn lid(outline: &[DVec2]) -> Primitive {
    let flat: Vec<_> = outline.iter().flat_map(DVec2::to_array).collect();
    let corners = earcutr::earcut(&flat, &[], 2).unwrap_or_default();
    let anticlockwise = |&[a, b, c]: &[usize; 3]| {
        let turn = (outline[b] - outline[a]).perp_dot(outline[c] - outline[a]);
        if turn < 0.0 { [a, c, b] } else { [a, b, c] }.map(|index| index as u32)
    };
    Primitive {
        positions: outline.iter().map(|point| point.extend(0.0)).collect(),
        normals: vec![glam::Vec3::Z; outline.len()],
        uvs: Some(
            outline
                .iter()
                .map(|point| (point * 0.25).as_vec2())
                .collect(),
        ),
        triangles: corners.as_chunks().0.iter().map(anticlockwise).collect(),
        ..Primitive::default()
    }
}

/// A hipped roof whose slopes sag and whose corners turn up, with its eaves at y = 0. The ridge
/// runs along x for `ridge` of the width. The texture runs down each slope, once to a unit.
pub fn roof(size: DVec3, ridge: f64, segments: u32) -> Primitive {
    let (columns, rows) = (segments as usize, (segments as usize).div_ceil(2));
    let thickness = 0.07 * size.y;
    let side = |quarter: usize| {
        let corners = [[-1.0, 1.0], [1.0, 1.0], [1.0, -1.0], [-1.0, -1.0]].map(DVec2::from);
        let (left, right) = (corners[quarter], corners[(quarter + 1) % 4]);
        // Past the slope come a row for the edge and one for the underside.
        sheet(columns, rows + 2, move |column, row| {
            let (across, down) = (column as f64 / columns as f64, row as f64 / rows as f64);
            let out = if row > rows + 1 { 0.0 } else { down.min(1.0) };
            let plan = left.lerp(right, across) * DVec2::new(ridge + (1.0 - ridge) * out, out);
            let plan = plan * DVec2::new(size.x, size.z) / 2.0;
            let lift = 0.2 * size.y * (2.0 * across - 1.0).abs().powi(3) * out * out;
            let slope = (1.0 - out) * (1.0 - 0.65 * out) * (size.y - thickness) + thickness;
            let height = lift + if row > rows { 0.0 } else { slope };
            let uv = DVec2::new(
                plan.dot(right - left) / 2.0,
                down * size.y.hypot(size.z / 2.0),
            );
            (DVec3::new(plan.x, height, plan.y), uv)
        })
    };
    join((0..4).map(side))
}
