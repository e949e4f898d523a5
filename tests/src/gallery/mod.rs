//! Scenes that between them use every feature of the rasteriser, and every kernel.

mod props;
mod textures;

use std::convert::identity;

use glam::{DAffine3, DMat3, DVec3, dvec3};
use halation_core::geometry::{Billboard, Line, Projection};
use halation_core::image::{Color, Filter, Ratio, Size, Wrap};
use halation_core::light::{Blend, Material, Shading};
use halation_core::math::{Angle, Fx, Vec3};
use halation_packer::shapes;

use self::props::{CLAY, daylight, evening, glossy, painted, shaded, still_life, textured, tiled};
pub use self::props::{inside_out, placed};
pub use self::textures::Waves;
use crate::scene::{Item, Scene, Viewpoint};

/// A scene and its name.
pub type Exhibit = (String, Scene<'static>);

const LIT: [Shading; 3] = [Shading::Flat, Shading::Gouraud, Shading::Phong];

/// Every scene, at one size.
pub fn all(size: Size) -> Vec<Exhibit> {
    [lighting, texturing, blending, transforms, cameras, sprites]
        .map(|room| room(size))
        .concat()
}

/// Each shading model under each kind of light.
pub fn lighting(size: Size) -> Vec<Exhibit> {
    let glowing = Material {
        emission: Color::lit("0.2", "0.5", "1.1"),
        ..glossy(CLAY)
    };
    let tight = Material {
        shininess: 400,
        ..glossy(CLAY)
    };
    let mut exhibits = Vec::new();
    for shading in LIT {
        let pieces = |material, finish| still_life(shaded(shading, material), finish);
        let scenes = [
            ("white light", daylight(size, pieces(CLAY, identity))),
            ("lamps", evening(size, pieces(CLAY, identity))),
            ("highlights", evening(size, pieces(glossy(CLAY), identity))),
            ("tight highlights", daylight(size, pieces(tight, identity))),
            (
                "vertex colours",
                evening(size, pieces(Material::default(), painted)),
            ),
            (
                "emission",
                Scene {
                    ratio: Ratio::default(),
                    ..evening(size, pieces(glowing, identity))
                },
            ),
        ];
        exhibits.extend(scenes.map(|(name, scene)| (format!("{shading:?}, {name}"), scene)));
    }
    let unlit = still_life(shaded(Shading::Unlit, CLAY), painted);
    exhibits.push(("unlit vertex colours".into(), evening(size, unlit)));
    exhibits
}

/// Each kind of texel, filter and wrap mode.
pub fn texturing(size: Size) -> Vec<Exhibit> {
    let mut exhibits = Vec::new();
    for (kind, waves) in [("direct", Waves::PLAIN), ("paletted", Waves::PALETTED)] {
        let smooth = Waves {
            filter: Filter::Bilinear,
            ..waves
        };
        let mips = still_life(
            textured(Waves {
                has_mips: true,
                ..waves
            }),
            |shape| tiled(shape, 4.0),
        );
        let scenes = [
            (
                "white light",
                daylight(size, still_life(textured(waves), identity)),
            ),
            ("lamps", evening(size, still_life(textured(waves), painted))),
            (
                "bilinear",
                evening(size, still_life(glossy(textured(smooth)), identity)),
            ),
            ("mips", daylight(size, mips)),
        ];
        exhibits.extend(scenes.map(|(name, scene)| (format!("{kind}, {name}"), scene)));
    }
    for filter in [Filter::Nearest, Filter::Bilinear] {
        for wrap in [
            [Wrap::Mirror, Wrap::Clamp],
            [Wrap::Clamp, Wrap::Repeat],
            [Wrap::Repeat, Wrap::Mirror],
        ] {
            let material = shaded(
                Shading::Unlit,
                textured(Waves {
                    filter,
                    wrap,
                    ..Waves::PLAIN
                }),
            );
            let slant = placed(1.8, dvec3(1.1, 0.3, 0.2), DVec3::ZERO);
            let sheet = Item::Mesh(tiled(shapes::plane(1), 3.5), material, slant);
            exhibits.push((format!("{filter:?}, {wrap:?}"), daylight(size, vec![sheet])));
        }
    }
    for shading in LIT {
        let material = Material {
            color: CLAY.color,
            emission: Color::lit("1.2", "0.3", "0.6"),
            emission_texture: Some(
                Waves {
                    wrap: [Wrap::Mirror; 2],
                    ..Waves::PALETTED
                }
                .texture(),
            ),
            ..shaded(shading, glossy(textured(Waves::SMOOTH)))
        };
        let scene = Scene {
            ratio: Ratio::default(),
            ..evening(size, still_life(material, painted))
        };
        exhibits.push((format!("{shading:?}, emission texture"), scene));
    }
    exhibits
}

/// Each blend mode, in front of and behind solid things.
pub fn blending(size: Size) -> Vec<Exhibit> {
    let mut exhibits = Vec::new();
    for blend in [Blend::Mask { cutoff: 70 }, Blend::Alpha, Blend::Add] {
        let cases = [
            ("vertex alpha", CLAY),
            ("texture alpha", textured(Waves::SMOOTH)),
            (
                "Phong",
                shaded(Shading::Phong, glossy(textured(Waves::PALETTED))),
            ),
        ];
        for (name, material) in cases {
            let mut items = still_life(CLAY, identity);
            let veil = Material {
                blend,
                alpha: Fx::lit("0.75"),
                ..material
            };
            let around = placed(1.5, dvec3(0.2, 0.5, 0.0), dvec3(0.0, 0.0, 0.3));
            items.push(Item::Mesh(painted(shapes::sphere(24, 12)), veil, around));
            exhibits.push((format!("{blend:?}, {name}"), evening(size, items)));
        }
    }
    exhibits
}

/// Mirrored, sheared and double-sided meshes.
pub fn transforms(size: Size) -> Vec<Exhibit> {
    let mirror = DMat3::from_diagonal(dvec3(-1.0, 1.0, 1.0));
    let shear = DMat3::from_cols(
        dvec3(1.1, 0.2, 0.0),
        dvec3(0.6, 0.7, 0.1),
        dvec3(-0.3, 0.2, 0.5),
    );
    let mut exhibits = Vec::new();
    for shading in LIT {
        let material = shaded(shading, glossy(CLAY));
        let both_sides = Material {
            double_sided: true,
            ..material
        };
        let cases = [
            ("mirrored", mirror, still_life(material, identity)),
            ("sheared", shear, still_life(material, identity)),
            (
                "back faces",
                DMat3::IDENTITY,
                still_life(both_sides, inside_out),
            ),
            (
                "mirrored and sheared back faces",
                mirror * shear,
                still_life(both_sides, inside_out),
            ),
        ];
        for (name, matrix, mut items) in cases {
            for item in &mut items {
                if let Item::Mesh(_, _, transform) = item {
                    *transform = DAffine3::from_mat3(matrix) * *transform;
                }
            }
            exhibits.push((format!("{shading:?}, {name}"), evening(size, items)));
        }
    }
    exhibits
}

/// The other lenses, and scenes that need clipping.
pub fn cameras(size: Size) -> Vec<Exhibit> {
    let mut exhibits = Vec::new();
    let height = Fx::lit("4");
    for shading in [Shading::Gouraud, Shading::Phong] {
        let material = shaded(shading, glossy(textured(Waves::SMOOTH)));
        let base = evening(size, still_life(material, identity));
        let usual = base.viewpoint;
        let window = Viewpoint {
            projection: Projection::OffAxis {
                eye: Vec3::lit("1.5", "-0.75", "4"),
                height,
            },
            ..Viewpoint::new(dvec3(0.1, 0.1, 0.5), DVec3::ZERO)
        };
        let viewpoints = [
            (
                "orthographic",
                Viewpoint {
                    projection: Projection::Orthographic { height },
                    far: 20.0,
                    ..usual
                },
            ),
            ("off-axis", window),
            (
                "cut by near and far",
                Viewpoint {
                    near: 4.2,
                    far: 5.5,
                    ..usual
                },
            ),
        ];
        for (name, viewpoint) in viewpoints {
            exhibits.push((
                format!("{shading:?}, {name}"),
                Scene {
                    viewpoint,
                    ..base.clone()
                },
            ));
        }
        let walls = inside_out(tiled(shapes::cube(), 2.0));
        let mut room = base;
        room.items.push(Item::Mesh(
            walls,
            material,
            placed(3.5, DVec3::ZERO, DVec3::Y),
        ));
        room.viewpoint = Viewpoint {
            projection: Projection::Perspective {
                fov: Angle::from_degrees(85),
            },
            ..Viewpoint::new(dvec3(2.9, -1.2, 3.1), dvec3(0.0, 0.2, -1.0))
        };
        exhibits.push((format!("{shading:?}, inside a room"), room));
    }
    let corridor = DAffine3::from_scale(dvec3(1.5, 1.5, 8.0));
    for (name, material) in [("plain", CLAY), ("textured", textured(Waves::SMOOTH))] {
        let walls = Item::Mesh(
            inside_out(painted(shapes::cube())),
            shaded(Shading::Unlit, material),
            corridor,
        );
        exhibits.push((
            format!("vertex colours down a {name} corridor"),
            daylight(size, vec![walls]),
        ));
    }
    for (segments, filter) in [
        (1, Filter::Bilinear),
        (1, Filter::Nearest),
        (40, Filter::Bilinear),
    ] {
        let material = textured(Waves {
            has_mips: true,
            filter,
            ..Waves::PLAIN
        });
        let kilometre = placed(100.0, dvec3(0.0, 0.6, 0.0), DVec3::ZERO);
        let mut ground = tiled(shapes::plane(segments), 250.0);
        ground.transform(DAffine3::from_scale(DVec3::splat(5.0)));
        let scene = Scene {
            viewpoint: Viewpoint::new(dvec3(31.0, 2.0, 17.0), dvec3(27.0, 0.5, 9.0)),
            ..daylight(size, vec![Item::Mesh(ground, material, kilometre)])
        };
        exhibits.push((
            format!("ground to the horizon, {segments} squared quads, {filter:?}"),
            scene,
        ));
    }
    exhibits
}

/// Lines and billboards among solid things.
pub fn sprites(size: Size) -> Vec<Exhibit> {
    let blends = [
        Blend::Opaque,
        Blend::Alpha,
        Blend::Add,
        Blend::Mask { cutoff: 100 },
    ];
    let (mut lines, mut billboards) = (still_life(CLAY, identity), still_life(CLAY, identity));
    // The last two leave the frame, one of them past the camera.
    let ends = [
        [-2, 1, 1],
        [2, 2, -2],
        [0, -2, 2],
        [-2, -1, -1],
        [-30, 4, -9],
        [2, 0, 9],
    ];
    for (index, [x, y, z]) in ends.into_iter().enumerate() {
        lines.push(Item::Line(Line {
            ends: [Vec3::lit("0.13", "0.41", "1.2"), Vec3::from_ints(x, y, z)],
            width: Fx::lit("1.25") * index as i32 + Fx::ONE,
            color: Color::lit("0.3", "0.7", "0.6"),
            alpha: Fx::lit("0.6"),
            blend: blends[index % 3],
        }));
    }
    for (blend, index) in blends.into_iter().zip(0..) {
        let billboard = Billboard {
            center: Vec3::lit("-1.7", "-0.6", "0.2")
                + Vec3::lit("1.3", "0.4", "0.5") * Fx::from_num(index),
            size: [Fx::lit("1.9"), Fx::lit("1.2")],
            roll: Angle::from_degrees(25 * index),
        };
        billboards.push(Item::Billboard(
            billboard,
            Material {
                blend,
                ..textured(Waves::SMOOTH)
            },
        ));
    }
    let curtain = Billboard {
        center: -Vec3::Z,
        size: [Fx::lit("40"); 2],
        roll: Angle::from_degrees(-10),
    };
    billboards.insert(0, Item::Billboard(curtain, textured(Waves::SMOOTH)));
    vec![
        ("lines".into(), daylight(size, lines)),
        ("billboards".into(), daylight(size, billboards)),
    ]
}
