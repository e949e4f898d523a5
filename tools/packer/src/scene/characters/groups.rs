//! Turns bones into chains and sheets: a joint at each bone's tip, and the links between them.

use std::collections::HashMap;

use anyhow::Result;
use bytemuck::cast_slice;
use halation_core::cartridge::Dial;
use halation_core::cartridge::characters::{CharacterRecord, Collider, Group, JointRecord};
use halation_core::math::Fx;
use halation_core::motion::Link;

use super::anatomy::Anatomy;
use super::{Character, Strands};
use crate::studio::fixed;
use crate::writer::Writer;

/// One table, and the bones that are its.
struct Claim<'t> {
    table: &'t Strands,
    is_sheet: bool,
    /// In the table's order.
    named: Vec<usize>,
    /// In the rig's order.
    bones: Vec<usize>,
}

/// The groups of `physics`, with the influences that `table` gives single bones.
pub fn store(
    writer: &mut Writer,
    anatomy: &Anatomy<'_>,
    label: &str,
    [physics, table]: [&Character; 2],
    colliders: &[Collider],
) -> Result<Vec<Group>> {
    let claims = claims(anatomy, physics)?;
    let mut influences = HashMap::new();
    for (name, keyed) in table.motion.iter().flatten() {
        let dial = writer.dial(&format!("{label}.motion.{name}"), Some(keyed), 0.0);
        for bone in anatomy.bones(std::slice::from_ref(name))? {
            let is_simulated = claims.iter().any(|it| it.bones.contains(&bone));
            let message = "`motion` is for bones in a `chain` or a `sheet`";
            anatomy.source.require(is_simulated, name, message)?;
            influences.insert(bone, dial);
        }
    }
    let mut groups = Vec::new();
    for claim in &claims {
        let (table, first) = (claim.table, &anatomy.rig.bones[claim.bones[0]].name);
        let key = |key: &str| format!("{label}.{first}.{key}");
        let influence = writer.dial(&key("motion"), table.motion.as_ref(), 0.1);
        let (joints, links) = claim.string(anatomy, influence, &influences)?;
        let moves = |bone: u32| {
            anatomy
                .line(bone as usize)
                .any(|it| claim.bones.contains(&it))
        };
        let met = (0..).zip(colliders);
        let met = met.filter(|(_, it)| !it.ends.iter().any(|end| moves(end.bone)));
        let against = table
            .against
            .as_ref()
            .map(|it| anatomy.bones(it))
            .transpose()?;
        let is_chosen = |bone: u32| {
            against
                .as_ref()
                .is_none_or(|it| it.contains(&(bone as usize)))
        };
        let met = met.filter(|(_, it)| is_chosen(it.ends[0].bone));
        let thickness = table
            .thickness
            .map_or(anatomy.baked.size / 100.0, |it| it.0);
        groups.push(Group {
            joints: writer.store(cast_slice(&joints)),
            links: writer.store(cast_slice(&links)),
            colliders: met.fold(0, |bits, (index, _)| bits | 1 << index),
            thickness: fixed(thickness * anatomy.baked.unit),
            friction: writer.dial(&key("friction"), table.friction.as_ref(), 0.5),
            drag: writer.dial(&key("drag"), table.drag.as_ref(), 2.0),
        });
    }
    Ok(groups)
}

/// Each bone goes to the table that names it, or else to the one that has its parent. Those that
/// carry others come first.
fn claims<'t>(anatomy: &Anatomy<'_>, physics: &'t Character) -> Result<Vec<Claim<'t>>> {
    let chains = physics.chain.iter().flatten().map(|it| (it, false));
    let sheets = physics.sheet.iter().flatten().map(|it| (it, true));
    let (mut claims, mut owners) = (Vec::new(), vec![None; anatomy.rig.bones.len()]);
    for (at, is_sheet) in chains.chain(sheets) {
        let (table, most) = (at.get_ref(), CharacterRecord::MAX_PARTS);
        let require = |holds, message: &str| anatomy.source.require(holds, at, message);
        let named = anatomy.bones(table.bones.as_deref().unwrap_or_default())?;
        require(!named.is_empty(), "it needs `bones`, a list of names")?;
        require(
            is_sheet || table.closed.is_none(),
            "`closed` is for a `sheet`",
        )?;
        require(
            claims.len() < most,
            &format!("a character has at most {most} chains and sheets"),
        )?;
        for &bone in &named {
            let name = &anatomy.rig.bones[bone].name;
            let is_free = owners[bone].replace(claims.len()).is_none();
            require(
                is_free,
                &format!("the bone \"{name}\" is named twice in chains and sheets"),
            )?;
        }
        claims.push(Claim {
            table,
            is_sheet,
            named,
            bones: Vec::new(),
        });
    }
    for (index, bone) in anatomy.rig.bones.iter().enumerate() {
        let inherited = owners[bone.parent].filter(|&it| claims[it].table.children != Some(false));
        owners[index] = owners[index].or(inherited);
        if let Some(owner) = owners[index] {
            claims[owner].bones.push(index);
        }
    }
    claims.sort_by_key(|it| anatomy.line(it.bones[0]).count());
    Ok(claims)
}

impl Claim<'_> {
    fn string(
        &self,
        anatomy: &Anatomy<'_>,
        influence: Dial,
        influences: &HashMap<usize, Dial>,
    ) -> Result<(Vec<JointRecord>, Vec<Link>)> {
        let has = |bone: usize| self.bones.contains(&bone);
        let depth = |bone: usize| anatomy.line(bone).skip(1).take_while(|&it| has(it)).count();
        let deepest = self.bones.iter().map(|&it| depth(it)).fold(1, usize::max);
        let default = if self.is_sheet { 400.0 } else { 60.0 };
        let spring = fixed(self.table.stiffness.map_or(default, |it| it.0));
        let link = |ends: [usize; 2], stiffness| Link {
            ends: ends.map(|it| it as u16),
            length: Fx::ZERO,
            stiffness,
        };
        let (mut joints, mut links) = (Vec::new(), Vec::new());
        // By bone: the joints at its two ends.
        let mut ends = HashMap::<usize, [usize; 2]>::new();
        for &bone in &self.bones {
            let own = influences.get(&bone);
            let taper = (self.table.taper)
                .filter(|_| own.is_none())
                .map_or(1.0, |it| it.0);
            let mut add = |at| {
                joints.push(JointRecord {
                    site: anatomy.baked.site(bone, at)?,
                    influence: own.copied().unwrap_or(influence),
                    share: fixed(taper.powf(depth(bone) as f64 / deepest as f64)),
                });
                anyhow::Ok(joints.len() - 1)
            };
            let parent = ends.get(&anatomy.rig.bones[bone].parent).copied();
            let root = parent.map_or_else(|| add(anatomy.origin(bone)), |it| Ok(it[1]))?;
            let tip = add(anatomy.tip(bone, has))?;
            ends.insert(bone, [root, tip]);
            links.push(link([root, tip], Link::ABSOLUTE));
            // A spring across two links resists bending.
            links.extend(
                parent
                    .filter(|_| !self.is_sheet)
                    .map(|it| link([it[0], tip], spring)),
            );
        }
        if self.is_sheet {
            let roots = self.named.iter().filter(|&&it| depth(it) == 0);
            let mut roots: Vec<usize> = roots.copied().collect();
            if self.table.closed == Some(true) && roots.len() > 2 {
                roots.push(roots[0]);
            }
            let next = |&bone: &usize| anatomy.children(bone).find(|&it| has(it));
            for pair in roots.windows(2) {
                let [a, b] = [0, 1].map(|it| std::iter::successors(Some(pair[it]), next));
                links.extend(
                    a.zip(b)
                        .map(|(a, b)| link([ends[&a][1], ends[&b][1]], spring)),
                );
            }
        }
        links.retain(|it| it.stiffness > 0);
        Ok((joints, links))
    }
}
