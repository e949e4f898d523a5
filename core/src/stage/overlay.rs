//! What happens to finished rows on their way out: raster scroll, then labels.

use super::frame::Frame;
use super::labels::Lettering;
use crate::cartridge::{Label, Node, ScrollRecord};
use crate::image::{Format, Rows};
use crate::math::{Angle, Factor, Fx, recip};
use crate::post;

impl Frame<'_> {
    pub fn overlay<F: Format>(&self, rows: &mut Rows<'_, F>) {
        if let Some(wave) = self.state.unless_plain() {
            self.scroll(rows, &wave);
        }
        for label in self.state.cartridge.records() {
            self.label(rows, label);
        }
    }

    fn scroll<F: Format>(&self, rows: &mut Rows<'_, F>, wave: &ScrollRecord) {
        let [start, full] = wave.rows.map(|y| self.picture.locate(Fx::ZERO, y)[1]);
        let ramp = full.saturating_sub(start);
        let amplitude = self.picture.pixels(wave.amplitude);
        let wavelength = self.picture.pixels(wave.wavelength).max(Fx::ONE);
        let turn_per_row = Angle::from_turns(Factor::ONE) * recip(wavelength);
        let travel = wave.cycle.at(self.state.ticks);
        post::scroll(rows, |y| {
            let past = Fx::saturating_from_num(y).saturating_sub(start);
            if (past < 0) != (ramp < 0) {
                return 0;
            }
            let strength = past.checked_div(ramp).unwrap_or(Fx::ONE).min(Fx::ONE);
            let swing: Fx = (turn_per_row * past - travel).sin().to_num();
            amplitude
                .saturating_mul(strength * swing)
                .saturating_round()
                .to_num()
        });
    }

    fn label<F: Format>(&self, rows: &mut Rows<'_, F>, label: &Label) {
        let cartridge = &self.state.cartridge;
        let anchor = match label.kind {
            Label::IN_SCENE => self
                .view
                .project(self.poses.of(label.node) * label.position),
            _ => Some(self.picture.locate(label.position.x, label.position.y)),
        };
        let Some(anchor) = anchor.filter(|[_, top]| top.floor() < rows.range().end) else {
            return;
        };
        let lettering = Lettering::new(label, anchor, self.picture.pixels(label.size));
        if label.kind == Label::MATRIX {
            lettering.matrix(rows, || {
                let node = cartridge.records::<Node>().get(label.node as usize);
                let local = |node: &Node| node.matrix(cartridge.records(), self.state.ticks);
                node.map(local).unwrap_or_default()
            });
        } else {
            lettering.text(rows, cartridge.text(label).unwrap_or_default());
        }
    }
}
