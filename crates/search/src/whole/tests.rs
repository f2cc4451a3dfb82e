use super::*;
use generator::Generator;
use rules::{CaseReader, Cursor, Game};

/// The states after each move.
fn successors(rules: &Rules, state: &[Int], meter: &Meter) -> Vec<Successor> {
    let (mut cursor, mut to, mut all) = (Cursor::default(), Successor::default(), Vec::new());
    cursor.start(rules, state);
    if rules.stop(&mut cursor.odometer.env, meter).unwrap().is_none() {
        while cursor.advance(rules, &mut to, meter).unwrap() {
            all.push(std::mem::take(&mut to));
        }
    }
    all
}

/// Along one line of play, with a search that plans a schedule whenever it can. It gives how many values came from one.
fn compare(text: &str, input: &str, random: &mut Generator) -> usize {
    let (game, meter) = (Game::parse(text).unwrap(), &Meter::ample());
    let mut reader =
        CaseReader::new(&game, game.problem().input.clone().unwrap(), input.as_bytes());
    let position = reader.next(meter).unwrap().unwrap().position(&[], &[], meter).unwrap();
    let (rules, mut parts) = (position.game.any_rules(), vec![position.parts[0].clone()]);
    let [mut naive, mut quick] = [(); 2].map(|()| WholeSearch::new(rules.clone()));
    let (has_values, mut tabulated) = (rules.without_values().is_none(), 0);
    naive.races = Default::default();
    for _ in 0..3 {
        let place = format!("{text}at {parts:?} on {input}");
        quick.races.iter_mut().for_each(Race::hurry);
        if has_values {
            assert_eq!(
                quick.grundy(&parts[0], meter).ok(),
                naive.grundy(&parts[0], meter).ok(),
                "{place}"
            );
        } else {
            let Ok(expected) = naive.evaluate(&parts, meter) else { break };
            let found = quick.evaluate(&parts, meter).unwrap();
            assert_eq!(
                (found.outcome, found.score, found.remoteness),
                (expected.outcome, expected.score, expected.remoteness),
                "{place}"
            );
        }
        let tabulation = quick.races[usize::from(!has_values)].tabulation.as_mut();
        tabulated +=
            usize::from(tabulation.is_some_and(|it| it.value(&parts[0], meter).unwrap().is_some()));
        let options = successors(rules, &parts[0], meter);
        for to in options.iter().filter(|_| !rules.splits()) {
            let [found, expected] =
                [&mut quick, &mut naive].map(|it| it.evaluate_move(&parts, 0, to, meter).unwrap());
            assert_eq!(
                (found.outcome, found.score, found.remoteness),
                (expected.outcome, expected.score, expected.remoteness),
                "{place}"
            );
        }
        let later: Vec<_> = options
            .iter()
            .flat_map(|to| to.parts().take(1))
            .flat_map(|(state, _)| successors(rules, state, meter))
            .collect();
        let Some((state, _)) =
            later.get(random.below(later.len().max(1))).and_then(|to| to.parts().next())
        else {
            break;
        };
        parts = vec![state.to_vec()];
    }
    tabulated
}

#[test]
fn a_schedule_finds_what_the_reference_search_does() {
    let mut tabulated = 0;
    for seed in 0..120 {
        let random = &mut Generator::new(seed);
        let problem = random.table_problem();
        tabulated += compare(&problem.rules, &problem.inputs[0], random);
    }
    assert!(tabulated > 120, "{tabulated}");
}

#[test]
fn a_schedule_agrees_with_the_reference_search_on_the_whole_language() {
    let mut tabulated = 0;
    for seed in 0..150 {
        let random = &mut Generator::new(seed);
        let game = random.general_game();
        tabulated += compare(&game.rules, &game.cases[0], random);
    }
    assert!(tabulated > 75, "{tabulated}");
}

#[test]
fn a_schedule_takes_grids_and_rows_of_any_length() {
    let board = "data h, w, a[][]  state g[h][w] = 0  input \"h w / a[h][w]\"
        move one(i in 0..h, j in 0..w) if g[i][j] == 0 { g[i][j] = 1 + turn } gains a[i][j]
        move two(i in 0..h, j in 1..w) if g[i][j - 1] + g[i][j] == 0";
    let words = "data n, s[][] of letters  state i = 0  input \"n / s[n][]\"";
    for (rules, input) in [
        (format!("{board} {{ g[i][j - 1] = 1, g[i][j] = 2 }} gains sum(g[0])"), "2 3 4 -1 7 0 5 2"),
        // These cells do not fit one word.
        (format!("{board} {{ g[i][j] = 1 << 20 }} gains g[h - 1][0]"), "3 2 4 -1 7 0 5 2"),
        (
            format!("{words} move say(k in 1..=2) if i + k <= n {{ i += k }} gains len(s[i])"),
            "5 ab c defg hi jkl",
        ),
    ] {
        assert!(compare(&rules, input, &mut Generator::new(1)) > 0, "{rules}");
    }
}

#[test]
fn a_schedule_leaves_a_fault_to_the_reference_search() {
    for (moves, fault) in [
        ("move cut if len(p) > 0 { p = p[..len(p) - 1] } gains p[1]", "index"),
        ("move cut if len(p) > 0 { p = p[1..] } gains 6 / (len(p) - 1)", "zero"),
        ("move clear(i in 0..=3) if p[i] > 0 { p[i] = 0 } gains 1", "index"),
        ("move clear(i in 0..3) if p[i] > 0 { p[i] = 0, p[i + 1] = 0 } gains 1", "index"),
        ("move clear(i in 0..3) if p[i] > 0 { p[j] = 0 for j in [i, 3] } gains 1", "index"),
        ("move clear(i in 0..3, j in 0..3) if p[i] > 0 { p[i] = 0, p[j] = 1 } gains 1", "twice"),
        (
            "state g[2][2] = 1 move clear(j in 0..=2) if g[0][j] > 0 { g[0][j] = 0 } gains 1",
            "index",
        ),
        (
            "def f(i) = 6 - 2 * i move clear(i in 0..=3) if p[i] > 0 and f(i) > 0 { p[i] = 0 } gains 1",
            "index",
        ),
        (
            "state g[2][2] = 1 move clear(i in 0..=2) if g[i][0] > 0 { g[i][0] = 0 } gains 1",
            "index",
        ),
        (
            "state g[2][2] = 1 move clear if g[0][0] > 0 { g[0][0] = 0, g[0][2] = 0 } gains 1",
            "index",
        ),
        ("move stay { p = p[0..] } gains 1", "cycle"),
    ] {
        let game = Game::parse(&format!("state p[]\n{moves}")).unwrap();
        let (position, meter) = (
            game.position("4 5 6").unwrap(),
            &base::budget::Account::new(base::Budget::default().memory(16)).meter(),
        );
        let mut search = WholeSearch::new(position.game.any_rules().clone());
        search.races[1].hurry();
        let error = search.evaluate(&position.parts, meter).unwrap_err().to_string();
        assert!(error.contains(fault) && search.races[1].tabulation.is_none(), "{moves}: {error}");
    }
}

#[test]
fn a_large_case_takes_the_work_of_its_schedule() {
    let fusing = "state row[] signed, top signed = row[0], next = 1
        move fuse(end in next + 1..=len(row), total = top + sum(row[next..end])) { top = total, next = end } gains total";
    let eating = "state c[]  def run(i, k) = [j for j in 0..18 if i <= j < i + k and j / 9 == i / 9]
        move eat(i in [j for j in 0..18 if c[j] == 1], k in 1..=9, cells = run(i, k))
            if len(cells) == k and all(c[j] == 1 for j in cells) { c[j] = 0 for j in cells } gains k * k";
    // The first player fuses everything at once. Of two full rows, each player eats one.
    for (rules, count, score, millions) in [(fusing, 100_000, 100_000, 3), (eating, 18, 0, 20)] {
        let (game, meter) = (Game::parse(rules).unwrap(), &Meter::ample());
        let position = game.position(&"1 ".repeat(count)).unwrap();
        let mut search = WholeSearch::new(position.game.any_rules().clone());
        assert_eq!(search.evaluate(&position.parts, meter).unwrap().score, Some(Int::of(score)));
        assert!(meter.used() < millions * 1_000_000, "{}: {rules}", meter.used());
    }
}
