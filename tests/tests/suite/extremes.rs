//! Nothing that the painter is given can make it panic, or make SIMD change a pixel.
//!
//! Wholly random input is almost always out of sight, so each part is by turns tame or wild.

use bytemuck::Pod;
use glam::DVec3;
use halation_core::geometry::{
    Billboard, Bounds, Camera, Cluster, Cone, Line, Mesh, Precision, Projection,
};
use halation_core::image::{Color, Filter, Ratio, Size, Texels, Texture, Wrap};
use halation_core::light::{Blend, Light, Lights, Material, Shading};
use halation_core::math::{Affine, Angle, Direction, Fx, Vec3};
use halation_packer::bake;
use halation_tests::engine::{Buffers, Call, Drawing, Method};
use halation_tests::gallery::placed;
use halation_tests::scene::size;
use proptest::array::uniform2;
use proptest::collection::vec;
use proptest::option;
use proptest::prelude::*;
use proptest::sample::select;

use crate::inputs::{frame_size, lens, magnitude, precision, seeded, wild, within, word};
use crate::invariance::assert_invariant;

fn mostly<T: std::fmt::Debug + 'static>(
    tame: impl Strategy<Value = T> + 'static,
    wild: impl Strategy<Value = T> + 'static,
) -> BoxedStrategy<T> {
    prop_oneof![4 => tame, 1 => wild].boxed()
}

fn number(least: f64, most: f64) -> BoxedStrategy<Fx> {
    mostly(
        magnitude(least, most).prop_map(Fx::from_num),
        word().prop_map(Fx::from_bits),
    )
}

fn point() -> BoxedStrategy<Vec3> {
    mostly(
        within(3.0).prop_map(|point| bake::point(point).unwrap()),
        wild(),
    )
}

fn color() -> BoxedStrategy<Color> {
    let grey = number(0.1, 2.0).prop_map(Color::grey);
    prop_oneof![
        Just(Color::BLACK),
        grey,
        prop::array::uniform3(number(0.1, 2.0)).prop_map(Color::from)
    ]
    .boxed()
}

fn blend() -> impl Strategy<Value = Blend> {
    let mask = any::<u8>().prop_map(|cutoff| Blend::Mask { cutoff });
    prop_oneof![3 => Just(Blend::Opaque), 1 => mask, 1 => Just(Blend::Alpha), 1 => Just(Blend::Add)]
}

fn transform() -> BoxedStrategy<Affine> {
    let tame = (magnitude(0.3, 5.0), within(4.0), within(1.0));
    mostly(
        tame.prop_map(|(scale, turn, offset)| bake::affine(placed(scale, turn, offset)).unwrap()),
        wild(),
    )
}

fn camera() -> impl Strategy<Value = Camera> {
    let wild_lens = prop_oneof![
        wild::<Angle>().prop_map(|fov| Projection::Perspective { fov }),
        word().prop_map(|bits| Projection::Orthographic {
            height: Fx::from_bits(bits)
        }),
        (wild(), number(0.1, 9.0)).prop_map(|(eye, height)| Projection::OffAxis { eye, height }),
    ];
    let view = mostly(
        point().prop_map(|eye| Affine::look_at(eye, Vec3::ZERO, Direction::Y)),
        wild(),
    );
    (
        view,
        mostly(lens(3.0), wild_lens),
        number(0.001, 1.0),
        number(3.0, 30_000.0),
    )
        .prop_map(|(view, projection, near, far)| Camera {
            view,
            projection,
            near,
            far,
        })
}

fn light() -> impl Strategy<Value = Light> {
    prop_oneof![
        (wild(), color()).prop_map(|(toward, color)| Light::Directional { toward, color }),
        (point(), color(), number(1.0, 20.0)).prop_map(|(position, color, range)| Light::Point {
            position,
            color,
            range
        }),
        (point(), point(), color(), number(1.0, 20.0), any::<bool>()).prop_map(
            |(first, last, color, reach, dipole)| Light::Line {
                ends: [first, last],
                color,
                reach,
                dipole
            }
        ),
    ]
}

/// Any valid texture, cut from one store of noise.
fn texture() -> impl Strategy<Value = Texture<'static>> {
    static NOISE: std::sync::LazyLock<Vec<u32>> = std::sync::LazyLock::new(|| {
        (0..1 << 17)
            .map(|i: u32| i.wrapping_mul(i).wrapping_mul(0x9e37_79b9))
            .collect()
    });
    let wrap = select(&[
        Wrap::Repeat,
        Wrap::Repeat,
        Wrap::Repeat,
        Wrap::Mirror,
        Wrap::Clamp,
    ]);
    let filter = select(&[Filter::Nearest, Filter::Bilinear]);
    (
        [0..=13_u32, 0..=13],
        1..=14_u32,
        any::<bool>(),
        uniform2(wrap),
        filter,
    )
        .prop_map(|([across, down], levels, is_paletted, wrap, filter)| {
            let bits = [across, down.min(16 - across)];
            let area = |level| 1 << (bits[0].saturating_sub(level) + bits[1].saturating_sub(level));
            let length: usize = (0..levels.min(bits[0].max(bits[1]) + 1)).map(area).sum();
            let texels = if is_paletted {
                let (indices, palette) = (
                    &bytemuck::cast_slice(&NOISE)[..length],
                    NOISE.last_chunk().unwrap(),
                );
                Texels::Paletted { indices, palette }
            } else {
                Texels::Direct(&NOISE[..length])
            };
            let mut texture = Texture::new(1 << bits[0], 1 << bits[1], texels).unwrap();
            (texture.wrap, texture.filter) = (wrap, filter);
            texture
        })
}

prop_compose! {
    fn material()(
        (color, specular, emission) in (color(), color(), color()),
        is_matt in any::<bool>(),
        alpha in number(0.1, 1.0),
        (texture, emission_texture) in (option::of(texture()), option::weighted(0.2, texture())),
        shininess in mostly(0..64_u16, any::<u16>()),
        shading in select(&[Shading::Unlit, Shading::Flat, Shading::Gouraud, Shading::Phong]),
        blend in blend(),
        double_sided in any::<bool>(),
    ) -> Material<'static> {
        let [specular, emission] = if is_matt { [Color::BLACK; 2] } else { [specular, emission] };
        Material { color, alpha, texture, specular, shininess, emission, emission_texture, shading, blend, double_sided }
    }
}

/// The arrays of a mesh, which need not agree with each other.
#[derive(Clone, Debug)]
struct Arrays {
    exponent: i8,
    bounds: Bounds,
    clusters: Vec<Cluster>,
    positions: Vec<[i16; 3]>,
    fine: Vec<[i16; 3]>,
    normals: Vec<[i16; 3]>,
    uvs: Vec<[i32; 2]>,
    colors: Vec<[u8; 4]>,
    triangles: Vec<[u8; 3]>,
}

const VERTICES: u8 = 8;
const TRIANGLES: u8 = 6;

fn attribute<T: Pod + std::fmt::Debug>(
    item: impl Strategy<Value = T> + 'static,
) -> BoxedStrategy<Vec<T>> {
    mostly(
        vec(item, usize::from(VERTICES)),
        vec(wild(), 0..=usize::from(VERTICES)),
    )
}

fn shorts() -> impl Strategy<Value = [i16; 3]> {
    prop::array::uniform3(mostly(any::<i16>(), select(&[i16::MIN, -1, 0, i16::MAX])))
}

fn cluster() -> BoxedStrategy<Cluster> {
    let whole = Cluster::whole(VERTICES, TRIANGLES);
    let culled = (wild::<Bounds>(), wild::<Cone>()).prop_map(move |(bounds, cone)| Cluster {
        bounds,
        cone,
        ..whole
    });
    prop_oneof![3 => Just(whole), 1 => culled, 1 => wild()].boxed()
}

prop_compose! {
    fn arrays()(
        exponent in mostly(-1..4_i8, prop_oneof![-31..17_i8, any::<i8>()]),
        bounds in mostly(Just(Bounds::EVERYTHING), wild()),
        clusters in vec(cluster(), 1..4),
        (positions, fine, normals) in (attribute(shorts()), attribute(shorts()), attribute(shorts())),
        uvs in attribute(uniform2(word())),
        colors in prop_oneof![Just(Vec::new()), attribute(any::<[u8; 4]>())],
        triangles in vec(mostly(prop::array::uniform3(0..VERTICES), any::<[u8; 3]>()), usize::from(TRIANGLES)),
    ) -> Arrays {
        Arrays { exponent, bounds, clusters, positions, fine, normals, uvs, colors, triangles }
    }
}

impl Arrays {
    fn mesh(&self) -> Mesh<'_> {
        let Self {
            exponent,
            bounds,
            clusters,
            positions,
            fine,
            normals,
            uvs,
            colors,
            triangles,
        } = self;
        Mesh {
            exponent: *exponent,
            bounds: *bounds,
            clusters,
            positions,
            fine,
            normals,
            uvs,
            colors,
            triangles,
        }
    }
}

fn line() -> impl Strategy<Value = Line> {
    (
        uniform2(point()),
        number(0.5, 9.0),
        color(),
        number(0.1, 1.0),
        blend(),
    )
        .prop_map(|(ends, width, color, alpha, blend)| Line {
            ends,
            width,
            color,
            alpha,
            blend,
        })
}

fn billboard() -> impl Strategy<Value = Billboard> {
    (point(), uniform2(number(0.01, 9.0)), wild()).prop_map(|(center, size, roll)| Billboard {
        center,
        size,
        roll,
    })
}

fn any_size() -> impl Strategy<Value = Size> {
    let longest = select(vec![
        size(Size::MAX_SIDE, 1),
        size(1, Size::MAX_SIDE),
        size(2048, 2),
        size(4097, 3),
    ]);
    prop_oneof![15 => frame_size(47, 35), 1 => longest]
}

proptest! {
    #![proptest_config(seeded(4000))]

    #[test]
    fn anything_can_be_drawn(
        (size, ratio, camera) in (any_size(), number(0.5, 4.0), camera()),
        (background, sky, ground, sources) in (color(), color(), color(), mostly(vec(light(), 0..3), vec(light(), 7..11))),
        (arrays, material, transform) in (arrays(), material(), transform()),
        (line, billboard) in (line(), billboard()),
        (precision, buffers) in (precision(), select(&Buffers::ALL)),
    ) {
        let mesh = arrays.mesh();
        let mut drawing = Drawing {
            size,
            ratio: Ratio::new(ratio),
            background,
            camera,
            lights: Lights { harmonics: None, sky, ground, sources: &sources },
            calls: vec![Call::Mesh(mesh, material, transform), Call::Line(line), Call::Billboard(billboard, material)],
        };
        let view = drawing.view(precision);
        assert_eq!(view.project_vertices(&mesh, &transform).count(), mesh.positions.len());
        assert!(view.rows(&mesh, &transform).end <= size.height());
        std::hint::black_box((view.project(billboard.center), view.distance(billboard.center)));
        // Bounds that lie about their vertices cull differently in each band.
        let is_truthful = mesh.clusters.iter().map(|cluster| cluster.bounds).chain([mesh.bounds]).all(|bounds| bounds == Bounds::EVERYTHING);
        let method = Method::new(precision, buffers);
        assert_invariant("noise", &drawing, method, &[None]);
        drawing.calls.drain(..usize::from(!is_truthful));
        assert_invariant("noise", &drawing, method, &[Some(size.height().div_ceil(3))]);
    }
}

#[test]
fn what_is_left_out_is_counted() {
    let stray = Cluster {
        first_vertex: u32::MAX,
        ..Cluster::whole(3, 1)
    };
    let mesh = Mesh {
        clusters: &[stray, Cluster::whole(65, 0)],
        positions: &[[0; 3]; 65],
        ..Mesh::EMPTY
    };
    let sun = Light::Directional {
        toward: Direction::Y,
        color: Color::WHITE,
    };
    let drawing = Drawing {
        size: size(8, 8),
        ratio: Ratio::ONE,
        background: Color::BLACK,
        camera: Camera {
            view: Affine::translation(bake::point(DVec3::Z * -3.0).unwrap()),
            projection: Projection::Perspective {
                fov: Angle::from_degrees(45),
            },
            near: Fx::ONE,
            far: Fx::MAX,
        },
        lights: Lights {
            harmonics: None,
            sources: &[sun; Lights::MAX_SOURCES + 3],
            ..Lights::default()
        },
        calls: vec![Call::Mesh(mesh, Material::default(), Affine::IDENTITY)],
    };
    let frame = drawing.draw(Method::new(Precision::Fine, Buffers::Xrgb8888Depth32));
    assert_eq!(frame.statistics.shortfalls, 2 + 3);
}
