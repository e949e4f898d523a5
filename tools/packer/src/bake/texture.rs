//! Textures: power-of-two sides, mip levels, and alpha that survives filtering.

use halation_core::image::{Filter, Texels, Texture};

use super::resample::{bleed, resample};
use super::{Options, Palettes, palette};
use crate::model::{RgbaImage, TextureUse};

/// Unfiltered images whose sides must change are enlarged at least so many times, if there is room,
/// so that their texels look equally wide.
const PIXEL_ART_SCALE: u32 = 8;

/// An image with its mip levels.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct BakedTexture {
    sides: [u16; 2],
    texels: Storage,
}

#[derive(Clone, Debug, PartialEq, Eq)]
enum Storage {
    Direct(Vec<u32>),
    Paletted(Vec<u8>, Box<[u32; 256]>),
}

/// What a material does with a texture's alpha.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Coverage {
    /// Nothing.
    Full,
    /// It leaves out texels with less than this.
    Cut(u8),
    /// It blends by it.
    Partial,
}

/// All that decides a texture's texels.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Recipe {
    image: usize,
    filter: Filter,
    mipmaps: bool,
    coverage: Coverage,
}

/// Collects the textures that materials need, each once.
pub struct TextureSet<'a> {
    images: &'a [RgbaImage],
    options: &'a Options,
    recipes: Vec<Recipe>,
    /// By image, once a material has asked.
    has_alpha: Vec<Option<bool>>,
}

impl<'a> TextureSet<'a> {
    pub fn new(images: &'a [RgbaImage], options: &'a Options) -> Self {
        Self {
            images,
            options,
            recipes: Vec::new(),
            has_alpha: vec![None; images.len()],
        }
    }

    /// The index that the texture will have.
    pub fn add(&mut self, source: TextureUse, coverage: Coverage) -> usize {
        let TextureUse {
            image,
            filter,
            mipmaps,
            ..
        } = source;
        let look = || self.images[image].pixels().any(|texel| texel[3] < 255);
        let has_alpha =
            coverage != Coverage::Full && *self.has_alpha[image].get_or_insert_with(look);
        let coverage = if has_alpha { coverage } else { Coverage::Full };
        let recipe = Recipe {
            image,
            filter,
            mipmaps,
            coverage,
        };
        self.recipes
            .iter()
            .position(|known| *known == recipe)
            .unwrap_or_else(|| {
                self.recipes.push(recipe);
                self.recipes.len() - 1
            })
    }

    pub fn finish(self, palettes: &Palettes) -> Vec<BakedTexture> {
        let bake = |recipe: &Recipe| {
            BakedTexture::new(&self.images[recipe.image], *recipe, self.options, palettes)
        };
        self.recipes.iter().map(bake).collect()
    }
}

impl BakedTexture {
    /// The core's view of it, repeating and unfiltered.
    pub fn view(&self) -> Texture<'_> {
        let texels = match &self.texels {
            Storage::Direct(colors) => Texels::Direct(colors),
            Storage::Paletted(indices, palette) => Texels::Paletted { indices, palette },
        };
        Texture::new(self.sides[0], self.sides[1], texels).expect("baking makes whole levels")
    }

    fn new(image: &RgbaImage, recipe: Recipe, options: &Options, palettes: &Palettes) -> Self {
        let most = 1 << options.max_texture_side.clamp(1, Texture::MAX_SIDE).ilog2();
        let sides = fitted(image.dimensions().into(), recipe.filter, most);
        let has_alpha = recipe.coverage != Coverage::Full;
        let mut levels = vec![resample(image, sides, recipe.filter, has_alpha)];
        while let Some(last) = levels
            .last()
            .filter(|last| recipe.mipmaps && last.dimensions() != (1, 1))
        {
            let halved = [last.width(), last.height()].map(|side| side.div_ceil(2));
            // Halving an enlarged copy would blur texels that are still large on the screen.
            let is_sharp = recipe.filter == Filter::Nearest
                && 2 * halved[0] > image.width()
                && 2 * halved[1] > image.height();
            let source = if is_sharp { image } else { last };
            levels.push(resample(source, halved, recipe.filter, has_alpha));
        }
        if let Coverage::Cut(cutoff) = recipe.coverage {
            let share = share_at_least(image, cutoff);
            let shrunk = levels.iter_mut().filter(|level| level.len() < image.len());
            shrunk.for_each(|level| keep_coverage(level, cutoff, share));
        }
        if has_alpha && recipe.filter == Filter::Bilinear {
            levels.iter_mut().for_each(bleed);
        }

        let detailed = levels[0].pixels().len();
        let bytes = levels
            .into_iter()
            .map(RgbaImage::into_raw)
            .reduce(|mut all, level| {
                all.extend(level);
                all
            });
        let texels = bytes.as_deref().unwrap_or_default().as_chunks().0;
        // A palette takes a kilobyte, which a tiny texture does not save.
        let is_worth_it = texels.len() * 3 > size_of::<[u32; 256]>();
        let paletted = match (is_worth_it, options.paletted) {
            (false, _) => None,
            (true, false) => palette::exact(texels),
            (true, true) => Some(palettes.reduce(texels, detailed)),
        };
        let texels = match paletted {
            Some((indices, colors)) => {
                let entry = |index: usize| colors.get(index).map_or(0, argb);
                Storage::Paletted(indices, Box::new(std::array::from_fn(entry)))
            }
            None => Storage::Direct(texels.iter().map(argb).collect()),
        };
        Self {
            sides: sides.map(|side| side as u16),
            texels,
        }
    }
}

/// Powers of two, up to `most`, for an image's sides.
fn fitted(sides: [u32; 2], filter: Filter, most: u32) -> [u32; 2] {
    let fitted = if filter == Filter::Nearest && !sides.iter().all(|it| it.is_power_of_two()) {
        // Both sides grow alike, because a mip level halves both.
        let [width, height] = sides.map(u32::next_power_of_two);
        let scale = (most / width.max(height)).clamp(1, PIXEL_ART_SCALE);
        [width * scale, height * scale]
    } else {
        // The next one up, unless the one below is nearly enough.
        sides.map(|side| (side - side / 8).next_power_of_two())
    };
    fitted.map(|side| side.min(most))
}

fn share_at_least(image: &RgbaImage, cutoff: u8) -> f64 {
    image.pixels().filter(|texel| texel[3] >= cutoff).count() as f64 / image.pixels().len() as f64
}

/// Raises alpha until about `share` of the texels pass the cut-off again. Averaging thins it, and
/// leaves and fences would vanish from afar.
fn keep_coverage(level: &mut RgbaImage, cutoff: u8, share: f64) {
    let mut alphas: Vec<_> = level.pixels().map(|texel| texel[3]).collect();
    let Some(last) = ((alphas.len() as f64 * share).round() as usize).checked_sub(1) else {
        return;
    };
    let faintest = *alphas.select_nth_unstable_by(last, |a, b| b.cmp(a)).1;
    if (1..cutoff).contains(&faintest) {
        for texel in level.pixels_mut() {
            texel[3] =
                (u32::from(texel[3]) * u32::from(cutoff) / u32::from(faintest)).min(255) as u8;
        }
    }
}

fn argb(&[red, green, blue, alpha]: &[u8; 4]) -> u32 {
    u32::from_be_bytes([alpha, red, green, blue])
}
