//! Cuts a face into triangles without filling its notches.

use glam::DVec3;

/// The unit normal of a polygon that may be concave or a little bent; zero if it has no area.
pub fn normal(points: &[DVec3]) -> DVec3 {
    let fan = points
        .windows(2)
        .map(|edge| (edge[0] - points[0]).cross(edge[1] - points[0]));
    fan.sum::<DVec3>().normalize_or_zero()
}

/// Triangles, as indices into `points`, that cover the polygon and face the way it does.
pub fn triangulate(points: &[DVec3], normal: DVec3) -> Vec<[usize; 3]> {
    let count = points.len();
    let turn = |[a, b, c]: [usize; 3]| {
        (points[b] - points[a])
            .cross(points[c] - points[b])
            .dot(normal)
    };
    if (0..count).all(|at| turn([at, (at + 1) % count, (at + 2) % count]) >= 0.0) {
        return (2..count).map(|last| [0, last - 1, last]).collect();
    }
    let (across, up) = normal.any_orthonormal_pair();
    let offsets = points.iter().map(|&point| point - points[0]);
    let flat: Vec<_> = offsets
        .flat_map(|offset| [offset.dot(across), offset.dot(up)])
        .collect();
    let corners = earcutr::earcut(&flat, &[], 2).unwrap_or_default();
    let facing = |&[a, b, c]: &[usize; 3]| {
        if turn([a, b, c]) < 0.0 {
            [a, c, b]
        } else {
            [a, b, c]
        }
    };
    corners.as_chunks().0.iter().map(facing).collect()
}
