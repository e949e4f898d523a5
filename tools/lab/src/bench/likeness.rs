//! Whether frames are right. A figure counts only if they are.

use anyhow::{Result, ensure};
use image::{Rgb, RgbImage};

/// One step of RGB565's red and blue, and a little for rounding.
const CHANNEL_STEP: u8 = 9;
/// The share of covered pixels that may have a colour unlike any near them in the reference.
const STRAY_SHARE: f64 = 0.001;
/// The most that a covered pixel's channel may differ on average, out of 255.
const MEAN_ERROR: f64 = 4.0;
/// The least share of the reference's pixels that a glow must add around it.
const HALO_SHARE: f64 = 0.02;

/// The background is black, and ambient light keeps every surface from being so.
fn is_covered(pixel: &Rgb<u8>) -> bool {
    pixel.0 != [0; 3]
}

fn coverage(frame: &RgbImage) -> usize {
    frame.pixels().filter(|pixel| is_covered(pixel)).count()
}

/// A pixel and those that touch it.
fn around(frame: &RgbImage, x: u32, y: u32) -> impl Iterator<Item = &Rgb<u8>> {
    let rows = y.saturating_sub(1)..=y + 1;
    let places = rows.flat_map(move |y| (x.saturating_sub(1)..=x + 1).map(move |x| (x, y)));
    places.filter_map(|(x, y)| frame.get_pixel_checked(x, y))
}

fn difference(a: &Rgb<u8>, b: &Rgb<u8>) -> [u8; 3] {
    [0, 1, 2].map(|channel| a[channel].abs_diff(b[channel]))
}

/// Checks that a frame covers `expected` pixels, to within 0.1%.
pub fn check_coverage(frame: &RgbImage, expected: usize) -> Result<()> {
    let covered = coverage(frame);
    let is_close = covered.abs_diff(expected) * 1000 <= expected;
    ensure!(is_close, "{covered} pixels are covered, not {expected}");
    Ok(())
}

fn check_pinholes(frame: &RgbImage, reference: &RgbImage) -> Result<()> {
    for (x, y, pixel) in frame.enumerate_pixels() {
        let is_hole = !is_covered(pixel) && around(reference, x, y).all(is_covered);
        ensure!(!is_hole, "there is a pinhole at ({x}, {y})");
    }
    Ok(())
}

/// Checks that a frame shows what the reference shows. An edge may lie a pixel off here and there.
pub fn check_same(frame: &RgbImage, reference: &RgbImage) -> Result<()> {
    let covered = coverage(reference);
    check_coverage(frame, covered)?;
    check_pinholes(frame, reference)?;
    let (mut error, mut strays) = (0.0, 0.0);
    for ((x, y, pixel), expected) in frame.enumerate_pixels().zip(reference.pixels()) {
        if pixel != expected {
            let is_like = |other| difference(pixel, other).iter().all(|&d| d <= CHANNEL_STEP);
            strays += f64::from(!around(reference, x, y).any(is_like));
            error += difference(pixel, expected)
                .map(f64::from)
                .iter()
                .sum::<f64>()
                / 3.0;
        }
    }
    let (error, share) = (error / covered as f64, strays / covered as f64);
    ensure!(share <= STRAY_SHARE, "{strays} pixels have a wrong colour");
    ensure!(
        error <= MEAN_ERROR,
        "channels are off by {error:.1} on average"
    );
    Ok(())
}

/// Checks that a frame is the reference with a glow: nowhere darker, and spreading beyond it.
pub fn check_glowing(frame: &RgbImage, reference: &RgbImage) -> Result<()> {
    check_pinholes(frame, reference)?;
    let is_darker = |&(x, y, pixel): &(u32, u32, &Rgb<u8>)| {
        let lifted = pixel.0.map(|channel| channel.saturating_add(CHANNEL_STEP));
        around(reference, x, y).all(|other| (0..3).any(|c| lifted[c] < other[c]))
    };
    let darker = frame.enumerate_pixels().filter(is_darker).count();
    let (covered, lit) = (coverage(reference) as f64, coverage(frame) as f64);
    ensure!(
        darker as f64 <= covered * STRAY_SHARE,
        "{darker} pixels are too dark"
    );
    ensure!(lit >= covered * (1.0 + HALO_SHARE), "nothing glows");
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A square of one grey on black, `margin` pixels from each edge.
    fn square(margin: u32, grey: u8) -> RgbImage {
        let inside = |at| (margin..100 - margin).contains(&at);
        RgbImage::from_fn(100, 100, |x, y| {
            Rgb([grey * u8::from(inside(x) && inside(y)); 3])
        })
    }

    fn complaint(outcome: Result<()>) -> String {
        outcome.unwrap_err().to_string()
    }

    #[test]
    fn wrong_frames_are_refused() {
        let reference = square(10, 128);
        let check = |frame: &RgbImage| check_same(frame, &reference);
        check(&square(10, 130)).unwrap();
        assert!(complaint(check(&square(11, 128))).contains("covered"));
        assert!(complaint(check(&square(10, 136))).contains("on average"));
        assert!(complaint(check(&square(10, 160))).contains("wrong colour"));
        let mut holed = reference.clone();
        holed.put_pixel(40, 50, Rgb([0; 3]));
        assert!(complaint(check(&holed)).contains("pinhole at (40, 50)"));
    }

    #[test]
    fn a_glow_must_spread_and_only_add_light() {
        let reference = square(10, 128);
        let check = |frame: &RgbImage| check_glowing(frame, &reference);
        check(&square(5, 140)).unwrap();
        assert!(complaint(check(&reference)).contains("nothing glows"));
        assert!(complaint(check(&square(5, 100))).contains("too dark"));
    }
}
