//! Finds objects by name, for the tables that say what to do with them.

use std::ops::Range;

use anyhow::Result;
use halation_core::cartridge::{NONE, Node};

use super::Builder;
use super::schema::Name;

/// One placed model or shape, or several that are merged.
#[derive(Clone)]
pub struct Part<'a> {
    /// Its own name, and those of the objects that carry or copy it. If it is merged, only those
    /// that another table has in it.
    pub names: Vec<&'a str>,
    /// The node that carries it.
    pub node: u32,
    /// From the node to the world at tick 0.
    pub pose: glam::DAffine3,
    /// Whether a step of its own or of a parent's moves it.
    pub moves: bool,
    /// Its instances in the cartridge.
    pub stored: Range<u32>,
    /// Its instances in [`Builder::world`], which are in world space at tick 0.
    pub in_world: Range<usize>,
}

impl<'a> Builder<'a> {
    /// The models and shapes of a named object and of all that it carries, copies included.
    pub(super) fn parts_of(&self, name: &Name) -> Result<Vec<Part<'a>>> {
        self.named(name)?;
        let is_named = |part: &&Part| part.names.contains(&name.get_ref().as_str());
        Ok(self.parts.iter().filter(is_named).cloned().collect())
    }

    /// Hands a named object's node to a simulation, and returns its driver.
    pub(super) fn drive(&mut self, name: &Name) -> Result<u32> {
        self.named(name)?;
        let (node, nodes) = (self.node(Some(name)), self.writer.records::<Node>());
        self.source.require(
            node != NONE,
            name,
            "this object is hidden, or part of a repeated one, so nothing can move it",
        )?;
        let is_free = nodes.get(node as usize).is_some_and(|it| it.driver == NONE);
        self.source
            .require(is_free, name, "something else already moves this object")?;
        let driver = nodes.iter().filter(|it| it.driver != NONE).count() as u32;
        self.writer.amend(node, |it: &mut Node| it.driver = driver);
        Ok(driver)
    }
}
