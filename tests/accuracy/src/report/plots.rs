//! Errors as inline SVG, which the style sheet colours.

use halation_tests::accuracy::{Bound, Check, Errors, Sweep};
use maud::{Markup, html};

use crate::findings::number;

/// A sweep's frame within its picture of 360 by 200: left and right, then bottom and top.
const ACROSS: [f64; 2] = [40.0, 350.0];
const UP: [f64; 2] = [166.0, 8.0];
/// The power of ten at the bottom of a sweep.
const LOWEST: i32 = -2;

fn between([from, to]: [f64; 2], t: f64) -> f64 {
    (10.0 * (from + (to - from) * t.clamp(0.0, 1.0))).round() / 10.0
}

/// How many errors have each size, on a logarithmic scale, with a line at the bound.
pub fn histogram(check: &Check) -> Markup {
    let Errors {
        histogram,
        reach,
        count,
        ..
    } = &check.errors;
    let height = |count: u64| (count as f64).ln_1p();
    let tallest = height(histogram.iter().copied().fold(1, u64::max));
    let bar = |(x, &count)| {
        format!(
            "M{x}.5 10V{}",
            between([10.0, 0.0], height(count) / tallest)
        )
    };
    html! {
        svg.spread viewBox={ "0 0 " (Errors::STEPS) " 10" } preserveAspectRatio="none" role="img" {
            title { (count) " errors, from 0 to " (number(*reach)) " " (check.unit) }
            path d=(histogram.iter().enumerate().map(bar).collect::<String>()) {}
            @if let Bound::Worst(most) = check.bound {
                path.bound d={ "M" (between([0.0, Errors::STEPS as f64], most / reach)) " 0V10" } {}
            }
        }
    }
}

/// The worst error by input, on a logarithmic scale.
pub fn sweep(sweep: &Sweep, check: &Check) -> Markup {
    let columns = sweep.series.iter().flat_map(|it| &it.columns);
    let highest = columns
        .fold(2.0_f64, |most, it| most.max(*it))
        .log10()
        .ceil()
        .min(12.0) as i32;
    let y = |error: f64| {
        between(
            UP,
            (error.log10() - f64::from(LOWEST)) / f64::from(highest - LOWEST),
        )
    };
    let points = |columns: &[f64]| {
        let x = |index: usize| between(ACROSS, (index as f64 + 0.5) / columns.len() as f64);
        let points = columns.iter().enumerate();
        points
            .map(|(index, &it)| format!("{},{} ", x(index), y(it)))
            .collect::<String>()
    };
    let level = |error: f64| format!("M{} {}H{}", ACROSS[0], y(error), ACROSS[1]);
    html! {
        svg.sweep viewBox="0 0 360 200" role="img" {
            title { "The worst error of " (check.name) " by " (sweep.label) }
            @for power in (LOWEST..=highest).step_by(if highest > 3 { 2 } else { 1 }) {
                @let error = 10_f64.powi(power);
                path.grid d=(level(error)) {}
                text x=(ACROSS[0] - 6.0) y=(y(error) + 3.0) text-anchor="end" {
                    @if power > 3 { "1e" (power) } @else { (error) }
                }
            }
            @for t in [0.0, 0.25, 0.5, 0.75, 1.0] {
                @let [first, last] = sweep.range;
                text x=(between(ACROSS, t)) y="180" text-anchor="middle" { (first + (last - first) * t) }
            }
            text x=(between(ACROSS, 0.5)) y="195" text-anchor="middle" { (sweep.label) }
            text x="4" y="195" { (check.unit) }
            @if let Bound::Worst(most) = check.bound { path.bound d=(level(most)) {} }
            @for (index, series) in sweep.series.iter().enumerate().rev() {
                polyline class={ "series" (index) } points=(points(&series.columns)) {}
            }
        }
        p.legend {
            @for (index, series) in sweep.series.iter().enumerate() {
                span class={ "series" (index) } { @if index == 0 { "ours" } @else { (series.name) } }
            }
            span.limit { "bound" }
        }
    }
}
