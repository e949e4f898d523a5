//! The tree of objects: models, shapes, groups and copies.

use anyhow::Result;
use glam::{DAffine3, Vec3};
use halation_core::cartridge::{NONE, Node, Step};
use toml::Spanned;

use super::schema::{Name, Object, Shape};
use super::{Builder, steps};
use crate::bake;

/// The most objects, line segments and billboards, copies included.
const MAX_PLACES: usize = 4096;
const MAX_DEPTH: usize = 32;
/// How many moments are sampled to find the room that moving things need.
const MOMENTS: usize = 48;
/// The ticks between them: a prime, so that they spread over any cycle.
const MOMENT_TICKS: u32 = 37;

/// What a parent hands down to its children.
#[derive(Clone)]
pub struct Carrier<'a> {
    pub names: Vec<&'a str>,
    pub node: u32,
    pub tint: Vec3,
    /// From the node to the world at each sampled moment, tick 0 first.
    pub poses: [DAffine3; MOMENTS],
    depth: usize,
    is_copy: bool,
}

impl Carrier<'_> {
    pub fn world() -> Self {
        Self {
            names: Vec::new(),
            node: NONE,
            tint: Vec3::ONE,
            poses: [DAffine3::IDENTITY; MOMENTS],
            depth: 0,
            is_copy: false,
        }
    }
}

impl<'a> Builder<'a> {
    pub(super) fn named(&self, name: &Name) -> Result<&'a Spanned<Object>> {
        let objects = self.file.object.iter();
        let names = objects.clone().filter_map(|it| it.get_ref().name.as_ref());
        { objects }
            .find(|it| it.get_ref().name.as_ref() == Some(name))
            .ok_or_else(|| {
                self.source
                    .unknown(name, "object", names.map(Name::get_ref))
            })
    }

    /// Checks that names are distinct, that every one in use exists, and that there are no loops.
    pub(super) fn check_names(&self) -> Result<()> {
        let file = self.file;
        for (index, at) in file.object.iter().enumerate() {
            self.source.require(index < MAX_PLACES, at, too_many())?;
            let Object {
                name, parent, copy, ..
            } = at.get_ref();
            if let Some(name) = name {
                let is_first = self.named(name)?.span() == at.span();
                self.source
                    .require(is_first, name, "an earlier object has this `name`")?;
            }
            for other in parent.iter().chain(copy) {
                let is_earlier = self.named(other)?.span().start < at.span().start;
                self.source.require(
                    is_earlier,
                    other,
                    "`parent` and `copy` name an earlier object",
                )?;
            }
        }
        let lights = file.light.iter().map(|it| &it.get_ref().parent);
        let lines = file.line.iter().map(|it| &it.get_ref().parent);
        let billboards = file.billboard.iter().map(|it| &it.get_ref().parent);
        let labels = file
            .label
            .iter()
            .flat_map(|it| [&it.get_ref().parent, &it.get_ref().matrix]);
        let names = lights.chain(lines).chain(billboards).chain(labels);
        names
            .flatten()
            .try_for_each(|name| self.named(name).map(drop))
    }

    /// Counts so many more things to draw.
    pub(super) fn admit<T>(&mut self, count: usize, at: &Spanned<T>) -> Result<()> {
        self.places += count;
        self.source
            .require(self.places <= MAX_PLACES, at, too_many())
    }

    /// Adds everything that has this parent.
    pub(super) fn add_children(
        &mut self,
        parent: Option<&Name>,
        carrier: &Carrier<'a>,
    ) -> Result<()> {
        let file = self.file;
        for object in file
            .object
            .iter()
            .filter(|it| it.get_ref().parent.as_ref() == parent)
        {
            self.add_object(object, carrier)?;
        }
        for line in file
            .line
            .iter()
            .filter(|it| it.get_ref().parent.as_ref() == parent)
        {
            self.add_line(line, carrier)?;
        }
        for billboard in file
            .billboard
            .iter()
            .filter(|it| it.get_ref().parent.as_ref() == parent)
        {
            self.add_billboard(billboard, carrier)?;
        }
        Ok(())
    }

    fn add_object(&mut self, at: &'a Spanned<Object>, parent: &Carrier<'a>) -> Result<()> {
        let object = at.get_ref();
        self.admit(1, at)?;
        self.check_object(at, parent)?;
        let steps = object
            .transform
            .iter()
            .flatten()
            .map(|step| steps::record(self.source, &mut self.writer, step));
        let steps = steps.collect::<Result<Vec<_>>>()?;
        let mut carrier = parent.clone();
        carrier.depth += 1;
        carrier
            .names
            .extend(object.name.iter().map(|name| name.get_ref().as_str()));
        carrier.tint *= object.tint.map_or(Vec3::ONE, |tint| tint.0);

        // What neither moves nor carries anything needs no node, and costs nothing each frame.
        let is_still = steps
            .iter()
            .all(|step| step.cycle.period == 0 && step.track.key_count == 0);
        let mut placement = DAffine3::IDENTITY;
        if is_still && object.name.is_none() && object.copy.is_none() {
            placement = steps::matrix(&steps, &[], 0);
        } else {
            carrier.node = self.add_node(parent.node, &steps);
            let keys = if is_still {
                Vec::new()
            } else {
                self.writer.records()
            };
            for (moment, pose) in (0..).zip(&mut carrier.poses) {
                *pose *= steps::matrix(&steps, &keys, moment * MOMENT_TICKS);
            }
        }
        let fits = |&pose: &DAffine3| bake::affine(pose * placement).is_ok();
        let message = "its `transform` and its parents' scale by over 127 or move by over 32767";
        self.source
            .require(carrier.poses.iter().all(fits), at, message)?;

        if object.model.is_some() || object.shape.is_some() {
            self.add_body(at, placement, &carrier)?;
        }
        if let Some(name) = &object.name {
            if !carrier.is_copy {
                self.nodes.insert(name.get_ref(), carrier.node);
            }
            self.add_children(Some(name), &carrier)?;
        }
        if let Some(original) = &object.copy {
            carrier.is_copy = true;
            self.add_object(self.named(original)?, &carrier)?;
        }
        Ok(())
    }

    fn check_object(&self, at: &Spanned<Object>, parent: &Carrier) -> Result<()> {
        let object = at.get_ref();
        let require = |holds, message: &str| self.source.require(holds, at, message);
        let [model, shape, copy] = [
            object.model.is_some(),
            object.shape.is_some(),
            object.copy.is_some(),
        ];
        let steps = object.transform.as_ref().map_or(0, Vec::len);
        require(
            parent.depth < MAX_DEPTH,
            &format!("objects nest at most {MAX_DEPTH} deep, and none can `copy` its own parent"),
        )?;
        require(
            steps <= Node::MAX_STEPS as usize,
            &format!("a `transform` has at most {} steps", Node::MAX_STEPS),
        )?;
        require(
            u8::from(model) + u8::from(shape) + u8::from(copy) <= 1,
            "an object has at most one of `model`, `shape` and `copy`",
        )?;
        require(model || object.fit.is_none(), "`fit` goes with `model`")?;
        require(
            model || shape || object.material.is_none(),
            "`material` goes with `model` or `shape`",
        )?;
        require(
            shape || object.segments.is_none(),
            "`segments` goes with `shape`",
        )?;
        require(
            object.shape == Some(Shape::Torus) || object.tube.is_none(),
            "`tube` goes with `shape = \"torus\"`",
        )
    }

    fn add_node(&mut self, parent: u32, steps: &[Step]) -> u32 {
        let first_step = self.writer.count::<Step>();
        for &step in steps {
            self.writer.push(step);
        }
        self.writer.push(Node {
            parent,
            first_step,
            step_count: steps.len() as u32,
            driver: NONE,
        })
    }
}

fn too_many() -> String {
    format!("a scene has at most {MAX_PLACES} objects, line segments, billboards and labels")
}
