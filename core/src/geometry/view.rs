//! What every band of a frame shares: the camera and the lights, ready for use.

use core::ops::Range;

use super::cull::Frustum;
use super::placement::Placement;
use super::projector::{Corner, Projector};
use super::{Camera, Mesh, Projection};
use crate::image::{Ratio, Size};
use crate::light::{Lighting, Lights};
use crate::math::reciprocal::Reciprocal;
use crate::math::{Affine, Angle, Direction, Factor, Fx, Vec3, wide};
use crate::raster::vertex::SUBPIXEL_BITS;
use crate::raster::{DepthScale, Window, first_pixel};

/// How much arithmetic to spend. Each gives its own pixels, the same on every processor.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Precision {
    /// For boards: 16-bit products wherever they keep a vertex within 1/4 pixel, and textures
    /// within about as much. Frames over 2048 pixels long get [`Self::Fine`] anyway.
    Fast,
    /// Vertices within 1/8 pixel at 1920x1080.
    Fine,
}

/// A camera and lights, prepared for one frame.
///
/// Its clip space has x and y equal to w at half of the frame's longer side from the centre,
/// and w is the distance along the view axis.
#[derive(Clone, Debug)]
pub struct View {
    /// With the eye at the origin, also for an off-axis camera.
    pub(super) to_view: Affine,
    /// View space to clip space.
    pub(super) lens: [Direction; 3],
    /// Without perspective, this stands in for w in dividing x and y.
    pub(super) reach: Option<Fx>,
    pub(super) near: Fx,
    pub(super) far: Fx,
    pub(super) size: Size,
    pub(super) precision: Precision,
    pub(super) lighting: Lighting,
}

impl View {
    /// `ratio` must be that of the canvas that it will draw into.
    pub fn new(
        camera: &Camera,
        lights: &Lights<'_>,
        size: Size,
        ratio: Ratio,
        precision: Precision,
    ) -> Self {
        let longer_side = i32::from(size.width().max(size.height()));
        let tallness = over(size.height().into(), longer_side, 24);
        let (mut to_view, mut reach, mut skew) = (camera.view, None, [0; 2]);
        let focal = match camera.projection {
            Projection::Perspective { fov } => {
                let (sin, cos) = fov
                    .clamp(Angle::from_degrees(1), Angle::from_degrees(179))
                    .half()
                    .sin_cos();
                times(over(cos.to_bits(), sin.to_bits(), 24), tallness)
            }
            Projection::Orthographic { height } => {
                reach = Some(Fx::from_bits(over(height.to_bits(), tallness, 23).max(1)));
                Factor::ONE.to_bits()
            }
            Projection::OffAxis { eye, height } => {
                to_view.translation = to_view.translation - eye;
                let per_half_side =
                    |length: Fx| times(over(length.to_bits(), height.to_bits(), 25), tallness);
                skew = [eye.x, eye.y].map(|offset| per_half_side(offset).saturating_neg());
                per_half_side(eye.z)
            }
        };
        let near = if reach.is_some() {
            camera.near
        } else {
            camera.near.max(Fx::DELTA)
        };
        Self {
            to_view,
            lens: [
                Direction::from_bits([focal, 0, skew[0]]),
                Direction::from_bits([0, focal, skew[1]]),
                -Direction::Z,
            ],
            reach,
            near,
            far: camera.far.max(near),
            size,
            precision: if longer_side > 2048 {
                Precision::Fine
            } else {
                precision
            },
            lighting: Lighting::new(lights, &to_view, reach.is_none(), ratio),
        }
    }

    /// What the words of a depth buffer mean, once it is drawn through this view.
    pub const fn depth_scale(&self) -> DepthScale {
        DepthScale {
            near: self.near,
            far: self.far,
            is_perspective: self.reach.is_none(),
        }
    }

    pub(crate) const fn size(&self) -> Size {
        self.size
    }

    pub(crate) const fn ratio(&self) -> Ratio {
        self.lighting.ratio
    }

    /// How far in front of the eye a point is, along the view axis.
    pub fn distance(&self, point: Vec3) -> Fx {
        (self.to_view * point).z.saturating_neg()
    }

    /// Where a point lands, in pixels from the frame's top left corner. `None` if it is nearer
    /// than `near`, farther than `far`, or well outside the frame.
    pub fn project(&self, point: Vec3) -> Option<[Fx; 2]> {
        let (_, [corner]) = Projector::around(self, [self.to_view * point], &self.window());
        in_pixels(&corner)
    }

    /// [`Self::project`] for each vertex, by the very arithmetic that draws the mesh.
    pub fn project_vertices<'a>(
        &'a self,
        mesh: &'a Mesh<'a>,
        transform: &Affine,
    ) -> impl Iterator<Item = Option<[Fx; 2]>> + use<'a> {
        let placement = Placement::new(self, mesh, transform);
        let fine = mesh.fine.iter().chain(core::iter::repeat(&[0; 3]));
        mesh.positions
            .iter()
            .zip(fine)
            .map(move |(position, fine)| {
                in_pixels(&placement.corner(position, fine, &self.window()))
            })
    }

    /// The rows that a mesh may touch; none if it is out of sight. Bands outside them can skip it.
    pub fn rows(&self, mesh: &Mesh<'_>, transform: &Affine) -> Range<u16> {
        let (placement, window) = (Placement::new(self, mesh, transform), self.window());
        if Frustum::new(&placement, &window, &mesh.bounds).is_none() {
            return 0..0;
        }
        let (mut top, mut bottom) = (window.bottom, 0);
        for index in 0..8 {
            let position = core::array::from_fn(|axis| {
                let (center, extent) = (
                    mesh.bounds.center[axis],
                    mesh.bounds.extent[axis].saturating_add(1),
                );
                if index >> axis & 1 == 0 {
                    center.saturating_sub_unsigned(extent)
                } else {
                    center.saturating_add_unsigned(extent)
                }
            });
            let corner = placement.corner(&position, &[0; 3], &window);
            if corner.needs_clipping() {
                return 0..self.size.height();
            }
            let row = first_pixel(corner.vertex.screen[1]);
            (top, bottom) = (top.min(row - 1), bottom.max(row + 1));
        }
        top.max(0) as u16..bottom.min(window.bottom) as u16
    }

    fn window(&self) -> Window {
        Window {
            width: self.size.width().into(),
            top: 0,
            bottom: self.size.height().into(),
        }
    }
}

fn in_pixels(corner: &Corner) -> Option<[Fx; 2]> {
    let to_pixels = |subpixels: i32| Fx::from_bits(subpixels << (Fx::FRAC_NBITS - SUBPIXEL_BITS));
    (!corner.needs_clipping()).then(|| corner.vertex.screen.map(to_pixels))
}

fn over(numerator: i32, divisor: i32, fraction_bits: i32) -> i32 {
    Reciprocal::fine(divisor.max(1) as u32).times(numerator, fraction_bits)
}

fn times(value: i32, factor: i32) -> i32 {
    wide::descale(wide::product(value, factor), 24)
}
