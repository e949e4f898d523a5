//! The sky, haze and light from all around.

use super::Dial;
use super::container::record;
use crate::image::Color;
use crate::light::Harmonics;
use crate::math::Fx;

record! {
    /// An [`Atmosphere`](crate::sky::Atmosphere), whose fields say what these mean.
    SkyRecord in b"SKY " {
        /// Its elevation, azimuth, size and light.
        sun: [Dial; 4],
        /// The same.
        moon: [Dial; 4],
        /// Where things have melted into the sky.
        visibility: Dial,
        /// Where the haze begins.
        haze_start: Dial,
        /// How much dust is in the air.
        dust: Dial,
        /// How much of the sky they cover.
        clouds: Dial,
        /// How bright they are.
        stars: Dial,
        /// Of the sky and the haze.
        brightness: Dial,
        /// The strength of the light from all around.
        skylight: Dial,
        /// On the sky, the haze and their light.
        tint: Color,
        /// The land's colour.
        ground: Color,
        /// What the clouds' [drift](crate::sky::Shot::drift) gains each tick.
        wind: Fx,
    }
}

record! {
    /// The light of an image of the surroundings.
    EnvironmentRecord in b"ENVI" {
        /// In world space.
        harmonics: Harmonics,
        /// What they are multiplied by.
        strength: Dial,
    }
}
