//! Retrograde analysis, for games with cycles.
//!
//! Each state counts its moves. Working back from the ends of the game, a state is won by one move
//! that offers a win, and is lost once every move has offered a loss. The rest are drawn, or endless.

use super::inversion::predecessors;
use super::key::Key;
use super::memo::unpacked;
use super::{Code, LookUp, Maker, Table, value_in};
use crate::cost::Count;
use crate::layout::Layout;
use crate::passes::safety::is_safe_block;
use crate::terms::Method;
use ir::{Block, Function, Op, Primitive, Stmt, Type, Var, command, expand};
use rules::operator::{Binary, Fold, Unary};

const STEPS_PER_EDGE: f64 = 30.0;
const STEPS_PER_STATE: f64 = 150.0;
/// Its count, its place in the queue, and the head of its list of edges.
const NUMBERS_PER_STATE: f64 = 8.0;
/// A list may have room for twice what it holds.
const NUMBERS_PER_EDGE: f64 = 2.0;

/// The code for the number of a state.
type NumberOf<'a> = &'a dyn Fn(&[Op]) -> Op;

/// What is kept for each state, by its number.
#[derive(Clone)]
struct Counters {
    values: Var,
    moves_left: Var,
    /// The states that are won or lost, in the order in which that was found. If its cells are
    /// narrow, it has room for all from the start, after one that says how many there are.
    settled: Var,
    /// For each state, those with a move to it. Where a player may move again, that doubles each and adds 1.
    sources: Var,
    has_again: bool,
}

/// The state that an offer asks about, and the condition under which its player moves again.
fn edge_of(offer: &Op) -> (Op, Op) {
    match offer {
        Op::Apply(Primitive::Select, it) => (edge_of(&it[1]).0, it[0].clone()),
        Op::Apply(Primitive::Unary(Unary::Neg), it) => (edge_of(&it[0]).0, Op::Truth(false)),
        Op::Apply(Primitive::Call(..), it) => edge_of(&it[0]),
        _ => (offer.clone(), Op::Truth(true)),
    }
}

fn as_count(number: Op) -> Op {
    Op::call("narrow", Type::Int32, [number])
}

impl Counters {
    fn has_fixed_queue(&self) -> bool {
        self.settled.kind != Type::numbers()
    }

    fn in_queue(&self, place: Op) -> Op {
        value_in(self.settled.op().at(place), &Type::Number)
    }

    /// The first place in the queue, and its end.
    fn queue_ends(&self) -> [Op; 2] {
        match self.has_fixed_queue() {
            true => [Op::number(1), self.in_queue(Op::number(0)).plus(Op::number(1))],
            false => [Op::number(0), self.settled.op().length()],
        }
    }

    fn enqueue(&self, state: Op) -> Stmt {
        let (end, [_, place]) = (Var::new("end", Type::Number), self.queue_ends());
        let [in_place, counted] = [(end.op(), state.clone()), (Op::number(0), end.op())]
            .map(|(at, it)| self.settled.store(at, as_count(it)));
        if self.has_fixed_queue() {
            Stmt::Scope(vec![Stmt::Let(end, place), in_place, counted])
        } else {
            self.settled.push(state)
        }
    }

    /// Whether a cell of `moves_left` counts moves that are still open.
    fn is_open(&self, cell: Op) -> Op {
        let is_count =
            (self.values == self.moves_left).then(|| cell.clone().with(Binary::Lt, ir::FAR / 2));
        Op::fold(Fold::All, [cell.with(Binary::Gt, 0)].into_iter().chain(is_count).collect())
    }
}

impl Maker<'_> {
    /// A value with remoteness is far from any count, so it can take that one's place in a dense table.
    fn dense_counters(&self) -> Counters {
        let counters = self.counters();
        let is_far = self.algebra.greatest() == Some(ir::FAR);
        let values = if is_far { counters.moves_left.clone() } else { counters.values };
        // On our own machine, half the time of a large table is that of the first use of its memory.
        let settled = if self.wishes.is_checked() {
            Var::shared("settled", Type::Int32.list())
        } else {
            counters.settled
        };
        Counters { values, settled, ..counters }
    }

    fn counters(&self) -> Counters {
        let moves_again = |stmt: &Stmt| matches!(stmt, Stmt::Offer(offer) if edge_of(offer).1 != Op::Truth(false));
        Counters {
            values: Var::shared("table", self.cell().list()),
            moves_left: Var::shared("moves_left", Type::Int32.list()),
            settled: Var::shared("settled", Type::numbers()),
            sources: Var::shared("sources", Type::numbers().list()),
            has_again: self.space.recurrence.options.iter().any(|stmt| stmt.contains(&moves_again)),
        }
    }

    /// The function that counts the moves of a state, and gives its value if it has none. With
    /// `number_of`, it also notes the state among the sources of each move.
    fn list_moves(
        &self,
        counters: &Counters,
        count: &Var,
        number_of: Option<NumberOf>,
    ) -> Function {
        let (recurrence, own, found) = (
            &self.space.recurrence,
            Var::new("own", Type::Number),
            Var::new("count", Type::Number),
        );
        let mut options = recurrence.options.clone();
        expand(&mut options, &mut |stmt| {
            let Stmt::Offer(offer) = stmt else { return vec![stmt] };
            let ((target, again), named) = (edge_of(&offer), Var::new("target", Type::Number));
            let source = if counters.has_again {
                own.op().with(Binary::Mul, 2).plus(again.choosing(Op::number(1), Op::number(0)))
            } else {
                own.op()
            };
            let noting = [
                Stmt::Let(named.clone(), target),
                Stmt::Change(counters.sources.clone(), ir::Change::Push, vec![named.op(), source]),
            ];
            noting
                .into_iter()
                .filter(|_| number_of.is_some())
                .chain([found.accumulate(Fold::Sum, Op::number(1))])
                .collect()
        });
        super::supply(&mut options, &|state| {
            number_of.map_or(Op::number(0), |number_of| number_of(state))
        });
        let end = [
            count.store(
                own.op(),
                if count.kind == Type::numbers() { found.op() } else { as_count(found.op()) },
            ),
            found.op().with(Binary::Eq, 0).then(recurrence.stuck.clone()),
            Stmt::Return(Op::number(0)),
        ];
        let body = [
            self.checks(),
            recurrence.stops.clone(),
            vec![Stmt::Let(found, Op::number(0))],
            options,
            end.into(),
        ]
        .concat();
        Function::new(
            "list_moves",
            [vec![own], recurrence.state.clone()].concat(),
            Type::Number,
            body,
        )
    }

    fn settle(&self, counters: &Counters, state: Op, value: Op) -> Block {
        vec![counters.values.store(state.clone(), self.narrowed(value)), counters.enqueue(state)]
    }

    /// Tells a state what one of its moves offers.
    fn tell(&self, counters: &Counters, state: Op, offer: Op) -> Block {
        let [source, offered, left] =
            ["source", "offer", "left"].map(|name| Var::new(name, Type::Number));
        let before = value_in(counters.moves_left.op().at(source.op()), &Type::Number);
        let is_open = counters.is_open(before.clone());
        let fewer =
            offered.op().with(Binary::Gt, 0).choosing(Op::number(0), before.minus(Op::number(1)));
        let telling = [
            Stmt::Let(offered.clone(), offer),
            Stmt::Let(left.clone(), fewer),
            counters.moves_left.store(source.op(), as_count(left.op())),
            left.op().with(Binary::Eq, 0).then(self.settle(counters, source.op(), offered.op())),
        ];
        vec![Stmt::Let(source, state), is_open.then(telling)]
    }

    /// Goes through the queue. `visit` gets the number of a settled state, and its value.
    fn work_back(
        &self,
        counters: &Counters,
        visit: impl FnOnce(Op, Op) -> Option<Block>,
    ) -> Option<Block> {
        let [done, state, value] =
            ["done", "state", "value"].map(|name| Var::new(name, Type::Number));
        let mut body = vec![
            Stmt::Let(state.clone(), counters.in_queue(done.op())),
            Stmt::Let(value.clone(), value_in(counters.values.op().at(state.op()), &Type::Number)),
            done.accumulate(Fold::Sum, Op::number(1)),
        ];
        body.extend(visit(state.op(), value.op())?);
        let [first, end] = counters.queue_ends();
        Some(vec![
            Stmt::Let(done.clone(), first),
            Stmt::While(done.op().join(Binary::Lt, end), body),
        ])
    }

    fn along_edges(&self, counters: &Counters) -> Option<Block> {
        self.work_back(counters, |state, value| {
            let edge = Var::new("edge", Type::Number);
            let (source, again) = match counters.has_again {
                true => (
                    Primitive::Native(Binary::Div).of([edge.op(), Op::number(2)]),
                    edge.op().with(Binary::BitAnd, 1).with(Binary::Eq, 1),
                ),
                false => (edge.op(), Op::Truth(false)),
            };
            let offer =
                again.choosing(self.algebra.kept(value.clone()), self.algebra.passed(value));
            Some(vec![Stmt::For(
                edge,
                counters.sources.op().at(state),
                self.tell(counters, source, offer),
            )])
        })
    }

    /// Over every state of a dense table. `back` is the code that works back.
    fn over_all_states(
        &self,
        layout: &Layout,
        counters: &Counters,
        has_edges: bool,
        back: Block,
    ) -> Option<Table> {
        let index = |state: &[Op]| layout.index(state);
        let listing = self.list_moves(counters, &counters.moves_left, has_edges.then_some(&index));
        let all = |var: &Var, each: Op| {
            Stmt::Let(var.clone(), Primitive::Repeated.of([each, layout.size()]))
        };
        let mut setup = self.space.setup.clone();
        let is_apart = counters.values != counters.moves_left;
        setup.extend(is_apart.then(|| all(&counters.values, self.narrowed(Op::number(0)))));
        setup.push(all(&counters.moves_left, as_count(Op::number(0))));
        setup.extend(has_edges.then(|| all(&counters.sources, Op::empty(Type::numbers()))));
        let room =
            Primitive::Repeated.of([as_count(Op::number(0)), layout.size().plus(Op::number(1))]);
        let queue = if counters.has_fixed_queue() { room } else { Op::empty(Type::numbers()) };
        setup.push(Stmt::Let(counters.settled.clone(), queue));
        let [own, value] = ["own", "value"].map(|name| Var::new(name, Type::Number));
        let visit = vec![
            Stmt::Let(own.clone(), index(&self.state())),
            Stmt::Let(
                value.clone(),
                Op::call("list_moves", Type::Number, [vec![own.op()], self.state()].concat()),
            ),
            value.op().with(Binary::Ne, 0).then(self.settle(counters, own.op(), value.op())),
        ];
        setup.extend(layout.each_state(&self.space, visit)?.into_iter().chain(back));
        let (counters, owned) = (counters.clone(), layout.clone());
        let look_up: LookUp = Box::new(move |state| {
            let cell = value_in(counters.values.op().at(owned.index(state)), &Type::Number);
            if is_apart {
                cell
            } else {
                counters.is_open(cell.clone()).choosing(Op::number(0), cell)
            }
        });
        Some(self.weighed(
            Method::Retrograde { has_edges, is_explored: false },
            &layout.states(),
            (setup, vec![listing], look_up),
        ))
    }

    fn weighed(&self, method: Method, states: &Count, code: Code) -> Table {
        let (work, has_edges) = (
            self.work(&self.space.recurrence.options),
            matches!(method, Method::Retrograde { has_edges: true, .. }),
        );
        let (steps, numbers) = match has_edges {
            true => (
                work.steps.plus(&work.look_ups.times(&Count::of(STEPS_PER_EDGE))),
                work.look_ups.times(&Count::of(NUMBERS_PER_EDGE)),
            ),
            false => (work.steps.times(&Count::of(2.0)), Count::of(0.0)),
        };
        let steps = states.times(&steps.plus(&Count::of(STEPS_PER_STATE)));
        let bytes = states
            .times(&numbers.plus(&Count::of(NUMBERS_PER_STATE)))
            .times(&Count::of(self.wishes.bytes_per_number));
        Table::new(method, code, [steps, bytes])
    }

    pub(super) fn dense_retrograde(mut self) -> Option<Table> {
        let (layout, counters) = (
            Layout::unordered(&mut self.space).filter(|_| self.is_safe_everywhere())?,
            self.dense_counters(),
        );
        self.over_all_states(&layout, &counters, true, self.along_edges(&counters)?)
    }

    /// The moves to a state are worked out when it is settled, so no edge is kept.
    pub(super) fn inverted_retrograde(mut self) -> Option<Table> {
        let (layout, counters) = (
            Layout::unordered(&mut self.space).filter(|_| self.is_safe_everywhere())?,
            self.dense_counters(),
        );
        let after = Var::new("value", Type::Number);
        let listed = predecessors(&self.space, &layout, &after.op(), &|earlier, offer| {
            vec![Stmt::Offer(Op::tuple([earlier, &[offer]].concat()))]
        })?;
        let mut facts = self.space.at_state();
        (self.wishes.is_checked() || is_safe_block(&mut facts, self.space.functions, &listed))
            .then_some(())?;
        let (mut telling, mut unanalysed) = (listed.clone(), listed);
        expand(&mut telling, &mut |stmt| match stmt {
            Stmt::Offer(Op::Apply(Primitive::Tuple, mut it)) => {
                it.pop().map_or(Vec::new(), |offer| {
                    vec![Stmt::Scope(self.tell(&counters, layout.index(&it), offer))]
                })
            }
            other => vec![other],
        });
        expand(&mut unanalysed, &mut |stmt| {
            if matches!(stmt, Stmt::Offer(_)) { Vec::new() } else { vec![stmt] }
        });
        let parameters = [vec![after], self.space.state().to_vec()].concat();
        let back = self.work_back(&counters, |state, value| {
            Some(vec![command("tell_sources", [vec![value], layout.state_at(state)].concat())])
        })?;
        let mut table = self
            .over_all_states(&layout, &counters, false, back)
            .filter(|_| !layout.axes.is_empty())?;
        table.functions.push(Function::new("tell_sources", parameters, Type::Nothing, telling));
        Some(Table { unanalysed, ..table })
    }

    /// States are numbered as play reaches them. A start that is new has all of them worked out again.
    pub(super) fn explored_retrograde(mut self) -> Option<Table> {
        self.following.clear();
        let (key, counters, state) = (Key::new(&self), self.counters(), self.state());
        (!state.is_empty()).then_some(())?;
        let numbers =
            Var::shared("numbers", Type::Map([key.of(&state).kind(), Type::Number].into()));
        let states = Var::shared("states", Op::tuple(state.clone()).kind().list());
        let [counts, endings] =
            ["move_counts", "endings"].map(|name| Var::shared(name, Type::numbers()));
        let (place, [own, value, start]) = (
            Var::new("key", key.of(&state).kind()),
            ["own", "value", "start"].map(|name| Var::new(name, Type::Number)),
        );
        let numbering = vec![
            Stmt::Let(place.clone(), key.of(&state)),
            command("return_if_known", [numbers.op(), place.op()]),
            Stmt::Let(own.clone(), states.op().length()),
            numbers.store(place.op(), own.op()),
            states.push(Op::tuple(state.clone())),
            counts.push(Op::number(0)),
            counters.sources.push(Op::empty(Type::numbers())),
            Stmt::Return(own.op()),
        ];
        let number_of = |state: &[Op]| Op::call("number_of", Type::Number, state);
        let (mut explore, fields) = unpacked(self.space.state(), states.op().at(own.op()));
        explore.insert(0, Stmt::Let(own.clone(), endings.op().length()));
        explore.extend([
            Stmt::Let(
                value.clone(),
                Op::call("list_moves", Type::Number, [vec![own.op()], fields].concat()),
            ),
            endings.push(value.op()),
        ]);
        let is_unlisted = || endings.op().length().join(Binary::Lt, states.op().length());
        let afresh = vec![
            Stmt::While(is_unlisted(), explore),
            Stmt::Let(
                counters.moves_left.clone(),
                Primitive::Repeated.of([as_count(Op::number(0)), states.op().length()]),
            ),
            Stmt::Let(counters.settled.clone(), Op::empty(Type::numbers())),
            counters
                .values
                .set(Primitive::Repeated.of([self.narrowed(Op::number(0)), states.op().length()])),
            Stmt::For(
                own.clone(),
                Op::number(0).until(states.op().length()),
                vec![
                    counters.moves_left.store(own.op(), as_count(counts.op().at(own.op()))),
                    endings.op().at(own.op()).with(Binary::Ne, 0).then(self.settle(
                        &counters,
                        own.op(),
                        endings.op().at(own.op()),
                    )),
                ],
            ),
        ];
        let solving = vec![
            Stmt::Let(start.clone(), number_of(&state)),
            is_unlisted().then([afresh, self.along_edges(&counters)?].concat()),
            Stmt::Return(value_in(counters.values.op().at(start.op()), &Type::Number)),
        ];
        let of_state =
            |name, body| Function::new(name, self.space.state().to_vec(), Type::Number, body);
        let functions = vec![
            of_state("number_of", numbering),
            self.list_moves(&counters, &counts, Some(&number_of)),
            of_state("outcome", solving),
        ];
        let kept = [&numbers, &states, &counts, &endings, &counters.sources, &counters.values];
        let setup = self
            .space
            .setup
            .iter()
            .cloned()
            .chain(kept.map(|var| Stmt::Let(var.clone(), Op::empty(var.kind.clone()))))
            .collect();
        let look_up: LookUp = Box::new(|state| Op::call("outcome", Type::Number, state));
        let table = self.weighed(
            Method::Retrograde { has_edges: true, is_explored: true },
            &key.count(),
            (setup, functions, look_up),
        );
        let bytes_per_state = key.bytes(&self) + self.bytes_of_state();
        let steps = table.steps.times(&Count::of(2.0));
        Some(Table {
            steps,
            bytes: table.bytes.plus(&key.count().times(&Count::of(bytes_per_state))),
            bytes_per_state,
            ..table
        })
    }
}
