//! Where geometry ends: triangles go to the rasteriser, clipped first if need be.

use core::ops::AddAssign;

use super::clip::Polygon;
use super::projector::Projector;
use super::{Precision, View};
use crate::raster::vertex::Vertex;
use crate::raster::{Fill, Setup, Style, Triangle, Window, area};

/// What a [`Painter`](super::Painter) has done. What spans several bands counts in each.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Statistics {
    /// Clusters that survived culling.
    pub clusters: u32,
    /// Triangles that reached the rasteriser.
    pub triangles: u32,
    /// Things left out: lights past the limit, clusters that point outside their mesh, and meshes
    /// that [`Painter::basic_mesh`](super::Painter::basic_mesh) cannot draw.
    pub shortfalls: u32,
}

impl AddAssign for Statistics {
    fn add_assign(&mut self, other: Self) {
        self.clusters = self.clusters.saturating_add(other.clusters);
        self.triangles = self.triangles.saturating_add(other.triangles);
        self.shortfalls = self.shortfalls.saturating_add(other.shortfalls);
    }
}

/// One kernel, drawing into one band.
#[repr(C)] // The set-up comes first, so that a call to it needs no offset.
pub struct Pen<'a> {
    setup: Setup<'a>,
    pub statistics: Statistics,
}

impl<'a> Pen<'a> {
    pub fn new(
        view: &View,
        window: Window,
        triangle: &'a mut Triangle,
        fill: &'a mut dyn Fill,
    ) -> Self {
        let is_fast = view.precision == Precision::Fast;
        let style = Style::new(fill.needs(), view.reach.is_none(), is_fast, window.width);
        Self {
            setup: Setup::new(window, style, triangle, fill),
            statistics: Statistics::default(),
        }
    }

    pub fn window(&self) -> &Window {
        &self.setup.window
    }

    /// Steps every slot evenly across the screen, whatever the perspective.
    pub fn linear(mut self) -> Self {
        self.setup.style.is_perspective = false;
        self
    }

    /// The vertices run clockwise.
    #[inline(always)]
    pub fn draw(&mut self, a: &Vertex, b: &Vertex, c: &Vertex) {
        self.setup.draw(a, b, c);
    }

    pub fn count(&mut self, triangles: usize) {
        self.statistics.triangles = self.statistics.triangles.saturating_add(triangles as u32);
    }

    /// Draws a triangle if the sign of its area is `winding`, or any sign if that is zero.
    pub fn draw_wound(&mut self, vertices: [&Vertex; 3], winding: i64) {
        let [a, b, c] = vertices;
        let has_rows = a.zone != b.zone || a.zone != c.zone;
        let sign = area([a.screen, b.screen, c.screen]).signum();
        if has_rows && sign != -winding {
            let (b, c) = if sign < 0 { (c, b) } else { (b, c) };
            self.draw(a, b, c);
        }
    }

    /// Clips and draws the triangle in the polygon's first three corners.
    #[inline(never)]
    pub fn draw_clipped(&mut self, polygon: &mut Polygon, projector: &Projector, winding: i64) {
        let Some(order) = polygon.clip(projector, &self.setup.window, &self.setup.style.slots)
        else {
            self.statistics += Statistics {
                shortfalls: 1,
                ..Statistics::default()
            };
            return;
        };
        let mut fan = order
            .iter()
            .filter_map(|&index| polygon.corners.get(usize::from(index)));
        let (Some(hub), Some(mut previous)) = (fan.next(), fan.next()) else {
            return;
        };
        for corner in fan {
            self.draw_wound([&hub.vertex, &previous.vertex, &corner.vertex], winding);
            previous = corner;
        }
    }
}
