//! From an HDR buffer to what is shown, in floats and in the engine.

use anyhow::Result;
use glam::DVec3;
use halation_core::image::{Format, Ratio, Rows, Size, Xrgb8888};
use halation_core::lanes::Simd;
use halation_core::math::{Fx, recip};
use halation_core::post::{
    Bloom, BloomSettings, Curve, Pyramid, Star, StarGrid, StarSettings, Tone,
};
use halation_core::stage::{Preset, Settings, Survey};
use halation_tests::accuracy::Image;
use halation_tests::picture::Picture;
use halation_tests::reference::lens::{star, three_bands};
use halation_tests::reference::numbers::Real;
use halation_tests::reference::post::{Post, bloom_weights};

pub struct Finish {
    /// What the buffer is drawn with.
    pub ratio: Ratio,
    tone: Tone,
    bloom: Option<BloomSettings>,
    star: Option<StarSettings>,
    size: Size,
    preset: Preset,
}

impl Finish {
    pub fn new(survey: &Survey<'_>, settings: &Settings) -> Self {
        let (mut tone, mut ratio) = (survey.tone, survey.tone.ratio);
        if survey.bloom.is_none() && survey.star.is_none() && tone.curve == Curve::Clamp {
            // The stage then draws straight to the display.
            ratio = Ratio::new(recip(tone.exposure));
            (tone.ratio, tone.exposure) = (Ratio::ONE, Fx::ONE);
        }
        Self {
            ratio,
            tone,
            bloom: survey.bloom,
            star: survey.star,
            size: settings.size,
            preset: settings.preset,
        }
    }

    pub fn in_floats(&self, buffer: &Image) -> Image {
        let (range, height) = (
            self.tone.ratio.get().real() * self.tone.exposure.real(),
            self.size.height(),
        );
        // From these heights up, bloom and rays are worked out at a quarter of the frame's size.
        let quarter_from = match self.preset {
            Preset::Desktop => [240, 480],
            Preset::Board => [100, 240],
        };
        let [for_bloom, for_star] = quarter_from.map(|it| if height < it { 2 } else { 4 });
        let glow = self.bloom.map(|it| {
            let post = Post {
                range,
                threshold: it.threshold.real(),
                strength: it.strength.real(),
                reduction: for_bloom,
                weights: bloom_weights(height, for_bloom),
            };
            buffer.filtered(|it| post.glow(it))
        });
        let star = self.star.map(|it| star::Star::new(&it, range, for_star));
        let rays = star.map(|star| buffer.filtered(|it| star.rays(it)));
        let mut light = buffer.map(|it| it * range);
        for added in [glow, rays].into_iter().flatten() {
            light
                .colors
                .iter_mut()
                .zip(added.colors)
                .for_each(|(sum, it)| *sum += it);
        }
        light.map(|color| match self.tone.curve {
            Curve::Clamp => color.min(DVec3::splat(255.0)),
            Curve::ThreeBand => color.map(|it| 255.0 * three_bands(it / 255.0)),
        })
    }

    pub fn in_the_engine(&self, buffer: &Picture) -> Result<Image> {
        let (size, tone, simd) = (self.size, self.tone, Simd::best());
        let (pyramid, grid) = match self.preset {
            Preset::Desktop => (Pyramid::for_size(size), StarGrid::for_size(size)),
            Preset::Board => (Pyramid::coarse(size), StarGrid::coarse(size)),
        };
        let mut words: Vec<_> = buffer
            .colors
            .iter()
            .map(|&it| Xrgb8888::from_rgb(it))
            .collect();
        let (mut for_bloom, mut for_star) = (vec![0; pyramid.words()], vec![0; grid.words()]);
        let (hdr, mut shown) = (Rows::new(size, 0, &mut words)?, vec![0; size.pixels()]);
        let mut bloom = self
            .bloom
            .map(|it| Bloom::new(pyramid, it, tone, &mut for_bloom, simd))
            .transpose()?;
        bloom.iter_mut().try_for_each(|it| it.extract(&hdr))?;
        let glow = match self.star {
            None => bloom.map(Bloom::blur),
            Some(settings) => {
                let mut star = Star::new(grid, settings, tone, &mut for_star, simd)?;
                star.extract(&hdr)?;
                Some(star.streak(bloom)?)
            }
        };
        let mut screen = Rows::<Xrgb8888>::new(size, 0, &mut shown)?;
        match glow {
            Some(glow) => glow.resolve(&hdr, &mut screen)?,
            None => tone.map(&hdr, &mut screen, simd)?,
        }
        Ok(Image::of_words::<Xrgb8888>(size, &shown))
    }
}
