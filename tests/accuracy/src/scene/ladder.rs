//! One frame made six ways.

use anyhow::{Context, Result};
use glam::DVec3;
use halation_core::geometry::{Camera, Precision};
use halation_core::image::{Color, Rows, Xrgb8888};
use halation_core::stage::{Preset, Settings, Survey, Thing};
use halation_tests::accuracy::Image;
use halation_tests::engine::{Buffers, Call, Drawing, Method};
use halation_tests::reference::caster::{Images, cast_over};
use halation_tests::reference::numbers::Real;
use halation_tests::reference::texture::Sampler;
use halation_tests::scene::{Item, Scene, Viewpoint};
use rayon::prelude::*;

use super::finish::Finish;
use super::sources::{Sources, decode};

/// What each frame after the first hands to the engine.
pub const STAGES: [&str; 5] = [
    "vertex quantisation",
    "texture resampling and palette",
    "the 8-bit HDR buffer",
    "raster and shading",
    "bloom, star and tone",
];

pub struct Ladder {
    /// As they are shown. The first is all in floats, and the last is all the engine's.
    pub frames: Vec<Image>,
    /// The share of pixels that only one of those two covers.
    pub coverage_error: f64,
    /// How many things are in view.
    pub things: usize,
    /// How many of them have no float vertices.
    pub unsourced: usize,
}

/// What is in view, in each form that a frame starts from.
#[derive(Default)]
struct Forms<'a> {
    own: Vec<Item<'a>>,
    stored: Vec<Item<'a>>,
    images: Vec<Images<'a>>,
    calls: Vec<Call<'a>>,
    unsourced: usize,
}

impl<'a> Forms<'a> {
    fn add(&mut self, thing: Thing<'a>, sources: &'a Sources<'a>) -> Result<()> {
        let material = |index| {
            sources
                .cartridge
                .material(index)
                .context("a material is missing")
        };
        let (own, stored, call, index) = match thing {
            Thing::Line(line) => (None, Item::Line(line), Call::Line(line), None),
            Thing::Billboard(it, index) => {
                let material = material(index)?;
                (
                    None,
                    Item::Billboard(it, material),
                    Call::Billboard(it, material),
                    None,
                )
            }
            Thing::Mesh(instance, mesh, pose) => {
                let (material, transform) =
                    (material(instance.material)?, pose * instance.transform);
                let own = sources.shape(instance, &mesh).map(|(shape, to_node)| {
                    Item::Mesh(
                        shape,
                        sources.material(instance, material),
                        pose.real() * to_node,
                    )
                });
                self.unsourced += usize::from(own.is_none());
                let stored = Item::Mesh(decode(&mesh), material, transform.real());
                (
                    own,
                    stored,
                    Call::Mesh(mesh, material, transform),
                    Some(instance.material),
                )
            }
        };
        let images = index.map_or([None; 2], |it| sources.images(it));
        self.images
            .push(images.map(|it| it.map(|it| it as &dyn Sampler)));
        self.own.push(own.unwrap_or_else(|| stored.clone()));
        self.stored.push(stored);
        self.calls.push(call);
        Ok(())
    }
}

impl Ladder {
    pub fn climb(survey: &Survey<'_>, settings: &Settings, sources: &Sources<'_>) -> Result<Self> {
        let mut forms = Forms::default();
        survey.things().try_for_each(|it| forms.add(it, sources))?;
        let (size, finish, lights) = (settings.size, Finish::new(survey, settings), survey.lights);
        let ratio = finish.ratio;
        let mut backdrop = vec![0; size.pixels()];
        survey.backdrop(&mut Rows::new(size, 0, &mut backdrop)?, ratio);

        let [own, stored] = [forms.own, forms.stored].map(|items| Scene {
            ratio,
            sky: lights.sky,
            ground: lights.ground,
            harmonics: lights.harmonics.copied(),
            sources: lights.sources.to_vec(),
            ..Scene::new(size, viewpoint(&survey.camera), items)
        });
        let behind = Image::of_words::<Xrgb8888>(size, &backdrop).colors;
        let casts = [
            (&own, &forms.images[..]),
            (&stored, &forms.images),
            (&stored, &[]),
        ];
        let casts = casts
            .into_par_iter()
            .map(|(scene, images)| cast_over(scene, &behind, images));
        let (mut buffers, covered): (Vec<_>, Vec<_>) = casts
            .map(|(colors, it)| (Image { size, colors }, it))
            .unzip();
        buffers.push(buffers[2].map(DVec3::round));

        let drawing = Drawing {
            size,
            ratio,
            background: Color::BLACK,
            camera: survey.camera,
            lights,
            calls: forms.calls,
        };
        let method = match settings.preset {
            Preset::Desktop => Method::new(Precision::Fine, Buffers::Xrgb8888Depth32),
            Preset::Board => Method::new(Precision::Fast, Buffers::Xrgb8888Depth16),
        };
        let drawn = drawing.draw_over(&backdrop, method).picture;
        buffers.push(Image::from(&drawn));

        let mut frames: Vec<_> = buffers.par_iter().map(|it| finish.in_floats(it)).collect();
        frames.push(finish.in_the_engine(&drawn)?);
        let disputed = drawn
            .covered
            .iter()
            .zip(&covered[0])
            .filter(|(a, b)| a != b);
        Ok(Self {
            frames,
            coverage_error: disputed.count() as f64 / size.pixels() as f64,
            things: drawing.calls.len(),
            unsourced: forms.unsourced,
        })
    }
}

fn viewpoint(camera: &Camera) -> Viewpoint {
    let to_world = camera.view.real().inverse();
    Viewpoint {
        position: to_world.translation,
        target: to_world.transform_point3(-DVec3::Z),
        up: to_world.matrix3.y_axis,
        projection: camera.projection,
        near: camera.near.real(),
        far: camera.far.real(),
    }
}
