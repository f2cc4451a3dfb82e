//! Guesses that a sequence repeats.

/// The least preperiod and period, where the repeating part fills at least half of the sequence
/// and comes round twice within that half.
pub(crate) fn guess_period<T: Copy + Eq>(values: &[T]) -> Option<(usize, usize)> {
    let half = &values[values.len() / 2..];
    // The least period of the second half, from its longest border.
    let mut borders = vec![0u32; half.len()];
    for at in 1..half.len() {
        let mut border = borders[at - 1] as usize;
        while border > 0 && half[at] != half[border] {
            border = borders[border - 1] as usize;
        }
        borders[at] = border as u32 + u32::from(half[at] == half[border]);
    }
    let period = half.len() - *borders.last()? as usize;
    let preperiod = (0..values.len() - period)
        .rfind(|&at| values[at] != values[at + period])
        .map_or(0, |last| last + 1);
    (2 * period <= half.len()).then_some((preperiod, period))
}
