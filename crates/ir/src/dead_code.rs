//! Dead-code elimination, so that a program has no variable that it does not use.

use super::tree::{Block, Op, Primitive, Stmt, Var};
use rustc_hash::FxHashSet;

/// The variables that some statements read, and those that they change.
#[derive(Default)]
pub struct Uses {
    pub read: FxHashSet<Var>,
    pub changed: FxHashSet<Var>,
}

impl Uses {
    pub fn of(block: &[Stmt]) -> Self {
        let mut uses = Self::default();
        uses.add(block);
        uses
    }

    fn add(&mut self, block: &[Stmt]) {
        for stmt in block {
            if let Stmt::Change(var, ..) = stmt {
                self.changed.insert(var.clone());
            }
            let (ops, blocks) = stmt.parts();
            for op in ops {
                op.walk(&mut |part| {
                    if let Op::Var(var) = part {
                        self.read.insert(var.clone());
                    }
                });
            }
            blocks.into_iter().for_each(|inner| self.add(inner));
        }
    }
}

/// Removes each variable that is never read. Input is still read, and with `keeps_faults`, so is
/// whatever may be a fault of the rules worked out.
pub fn remove_dead_code(block: &mut Block, keeps_faults: bool) {
    while sweep(block, &Uses::of(block), keeps_faults) {}
}

/// True if it removed something.
fn sweep(block: &mut Block, uses: &Uses, keeps_faults: bool) -> bool {
    let is_dead = |var: &Var| !var.is_shared && !uses.read.contains(var);
    let (before, mut has_swept) = (block.len(), false);
    let mut is_empty = |inner: &mut Block| {
        has_swept |= sweep(inner, uses, keeps_faults);
        inner.is_empty()
    };
    block.retain_mut(|stmt| match stmt {
        Stmt::Let(var, _) | Stmt::Declare(var) | Stmt::Change(var, ..) if is_dead(var) => {
            let is_input = |op: &Op| matches!(op, Op::Apply(Primitive::Call(name, _), _) if name.starts_with("read_"));
            let is_needed = |op: &&Op| is_input(op) || (keeps_faults && op.may_fail());
            let needed = stmt.parts().0.iter().find(is_needed).cloned();
            needed.map(|op| *stmt = Stmt::Do(op)).is_some()
        }
        Stmt::If(_, then, otherwise) => !(is_empty(then) & is_empty(otherwise)),
        Stmt::For(_, _, body) | Stmt::While(_, body) | Stmt::Scope(body) => !is_empty(body),
        _ => true,
    });
    has_swept || block.len() < before
}
