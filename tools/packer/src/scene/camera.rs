//! The camera and its keyframes.

use anyhow::{Result, ensure};
use glam::DVec3;
use halation_core::cartridge::{CameraPath, CameraRecord};
use toml::Spanned;

use super::Builder;
use super::keyed::Keyed;
use super::schema::{Camera, Projection};
use crate::studio::camera::{FOV, Shot};

/// The height of a frame of 35 mm film, in millimetres.
const FILM_HEIGHT: f64 = 24.0;

impl Builder<'_> {
    pub(super) fn add_camera(&mut self) -> Result<()> {
        ensure!(
            self.places > 0 || self.file.camera.is_some(),
            "the scene is empty: add an [[object]] with a `model` or a `shape`"
        );
        let mut record = self.shot()?.record(&self.world)?;
        if let Some(camera) = &self.file.camera {
            self.add_path(camera, &mut record)?;
        }
        self.writer.push(record);
        Ok(())
    }

    /// Where the camera starts.
    pub(super) fn shot(&self) -> Result<Shot> {
        let mut shot = Shot::turntable(&self.world, self.file.sky.is_some());
        self.leave_room_for_bolts(&mut shot);
        if let Some(camera) = &self.file.camera {
            self.aim(&mut shot, camera)?;
        }
        Ok(shot)
    }

    fn aim(&self, shot: &mut Shot, at: &Spanned<Camera>) -> Result<()> {
        let camera = at.get_ref();
        let require = |holds, message| self.source.require(holds, at, message);
        require(
            camera.fov.is_none() || camera.focal_length.is_none(),
            "a camera has `fov` or `focal_length`, not both",
        )?;
        let slope = opening(camera).first() / 2.0;
        if let Some(position) = &camera.position {
            shot.target = *target(camera).first();
            let back = position.first().0 - shot.target;
            shot.distance = back.length();
            require(
                shot.distance >= 0.01,
                "`position` must be at least 0.01 from `target`",
            )?;
            shot.angles = [
                back.x.atan2(back.z),
                back.y.atan2(back.x.hypot(back.z)),
                0.0,
            ];
            (shot.height, shot.aspect, shot.turn) = (2.0 * shot.distance * slope, 1.0, 0.0);
        } else {
            shot.target = camera
                .target
                .as_ref()
                .map_or(shot.target, |it| it.first().0);
            shot.distance = shot.height / 2.0 / slope;
        }
        shot.projection = match camera.projection {
            None | Some(Projection::Perspective) => CameraRecord::PERSPECTIVE,
            Some(Projection::Orthographic) => CameraRecord::ORTHOGRAPHIC,
            Some(Projection::OffAxis) => CameraRecord::OFF_AXIS,
        };
        require(
            camera.sway.is_none() || shot.projection == CameraRecord::OFF_AXIS,
            "`sway` goes with `projection = \"off-axis\"`",
        )?;
        shot.sway = camera
            .sway
            .map_or([shot.height / 2.0; 2], |sway| sway.0.map(|it| it.0));
        shot.aspect = camera.aspect.map_or(shot.aspect, |it| it.0);
        shot.turn = camera.turn.map_or(shot.turn, |it| it.0);
        shot.near = camera.near.map(|it| it.0);
        Ok(())
    }

    /// Stores the keyframes, if there are any, and keeps the far plane beyond the scene all along them.
    fn add_path(&mut self, at: &Spanned<Camera>, record: &mut CameraRecord) -> Result<()> {
        let camera = at.get_ref();
        let (target, opening) = (target(camera), opening(camera));
        let position = camera.position.as_ref().map(|keyed| keyed.map(|it| it.0));
        let most = [
            target.keys.len(),
            opening.keys.len(),
            position.as_ref().map_or(0, |it| it.keys.len()),
        ];
        if most.iter().all(|&keys| keys <= 1) {
            return Ok(());
        }
        let message = "a camera with `keys` needs a `position`";
        let position = position.ok_or_else(|| self.source.error(at.span(), message))?;
        let strays = target
            .keys
            .iter()
            .map(|(_, it)| it.distance(*target.first()));
        record.reach = record
            .reach
            .saturating_add(crate::studio::fixed(strays.fold(0.0, f64::max)));
        // The near planes suit the first picture, and later ones may come closer to things.
        if camera.near.is_none() {
            record.near = record.near.map(|near| near / 4);
        } else {
            record.near[1] = record.near[0];
        }
        let path = CameraPath {
            position: self.writer.moving_vector(&position),
            target: self.writer.moving_vector(&target),
            opening: self.writer.moving(&opening),
        };
        self.writer.push(path);
        Ok(())
    }
}

fn target(camera: &Camera) -> Keyed<DVec3> {
    (camera.target.as_ref()).map_or(Keyed::constant(DVec3::ZERO), |keyed| keyed.map(|it| it.0))
}

/// What the picture shows from top to bottom, over the distance to it.
fn opening(camera: &Camera) -> Keyed<f64> {
    let of_degrees = |fov: f64| 2.0 * (fov.to_radians() / 2.0).tan();
    match (&camera.fov, &camera.focal_length) {
        (Some(fov), _) => fov.map(|it| of_degrees(it.0)),
        (None, Some(length)) => length.map(|it| FILM_HEIGHT / it.0),
        (None, None) => Keyed::constant(of_degrees(FOV)),
    }
}
