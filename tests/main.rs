//! One binary for all the tests of the public API and the command line, since each costs a link.

mod architecture;
mod budgets;
mod certificates;
mod commands;
mod contest;
mod corpus;
mod files;
mod formulas;
mod golden;
mod heaps;
mod huge_counts;
mod judge;
mod language;
mod lists;
mod manual;
mod play;
mod problems;
mod programs;
mod proofs;
mod search;
mod statements;
mod sums;
mod support;
mod synthesis;
mod theorems;
mod trust;
