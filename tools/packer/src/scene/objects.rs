//! The tree of objects: models, shapes, groups and copies.

use std::rc::Rc;

use anyhow::Result;
use glam::{DAffine3, DVec3, Vec3};
use halation_core::cartridge::{NONE, Node, Step};
use halation_core::math::{Angle, Factor};
use toml::Spanned;

use super::copies::Spot;
use super::schema::{Name, Object};
use super::{Builder, steps};
use crate::bake;

/// The most objects, line segments and billboards, copies included.
pub const MAX_PLACES: usize = 4096;
const MAX_DEPTH: usize = 32;
/// How many moments are sampled to find the room that moving things need.
const MOMENTS: u32 = 48;
/// The ticks between them: a prime, so that they spread over any cycle.
const MOMENT_TICKS: u32 = 37;

/// What a parent hands down to its children.
#[derive(Clone)]
pub struct Carrier<'a> {
    pub names: Vec<&'a str>,
    pub node: u32,
    pub tint: Vec3,
    /// From the node to the world at each sampled moment, tick 0 first. Only that one if it is still.
    pub poses: Rc<[DAffine3]>,
    /// From the object to the node.
    pub local: DAffine3,
    pub merges: bool,
    /// Which of a few looks a scattered shape has.
    pub variant: u32,
    /// The steps that make up `local`, in case a child needs a node.
    pending: Vec<Step>,
    /// The fraction of a cycle by which a scattered copy's motion is ahead.
    phase: f64,
    depth: usize,
    is_copy: bool,
}

impl Carrier<'_> {
    pub fn world(merges: bool) -> Self {
        Self {
            names: Vec::new(),
            node: NONE,
            tint: Vec3::ONE,
            poses: Rc::new([DAffine3::IDENTITY]),
            local: DAffine3::IDENTITY,
            merges,
            variant: 0,
            pending: Vec::new(),
            phase: 0.0,
            depth: 0,
            is_copy: false,
        }
    }

    /// From the object to the world at tick 0.
    pub fn to_world(&self) -> DAffine3 {
        self.poses[0] * self.local
    }

    pub fn moves(&self) -> bool {
        self.poses.len() > 1
    }
}

impl<'a> Builder<'a> {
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
        let is_child = |name: &Option<Name>| name.as_ref() == parent;
        for at in &file.object {
            if is_child(&at.get_ref().parent) && at.get_ref().hidden != Some(true) {
                self.add_object(at, carrier)?;
            }
        }
        for line in file.line.iter().filter(|it| is_child(&it.get_ref().parent)) {
            self.add_line(line, carrier)?;
        }
        for billboard in file
            .billboard
            .iter()
            .filter(|it| is_child(&it.get_ref().parent))
        {
            self.add_billboard(billboard, carrier)?;
        }
        for light in file
            .baked_light
            .iter()
            .filter(|it| is_child(&it.get_ref().parent))
        {
            self.add_baked_light(light, carrier)?;
        }
        Ok(())
    }

    fn add_object(&mut self, at: &'a Spanned<Object>, parent: &Carrier<'a>) -> Result<()> {
        let object = at.get_ref();
        self.check_object(at, parent)?;
        let steps = object.transform.iter().flatten();
        let steps = steps.map(|step| steps::record(self.source, &mut self.writer, step));
        let steps = steps.collect::<Result<Vec<_>>>()?;
        let mut shared = parent.clone();
        shared.depth += 1;
        shared.tint *= object.tint.map_or(Vec3::ONE, |tint| tint.0);
        shared.merges = object
            .merge
            .unwrap_or(parent.merges || object.is_repeated());
        let name = object.name.as_ref().map(|name| name.get_ref().as_str());
        let own_name = name.filter(|&name| !shared.merges || self.mentioned.contains(name));
        shared.names.extend(own_name);
        let mut node_name = own_name.filter(|_| !parent.is_copy);
        if object.is_repeated() {
            if let Some(name) = node_name.take() {
                self.add_node(&mut shared);
                self.nodes.insert(name, shared.node);
            }
            shared.is_copy = true;
        }

        for spot in self.spots(at, &shared)? {
            self.admit(1, at)?;
            let mut carrier = self.carry(at, &shared, &steps, &spot)?;
            // What is still needs no node, and costs nothing each frame, unless it has a name.
            let is_still = |step: &Step| step.cycle.period == 0 && step.track.key_count == 0;
            if node_name.is_some() || !steps.iter().all(is_still) {
                self.add_node(&mut carrier);
            }
            self.nodes
                .extend(node_name.map(|name| (name, carrier.node)));
            let fits = |&pose: &DAffine3| bake::affine(pose * carrier.local).is_ok();
            let message =
                "its `transform` and its parents' scale by over 127 or move by over 32767";
            self.source
                .require(carrier.poses.iter().all(fits), at, message)?;

            if object.model.is_some() || object.shape.is_some() {
                self.add_body(at, &carrier)?;
            }
            if let Some(name) = &object.name {
                self.add_children(Some(name), &carrier)?;
            }
            if let Some(original) = &object.copy {
                carrier.is_copy = true;
                self.add_object(self.named(original)?, &carrier)?;
            }
        }
        Ok(())
    }

    /// The carrier of one copy of an object, whose `transform` has these steps.
    fn carry(
        &self,
        at: &Spanned<Object>,
        shared: &Carrier<'a>,
        steps: &[Step],
        spot: &Spot,
    ) -> Result<Carrier<'a>> {
        let (object, mut carrier) = (at.get_ref(), shared.clone());
        carrier.tint *= spot.tint;
        carrier.variant += spot.variant;
        carrier.phase = (carrier.phase + spot.phase).fract();
        let mut steps = steps.to_vec();
        for step in &mut steps {
            step.cycle.phase =
                step.cycle.phase + Angle::from_turns(Factor::from_num(carrier.phase));
        }
        let scale = object
            .scale
            .as_ref()
            .map_or(DVec3::ONE, |it| it.get_ref().0)
            * spot.scale;
        let degrees = object.rotation.unwrap_or_default().0.to_array();
        let turns: Vec<_> = DVec3::AXES
            .into_iter()
            .zip(degrees)
            .chain(spot.turns)
            .collect();
        let placing = steps::still(scale, &turns, spot.position);
        steps.extend(placing.map_err(|error| self.source.error(at.span(), error))?);
        carrier.local *= steps::matrix(&steps, &[], 0);
        carrier.pending.splice(..0, steps);
        Ok(carrier)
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
            model || shape || (object.material.is_none() && object.detail.is_none()),
            "`material` and `detail` go with `model` or `shape`",
        )?;
        if let Some(scale) = &object.scale {
            let fits = scale.get_ref().0.abs().max_element() <= steps::LARGEST_FACTOR;
            self.source.require(
                fits,
                scale,
                "`scale` must be from -127 to 127; `size` and `fit` resize by any amount",
            )?;
        }
        object
            .check_form()
            .map_err(|error| self.source.error(at.span(), error))
    }

    /// Moves a carrier's pending steps into a node of its own, or a chain of them if they are many.
    fn add_node(&mut self, carrier: &mut Carrier) {
        let steps = std::mem::take(&mut carrier.pending);
        let mut links: Vec<_> = steps.chunks(Node::MAX_STEPS as usize).collect();
        links.resize(links.len().max(1), &[]);
        for link in links.into_iter().rev() {
            let first_step = self.writer.count::<Step>();
            for &step in link {
                self.writer.push(step);
            }
            carrier.node = self.writer.push(Node {
                parent: carrier.node,
                first_step,
                step_count: link.len() as u32,
                driver: NONE,
            });
        }
        let has_keys = steps.iter().any(|step| step.track.key_count > 0);
        let keys = if has_keys {
            self.writer.records()
        } else {
            Vec::new()
        };
        let moments = (0..MOMENTS).zip(carrier.poses.iter().cycle());
        let mut poses: Vec<_> = moments
            .map(|(moment, pose)| pose * steps::matrix(&steps, &keys, moment * MOMENT_TICKS))
            .collect();
        if poses.iter().all(|pose| *pose == poses[0]) {
            poses.truncate(1);
        }
        (carrier.poses, carrier.local) = (poses.into(), DAffine3::IDENTITY);
    }
}

pub fn too_many() -> String {
    format!("a scene has at most {MAX_PLACES} objects, line segments, billboards and labels")
}
