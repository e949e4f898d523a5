//! Fits content to a board.
//!
//! A scene is packed, played on this machine with a meter, and packed again with less until its
//! frames fit. What goes first is what a small panel shows least: filtering and highlights, then
//! full resolution, then triangles.

mod estimate;
mod merge;
mod paint;
mod simplify;

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use glam::Vec3;
use halation_core::image::Size;
use halation_core::stage::Preset;

use self::estimate::Estimate;
use crate::model::Model;
use crate::studio::bake_options;
use crate::{Budget, Packed, Target, bake, import};

/// Models are brought down to this once, before the search.
const MOST_TRIANGLES: usize = 24_000;
/// Below this, most models are no longer themselves.
const FEWEST_TRIANGLES: usize = 190;
/// A frame may take this many ticks, if even so few triangles do not fit in two.
const SLOWEST_TICKS: u32 = 4;
/// Full resolution is kept if it leaves room for this many.
const ENOUGH_TRIANGLES: usize = 2500;
/// No triangle costs less, which bounds the search.
const LEAST_TRIANGLE_CYCLES: u64 = 1500;
const LARGEST_SIDE: u16 = 256;
const SMALLEST_SIDE: u16 = 16;

const PAINTED: &str = "textures became vertex colours, as their seams would not simplify";

/// One way to reduce a scene.
#[derive(Clone, Copy)]
struct Level {
    /// Whether textures are filtered and models keep their highlights.
    is_rich: bool,
    scale: u16,
    texture_side: u16,
    /// Of all model files together. Each gets its share.
    triangles: usize,
}

/// A model file, merged and ready to be simplified.
struct Prepared {
    model: Model,
    changes: Vec<String>,
}

/// How models are read and baked. The default changes nothing.
#[derive(Default)]
pub struct Fit {
    level: Option<Level>,
    panel: Option<Size>,
    keeps_originals: bool,
    models: RefCell<BTreeMap<PathBuf, Prepared>>,
    /// What the latest pass made of each: its triangles, and whether it lost its textures.
    results: RefCell<BTreeMap<PathBuf, (usize, bool)>>,
    palettes: bake::Palettes,
}

impl Fit {
    /// Changes nothing until a search sets its level.
    pub fn new(target: Target) -> Self {
        Self {
            panel: target.budget.map(|it| it.panel),
            keeps_originals: target.keeps_originals,
            ..Self::default()
        }
    }

    /// Reads a model file, reduced.
    pub fn load(&self, path: &Path) -> Result<Model> {
        self.reduce(path, || import::load(path))
    }

    /// The model that `read` gives, reduced. It is read once for each name.
    pub fn reduce(&self, name: &Path, read: impl FnOnce() -> Result<Model>) -> Result<Model> {
        let Some(level) = self.level else {
            return read();
        };
        if !self.models.borrow().contains_key(name) {
            self.models
                .borrow_mut()
                .insert(name.into(), prepare(read()?));
        }
        let mut model = self.models.borrow()[name].model.clone();
        let own = model.triangles();
        let share = own as f64 / self.triangles().max(1) as f64;
        let most = (level.triangles as f64 * share).ceil() as usize;
        let is_painted = simplify::model(&mut model, most.max(12));
        if !level.is_rich {
            (model.materials.iter_mut()).for_each(|it| it.specular = Vec3::ZERO);
        }
        (self.results.borrow_mut()).insert(name.into(), (model.triangles(), is_painted));
        Ok(model)
    }

    /// How many times a panel shows each pixel, unless a scene file says.
    pub fn scale(&self) -> u16 {
        self.level.map_or(1, |it| it.scale)
    }

    pub fn panel(&self) -> Option<Size> {
        self.panel
    }

    pub fn is_rich(&self) -> bool {
        self.level.is_none_or(|it| it.is_rich)
    }

    /// Whether models are giving something up for the frame rate, so that scenery should too.
    pub fn is_thrifty(&self) -> bool {
        !self.is_rich() && self.triangles() > 0
    }

    pub fn options(&self, preset: Preset) -> bake::Options {
        let options = bake_options(preset);
        bake::Options {
            max_texture_side: self
                .level
                .map_or(options.max_texture_side, |it| it.texture_side),
            filtered: self.is_rich(),
            keeps_original: self.keeps_originals,
            ..options
        }
    }

    pub fn bake(&self, model: &Model, preset: Preset) -> Result<bake::BakedModel> {
        bake::model_with(model, &self.options(preset), &self.palettes)
    }

    /// In all the model files that have been read.
    fn triangles(&self) -> usize {
        self.models
            .borrow()
            .values()
            .map(|it| it.model.triangles())
            .sum()
    }

    fn changes(&self, level: Level) -> Vec<String> {
        let (models, mut changes) = (self.models.borrow(), Vec::new());
        for (name, &(triangles, is_painted)) in self.results.borrow().iter() {
            let Prepared {
                model,
                changes: earlier,
            } = &models[name];
            let source_triangles = model.source_triangles();
            let mut own = earlier.clone();
            if triangles < source_triangles {
                own.push(format!("{source_triangles} triangles became {triangles}"));
            }
            let side = level.texture_side;
            if is_painted {
                own.push(PAINTED.into());
            } else if !model.images.is_empty() {
                let filter = if level.is_rich { "" } else { ", unfiltered" };
                own.push(format!(
                    "textures have 256 colours and at most {side}x{side} texels{filter}"
                ));
            }
            if !level.is_rich && model.materials.iter().any(|it| it.specular != Vec3::ZERO) {
                own.push("highlights are left out".into());
            }
            let prefix = name
                .file_name()
                .map(|it| format!("{}: ", it.display()))
                .unwrap_or_default();
            changes.extend(own.into_iter().map(|it| format!("{prefix}{it}")));
        }
        changes
    }
}

fn prepare(mut model: Model) -> Prepared {
    model.simplified_from = Some(model.triangles());
    let mut changes = merge::flatten(&mut model, LARGEST_SIDE.into());
    if simplify::model(&mut model, MOST_TRIANGLES) {
        changes.push(PAINTED.into());
    }
    Prepared { model, changes }
}

struct Search<'a> {
    fit: Fit,
    /// Its cycles are for a frame of `ticks`.
    budget: Budget,
    ticks: u32,
    pack: &'a dyn Fn(&Fit) -> Result<Packed>,
}

/// A packed scene and what it costs.
struct Trial {
    packed: Packed,
    level: Level,
    estimate: Estimate,
}

impl Trial {
    fn fits(&self, budget: &Budget) -> bool {
        self.packed.bytes().len() <= budget.flash_bytes
            && self.estimate.arena_bytes <= budget.arena_bytes
            && self.estimate.cycles <= u64::from(budget.frame_cycles)
    }
}

impl Search<'_> {
    /// Packs at a level, with smaller textures if flash needs it.
    fn attempt(&mut self, mut level: Level) -> Result<Trial> {
        loop {
            self.fit.level = Some(level);
            let mut packed = (self.pack)(&self.fit)?;
            let has_textures = packed.summary().textures > 0;
            if packed.bytes().len() > self.budget.flash_bytes
                && has_textures
                && level.texture_side > SMALLEST_SIDE
            {
                level.texture_side /= 2;
                continue;
            }
            packed.changes = self.fit.changes(level);
            let estimate = Estimate::of(&packed, &self.budget)?;
            if self.fit.triangles() > 0 {
                let [taken, allowed] =
                    [estimate.cycles, self.budget.frame_cycles.into()].map(|it| it as f64 / 1e6);
                packed.changes.push(format!(
                    "its meshes and bloom then take about {taken:.1} million Cortex-M0+ cycles, \
                     of the {allowed:.1} that {} frames a second allow; any sky, shadows, other lens \
                     effects or simulation come on top, and `cargo xtask emulate` times them",
                    60 / self.ticks
                ));
                let models: usize = self.fit.results.borrow().values().map(|it| it.0).sum();
                let shapes = packed.summary().triangles.saturating_sub(models);
                if shapes > models {
                    packed.changes.push(format!(
                        "{shapes} triangles are in shapes and copies, which are not reduced; \
                         `board.segments` on a shape leaves more for the models"
                    ));
                }
            }
            return Ok(Trial {
                packed,
                level,
                estimate,
            });
        }
    }

    /// The most triangles that fit, down to `fewest`, or else the cheapest. Fewer are not always
    /// cheaper, as large ones need perspective, so this steps down and does not bisect.
    fn most_triangles(&mut self, mut best: Trial, fewest: usize) -> Result<Trial> {
        let cycles = u64::from(self.budget.frame_cycles);
        let mut triangles = self
            .fit
            .triangles()
            .min((cycles / LEAST_TRIANGLE_CYCLES) as usize);
        let mut cost = cycles;
        while !best.fits(&self.budget) && triangles > fewest {
            let step = (cycles as f64 / cost as f64).powi(2).clamp(0.5, 0.9);
            triangles = fewest.max((triangles as f64 * step) as usize);
            let trial = self.attempt(Level {
                triangles,
                texture_side: LARGEST_SIDE,
                ..best.level
            })?;
            cost = trial.estimate.cycles.max(1);
            if trial.fits(&self.budget) || cost < best.estimate.cycles {
                best = trial;
            }
        }
        Ok(best)
    }

    /// The best that fits, or else the least.
    fn run(&mut self) -> Result<Trial> {
        let mut level = Level {
            is_rich: false,
            scale: 1,
            texture_side: LARGEST_SIDE,
            triangles: usize::MAX,
        };
        loop {
            let mut trial = self.attempt(level)?;
            // A scene file may have chosen for itself.
            let is_last = level.scale == 2 || trial.packed.cartridge().scale() == 2;
            let fewest = if is_last {
                FEWEST_TRIANGLES
            } else {
                ENOUGH_TRIANGLES
            };
            if trial.fits(&self.budget) && self.fit.triangles() > 0 {
                let rich = self.attempt(Level {
                    is_rich: true,
                    ..trial.level
                })?;
                return Ok(if rich.fits(&self.budget) { rich } else { trial });
            }
            if !trial.fits(&self.budget) && self.fit.triangles() > fewest {
                trial = self.most_triangles(trial, fewest)?;
            }
            let can_slow_down = self.ticks < SLOWEST_TICKS && self.fit.triangles() > 0;
            if trial.fits(&self.budget) || (is_last && !can_slow_down) {
                return Ok(trial);
            }
            // A whole model at 20 frames a second beats a wreck that still misses 30.
            if is_last {
                self.budget.frame_cycles =
                    (self.budget.frame_cycles / self.ticks).saturating_mul(self.ticks + 1);
                self.ticks += 1;
            }
            level.scale = 2;
        }
    }
}

/// Packs with `pack` until the result fits the target's budget, if it has one.
pub fn search(target: Target, pack: &dyn Fn(&Fit) -> Result<Packed>) -> Result<Packed> {
    let fit = Fit::new(target);
    let Some(budget) = target.budget else {
        return pack(&fit);
    };
    let Trial {
        packed, estimate, ..
    } = Search {
        fit,
        budget,
        ticks: 2,
        pack,
    }
    .run()?;
    conclude(packed, &estimate, &budget)
}

/// Refuses a finished cartridge that is too large for the target.
pub fn check(packed: Packed, target: Target) -> Result<Packed> {
    let Some(budget) = target.budget else {
        return Ok(packed);
    };
    let estimate = Estimate::of(&packed, &budget)?;
    conclude(packed, &estimate, &budget)
}

fn conclude(mut packed: Packed, estimate: &Estimate, budget: &Budget) -> Result<Packed> {
    let (
        bytes,
        Budget {
            flash_bytes,
            arena_bytes,
            ..
        },
    ) = (packed.bytes().len(), *budget);
    ensure!(
        bytes <= flash_bytes,
        "the cartridge takes {bytes} bytes, and the board has {flash_bytes} of flash for it; \
         use fewer or simpler objects and textures"
    );
    ensure!(
        estimate.arena_bytes <= arena_bytes,
        "the scene needs {} bytes of RAM, and the board has {arena_bytes} for it; \
         use fewer objects or smaller grids, or in `[quality]` set `board.scale = 2` \
         and `board.off = [\"star\", \"dof\"]`",
        estimate.arena_bytes
    );
    if packed.cartridge().scale() > 1 {
        let [width, height] =
            [budget.panel.width(), budget.panel.height()].map(|it| it.div_ceil(2));
        packed.changes.push(format!(
            "it is drawn at {width}x{height}, with each pixel doubled"
        ));
    }
    // It still plays, and the estimate is rough, so only a clear excess is worth a word.
    if estimate.cycles > 2 * u64::from(budget.frame_cycles) {
        packed.warnings.push(format!(
            "a frame takes about {:.1} million cycles, and 30 frames a second allow {:.1}; \
             use fewer objects, lights or segments on the board",
            estimate.cycles as f64 / 1e6,
            f64::from(budget.frame_cycles) / 1e6
        ));
    }
    Ok(packed)
}
