//! Brings a model of any size, anywhere, into the range of fixed-point numbers.

use glam::{DAffine3, DVec3};

use super::{Instance, LightKind, Model, Projection};

impl Model {
    /// Moves the centre of the bounds to the origin and scales them to `radius`. The camera and
    /// the lights follow, so the picture does not change.
    pub fn fit(&mut self, radius: f64) {
        let bounds = self.bounds();
        let scale = if bounds.radius > 0.0 {
            radius / bounds.radius
        } else {
            1.0
        };
        self.rescale(bounds.centre(), scale);
    }

    /// Moves `centre` to the origin, then multiplies every length by `scale`, which is positive.
    /// The camera and the lights follow, so the picture does not change.
    pub fn rescale(&mut self, centre: DVec3, scale: f64) {
        let moved = |point: DVec3| (point - centre) * scale;
        for Instance { transform, .. } in &mut self.instances {
            transform.matrix3 *= scale;
            transform.translation = moved(transform.translation);
        }
        if let Some(rig) = &mut self.rig {
            rig.rescale(
                DAffine3::from_scale(DVec3::splat(scale)) * DAffine3::from_translation(-centre),
            );
        }
        if let Some(camera) = &mut self.camera {
            camera.position = moved(camera.position);
            camera.near *= scale;
            camera.far = camera.far.map(|far| far * scale);
            if let Projection::Orthographic { half_height } = &mut camera.projection {
                *half_height *= scale;
            }
        }
        for light in &mut self.lights {
            if let LightKind::Point { position, range } = &mut light.kind {
                *position = moved(*position);
                *range = range.map(|range| range * scale);
                light.intensity *= scale * scale;
            }
        }
    }
}
