//! Generated meshes and images.
//!
//! Every shape is centred on the origin, faces outward, and has normals and texture coordinates.
//! Scale one with [`Primitive::transform`]. A segment count too small for its shape is raised.

pub(crate) mod cutout;
pub(crate) mod edit;
pub(crate) mod land;
pub(crate) mod lofts;
pub(crate) mod noise;
pub(crate) mod patterns;
pub(crate) mod plants;
#[cfg(test)]
mod tests;

use std::f64::consts::{PI, TAU};

use glam::{DAffine3, DMat3, DVec2, DVec3, Vec2};

use crate::model::{Primitive, RgbaImage};

/// A cube from -1 to 1. Each face shows the whole texture, upright on the four sides.
pub fn cube() -> Primitive {
    use DVec3 as V;
    let faces = [
        (V::X, V::NEG_Y),
        (V::NEG_X, V::NEG_Y),
        (V::Y, V::Z),
        (V::NEG_Y, V::NEG_Z),
        (V::Z, V::NEG_Y),
        (V::NEG_Z, V::NEG_Y),
    ];
    join(faces.map(|(normal, down)| {
        let mut face = plane(1);
        let axes = DMat3::from_cols(normal.cross(down), normal, down);
        face.transform(DAffine3::from_mat3_translation(axes, normal));
        face
    }))
}

/// A square from -1 to 1 in X and Z that faces +Y, with `segments` quads along a side.
pub fn plane(segments: u32) -> Primitive {
    let segments = segments.max(1);
    surface(segments, segments, |u, v| {
        (DVec3::new(2.0 * u - 1.0, 0.0, 2.0 * v - 1.0), DVec3::Y)
    })
}

/// A disc of radius 1 that faces +Y, textured as the [`plane`] around it is.
pub fn disc(segments: u32, rings: u32) -> Primitive {
    let mut disc = surface(segments.max(3), rings.max(1), |u, v| {
        (outward(u) * v, DVec3::Y)
    });
    let planar = |position: &DVec3| (DVec2::new(position.x, position.z) * 0.5 + 0.5).as_vec2();
    disc.uvs = Some(disc.positions.iter().map(planar).collect());
    disc
}

/// A sphere of radius 1, with `segments` quads around the Y axis and `rings` from pole to pole.
pub fn sphere(segments: u32, rings: u32) -> Primitive {
    surface(segments.max(3), rings.max(2), |u, v| {
        let latitude = circle(v / 2.0);
        let normal = outward(u) * latitude.y + DVec3::Y * latitude.x;
        (normal, normal)
    })
}

/// A closed cylinder of radius 1, from -1 to 1 in Y.
pub fn cylinder(segments: u32) -> Primitive {
    let side = surface(segments.max(3), 1, |u, v| {
        (outward(u) + DVec3::Y * (1.0 - 2.0 * v), outward(u))
    });
    join([side, cap(segments, 1.0), cap(segments, -1.0)])
}

/// A closed cone with a base of radius 1 at Y = -1 and its tip at Y = 1.
pub fn cone(segments: u32) -> Primitive {
    let side = surface(segments.max(3), 1, |u, v| {
        let position = outward(u) * v + DVec3::Y * (1.0 - 2.0 * v);
        (position, (outward(u) * 2.0 + DVec3::Y).normalize())
    });
    join([side, cap(segments, -1.0)])
}

/// A ring of radius 1 around the Z axis, with `segments` quads along it and `sides` around its
/// tube of radius `tube`. The texture repeats four times along and twice around.
pub fn torus(tube: f64, segments: u32, sides: u32) -> Primitive {
    let mut torus = surface(segments.max(3), sides.max(3), |u, v| {
        let (along, around) = (circle(u), circle(v));
        let normal = (along * around.x).extend(around.y);
        (along.extend(0.0) + normal * tube, normal)
    });
    // Here v runs upward, not down as in an image, so the grid's faces point inward.
    torus
        .triangles
        .iter_mut()
        .for_each(|triangle| triangle.swap(1, 2));
    torus
        .uvs
        .iter_mut()
        .flatten()
        .for_each(|uv| *uv *= Vec2::new(4.0, 2.0));
    torus
}

/// A `size` by `size` chequerboard with squares of `square` texels; `colors[0]` is at top left.
pub fn checker(size: u32, square: u32, colors: [[u8; 4]; 2]) -> RgbaImage {
    let square = square.max(1);
    RgbaImage::from_fn(size, size, |x, y| {
        colors[((x / square + y / square) % 2) as usize].into()
    })
}

/// Cosine and sine of a fraction of a turn, exact at half turns so that seams and poles close.
pub(crate) fn circle(turns: f64) -> DVec2 {
    let angle = turns.fract() * TAU;
    if angle == PI {
        DVec2::NEG_X
    } else {
        DVec2::from_angle(angle)
    }
}

/// The horizontal direction that starts at -Z and passes +Z from left to right.
fn outward(turns: f64) -> DVec3 {
    let circle = circle(turns);
    DVec3::new(-circle.y, 0.0, -circle.x)
}

/// A disc at height `side`, 1 or -1, that faces away from the origin.
fn cap(segments: u32, side: f64) -> Primitive {
    let mut cap = disc(segments, 1);
    cap.transform(
        DAffine3::from_scale(DVec3::new(1.0, side, 1.0)) * DAffine3::from_translation(DVec3::Y),
    );
    cap
}

/// A grid over the unit square, mapped to positions and normals. From the front, u runs right and
/// v down. Triangles that collapse at a pole are left out.
fn surface(columns: u32, rows: u32, point: impl Fn(f64, f64) -> (DVec3, DVec3)) -> Primitive {
    let mut grid = Primitive::default();
    let mut uvs = Vec::new();
    for row in 0..=rows {
        for column in 0..=columns {
            let uv =
                DVec2::new(column.into(), row.into()) / DVec2::new(columns.into(), rows.into());
            let (position, normal) = point(uv.x, uv.y);
            grid.positions.push(position);
            grid.normals.push(normal.as_vec3());
            uvs.push(uv.as_vec2());
        }
    }
    let has_area = |triangle: &[u32; 3]| {
        let [a, b, c] = triangle.map(|index| grid.positions[index as usize]);
        a != b && b != c && c != a
    };
    let triangles = (0..rows)
        .flat_map(|row| (0..columns).map(move |column| row * (columns + 1) + column))
        .flat_map(|top| {
            let bottom = top + columns + 1;
            [[top, bottom, bottom + 1], [top, bottom + 1, top + 1]]
        })
        .filter(has_area)
        .collect();
    Primitive {
        uvs: Some(uvs),
        triangles,
        ..grid
    }
}

/// A grid of points, as for [`surface`], whose normals [`edit::crease`] has yet to work out.
fn sheet(columns: usize, rows: usize, point: impl Fn(usize, usize) -> (DVec3, DVec2)) -> Primitive {
    let at = |u: f64, v: f64| {
        point(
            (u * columns as f64).round() as usize,
            (v * rows as f64).round() as usize,
        )
    };
    let mut sheet = surface(columns as u32, rows as u32, |u, v| (at(u, v).0, DVec3::Y));
    for uv in sheet.uvs.iter_mut().flatten() {
        *uv = at(uv.x.into(), uv.y.into()).1.as_vec2();
    }
    sheet
}

/// One primitive of them all. Either all of them have an attribute, or none has.
pub(crate) fn join(parts: impl IntoIterator<Item = Primitive>) -> Primitive {
    let mut whole = Primitive::default();
    for part in parts {
        let first = whole.positions.len() as u32;
        whole.triangles.extend(
            part.triangles
                .iter()
                .map(|triangle| triangle.map(|i| i + first)),
        );
        whole.positions.extend(part.positions);
        whole.normals.extend(part.normals);
        if let Some(uvs) = part.uvs {
            whole.uvs.get_or_insert_default().extend(uvs);
        }
        if let Some(colors) = part.colors {
            whole.colors.get_or_insert_default().extend(colors);
        }
    }
    whole
}
