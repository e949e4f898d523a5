//! Scheduled strikes, and the room that they need in the picture.

use anyhow::Result;
use glam::DVec3;
use halation_core::cartridge::lightning::StrikeRecord;
use serde::Deserialize;

use super::Lightning;
use crate::bake;
use crate::scene::Builder;
use crate::scene::values::{Number, Pair, REACH, Seconds, Vector};
use crate::studio::camera::Shot;
use crate::studio::fixed;

const MAX_STRIKES: usize = 256;
/// How many times as high a picture is made, to have sky above its subject.
const HEADROOM: f64 = 1.55;
/// How far the ends of a strike stray unless it says, over the picture's height.
const SCATTER: [f64; 2] = [0.18, 0.12];

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table")]
pub struct Strike {
    from: Option<Vector>,
    to: Option<Vector>,
    at: Option<Number<0, 86_400>>,
    every: Option<Seconds>,
    scatter: Option<Pair<Number<0, REACH>>>,
}

impl Builder<'_> {
    /// Moves a camera that frames the scene by itself back and up.
    pub(in crate::scene) fn leave_room_for_bolts(&self, shot: &mut Shot) {
        if self.file.lightning.is_some() {
            shot.target.y += shot.height * (HEADROOM - 1.0) * 0.45;
            shot.height *= HEADROOM;
            shot.distance *= HEADROOM;
            shot.aspect = (shot.aspect / HEADROOM).max(0.25);
        }
    }

    /// Stores them, and returns all of their ends. Those that are left out lie just above the
    /// picture, and on the ground below its middle.
    pub(super) fn add_strikes(&mut self, table: &Lightning) -> Result<Vec<DVec3>> {
        let (mut places, shot) = (Vec::new(), self.shot()?);
        let sky = shot.target + DVec3::Y * 0.52 * shot.height / shot.angles[1].cos().max(0.6);
        let ground = (shot.target).with_y(self.world.bounds().min.y.min(shot.target.y));
        let ticks = |seconds: f64| (seconds * 60.0).round() as u32;
        for (index, at) in table.strike.iter().flatten().enumerate() {
            let message = format!("a scene may have {MAX_STRIKES} strikes; `every` repeats one");
            self.source.require(index < MAX_STRIKES, at, message)?;
            let strike = at.get_ref();
            let ends = [(strike.from, sky), (strike.to, ground)];
            let scatter = [0, 1].map(|end| match (strike.scatter, ends[end].0) {
                (Some(scatter), _) => scatter.0[end].0,
                (None, Some(_)) => 0.0,
                (None, None) => SCATTER[end] * shot.height,
            });
            let ends = ends.map(|(given, fitted)| given.map_or(fitted, |it| it.0));
            self.writer.push(StrikeRecord {
                tick: ticks(strike.at.map_or(0.5, |it| it.0)),
                period: strike.every.map_or(0, |it| ticks(it.0)),
                ends: [bake::point(ends[0])?, bake::point(ends[1])?],
                scatter: scatter.map(fixed),
            });
            places.extend(ends);
        }
        Ok(places)
    }
}
