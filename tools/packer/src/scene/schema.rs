//! The tables and keys of a scene file. docs/scene-files.md says what each means.

use std::collections::BTreeMap;

use serde::Deserialize;
use toml::Spanned;

use super::keyed::Keyed;
use super::values::{
    Amount, Axis, Fraction, Number, Pair, Positive, REACH, Rgb, Screen, Seconds, Strength, Vector,
};
use super::{lens, lightning, sand, shadows, sky};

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
        #[derive(Clone, Copy, PartialEq, Eq, Hash, serde::Deserialize)]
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
    pub sky: Option<Spanned<sky::Sky>>,
    pub environment: Option<Spanned<sky::Environment>>,
    pub shadows: Option<Spanned<shadows::Shadows>>,
    pub lightning: Option<Spanned<lightning::Lightning>>,
    pub sand: Option<Spanned<sand::Sand>>,
    pub raster_scroll: Option<RasterScroll>,
    pub ambient: Option<Ambient>,
    pub light: Vec<Spanned<Light>>,
    pub material: BTreeMap<String, Spanned<Material>>,
    pub object: Vec<Spanned<Object>>,
    pub line: Vec<Spanned<Line>>,
    pub billboard: Vec<Spanned<Billboard>>,
    pub label: Vec<Spanned<Label>>,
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
    }
    Floor {
        color: Rgb,
    }
        Quality {
        scale: Number<1, 2>,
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
    Light {
        toward: Axis,
        with_camera: bool,
        position: Vector,
        range: Positive<REACH>,
        color: Rgb,
        strength: Keyed<Strength>,
        parent: Name,
    }
    Material {
        color: Rgb,
        alpha: Fraction,
        texture: Name,
        pattern: Pattern,
        specular: Rgb,
        shininess: Number<1, 1024>,
        emission: Rgb,
        strength: Strength,
        shading: Shading,
        blend: Blend,
        double_sided: bool,
    }
    Object {
        name: Name,
        parent: Name,
        model: Name,
        fit: Positive<REACH>,
        shape: Shape,
        segments: Number<3, 256>,
        tube: Positive<1>,
        copy: Name,
        tint: Rgb,
        material: Name,
        transform: Vec<Spanned<Step>>,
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
        copies: Number<1, 256>,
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
    Pattern { Checker, Glow, Fade }
    Shading { Unlit, Flat, Gouraud, Phong }
    Blend { Opaque, Mask, Alpha, Add }
    Shape { Cube, Plane, Disc, Sphere, Cylinder, Cone, Torus }
    Repeat { Swing, Loop }
    Align { Left, Center, Right }
}
