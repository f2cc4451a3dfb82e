//! The text of random expressions, games and problems, for property-based tests and fuzzing.
//!
//! A [`Generator`] expands a grammar, and reads each of its choices from a sequence of bytes. A
//! shorter or lower sequence gives a simpler text, as in Hypothesis, so whatever is generated
//! shrinks, and a fuzzer's input can serve as the bytes. It shares no code with the library.

mod expressions;
mod games;
mod general;
mod lists;
mod problems;
mod recurrences;
mod shrinking;

use expressions::{ARITHMETIC, Grammar, Names};
pub use games::FOLDS;
pub use general::{GeneralGame, Goal};
pub use lists::ListGame;
pub use problems::Problem;
use proptest::test_runner::{Config, RngAlgorithm, TestError, TestRng, TestRunner};
pub use recurrences::TableProblem;
use shrinking::Choices;
use std::cell::RefCell;

/// Runs a test with the generator of each seed. If it panics, the choices are shrunk, and the
/// message is that of the smallest failure found.
pub fn check(seeds: impl IntoIterator<Item = u64>, test: impl FnMut(u64, Generator)) {
    let test = RefCell::new(test);
    for seed in seeds {
        let mut runner = runner(seed);
        let choices = Choices::random(runner.rng());
        let result = runner.run_one(choices, |bytes| {
            test.borrow_mut()(seed, Generator::from_bytes(&bytes));
            Ok(())
        });
        if let Err(TestError::Fail(why, _) | TestError::Abort(why)) = result {
            panic!("seed {seed}, after shrinking: {why}");
        }
    }
}

fn runner(seed: u64) -> TestRunner {
    let config = Config {
        failure_persistence: None,
        max_shrink_iters: 100_000,
        max_shrink_time: 60_000,
        ..Config::default()
    };
    // Xorshift is slow to tell similar seeds apart.
    let spread = (u128::from(seed) + 1).wrapping_mul(0x9E37_79B9_7F4A_7C15_F39C_C060_5CED_C835);
    let rng = TestRng::from_seed(RngAlgorithm::XorShift, &spread.to_le_bytes());
    TestRunner::new_with_rng(config, rng)
}

/// Once its bytes run out, every choice is the first, which should be the simplest.
#[derive(Clone)]
pub struct Generator {
    bytes: std::vec::IntoIter<u8>,
    grammar: &'static Grammar,
    names: Names,
    /// How many loop variables have been named.
    locals: usize,
}

impl Generator {
    /// For a test that takes many cases at once, and so cannot shrink them.
    pub fn new(seed: u64) -> Self {
        Self::from_bytes(Choices::random(runner(seed).rng()).bytes())
    }

    pub fn from_bytes(bytes: &[u8]) -> Self {
        let bytes = Vec::from(bytes).into_iter();
        Self { bytes, grammar: &ARITHMETIC, names: Names::default(), locals: 0 }
    }

    /// Both ends are included.
    pub fn between(&mut self, least: u128, most: u128) -> u128 {
        let mut byte = || u128::from(self.bytes.next().unwrap_or(0));
        let span = most - least;
        if span < 64 {
            return least + byte() * (span + 1) / 256;
        }
        // A spare byte keeps the remainder nearly even.
        let wide = (0..span.ilog2() / 8 + 2).fold(0, |wide, _| wide << 8 | byte());
        least + wide % (span + 1)
    }

    pub fn below(&mut self, end: usize) -> usize {
        self.between(0, end as u128 - 1) as usize
    }

    pub fn one_in(&mut self, chances: usize) -> bool {
        self.below(chances) == chances - 1
    }

    pub fn pick<T: Clone>(&mut self, options: &[T]) -> T {
        options[self.below(options.len())].clone()
    }

    fn shuffle<T>(&mut self, items: &mut [T]) {
        for at in 0..items.len() {
            items.swap(at, at + self.below(items.len() - at));
        }
    }

    /// The rules of a game of any family.
    pub fn game(mut self) -> String {
        let width = 1 + self.below(3);
        match self.below(9) {
            0 => self.linear_piles(width),
            1 => self.nonlinear_piles(width),
            2 => self.subset_game(),
            3 => self.two_piles(width == 1),
            4 => self.sum_of_elements(),
            5 => self.window_game(),
            6 => self.problem_to_search().rules,
            8 => self.general_game().rules,
            _ => ListGame::new(self).text(),
        }
    }
}
