//! The sizes, blurs and memory of the layers.

use core::ops::Range;

use crate::image::Size;
use crate::math::Fx;
use crate::post::level::Level;
use crate::post::resample::MARGINS;
use crate::post::texel::WHOLE;

/// The diameter of the widest layer's blur, in the units that blur is counted in.
pub const WIDEST: i32 = 1024;
/// The weight of a texel that is covered. Its colour is in eighths of a byte, times its cover.
pub const COVERED: i32 = 1024;

/// How many layers there are, and how far they blur.
///
/// The last on each side blurs the most, and each other half as much as the next. Layers that would
/// be finer than the frame can show are left out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LayerSettings {
    /// Behind the focus, up to 3. A side with none stays sharp.
    pub back: u8,
    /// In front of it, up to 2.
    pub front: u8,
    /// The diameter of the most blur, as a fraction of the frame's height, from 1/32 to 1/8.
    pub widest: Fx,
}

impl LayerSettings {
    /// Every layer, and a sixteenth of the frame's height.
    pub const DEFAULT: Self = Self {
        back: 3,
        front: 2,
        widest: Fx::lit("0.0625"),
    };
}

impl Default for LayerSettings {
    fn default() -> Self {
        Self::DEFAULT
    }
}

/// The small pictures that what is out of focus is blurred in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Layers {
    pub(super) size: Size,
    /// Behind the focus, and in front of it.
    pub(super) sides: [Option<Side>; 2],
}

impl Layers {
    /// The finest layers that are worth having, down to half the frame's size.
    pub const fn for_size(size: Size, settings: LayerSettings) -> Self {
        Self::from_shifts(size, settings, [1, 1])
    }

    /// For boards: none is finer than a quarter of the frame's size, except behind the focus of a
    /// frame under 196 rows.
    pub const fn coarse(size: Size, settings: LayerSettings) -> Self {
        Self::from_shifts(size, settings, [if size.height() < 196 { 1 } else { 2 }, 2])
    }

    const fn from_shifts(size: Size, settings: LayerSettings, finest: [u32; 2]) -> Self {
        let widest = match settings.widest.to_bits() {
            ..0x800 => 0x800,
            bits => least(bits as u32, 0x2000),
        };
        let back = least(settings.back as u32, LayerSettings::DEFAULT.back as u32);
        let front = least(settings.front as u32, LayerSettings::DEFAULT.front as u32);
        let sides = [
            Side::new(size, widest, false, back, finest[0]),
            Side::new(size, widest, true, front, finest[1]),
        ];
        Self { size, sides }
    }

    /// How many `u32`s [`DepthOfField::new`](super::DepthOfField::new) needs. They need not be
    /// cleared.
    pub const fn words(self) -> usize {
        match self.sides {
            [Some(back), Some(front)] => back.words() + front.words(),
            [Some(side), None] | [None, Some(side)] => side.words(),
            [None, None] => 0,
        }
    }
}

const fn least(a: u32, b: u32) -> u32 {
    if a < b { a } else { b }
}

/// The variance of the widest layer's blur, in 4,096ths of a square pixel: its standard deviation
/// is a quarter of its diameter.
const fn variance(size: Size, widest: u32) -> u32 {
    ((size.height() as u32 * widest) >> 12).pow(2)
}

/// The levels on one side of the focus, each known by how many times the frame is halved for it.
/// The coarsest few are layers; any others only lead to them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Side {
    size: Size,
    /// The diameter of the last layer's blur, in 65,536ths of the frame's height.
    pub widest: u32,
    pub is_front: bool,
    /// 1 or 2.
    pub finest: u32,
    pub coarsest: u32,
    layers: u32,
}

impl Side {
    const fn new(
        size: Size,
        widest: u32,
        is_front: bool,
        layers: u32,
        finest: u32,
    ) -> Option<Self> {
        if layers == 0 {
            return None;
        }
        // Reducing and enlarging blur by a third of a square texel. This is the smallest picture
        // that leaves the filter at least a quarter more to do, which hides its texels.
        let smallest = ((variance(size, widest) * 12 / (7 * 4096)) | 1).ilog2() / 2;
        let coarsest = finest + smallest.saturating_sub(finest);
        let layers = least(layers, coarsest + 1 - finest);
        Some(Self {
            size,
            widest,
            is_front,
            finest: least(coarsest + 1 - layers, 2),
            coarsest,
            layers,
        })
    }

    pub const fn first_layer(self) -> u32 {
        self.coarsest + 1 - self.layers
    }

    pub const fn level(self, shift: u32) -> Level {
        Level::of(self.size, shift)
    }

    /// The blur at which a layer begins to take over from the one before.
    pub const fn onset(self, shift: u32) -> i32 {
        match shift > self.first_layer() {
            true => WIDEST >> (self.coarsest + 1 - shift),
            false => 0,
        }
    }

    /// Eighths of a step of a layer's mask, which has 256, for each step of blur past its onset.
    /// A front layer's cover is doubled later, so that it spills, and its mask is half as steep.
    pub const fn steepness(self, shift: u32) -> i32 {
        let rise = (WIDEST >> (self.coarsest - shift)) - self.onset(shift);
        (8 * 256 / rise) >> self.is_front as u32
    }

    /// The filter that brings a layer's blur to its diameter.
    pub fn weights(self, shift: u32) -> [u32; 5] {
        let wanted = variance(self.size, self.widest) >> (2 * (self.coarsest - shift));
        // The last enlargement is a little sharper than a third of a texel would say.
        let spared = (4096 << (2 * (self.finest - 1))) / 3;
        let variance = ((wanted + spared) >> (2 * shift)).saturating_sub(4096 / 3);
        let variance = (variance / (4096 / WHOLE)).clamp(WHOLE / 8, 2 * WHOLE);
        let outer = variance.saturating_sub(13) / 8;
        let inner = (variance - 8 * outer).div_ceil(2);
        [outer, inner, WHOLE - 2 * (outer + inner), inner, outer]
    }

    /// Blurring moves a picture back by this much.
    pub const fn slack(self, shift: u32) -> usize {
        2 * self.level(shift).width
    }

    /// The lengths of a level's parts: red with blue, and cover with green, each after its slack;
    /// then the mean blur, if a later layer is chosen by that.
    pub const fn parts(self, shift: u32) -> [usize; 3] {
        let texels = self.level(shift).texels();
        let has_blur = self.layers > 1 && shift < self.coarsest;
        let colors = self.slack(shift) + texels;
        [colors, colors, if has_blur { texels } else { 0 }]
    }

    /// A working line, and two rows.
    pub const fn scratch_words(self) -> usize {
        3 * self.level(self.finest).width + MARGINS
    }

    pub const fn words(self) -> usize {
        let (mut words, mut shift) = (self.scratch_words(), self.finest);
        while shift <= self.coarsest {
            let [red_blue, green, blur] = self.parts(shift);
            (words, shift) = (words + red_blue + green + blur, shift + 1);
        }
        words
    }

    /// Splits a level off the start of `memory`, and returns the rest too.
    pub fn planes(self, shift: u32, memory: &mut [u32]) -> (Planes<'_>, &mut [u32]) {
        let [colors, _, blur] = self.parts(shift);
        let (red_blue, rest) = memory.split_at_mut(colors);
        let (green, rest) = rest.split_at_mut(colors);
        let (blur, rest) = rest.split_at_mut(blur);
        let colors = [red_blue, green];
        (Planes { colors, blur }, rest)
    }
}

/// The [parts](Side::parts) of a level, or of some of its rows.
#[derive(Debug)]
pub struct Planes<'a> {
    pub colors: [&'a mut [u32]; 2],
    pub blur: &'a mut [u32],
}

impl<'a> Planes<'a> {
    /// Splits off the first so many texels, or as many as there are.
    pub fn take(&mut self, count: usize) -> Self {
        let take = |plane: &mut &'a mut [u32]| {
            let count = count.min(plane.len());
            plane.split_off_mut(..count).unwrap_or_default()
        };
        Self {
            colors: self.colors.each_mut().map(take),
            blur: take(&mut self.blur),
        }
    }

    /// Some of the texels.
    pub fn get(&mut self, texels: Range<usize>) -> Option<Planes<'_>> {
        let [red_blue, green] = &mut self.colors;
        Some(Planes {
            colors: [
                red_blue.get_mut(texels.clone())?,
                green.get_mut(texels.clone())?,
            ],
            blur: self.blur.get_mut(texels).unwrap_or_default(),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn larger_frames_have_room_for_more_layers() {
        let levels = |layers: Layers| {
            let of = |side: Side| [side.finest, side.first_layer(), side.coarsest];
            layers.sides.map(|side| of(side.unwrap()))
        };
        let high = |rows| Size::new(100, rows).unwrap();
        let fine = |rows| levels(Layers::for_size(high(rows), LayerSettings::DEFAULT));
        assert_eq!(fine(1), [[1, 1, 1], [1, 1, 1]]);
        assert_eq!(fine(120), [[1, 1, 1], [1, 1, 1]]);
        assert_eq!(fine(240), [[1, 1, 2], [1, 1, 2]]);
        assert_eq!(fine(448), [[1, 1, 3], [2, 2, 3]]);
        assert_eq!(fine(1080), [[2, 2, 4], [2, 3, 4]]);
        let coarse = |rows| levels(Layers::coarse(high(rows), LayerSettings::DEFAULT));
        assert_eq!(coarse(195), [[1, 1, 1], [2, 2, 2]]);
        assert_eq!(coarse(196), [[2, 2, 2], [2, 2, 2]]);
    }
}
