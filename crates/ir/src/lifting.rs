//! Lambda lifting: a variable that a function uses and does not declare, such as the data or a table,
//! becomes its parameter and that of its callers.

use crate::tree::{Function, Op, Primitive, Stmt, Var, rewrite};

/// `main` is the last function, and declares all such variables.
pub fn lift(functions: &mut [Function]) {
    let mut free = vec![Vec::new(); functions.len()];
    loop {
        let next: Vec<_> =
            functions.iter().map(|it| free_variables(it, functions, &free)).collect();
        if next.iter().map(Vec::len).eq(free.iter().map(Vec::len)) {
            break;
        }
        free = next;
    }
    let names: Vec<_> = functions.iter().map(|function| function.name.clone()).collect();
    for (function, own) in functions.iter_mut().zip(&free) {
        function.parameters.splice(..0, own.iter().cloned());
        rewrite(&mut function.body, &mut |op| {
            if let Op::Apply(Primitive::Call(name, _), arguments) = op
                && let Some(at) = names.iter().position(|known| known == name)
            {
                arguments.splice(..0, free[at].iter().map(Var::op));
            }
        });
    }
}

/// Tables come first. `free` has what is known of each function so far.
fn free_variables(function: &Function, functions: &[Function], free: &[Vec<Var>]) -> Vec<Var> {
    let (mut used, mut declared) = (Vec::new(), function.parameters.clone());
    list_variables(&function.body, &mut used, &mut declared);
    for stmt in &function.body {
        stmt.walk(&mut |op| match op {
            Op::Var(var) => used.push(var.clone()),
            Op::Generator(loops) => list_variables(loops, &mut used, &mut declared),
            Op::Apply(Primitive::Call(name, _), _) => {
                let callees = functions.iter().zip(free).filter(|(it, _)| it.name == *name);
                used.extend(callees.flat_map(|(_, free)| free.iter().cloned()));
            }
            _ => {}
        });
    }
    let mut found: Vec<Var> = Vec::new();
    for var in used {
        if !declared.contains(&var) && !found.contains(&var) {
            found.push(var);
        }
    }
    let (shared, others): (Vec<_>, Vec<_>) = found.into_iter().partition(|var| var.is_shared);
    [shared, others].concat()
}

fn list_variables(block: &[Stmt], changed: &mut Vec<Var>, declared: &mut Vec<Var>) {
    for stmt in block {
        match stmt {
            Stmt::Let(var, _) | Stmt::Declare(var) | Stmt::For(var, ..) => {
                declared.push(var.clone())
            }
            Stmt::Change(var, ..) => changed.push(var.clone()),
            _ => {}
        }
        stmt.parts().1.into_iter().for_each(|inner| list_variables(inner, changed, declared));
    }
}
