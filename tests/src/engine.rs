//! Scenes as the core draws them, through its public interface.

use anyhow::Result;
use glam::DAffine3;
use halation_core::geometry::{
    Billboard, Camera, Line, Mesh, Painter, Precision, Scratch, Statistics, View,
};
use halation_core::image::{Color, Format, Ratio, Rgb565, Rgb565Swapped, Rows, Size, Xrgb8888};
use halation_core::lanes::Simd;
use halation_core::light::{Lights, Material};
use halation_core::math::{Affine, Fx};
use halation_core::raster::{Canvas, Depth};
use halation_packer::bake::{self, BakedMesh};
use halation_packer::model::{self, Alpha, Model, Primitive, RgbaImage, TextureUse};

use crate::picture::Picture;
use crate::scene::{Item, Scene, Viewpoint};

/// A pixel format and a depth width. Each compiles its own kernels, so not every pair is here.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Buffers {
    /// [`Xrgb8888`] with `u32` depth.
    Xrgb8888Depth32,
    /// [`Xrgb8888`] with `u16` depth.
    Xrgb8888Depth16,
    /// [`Rgb565`] with `u16` depth.
    Rgb565Depth16,
    /// [`Rgb565Swapped`] with `u32` depth.
    Rgb565SwappedDepth32,
}

impl Buffers {
    /// All of them.
    pub const ALL: [Self; 4] = [
        Self::Xrgb8888Depth32,
        Self::Xrgb8888Depth16,
        Self::Rgb565Depth16,
        Self::Rgb565SwappedDepth32,
    ];
}

/// How to draw.
#[derive(Clone, Copy, Debug)]
pub struct Method {
    /// How much arithmetic to spend.
    pub precision: Precision,
    /// What to draw into.
    pub buffers: Buffers,
    /// The instruction set.
    pub simd: Simd,
    /// Rows in a band, with meshes binned by [`View::rows`]. `None` draws the frame at once.
    pub band_rows: Option<u16>,
}

impl Method {
    /// The whole frame at once, one pixel at a time.
    pub const fn new(precision: Precision, buffers: Buffers) -> Self {
        Self {
            precision,
            buffers,
            simd: Simd::SCALAR,
            band_rows: None,
        }
    }
}

/// A call to the painter.
#[derive(Clone, Copy, Debug)]
pub enum Call<'a> {
    /// [`Painter::mesh`].
    Mesh(Mesh<'a>, Material<'a>, Affine),
    /// [`Painter::line`].
    Line(Line),
    /// [`Painter::billboard`].
    Billboard(Billboard, Material<'a>),
}

/// A frame's worth of calls, in the core's own types.
#[derive(Clone, Debug)]
pub struct Drawing<'a> {
    /// The frame's size.
    pub size: Size,
    /// What a byte of 255 means.
    pub ratio: Ratio,
    /// What the frame is cleared to.
    pub background: Color,
    /// The camera.
    pub camera: Camera,
    /// The lights.
    pub lights: Lights<'a>,
    /// In order.
    pub calls: Vec<Call<'a>>,
}

/// What the core drew.
#[derive(Clone, Debug)]
pub struct Frame {
    /// The colours.
    pub picture: Picture,
    /// The depth buffer.
    pub depths: Vec<u32>,
    /// Summed over the bands.
    pub statistics: Statistics,
}

impl Frame {
    /// The column and the row of the first pixel whose colour or depth is not the same in both.
    pub fn first_difference(&self, other: &Self) -> Option<[usize; 2]> {
        let pixel = |frame: &Self, index: usize| (frame.picture.colors[index], frame.depths[index]);
        self.picture
            .find(|index| pixel(self, index) != pixel(other, index))
    }
}

impl Drawing<'_> {
    /// The view that it is drawn through.
    pub fn view(&self, precision: Precision) -> View {
        View::new(&self.camera, &self.lights, self.size, self.ratio, precision)
    }

    /// Draws the frame.
    pub fn draw(&self, method: Method) -> Frame {
        self.draw_over(&[], method)
    }

    /// Draws it over [`Xrgb8888`] pixels, in place of as much of the background.
    pub fn draw_over(&self, backdrop: &[u32], method: Method) -> Frame {
        match method.buffers {
            Buffers::Xrgb8888Depth32 => self.draw_into::<Xrgb8888, u32>(backdrop, method),
            Buffers::Xrgb8888Depth16 => self.draw_into::<Xrgb8888, u16>(backdrop, method),
            Buffers::Rgb565Depth16 => self.draw_into::<Rgb565, u16>(backdrop, method),
            Buffers::Rgb565SwappedDepth32 => self.draw_into::<Rgb565Swapped, u32>(backdrop, method),
        }
    }

    fn draw_into<F: Format, D: Depth>(&self, backdrop: &[u32], method: Method) -> Frame {
        let view = self.view(method.precision);
        let band_rows = method.band_rows.unwrap_or(self.size.height());
        let band_pixels = usize::from(band_rows) * usize::from(self.size.width());
        let mut words = vec![F::Word::default(); self.size.pixels()];
        let mut depths = vec![D::default(); self.size.pixels()];
        let (mut scratch, mut statistics) = (Scratch::new(), Statistics::default());
        let bands = words
            .chunks_mut(band_pixels)
            .zip(depths.chunks_mut(band_pixels));
        for ((words, depths), top) in bands.zip((0..).step_by(band_rows.into())) {
            let rows = Rows::<F>::new(self.size, top, words).expect("a band has whole rows");
            let bottom = rows.range().end;
            let mut canvas = Canvas::new(rows, depths, self.ratio, method.simd)
                .expect("both buffers have one length");
            canvas.clear(self.background);
            let behind = backdrop
                .iter()
                .skip(usize::from(top) * usize::from(self.size.width()));
            for (word, &pixel) in canvas.color().pixels_mut().iter_mut().zip(behind) {
                *word = F::from_rgb(Xrgb8888::to_rgb(pixel));
            }
            // What scratch memory holds must not matter.
            bytemuck::bytes_of_mut(&mut scratch).fill((top as u8).wrapping_mul(37));
            let mut painter = Painter::new(&view, &mut canvas, &mut scratch);
            for call in &self.calls {
                match call {
                    Call::Mesh(mesh, material, transform) => {
                        let rows = view.rows(mesh, transform);
                        if method.band_rows.is_none() || rows.start < bottom && top < rows.end {
                            painter.mesh(mesh, material, transform);
                        }
                    }
                    Call::Line(line) => painter.line(line),
                    Call::Billboard(billboard, material) => painter.billboard(billboard, material),
                }
            }
            statistics += painter.statistics();
        }
        let depths: Vec<u32> = depths.into_iter().map(Into::into).collect();
        let picture = Picture {
            size: self.size,
            colors: words.into_iter().map(F::to_rgb).collect(),
            covered: depths.iter().map(|&depth| depth != 0).collect(),
        };
        Frame {
            picture,
            depths,
            statistics,
        }
    }
}

/// A scene with its meshes baked by the packer.
pub struct BakedScene<'a> {
    scene: &'a Scene<'a>,
    camera: Camera,
    /// One for each of the scene's meshes.
    meshes: Vec<(BakedMesh, Affine)>,
}

impl<'a> BakedScene<'a> {
    /// Bakes a scene.
    ///
    /// # Errors
    /// If some of it does not fit in fixed point, or a mesh has no triangle.
    pub fn new(scene: &'a Scene<'a>) -> Result<Self> {
        let meshes = scene.items.iter().filter_map(|item| match item {
            Item::Mesh(shape, _, transform) => Some(bake_mesh(shape, transform)),
            Item::Line(_) | Item::Billboard(..) => None,
        });
        Ok(Self {
            scene,
            camera: camera(&scene.viewpoint)?,
            meshes: meshes.collect::<Result<_>>()?,
        })
    }

    /// The calls that draw it.
    pub fn drawing(&self) -> Drawing<'_> {
        let mut meshes = self.meshes.iter();
        let calls = self.scene.items.iter().filter_map(|item| match *item {
            Item::Mesh(_, material, _) => meshes
                .next()
                .map(|(mesh, transform)| Call::Mesh(mesh.view(), material, *transform)),
            Item::Line(line) => Some(Call::Line(line)),
            Item::Billboard(billboard, material) => Some(Call::Billboard(billboard, material)),
        });
        Drawing {
            size: self.scene.size,
            ratio: self.scene.ratio,
            background: self.scene.background,
            camera: self.camera,
            lights: self.scene.lights(),
            calls: calls.collect(),
        }
    }
}

/// The packer would fold the transform's scale into the vertices. It is kept in the matrix here,
/// so that the core has to deal with it.
fn bake_mesh(shape: &Primitive, transform: &DAffine3) -> Result<(BakedMesh, Affine)> {
    let reads_every_attribute = model::Material {
        texture: Some(TextureUse::new(0)),
        alpha: Alpha::Add,
        ..model::Material::default()
    };
    let mut source = Model::single(shape.clone(), reads_every_attribute);
    source.images.push(RgbaImage::new(1, 1));
    let mut baked = bake::model(&source, &bake::Options::default())?;
    anyhow::ensure!(baked.meshes.len() == 1, "a shape must bake to one mesh");
    // The packer centres the mesh. Undoing that in floats rounds the translation only once.
    let transform = *transform * DAffine3::from_translation(source.bounds().centre());
    Ok((baked.meshes.remove(0), bake::affine(transform)?))
}

fn camera(viewpoint: &Viewpoint) -> Result<Camera> {
    let (position, target) = (
        bake::point(viewpoint.position)?,
        bake::point(viewpoint.target)?,
    );
    Ok(Camera {
        view: Affine::look_at(position, target, bake::direction(viewpoint.up)),
        projection: viewpoint.projection,
        near: Fx::saturating_from_num(viewpoint.near),
        far: Fx::saturating_from_num(viewpoint.far),
    })
}
