//! Lowers what reads the data of a case: its slots, grids and graphs, and sums over its slices.

use super::Lowering;
use crate::tree::{Op, Primitive, Stmt, Type, Var, refuse};
use base::{Int, Result};
use rules::expr::{self, Domain, Expr, Items, List, Loop};
use rules::intrinsic::{GridFunction, Intrinsic};
use rules::model::{Extent, Variable};
use rules::operator::{Binary, Fold};
use rules::view::View;
use rules::{GraphFunction, GraphKind, Grid};

/// A graph's lists are indexed by the vertices themselves, so the first must be near 0.
const GREATEST_FIRST_VERTEX: usize = 1000;

#[derive(Clone, Default)]
pub(super) struct Data {
    /// The value of each slot of a record, once it has one. That of a graph lists the ends of its edges.
    slots: Vec<Option<Op>>,
    graphs: Vec<(usize, Graph)>,
    pub(super) transposed: Vec<[Op; 2]>,
}

/// Whatever of this no rule reads is removed as dead code.
#[derive(Clone)]
struct Graph {
    vertices: [Op; 2],
    neighbours: Op,
    edges: Op,
    /// For a tree: the depths, the parents and the children.
    rooted: Option<[Op; 3]>,
}

fn rows_of(numbers: &[Int]) -> Op {
    let rows: Vec<_> = Grid::of(numbers).rows().map(|row| Op::Numbers(row.into())).collect();
    if rows.is_empty() { Op::empty(Type::numbers().list()) } else { Primitive::ListOf.of(rows) }
}

impl Lowering<'_> {
    pub fn fill(&mut self, slot: usize, value: Op) {
        let slots = &mut self.data.slots;
        slots.resize(slots.len().max(slot + 1), None);
        slots[slot] = Some(value);
    }

    pub fn has_slot(&self, slot: usize) -> bool {
        self.slot(slot).is_ok()
    }

    pub fn slot(&self, slot: usize) -> Result<Op> {
        self.data.slots.get(slot).cloned().flatten().map_or(refuse("data"), Ok)
    }

    /// Runs `write` with other values in some slots.
    pub(super) fn with_slots<T>(
        &mut self,
        values: Vec<(usize, Op)>,
        write: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        let outer = self.data.slots.clone();
        values.into_iter().for_each(|(slot, value)| self.fill(slot, value));
        let result = write(self);
        self.data.slots = outer;
        result
    }

    /// Fills the slots that settings give.
    pub fn fill_settings(&mut self) {
        for (slot, variable) in self.rules.declarations() {
            let Some(numbers) = self.rules.values.get(slot).map(rules::Datum::numbers) else {
                continue;
            };
            let value = match variable.kind() {
                expr::Type::Grid => rows_of(numbers),
                expr::Type::List => Op::Numbers(numbers.into()),
                _ => Op::Number(numbers[0].clone()),
            };
            let value = self.named(&variable.name, value);
            self.fill(slot, value);
        }
    }

    /// Computes the data, and builds the graphs, whose sources have been read.
    pub fn complete_data(&mut self) -> Result<()> {
        for (slot, variable) in self.rules.declarations().skip(self.rules.variables.len()) {
            let mut sources = variable.expressions().flat_map(Expr::slots);
            if !sources.all(|source| self.is_complete(source)) || self.is_complete(slot) {
                continue;
            }
            if let Some(start) = &variable.start {
                let value = self.starting_value(variable, &start.expr)?;
                self.fill(slot, value);
            } else if self.has_slot(slot) {
                self.build_graph(slot, variable)?;
            }
        }
        Ok(())
    }

    pub(super) fn is_complete(&self, slot: usize) -> bool {
        let is_graph = slot < self.rules.slot_count() && self.rules.declared(slot).graph.is_some();
        if is_graph { self.graph(slot).is_ok() } else { self.has_slot(slot) }
    }

    /// The value that an expression gives a variable. A number fills an array or a grid.
    pub(super) fn starting_value(&mut self, variable: &Variable, start: &Expr) -> Result<Op> {
        let value = self.value(start)?;
        self.shaped(variable, value)
    }

    pub(super) fn shaped(&mut self, variable: &Variable, mut value: Op) -> Result<Op> {
        if variable.is_array() && value.kind() == Type::Number {
            if let Extent::Fixed(length) = variable.extent {
                value = Primitive::Repeated.of([value, Op::number(length)]);
            }
            for length in variable.lengths.iter().flatten().rev() {
                value = Primitive::Repeated.of([value, self.value(length)?]);
            }
        }
        Ok(self.in_order(&variable.name, value, variable.is_sorted))
    }

    /// Says that each number of a list or a grid lies between two others.
    pub fn assume_between(&mut self, list: &Op, [least, most]: [Op; 2]) {
        let each = Var::new("each", Type::Number).op();
        let bounds =
            vec![each.clone().join(Binary::Ge, least), each.clone().join(Binary::Le, most)];
        let operands = [list.clone(), each, Op::fold(Fold::All, bounds), Op::Truth(true)];
        self.add(Stmt::Assume(Primitive::Every.of(operands)));
    }

    /// The first and the last vertex of the graph in a slot.
    pub fn vertices(&mut self, slot: usize) -> Result<[Op; 2]> {
        let Some(graph) = &self.rules.declared(slot).graph else { return refuse("data") };
        let first = graph.vertices[0].as_constant().and_then(|first| first.index());
        match first.filter(|&first| first <= GREATEST_FIRST_VERTEX) {
            Some(first) => Ok([Op::number(first), self.value(&graph.vertices[1])?]),
            None => refuse("graph(…)"),
        }
    }

    fn build_graph(&mut self, slot: usize, variable: &Variable) -> Result<()> {
        let (Some(declared), ends) = (&variable.graph, self.slot(slot)?) else { return Ok(()) };
        let vertices = self.vertices(slot)?;
        let (size, grid) = (vertices[1].clone().plus(Op::number(1)), Type::numbers().list());
        let is_tree = declared.kind == GraphKind::Tree;
        let last_edge = match is_tree {
            true => size.clone(),
            false => ends.clone().length().with(Binary::Div, 2),
        }
        .minus(Op::number(1));
        self.assume_between(&ends, vertices.clone());
        let build = |this: &mut Self, ending: &str, call: Op, range: [Op; 2]| {
            let built = this.define(&format!("{}{ending}", variable.name), call).op();
            this.add(Stmt::Assume(built.clone().length().join(Binary::Eq, size.clone())));
            if built.kind() == grid {
                let most = last_edge.clone().plus(Op::number(1));
                this.add(Stmt::Assume(
                    Primitive::Rows { are_equal: false }.of([built.clone(), most]),
                ));
            }
            this.assume_between(&built, range);
            this.add(Stmt::Do(Primitive::Input { is_checked: false }.of([built.clone()])));
            built
        };
        let of_edges = |name| {
            let is_directed = Op::Truth(declared.kind.is_directed());
            Op::call(name, grid.clone(), [ends.clone(), size.clone(), is_directed])
        };
        let neighbours = build(self, "", of_edges("adjacency"), vertices.clone());
        let edges =
            build(self, "_edges", of_edges("incidence"), [Op::number(0), last_edge.clone()]);
        if !declared.kind.is_directed() {
            self.data.transposed.push([neighbours.clone(), neighbours.clone()]);
        } else if self.rules.goal.endless.is_some() {
            let backwards = [Primitive::Reversed.of([ends.clone()]), size.clone(), Op::Truth(true)];
            let sources = build(
                self,
                "_sources",
                Op::call("adjacency", grid.clone(), backwards),
                vertices.clone(),
            );
            self.data.transposed.push([neighbours.clone(), sources]);
        }
        let mut rooted = None;
        if is_tree {
            let root =
                declared.root.as_ref().map_or(Ok(vertices[0].clone()), |it| self.value(it))?;
            let call = Op::call("depths", Type::numbers(), [neighbours.clone(), root]);
            let depths = build(self, "_depth", call, [Op::number(0), size.clone()]);
            let by_depth = |name, kind| Op::call(name, kind, [neighbours.clone(), depths.clone()]);
            let parents =
                build(self, "_parent", by_depth("parents", Type::numbers()), vertices.clone());
            let children =
                build(self, "_children", by_depth("children", grid.clone()), vertices.clone());
            rooted = Some([depths, parents, children]);
        }
        self.data.graphs.push((slot, Graph { vertices, neighbours, edges, rooted }));
        Ok(())
    }

    fn graph(&self, slot: usize) -> Result<&Graph> {
        let found = self.data.graphs.iter().find(|(its, _)| *its == slot);
        found.map_or(refuse("data"), |(_, graph)| Ok(graph))
    }

    /// The range that a domain is, if it lists the vertices of a graph.
    pub(super) fn as_vertices(&self, domain: &Domain) -> Option<Op> {
        let Domain::List(Expr::Apply(Intrinsic::Graph(GraphFunction::Vertices, slot), _)) = domain
        else {
            return None;
        };
        let [first, last] = self.graph(*slot).ok()?.vertices.clone();
        Some(first.through(last))
    }

    #[inline(never)]
    pub(super) fn intrinsic(&mut self, intrinsic: &Intrinsic, operands: &[Expr]) -> Result<Op> {
        let constants = |list: &Expr| match list.items() {
            Some(Items::List(items)) => {
                items.iter().map(Expr::as_constant).collect::<Option<Vec<_>>>()
            }
            _ => None,
        };
        match intrinsic {
            Intrinsic::AsGrid => {
                constants(&operands[0]).map_or_else(|| self.op(&operands[0]), |it| Ok(rows_of(&it)))
            }
            Intrinsic::Grid(function) => self.of_grid(*function, operands),
            Intrinsic::Graph(function, slot) => self.of_graph(*function, *slot, operands),
            Intrinsic::Ask(query) => self.ask(query, operands),
            Intrinsic::OverCases => refuse("sum_over_cases"),
        }
    }

    fn of_grid(&mut self, function: GridFunction, operands: &[Expr]) -> Result<Op> {
        let mut ops = self.ops(operands)?;
        Ok(match function {
            GridFunction::Height => ops.remove(0).length(),
            GridFunction::Row => ops.remove(0).at(ops.remove(0)),
            GridFunction::Cell => self.cell(ops.remove(0), ops.remove(0), ops.remove(0)),
            GridFunction::Slice => {
                ops.pop_if(|end| *end == Op::number(i64::MAX));
                ops[1..]
                    .iter_mut()
                    .for_each(|end| *end = Op::fold(Fold::Max, vec![end.clone(), Op::number(0)]));
                Primitive::Slice.of(ops)
            }
            GridFunction::Join => Primitive::Join.of(ops),
            GridFunction::Sorted => Primitive::Sorted.of(ops),
            GridFunction::Reversed => Primitive::Reversed.of(ops),
            GridFunction::Distinct => Primitive::View(View::Distinct).of(ops),
            GridFunction::Place => return refuse("for"),
        })
    }

    fn of_graph(&mut self, function: GraphFunction, slot: usize, operands: &[Expr]) -> Result<Op> {
        use GraphFunction::*;
        let (mut ops, graph) = (self.ops(operands)?, self.graph(slot)?.clone());
        let call =
            |name, gives, first: &[Op], ops: &[Op]| Op::call(name, gives, [first, ops].concat());
        Ok(match (function, graph.rooted) {
            (Neighbours, _) => graph.neighbours.at(ops.remove(0)),
            (Edges, _) => graph.edges.at(ops.remove(0)),
            (Vertices, _) => Op::call("numbers_between", Type::numbers(), graph.vertices),
            (Across, _) => call("across", Type::Number, &[self.slot(slot)?], &ops),
            (Depth, Some([depths, ..])) => depths.at(ops.remove(0)),
            (Parent, Some([_, parents, _])) => parents.at(ops.remove(0)),
            (Children, Some([.., children])) => children.at(ops.remove(0)),
            (Subtree, Some([.., children])) => call("subtree", Type::numbers(), &[children], &ops),
            (Distance, Some([depths, parents, _])) => {
                call("distance_between", Type::Number, &[depths, parents], &ops)
            }
            (Connected, _) => return refuse("connected"),
            _ => return refuse("simple"),
        })
    }

    /// A sum or a count over a slice of a list that no move changes, as a difference of prefix sums.
    pub(super) fn by_prefix_sums(&mut self, fold: Fold, items: &Items) -> Result<Option<Op>> {
        let Some((list, term)) = summed_list(fold, items).filter(|_| self.prefix_sums.is_some())
        else {
            return Ok(None);
        };
        let whole = match list.as_list() {
            Some(List::Slice { list, .. }) => list,
            _ => &list,
        };
        let is_lasting = match whole.as_whole() {
            Some(expr::Array::State { variable, .. }) => {
                !self.rules.changes(variable) || self.holding(variable) == super::Holding::Window
            }
            _ => matches!(whole, Expr::Data(..)),
        };
        if !is_lasting {
            return Ok(None);
        }
        let Op::Apply(_, ends) = self.window(&list)? else { return Ok(None) };
        let key = Expr::Fold(
            fold,
            Items::List([whole.clone()].into_iter().chain(term.clone()).collect()),
        );
        let sums = match self.prefix_sums.iter().flatten().find(|(known, ..)| *known == key) {
            Some((_, sums, _)) => sums.clone(),
            None => self.make_prefix_sums(key, &ends[0], term.as_ref())?,
        };
        Ok(Some(sums.op().at(ends[2].clone()).minus(sums.op().at(ends[1].clone()))))
    }

    /// `term` reads the element as its first local.
    fn make_prefix_sums(&mut self, key: Expr, list: &Op, term: Option<&Expr>) -> Result<Var> {
        let (made, sums) = self.apart(|this| {
            let mut terms = list.clone();
            if let Some(term) = term {
                let mapped = this.define("terms", Op::empty(Type::numbers()));
                this.names = super::Names::default();
                this.for_each("x", terms, |this, element| {
                    this.bind(0, element);
                    this.value(term).map(|term| this.add(mapped.push(term)))
                })?;
                this.add(Stmt::Assume(
                    mapped.op().length().join(Binary::Eq, list.clone().length()),
                ));
                terms = mapped.op();
            }
            Ok(this.define("prefix", Primitive::PrefixSums.of([terms])))
        })?;
        self.prefix_sums
            .iter_mut()
            .for_each(|all| all.push((key.clone(), sums.clone(), made.clone())));
        Ok(sums)
    }
}

/// The list that a sum or a count runs over, and its term if that is not the element itself. The
/// term has the element as its first local, reads nothing else that varies, and cannot fail.
fn summed_list(fold: Fold, items: &Items) -> Option<(Expr, Option<Expr>)> {
    let (item, Loop { local, domain }) = match (fold, items) {
        (Fold::Sum, Items::Elements(_) | Items::Array(_)) => {
            return Some((items.clone().into_list(), None));
        }
        (Fold::Sum | Fold::Count, Items::Each(item, loops)) if loops.len() == 1 => {
            (item, &loops[0])
        }
        _ => return None,
    };
    let (element, list) = match domain {
        Domain::List(list) if list.kind() == expr::Type::List => {
            (Expr::Local(*local), list.clone())
        }
        Domain::Range(first, last) => {
            // The rules would fail at an index out of range, so clamping changes nothing.
            let (element, list) = sure_element(item, *local)?;
            let end = last.clone().with(Binary::Add, 1);
            (element, Expr::list(List::Slice { list, start: Some(first.clone()), end: Some(end) }))
        }
        _ => return None,
    };
    let stand_in = Expr::Local(usize::MAX);
    let term = item.replace(&|part| (*part == element).then(|| stand_in.clone()));
    let is_free = !term.reads_variable(|_| true) && !term.reads_local(|it| it != usize::MAX);
    let term = term.replace(&|part| (*part == stand_in).then_some(Expr::Local(0)));
    let term =
        if fold == Fold::Count { term.choosing(Expr::number(1), Expr::number(0)) } else { term };
    (is_free && !term.may_fail()).then(|| (list, Some(term).filter(|it| *it != Expr::Local(0))))
}

/// An element at a loop's index that an item always reads, and its list.
fn sure_element(item: &Expr, index: usize) -> Option<(Expr, Expr)> {
    match item {
        Expr::Index(both) if both[1] == Expr::Local(index) => Some((item.clone(), both[0].clone())),
        Expr::Element(array, at) if **at == Expr::Local(index) => {
            Some((item.clone(), Expr::whole(*array)))
        }
        Expr::Binary(..) | Expr::Unary(..) => {
            item.operands().into_iter().find_map(|it| sure_element(it, index))
        }
        Expr::If(parts) => sure_element(&parts[0], index),
        _ => None,
    }
}
