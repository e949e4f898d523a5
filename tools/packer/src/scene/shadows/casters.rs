//! Chooses what casts a volume, and stores its proxies.

use std::collections::BTreeMap;

use anyhow::Result;
use glam::{DAffine3, DVec3};
use halation_core::cartridge::shadows::{CasterRecord, MarkRecord};
use halation_core::cartridge::{Instance, MaterialRecord, NONE, Node, Step};
use halation_core::shadow::Marks;
use halation_core::stage::Preset;
use toml::Spanned;

use super::Shadows;
use super::proxy::{self, Proxy};
use crate::bake;
use crate::model::{self, Alpha, Bounds, Material, Model, Primitive};
use crate::scene::Builder;
use crate::scene::parts::Part;
use crate::studio::fixed;

/// In all the proxies of a scene.
const MAX_TRIANGLES: usize = 200_000;
/// Proxies are joined up to this many triangles. Their vertices then have 16-bit numbers.
const MAX_JOINED: usize = 1000;

/// A part that casts, and those of the world's instances in it that do.
struct Choice<'a> {
    part: Part<'a>,
    bodies: Vec<usize>,
    /// Counts from 0 what the file calls one caster.
    caster: usize,
}

/// Proxies that become one mesh, which saves each its set-up in every frame.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Heap {
    node: u32,
    owner: u32,
    /// Biases within a factor of four of each other are alike.
    bias: i32,
    /// On a desktop each keeps a grid of its own, and all its precision.
    body: Option<usize>,
}

impl<'a> Builder<'a> {
    /// Returns the middle of the casters, or of the scene if it has none.
    pub(super) fn add_casters(&mut self, at: &Spanned<Shadows>) -> Result<DVec3> {
        let (table, is_board) = (at.get_ref(), self.preset == Preset::Board);
        let choices = self.choose(table)?;
        let bodies = choices
            .iter()
            .map(|it| it.bodies.len())
            .sum::<usize>()
            .max(1);
        let budget = table
            .triangles
            .map(|it| it.0 as usize)
            .unwrap_or(match is_board {
                true => (240 / bodies).clamp(12, 160),
                false => (8000 / bodies).clamp(40, 2000),
            });
        let (nodes, steps) = (self.writer.records(), self.writer.records());
        let (mut heaps, mut made) = (BTreeMap::<_, Vec<_>>::new(), BTreeMap::new());
        let (mut middles, mut posed, mut total) = (Vec::new(), Vec::new(), 0);
        for Choice {
            part,
            bodies,
            caster,
        } in &choices
        {
            let owner = match table.self_shadow {
                Some(false) => (caster % usize::from(Marks::MAX_OWNER)) as u32 + 1,
                _ => 0,
            };
            let is_marked = owner != 0 || table.smooth.unwrap_or(!is_board);
            if is_marked {
                self.add_marks(part, owner);
            }
            let node = if can_move(part.node, &nodes, &steps) {
                part.node
            } else {
                NONE
            };
            if node != NONE && !part.pose.inverse().is_finite() {
                let warning = "an object that starts with a scale of 0 casts no shadow volume";
                self.writer.warnings.push(warning.to_owned());
                continue;
            }
            for &body in bodies {
                let placed = &self.world.instances[body];
                if self.glows(placed) {
                    continue;
                }
                let proxy = made.entry(placed.mesh).or_insert_with(|| {
                    let primitives = self.world.meshes[placed.mesh].primitives.iter();
                    Proxy::new(
                        primitives.filter(|it| self.is_opaque(it)),
                        budget,
                        !is_marked,
                    )
                });
                let mut mesh = proxy.mesh.clone();
                mesh.transform(placed.transform);
                middles.push(Bounds::around(mesh.positions.iter().copied()).centre());
                let character = self.store.troupe.characters.get(&body).copied();
                if node != NONE {
                    mesh.transform(part.pose.inverse());
                }
                total += mesh.triangles.len();
                let message = format!(
                    "the casters' proxies have over {MAX_TRIANGLES} triangles; name fewer `casters`, or lower `triangles`"
                );
                self.source.require(total <= MAX_TRIANGLES, at, message)?;
                let bias = table.bias.map_or(proxy.bias(placed.transform), |it| it.0);
                if let Some(character) = character {
                    // Bones move its vertices, so it stays in its own space.
                    let skin = (character, model::undo(part.pose) * placed.transform);
                    posed.push((part.node, owner, skin, (proxy.mesh.clone(), bias)));
                    continue;
                }
                let heap = Heap {
                    node,
                    owner,
                    bias: (bias.max(0.01).log2() / 2.0).floor() as i32,
                    body: (!is_board).then_some(body),
                };
                heaps.entry(heap).or_default().push((mesh, bias));
            }
        }
        for (node, owner, skin, proxy) in posed {
            let stored = self.store_proxies([node, owner], Some(skin), vec![proxy]);
            stored.map_err(|error| self.source.error(at.span(), error))?;
        }
        for (heap, mut proxies) in heaps {
            while !proxies.is_empty() {
                let mut triangles = 0;
                let fitting = proxies.iter().take_while(|(mesh, _)| {
                    triangles += mesh.triangles.len();
                    triangles <= MAX_JOINED
                });
                let rest = proxies.split_off(fitting.count().max(1));
                let stored = self.store_proxies(
                    [heap.node, heap.owner],
                    None,
                    std::mem::replace(&mut proxies, rest),
                );
                stored.map_err(|error| self.source.error(at.span(), error))?;
            }
        }
        Ok(match middles.is_empty() {
            true => self.world.bounds().centre(),
            false => Bounds::around(middles.into_iter()).centre(),
        })
    }

    fn is_opaque(&self, mesh: &Primitive) -> bool {
        self.world.materials[mesh.material].alpha == Alpha::Opaque && !mesh.triangles.is_empty()
    }

    fn choose(&self, table: &Shadows) -> Result<Vec<Choice<'a>>> {
        let choice = |part: &Part<'a>, caster, casts: &dyn Fn(&model::Instance) -> bool| {
            let bodies = part.in_world.clone().filter(|&body| {
                let placed = &self.world.instances[body];
                let mut primitives = self.world.meshes[placed.mesh].primitives.iter();
                primitives.any(|it| self.is_opaque(it)) && casts(placed)
            });
            let (part, bodies) = (part.clone(), Vec::from_iter(bodies));
            (!bodies.is_empty()).then_some(Choice {
                part,
                bodies,
                caster,
            })
        };
        let Some(names) = &table.casters else {
            let casts = |it: &model::Instance| !self.is_ground(it) && !self.glows(it);
            let parts = self.parts.iter().enumerate();
            return Ok(parts
                .filter_map(|(index, it)| choice(it, index, &casts))
                .collect());
        };
        let mut choices = BTreeMap::new();
        for (caster, name) in names.iter().enumerate() {
            let parts = self.parts_of(name)?;
            let own = Vec::from_iter(parts.iter().filter_map(|it| choice(it, caster, &|_| true)));
            let message = "this object has no opaque model or shape to cast a shadow";
            self.source.require(!own.is_empty(), name, message)?;
            for choice in own {
                choices.entry(choice.bodies[0]).or_insert(choice);
            }
        }
        Ok(choices.into_values().collect())
    }

    /// Whether it is level and flat, and no higher than the origin.
    fn is_ground(&self, placed: &model::Instance) -> bool {
        let positions = self.world.meshes[placed.mesh].positions();
        let bounds = Bounds::around(positions.map(|it| placed.transform.transform_point3(it)));
        let size = bounds.max - bounds.min;
        size.y < size.x.min(size.z) / 20.0 && bounds.min.y <= bounds.radius / 200.0
    }

    fn glows(&self, placed: &model::Instance) -> bool {
        let primitives = self.world.meshes[placed.mesh].primitives.iter();
        let mut materials = primitives.map(|it| &self.world.materials[it.material]);
        materials.all(|it| {
            let emits = it.emission.max_element() >= 1.0 && it.emission_texture.is_none();
            emits || (it.unlit && it.color.truncate().max_element() > 1.0)
        })
    }

    fn add_marks(&mut self, part: &Part<'_>, owner: u32) {
        let materials: Vec<MaterialRecord> = self.writer.records();
        let instances: Vec<Instance> = self.writer.records();
        for instance in part.stored.clone() {
            if !materials[instances[instance as usize].material as usize].is_blended() {
                self.writer.push(MarkRecord { instance, owner });
            }
        }
    }

    /// `skin` is the character that bends them, and the matrix from them to the node.
    fn store_proxies(
        &mut self,
        [node, owner]: [u32; 2],
        skin: Option<(u32, DAffine3)>,
        proxies: Vec<(Primitive, f64)>,
    ) -> Result<()> {
        let bias = proxies.iter().fold(0.0, |most, it| it.1.max(most));
        let mut joined = Primitive::default();
        proxies.into_iter().for_each(|it| joined.absorb(it.0));
        let bare = Material {
            unlit: true,
            ..Material::default()
        };
        let mut model = Model::single(joined, bare);
        model.instances[0].transform = skin.unwrap_or_default().1;
        let baked = bake::model(&model, &self.fit.options(self.preset))?;
        for placed in &baked.instances {
            let (mesh, writer) = (baked.meshes[placed.mesh].view(), &mut self.writer);
            let stored = writer.mesh(&baked.meshes[placed.mesh]);
            let record = CasterRecord {
                node,
                mesh: skin.map_or(stored, |it| writer.claim(stored, it.0)),
                neighbours: writer.store(bytemuck::cast_slice(&proxy::neighbours(&mesh))),
                transform: placed.transform,
                bias: fixed(bias),
                owner,
            };
            writer.push(record);
        }
        Ok(())
    }
}

/// Whether a step or a simulation moves a node or any that carries it.
fn can_move(start: u32, nodes: &[Node], steps: &[Step]) -> bool {
    let node = |index: u32| nodes.get(index as usize);
    let moves = |step: &Step| step.cycle.period != 0 || step.track.key_count != 0;
    std::iter::successors(node(start), |it| node(it.parent)).any(|it| {
        let own = &steps[it.first_step as usize..][..it.step_count as usize];
        it.driver != NONE || own.iter().any(moves)
    })
}
