//! One frame's scene: worked out once, then drawn by any band on any thread.

use super::acts::{Cast, Memory, Phase};
use super::arena::{Arena, Easel};
use super::backdrop::Gradient;
use super::band::{AnyCanvas, Band, with_canvas};
use super::crew::Outcome;
use super::items::{Item, Objects};
use super::scenery::Scenery;
use super::world::World;
use super::{StageError, State, Statistics};
use crate::geometry::Painter;
use crate::image::{Color, Format, Ratio, Rows, Xrgb8888};
use crate::raster::{Canvas, Depth};

pub(super) struct Frame<'a> {
    pub state: &'a State<'a>,
    pub scenery: Scenery<'a>,
    pub cast: Cast<'a>,
    gradient: Option<Gradient>,
    /// What is opaque, and what is blended.
    items: [&'a [Item]; 2],
}

impl<'a> Frame<'a> {
    /// Composes every transform, and sorts what is in view. Colours will be stored at `ratio`.
    pub fn new(
        world: World<'a>,
        memory: Memory<'a>,
        ratio: Ratio,
        arena: &mut Arena<'a>,
    ) -> Option<Self> {
        let (state, settings) = (world.state, &world.state.settings);
        let scenery = Scenery::new(world, &memory, ratio, arena)?;
        let gradient = |backdrop| Gradient::new(&backdrop, settings.size, ratio, settings.dither);
        Some(Self {
            state,
            items: Objects::new(&scenery).sort(arena)?,
            cast: Cast::show(&scenery, memory, arena),
            gradient: state.unless_plain().map(gradient),
            scenery,
        })
    }

    /// Draws everything that reaches some rows of the HDR buffer. Their depth stays in `easel`,
    /// as `u16`s at the board's preset.
    pub fn draw(&self, rows: Rows<'_, Xrgb8888>, easel: &mut Easel<'_>) -> Outcome {
        let (objects, range) = (Objects::new(&self.scenery), rows.range());
        let mut band = Band {
            scenery: &self.scenery,
            canvas: match self.state.settings.preset {
                #[cfg(feature = "desktop-preset")]
                super::Preset::Desktop => AnyCanvas::Desktop(self.canvas(rows, easel.depth)?),
                _ => AnyCanvas::Board(self.canvas(rows, easel.depth)?),
            },
            scratch: easel.scratch,
            spare: easel.spare,
            statistics: Default::default(),
        };
        with_canvas!(band.canvas, |canvas| self.clear(canvas));
        let mut count = 0;
        for phase in Phase::ALL {
            if let Some(kind) = [Phase::Solid, Phase::Blended]
                .iter()
                .position(|&it| it == phase)
            {
                band.paint(&mut |painter| count += objects.draw(self.items[kind], &range, painter));
            }
            self.cast.draw(phase, &mut band);
        }
        Ok(Statistics {
            bands: 1,
            objects: count,
            painted: band.statistics,
            cycles: with_canvas!(band.canvas, |canvas| canvas.cycles.unwrap_or(0)),
        })
    }

    /// The same straight into a board's own format, for a scene that has no acts.
    pub fn draw_narrow<F: Format>(&self, rows: Rows<'_, F>, easel: &mut Easel<'_>) -> Outcome {
        let (objects, range) = (Objects::new(&self.scenery), rows.range());
        let mut canvas = self.canvas::<F, u16>(rows, easel.depth)?;
        self.clear(&mut canvas);
        let mut painter = Painter::new(&self.scenery.view, &mut canvas, easel.scratch);
        let counts = self
            .items
            .map(|items| objects.draw(items, &range, &mut painter));
        Ok(Statistics {
            bands: 1,
            objects: counts.iter().sum(),
            painted: painter.statistics(),
            cycles: canvas.cycles.unwrap_or(0),
        })
    }

    fn canvas<'c, F: Format, D: Depth>(
        &self,
        rows: Rows<'c, F>,
        depth: &'c mut [u32],
    ) -> Result<Canvas<'c, F, D>, StageError> {
        let (depth, simd) = (bytemuck::cast_slice_mut(depth), self.state.settings.simd);
        let mut canvas = Canvas::new(rows, depth, self.scenery.ratio, simd)?;
        canvas.cycles = self.state.settings.meter.then_some(0);
        Ok(canvas)
    }

    fn clear<F: Format, D: Depth>(&self, canvas: &mut Canvas<'_, F, D>) {
        match &self.gradient {
            // On a desktop, clearing is the quickest way to bring the band into the cache.
            _ if self.cast.hides_backdrop() && D::DROPPED_BITS > 0 => {}
            Some(gradient) if !self.cast.hides_backdrop() => gradient.paint(canvas.color()),
            _ => return canvas.clear(Color::BLACK),
        }
        canvas.clear_depth();
    }
}
