//! Decimal conversion of many numbers at once, which is most of a judge's work.
//!
//! Each step is a flat loop from one width to the next, so that the compiler auto-vectorises it.

/// Every number has this many digits here, with zeros in front.
pub(super) const WIDTH: usize = 24;
const EIGHT_DIGITS: u64 = 100_000_000;
const TWO_ASCII_ZEROS: u16 = u16::from_le_bytes(*b"00");

/// Room for the steps between digits and numbers.
#[derive(Default)]
pub(super) struct Converter {
    pairs: Vec<u16>,
    quads: Vec<u16>,
    eights: Vec<u32>,
}

impl Converter {
    #[inline(always)]
    fn resize(&mut self, count: usize) {
        self.pairs.resize(count * WIDTH / 2, 0);
        self.quads.resize(count * WIDTH / 4, 0);
        self.eights.resize(count * WIDTH / 8, 0);
    }

    /// Fills `numbers` from ASCII digits. Each must fit a `u64`.
    #[inline(always)]
    pub(super) fn read(&mut self, digits: &[u8], numbers: &mut [u64]) {
        self.resize(numbers.len());
        for (quad, &four) in self.quads.iter_mut().zip(digits.as_chunks().0) {
            // Within one word: four digits, then two numbers below 100, then one below 10,000.
            let digits = u32::from_le_bytes(four) & 0x0F0F_0F0F;
            let pairs = (digits * 10 + (digits >> 8)) & 0x00FF_00FF;
            *quad = (pairs.wrapping_mul(100 << 16 | 1) >> 16) as u16;
        }
        for (eight, &[high, low]) in self.eights.iter_mut().zip(self.quads.as_chunks().0) {
            *eight = u32::from(high) * 10_000 + u32::from(low);
        }
        for (number, &[a, b, c]) in numbers.iter_mut().zip(self.eights.as_chunks().0) {
            *number = (u64::from(a) * EIGHT_DIGITS + u64::from(b)) * EIGHT_DIGITS + u64::from(c);
        }
    }

    /// Fills `digits` with the ASCII digits of `numbers`.
    #[inline(always)]
    pub(super) fn write(&mut self, numbers: &[u64], digits: &mut [u8]) {
        self.resize(numbers.len());
        for (eights, number) in self.eights.as_chunks_mut().0.iter_mut().zip(numbers) {
            let high = number / EIGHT_DIGITS;
            *eights = [high / EIGHT_DIGITS, high % EIGHT_DIGITS, number % EIGHT_DIGITS]
                .map(|eight| eight as u32);
        }
        for (quads, eight) in self.quads.as_chunks_mut().0.iter_mut().zip(&self.eights) {
            *quads = [(eight / 10_000) as u16, (eight % 10_000) as u16];
        }
        for (pairs, quad) in self.pairs.as_chunks_mut().0.iter_mut().zip(&self.quads) {
            *pairs = [quad / 100, quad % 100];
        }
        for (two, pair) in digits.as_chunks_mut().0.iter_mut().zip(&self.pairs) {
            *two = ((pair / 10) | (pair % 10) << 8 | TWO_ASCII_ZEROS).to_le_bytes();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn agrees_with_the_standard_library() {
        let mut rng = fastrand::Rng::with_seed(1);
        let edges = (0..20).flat_map(|e| [10u64.pow(e) - 1, 10u64.pow(e), u64::MAX]);
        let numbers: Vec<_> = edges.chain((0..50_000).map(|i| rng.u64(..) >> (i % 64))).collect();
        let text: String = numbers.iter().map(|number| format!("{number:0WIDTH$}")).collect();
        let mut digits = vec![0; text.len()];
        let mut read = vec![0; numbers.len()];
        let mut converter = Converter::default();
        converter.write(&numbers, &mut digits);
        converter.read(text.as_bytes(), &mut read);
        assert!(digits == text.as_bytes() && read == numbers);
    }
}
