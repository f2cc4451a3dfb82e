//! Any bytes as positions, for the judges and for games. What is read prints and reads back.
#![no_main]

use nimwit::contest::{five_pile, sand};
use nimwit::{Budget, Game, Setup};
use std::sync::LazyLock;

static GAMES: LazyLock<[Game; 3]> = LazyLock::new(|| {
    let build = |name| Setup::builtin(name)?.budget(Budget::default().memory(1)).build();
    ["nim", "two-row-chomp", "staircase"].map(|name| build(name).unwrap())
});

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let _ = five_pile::judge(bytes, std::io::sink());
    let _ = sand::judge(bytes, std::io::sink());
    for game in GAMES.iter() {
        let Ok(position) = game.position(&String::from_utf8_lossy(bytes)) else { continue };
        let parts: Vec<_> = position.parts().iter().map(|part| format!("{part:?}")).collect();
        match game.position(&parts.join(" + ")) {
            Ok(again) => assert_eq!(again.parts(), position.parts()),
            Err(error) => assert_eq!(error.kind(), nimwit::ErrorKind::Unsettled),
        }
    }
});
