//! The moves of a recurrence as comprehensions: for each offer, the loops and tests that lead to it.

use ir::{Op, Stmt, Var};

/// A larger expression would come only from names that are defined by each other many times over.
const LARGEST: usize = 400;

#[derive(Clone)]
pub(crate) enum Clause {
    Each(Var, Op),
    Test(Op),
}

/// It reads no variable that the code defines, but for those of its loops.
#[derive(Clone)]
pub(crate) struct Path {
    pub(crate) clauses: Vec<Clause>,
    pub(crate) offer: Op,
}

/// `None` if the code changes a variable.
pub(crate) fn paths(block: &[Stmt]) -> Option<Vec<Path>> {
    let mut found = Vec::new();
    follow(block, Vec::new(), Vec::new(), &mut found).map(|()| found)
}

fn follow(
    block: &[Stmt],
    mut clauses: Vec<Clause>,
    mut values: Vec<(Var, Op)>,
    found: &mut Vec<Path>,
) -> Option<()> {
    for stmt in block {
        let own = stmt.parts().0.first().map_or(Op::Truth(true), |op| op.substituted(&values));
        (own.size() <= LARGEST).then_some(())?;
        let with = |more: Vec<Clause>| [clauses.clone(), more].concat();
        match stmt {
            Stmt::Let(var, _) => values.push((var.clone(), own)),
            Stmt::Offer(_) => found.push(Path { clauses: clauses.clone(), offer: own }),
            // A loop is left only where the test would fail at every later turn too.
            Stmt::If(_, then, none) if then[..] == [Stmt::Break] && none.is_empty() => {
                clauses.push(Clause::Test(own.negated()))
            }
            Stmt::If(_, then, none) if none.is_empty() => {
                follow(
                    then,
                    with(own.conjuncts().iter().cloned().map(Clause::Test).collect()),
                    values.clone(),
                    found,
                )?;
            }
            Stmt::For(var, _, body) => {
                follow(body, with(vec![Clause::Each(var.clone(), own)]), values.clone(), found)?
            }
            Stmt::Scope(body) => follow(body, clauses.clone(), values.clone(), found)?,
            _ => return None,
        }
    }
    Some(())
}
