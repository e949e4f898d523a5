//! The `[lightning]` table.

mod conductors;
mod strikes;

use anyhow::Result;
use halation_core::cartridge::lightning::{
    ChargeRecord, FlashRecord, LightningRecord, LookRecord, ShapeRecord,
};
use halation_core::image::Color;
use halation_core::lightning::{Look, Shape, Timing};
use halation_core::math::Fx;
use halation_core::stage::Preset;
use serde::Deserialize;
use toml::Spanned;

use self::strikes::Strike;
use super::Builder;
use super::keyed::Keyed;
use super::schema::{Name, tables, words};
use super::values::{Count, Fraction, Number, Positive, REACH, Rgb, Vector};
use crate::bake;
use crate::studio::fixed;

const LIGHT_COLOR: Color = Color::lit("0.82", "0.82", "1");

tables! {
    Lightning {
        center: Vector,
        size: Positive<REACH>,
        cells: Count<4, 64>,
        sweeps: Count<1, 255>,
        sweeps_per_tick: Count<1, 255>,
        insulators: Vec<Name>,
        bolts: Count<1, 8>,

        form: Form,
        choice: Choice,
        cone_height: Spanned<Fraction>,
        cone_radius: Number<0, 2>,
        arch: Number<0, 2>,
        candidates: Count<1, 12>,
        gamma: Keyed<Number<0, 16>>,
        tie: Fraction,
        spread: Keyed<Number<0, 2>>,
        branches: Count<0, 32>,
        branch_steps: Count<1, 32>,
        resolution: Count<2, 512>,
        frequency: Keyed<Number<0, 32>>,
        octaves: Count<0, 8>,
        roughness: Keyed<Fraction>,
        jitter: Keyed<Number<0, 2>>,
        softness: Keyed<Fraction>,

        leader: Number<0, 60>,
        stroke: Number<0, 60>,
        afterglow: Number<0, 60>,
        envelope: Envelope,

        color: Rgb,
        ember: Rgb,
        brightness: Keyed<Number<1, 16>>,
        width: Keyed<Number<0, 16>>,
        glow: Keyed<Number<0, 64>>,
        halo: Number<0, 224>,
        sparks: Count<0, 255>,

        light_color: Rgb,
        light: Keyed<Number<0, 16>>,
        ambient: Keyed<Number<0, 4>>,
        flash: Keyed<Number<0, 8>>,
        reach: Positive<REACH>,
        lines: Count<0, 8>,
        dipole: bool,

        strike: Vec<Spanned<Strike>>,
        charge: Vec<Spanned<Charge>>,
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table")]
pub struct Charge {
    position: Vector,
    potential: Option<Number<-1, 1>>,
}

words! {
    Form { Tree, Straight }
    Choice { Highest, Random }
    Envelope { Smooth, Printed }
}

fn count<const MIN: i32, const MAX: i32>(given: Option<Count<MIN, MAX>>, default: u8) -> u8 {
    given.map_or(default, |it| it.0 as u8)
}

fn number<const MIN: i32, const MAX: i32, const PER: i32>(
    given: Option<Number<MIN, MAX, PER>>,
    default: Fx,
) -> Fx {
    given.map_or(default, |it| fixed(it.0))
}

fn color(given: Option<Rgb>, default: Color) -> Color {
    given.map_or(default, |it| bake::color(it.0))
}

impl Builder<'_> {
    pub(super) fn add_lightning(&mut self) -> Result<()> {
        let Some(table) = self.file.lightning.as_ref().map(Spanned::get_ref) else {
            return Ok(());
        };
        let on_board = self.preset == Preset::Board;
        let cells = count(table.cells, if on_board { 16 } else { 32 });
        let mut places = self.add_strikes(table)?;
        places.extend((table.charge.iter().flatten()).map(|it| it.get_ref().position.0));
        let (center, size) = self.add_conductors(table, places, cells)?;
        let timing = Timing::PAPER;
        let record = LightningRecord {
            center: bake::point(center)?,
            size: fixed(size),
            cells,
            sweeps: count(
                table.sweeps,
                if on_board { cells } else { cells + cells / 2 },
            ),
            sweeps_per_tick: count(table.sweeps_per_tick, if on_board { 2 } else { 12 }),
            bolts: count(table.bolts, if on_board { 3 } else { 8 }),
            times: [
                number(table.leader, timing.leader),
                number(table.stroke, timing.stroke),
                number(table.afterglow, timing.afterglow),
            ],
            printed: (table.envelope == Some(Envelope::Printed)).into(),
            shape: self.bolt_shape(table)?,
            look: self.bolt_look(table),
            flash: self.bolt_flash(table, size),
        };
        self.writer.push(record);
        self.brightest = self.brightest.max(record.look.brightness.value.to_num());
        self.add_charges(table)
    }

    fn bolt_shape(&mut self, table: &Lightning) -> Result<ShapeRecord> {
        if let Some(height) = &table.cone_height {
            let message = "`cone_height` must be from 0.0625 to 0.5";
            (self.source).require(
                (0.0625..=0.5).contains(&height.get_ref().0),
                height,
                message,
            )?;
        }
        let (usual, writer) = (Shape::FORKED, &mut self.writer);
        let branches = match self.preset {
            Preset::Desktop => usual.branches,
            Preset::Board => 4,
        };
        Ok(ShapeRecord {
            straight: (table.form == Some(Form::Straight)).into(),
            random: (table.choice == Some(Choice::Random)).into(),
            candidates: count(table.candidates, usual.candidates),
            branches: count(table.branches, branches),
            branch_steps: count(table.branch_steps, usual.branch_steps),
            octaves: count(table.octaves, usual.octaves),
            resolution: table.resolution.map_or(usual.resolution, |it| it.0 as u16),
            cone_height: number(
                table.cone_height.as_ref().map(|it| *it.get_ref()),
                usual.cone_height,
            ),
            cone_radius: number(table.cone_radius, usual.cone_radius),
            arch: number(table.arch, usual.arch),
            tie: number(table.tie, usual.tie),
            spread: writer.dial(
                "lightning.spread",
                table.spread.as_ref(),
                usual.spread.to_num(),
            ),
            gamma: writer.dial(
                "lightning.gamma",
                table.gamma.as_ref(),
                usual.gamma.to_num(),
            ),
            frequency: writer.dial(
                "lightning.frequency",
                table.frequency.as_ref(),
                usual.frequency.to_num(),
            ),
            roughness: writer.dial(
                "lightning.roughness",
                table.roughness.as_ref(),
                usual.roughness.to_num(),
            ),
            jitter: writer.dial(
                "lightning.jitter",
                table.jitter.as_ref(),
                usual.jitter.to_num(),
            ),
            softness: writer.dial(
                "lightning.softness",
                table.softness.as_ref(),
                usual.softness.to_num(),
            ),
        })
    }

    fn bolt_look(&mut self, table: &Lightning) -> LookRecord {
        let (look, writer) = (Look::DEFAULT, &mut self.writer);
        let (halo, sparks) = match self.preset {
            Preset::Desktop => (look.halo, look.sparks),
            Preset::Board => (Fx::ZERO, 6),
        };
        LookRecord {
            color: color(table.color, look.color),
            ember: color(table.ember, look.ember),
            brightness: writer.dial(
                "lightning.brightness",
                table.brightness.as_ref(),
                look.brightness.to_num(),
            ),
            width: writer.dial("lightning.width", table.width.as_ref(), look.width.to_num()),
            glow: writer.dial("lightning.glow", table.glow.as_ref(), look.glow.to_num()),
            halo: number(table.halo, halo),
            sparks: count(table.sparks, sparks).into(),
        }
    }

    fn bolt_flash(&mut self, table: &Lightning, size: f64) -> FlashRecord {
        let lines = if self.preset == Preset::Board { 1 } else { 4 };
        FlashRecord {
            color: color(table.light_color, LIGHT_COLOR),
            strength: self
                .writer
                .dial("lightning.light", table.light.as_ref(), 1.2),
            ambient: self
                .writer
                .dial("lightning.ambient", table.ambient.as_ref(), 0.1),
            casting: self
                .writer
                .dial("lightning.flash", table.flash.as_ref(), 1.0),
            reach: number(table.reach, fixed(size / 4.0)),
            lines: count(table.lines, lines).into(),
            dipole: table.dipole.unwrap_or(true).into(),
        }
    }

    fn add_charges(&mut self, table: &Lightning) -> Result<()> {
        for (index, at) in table.charge.iter().flatten().enumerate() {
            let message = format!("a scene may have {} charges", ChargeRecord::MAX);
            self.source
                .require(index < ChargeRecord::MAX, at, message)?;
            self.writer.push(ChargeRecord {
                position: bake::point(at.get_ref().position.0)?,
                potential: number(at.get_ref().potential, Fx::ONE),
            });
        }
        Ok(())
    }
}
