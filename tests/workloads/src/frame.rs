//! A workload's camera, light and motion, drawn through the engine's public API.

use halation_core::cartridge::Cartridge;
use halation_core::geometry::{Camera, Mesh, Painter, Precision, Projection, Scratch, View};
use halation_core::image::{BufferError, Color, Format, Ratio, Rgb565, Rows, Size};
use halation_core::lanes::Simd;
use halation_core::light::{Light, Lights, Material};
use halation_core::math::{Affine, Angle, Direction, Fx, Vec3};
use halation_core::post::{Bloom, BloomSettings, Extractor, Pyramid, Tone};
use halation_core::raster::Canvas;

use crate::Workload;
use crate::job::{Job, Request};

/// A workload, ready to draw.
pub struct Scene<'a> {
    workload: Workload,
    /// The size of its frames.
    pub size: Size,
    /// The shape of its glow, if it has one.
    pub pyramid: Option<Pyramid>,
    precision: Precision,
    placement: Affine,
    mesh: Mesh<'a>,
    material: Material<'a>,
}

/// One frame of a scene. Its bands can be drawn in any order, on any thread.
pub struct Frame<'a> {
    scene: &'a Scene<'a>,
    view: View,
    model: Affine,
    ratio: Ratio,
}

/// One thread's memory, for a band at a time.
pub struct Worker<'a> {
    /// Depth. A scene with a glow needs none.
    pub depth: &'a mut [u16],
    /// Colour before tone mapping. Only a scene with a glow needs any.
    pub hdr: &'a mut [u32],
    /// The painter's.
    pub scratch: &'a mut Scratch,
    /// The instruction set.
    pub simd: Simd,
}

const fn sun(strength: &str) -> [Light; 1] {
    [Light::Directional {
        toward: Direction::lit("0.4", "0.7", "0.6"),
        color: Color::grey(Fx::lit(strength)),
    }]
}

const fn lights(ambient: &str, sources: &'static [Light]) -> Lights<'static> {
    let ambient = Color::grey(Fx::lit(ambient));
    Lights {
        harmonics: None,
        sky: ambient,
        ground: ambient,
        sources,
    }
}

const LIGHTS: Lights = lights("0.2", &sun("0.8"));
const DOUBLE_LIGHTS: Lights = lights("0.4", &sun("1.6"));

impl<'a> Scene<'a> {
    /// The workload that a job names, with its cartridge's first instance.
    #[inline(never)] // Or its temporaries would stay on the stack while frames are drawn.
    pub fn new(job: &Job<'a>) -> Option<Self> {
        let cartridge = Cartridge::new(job.cartridge).ok()?;
        let instance = cartridge.instances().first()?;
        let workload = *Workload::ALL.get(job.request.subject as usize)?;
        let size = job.request.size()?;
        Some(Self {
            workload,
            size,
            pyramid: match workload {
                Workload::TorusBloom => Some(Pyramid::new(size, 4, 4)?),
                _ => None,
            },
            precision: if job.request.has(Request::DESKTOP) {
                Precision::Fine
            } else {
                Precision::Fast
            },
            placement: instance.transform,
            mesh: cartridge.mesh(instance.mesh)?,
            material: cartridge.material(instance.material)?,
        })
    }

    /// Starts a frame's glow in the `memory` that [`Self::pyramid`] asks for, if there is to be one.
    pub fn bloom<'m>(
        &self,
        memory: &'m mut [u32],
        simd: Simd,
    ) -> Result<Option<Bloom<'m>>, BufferError> {
        let (settings, tone) = (BloomSettings::default(), Tone::default());
        self.pyramid
            .map(|pyramid| Bloom::new(pyramid, settings, tone, memory, simd))
            .transpose()
    }

    /// Sets up frame `k`, counting from 0.
    #[inline(never)] // Or its temporaries would stay on the stack while the frame is drawn.
    pub fn frame(&self, k: i32) -> Frame<'_> {
        let (distance, tilt) = match self.workload {
            Workload::RoomFill => (Vec3::ZERO, 10 * k),
            _ => (const { Vec3::lit("0", "0", "-3.6") }, 25 + 20 * k),
        };
        let (lights, ratio) = match self.workload {
            Workload::TorusBloom => (&DOUBLE_LIGHTS, Ratio::default()),
            _ => (&LIGHTS, Ratio::ONE),
        };
        let camera = Camera {
            view: Affine::translation(distance),
            projection: Projection::Perspective {
                fov: const { Angle::from_degrees(45) },
            },
            near: const { Fx::lit("0.5") },
            far: const { Fx::lit("50") },
        };
        Frame {
            scene: self,
            view: View::new(&camera, lights, self.size, ratio, self.precision),
            model: Affine::rotation_y(Angle::from_degrees(30 * k))
                * Affine::rotation_x(Angle::from_degrees(tilt))
                * self.placement,
            ratio,
        }
    }
}

impl Frame<'_> {
    /// Clears some rows and their depth, and draws the mesh there.
    pub fn draw<F: Format>(&self, rows: Rows<F>, worker: &mut Worker) -> Result<(), BufferError> {
        let mut canvas = Canvas::new(rows, worker.depth, self.ratio, worker.simd)?;
        canvas.clear(Color::BLACK);
        let mut painter = Painter::new(&self.view, &mut canvas, worker.scratch);
        painter.mesh(&self.scene.mesh, &self.scene.material, &self.model);
        Ok(())
    }

    /// Draws some rows in the worker's HDR band, keeps their highlights, and tone-maps them into
    /// `held`, which holds their depth until then. Holding the frame in RGB565 until its glow is
    /// known keeps to the peers' memory.
    pub fn draw_and_hold(
        &self,
        mut held: Rows<Rgb565>,
        mut extractor: Extractor,
        worker: &mut Worker,
    ) -> Result<(), BufferError> {
        let band = worker
            .hdr
            .get_mut(..held.pixels().len())
            .ok_or(BufferError)?;
        let mut hdr = Rows::new(held.frame_size(), held.range().start, band)?;
        let mut worker = Worker {
            depth: held.pixels_mut(),
            hdr: &mut [],
            scratch: worker.scratch,
            simd: worker.simd,
        };
        self.draw(hdr.reborrow(), &mut worker)?;
        extractor.hold(&hdr, Tone::default(), &mut held)
    }
}

/// A whole frame's pixels, cut into bands from the top down.
pub fn bands(
    size: Size,
    band_rows: u16,
    pixels: &mut [u16],
) -> impl Iterator<Item = Rows<'_, Rgb565>> + Send {
    let tops = (0..size.height()).step_by(band_rows.into());
    let chunks = pixels.chunks_mut(usize::from(size.width()) * usize::from(band_rows));
    tops.zip(chunks)
        .map_while(move |(top, pixels)| Rows::new(size, top, pixels).ok())
}
