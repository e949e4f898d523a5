//! Meshes, textures and materials as they are stored, and the ways in and out.

use bytemuck::cast_slice;

use super::container::{Span, record};
use crate::geometry::{Bounds, Mesh};
use crate::image::{Color, Filter, Texels, Texture, Wrap};
use crate::light::{Blend, Material, Shading};
use crate::math::Fx;

// A value is stored as its place in one of these lists.
const WRAPS: [Wrap; 3] = [Wrap::Repeat, Wrap::Mirror, Wrap::Clamp];
const FILTERS: [Filter; 2] = [Filter::Nearest, Filter::Bilinear];
const SHADINGS: [Shading; 4] = [
    Shading::Unlit,
    Shading::Flat,
    Shading::Gouraud,
    Shading::Phong,
];

fn encode<T: PartialEq>(list: &[T], value: T) -> u8 {
    list.iter().take_while(|&item| *item != value).count() as u8
}

fn decode<T: Copy>(list: &[T], code: u8) -> Option<T> {
    list.get(usize::from(code)).copied()
}

const fn blends(cutoff: u8) -> [Blend; 4] {
    [
        Blend::Opaque,
        Blend::Mask { cutoff },
        Blend::Alpha,
        Blend::Add,
    ]
}

fn encode_blend(blend: Blend) -> [u8; 2] {
    let cutoff = match blend {
        Blend::Mask { cutoff } => cutoff,
        _ => 0,
    };
    [encode(&blends(cutoff), blend), cutoff]
}

fn decode_blend([code, cutoff]: [u8; 2]) -> Option<Blend> {
    decode(&blends(cutoff), code)
}

record! {
    /// A stored [`Mesh`].
    MeshRecord in b"MESH" {
        /// See [`Mesh::exponent`].
        exponent: i32,
        /// See [`Mesh::bounds`].
        bounds: Bounds,
        /// Clusters, positions, fine parts, normals, texture coordinates, colours and triangles.
        arrays: [Span; 7],
    }
}

impl MeshRecord {
    /// The record of a mesh whose arrays `store` puts into the data section.
    pub fn new(mesh: &Mesh<'_>, store: impl FnMut(&[u8]) -> Span) -> Self {
        let arrays = [
            cast_slice(mesh.clusters),
            cast_slice(mesh.positions),
            cast_slice(mesh.fine),
            cast_slice(mesh.normals),
            cast_slice(mesh.uvs),
            cast_slice(mesh.colors),
            cast_slice(mesh.triangles),
        ];
        Self {
            exponent: mesh.exponent.into(),
            bounds: mesh.bounds,
            arrays: arrays.map(store),
        }
    }

    pub(super) fn view<'a>(&self, data: &'a [u8]) -> Option<Mesh<'a>> {
        let [clusters, positions, fine, normals, uvs, colors, triangles] = self.arrays;
        Some(Mesh {
            exponent: self.exponent.try_into().ok()?,
            bounds: self.bounds,
            clusters: clusters.of(data)?,
            positions: positions.of(data)?,
            fine: fine.of(data)?,
            normals: normals.of(data)?,
            uvs: uvs.of(data)?,
            colors: colors.of(data)?,
            triangles: triangles.of(data)?,
        })
    }
}

record! {
    /// A stored [`Texture`].
    TextureRecord in b"TEXT" {
        /// Every mip level.
        texels: Span,
        /// 256 colours, or empty if the texels are colours themselves.
        palette: Span,
        /// The width and the height.
        sides: [u16; 2],
        /// Across and down: repeat, mirror or clamp, counted from 0.
        wrap: [u8; 2],
        /// Nearest or bilinear, counted from 0.
        filter: u16,
    }
}

impl TextureRecord {
    /// The record of a texture whose arrays `store` puts into the data section.
    pub fn new(texture: &Texture<'_>, store: impl FnMut(&[u8]) -> Span) -> Self {
        let arrays = match texture.texels() {
            Texels::Direct(colors) => [cast_slice(colors), &[]],
            Texels::Paletted { indices, palette } => [indices, cast_slice(palette)],
        };
        let [texels, palette] = arrays.map(store);
        Self {
            texels,
            palette,
            sides: texture.sides(),
            wrap: texture.wrap.map(|wrap| encode(&WRAPS, wrap)),
            filter: encode(&FILTERS, texture.filter).into(),
        }
    }

    pub(super) fn view<'a>(&self, data: &'a [u8]) -> Option<Texture<'a>> {
        let texels = match self.palette.of::<u32>(data)? {
            [] => Texels::Direct(self.texels.of(data)?),
            palette => Texels::Paletted {
                indices: self.texels.of(data)?,
                palette: palette.try_into().ok()?,
            },
        };
        let mut texture = Texture::new(self.sides[0], self.sides[1], texels).ok()?;
        texture.wrap = [decode(&WRAPS, self.wrap[0])?, decode(&WRAPS, self.wrap[1])?];
        texture.filter = decode(&FILTERS, self.filter.try_into().ok()?)?;
        Some(texture)
    }
}

record! {
    /// A stored [`Material`].
    MaterialRecord in b"MATL" {
        /// See [`Material::color`].
        color: Color,
        /// See [`Material::alpha`].
        alpha: Fx,
        /// See [`Material::specular`].
        specular: Color,
        /// See [`Material::emission`].
        emission: Color,
        /// The textures of the colour and of the emission, or [`NONE`](super::NONE).
        textures: [u32; 2],
        /// See [`Material::shininess`].
        shininess: u32,
        /// Opaque, mask, alpha or add, counted from 0; then a mask's cut-off.
        blend: [u8; 2],
        /// Unlit, flat, Gouraud or Phong, counted from 0.
        shading: u8,
        /// 1 if back faces are drawn.
        double_sided: u8,
    }
}

impl MaterialRecord {
    /// The record of a material whose textures are stored under these indices.
    pub fn new(material: &Material<'_>, textures: [u32; 2]) -> Self {
        Self {
            color: material.color,
            alpha: material.alpha,
            specular: material.specular,
            emission: material.emission,
            textures,
            shininess: material.shininess.into(),
            blend: encode_blend(material.blend),
            shading: encode(&SHADINGS, material.shading),
            double_sided: material.double_sided.into(),
        }
    }

    /// Whether what lies behind it shows through, so that it is drawn late.
    pub fn is_blended(&self) -> bool {
        matches!(decode_blend(self.blend), Some(Blend::Alpha | Blend::Add))
    }

    pub(super) fn view<'a>(&self, textures: [Option<Texture<'a>>; 2]) -> Option<Material<'a>> {
        Some(Material {
            color: self.color,
            alpha: self.alpha,
            texture: textures[0],
            specular: self.specular,
            shininess: self.shininess.try_into().ok()?,
            emission: self.emission,
            emission_texture: textures[1],
            shading: decode(&SHADINGS, self.shading)?,
            blend: decode_blend(self.blend)?,
            double_sided: self.double_sided != 0,
        })
    }
}
