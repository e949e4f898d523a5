//! Drawing things into a band.

use bytemuck::{Pod, Zeroable};

use super::clip::Polygon;
use super::clusters::{Corners, MeshPass, shading};
use super::cull::Frustum;
use super::lighting::Lighter;
use super::orientation::Orientation;
use super::pen::Pen;
use super::placement::Placement;
use super::sprites::Quad;
use super::{Billboard, Line, Mesh, Statistics, View};
use crate::image::{Color, Format};
use crate::lanes::Simd;
use crate::light::{Material, Shading, Surface};
use crate::math::Affine;
use crate::raster::shaders::Palettes;
use crate::raster::{Canvas, Depth, Segment, Tagger, Triangle, Window};

/// A painter's working memory, about 9 KiB. Each thread needs its own. What it holds between
/// uses does not matter.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Scratch {
    corners: Corners,
    polygon: Polygon,
    triangle: Triangle,
    palette: Palettes,
}

impl Scratch {
    /// For a `static`, or the stack where there is room.
    pub const fn new() -> Self {
        bytemuck::zeroed()
    }
}

impl Default for Scratch {
    fn default() -> Self {
        Self::new()
    }
}

/// Draws meshes, lines and billboards through a [`View`] into a [`Canvas`] of the same frame size.
pub struct Painter<'a, 'c, F: Format, D> {
    view: &'a View,
    canvas: &'a mut Canvas<'c, F, D>,
    scratch: &'a mut Scratch,
    statistics: Statistics,
}

impl<'a, 'c, F: Format, D: Depth> Painter<'a, 'c, F, D> {
    /// A painter for one band.
    pub fn new(view: &'a View, canvas: &'a mut Canvas<'c, F, D>, scratch: &'a mut Scratch) -> Self {
        let statistics = Statistics {
            shortfalls: view.lighting.sources_left_out,
            ..Statistics::default()
        };
        Self {
            view,
            canvas,
            scratch,
            statistics,
        }
    }

    /// Draws a mesh, with `transform` from its own space to the world's.
    /// Against a ray caster, the test scenes have a PSNR of at least 38 dB, and 35 dB at the fast
    /// precision.
    pub fn mesh(&mut self, mesh: &Mesh<'_>, material: &Material<'_>, transform: &Affine) {
        let (view, window, simd) = (self.view, self.canvas.window(), self.canvas.simd());
        with_pass(
            view,
            &window,
            simd,
            (mesh, material, transform),
            !mesh.colors.is_empty(),
            &mut |surface, pass, frustum| {
                self.with_pen(surface, &mut |pen, corners, polygon| {
                    pass.draw(frustum, pen, corners, polygon)
                });
            },
        );
    }

    /// [`Self::mesh`] in far less code, for firmware that is short of flash and calls only this.
    ///
    /// It draws opaque surfaces that are unlit or lit at their vertices. A texture must have a
    /// palette, repeat and be unfiltered, and its surface must have no highlights or emission.
    /// Other meshes are left out, and counted as shortfalls.
    pub fn basic_mesh(&mut self, mesh: &Mesh<'_>, material: &Material<'_>, transform: &Affine) {
        let (view, window, simd) = (self.view, self.canvas.window(), self.canvas.simd());
        let (scratch, drawn) = (&mut *self.scratch, (mesh, material, transform));
        with_pass(
            view,
            &window,
            simd,
            drawn,
            true,
            &mut |surface, pass, frustum| {
                let is_drawn = surface.with_basic_kernel(self.canvas, &mut |fill| {
                    let mut pen = Pen::new(view, window, &mut scratch.triangle, fill);
                    pass.draw(
                        frustum,
                        &mut pen,
                        &mut scratch.corners,
                        &mut scratch.polygon,
                    );
                    self.statistics += pen.statistics;
                });
                self.statistics += Statistics {
                    shortfalls: u32::from(!is_drawn),
                    ..Statistics::default()
                };
            },
        );
    }

    /// Draws nothing. Where a mesh that is already drawn shows, sets `tags` to `tag` and a low
    /// byte of the view's light, which must be white and no brighter than the buffer's range.
    pub(crate) fn tag(
        &mut self,
        (mesh, material, transform): (&Mesh<'_>, &Material<'_>, &Affine),
        tags: &mut [u16],
        tag: u16,
    ) {
        let (view, window, simd) = (self.view, self.canvas.window(), self.canvas.simd());
        let white = Material {
            double_sided: material.double_sided,
            shading: match material.shading {
                Shading::Flat => Shading::Flat,
                _ => Shading::Gouraud,
            },
            ..Material::matt(Color::WHITE)
        };
        let bare = Mesh {
            colors: &[],
            ..*mesh
        };
        // Without light or vertex colours that might have some baked in, a surface glows.
        let is_lit = material.shading != Shading::Unlit || !mesh.colors.is_empty();
        let mut tagger = Tagger::new(self.canvas, tags, tag, is_lit);
        let scratch = &mut *self.scratch;
        with_pass(
            view,
            &window,
            simd,
            (&bare, &white, transform),
            false,
            &mut |_, pass, frustum| {
                let mut pen = Pen::new(view, window, &mut scratch.triangle, &mut tagger).linear();
                pass.draw(
                    frustum,
                    &mut pen,
                    &mut scratch.corners,
                    &mut scratch.polygon,
                );
            },
        );
    }

    /// Draws a line.
    pub fn line(&mut self, line: &Line) {
        if let Some(segment) = line.project(self.view) {
            self.segment(&segment);
        }
    }

    /// The same for one that is projected already.
    pub(crate) fn segment(&mut self, segment: &Segment) {
        segment.draw(self.canvas);
    }

    /// Draws a billboard, unlit whatever the material's shading.
    pub fn billboard(&mut self, billboard: &Billboard, material: &Material<'_>) {
        if let Some(quad) = &mut Quad::of_billboard(billboard, self.view, &self.canvas.window()) {
            self.quad(quad, material);
        }
    }

    /// What it has drawn so far.
    pub const fn statistics(&self) -> Statistics {
        self.statistics
    }

    fn quad(&mut self, quad: &mut Quad, material: &Material<'_>) {
        let surface = Surface::new(material, &self.view.lighting, Shading::Unlit, false);
        self.with_pen(&surface, &mut |pen, _, polygon| {
            quad.draw(&surface, pen, polygon)
        });
    }

    fn with_pen(
        &mut self,
        surface: &Surface<'_>,
        draw: &mut dyn FnMut(&mut Pen<'_>, &mut Corners, &mut Polygon),
    ) {
        let Scratch {
            corners,
            polygon,
            triangle,
            palette,
        } = self.scratch;
        let window = self.canvas.window();
        surface.with_kernel(self.canvas, palette, &mut |fill| {
            let mut pen = Pen::new(self.view, window, triangle, fill);
            draw(&mut pen, corners, polygon);
            self.statistics += pen.statistics;
        });
    }
}

/// Lends what draws a mesh, unless it misses the window.
#[inline(never)]
fn with_pass(
    view: &View,
    window: &Window,
    simd: Simd,
    (mesh, material, transform): (&Mesh<'_>, &Material<'_>, &Affine),
    needs_color: bool,
    draw: &mut dyn FnMut(&Surface<'_>, &MeshPass<'_>, &Frustum),
) {
    let placement = Placement::new(view, mesh, transform);
    let Some(frustum) = Frustum::new(&placement, window, &mesh.bounds) else {
        return;
    };
    let mut orientation = Orientation::default();
    let mut surface = Surface::new(
        material,
        &view.lighting,
        shading(mesh, material),
        needs_color,
    );
    orientation.set(view, mesh, material, &placement.to_view, &surface);
    if let Some(lights) = &orientation.turned_lights {
        surface.lighting = lights;
    }
    let white = orientation
        .turned_lights
        .as_ref()
        .and_then(|_| surface.white());
    let lighter = Lighter {
        mesh,
        surface: &surface,
        orientation: &orientation,
        white: white.as_ref(),
        simd,
    };
    draw(
        &surface,
        &MeshPass::new(material, &placement, lighter),
        &frustum,
    );
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::geometry::{Camera, Cluster, Precision, Projection};
    use crate::image::{Ratio, Rows, Size, Texels, Texture, Xrgb8888};
    use crate::light::{Blend, Lights};
    use crate::math::{Angle, Fx, Vec3};

    /// The pixels and the shortfalls.
    fn draw(material: &Material<'_>, is_basic: bool) -> ([u32; 256], u32) {
        let camera = Camera {
            view: Affine::translation(Vec3::from_ints(0, 0, -3)),
            projection: Projection::Perspective {
                fov: Angle::from_degrees(45),
            },
            near: Fx::ONE,
            far: Fx::MAX,
        };
        let (size, sky) = (Size::new(16, 16).unwrap(), Color::lit("0.9", "0.6", "0.3"));
        let lights = Lights {
            sky,
            ..Lights::default()
        };
        let view = View::new(&camera, &lights, size, Ratio::ONE, Precision::Fast);
        let mesh = Mesh {
            clusters: &[Cluster::whole(3, 1)],
            positions: &[[-30000, -30000, 0], [30000, -30000, 0], [0, 30000, 0]],
            uvs: &[[0, 0], [Mesh::UV_ONE, 0], [0, Mesh::UV_ONE]],
            triangles: &[[0, 1, 2]],
            ..Mesh::EMPTY
        };
        let (mut pixels, mut depth, mut scratch) = ([0; 256], [0_u16; 256], Scratch::new());
        let rows = Rows::<Xrgb8888>::new(size, 0, &mut pixels).unwrap();
        let mut canvas = Canvas::new(rows, &mut depth, Ratio::ONE, Simd::SCALAR).unwrap();
        let mut painter = Painter::new(&view, &mut canvas, &mut scratch);
        match is_basic {
            true => painter.basic_mesh(&mesh, material, &Affine::IDENTITY),
            false => painter.mesh(&mesh, material, &Affine::IDENTITY),
        }
        let shortfalls = painter.statistics().shortfalls;
        (pixels, shortfalls)
    }

    #[test]
    fn a_basic_mesh_is_drawn_as_usual_or_counted() {
        let palette = core::array::from_fn(|i| 0xff40_8000 + 80 * i as u32);
        let texels = Texels::Paletted {
            indices: &[0, 1, 2, 3],
            palette: &palette,
        };
        for texture in [None, Texture::new(2, 2, texels).ok()] {
            let material = Material {
                texture,
                ..Material::default()
            };
            assert_ne!(draw(&material, true).0, [0; 256]);
            assert_eq!(draw(&material, true), draw(&material, false));
            let blended = Material {
                blend: Blend::Add,
                ..material
            };
            assert_eq!(draw(&blended, true), ([0; 256], 1));
        }
    }
}
