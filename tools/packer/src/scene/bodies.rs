//! The models and shapes of objects. Each is read and baked once, however often it is placed.

use std::rc::Rc;

use anyhow::Result;
use glam::{DAffine3, DVec3, Vec3};
use halation_core::cartridge::{self, Role};
use toml::Spanned;

use super::objects::Carrier;
use super::parts::Part;
use super::schema::{Name, Object, Shape};
use super::values::REACH;
use super::{Builder, materials};
use crate::model::{Bounds, Instance, Material, Mesh, Model, Primitive};
use crate::studio::glare;
use crate::{bake, import, shapes};

/// All that decides what an object bakes into. Numbers are kept as their bits.
#[derive(PartialEq, Eq, Hash)]
pub struct Recipe<'a> {
    names: [Option<&'a Name>; 2],
    shape: Option<Shape>,
    numbers: [Option<u64>; 3],
    tint: [u32; 3],
}

/// A model whose meshes are in the cartridge and in the builder's world.
pub struct Body {
    stored: Vec<cartridge::Instance>,
    in_world: Vec<Instance>,
    bounds: Bounds,
    triangles: usize,
}

impl<'a> Builder<'a> {
    pub(super) fn add_body(
        &mut self,
        at: &'a Spanned<Object>,
        placement: DAffine3,
        carrier: &Carrier<'a>,
    ) -> Result<()> {
        let body = self.body(at, carrier.tint)?;
        self.writer.source_triangles += body.triangles;
        let limit = format!("a scene has at most {} triangles", import::MAX_TRIANGLES);
        self.source.require(
            self.writer.source_triangles <= import::MAX_TRIANGLES,
            at,
            limit,
        )?;

        let stored_placement =
            bake::affine(placement).map_err(|error| self.source.error(at.span(), error))?;
        let (first, first_in_world) = (
            self.writer.count::<cartridge::Instance>(),
            self.world.instances.len(),
        );
        let moves = carrier.poses.iter().any(|pose| *pose != carrier.poses[0]);
        self.parts.push(Part {
            names: carrier.names.clone(),
            node: carrier.node,
            pose: carrier.poses[0],
            moves,
            stored: first..first + body.stored.len() as u32,
            in_world: first_in_world..first_in_world + body.in_world.len(),
        });
        for instance in &body.stored {
            self.writer.push(cartridge::Instance {
                node: carrier.node,
                transform: stored_placement * instance.transform,
                ..*instance
            });
        }
        self.world
            .instances
            .extend(body.in_world.iter().map(|it| Instance {
                transform: carrier.poses[0] * placement * it.transform,
                ..it.clone()
            }));
        if moves {
            self.make_room(
                &corners(&body.bounds).map(|it| placement.transform_point3(it)),
                carrier,
            );
        }
        Ok(())
    }

    fn body(&mut self, at: &'a Spanned<Object>, tint: Vec3) -> Result<Rc<Body>> {
        let object = at.get_ref();
        let numbers = [
            object.fit.map(|it| it.0),
            object.segments.map(|it| it.0),
            object.tube.map(|it| it.0),
        ];
        let recipe = Recipe {
            names: [object.model.as_ref(), object.material.as_ref()],
            shape: object.shape,
            numbers: numbers.map(|number| number.map(f64::to_bits)),
            tint: tint.to_array().map(f32::to_bits),
        };
        if let Some(body) = self.bodies.get(&recipe) {
            return Ok(body.clone());
        }
        let body = Rc::new(self.bake(at, tint)?);
        self.bodies.insert(recipe, body.clone());
        Ok(body)
    }

    fn bake(&mut self, at: &Spanned<Object>, tint: Vec3) -> Result<Body> {
        let mut model = self.model(at.get_ref())?;
        let mut options = self.fit.options(self.preset);
        if let Some(name) = &at.get_ref().material {
            options.shading = self.dress(&mut model, name)?.unwrap_or(options.shading);
        }
        materials::tint(&mut model, tint);
        let bounds = model.bounds();
        self.source.require(
            bounds.min.abs().max(bounds.max.abs()).max_element() <= f64::from(REACH),
            at,
            format!("the model reaches over {REACH} units from its origin; give it `fit = 1`"),
        )?;
        let baked = bake::model(&model, &options);
        let baked = baked.map_err(|error| self.source.error(at.span(), error))?;
        let stored = self.writer.assets(&baked, Role::SUBJECT);
        self.writer.check_size()?;

        let triangles = model.source_triangles();
        for instance in &mut model.instances {
            instance.mesh += self.world.meshes.len();
        }
        for primitive in model
            .meshes
            .iter_mut()
            .flat_map(|mesh| &mut mesh.primitives)
        {
            primitive.material += self.world.materials.len();
        }
        self.world.materials.append(&mut model.materials);
        self.world.meshes.append(&mut model.meshes);
        Ok(Body {
            stored,
            in_world: model.instances,
            bounds,
            triangles,
        })
    }

    fn model(&mut self, object: &Object) -> Result<Model> {
        let Some(name) = &object.model else {
            let single = |shape| Model::single(primitive(shape, object), Material::default());
            return Ok(object.shape.map(single).unwrap_or_default());
        };
        let path = import::files::locate(self.folder, name.get_ref());
        let loaded = self.fit.load(&path);
        let mut model =
            loaded.map_err(|error| self.source.error(name.span(), format!("{error:#}")))?;
        if let Some(radius) = object.fit {
            model.fit(radius.0);
        }
        self.brightest = self.brightest.max(glare::tame_emission(&mut model));
        self.writer.warnings.append(&mut model.warnings);
        self.writer.sources.append(&mut model.sources);
        Ok(model)
    }

    /// Lets the camera know everywhere that these points will go.
    pub(super) fn make_room(&mut self, points: &[DVec3], carrier: &Carrier) {
        let posed = |pose: DAffine3| {
            points
                .iter()
                .map(move |&point| pose.transform_point3(point))
        };
        let positions = carrier.poses.into_iter().flat_map(posed).collect();
        let primitives = vec![Primitive {
            positions,
            ..Primitive::default()
        }];
        self.world.instances.push(Instance {
            name: String::new(),
            mesh: self.world.meshes.len(),
            transform: DAffine3::IDENTITY,
        });
        self.world.meshes.push(Mesh { primitives });
    }
}

fn corners(bounds: &Bounds) -> [DVec3; 8] {
    std::array::from_fn(|corner| {
        let high = glam::BVec3::new(corner & 1 != 0, corner & 2 != 0, corner & 4 != 0);
        DVec3::select(high, bounds.max, bounds.min)
    })
}

fn primitive(shape: Shape, object: &Object) -> Primitive {
    let asked = object.segments.map(|segments| segments.0.round() as u32);
    let segments = asked.unwrap_or(32);
    let across = (segments / 2).max(3);
    match shape {
        Shape::Cube => shapes::cube(),
        Shape::Plane => shapes::plane(asked.unwrap_or(1)),
        Shape::Disc => shapes::disc(segments, 1),
        Shape::Sphere => shapes::sphere(segments, across),
        Shape::Cylinder => shapes::cylinder(segments),
        Shape::Cone => shapes::cone(segments),
        Shape::Torus => shapes::torus(
            object.tube.map_or(0.4, |tube| tube.0),
            segments,
            across.min(16),
        ),
    }
}
