import assert from "node:assert/strict";
import { test } from "node:test";
import { press, read, result, shows, visit } from "./support.js";

function playing(t, game, start, more = {}) {
  return visit(t, { text: read(game), tab: "play", start, ...more });
}

test("a match by stones and by the list, with a hint and an undo", async (t) => {
  const page = await playing(t, "games/one-to-three.game", "9");
  const match = result(page, "Match");
  await match.locator('.stone[title="take 3"]').click();
  await shows(match, "The computer: take 2 leaves n = 4");
  await press(page, "Hint");
  await shows(match, "Every move loses");
  await press(page, "Undo");
  await page.getByRole("button", { name: "n = 9" }).waitFor();
  await press(page, "Hint");
  await shows(match, "take 1 wins");
  for (const [move, left] of [
    ["take 1", "n = 7"],
    ["take 3", "n = 3"],
    ["take 3", "You win."],
  ]) {
    await press(page, move);
    await shows(match, left);
  }
});

test("a pile narrows the moves, and letters make one", async (t) => {
  const piles = await playing(t, "examples/stairs.game", "1 2 2");
  await press(piles, "p[2] = 2");
  const offered = piles.getByRole("group", { name: "Legal moves" }).getByRole("button");
  await offered.nth(2).waitFor({ state: "detached" });
  assert.deepEqual(await offered.allInnerTexts(), ["down 2 1", "down 2 2"]);

  const letters = await playing(t, "tests/problems/flip-two-pluses.game", "++++");
  await press(letters, "s[1] = +");
  await press(letters, "s[2] = +");
  await shows(result(letters, "Match"), /You win\..*leaves s = \+--\+/s);
});

test("huge numbers are typed, and an illegal move is told its rule", async (t) => {
  const page = await playing(t, "games/nim.game", "1e18 5", { opponent: "first" });
  await shows(result(page, "Match"), "1: take 999999999999999995");
  const typed = page.getByLabel("Or type a move");
  await typed.fill("2: take 6");
  await typed.press("Enter");
  await shows(result(page, "Match"), "x is 6, but it must be in 1..=5");
  await typed.fill("2: take 5");
  await typed.press("Enter");
  await shows(result(page, "Match"), "The computer wins.");
});

test("with no position given, the match starts from one that can be won", async (t) => {
  const page = await playing(t, "games/wythoff.game", "");
  await press(page, "Hint");
  await shows(result(page, "Match"), /\d wins\./);
});

test("a match with extra turns keeps the score and whose move it is", async (t) => {
  const text = "state n\nmove take(x in 1..=2) { n -= x } gains x again if x == 1";
  const page = await visit(t, { text, tab: "play", start: "4" });
  const match = result(page, "Match");
  await press(page, "Hint");
  await shows(match, "take 1 is best, for a final score of 4");
  await press(page, "take 2");
  await shows(match, /with a score of 0\. It is a draw\..*(The computer: take 1.*){2}/s);
});

test("tic-tac-toe is played to a draw", async (t) => {
  const page = await playing(t, "games/tic-tac-toe.game", "");
  await press(page, "Hint");
  await shows(result(page, "Match"), "mark 0 0 draws, and no move wins");
});
