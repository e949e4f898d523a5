//! What happens between the HDR buffer and the screen.

use super::Dial;
use super::container::record;
use crate::math::Fx;
use crate::post::LensFilter;

record! {
    /// How light becomes bytes. Without this record the gain is 1, the ratio 2 and the curve a clamp.
    Exposure in b"EXPO" {
        /// How many stops darker the picture is made.
        ev: Dial,
        /// The brightest light that the HDR buffer holds.
        ratio: Dial,
        /// Nearer to 0 for the clamp, or to 1 for three bands.
        curve: Dial,
    }
}

record! {
    /// A camera's settings, whose EV adds to the [`Exposure`]'s.
    Aperture in b"APER" {
        /// The focal length over the aperture's diameter.
        f_number: Dial,
        /// 125 is 1/125 s.
        shutter: Dial,
        /// The EV that changes nothing.
        reference: Dial,
    }
}

record! {
    /// [Automatic exposure](crate::post::AutoExposure), whose EV adds to the [`Exposure`]'s.
    Metering in b"METR" {
        /// What it brings the picture's mean luminance to.
        grey: Dial,
        /// The most stops that it goes either way.
        range: Dial,
        /// The seconds in which it goes 63% of the way.
        time: Dial,
    }
}

record! {
    /// Bloom. Without this record there is none.
    BloomRecord in b"BLOM" {
        /// Exposed light above this glows.
        threshold: Dial,
        /// What the glow is multiplied by.
        strength: Dial,
    }
}

record! {
    /// [Star glare](crate::post::StarSettings). Without this record there is none.
    StarRecord in b"STAR" {
        /// Exposed light above this has rays.
        threshold: Dial,
        /// What the rays are multiplied by.
        strength: Dial,
        /// How many. The nearest even number counts.
        rays: Dial,
        /// Of the first ray, in degrees.
        angle: Dial,
        /// As a fraction of the picture's height.
        length: Dial,
    }
}

record! {
    /// Depth of field, through the camera's own focal length. Without this record there is none.
    FocusRecord in b"DOFO" {
        /// The focal length over the aperture's diameter.
        f_number: Dial,
        /// The distance that is sharp, or 0 for that of the camera's target.
        focus: Dial,
        /// How many metres the scene's unit is.
        unit: Dial,
        /// The seconds in which the focus goes 63% of the way to what was clicked.
        pull: Dial,
        /// The most layers behind the focus, and in front of it.
        layers: [u16; 2],
        /// The diameter of the most blur, as a fraction of the frame's height.
        widest: Fx,
    }
}

record! {
    /// A [`LensFilter`]. Filters are applied in the order of their records.
    FilterRecord in b"FILT" {
        /// Its place in [`LensFilter::ALL`]. One that is not there is left out.
        filter: u32,
        /// A value for each of its keys, and then unused ones.
        values: [Dial; LensFilter::MAX_KEYS],
    }
}
