//! A box of states laid out in dictionary order, and the lines through it.

use crate::Int;

#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Grid {
    pub(super) low: Vec<i64>,
    pub(super) sides: Vec<i64>,
    pub(super) strides: Vec<i64>,
    pub(super) cells: usize,
}

impl Grid {
    /// Both corners are inside. `None` for more than `most` cells.
    pub(super) fn new(low: Vec<i64>, high: &[i64], most: usize) -> Option<Self> {
        let sides: Vec<i64> = low
            .iter()
            .zip(high)
            .map(|(low, high)| (high - low).checked_add(1))
            .collect::<Option<_>>()?;
        let (mut strides, mut cells) = (vec![0; sides.len()], 1i64);
        for (stride, side) in strides.iter_mut().zip(&sides).rev() {
            (*stride, cells) =
                (cells, cells.checked_mul(*side).filter(|&cells| cells as u64 <= most as u64)?);
        }
        Some(Self { low, sides, strides, cells: cells as usize })
    }

    pub(super) fn high(&self) -> Vec<i64> {
        self.low.iter().zip(&self.sides).map(|(low, side)| low + side - 1).collect()
    }

    #[inline]
    pub(super) fn cell(&self, state: &[Int]) -> Option<usize> {
        let mut axes = state.iter().zip(&self.low).zip(&self.sides).zip(&self.strides);
        let cell = axes.try_fold(0, |cell, (((number, low), side), stride)| {
            let offset = number.small()? - low;
            (0..*side).contains(&offset).then(|| cell + offset * stride)
        });
        cell.map(|cell| cell as usize).filter(|&cell| cell < self.cells)
    }

    /// A cell's offsets from the low corner.
    pub(super) fn offsets(&self, cell: usize) -> Vec<i64> {
        self.strides
            .iter()
            .zip(&self.sides)
            .map(|(stride, side)| cell as i64 / stride % side)
            .collect()
    }
}

/// All the lines through a grid in one direction, numbered.
pub(super) struct Pencil {
    /// Its first step that is not 0, on the axis `pivot`, is negative, so it leads to earlier cells.
    pub(super) steps: Vec<i64>,
    pivot: usize,
    /// Where a line leaves the grid's range on the pivot, its other offsets lie in this grid.
    ends: Grid,
}

impl Pencil {
    /// `None` if there would be more than `most` lines.
    pub(super) fn new(grid: &Grid, steps: Vec<i64>, most: usize) -> Option<Self> {
        let pivot = steps.iter().position(|&step| step != 0)?;
        let longest = (grid.sides[pivot] - 1) / -steps[pivot];
        let end = |axis: usize| match steps[axis].checked_mul(longest)? {
            _ if axis == pivot => Some((0, grid.sides[axis].min(-steps[axis]) - 1)),
            drift => Some((drift.min(0), grid.sides[axis] - 1 + drift.max(0))),
        };
        let (low, high): (Vec<_>, Vec<_>) = (0..steps.len()).map(end).collect::<Option<_>>()?;
        Some(Self { ends: Grid::new(low, &high, most)?, steps, pivot })
    }

    pub(super) fn lines(&self) -> usize {
        self.ends.cells
    }

    /// The line through some offsets, and how many steps they are from its end.
    #[inline]
    pub(super) fn locate(&self, offsets: &[i64]) -> (usize, u32) {
        let along = if self.steps[self.pivot] == -1 {
            offsets[self.pivot]
        } else {
            offsets[self.pivot] / -self.steps[self.pivot]
        };
        let axes = offsets.iter().zip(&self.steps).zip(&self.ends.low).zip(&self.ends.strides);
        (
            axes.map(|(((offset, step), low), stride)| (offset + along * step - low) * stride)
                .sum::<i64>() as usize,
            along as u32,
        )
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
