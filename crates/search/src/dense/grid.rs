//! A box of states laid out in dictionary order, and the lines through it.

use base::Int;

pub(super) struct Grid {
    pub(super) low: Vec<i64>,
    pub(super) sides: Vec<i64>,
    pub(super) strides: Vec<i64>,
    pub(super) cells: usize,
}

impl Grid {
    /// Both corners are inside. `None` for more than `most` cells.
    pub(super) fn new(low: Vec<i64>, high: &[i64], most: usize) -> Option<Self> {
        let mut sides = vec![0; low.len()];
        let mut strides = vec![0; low.len()];
        let mut cells = 1i64;
        for axis in (0..low.len()).rev() {
            sides[axis] = (high[axis] - low[axis]).checked_add(1)?;
            strides[axis] = cells;
            cells = cells.checked_mul(sides[axis])?;
            if cells as u64 > most as u64 {
                return None;
            }
        }
        Some(Self { low, sides, strides, cells: cells as usize })
    }

    pub(super) fn high(&self) -> Vec<i64> {
        self.low.iter().zip(&self.sides).map(|(low, side)| low + side - 1).collect()
    }

    #[inline]
    pub(super) fn cell(&self, state: &[Int]) -> Option<usize> {
        let mut cell = 0;
        for (axis, number) in state.iter().enumerate() {
            let offset = number.small()? - self.low[axis];
            if !(0..self.sides[axis]).contains(&offset) {
                return None;
            }
            cell += offset * self.strides[axis];
        }
        Some(cell as usize)
    }

    /// A cell's offsets from the low corner.
    pub(super) fn offsets(&self, cell: usize) -> Vec<i64> {
        let axes = self.strides.iter().zip(&self.sides);
        axes.map(|(stride, side)| cell as i64 / stride % side).collect()
    }

    pub(super) fn state(&self, offsets: &[i64]) -> Vec<Int> {
        offsets.iter().zip(&self.low).map(|(offset, low)| Int::of(offset + low)).collect()
    }
}

/// Where a cell is among parallel lines.
pub(super) struct OnLine {
    pub(super) line: usize,
    /// How many steps it is from the line's earliest end.
    pub(super) along: u32,
}

/// All the lines through a grid in one direction, numbered.
pub(super) struct ParallelLines {
    /// The direction. It leads to earlier cells: its first number that is not 0 is negative.
    pub(super) steps: Vec<i64>,
    /// The axis of that number.
    pivot: usize,
    /// Holds the point at which each line is about to pass 0 on the pivot, and so numbers them.
    ends: Grid,
}

impl ParallelLines {
    /// `None` if there would be more than `most` lines.
    pub(super) fn new(grid: &Grid, steps: Vec<i64>, most: usize) -> Option<Self> {
        let pivot = steps.iter().position(|&step| step != 0)?;
        let longest = (grid.sides[pivot] - 1) / -steps[pivot];
        let mut low = Vec::new();
        let mut high = Vec::new();
        for (axis, (&step, &side)) in steps.iter().zip(&grid.sides).enumerate() {
            if axis == pivot {
                low.push(0);
                high.push(side.min(-step) - 1);
            } else {
                let drift = step.checked_mul(longest)?;
                low.push(drift.min(0));
                high.push(side - 1 + drift.max(0));
            }
        }
        Some(Self { ends: Grid::new(low, &high, most)?, steps, pivot })
    }

    pub(super) fn lines(&self) -> usize {
        self.ends.cells
    }

    #[inline]
    pub(super) fn locate(&self, offsets: &[i64]) -> OnLine {
        // Most steps are -1, and a division is slow.
        let along = match self.steps[self.pivot] {
            -1 => offsets[self.pivot],
            step => offsets[self.pivot] / -step,
        };
        let mut line = 0;
        for (axis, offset) in offsets.iter().enumerate() {
            let end = offset + along * self.steps[axis];
            line += (end - self.ends.low[axis]) * self.ends.strides[axis];
        }
        OnLine { line: line as usize, along: along as u32 }
    }

    /// How the line's number changes from one cell of a row to the next, if it does so evenly.
    pub(super) fn row_step(&self) -> Option<usize> {
        if self.pivot + 1 < self.steps.len() {
            Some(1)
        } else {
            (self.steps[self.pivot] == -1).then_some(0)
        }
    }
}
