//! A shape's height-span map.
//!
//! A face counts in every column that it touches, so that a wall thinner than a cell still holds
//! sand. Faces that cross a column's very centre also say where the shape's inside is.

use super::field::{Cell, Region};
use super::tool::{Column, Shape, Span, Tool};
use super::triple::Triple;
use crate::geometry::{Cluster, Mesh};
use crate::math::reciprocal::Reciprocal;
use crate::math::{Affine, wide};

/// Faces closer than a cell leave no room for sand between them.
const LEAST_GAP: i32 = 256;
/// Across the ground, corners are in 16ths of a cell.
const ACROSS_BITS: u32 = 4;
const HALF_CELL: i32 = 1 << (ACROSS_BITS - 1);
const HIGHEST: i32 = i16::MAX as i32 - 1;

impl Tool<'_> {
    /// Makes the map, with no loads.
    pub(super) fn scan(&mut self, shape: &Shape<'_>, turn: &Affine) {
        let room = self.start(shape.radius, 0);
        let area = self.pose.side.pow(2) as usize;
        self.columns[..area].fill([Span::NONE; 3]);
        for (mesh, transform) in shape.turned(turn) {
            self.scan_mesh(&mesh, &transform, room);
        }
        for (column, underside) in self.columns[..area].iter_mut().zip(&mut *self.underside) {
            if column[0].bottom < i16::MAX {
                fill_insides(column);
                *underside = column[0].bottom;
            }
        }
        self.finish(room);
        (self.pose.has_spans, self.pose.turn) = (1, *turn);
    }

    fn scan_mesh(&mut self, mesh: &Mesh<'_>, transform: &Affine, room: Region) {
        // From the mesh's grid to 256ths of a cell, with 13 bits to spare.
        let shift = 24 + 15 - 8 - 13 - i32::from(mesh.exponent);
        let rows = transform
            .rows
            .map(|row| Triple(row.bits().map(|entry| wide::descale(entry.into(), shift))));
        let offset = Triple::of(transform.translation) >> 8;
        let middle = (self.pose.side / 2) << ACROSS_BITS;
        let outward = if transform.is_mirroring() { -1 } else { 1 };
        let mut corners = [[0_i16; 3]; Cluster::MAX_VERTICES];
        for cluster in mesh.clusters {
            let positions = mesh.positions.get(cluster.first_vertex as usize..);
            let positions = positions.unwrap_or_default().iter();
            for (corner, position) in corners
                .iter_mut()
                .zip(positions.take(cluster.vertex_count.into()))
            {
                let Triple([x, y, z]) =
                    (Triple(position.map(i32::from)).through(&rows, 13) + offset).within(HIGHEST);
                let across = |it: i32| (middle + ((it + 8) >> (8 - ACROSS_BITS))) as i16;
                *corner = [across(x), y as i16, across(z)];
            }
            let triangles = mesh.triangles.get(cluster.first_triangle as usize..);
            for triangle in triangles
                .unwrap_or_default()
                .iter()
                .take(cluster.triangle_count.into())
            {
                let corner = |i: usize| corners[usize::from(triangle[i]) % corners.len()];
                let corner = |i| Triple(corner(i).map(i32::from));
                self.scan_face([corner(0), corner(1), corner(2)], outward, room);
            }
        }
    }

    fn scan_face(&mut self, [a, b, c]: [Triple; 3], outward: i32, room: Region) {
        let least = |i: usize| a.0[i].min(b.0[i]).min(c.0[i]);
        let most = |i: usize| a.0[i].max(b.0[i]).max(c.0[i]);
        let column = |coordinate: i32| (coordinate + HALF_CELL) >> ACROSS_BITS;
        let region = room.within(Region {
            low: [column(least(0)), column(least(2))],
            high: [column(most(0)) + 1, column(most(2)) + 1],
        });
        let (lowest, highest) = (least(1), most(1));
        let Triple([across_x, up, across_z]) = (b - a).cross(c - a, 0);
        let (b, c) = if up < 0 { (c, b) } else { (b, c) };
        let edges = [Edge::new(a, b), Edge::new(b, c), Edge::new(c, a)];
        // In height units a cell. A face too steep for them reaches from its lowest to its highest.
        let inverse = Reciprocal::coarse(up.unsigned_abs());
        let slopes =
            [across_x, across_z].map(|it| inverse.times(it * -up.signum(), ACROSS_BITS as i32));
        let is_sheer = up == 0 || slopes.iter().any(|it| it.unsigned_abs() > 1 << 15);
        for cell in region.cells() {
            let center = [cell[0] << ACROSS_BITS, cell[1] << ACROSS_BITS];
            let inside = [
                edges[0].inside(center),
                edges[1].inside(center),
                edges[2].inside(center),
            ];
            if (inside[0] + edges[0].slack)
                | (inside[1] + edges[1].slack)
                | (inside[2] + edges[2].slack)
                < 0
            {
                continue;
            }
            let (mut bottom, mut top) = (lowest, highest);
            if !is_sheer {
                let rise = slopes[0] * (center[0] - a.0[0]) + slopes[1] * (center[1] - a.0[2]);
                let height = a.0[1] + (rise >> ACROSS_BITS);
                let reach = (slopes[0].abs() + slopes[1].abs()) / 2;
                bottom = (height - reach).clamp(lowest, highest);
                top = (height + reach).clamp(lowest, highest);
            }
            let is_central = inside[0] | inside[1] | inside[2] >= 0;
            let face = Span {
                bottom: bottom as i16,
                top: top as i16,
                load: if is_central {
                    -up.signum() * outward
                } else {
                    0
                } as i16,
            };
            insert(&mut self.columns[self.index(cell)], face);
        }
    }
}

/// A side of a triangle that runs anticlockwise seen from above.
struct Edge {
    normal: [i32; 2],
    offset: i32,
    /// How far outside a column's centre may be while the column still touches it.
    slack: i32,
}

impl Edge {
    fn new(Triple(from): Triple, Triple(to): Triple) -> Self {
        let normal = [to[2] - from[2], from[0] - to[0]];
        // A centre right on it belongs to just one of the two faces that share it.
        let tie = i32::from(normal < [0; 2]);
        Self {
            normal,
            offset: normal[0] * from[0] + normal[1] * from[2] + tie,
            slack: (normal[0].abs() + normal[1].abs()) * HALF_CELL + tie,
        }
    }

    #[inline(always)]
    fn inside(&self, [x, z]: Cell) -> i32 {
        self.normal[0] * x + self.normal[1] * z - self.offset
    }
}

/// While a map is made, a span's load counts the ways into the shape less the ways out.
fn join(lower: Span, upper: Span) -> Span {
    Span {
        bottom: lower.bottom.min(upper.bottom),
        top: lower.top.max(upper.top),
        load: lower.load.wrapping_add(upper.load),
    }
}

fn gap(lower: &Span, upper: &Span) -> i32 {
    i32::from(upper.bottom) - i32::from(lower.top)
}

fn insert(column: &mut Column, mut face: Span) {
    let (mut all, mut count) = ([Span::NONE; 4], 0);
    for &span in column.iter().take_while(|it| it.bottom < i16::MAX) {
        if gap(&span, &face) < LEAST_GAP && gap(&face, &span) < LEAST_GAP {
            face = join(face, span);
        } else {
            all[count] = span;
            count += 1;
        }
    }
    let mut place = count;
    while place > 0 && all[place - 1].bottom > face.bottom {
        all[place] = all[place - 1];
        place -= 1;
    }
    all[place] = face;
    if count == column.len() {
        let narrowest = (0..count).min_by_key(|&i| gap(&all[i], &all[i + 1]));
        close_gap(&mut all, narrowest.unwrap_or(0));
    }
    *column = [all[0], all[1], all[2]];
}

/// Joins a span with the one above it.
fn close_gap(spans: &mut [Span], lower: usize) {
    spans[lower] = join(spans[lower], spans[lower + 1]);
    for i in lower + 1..spans.len() {
        spans[i] = spans.get(i + 1).copied().unwrap_or(Span::NONE);
    }
}

fn fill_insides(column: &mut Column) {
    for lower in 0..column.len() {
        let has_upper =
            |column: &Column| column.get(lower + 1).is_some_and(|it| it.bottom < i16::MAX);
        while column[lower].load > 0 && has_upper(column) {
            close_gap(column, lower);
        }
        column[lower].load = 0;
    }
}
