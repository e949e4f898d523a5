//! Projecting a cluster's vertices.

use super::Cluster;
use super::placement::{Placement, join};
use super::projector::Projected;
use super::sieve::Marks;
use crate::lanes::{Kernel, Lanes, Simd, keep_rolled};
use crate::math::reciprocal::Reciprocal;
use crate::raster::Window;
use crate::raster::vertex::{Vertex, Zone};

const MOST: usize = Cluster::MAX_VERTICES;

pub type Vertices = [Vertex; MOST];

/// The zone of a vertex that the cluster does not have.
pub const MISSING: Zone = Zone::new(0, u16::MAX);

/// A cluster's vertices, on their way to a band.
#[derive(Clone, Copy)]
pub struct Points<'a> {
    pub placement: &'a Placement,
    pub window: &'a Window,
    pub positions: &'a [[i16; 3]],
    pub fine: &'a [[i16; 3]],
    pub is_needed: &'a Marks,
}

impl Points<'_> {
    /// Projects the needed ones, and says whether none needs clipping.
    #[inline(always)]
    pub fn place(&self, cluster: &Cluster, simd: Simd, vertices: &mut Vertices) -> bool {
        // A stray index must not find what another band's cluster left here.
        for vertex in vertices.iter_mut().skip(self.positions.len()) {
            vertex.zone = MISSING;
            keep_rolled();
        }
        let mut beyond = 0;
        match self.placement.is_plain(&cluster.bounds) {
            true => place_plainly(
                self.placement,
                (self.positions, self.is_needed),
                self.window,
                vertices,
            ),
            false => simd.run(Careful(*self, vertices, &mut beyond)),
        }
        beyond < Zone::CLIPPED
    }

    /// Projects them all at the fine precision, in loops that the compiler can give to SIMD.
    #[inline(always)]
    fn project_together(&self) -> [[i32; MOST]; 8] {
        let placement = self.placement;
        let count = self.positions.len().next_multiple_of(16).min(MOST);
        let projector = placement.projector.in_perspective();
        let [mut positions, mut fine] = [[[0; 3]; MOST]; 2];
        for (to, from) in [(&mut positions, self.positions), (&mut fine, self.fine)] {
            let length = from.len().min(self.positions.len()).min(MOST);
            to[..length].copy_from_slice(&from[..length]);
        }
        let [
            mut x,
            mut y,
            mut w,
            mut right,
            mut down,
            mut depth,
            mut slip_x,
            mut slip_y,
        ] = [[0; MOST]; 8];
        let (mut mantissas, mut shifts) = ([0; MOST], [0; MOST]);
        for i in 0..count {
            [x[i], y[i], w[i]] = placement.clip_widely(&join(&positions[i], &fine[i]));
        }
        for i in 0..count {
            Reciprocal {
                mantissa: mantissas[i],
                shift: shifts[i],
            } = projector.inverse(w[i]);
        }
        for i in 0..count {
            let inverse = Reciprocal {
                mantissa: mantissas[i],
                shift: shifts[i],
            };
            Projected {
                screen: [right[i], down[i]],
                depth: depth[i],
                slip: [slip_x[i], slip_y[i]],
            } = projector.project_finely([x[i], y[i], w[i]], inverse);
        }
        [x, y, w, right, down, depth, slip_x, slip_y]
    }
}

#[inline(never)]
fn place_plainly(
    placement: &Placement,
    (positions, is_needed): (&[[i16; 3]], &Marks),
    window: &Window,
    vertices: &mut Vertices,
) {
    for ((position, vertex), &is_needed) in positions.iter().zip(vertices).zip(is_needed) {
        if is_needed != 0 {
            let clip = placement.clip_narrowly(position);
            placement
                .projector
                .project_coarsely(clip)
                .set(vertex, window);
        }
        keep_rolled();
    }
}

/// Projects vertices that may be near the eye or need clipping, and gathers the limits that any is
/// beyond.
struct Careful<'a>(Points<'a>, &'a mut Vertices, &'a mut u16);

impl Kernel for Careful<'_> {
    #[inline(always)]
    fn run<L: Lanes>(self, _: L) {
        let Self(points, vertices, beyond) = self;
        let (
            Points {
                placement, window, ..
            },
            projector,
        ) = (points, points.placement.projector);
        let placed = points
            .positions
            .iter()
            .zip(vertices)
            .zip(points.is_needed)
            .enumerate();
        if L::COUNT > 1 && !projector.is_fast && projector.reach.is_none() {
            let [x, y, w, right, down, depth, slip_x, slip_y] = &points.project_together();
            for (i, ((_, vertex), _)) in placed.take(MOST) {
                let (screen, slip) = ([right[i], down[i]], [slip_x[i], slip_y[i]]);
                projector.place_as(vertex, [x[i], y[i], w[i]], window, || Projected {
                    screen,
                    depth: depth[i],
                    slip,
                });
                *beyond |= vertex.zone.beyond();
            }
            return;
        }
        for (index, ((position, vertex), &is_needed)) in placed {
            if is_needed != 0 {
                let clip = placement.clip(position, points.fine.get(index).unwrap_or(&[0; 3]));
                projector.place(vertex, clip, window);
                *beyond |= vertex.zone.beyond();
            }
            keep_rolled();
        }
    }
}
