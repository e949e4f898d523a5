//! Turns a scene file's few points into a hand's many samples, for the demonstration.

use anyhow::{Context, Result};
use glam::DVec2;
use halation_core::whiteboard::{Board, HEIGHT, Layout, Nib, Sample, Spacing, Style, stamps};
use toml::Spanned;

use super::Stroke;
use crate::scene::Source;
use crate::studio::fixed;

/// Ten minutes of writing.
const MOST_SAMPLES: u32 = 36_000;
/// A hand presses hardest when it pulls this way.
const DOWNSTROKE: DVec2 = DVec2::new(-0.32, 0.95);

/// The bytes of a drawing with a step for each tick; none if there are no strokes.
pub fn write(
    source: Source<'_>,
    strokes: &[Spanned<Stroke>],
    [width, aspect]: [f64; 2],
    spacing: Spacing,
    style: &Style,
) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    if strokes.is_empty() {
        return Ok(bytes);
    }
    // Only its log is wanted.
    let layout = Layout::new(1, 1, MOST_SAMPLES).context("the layout is sound")?;
    let mut memory = vec![0; layout.words()];
    let mut board = Board::new(layout, &mut memory).context("the memory is the layout's")?;
    let (zoom, drop) = fitting(strokes, aspect);
    for at in strokes {
        let stroke = at.get_ref();
        let points = stroke
            .points
            .iter()
            .flatten()
            .map(|it| Sample::new(it.0.map(|it| fixed(it.0)), fixed(4.0)));
        let path = trace(
            &points.collect::<Vec<_>>(),
            stroke.speed.map_or(600.0, |it| it.0) / 60.0,
        );
        source.require(!path.is_empty(), at, "a stroke needs `points`")?;
        let has_room = board.changes() as usize + path.len() < MOST_SAMPLES as usize;
        source.require(has_room, at, "the strokes take over ten minutes to write")?;
        let nib = Nib::ink(stroke.ink.map_or(0, |it| it.0 as u8 - 1)).spaced(spacing);
        for (index, place) in path.iter().enumerate() {
            let heading = path[(index + 1).min(path.len() - 1)] - path[index.saturating_sub(1)];
            let pressure = 0.8 + 0.35 * heading.normalize_or_zero().dot(DOWNSTROKE);
            let diameter = stroke.width.map_or(width, |it| it.0) * pressure;
            let place = *place * zoom + DVec2::Y * drop;
            let sample = Sample::new(place.to_array().map(fixed), fixed(diameter * zoom));
            match index {
                0 => board.press(0, nib, sample),
                _ => board.drag(0, sample),
            }
        }
        board.lift(0);
    }
    board.save(style, |part| bytes.extend_from_slice(part));
    Ok(bytes)
}

/// What shrinks strokes that are too wide for the board, and how far down that leaves them to go.
/// They keep their left margin on both sides.
fn fitting(strokes: &[Spanned<Stroke>], aspect: f64) -> (f64, f64) {
    let points = strokes
        .iter()
        .flat_map(|it| it.get_ref().points.iter().flatten());
    let (height, columns) = (f64::from(HEIGHT), points.map(|it| it.0[0].0));
    let right = columns.clone().fold(0.0, f64::max);
    if right <= height * aspect {
        return (1.0, 0.0);
    }
    let zoom = height * aspect / (right + columns.fold(right, f64::min).max(0.0));
    (zoom, height * (1.0 - zoom) / 2.0)
}

/// Places about `stride` apart on the curve through some samples, which are among them.
fn trace(samples: &[Sample], stride: f64) -> Vec<DVec2> {
    let place = |center: [halation_core::math::Fx; 2]| DVec2::from(center.map(f64::from));
    let mut path = Vec::from_iter(samples.first().map(|it| place(it.stamp().center)));
    for (index, &ends) in samples.array_windows().enumerate() {
        let neighbours =
            [index.checked_sub(1), Some(index + 2)].map(|it| samples.get(it?).copied());
        let fine: Vec<_> = stamps(ends, neighbours, Spacing::Adaptive)
            .map(|it| place(it.center))
            .collect();
        let [from, to] = ends.map(|it| place(it.stamp().center));
        let count = ((from.distance(to) / stride).round() as usize).clamp(1, fine.len().max(1));
        path.extend(
            (1..=count).filter_map(|step| fine.get((step * fine.len() / count).checked_sub(1)?)),
        );
        if path.len() > MOST_SAMPLES as usize {
            break;
        }
    }
    path
}
