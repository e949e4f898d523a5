//! Frames and their differences, as inline PNGs.

use anyhow::Result;
use base64::prelude::{BASE64_STANDARD, Engine};
use glam::{DVec3, dvec3};
use halation_core::image::Size;
use halation_tests::accuracy::{Check, Figure, Image};
use image::codecs::png::PngEncoder;
use image::{ExtendedColorType, ImageEncoder};
use maud::{Markup, html};

/// From no difference to the most that is shown.
const HEAT: [DVec3; 5] = [
    dvec3(6.0, 6.0, 14.0),
    dvec3(70.0, 24.0, 110.0),
    dvec3(190.0, 52.0, 90.0),
    dvec3(250.0, 146.0, 30.0),
    dvec3(255.0, 250.0, 190.0),
];

/// Ours, the reference, and their difference.
pub fn side_by_side(both @ [ours, reference]: &[Image; 2]) -> Result<Markup> {
    let gaps = gaps(both);
    Ok(html! {
        .pictures {
            (picture(ours.size, ours.colors.iter().copied(), "Ours", html! {})?)
            (picture(ours.size, reference.colors.iter().copied(), "Reference", html! {})?)
            (heat_map(ours.size, &gaps, scale(&gaps), "Difference")?)
        }
    })
}

/// What each of several stages changes, all on one scale.
pub fn breakdown(stages: &[Check]) -> Result<Markup> {
    let stages = stages.iter().filter_map(|check| match &check.figure {
        Some(Figure::Pictures(both)) => Some((&check.name, both[0].size, gaps(both))),
        _ => None,
    });
    let stages: Vec<_> = stages.collect();
    let most = stages.iter().map(|it| scale(&it.2)).fold(1.0, f64::max);
    Ok(html! {
        article.wide {
            h3 { "What each stage changes" }
            .pictures { @for (name, size, gaps) in &stages { (heat_map(*size, gaps, most, name)?) } }
        }
    })
}

/// Each pixel's worst channel.
fn gaps([ours, reference]: &[Image; 2]) -> Vec<f64> {
    let pairs = ours.colors.iter().zip(&reference.colors);
    pairs.map(|(a, b)| (a - b).abs().max_element()).collect()
}

/// A power of two that all but the worst of every 200 pixels stay under, and at least 2.
fn scale(gaps: &[f64]) -> f64 {
    let holds = |most: &f64| gaps.iter().filter(|it| *it > most).count() <= gaps.len() / 200;
    (1..8)
        .map(|it| f64::from(1 << it))
        .find(holds)
        .unwrap_or(255.0)
}

fn heat_map(size: Size, gaps: &[f64], most: f64, name: &str) -> Result<Markup> {
    let color = |gap: &f64| {
        let place = (gap / most).min(0.9999) * (HEAT.len() - 1) as f64;
        HEAT[place as usize].lerp(HEAT[place as usize + 1], place.fract())
    };
    let stops = HEAT
        .map(|DVec3 { x, y, z }| format!("rgb({x} {y} {z})"))
        .join(",");
    let key = html! {
        span.key { "0" i style={ "background:linear-gradient(90deg," (stops) ")" } {} (most) " of 255" }
    };
    picture(size, gaps.iter().map(color), name, key)
}

fn picture(
    size: Size,
    colors: impl Iterator<Item = DVec3>,
    name: &str,
    key: Markup,
) -> Result<Markup> {
    let bytes: Vec<_> = colors
        .flat_map(|it| it.round().to_array().map(|it| it as u8))
        .collect();
    let ([width, height], mut png) = ([size.width(), size.height()].map(u32::from), Vec::new());
    PngEncoder::new(&mut png).write_image(&bytes, width, height, ExtendedColorType::Rgb8)?;
    Ok(html! {
        figure {
            img.coarse[width < 400] alt=(name) width=(width) height=(height) tabindex="0"
                src={ "data:image/png;base64," (BASE64_STANDARD.encode(png)) };
            figcaption { span { (name) } (key) }
        }
    })
}
