//! Loose points to the screen, as cheaply as a mesh's vertices.

use super::placement::Placement;
use super::{Mesh, View};
use crate::math::{Affine, Direction};
use crate::raster::Window;
use crate::raster::vertex::DEPTH;

/// A point on the screen.
#[derive(Clone, Copy)]
pub struct Plot {
    /// In subpixels from the frame's top left corner.
    pub screen: [i32; 2],
    pub nearness: i32,
}

pub struct Plotter {
    placement: Placement,
    window: Window,
    /// The world's directions that point right, up and at the viewer.
    pub axes: [Direction; 3],
}

impl Plotter {
    /// For points on a grid like a [mesh's](Mesh::exponent), which `transform` takes to the world.
    pub fn new(view: &View, exponent: i8, transform: &Affine) -> Self {
        let grid = Mesh {
            exponent,
            ..Mesh::EMPTY
        };
        let mut placement = Placement::new(view, &grid, transform);
        // The far plane is fitted to the meshes, and these points may lie behind them all.
        placement.projector.far = i32::MAX;
        Self {
            placement,
            window: Window {
                width: view.size.width().into(),
                top: 0,
                bottom: view.size.height().into(),
            },
            axes: view.to_view.rows,
        }
    }

    /// `None` if it is nearer than the near plane, or well outside the frame.
    pub fn plot(&self, position: [i16; 3]) -> Option<Plot> {
        let corner = self.placement.corner(&position, &[0; 3], &self.window);
        (!corner.needs_clipping()).then(|| Plot {
            screen: corner.vertex.screen,
            nearness: corner.vertex.slots[DEPTH],
        })
    }
}
