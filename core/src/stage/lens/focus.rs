//! Where the lens is focused: as the scene says, until the user clicks on something.

use super::TICK;
use crate::cartridge::lens::FocusRecord;
use crate::cartridge::{CameraPath, CameraRecord};
use crate::geometry::{Camera, Projection};
use crate::math::{Fx, Vec3, exp2, log2};
use crate::post::decayed;
use crate::stage::hands::Gestures;
use crate::stage::world::World;
use crate::stage::{Buttons, State};

const NEAREST: Fx = Fx::lit("0.004");

#[derive(Clone, Copy, Debug, Default)]
pub struct Focus {
    /// The point that was clicked. It stays sharp as the camera moves.
    subject: Option<Vec3>,
    /// The base-2 logarithm of the focus over where it is going.
    lag: Fx,
    /// What the user had last turned the focus to.
    turned: Option<Fx>,
}

impl Focus {
    pub fn tick(&mut self, world: World<'_>, record: &FocusRecord, gestures: &Gestures) {
        let (state, mut subject) = (world.state, self.subject);
        let turn = (state.turned.iter()).find(|it| u32::from(it.dial) == record.focus.record);
        let turned = turn.map(|it| it.value);
        if turned != self.turned || gestures.presses(Buttons::RESET) {
            (self.turned, subject) = (turned, None);
        }
        let click = gestures.touches.iter().rfind(|it| it.is_click());
        if let Some(click) = click.filter(|_| !state.plan.claims.click) {
            let hit = world.pick(&world.ray(click.to.place()));
            subject = hit.map(|(hit, _)| hit.point);
        }
        if subject != self.subject {
            let camera = world.camera();
            let from = self.distance(state, record, &camera);
            self.subject = subject;
            self.lag = log2(from) - log2(self.goal(state, record, &camera));
        }
        if self.lag != 0 {
            self.lag = decayed(self.lag, TICK, state.dial(record.pull));
        }
    }

    /// The distance along the view axis that is sharp.
    pub fn distance(&self, state: &State<'_>, record: &FocusRecord, camera: &Camera) -> Fx {
        let goal = self.goal(state, record, camera);
        goal.saturating_mul(exp2(self.lag)).max(NEAREST)
    }

    fn goal(&self, state: &State<'_>, record: &FocusRecord, camera: &Camera) -> Fx {
        let point = match (self.subject, state.dial(record.focus)) {
            (Some(subject), _) => subject,
            (None, given) if given > 0 => return given,
            (None, _) => match state.single::<CameraPath>() {
                Some(path) => state.dials(path.target),
                None => state
                    .single()
                    .map_or(Vec3::ZERO, |it: CameraRecord| it.target),
            },
        };
        let eye = match camera.projection {
            Projection::OffAxis { eye, .. } => eye.z,
            _ => Fx::ZERO,
        };
        eye.saturating_sub((camera.view * point).z).max(NEAREST)
    }
}
