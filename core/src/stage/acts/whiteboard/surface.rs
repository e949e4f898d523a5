//! Where the board is: flat on the screen, or a rectangle in the scene.

use super::{Phase, layout};
use crate::cartridge::whiteboard::WhiteboardRecord;
use crate::geometry::{Camera, Cluster, Mesh, Painter, Precision, Projection, View};
use crate::image::{Color, Ratio, Texture};
use crate::light::{Lights, Material, Shading};
use crate::math::{Affine, Direction, Factor, Fx, Vec3};
use crate::stage::band::{Band, with_canvas};
use crate::stage::scenery::Scenery;
use crate::stage::world::World;
use crate::whiteboard::{Board, HEIGHT};

impl WhiteboardRecord {
    pub(super) fn is_flat(&self) -> bool {
        self.height <= 0
    }

    /// A flat board's height over the picture's.
    pub(super) fn flat_height(&self, world: World<'_>) -> Fx {
        let picture = world.state.orbit.aspect();
        (picture.saturating_div(self.aspect.max(Fx::DELTA))).min(Fx::ONE)
    }
}

#[derive(Clone, Copy)]
pub(super) struct Surface {
    /// From a square of half-side 1 to the world, or to the pointer's own coordinates.
    transform: Affine,
    is_flat: bool,
    aspect: Fx,
}

impl Surface {
    pub fn new(record: &WhiteboardRecord, world: World<'_>) -> Self {
        let aspect = record.aspect;
        let is_flat = record.is_flat();
        let (half_height, pose) = match is_flat {
            true => (record.flat_height(world), Affine::IDENTITY),
            false => (record.height / 2, world.pose(record.node)),
        };
        let [x, y] = [half_height.saturating_mul(aspect), half_height].map(Fx::saturating_to_num);
        Self {
            transform: pose * Affine::scale(Direction::new(x, y, Factor::ONE)),
            is_flat,
            aspect,
        }
    }

    /// The point of the board's plane that is under a pointer.
    pub fn locate(&self, world: World<'_>, place @ [x, y]: [Fx; 2]) -> Option<[Fx; 2]> {
        let point = if self.is_flat {
            Vec3::new(x, y, Fx::ZERO)
        } else {
            let (ray, [across, up, _]) = (world.ray(place), self.transform.columns());
            let normal = across.normalized().cross(up.normalized()).normalized();
            ray.at(ray.to_plane(self.transform.translation, normal)?)
        };
        let Vec3 { x, y, .. } = self.transform.inverse()? * point;
        let across = x.saturating_add(Fx::ONE).saturating_mul(self.aspect);
        Some([across, Fx::ONE.saturating_sub(y)].map(|it| it.saturating_mul_int(HEIGHT / 2)))
    }
}

/// A board that is drawn as a textured square.
pub(super) struct Face<'a> {
    surface: Surface,
    texture: Texture<'a>,
    /// See [`Layout::coverage`](crate::whiteboard::Layout::coverage).
    coverage: [Fx; 2],
    /// What a texel of 255 means.
    brightest: Fx,
}

impl<'a> Face<'a> {
    pub fn new(
        board: Board<'a>,
        record: &WhiteboardRecord,
        scenery: &Scenery<'_>,
        palette: &'a mut [u32; 256],
    ) -> Option<Self> {
        // A material's colour is at most 8.
        let brightest = scenery.ratio.get().min(Fx::ONE * 8);
        record.style.fill_palette(Ratio::new(brightest), palette);
        Some(Self {
            surface: Surface::new(record, scenery.world),
            texture: board.into_texture(palette)?,
            coverage: layout(record)?.coverage(),
            brightest,
        })
    }

    pub fn draw(&self, phase: Phase, band: &mut Band<'_>) {
        const SIDE: i16 = 1 << 14;
        let [right, bottom] = self
            .coverage
            .map(|it| it.to_bits() * (Mesh::UV_ONE >> Fx::FRAC_NBITS));
        let square = Mesh {
            exponent: 1,
            clusters: &[Cluster::whole(4, 2)],
            positions: &[
                [-SIDE, SIDE, 0],
                [-SIDE, -SIDE, 0],
                [SIDE, -SIDE, 0],
                [SIDE, SIDE, 0],
            ],
            uvs: &[[0, 0], [0, bottom], [right, bottom], [right, 0]],
            triangles: &[[0, 1, 2], [0, 2, 3]],
            ..Mesh::EMPTY
        };
        let material = Material {
            texture: Some(self.texture),
            shading: Shading::Unlit,
            double_sided: true,
            ..Material::matt(Color::grey(self.brightest))
        };
        match (phase, self.surface.is_flat) {
            (Phase::Solid, false) => {
                band.paint(&mut |painter| painter.mesh(&square, &material, &self.surface.transform))
            }
            (Phase::Top, true) => {
                let scenery = band.scenery;
                // It lies on the near plane, before all of the scene.
                let camera = Camera {
                    view: Affine::IDENTITY,
                    projection: Projection::Orthographic {
                        height: scenery.picture.spare().saturating_mul_int(2),
                    },
                    near: -Fx::DELTA * 64,
                    far: Fx::ONE * 64,
                };
                let view = View::new(
                    &camera,
                    &Lights::default(),
                    scenery.state.settings.size,
                    scenery.ratio,
                    Precision::Fine,
                );
                with_canvas!(band.canvas, |canvas| Painter::new(
                    &view,
                    canvas,
                    band.scratch
                )
                .mesh(&square, &material, &self.surface.transform));
            }
            _ => {}
        }
    }
}
