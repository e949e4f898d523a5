//! What happens to finished rows on their way out: raster scroll, then labels and cursors.

use super::frame::Frame;
use super::labels::{Lettering, fill};
use super::{Grip, Input, Pointer};
use crate::cartridge::{Label, Node, ScrollRecord};
use crate::image::{Format, Rows};
use crate::math::{Angle, Factor, Fx, recip};
use crate::post;

const CAPTION_POINTS: Fx = Fx::lit("20");
const CURSOR_COLORS: [[u8; 3]; Input::PLAYERS] = [
    [255, 255, 255],
    [90, 190, 255],
    [255, 110, 110],
    [120, 235, 130],
    [255, 215, 90],
];

impl Frame<'_> {
    pub fn overlay<F: Format>(&self, rows: &mut Rows<'_, F>) {
        if let Some(wave) = self.state.unless_plain() {
            self.scroll(rows, &wave);
        }
        for label in self.state.cartridge.records() {
            self.label(rows, label);
        }
        if let Some(caption) = self.cast.caption() {
            self.caption(rows, &caption);
        }
        for pointer in self.state.hands.cursors() {
            self.cursor(rows, pointer);
        }
    }

    fn caption<F: Format>(&self, rows: &mut Rows<'_, F>, text: &str) {
        let (picture, size) = (&self.scenery.picture, self.state.settings.size);
        let height = picture.pixels(CAPTION_POINTS).max(Fx::ONE * 8);
        let [width, bottom] = [size.width(), size.height()].map(Fx::saturating_from_num);
        let style = Label {
            color: [235; 3],
            align: 1,
            ..bytemuck::zeroed()
        };
        let lettering = Lettering::new(&style, [width / 2, bottom - height * 3 / 2], height);
        lettering.plate(rows, text);
        lettering.text(rows, text);
    }

    /// A cross in the player's colour, whose arms close up while it grips.
    fn cursor<F: Format>(&self, rows: &mut Rows<'_, F>, pointer: Pointer) {
        let picture = &self.scenery.picture;
        let [x, y] = picture.pixel_of(pointer.place()).map(Fx::to_num::<i32>);
        let dot = picture.pixels(Fx::ONE * 2).to_num::<i32>().max(1);
        let (gap, arm) = (
            if pointer.grip == Grip::Hover {
                2 * dot
            } else {
                dot
            },
            3 * dot,
        );
        let color = CURSOR_COLORS[usize::from(pointer.player) % Input::PLAYERS];
        for (offset, color) in [(dot, [0; 3]), (0, color)] {
            let (x, y) = (x - dot / 2, y - dot / 2 + offset);
            for start in [gap, dot - gap - arm] {
                fill(rows, [x + start, y, arm, dot], color);
                fill(rows, [x, y + start, dot, arm], color);
            }
        }
    }

    fn scroll<F: Format>(&self, rows: &mut Rows<'_, F>, wave: &ScrollRecord) {
        let [start, full] = wave
            .rows
            .map(|y| self.scenery.picture.locate(Fx::ZERO, y)[1]);
        let ramp = full.saturating_sub(start);
        let amplitude = self.scenery.picture.pixels(wave.amplitude);
        let wavelength = self.scenery.picture.pixels(wave.wavelength).max(Fx::ONE);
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
                .scenery
                .view
                .project(self.scenery.poses.of(label.node) * label.position),
            _ => Some(
                self.scenery
                    .picture
                    .locate(label.position.x, label.position.y),
            ),
        };
        let Some(anchor) = anchor.filter(|[_, top]| top.floor() < rows.range().end) else {
            return;
        };
        let lettering = Lettering::new(label, anchor, self.scenery.picture.pixels(label.size));
        if label.kind == Label::MATRIX {
            lettering.matrix(rows, || {
                let node = cartridge.records::<Node>().get(label.node as usize);
                node.map(|node| self.scenery.world.local(node))
                    .unwrap_or_default()
            });
        } else {
            lettering.text(rows, cartridge.text(label).unwrap_or_default());
        }
    }
}
