//! Puts new ops in among the old.

use crate::machine::{
    code::{Code, Site},
    op::Op,
};

/// Ops that are to run before an old one, by whichever way play comes to it. Their own jumps count
/// from the first of them.
pub(super) struct Insertion {
    before: usize,
    ops: Vec<(Op, Site)>,
}

impl Insertion {
    pub fn before(at: usize) -> Self {
        Self {
            before: at,
            ops: vec![],
        }
    }

    pub fn push(&mut self, op: Op, site: Site) {
        self.ops.push((op, site));
    }
}

pub(super) fn splice(code: &mut Code, mut insertions: Vec<Insertion>) {
    insertions.sort_by_key(|insertion| insertion.before);
    let mut insertions = insertions.into_iter().peekable();
    let old_ops = std::mem::take(&mut code.ops);
    let old_sites = std::mem::take(&mut code.sites);
    // By old op: where a jump to it now lands, and where it now is.
    let mut landings = Vec::with_capacity(old_ops.len());
    let mut places = Vec::with_capacity(old_ops.len());

    for (at, (op, site)) in old_ops.into_iter().zip(old_sites).enumerate() {
        landings.push(code.ops.len() as u32);
        while let Some(insertion) = insertions.next_if(|insertion| insertion.before == at) {
            let first = code.ops.len() as u32;
            for (mut op, site) in insertion.ops {
                if let Some(target) = op.target_mut() {
                    *target += first;
                }
                code.ops.push(op);
                code.sites.push(site);
            }
        }
        places.push(code.ops.len());
        code.ops.push(op);
        code.sites.push(site);
    }

    for at in places {
        if let Some(target) = code.ops[at].target_mut() {
            *target = landings[*target as usize];
        }
    }
}
