//! The `[sand]` table.

mod forming;
mod tools;

use std::collections::HashMap;

use anyhow::Result;
use glam::{DVec3, Vec3};
use halation_core::cartridge::Span;
use halation_core::cartridge::sand::{BoxRecord, DunesRecord, SandRecord, SoilRecord};
use halation_core::math::Fx;
use halation_core::sand::draw::{Land, Room};
use halation_core::sand::{Bedform, Capacity, Contact, Field, Soil};
use halation_core::stage::Preset;
use toml::Spanned;

use self::forming::Surface;
use super::Builder;
use super::keyed::Keyed;
use super::objects::Carrier;
use super::schema::{Name, Projection, tables, words};
use super::values::{Fraction, Number, Positive, REACH, Rgb, Vector};
use crate::bake;
use crate::studio::fixed;

tables! {
    Sand {
        kind: Kind,
        position: Vector,
        size: Number<1, REACH, 2>,
        cells: Number<32, 1024>,
        depth: Positive<REACH>,
        seed: Number<0, 1_000_000>,
        triangles: Number<0, 65_535>,
        detail: Number<1, 64, 4>,
        ripples: Number<0, 4>,
        material: Vec<Spanned<Material>>,

        wind: Keyed<Fraction>,
        heading: Keyed<Number<-360, 360>>,
        reach: Positive<REACH>,
        swell: Number<0, REACH>,
        wavelength: Positive<REACH>,

        tool: Vec<Spanned<Tool>>,
        demonstrate: bool,
        elements: Number<0, 60_000>,
        grains: Number<0, 60_000>,
        gravity: Positive<1000>,
        friction: Number<0, 2>,
        damping: Number<1, 1, 20>,
        rolling: Fraction,
        coarse_from: Positive<REACH>,
    }
    Material {
        kind: Matter,
        name: Name,
        color: Rgb,
        grain: Fraction,
        glitter: Number<0, 4>,
        damp: Fraction,
        slope: Number<5, 90>,
        spread: Fraction,
    }
    Tool {
        object: Name,
        action: Action,
        depth: Positive<REACH>,
        density: Number<1, 16, 4>,
    }
}

words! {
    Kind { Box, Dunes }
    Matter { Sand, Mud, Snow }
    Action { Scoop, Stamp, Roll, Drop }
}

/// A tool's name and a material's share one caption.
const LONGEST_NAME: usize = 22;
/// The deepest box, in cells. It leaves a quarter of the heights for heaps.
const DEEPEST: f64 = 96.0;
/// From crest to crest of [`Bedform::WIDE_RIPPLES`], in their cells.
const RIPPLE_CELLS: f64 = 11.0;

/// What both kinds of ground are made from.
struct Plot<'a> {
    at: &'a Spanned<Sand>,
    table: &'a Sand,
    is_board: bool,
    /// Whether the camera lets the ground be drawn without a mesh.
    is_upright: bool,
    side: u16,
    cell: f64,
    position: DVec3,
    seed: u32,
}

impl Plot<'_> {
    /// A key's number, or its default for the desktop or a board.
    fn number<const MIN: i32, const MAX: i32, const PER: i32>(
        &self,
        key: Option<Number<MIN, MAX, PER>>,
        defaults: [f64; 2],
    ) -> f64 {
        key.map_or(defaults[usize::from(self.is_board)], |it| it.0)
    }

    fn room(&self, desktop_triangles: f64) -> Room {
        let defaults = [
            desktop_triangles,
            if self.is_upright { 0.0 } else { 1000.0 },
        ];
        Room {
            triangles: self.number(self.table.triangles, defaults) as u16,
            ..Room::ground(self.side)
        }
    }
}

impl<'a> Builder<'a> {
    pub(super) fn add_sand(&mut self) -> Result<()> {
        let Some(at) = &self.file.sand else {
            return Ok(());
        };
        let (table, is_board) = (at.get_ref(), self.preset == Preset::Board);
        let is_dunes = table.kind == Some(Kind::Dunes);
        self.check_sand(at, is_dunes)?;
        let side = table
            .cells
            .map_or(if is_board { 64 } else { 256 }, |it| it.0 as u16);
        let is_whole = table.cells.is_none_or(|it| it.0.fract() == 0.0);
        let message = "`cells` is 32, 64, 128, 256, 512 or 1024";
        self.source
            .require(is_whole && side.is_power_of_two(), at, message)?;
        let size = table
            .size
            .map_or(if is_dunes { 256.0 } else { 2.56 }, |it| it.0);
        let cell = size / f64::from(side);
        self.source
            .require(cell <= 64.0, at, "`size` is at most 64 times `cells`")?;
        let camera = self.file.camera.as_ref().map(Spanned::get_ref);
        let is_upright = match camera.filter(|it| it.position.is_some()) {
            Some(it) => it.projection != Some(Projection::Orthographic),
            // A model's own camera may be rolled.
            None => {
                self.world.camera.is_none()
                    && camera.is_none_or(|it| it.projection != Some(Projection::Orthographic))
            }
        };
        let suits = |it: Number<0, 65_535>| it.0 >= 64.0 || it.0 == 0.0 && is_upright;
        let message = "`triangles` is at least 64, or 0 under a `[camera]` with perspective";
        self.source
            .require(table.triangles.is_none_or(suits), at, message)?;
        let plot = Plot {
            at,
            table,
            is_board,
            is_upright,
            side,
            cell: fixed(cell).to_num(),
            position: table.position.unwrap_or_default().0,
            seed: table.seed.map_or(0, |it| it.0 as u32),
        };
        self.admit(1, at)?;
        if is_dunes {
            self.add_dunes(&plot)
        } else {
            self.add_box(&plot)
        }
    }

    fn check_sand(&self, at: &Spanned<Sand>, is_dunes: bool) -> Result<()> {
        let it = at.get_ref();
        let of_dunes = [
            ("wind", it.wind.is_some()),
            ("heading", it.heading.is_some()),
            ("reach", it.reach.is_some()),
            ("swell", it.swell.is_some()),
            ("wavelength", it.wavelength.is_some()),
        ];
        let of_box = [
            ("tool", it.tool.is_some()),
            ("demonstrate", it.demonstrate.is_some()),
            ("elements", it.elements.is_some()),
            ("grains", it.grains.is_some()),
            ("gravity", it.gravity.is_some()),
            ("friction", it.friction.is_some()),
            ("damping", it.damping.is_some()),
            ("rolling", it.rolling.is_some()),
            ("coarse_from", it.coarse_from.is_some()),
        ];
        let (foreign, kind) = if is_dunes {
            (&of_box[..], "box")
        } else {
            (&of_dunes[..], "dunes")
        };
        foreign.iter().try_for_each(|(key, is_given)| {
            self.source.require(
                !is_given,
                at,
                format!("`{key}` goes with `kind = \"{kind}\"`"),
            )
        })
    }

    /// `bed` gives a material's first heights.
    fn add_soils(&mut self, table: &Sand, bed: impl Fn(Surface) -> Vec<i16>) {
        let mut beds = HashMap::new();
        let (plain, given) = (
            Material::default(),
            table.material.as_deref().unwrap_or_default(),
        );
        for material in given
            .iter()
            .map(Spanned::get_ref)
            .chain(given.is_empty().then_some(&plain))
        {
            let (name, mut soil, color, grain, glitter) =
                match material.kind.unwrap_or(Matter::Sand) {
                    Matter::Sand => ("sand", Soil::SAND, [0.93, 0.76, 0.54], 0.14, 0.6),
                    Matter::Mud => ("mud", Soil::MUD, [0.45, 0.32, 0.22], 0.06, 0.0),
                    Matter::Snow => ("snow", Soil::SNOW, [0.9, 0.94, 1.0], 0.04, 1.5),
                };
            if let Some(degrees) = material.slope {
                soil.stop_slope = fixed(degrees.0.to_radians().tan().min(Soil::NEVER.to_num()));
                soil.outside_slope = soil.outside_slope.min(soil.stop_slope);
            }
            soil.spread = material.spread.map_or(soil.spread, |it| fixed(it.0));
            let surface = match material.kind {
                Some(Matter::Mud) => Surface::Lumpy,
                _ => Surface::Rippled,
            };
            let store = || self.writer.store(bytemuck::cast_slice(&bed(surface)));
            let record = SoilRecord {
                bed: *beds.entry(surface).or_insert_with(store),
                name: self.caption(material.name.as_ref().map_or(name, |it| it.get_ref())),
                soil,
                color: bake::color(material.color.map_or(Vec3::from(color), |it| it.0)),
                grain: fixed(material.grain.map_or(grain, |it| it.0)),
                glitter: fixed(material.glitter.map_or(glitter, |it| it.0)),
                damp: fixed(material.damp.map_or(0.3, |it| it.0)),
            };
            self.writer.push(record);
        }
    }

    fn caption(&mut self, name: &str) -> Span {
        let end = (0..=LONGEST_NAME).rfind(|&end| name.is_char_boundary(end));
        self.writer.store(&name.as_bytes()[..end.unwrap_or(0)])
    }

    fn add_dunes(&mut self, plot: &Plot) -> Result<()> {
        let (table, size) = (plot.table, plot.cell * f64::from(plot.side));
        let depth = table.depth.map_or(size / 64.0, |it| it.0);
        let message = format!(
            "the `depth` of dunes is at most {:.3}: 1/32 of `size`",
            size / 32.0
        );
        self.source
            .require(depth <= size / 31.99, plot.at, message)?;
        let reach = table.reach.map_or(4.0 * size, |it| it.0) / plot.cell;
        let most = f64::from(Land::MAX_REACH).min(4000.0 / plot.cell);
        let message = format!(
            "`reach`, which is 4 times `size` unless it is given, is at most {:.0}",
            most * plot.cell
        );
        self.source
            .require(reach <= most * 1.001, plot.at, message)?;

        let heading = table.heading.as_ref().map_or(90.0, |it| it.first().0);
        let dunes = forming::dunes(plot.side, depth / size, heading, plot.seed);
        let ripple_depth = table.ripples.map_or(1.0, |it| it.0);
        let ripple_side = if ripple_depth > 0.0 {
            (plot.side / 2).clamp(Field::MIN_SIDE, 128)
        } else {
            0
        };
        let ripples = forming::ripples(ripple_side, heading, plot.seed);
        let wavelength = table.wavelength.map_or(size / 600.0, |it| it.0);
        self.add_soils(table, |_| Vec::new());
        let record = DunesRecord {
            heights: self.writer.store(bytemuck::cast_slice(&dunes)),
            ripples: self.writer.store(bytemuck::cast_slice(&ripples)),
            ripple_depth: fixed(ripple_depth),
            ripple_bits: (RIPPLE_CELLS * plot.cell / wavelength)
                .log2()
                .round()
                .clamp(0.0, 8.0) as u8,
            slices: if plot.is_board { 32 } else { 4 },
            reach: reach as u16,
            swell: fixed((table.swell.map_or(size / 64.0, |it| it.0) / plot.cell).min(8.0)),
            wind: self.writer.dial("sand.wind", table.wind.as_ref(), 0.25),
            heading: self
                .writer
                .dial("sand.heading", table.heading.as_ref(), 90.0),
        };
        self.writer.push(record);
        let under = f64::from(dunes[0]) / f64::from(1 << Bedform::DUNE_BITS) * plot.cell;
        let room = Room {
            ripple_side,
            ..plot.room(60_000.0)
        };
        // The camera's far plane is several times the scene's radius away.
        self.add_ground(
            plot,
            plot.position - DVec3::Y * under,
            room,
            reach * plot.cell / 2.0,
        )
    }

    fn add_box(&mut self, plot: &Plot) -> Result<()> {
        let (table, side) = (plot.table, f64::from(plot.side));
        let level = table.depth.map_or(side * 3.0 / 32.0, |it| it.0 / plot.cell);
        let message = format!(
            "`depth` is at most {:.3}: {DEEPEST} cells",
            DEEPEST * plot.cell
        );
        self.source
            .require(level <= DEEPEST * 1.01, plot.at, message)?;
        let [tool_side, load_triangles] = self.add_tools(plot)?;
        let elements = plot.number(table.elements, [2000.0, 32.0]);
        let capacity = Capacity {
            side: plot.side,
            tool_side,
            elements: elements as u16,
            grains: plot.number(table.grains, [8192.0, 128.0]) as u16,
        };
        let gravity = table
            .gravity
            .map_or(side / 2048.0, |it| it.0 / 3600.0 / plot.cell);
        // A board steps in every other tick.
        let gravity = gravity * if plot.is_board { 4.0 } else { 1.0 };
        let or = |key: Option<f64>, default: Fx| key.map_or(default, fixed);
        self.writer.push(BoxRecord {
            capacity,
            contact: Contact {
                damping: or(table.damping.map(|it| it.0), Contact::SAND.damping),
                friction: or(table.friction.map(|it| it.0), Contact::SAND.friction),
                rolling: or(table.rolling.map(|it| it.0), Contact::SAND.rolling),
            },
            gravity: fixed(gravity.min(1.0)),
            level: fixed(level),
            coarse_from: fixed(
                table
                    .coarse_from
                    .map_or((4.0 * side * plot.cell).min(REACH.into()), |it| it.0),
            ),
            budget: if plot.is_board { 200 } else { u32::MAX },
            // As large as keeps the bed about a quarter of the box across.
            element_bits: (side / 10.0 / elements.max(1.0).cbrt())
                .log2()
                .round()
                .clamp(1.0, 3.0) as u16,
            demonstrates: table.demonstrate.unwrap_or(true).into(),
        });
        let relief = table.ripples.map_or(0.0, |it| it.0);
        self.add_soils(table, |it| {
            forming::bed(plot.side, level, (it, relief), plot.seed)
        });
        let room = Room {
            load_triangles,
            specks: u32::from(capacity.elements) + 2 * u32::from(capacity.grains),
            ..plot.room(40_000.0)
        };
        let origin = plot.position - DVec3::new(side / 2.0, level, side / 2.0) * plot.cell;
        self.add_ground(plot, origin, room, side / 2.0 * plot.cell)
    }

    /// `half` is how far from its middle the camera should expect it.
    fn add_ground(&mut self, plot: &Plot, origin: DVec3, room: Room, half: f64) -> Result<()> {
        let detail = match room.triangles {
            0 if plot.table.kind == Some(Kind::Dunes) => [36.0; 2],
            0 => [20.0; 2],
            _ => [0.6, 7.0],
        };
        let record = SandRecord {
            origin: bake::point(origin)?,
            cell: fixed(plot.cell),
            room,
            tolerance: fixed(plot.number(plot.table.detail, detail)),
        };
        self.writer.push(record);
        let corners = [[-1.0, -1.0], [-1.0, 1.0], [1.0, -1.0], [1.0, 1.0]];
        let corners = corners.map(|[x, z]| plot.position + DVec3::new(x, 0.0, z) * half);
        self.make_room(&corners, &Carrier::world(false));
        Ok(())
    }
}
