//! Picking out a cluster's triangles that show one side in the band.

use bytemuck::{Pod, Zeroable};

use super::Cluster;
use super::pen::Pen;
use super::sieve::{BATCH, Marks, clear};
use super::vertices::{MISSING, Vertices};
use crate::lanes::{afresh, keep_rolled, three};
use crate::raster::vertex::{Vertex, Zone};
use crate::raster::{area, first_pixel};

/// Triangles that wait for their vertices to be lit.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Chosen {
    /// Whether one of them uses each vertex.
    pub is_wanted: Marks,
    pub count: u32,
    /// A byte for each corner.
    triangles: [u32; BATCH],
}

impl Chosen {
    /// Takes those of a [`BATCH`] that may show one side.
    #[inline(never)]
    pub fn choose<const IS_ANTICLOCKWISE: bool>(
        &mut self,
        triangles: &[[u8; 3]],
        vertices: &Vertices,
    ) {
        let mut count = 0;
        clear(&mut self.is_wanted);
        for triangle in triangles {
            keep_rolled();
            if showing::<IS_ANTICLOCKWISE>(triangle, vertices).is_none() {
                continue;
            }
            let [a, b, c] =
                afresh(triangle).map(|index| usize::from(index) % Cluster::MAX_VERTICES);
            let (b, c) = if IS_ANTICLOCKWISE { (c, b) } else { (b, c) };
            if let Some(bytes) = self.triangles.get_mut(count) {
                *bytes = (a | b << 8 | c << 16) as u32;
            }
            (self.is_wanted[a], self.is_wanted[b], self.is_wanted[c]) = (1, 1, 1);
            count += 1;
        }
        self.count = count as u32;
    }

    /// Their corners, clockwise on the screen.
    #[inline(always)]
    pub fn iter(&self) -> impl Iterator<Item = [usize; 3]> {
        let triangles = self.triangles[..BATCH.min(self.count as usize)].iter();
        triangles.map(|&bytes| three!(|i| (bytes >> (8 * i)) as usize % Cluster::MAX_VERTICES))
    }
}

/// Draws and counts the triangles that show one side. Their vertices are lit, and none is clipped.
#[inline(never)]
pub fn draw_at_once<const IS_ANTICLOCKWISE: bool>(
    triangles: &[[u8; 3]],
    vertices: &Vertices,
    pen: &mut Pen<'_>,
) -> usize {
    let mut count = 0;
    for triangle in triangles {
        keep_rolled();
        if let Some([a, b, c]) = showing::<IS_ANTICLOCKWISE>(triangle, vertices) {
            pen.draw(a, b, c);
            count += 1;
        }
    }
    count
}

/// A triangle's corners, clockwise on the screen, unless it cannot show the side that is asked for.
#[inline(always)]
fn showing<'v, const IS_ANTICLOCKWISE: bool>(
    triangle: &[u8; 3],
    vertices: &'v Vertices,
) -> Option<[&'v Vertex; 3]> {
    let [a, b, c] = three!(|i| afresh(&vertices[usize::from(triangle[i]) % Cluster::MAX_VERTICES]));
    let corners = if IS_ANTICLOCKWISE {
        [a, c, b]
    } else {
        [a, b, c]
    };
    let zones = three!(|i| corners[i].zone);
    if zones[0] == zones[1] && zones[0] == zones[2] {
        return None;
    }
    let places = || three!(|i| corners[i].screen);
    let shows = match Zone::any(zones) {
        // Desktops get meshes with more triangles than pixels. On a board this would not pay.
        0 if cfg!(not(target_os = "none")) && is_thin(places()) => false,
        0 => area(places()) >= 0,
        beyond => {
            core::hint::cold_path();
            let [a, b, c] = three!(|i| afresh(corners[i]));
            Zone::all([a.zone, b.zone, c.zone]) == 0
                && beyond != MISSING.beyond()
                && (beyond >= Zone::CLIPPED || area([a.screen, b.screen, c.screen]) > 0)
        }
    };
    shows.then_some(corners)
}

/// Whether the corners all lie between the same two columns of centres.
#[inline(always)]
fn is_thin(places: [[i32; 2]; 3]) -> bool {
    let [a, b, c] = three!(|i| first_pixel(places[i][0]));
    (a == b) & (a == c)
}
