//! What the players do: strike, place charges, and cut.

use bytemuck::{Pod, Zeroable};
use fixed::types::I4F12;

use super::orders::{End, in_air};
use super::storm::{Parts, Storm, remove};
use crate::cartridge::lightning::ChargeRecord;
use crate::image::Color;
use crate::lightning::Sketch;
use crate::math::Fx;
use crate::stage::hands::{Gestures, Touch};
use crate::stage::scenery::Scenery;
use crate::stage::world::World;
use crate::stage::{Buttons, Grip, Input};

// The tools. They and the two forms are also the notices.
const STRIKE: u32 = 0;
const ATTRACT: u32 = 1;
const REPEL: u32 = 2;
const CUT: u32 = 3;
const TOOLS: u32 = 4;
const NOTICES: [&str; 6] = [
    "Drag to strike",
    "Place an attracting charge",
    "Place a repelling charge",
    "Swipe to cut a bolt",
    "Tree bolts",
    "Straight bolts",
];
const NOTICE_TICKS: u32 = 150;

/// How many dots lead from a press to its pointer.
const DOTS: i32 = 8;
/// The most strokes that the tools take.
pub const STROKES: usize = 2 * (ChargeRecord::MAX + Input::PLAYERS * DOTS as usize);
const ATTRACTING: Color = Color::lit("1.6", "0.45", "0.25");
const REPELLING: Color = Color::lit("0.25", "0.8", "1.6");
// Radii, in points.
const CHARGE_RADIUS: Fx = Fx::lit("20");
const PRESS_RADIUS: Fx = Fx::lit("14");
const DOT_RADIUS: Fx = Fx::lit("5");

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Hand {
    tool: u32,
    is_aiming: u32,
    /// Where it pressed, on the screen and as the camera then saw it.
    place: [Fx; 2],
    start: End,
}

impl Parts<'_> {
    pub fn follow_hands(&mut self, world: World<'_>, gestures: &Gestures) {
        self.follow_buttons(world, gestures);
        let mut swipes = [None; Input::PLAYERS];
        for touch @ Touch { from, to, .. } in &gestures.touches {
            let player = usize::from(to.player);
            let hand = &mut self.storm.hands[player];
            match hand.tool {
                STRIKE if touch.is_press() => {
                    (hand.is_aiming, hand.place) = (1, to.place());
                    hand.start = End::along(world.ray(to.place()));
                    self.storm.is_taken_over = 1;
                }
                STRIKE if touch.is_release() && hand.is_aiming != 0 => {
                    let end = End::along(world.ray(to.place()));
                    let ends = [if touch.is_click() { end } else { hand.start }, end];
                    hand.is_aiming = 0;
                    self.storm.order(ends, player as u32);
                }
                ATTRACT if touch.is_press() => self.place_charge(world, to.place(), Fx::ONE),
                REPEL if touch.is_press() => self.place_charge(world, to.place(), -Fx::ONE),
                CUT if from.grip == Grip::Primary => {
                    let first = swipes[player].map_or(from.position, |[first, _]: [_; 2]| first);
                    swipes[player] = Some([first, to.position]);
                }
                _ => {}
            }
        }
        for swipe in swipes.into_iter().flatten() {
            self.cut(world, swipe);
        }
    }

    fn follow_buttons(&mut self, world: World<'_>, gestures: &Gestures) {
        let storm = &mut *self.storm;
        storm.notice[1] = storm.notice[1].saturating_sub(1);
        for (hand, pressed) in storm.hands.iter_mut().zip(gestures.pressed) {
            if pressed.contains(Buttons::TOOL) {
                (hand.tool, hand.is_aiming) = ((hand.tool + 1) % TOOLS, 0);
                storm.notice = [hand.tool, NOTICE_TICKS];
                // The other tools need bolts to work on.
                storm.is_taken_over &= u32::from(hand.tool == STRIKE);
            }
        }
        if gestures.presses(Buttons::KIND) {
            storm.has_other_form ^= 1;
            let is_straight = storm.has_other_form ^ u32::from(self.record.shape.straight != 0);
            storm.notice = [TOOLS + is_straight, NOTICE_TICKS];
        }
        if gestures.presses(Buttons::UNDO) {
            storm.charge_count = storm.charge_count.saturating_sub(1);
        }
        if gestures.presses(Buttons::CLEAR) {
            storm.restore_charges(world.state);
            storm.is_taken_over = 0;
        }
        storm.shows_potential ^= u32::from(gestures.presses(Buttons::DEBUG));
        if [Buttons::UNDO, Buttons::CLEAR, Buttons::DEBUG]
            .iter()
            .any(|&it| gestures.presses(it))
        {
            storm.preview();
        }
    }

    /// As deep as the latest strike, so that another like it feels the charge. It replaces a charge
    /// that is there, or the oldest if there is no room.
    fn place_charge(&mut self, world: World<'_>, place: [Fx; 2], potential: Fx) {
        let storm = &mut *self.storm;
        let middle = storm.latest[0].lerp(storm.latest[1], Fx::ONE / 2);
        let position = in_air(world, &world.ray(place), middle);
        let is_near = |it: &ChargeRecord| (it.position - position).length() < self.record.size / 32;
        let is_full = storm.charges().len() == ChargeRecord::MAX;
        if let Some(index) = storm
            .charges()
            .iter()
            .position(is_near)
            .or(is_full.then_some(0))
        {
            remove(&mut storm.charges, &mut storm.charge_count, index);
        }
        if let Some(slot) = storm.charges.get_mut(storm.charge_count as usize) {
            *slot = ChargeRecord {
                position,
                potential,
            };
            storm.charge_count += 1;
        }
        storm.preview();
    }

    fn cut(&mut self, world: World<'_>, swipe: [[I4F12; 2]; 2]) {
        if swipe[0] != swipe[1] {
            let (camera, timing) = (world.camera(), self.record.timing());
            let [from, to] = swipe.map(|it| camera.ray(it.map(Fx::from)));
            for mut bolt in self.bolts_mut() {
                bolt.cut(&from, &to, &timing);
            }
        }
    }
}

impl Storm {
    pub fn caption(&self) -> Option<&'static str> {
        let [notice, ticks] = self.notice;
        NOTICES.get(notice as usize).copied().filter(|_| ticks > 0)
    }

    /// The charges, and a dotted line for each player who is aiming.
    pub fn sketch_tools(&self, sketch: &mut Sketch<'_>, scenery: &Scenery<'_>, color: Color) {
        let picture = &scenery.picture;
        for charge in self.charges() {
            let color = if charge.potential < 0 {
                REPELLING
            } else {
                ATTRACTING
            };
            sketch.glow(
                charge.position,
                picture.pixels(CHARGE_RADIUS),
                color,
                &scenery.view,
            );
        }
        for (player, hand) in (0..).zip(&self.hands).filter(|(_, it)| it.is_aiming != 0) {
            let pointer = scenery.state.hands.pointer(player);
            let (from, to) = (hand.place, pointer.map_or(hand.place, |it| it.place()));
            for dot in 0..DOTS {
                let place = [0, 1].map(|i| from[i] + (to[i] - from[i]) * dot / DOTS);
                let radius = if dot == 0 { PRESS_RADIUS } else { DOT_RADIUS };
                sketch.mark(picture.pixel_of(place), picture.pixels(radius), color);
            }
        }
    }
}
