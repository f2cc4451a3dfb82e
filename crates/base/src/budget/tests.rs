//! Turns, deadlines and supplied clocks.

use super::*;
use crate::{ErrorKind, Result};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;

fn endless(meter: &Meter) -> Result<()> {
    loop {
        meter.tick(1)?;
    }
}

/// Each reading is a millisecond after the last.
fn with_counting_clock(time: Duration) -> Budget {
    let readings = AtomicU64::new(0);
    Budget::default()
        .time(time)
        .clock(move || Duration::from_millis(readings.fetch_add(1, Relaxed)))
}

#[test]
fn a_spent_budget_stays_spent() {
    let budgets = [
        with_counting_clock(Duration::from_millis(5)),
        Budget::default().work(10_000),
        with_counting_clock(Duration::MAX).watch(|_| false),
    ];
    for budget in budgets {
        let meter = budget.meter();
        let kind = endless(&meter).unwrap_err().kind();
        for _ in 0..10_000 {
            assert_eq!(meter.tick(0).unwrap_err().kind(), kind);
        }
        assert!(meter.attempt(5, || meter.tick(1)).is_err());
    }
}

#[test]
fn a_turn_ends_at_its_allowance_and_the_question_goes_on() {
    let meter = Meter::ample();
    let paused = meter.turn(10_000, || {
        assert!(endless(&meter).is_err());
        meter.ensure()
    });
    assert!(matches!(paused, Ok(Turn::Paused)));
    assert_eq!(meter.used(), 10_001);
    assert!(matches!(meter.turn(9, || meter.afford_time(1e40)), Ok(Turn::Paused)));
    assert_eq!(meter.used(), 10_011);
    assert!(matches!(meter.turn(9, || meter.afford(usize::MAX)), Ok(Turn::Blocked(_))));
    assert_eq!(meter.attempt(9, || meter.tick(9)).unwrap(), Some(()));
}

#[test]
fn an_inner_turn_does_not_hide_the_end_of_an_outer_one() {
    let meter = Meter::ample();
    let outer = meter.turn(100, || meter.attempt(1000, || endless(&meter)));
    assert!(matches!(outer, Ok(Turn::Paused)));
}

#[test]
fn many_short_turns_still_meet_the_deadline() {
    let meter = with_counting_clock(Duration::from_millis(5)).meter();
    let error = (0..1_000_000).find_map(|_| meter.attempt(100, || meter.tick(3)).err());
    assert_eq!(error.unwrap().kind(), ErrorKind::Unsettled);
    assert!(meter.account().resume(meter.remainder()).ensure().is_err());
}
