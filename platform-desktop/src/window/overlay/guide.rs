//! The strip that guides a tour.

use embedded_graphics::prelude::*;
use embedded_graphics::primitives::Rectangle;

use super::panels::{Corner, Ink, Line, Panels};
use super::{AMBER, BODY, FAINT, KEY, TITLE};
use crate::window::keys::Topic;
use crate::window::tour::Tour;

/// The rest of a scene's controls are in the help.
const CONTROLS: usize = 3;
const BAR: Size = Size::new(180, 1);
const ABOVE_BAR: Size = Size::new(0, 3);

/// Introduces the scene and its main controls, and then shrinks to the line that says how to go on.
pub fn draw_guide(panels: &mut Panels, tour: &Tour, controls: &Topic) {
    let (scene, columns) = (tour.scene(), panels.room().0.max(1));
    let place = format!(" {}  ", tour.position());
    let heading = [(scene.name.into(), TITLE), (place, FAINT)];
    let mut lines = vec![[heading, control("N", "next"), control("H", "help")].concat()];
    if tour.is_new() {
        let description = textwrap::wrap(scene.description, columns).into_iter();
        lines.extend(description.map(|line| vec![(line.into(), BODY)]));
        let mut room = columns;
        let main = controls
            .lines
            .iter()
            .take(CONTROLS)
            .map_while(|(keys, job)| {
                room = room.checked_sub(keys.len() + job.len() + 3)?;
                Some(control(keys, job))
            });
        lines.push(main.flatten().collect::<Line>());
    }
    let space = panels.draw(Corner::TopLeft, &lines, BAR + ABOVE_BAR);
    if let Some((space, progress)) = space.zip(tour.progress()) {
        let done = Size::new((BAR.width as f32 * progress) as u32, BAR.height);
        let Ok(()) = (panels.glass).fill_solid(&Rectangle::new(space + ABOVE_BAR, done), AMBER);
    }
}

fn control(keys: &str, job: &str) -> [(String, Ink); 2] {
    [(keys.into(), KEY), (format!(" {job}  "), BODY)]
}
