//! Moves colour from materials and textures into vertices, so that materials can merge.

use glam::{Vec2, Vec3, Vec4};

use crate::model::{Alpha, Material, Model, Primitive, RgbaImage, TextureUse, Wrap};

/// Emission is told apart in steps of one over this.
const EMISSION_STEPS: f32 = 4.0;

/// Paints the chosen materials' colours on their vertices, and joins those that are then alike.
/// Every material that is left is in use.
pub fn into_vertices(model: &mut Model, is_chosen: impl Fn(usize) -> bool) {
    let sources = std::mem::take(&mut model.materials);
    for mesh in &mut model.meshes {
        for mut primitive in std::mem::take(&mut mesh.primitives) {
            let mut material = sources[primitive.material].clone();
            if is_chosen(primitive.material) {
                material = paint(&mut primitive, material, &model.images);
            }
            let known = model.materials.iter().position(|it| *it == material);
            primitive.material = known.unwrap_or(model.materials.len());
            model.materials.extend(known.is_none().then_some(material));
            match mesh
                .primitives
                .iter_mut()
                .find(|it| it.material == primitive.material)
            {
                Some(alike) => alike.absorb(primitive),
                None => mesh.primitives.push(primitive),
            }
        }
    }
    if model
        .materials
        .iter()
        .all(|it| it.textures().next().is_none())
    {
        model.images.clear();
    }
}

/// Returns what is left of the material.
fn paint(primitive: &mut Primitive, material: Material, images: &[RgbaImage]) -> Material {
    let count = primitive.positions.len();
    let texels = |texture: Option<TextureUse>| match (texture, &primitive.uvs) {
        (Some(texture), Some(uvs)) => {
            around_vertices(primitive, uvs, |uv| sample(images, texture, uv))
        }
        _ => vec![Vec4::ONE; count],
    };
    let glow = texels(material.emission_texture).iter().sum::<Vec4>() / count.max(1) as f32;
    let emission = material.emission * glow.truncate();
    let brightest = material.color.truncate().max_element().max(1.0);
    let tint = material.color / Vec3::splat(brightest).extend(1.0);
    let mut colors = texels(material.texture);
    for (index, color) in colors.iter_mut().enumerate() {
        *color *= tint * primitive.colors.as_ref().map_or(Vec4::ONE, |it| it[index]);
    }
    (primitive.colors, primitive.uvs) = (Some(colors), None);
    let is_shiny = material.specular.max_element() > 0.15;
    Material {
        color: Vec3::splat(brightest).extend(1.0),
        emission: (emission * EMISSION_STEPS).round() / EMISSION_STEPS,
        specular: Vec3::splat(if is_shiny { 0.35 } else { 0.0 }),
        alpha: match material.alpha {
            Alpha::Mask(_) => Alpha::Mask(0.5),
            alpha => alpha,
        },
        double_sided: material.double_sided,
        unlit: material.unlit,
        ..Material::default()
    }
}

/// For each vertex, the mean of some points near it in each of its triangles. The vertex itself
/// may lie on a seam, where the texture is of another part.
fn around_vertices(
    primitive: &Primitive,
    uvs: &[Vec2],
    color_at: impl Fn(Vec2) -> Vec4,
) -> Vec<Vec4> {
    let mut sums = vec![(Vec4::ZERO, 0.0); uvs.len()];
    for triangle in &primitive.triangles {
        let corners = triangle.map(|vertex| uvs[vertex as usize]);
        for (own, &vertex) in triangle.iter().enumerate() {
            for [b, c] in [[0.1, 0.1], [0.35, 0.1], [0.1, 0.35]] {
                let uv = corners[own] * (1.0 - b - c)
                    + corners[(own + 1) % 3] * b
                    + corners[(own + 2) % 3] * c;
                let (sum, count) = &mut sums[vertex as usize];
                (*sum, *count) = (*sum + color_at(uv), *count + 1.0);
            }
        }
    }
    sums.into_iter()
        .map(|(sum, count)| sum / f32::max(count, 1.0))
        .collect()
}

fn sample(images: &[RgbaImage], texture: TextureUse, uv: Vec2) -> Vec4 {
    let image = &images[texture.image];
    let [x, y] = [(0, image.width()), (1, image.height())].map(|(axis, side)| {
        let place = match texture.wrap[axis] {
            Wrap::Repeat => uv[axis].rem_euclid(1.0),
            Wrap::Mirror => 1.0 - (uv[axis].rem_euclid(2.0) - 1.0).abs(),
            Wrap::Clamp => uv[axis],
        };
        ((place * side as f32) as u32).min(side - 1)
    });
    Vec4::from(image[(x, y)].0.map(f32::from)) / 255.0
}
