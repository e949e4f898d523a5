//! A shape's height-span map.
//!
//! A face counts in every column that it touches, so that a wall thinner than a cell still holds
//! sand. Faces that cross a column's very centre also say where the shape's inside is.

use core::cmp::Ordering;

use super::field::{Cell, Region};
use super::tool::{Column, Shape, Span, Tool};
use super::triple::Triple;
use crate::geometry::{Cluster, Mesh};
use crate::lanes::three;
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
        let face = Face {
            range: [lowest, highest],
            reach: if is_sheer {
                1 << 20
            } else {
                (slopes[0].abs() + slopes[1].abs()) / 2
            },
            entering: (-up.signum() * outward) as i16,
        };
        let slopes = if is_sheer { [0; 2] } else { slopes };
        for z in region.low[1]..region.high[1] {
            let center = [region.low[0] << ACROSS_BITS, z << ACROSS_BITS];
            let rise = slopes[0] * (center[0] - a.0[0]) + slopes[1] * (center[1] - a.0[2]);
            let row = self.index([region.low[0], z])..self.index([region.high[0], z]);
            let heights = [a.0[1] + (rise >> ACROSS_BITS), slopes[0]];
            face.scan_row(
                self.columns.get_mut(row).unwrap_or_default(),
                &edges,
                center,
                heights,
            );
        }
    }
}

/// What is the same in all of a triangle's columns.
struct Face {
    /// Its lowest and its highest.
    range: [i32; 2],
    /// How far it rises and falls from a column's centre to its side.
    reach: i32,
    /// 1 if going up through it leads into the shape, and -1 if out.
    entering: i16,
}

impl Face {
    /// `center` and `height` are at the first column, and `slope` is from one to the next.
    #[inline(always)]
    fn scan_row(
        &self,
        columns: &mut [Column],
        edges: &[Edge; 3],
        center: Cell,
        [height, slope]: [i32; 2],
    ) {
        let mut touching = three!(|i| edges[i].inside(center) + edges[i].slack);
        let mut has_met = false;
        for (column, count) in columns.iter_mut().zip(0..) {
            if touching[0] | touching[1] | touching[2] >= 0 {
                let [a, b, c] = three!(|i| touching[i] - edges[i].slack);
                let (height, [lowest, highest]) = (height + slope * count, self.range);
                let face = Span {
                    bottom: (height - self.reach).max(lowest).min(highest) as i16,
                    top: (height + self.reach).max(lowest).min(highest) as i16,
                    load: if a | b | c >= 0 { self.entering } else { 0 },
                };
                insert(column, face);
                has_met = true;
            } else if has_met {
                return;
            }
            touching = three!(|i| touching[i] + (edges[i].normal[0] << ACROSS_BITS));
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

#[inline(always)]
fn insert(column: &mut Column, face: Span) {
    let mut at = 0;
    while at < column.len() && gap(&column[at], &face) >= LEAST_GAP {
        at += 1;
    }
    match column.get_mut(at) {
        Some(span) if span.bottom == i16::MAX => *span = face,
        Some(span) if gap(&face, span) < LEAST_GAP => {
            *span = join(face, *span);
            while has_upper(column, at) && gap(&column[at], &column[at + 1]) < LEAST_GAP {
                close_gap(column, at);
            }
        }
        _ => squeeze_in(column, at, face),
    }
}

/// Makes a layer of its own for a face.
#[inline(never)]
fn squeeze_in(column: &mut Column, at: usize, face: Span) {
    let layer = |i: usize| match i.cmp(&at) {
        Ordering::Less => column[i],
        Ordering::Equal => face,
        Ordering::Greater => column[i - 1],
    };
    let mut all = [layer(0), layer(1), layer(2), layer(3)];
    if all[3].bottom < i16::MAX {
        let narrowest = (0..3).min_by_key(|&i| gap(&all[i], &all[i + 1]));
        close_gap(&mut all, narrowest.unwrap_or(0));
    }
    *column = [all[0], all[1], all[2]];
}

#[inline(always)]
fn has_upper(column: &Column, layer: usize) -> bool {
    column.get(layer + 1).is_some_and(|it| it.bottom < i16::MAX)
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
        while column[lower].load > 0 && has_upper(column, lower) {
            close_gap(column, lower);
        }
        column[lower].load = 0;
    }
}
