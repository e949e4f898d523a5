use halation_core::image::{Texels, Texture};
use halation_core::light::Blend;

use super::bake;
use crate::bake::{BakedModel, Options};
use crate::model::{Alpha, Filter, Material, Model, RgbaImage, TextureUse, Wrap};
use crate::shapes;

fn showing(image: RgbaImage, texture: TextureUse, alpha: Alpha) -> Model {
    let material = Material {
        texture: Some(texture),
        alpha,
        ..Material::default()
    };
    Model {
        images: vec![image],
        ..Model::single(shapes::plane(1), material)
    }
}

fn smooth(image: RgbaImage, alpha: Alpha) -> BakedModel {
    bake(&showing(image, TextureUse::new(0), alpha))
}

/// Red, green, blue and alpha of every level.
fn texels(texture: Texture) -> Vec<[u8; 4]> {
    let colors = match texture.texels() {
        Texels::Direct(colors) => colors.to_vec(),
        Texels::Paletted { indices, palette } => indices
            .iter()
            .map(|&index| palette[usize::from(index)])
            .collect(),
    };
    colors
        .iter()
        .map(|argb| argb.rotate_left(8).to_be_bytes())
        .collect()
}

fn gradient(width: u32, height: u32) -> RgbaImage {
    RgbaImage::from_fn(width, height, |x, y| {
        [(x * 255 / width) as u8, (y * 255 / height) as u8, 90, 255].into()
    })
}

#[test]
fn sides_become_powers_of_two_within_the_limit() {
    for (size, max_texture_side, sides, levels) in [
        ((100, 9), 2048, [128, 8], 8),
        ((130, 1), 2048, [128, 1], 8),
        ((300, 64), 100, [64, 64], 7),
    ] {
        let model = showing(gradient(size.0, size.1), TextureUse::new(0), Alpha::Opaque);
        let baked = crate::bake::model(
            &model,
            &Options {
                max_texture_side,
                ..Options::default()
            },
        )
        .unwrap();
        let texture = baked.textures[0].view();
        assert_eq!((texture.sides(), texture.levels()), (sides, levels));
        let [red, _, blue, alpha] = *texels(texture).last().unwrap();
        assert!(
            red.abs_diff(127) <= 3 && (blue, alpha) == (90, 255),
            "{red}"
        );
    }
}

#[test]
fn pixel_art_of_any_size_keeps_its_colours_and_even_texels() {
    for (width, height) in [(3, 5), (48, 64), (100, 100), (300, 7)] {
        let shade = |x, y| [255 * ((x + y) % 2) as u8, 0, 0, 255].into();
        let sampler = TextureUse {
            filter: Filter::Nearest,
            ..TextureUse::new(0)
        };
        let baked = bake(&showing(
            RgbaImage::from_fn(width, height, shade),
            sampler,
            Alpha::Opaque,
        ));
        let texture = baked.textures[0].view();
        let ([across, down], texels) = (texture.sides().map(usize::from), texels(texture));
        // The first three levels are all larger than the image.
        let enlarged = &texels[..across * down * 21 / 16];
        assert!(
            enlarged.iter().all(|it| matches!(it[0], 0 | 255)),
            "{width}"
        );
        let runs: Vec<_> = texels[..across]
            .chunk_by(|a, b| a == b)
            .map(<[_]>::len)
            .collect();
        assert_eq!(runs.len(), width as usize);
        let least = *runs.iter().min().unwrap();
        assert!(
            least >= 6 && runs.iter().all(|&run| run <= least + 1),
            "{runs:?}"
        );
    }
}

#[test]
fn few_colours_are_paletted_without_loss() {
    let image = shapes::checker(64, 8, [[57, 81, 255, 255], [255; 4]]);
    let sampler = TextureUse {
        filter: Filter::Nearest,
        wrap: [Wrap::Clamp, Wrap::Mirror],
        mipmaps: false,
        image: 0,
    };
    let baked = bake(&showing(image.clone(), sampler, Alpha::Opaque));
    let texture = baked.material(0).texture.unwrap();
    assert!(matches!(texture.texels(), Texels::Paletted { .. }));
    assert_eq!(
        (texture.wrap, texture.filter),
        (sampler.wrap, sampler.filter)
    );
    assert_eq!(texels(texture).as_flattened(), image.as_raw());
}

#[test]
fn many_colours_are_reduced_only_on_request() {
    let model = showing(gradient(64, 64), TextureUse::new(0), Alpha::Opaque);
    let direct = bake(&model);
    let reduced = crate::bake::model(
        &model,
        &Options {
            paletted: true,
            ..Options::default()
        },
    )
    .unwrap();
    let [direct, reduced] = [&direct, &reduced].map(|baked| baked.textures[0].view());
    assert!(matches!(
        (direct.texels(), reduced.texels()),
        (Texels::Direct(_), Texels::Paletted { .. })
    ));
    for (exact, near) in texels(direct).into_iter().zip(texels(reduced)) {
        assert!(
            exact.iter().zip(near).all(|(a, b)| a.abs_diff(b) < 24) && near[3] == 255,
            "{exact:?} {near:?}"
        );
    }
}

#[test]
fn clear_texels_never_darken_visible_ones() {
    let image = shapes::checker(6, 1, [[250, 100, 0, 255], [0; 4]]);
    let blended = texels(smooth(image.clone(), Alpha::Blend).textures[0].view());
    assert!(
        blended.iter().all(|texel| texel[..3] == [250, 100, 0]),
        "{blended:?}"
    );
    let opaque = texels(smooth(image, Alpha::Opaque).textures[0].view());
    assert!(
        opaque.iter().all(|texel| texel[3] == 255) && opaque.last().unwrap()[0].abs_diff(125) < 3
    );
    let exact = shapes::checker(4, 2, [[250, 100, 0, 255], [0; 4]]);
    assert_eq!(
        texels(smooth(exact, Alpha::Blend).textures[0].view())[2],
        [250, 100, 0, 0]
    );
}

#[test]
fn thin_cut_outs_survive_in_small_levels() {
    let fence = RgbaImage::from_fn(64, 64, |x, _| {
        [0, 0, 0, if x % 16 < 3 { 255 } else { 0 }].into()
    });
    let baked = smooth(fence, Alpha::Mask(0.5));
    assert_eq!(baked.material(0).blend, Blend::Mask { cutoff: 128 });
    let eight_wide = &texels(baked.textures[0].view())[64 * 64 + 32 * 32 + 16 * 16..][..8];
    assert_eq!(eight_wide.iter().filter(|texel| texel[3] >= 128).count(), 4);
}

#[test]
fn materials_share_a_texture() {
    let mut model = showing(gradient(4, 4), TextureUse::new(0), Alpha::Blend);
    let clamped = TextureUse {
        wrap: [Wrap::Clamp; 2],
        ..TextureUse::new(0)
    };
    model.materials.push(Material {
        emission_texture: Some(clamped),
        ..Material::default()
    });
    assert_eq!(bake(&model).textures.len(), 1);
}
