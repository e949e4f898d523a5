//! The part that is Halation: a mesh, drawn into an HDR buffer and finished with bloom.

use halation_core::geometry::{
    Camera, Cluster, Mesh, Painter, Precision, Projection, Scratch, View,
};
use halation_core::image::{BufferError, Color, Rgb565, Rows, Size};
use halation_core::lanes::Simd;
use halation_core::light::{Lights, Material, Shading};
use halation_core::math::{Affine, Angle, Direction, Fx, Vec3};
use halation_core::post::{Bloom, BloomSettings, Pyramid, Tone};
use halation_core::raster::Canvas;

/// Half the panel's size each way.
pub const SIZE: Size = Size::new(160, 120).unwrap();
const PYRAMID: Pyramid = Pyramid::for_size(SIZE);

/// A mesh's unit of length.
const R: i16 = i16::MAX;
const GEM: Mesh<'_> = Mesh {
    clusters: &[Cluster::whole(6, 8)],
    positions: &[
        [0, R, 0],
        [0, -R, 0],
        [R, 0, 0],
        [0, 0, -R],
        [-R, 0, 0],
        [0, 0, R],
    ],
    colors: &[
        [255; 4],
        [0, 0, 40, 255],
        [255, 60, 0, 255],
        [0, 60, 90, 255],
        [200, 0, 90, 255],
        [0, 90, 255, 255],
    ],
    triangles: &[
        [0, 2, 3],
        [0, 3, 4],
        [0, 4, 5],
        [0, 5, 2],
        [1, 3, 2],
        [1, 4, 3],
        [1, 5, 4],
        [1, 2, 5],
    ],
    ..Mesh::EMPTY
};

/// All the memory that drawing takes. It is too large for the stack.
pub struct Buffers {
    hdr: [u32; SIZE.pixels()],
    depth: [u16; SIZE.pixels()],
    glow: [u32; PYRAMID.words()],
    scratch: Scratch,
    frame: [u16; SIZE.pixels()],
}

impl Buffers {
    pub const EMPTY: Self = Self {
        hdr: [0; _],
        depth: [0; _],
        glow: [0; _],
        scratch: Scratch::new(),
        frame: [0; _],
    };

    /// Returns the frame's RGB565 pixels.
    pub fn draw(&mut self, turn: Angle) -> Result<&[u16], BufferError> {
        let camera = Camera {
            view: Affine::look_at(Vec3::from_ints(0, 1, 4), Vec3::ZERO, Direction::Y),
            projection: Projection::Perspective {
                fov: Angle::from_degrees(40),
            },
            near: Fx::ONE,
            far: Fx::lit("10"),
        };
        // Whatever is brighter than 1 glows.
        let material = Material {
            shading: Shading::Unlit,
            ..Material::matt(Color::lit("2", "2", "2"))
        };
        let (tone, simd) = (Tone::default(), Simd::SCALAR);
        let view = View::new(
            &camera,
            &Lights::default(),
            SIZE,
            tone.ratio,
            Precision::Fast,
        );

        let mut hdr = Rows::new(SIZE, 0, &mut self.hdr)?;
        let mut canvas = Canvas::new(hdr.reborrow(), &mut self.depth, tone.ratio, simd)?;
        canvas.clear(Color::BLACK);
        let mut painter = Painter::new(&view, &mut canvas, &mut self.scratch);
        painter.mesh(&GEM, &material, &Affine::rotation_y(turn));

        let bloom = Bloom::new(
            PYRAMID,
            BloomSettings::default(),
            tone,
            &mut self.glow,
            simd,
        )?;
        bloom.apply(&hdr, &mut Rows::<Rgb565>::new(SIZE, 0, &mut self.frame)?)?;
        Ok(&self.frame)
    }
}
