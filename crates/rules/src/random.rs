//! Random expressions over an array `p` of at least two numbers, for the tests of each back end.

use fastrand::Rng;

pub(crate) fn number(rng: &mut Rng, depth: u8) -> String {
    let mut pick = |options: &[&str]| options[rng.usize(..options.len())].to_owned();
    if depth == 0 {
        return pick(&[
            "p[0]",
            "p[1]",
            "p[0]",
            "p[1]",
            "(p[0] - p[1])",
            "0",
            "1",
            "2",
            "3",
            "(-2)",
        ]);
    }
    let mut form = pick(&[
        "(N + N)",
        "(N - N)",
        "(N * N)",
        "(N / N)",
        "(N % N)",
        "(N / 3)",
        "(N % -3)",
        "(N & N)",
        "(N | N)",
        "((N) ^ (N))",
        "(N >> 1)",
        "(N << (N % 3))",
        "(2 ** (N % 4))",
        "(N & 3)",
        "abs(N)",
        "lowbit(N)",
        "isqrt(N)",
        "min(N, N)",
        "max(N, N, N)",
        "gcd(N, N)",
        "p[N]",
        "(if C then N else N)",
        "count(C, C)",
        "sum(i * N for i in 0..3)",
        "popcount(N)",
        "max(p)",
        "(N - N + N - N)",
        "xor(p[k] + N for k in 0..len(p))",
    ]);
    fill(&mut form, rng, depth - 1);
    form
}

pub(crate) fn condition(rng: &mut Rng, depth: u8) -> String {
    let forms = [
        "N < N",
        "N == N",
        "N >= N",
        "N != N <= N",
        "N divides N",
        "N % N == 0",
        "N in {N, 2}",
        "N in N..N",
        "is_prime(N)",
        "is_square(N)",
        "is_power_of_two(N)",
        "any(j + j == N for j in N..=N)",
        "not (C)",
        "(C) and (C)",
        "(C) or (C)",
        "(C) == (C)",
    ];
    let mut form = forms[rng.usize(..if depth == 0 { 12 } else { 16 })].to_owned();
    let inner = depth - u8::from(form.contains('C'));
    fill(&mut form, rng, inner);
    form
}

fn fill(form: &mut String, rng: &mut Rng, depth: u8) {
    while let Some(at) = form.find(['N', 'C']) {
        let part =
            if form[at..].starts_with('N') { number(rng, depth) } else { condition(rng, depth) };
        form.replace_range(at..=at, &part);
    }
}
