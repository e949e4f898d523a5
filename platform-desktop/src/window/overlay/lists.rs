//! The panels that list things: the help, and the scene's parameters.

use embedded_graphics::prelude::*;
use halation_core::stage::Parameter;

use super::panels::{Corner, Line, Panels};
use super::{BODY, FAINT, KEY, TITLE, TURNED};
use crate::window::dials::{Dials, number, setting};
use crate::window::keys::Topic;

/// Lines that a list leaves for the message and the mode under it.
const FOOTER_ROWS: usize = 4;
/// The most parameters on show at once, so that the picture stays in view.
const DIAL_ROWS: usize = 14;

/// Draws panels of help from the `first`, and returns the one that the next page starts with.
pub fn draw_help(panels: &mut Panels, topics: &[Topic], first: usize) -> Option<usize> {
    let (columns, rows) = panels.room();
    let rows = rows.saturating_sub(FOOTER_ROWS + 1).max(1);
    let mut parts: Vec<Vec<Line>> = Vec::new();
    for topic in topics {
        let title = vec![(topic.title.chars().take(columns.min(32)).collect(), TITLE)];
        let lines = lay_out(topic, columns);
        let titled = |chunk: &[Line]| [std::slice::from_ref(&title), chunk].concat();
        parts.extend(lines.chunks(rows).map(titled));
    }
    let corners = [Corner::TopLeft, Corner::TopRight];
    let mut fits =
        |lines| (corners.iter()).any(|&it| panels.draw(it, lines, Size::zero()).is_some());
    let next = (first..parts.len()).find(|&index| !fits(&parts[index]))?;
    if next == first {
        panels.sentence(Corner::TopLeft, "Enlarge the window for help", BODY);
        return None;
    }
    let more = vec![("H".into(), KEY), (" more".into(), BODY)];
    panels.draw(Corner::BottomRight, &[more], Size::zero());
    Some(next)
}

fn lay_out(topic: &Topic, columns: usize) -> Vec<Line> {
    let indent = topic
        .lines
        .iter()
        .map(|it| it.0.len() + 2)
        .max()
        .unwrap_or(0);
    let width = columns.saturating_sub(indent).clamp(8, 36);
    let mut lines = Vec::new();
    for (keys, job) in &topic.lines {
        for (row, part) in textwrap::wrap(job, width).into_iter().enumerate() {
            let keys = if row == 0 { keys } else { "" };
            lines.push(vec![(format!("{keys:indent$}"), KEY), (part.into(), BODY)]);
        }
    }
    lines
}

/// Draws the parameters around the picked one.
pub fn draw_dials(panels: &mut Panels, all: &[Parameter], dials: &Dials) {
    let Some(picked) = all.get(dials.picked) else {
        return panels.sentence(Corner::TopLeft, "This scene has no parameters", BODY);
    };
    let rows = (panels.room().1.saturating_sub(FOOTER_ROWS + 3)).clamp(1, DIAL_ROWS);
    let first = (dials.picked.saturating_sub(rows / 2)).min(all.len().saturating_sub(rows));
    let width = all.iter().map(|it| it.name.len()).max().unwrap_or(0);
    let place = format!("  {} of {}", dials.picked + 1, all.len());
    let mut lines = vec![vec![("Parameters".into(), TITLE), (place, FAINT)]];
    lines.extend(all.iter().skip(first).take(rows).map(|it| {
        let (mark, ink) = if it == picked {
            ('>', KEY)
        } else {
            (' ', BODY)
        };
        let value = format!("{:>13}", setting(it));
        let value_ink = if dials.is_turned(it) { TURNED } else { ink };
        vec![
            (format!("{mark} {:width$}", it.name), ink),
            (value, value_ink),
        ]
    }));
    let [least, most] = picked.range.map(number);
    lines.push(vec![(format!("  from {least} to {most}"), FAINT)]);
    lines.push(vec![("  arrows, Shift, Backspace".into(), FAINT)]);
    panels.draw(Corner::TopLeft, &lines, Size::zero());
}
