//! Exposure, bloom, star glare, depth of field and lens filters.

use std::collections::BTreeMap;

use anyhow::Result;
use halation_core::cartridge::lens::{
    self, Aperture, BloomRecord, FilterRecord, FocusRecord, Metering, StarRecord,
};
use halation_core::cartridge::{CameraRecord, Dial, DialRecord};
use halation_core::post::{AutoExposure, LayerSettings, LensFilter, Optics, StarSettings};
use toml::Spanned;

use super::Builder;
use super::keyed::Keyed;
use super::schema::{Name, tables, words};
use super::values::{Coordinate, Count, Number, Positive, REACH};
use crate::studio::{fixed, glare};
use crate::writer::Writer;

type FNumber = Number<1, 32, 2>;
type Level = Keyed<Number<0, 16>>;
/// Each filter's keys, which [`LensFilter::ALL`] describes.
pub type Filters = BTreeMap<Name, BTreeMap<Name, Keyed<Coordinate>>>;

words! {
    Curve { Clamp, ThreeBand }
}

tables! {
    Exposure {
        ev: Keyed<Number<-4, 4>>,
        ratio: Keyed<Number<1, 16>>,
        curve: Curve,
        f_number: Keyed<FNumber>,
        shutter: Keyed<Number<1, 8000, 4>>,
        reference: Keyed<Number<-6, 20>>,
        auto: bool,
        grey: Spanned<Keyed<Number<1, 1, 100>>>,
        range: Spanned<Keyed<Number<0, 4>>>,
        adapt: Spanned<Keyed<Number<0, 10>>>,
    }
    Bloom {
        threshold: Level,
        strength: Keyed<Number<0, 8>>,
    }
    Star {
        threshold: Level,
        strength: Level,
        rays: Spanned<Keyed<Number<2, { StarSettings::MAX_RAYS as i32 }>>>,
        angle: Keyed<Number<-360, 360>>,
        length: Keyed<Number<1, 1, 50>>,
    }
    Dof {
        f_number: Keyed<FNumber>,
        focus: Keyed<Number<0, REACH>>,
        unit: Keyed<Positive<100>>,
        pull: Keyed<Number<0, 10>>,
        back: Count<0, { LayerSettings::DEFAULT.back as i32 }>,
        front: Count<0, { LayerSettings::DEFAULT.front as i32 }>,
        widest: Number<3, 12>,
    }
}

impl Writer {
    /// The exposure and the bloom of a model that has no scene file.
    pub fn studio_lens(&mut self, brightest: f32) {
        self.exposure(&Exposure::default(), brightest);
        self.bloom(&Bloom::default(), brightest);
    }

    /// Makes a dial turn in whole steps, which `words` may name.
    fn notch(&mut self, dial: Dial, step: u8, words: &str) {
        let words = self.store(words.as_bytes());
        self.amend(dial.record, |it: &mut DialRecord| {
            (it.step, it.words) = (step.into(), words);
        });
    }

    fn exposure(&mut self, table: &Exposure, brightest: f32) {
        let is_bent = table.curve == Some(Curve::ThreeBand);
        let curve = Keyed::constant(f64::from(is_bent));
        let record = lens::Exposure {
            ev: self.dial("exposure.ev", table.ev.as_ref(), 0.0),
            ratio: self.dial(
                "exposure.ratio",
                table.ratio.as_ref(),
                glare::ratio(brightest),
            ),
            curve: self.named_dial("exposure.curve", &curve, [0.0, 1.0]),
        };
        self.notch(record.curve, 1, "clamp three-band");
        self.push(record);
    }

    fn bloom(&mut self, table: &Bloom, brightest: f32) {
        let is_off = |it: &Keyed<Number<0, 8>>| it.keys.iter().all(|(_, it)| it.0 == 0.0);
        if table.strength.as_ref().is_some_and(is_off) {
            return;
        }
        let studio = glare::bloom(brightest);
        let record = BloomRecord {
            threshold: self.dial(
                "bloom.threshold",
                table.threshold.as_ref(),
                studio.threshold.into(),
            ),
            strength: self.dial(
                "bloom.strength",
                table.strength.as_ref(),
                studio.strength.into(),
            ),
        };
        self.push(record);
    }
}

impl Builder<'_> {
    pub(super) fn add_lens(&mut self) -> Result<()> {
        let file = self.file;
        self.writer.exposure(&file.exposure, self.brightest);
        let aperture = self.add_aperture(&file.exposure);
        self.add_metering(&file.exposure)?;
        self.writer.bloom(&file.bloom, self.brightest);
        if let Some(star) = &file.star {
            self.add_star(star.get_ref())?;
        }
        if let Some(dof) = &file.dof {
            self.add_focus(dof.get_ref(), aperture);
        }
        self.add_filters(&file.filter)
    }

    fn add_filters(&mut self, tables: &Filters) -> Result<()> {
        self.require_known(tables, "filter", LensFilter::ALL.iter().map(|it| it.name))?;
        for (index, filter) in (0..).zip(LensFilter::ALL) {
            let Some(table) = tables.get(filter.name) else {
                continue;
            };
            self.require_known(table, "key", filter.keys.iter().map(|it| it.name))?;
            let mut values = [Dial::fixed(fixed(0.0)); LensFilter::MAX_KEYS];
            for (value, key) in values.iter_mut().zip(filter.keys) {
                let range @ [least, most] = key.range.map(f64::from);
                let mut keyed = Keyed::constant(key.default.into());
                if let Some((name, given)) = table.get_key_value(key.name) {
                    keyed = given.map(|it| it.0);
                    let fits = keyed.keys.iter().all(|(_, it)| (least..=most).contains(it));
                    let message = format!("`{}` must be from {least} to {most}", key.name);
                    self.source.require(fits, name, message)?;
                }
                let name = format!("filter.{}.{}", filter.name, key.name);
                *value = self.writer.named_dial(&name, &keyed, range);
            }
            self.writer.push(FilterRecord {
                filter: index,
                values,
            });
        }
        Ok(())
    }

    fn require_known<T>(
        &self,
        table: &BTreeMap<Name, T>,
        kind: &str,
        known: impl Iterator<Item = &'static str>,
    ) -> Result<()> {
        let known: Vec<_> = known.collect();
        table.keys().try_for_each(|name| {
            let message = format!(
                "unknown {kind} `{name}`, expected `{}`",
                known.join("` or `")
            );
            self.source
                .require(known.contains(&name.get_ref().as_str()), name, message)
        })
    }

    /// Returns the f-number, if the file gives one. The defaults together change nothing.
    fn add_aperture(&mut self, table: &Exposure) -> Option<Dial> {
        if table.f_number.is_none() && table.shutter.is_none() && table.reference.is_none() {
            return None;
        }
        let writer = &mut self.writer;
        let record = Aperture {
            f_number: writer.dial("exposure.f_number", table.f_number.as_ref(), 8.0),
            shutter: writer.dial("exposure.shutter", table.shutter.as_ref(), 64.0),
            reference: writer.dial("exposure.reference", table.reference.as_ref(), 12.0),
        };
        writer.push(record);
        table.f_number.as_ref().map(|_| record.f_number)
    }

    fn add_metering(&mut self, table: &Exposure) -> Result<()> {
        let Exposure {
            grey, range, adapt, ..
        } = table;
        if table.auto == Some(true) {
            let (writer, usual) = (&mut self.writer, AutoExposure::default());
            let record = Metering {
                grey: writer.dial("exposure.grey", inside(grey), usual.grey.into()),
                range: writer.dial("exposure.range", inside(range), usual.range.into()),
                time: writer.dial("exposure.adapt", inside(adapt), usual.time.into()),
            };
            writer.push(record);
        }
        let stray = (grey.as_ref().map(Spanned::span))
            .or(range.as_ref().map(Spanned::span))
            .or(adapt.as_ref().map(Spanned::span));
        match stray.filter(|_| table.auto.is_none()) {
            Some(span) => {
                Err((self.source).error(span, "`grey`, `range` and `adapt` go with `auto = true`"))
            }
            None => Ok(()),
        }
    }

    fn add_star(&mut self, table: &Star) -> Result<()> {
        if let Some(rays) = &table.rays {
            let are_even = rays.get_ref().keys.iter().all(|(_, it)| it.0 % 2.0 == 0.0);
            let message = "rays come in opposite pairs, so `rays` is an even number from 2 to 16";
            self.source.require(are_even, rays, message)?;
        }
        let (writer, usual) = (&mut self.writer, StarSettings::default());
        let degrees = (usual.angle.turns.to_num::<f64>() * 360.0).round();
        let record = StarRecord {
            threshold: writer.dial(
                "star.threshold",
                table.threshold.as_ref(),
                usual.threshold.into(),
            ),
            strength: writer.dial(
                "star.strength",
                table.strength.as_ref(),
                usual.strength.into(),
            ),
            rays: writer.dial("star.rays", inside(&table.rays), usual.rays.into()),
            angle: writer.dial("star.angle", table.angle.as_ref(), degrees),
            length: writer.dial("star.length", table.length.as_ref(), usual.length.into()),
        };
        writer.notch(record.rays, 2, "");
        writer.push(record);
        Ok(())
    }

    /// A camera has one `aperture`, unless the table gives its own.
    fn add_focus(&mut self, table: &Dof, aperture: Option<Dial>) {
        let layers = LayerSettings::DEFAULT;
        let (writer, usual) = (&mut self.writer, Optics::default());
        let focus = (table.focus.as_ref()).map_or(Keyed::constant(0.0), |it| it.map(|it| it.0));
        // The window turns the focus as far as the scene goes.
        let cameras = writer.records::<CameraRecord>();
        let depths = cameras
            .iter()
            .map(|it| f64::from(it.distance) + f64::from(it.reach));
        let farthest = depths
            .chain(focus.keys.iter().map(|it| it.1))
            .fold(0.0, f64::max);
        let record = FocusRecord {
            f_number: match (&table.f_number, aperture) {
                (None, Some(shared)) => shared,
                (own, _) => writer.dial("dof.f_number", own.as_ref(), usual.f_number.into()),
            },
            focus: writer.named_dial("dof.focus", &focus, [0.0, farthest]),
            unit: writer.dial("dof.unit", table.unit.as_ref(), usual.unit.into()),
            pull: writer.dial("dof.pull", table.pull.as_ref(), 0.25),
            layers: [
                table.back.map_or(layers.back.into(), |it| it.0 as u16),
                table.front.map_or(layers.front.into(), |it| it.0 as u16),
            ],
            widest: table.widest.map_or(layers.widest, |it| fixed(it.0 / 100.0)),
        };
        writer.push(record);
    }
}

fn inside<T>(given: &Option<Spanned<T>>) -> Option<&T> {
    given.as_ref().map(Spanned::get_ref)
}
