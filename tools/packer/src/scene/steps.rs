//! The steps of an object's `transform`.

use anyhow::Result;
use glam::{DAffine3, DMat3, DVec3};
use halation_core::cartridge::{Cycle, Key, Step, Track};
use halation_core::math::{Affine, Angle, Factor};
use toml::Spanned;

use super::Source;
use super::keyed::Keyed;
use super::schema::{self, Repeat};
use crate::bake;
use crate::writer::Writer;

/// What a matrix entry can hold.
pub const LARGEST_FACTOR: f64 = 127.0;

pub fn cycle(seconds: f64, phase: f64) -> Cycle {
    Cycle {
        period: (seconds * 60.0).round() as u32,
        phase: Angle::from_turns(Factor::from_num(phase)),
    }
}

pub fn record(source: Source<'_>, writer: &mut Writer, at: &Spanned<schema::Step>) -> Result<Step> {
    let step = at.get_ref();
    let require = |holds, message| source.require(holds, at, message);
    let spins = step.spin.map(|_| Keyed::constant(DVec3::ZERO));
    let degrees = step
        .rotate
        .as_ref()
        .map(|keyed| keyed.map(|it| DVec3::splat(it.0)));
    let kinds = [
        degrees.or(spins).map(|keyed| (Step::ROTATE, keyed)),
        step.scale
            .as_ref()
            .map(|keyed| (Step::SCALE, keyed.map(|it| it.0))),
        step.shear
            .as_ref()
            .map(|keyed| (Step::SHEAR, keyed.map(|it| it.0))),
        step.translate
            .as_ref()
            .map(|keyed| (Step::TRANSLATE, keyed.map(|it| it.0))),
    ];
    let mut kinds = kinds.into_iter().flatten();
    let (Some((kind, keyed)), None) = (kinds.next(), kinds.next()) else {
        let message =
            "a step has exactly one of `rotate` (or `spin`), `scale`, `shear` and `translate`";
        return Err(source.error(at.span(), message));
    };
    require(
        step.axis.is_none() || kind == Step::ROTATE,
        "`axis` goes with `rotate` or `spin`",
    )?;
    require(
        step.to.is_some() == step.period.is_some(),
        "`to` and `period` go together",
    )?;
    require(
        step.to.is_none() || step.spin.is_none(),
        "a step has `spin` or `to`, not both",
    )?;
    require(
        step.to.is_some() || (step.phase.is_none() && step.repeat.is_none()),
        "`phase` and `repeat` go with `to`",
    )?;

    require(
        keyed.keys.len() == 1 || (step.to.is_none() && step.spin.is_none()),
        "a step has `keys`, `to` or `spin`, not two of them",
    )?;
    let from = *keyed.first();
    let (to, seconds, repeat) = match step.spin.map(|it| it.0).filter(|&spin| spin != 0.0) {
        Some(spin) => (
            from + 360.0 * spin.signum(),
            360.0 / spin.abs(),
            Repeat::Loop,
        ),
        None => (
            step.to.map_or(from, |to| to.0),
            step.period.map_or(0.0, |period| period.0),
            step.repeat.unwrap_or(Repeat::Swing),
        ),
    };
    require(
        kind != Step::ROTATE || to == DVec3::splat(to.x),
        "a rotation's `to` is one angle",
    )?;
    require(
        matches!(kind, Step::ROTATE | Step::TRANSLATE)
            || keyed
                .keys
                .iter()
                .all(|(_, it)| it.abs().max(to.abs()).max_element() <= LARGEST_FACTOR),
        "`scale` and `shear` must be from -127 to 127; `fit` resizes a model by any amount",
    )?;
    let unit = if kind == Step::ROTATE { 360.0 } else { 1.0 };
    let [track, ..]: [Track; 3] =
        [0, 1, 2].map(|axis| writer.track(&keyed.map(|it| it[axis] / unit)));
    Ok(Step {
        kind,
        track,
        motion: if repeat == Repeat::Loop {
            Step::LOOP
        } else {
            Step::SWING
        },
        axis: bake::direction(step.axis.map_or(DVec3::Y, |axis| axis.0)),
        from: bake::point(from / unit)?,
        to: bake::point(to / unit)?,
        cycle: cycle(seconds, step.phase.map_or(0.0, |phase| phase.0)),
    })
}

/// The steps that scale, turn about each axis in order, and move. Those that do nothing are left out.
pub fn still(scale: DVec3, turns: &[(DVec3, f64)], offset: DVec3) -> Result<Vec<Step>> {
    let turns = turns.iter().filter(|it| it.1 != 0.0);
    let steps = ((scale != DVec3::ONE)
        .then_some((Step::SCALE, DVec3::Y, scale))
        .into_iter())
    .chain(turns.map(|&(axis, degrees)| (Step::ROTATE, axis, DVec3::splat(degrees / 360.0))))
    .chain((offset != DVec3::ZERO).then_some((Step::TRANSLATE, DVec3::Y, offset)));
    let record = |(kind, axis, value)| {
        let value = bake::point(value)?;
        Ok(Step {
            kind,
            axis: bake::direction(axis),
            from: value,
            to: value,
            ..bytemuck::zeroed()
        })
    };
    steps.map(record).collect()
}

/// What the stage will make of some steps at a tick, in floating point.
pub fn matrix(steps: &[Step], keys: &[Key], tick: u32) -> DAffine3 {
    let float = |matrix: Affine| {
        let columns = matrix.columns().map(|it| it.to_array().map(Factor::to_num));
        let translation = matrix.translation.to_array().map(|it| it.to_num());
        DAffine3::from_mat3_translation(DMat3::from_cols_array_2d(&columns), translation.into())
    };
    steps.iter().fold(DAffine3::IDENTITY, |first, step| {
        float(step.matrix(keys, tick)) * first
    })
}
