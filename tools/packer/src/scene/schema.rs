//! The tables and keys of a scene file. docs/scene-files.md says what each means.

use std::collections::BTreeMap;

use serde::Deserialize;
use toml::Spanned;

use super::keyed::Keyed;
use super::values::{
    Amount, Axis, Both, Coordinate, Count, Fraction, Length, Number, Pair, Positive, REACH, Rgb,
    Rotation, Screen, Seconds, Seed, Size, Strength, Vector,
};
use super::{characters, lens, lightning, sand, shadows, sky};
use crate::shapes::patterns::Pattern;

/// A name or a path, with its place in the file.
pub type Name = Spanned<String>;

/// Declares tables whose keys are all optional, and which refuse any other key.
macro_rules! tables {
    ($($name:ident { $($key:ident: $type:ty,)+ })+) => {$(
        #[derive(Default, serde::Deserialize)]
        #[serde(deny_unknown_fields, expecting = "a table")]
        pub struct $name {
            $(pub $key: Option<$type>,)+
        }
    )+};
}

/// Declares keys that take one of a few words.
macro_rules! words {
    ($($name:ident { $($word:ident),+ })+) => {$(
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Deserialize)]
        #[serde(rename_all = "kebab-case")]
        pub enum $name {
            $($word,)+
        }
    )+};
}

pub(super) use {tables, words};

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct File {
    pub version: u32,
    pub camera: Option<Spanned<Camera>>,
    pub background: Option<Background>,
    pub floor: Option<Floor>,
    pub quality: Quality,
    pub exposure: lens::Exposure,
    pub bloom: lens::Bloom,
    pub star: Option<Spanned<lens::Star>>,
    pub dof: Option<Spanned<lens::Dof>>,
    pub filter: lens::Filters,
    pub sky: Option<Spanned<sky::Sky>>,
    pub environment: Option<Spanned<sky::Environment>>,
    pub shadows: Option<Spanned<shadows::Shadows>>,
    pub lightning: Option<Spanned<lightning::Lightning>>,
    pub whiteboard: Option<Spanned<super::whiteboard::Whiteboard>>,
    pub sand: Option<Spanned<sand::Sand>>,
    pub character: Vec<Spanned<characters::Character>>,
    pub figure: characters::Figure,
    pub raster_scroll: Option<RasterScroll>,
    pub ambient: Option<Ambient>,
    pub bake: Option<Spanned<Bake>>,
    /// Those that are worked out in each frame, once [`Self::baked_light`] has taken the others.
    pub light: Vec<Spanned<Light>>,
    #[serde(skip)]
    pub baked_light: Vec<Spanned<Light>>,
    pub material: BTreeMap<String, Spanned<Material>>,
    pub object: Vec<Spanned<Object>>,
    pub line: Vec<Spanned<Line>>,
    pub billboard: Vec<Spanned<Billboard>>,
    pub label: Vec<Spanned<Label>>,
}

impl File {
    /// Whether light is worked into vertex colours.
    pub fn bakes(&self) -> bool {
        self.bake.is_some() || !self.baked_light.is_empty()
    }
}

tables! {
    Camera {
        position: Keyed<Vector>,
        target: Keyed<Vector>,
        projection: Projection,
        fov: Keyed<Number<1, 170>>,
        focal_length: Keyed<Number<6, 1200>>,
        aspect: Number<1, 8, 4>,
        near: Positive<REACH>,
        turn: Number<-3600, 3600>,
        sway: Pair<Number<0, REACH>>,
    }
    Background {
        top: Rgb,
        middle: Rgb,
        bottom: Rgb,
        glow: Rgb,
        glow_height: Number<-1, 1>,
        glow_size: Pair<Positive<16>>,
    }
    Floor {
        color: Rgb,
    }
    Quality {
        scale: Count<1, 2>,
        off: Vec<Name>,
    }
    RasterScroll {
        start: Screen,
        full: Screen,
        amplitude: Number<0, 448>,
        wavelength: Number<1, 4480>,
        period: Seconds,
    }
    Ambient {
        sky: Rgb,
        ground: Rgb,
    }
    Bake {
        occlusion: Fraction,
        reach: Length,
        rays: Count<1, 256>,
        shadow: Fraction,
        sky: Rgb,
        ground: Rgb,
    }
    Light {
        toward: Axis,
        with_camera: bool,
        position: Vector,
        range: Positive<REACH>,
        color: Rgb,
        strength: Keyed<Strength>,
        parent: Name,
        baked: bool,
        shadow: Fraction,
    }
    Material {
        color: Rgb,
        alpha: Fraction,
        texture: Name,
        pattern: Pattern,
        colors: Spanned<Vec<Rgb>>,
        resolution: Spanned<Count<8, 1024>>,
        seed: Seed,
        tile: Size<2>,
        repeat: Pair<Positive<1000>>,
        filter: Filter,
        flatten: bool,
        gradient: Spanned<Vec<Both<Coordinate, Rgb>>>,
        mottle: Mottle,
        top: Rgb,
        translucency: Number<0, 4>,
        specular: Rgb,
        shininess: Number<1, 1024>,
        emission: Rgb,
        strength: Strength,
        shading: Shading,
        blend: Blend,
        double_sided: bool,
    }
    Mottle {
        color: Rgb,
        size: Length,
    }
    Object {
        name: Name,
        parent: Name,
        model: Name,
        fit: Positive<REACH>,
        shape: Shape,
        size: Size<3>,
        segments: Count<1, 256>,
        tube: Positive<1>,
        profile: Vec<Pair<Coordinate>>,
        outline: Vec<Pair<Coordinate>>,
        depth: Length,
        path: Vec<Vector>,
        radius: Length,
        taper: Vec<Number<0, 64>>,
        curve: Count<1, 32>,
        ridge: Fraction,
        hills: Length,
        clearing: Size<2>,
        count: Count<1, 1024>,
        bare: Number<0, 1>,
        seed: Seed,
        smooth: Number<0, 180>,
        detail: Length,
        rough: Length,
        copy: Name,
        hidden: bool,
        merge: bool,
        tint: Rgb,
        material: Name,
        leaves: Name,
        position: Vector,
        rotation: Rotation,
        scale: Spanned<Amount>,
        on: Name,
        at: Vec<Vector>,
        row: Spanned<Row>,
        ring: Spanned<Ring>,
        scatter: Spanned<Scatter>,
        transform: Vec<Spanned<Step>>,
    }
    Row {
        count: Count<1, 4096>,
        step: Vector,
    }
    Ring {
        count: Count<1, 4096>,
        radius: Number<0, REACH>,
    }
    Scatter {
        count: Count<0, 4096>,
        area: Size<2>,
        height: Number<0, REACH>,
        clear: Size<2>,
        avoid: Vec<Vector>,
        spacing: Number<0, REACH>,
        scale: Pair<Positive<100>>,
        lean: Number<0, 180>,
        tint: Rgb,
        seed: Seed,
    }
    Step {
        rotate: Keyed<Number<-3600, 3600>>,
        axis: Axis,
        spin: Number<-3600, 3600>,
        scale: Keyed<Amount>,
        shear: Keyed<Vector>,
        translate: Keyed<Vector>,
        to: Amount,
        period: Seconds,
        phase: Fraction,
        repeat: Repeat,
    }
    Line {
        points: Vec<Vector>,
        width: Positive<64>,
        color: Rgb,
        strength: Strength,
        alpha: Fraction,
        additive: bool,
        copies: Count<1, 256>,
        spacing: Vector,
        parent: Name,
    }
    Billboard {
        position: Vector,
        size: Pair<Positive<REACH>>,
        roll: Number<-360, 360>,
        material: Name,
        parent: Name,
    }
    Label {
        text: Name,
        matrix: Name,
        screen: Pair<Screen>,
        position: Vector,
        size: Number<4, 224>,
        color: Rgb,
        align: Align,
        parent: Name,
    }
}

words! {
    Projection { Perspective, Orthographic, OffAxis }
    Filter { Bilinear, Nearest }
    Shading { Unlit, Baked, Flat, Gouraud, Phong }
    Blend { Opaque, Mask, Alpha, Add }
    Shape {
        Cube, Plane, Card, Disc, Sphere, Cylinder, Cone, Torus, Lathe, Extrude, Sweep, Roof, Terrain,
        Rock, Conifer, Broadleaf, Bush, Fern, Grass
    }
    Repeat { Swing, Loop }
    Align { Left, Center, Right }
}
