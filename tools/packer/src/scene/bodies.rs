//! The models and shapes of objects. Each is read or made once, however often it is placed.

use std::collections::HashMap;
use std::rc::Rc;

use anyhow::Result;
use glam::{DAffine3, DVec3, Vec3};
use toml::Spanned;

use super::Builder;
use super::baking::Lamp;
use super::materials::Finish;
use super::objects::Carrier;
use super::rays::{Obstacle, Obstacles};
use super::schema::{Name, Object, Shape};
use super::values::REACH;
use crate::import;
use crate::model::{Bounds, Instance, Material, Mesh, Model, Primitive};
use crate::studio::glare;

/// The most triangles in merged objects, each of which is stored and lit on its own.
const MAX_MERGED: usize = 500_000;
const BARK: Vec3 = Vec3::new(0.36, 0.27, 0.2);
const LEAF: Vec3 = Vec3::new(0.25, 0.45, 0.2);

/// What is gathered while the objects are walked, and stored once all are known.
#[derive(Default)]
pub struct Store<'a> {
    pub pieces: Vec<Piece<'a>>,
    /// One for each of the world's materials.
    pub finishes: Vec<Finish<'a>>,
    pub named: HashMap<&'a String, Finish<'a>>,
    pub lamps: Vec<Lamp>,
    pub grounds: HashMap<&'a Name, Rc<Obstacles>>,
    pub troupe: super::characters::Troupe,
    bodies: HashMap<String, Rc<Body>>,
    merged_triangles: usize,
}

/// A body in its place.
pub struct Piece<'a> {
    pub object: &'a Object,
    pub body: Rc<Body>,
    pub carrier: Carrier<'a>,
    pub merges: bool,
}

/// A model whose meshes, materials and images are in the builder's world.
pub struct Body {
    pub instances: Vec<Instance>,
    bounds: Bounds,
    triangles: usize,
    is_baked: bool,
}

impl<'a> Builder<'a> {
    pub(super) fn add_body(
        &mut self,
        at: &'a Spanned<Object>,
        carrier: &Carrier<'a>,
    ) -> Result<()> {
        let recipe = at.get_ref().recipe(carrier.variant);
        let body = match self.store.bodies.get(&recipe) {
            Some(body) => body.clone(),
            None => Rc::new(self.body(at, at.get_ref().seed(carrier.variant))?),
        };
        self.store.bodies.insert(recipe, body.clone());
        self.writer.source_triangles += body.triangles;
        let limit = format_args!("a scene has at most {} triangles", import::MAX_TRIANGLES);
        self.source.require(
            self.writer.source_triangles <= import::MAX_TRIANGLES,
            at,
            limit,
        )?;

        let merges = (carrier.merges || body.is_baked) && !self.is_rigged(&body);
        self.store.merged_triangles += if merges { body.triangles } else { 0 };
        let limit = format_args!(
            "at most {MAX_MERGED} triangles are merged or baked; give large objects `merge = false`"
        );
        self.source
            .require(self.store.merged_triangles <= MAX_MERGED, at, limit)?;
        if carrier.moves() {
            self.make_room(
                &corners(&body.bounds).map(|it| carrier.local.transform_point3(it)),
                carrier,
            );
        }
        self.store.pieces.push(Piece {
            object: at.get_ref(),
            body,
            carrier: carrier.clone(),
            merges,
        });
        Ok(())
    }

    fn body(&mut self, at: &Spanned<Object>, seed: u32) -> Result<Body> {
        let object = at.get_ref();
        let (mut model, finishes) = match (object.shape, &object.model) {
            (Some(shape), _) => self.shape(at, shape, seed)?,
            (None, Some(name)) => self.model(object, name)?,
            (None, None) => Default::default(),
        };
        for mesh in model
            .meshes
            .iter_mut()
            .flat_map(|mesh| &mut mesh.primitives)
        {
            object
                .refine(mesh, seed)
                .map_err(|error| self.source.error(at.span(), error))?;
            if let Some(table) = finishes[mesh.material].table {
                table.paint(mesh, seed);
            }
            mesh.material += self.world.materials.len();
        }
        self.adopt_rig(&mut model);
        let (bounds, triangles) = (model.bounds(), model.source_triangles());
        self.source.require(
            bounds.min.abs().max(bounds.max.abs()).max_element() <= f64::from(REACH),
            at,
            format!("the model reaches over {REACH} units from its origin; give it `fit = 1`"),
        )?;
        for instance in &mut model.instances {
            instance.mesh += self.world.meshes.len();
        }
        let is_baked = finishes.iter().any(Finish::is_baked);
        self.world.meshes.append(&mut model.meshes);
        self.world
            .materials
            .extend(finishes.iter().map(|it| it.material.clone()));
        self.store.finishes.extend(finishes);
        Ok(Body {
            instances: model.instances,
            bounds,
            triangles,
            is_baked,
        })
    }

    fn shape(
        &mut self,
        at: &Spanned<Object>,
        shape: Shape,
        seed: u32,
    ) -> Result<(Model, Vec<Finish<'a>>)> {
        let object = at.get_ref();
        let wanted = match shape {
            _ if shape.is_tree() => vec![(&object.material, BARK), (&object.leaves, LEAF)],
            _ if shape.is_plant() => vec![(&object.material, LEAF)],
            _ => vec![(&object.material, Vec3::ONE)],
        };
        let finish = |(name, color): (&Option<Name>, _)| {
            name.as_ref()
                .map_or(Ok(Finish::plain(color)), |it| self.finish(it))
        };
        let mut finishes = wanted.into_iter().map(finish).collect::<Result<Vec<_>>>()?;
        let cutout = finishes.last().filter(|_| shape.is_plant());
        let cutout = cutout.and_then(|it| it.cutout(&self.world.images));
        let form = object.form(shape, seed, cutout.as_ref());
        let mut form = form.map_err(|error| self.source.error(at.span(), error))?;
        // A back face is lit with its normal reversed, which would put black cards in a sunlit crown.
        for (mesh, finish) in form.iter_mut().zip(&mut finishes) {
            if shape.is_plant() && finish.material.double_sided && !finish.is_baked() {
                finish.material.double_sided = false;
                mesh.triangles = (mesh.triangles.iter())
                    .flat_map(|&[a, b, c]| [[a, b, c], [a, c, b]])
                    .collect();
            }
        }
        let mut model = Model::single(Primitive::default(), Material::default());
        model.meshes[0].primitives = (form.into_iter().enumerate())
            .map(|(material, mesh)| Primitive { material, ..mesh })
            .collect();
        Ok((model, finishes))
    }

    fn model(&mut self, object: &Object, name: &Name) -> Result<(Model, Vec<Finish<'a>>)> {
        let path = import::files::locate(self.folder, name.get_ref());
        let figure = self.figure(name);
        let is_dense = figure.is_some();
        let loaded = figure.unwrap_or_else(|| self.fit.load(&path));
        let mut model =
            loaded.map_err(|error| self.source.error(name.span(), format!("{error:#}")))?;
        if let Some(radius) = object.fit {
            model.fit(radius.0);
        }
        self.brightest = self.brightest.max(glare::tame_emission(&mut model));
        self.writer.warnings.append(&mut model.warnings);
        self.writer.sources.append(&mut model.sources);
        if let Some(name) = &object.material {
            let primitives = model
                .meshes
                .iter_mut()
                .flat_map(|mesh| &mut mesh.primitives);
            primitives.for_each(|it| it.material = 0);
            return Ok((model, vec![self.finish(name)?]));
        }
        let own = |mut material: Material| {
            for texture in material
                .texture
                .iter_mut()
                .chain(&mut material.emission_texture)
            {
                texture.image += self.world.images.len();
            }
            Finish {
                material,
                table: None,
                is_dense,
            }
        };
        let finishes = model.materials.drain(..).map(own).collect();
        self.world.images.append(&mut model.images);
        Ok((model, finishes))
    }

    /// A body's primitives, each with the matrix that takes it to the body's space.
    pub(super) fn primitives<'s>(
        &'s self,
        body: &'s Body,
    ) -> impl Iterator<Item = (&'s Primitive, DAffine3)> {
        body.instances.iter().flat_map(|instance| {
            let primitives = self.world.meshes[instance.mesh].primitives.iter();
            primitives.map(|primitive| (primitive, instance.transform))
        })
    }

    /// The triangles of some pieces in the world, but for those that stop no light.
    pub(super) fn obstacles<'s>(
        &self,
        pieces: impl Iterator<Item = &'s Piece<'s>>,
        opacity: impl Fn(&Material) -> f32,
    ) -> Obstacles {
        let mut triangles = Vec::new();
        for piece in pieces {
            for (mesh, to_body) in self.primitives(&piece.body) {
                let (to_world, opacity) = (
                    piece.carrier.to_world() * to_body,
                    opacity(&self.world.materials[mesh.material]),
                );
                let points: Vec<_> = mesh
                    .positions
                    .iter()
                    .map(|&it| to_world.transform_point3(it).as_vec3a())
                    .collect();
                triangles.extend(
                    mesh.triangles
                        .iter()
                        .filter(|_| opacity > 0.0)
                        .map(|triangle| Obstacle {
                            corners: triangle.map(|index| points[index as usize]),
                            opacity,
                        }),
                );
            }
        }
        Obstacles::new(triangles)
    }

    /// Lets the camera know everywhere that these points of a node will go.
    pub(super) fn make_room(&mut self, points: &[DVec3], carrier: &Carrier) {
        let posed = |&pose: &DAffine3| {
            points
                .iter()
                .map(move |&point| pose.transform_point3(point))
        };
        let primitives = vec![Primitive {
            positions: carrier.poses.iter().flat_map(posed).collect(),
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
