import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { press, read, result, ROOT, rulesIn, shows, visit, writeRules } from "./support.js";

test("the page opens on a solved game, with its rules highlighted", async (t) => {
  const page = await visit(t);
  assert.equal(await result(page, "Rule").locator(".formula").innerText(), "0 < lowbit(n) <= k");
  await shows(result(page, "Rule").locator(".badge"), "Proved");
  assert.equal(await rulesIn(page), read("examples/sand.game"));
  assert.equal(await page.locator(".token-keyword").first().innerText(), "state");
});

test("an error is marked at its spot, and goes when it is mended", async (t) => {
  const page = await visit(t);
  await writeRules(
    page,
    `state s[] of "😀b"\nmove turn if s[0] == '😀' and amuont > 0 { s[0] = 'b' }`,
  );
  const mark = page.locator(".cm-lintRange-error");
  assert.equal(await mark.innerText(), "amuont");
  await shows(page.locator(".reading"), /line 2.*amuont/);
  assert.equal(await page.locator(".formula, .map").count(), 0);

  await writeRules(page, "state n  move take(x in 1..=2) { n -= x }");
  await shows(result(page, "Rule"), "n % 3");
  assert.equal(await mark.count(), 0);
});

test("rules that end too soon, and no rules at all, are errors", async (t) => {
  const page = await visit(t);
  await writeRules(page, "state n\nmove take {\n");
  await shows(page.locator(".reading .error"), "end");
  await page.keyboard.press("ControlOrMeta+a");
  await page.keyboard.press("Delete");
  await shows(page.locator(".reading .error"), "`state`");
});

test("the gallery has every game, the two original problems first, and a search", async (t) => {
  const page = await visit(t);
  await press(page, "Games");
  const names = await page.locator(".entry b").allInnerTexts();
  assert.deepEqual(names.slice(0, 2), ["five-pile", "sand"]);
  for (const folder of ["games", "examples", "tests/problems"]) {
    for (const file of readdirSync(join(ROOT, folder)).filter((it) => it.endsWith(".game"))) {
      assert.ok(names.includes(file.replace(".game", "")), file);
    }
  }
  await page.keyboard.type("LC-294 pluses");
  await page.locator(".entry").nth(1).waitFor({ state: "detached" });
  await page.locator(".entry").click();
  await shows(page.locator(".cm-line"), "lc-294");
  assert.equal(await rulesIn(page), read("tests/problems/flip-two-pluses.game"));
});

test("the reference is the manual's", async (t) => {
  const page = await visit(t);
  await press(page, "Reference");
  await page.getByText("Functions", { exact: true }).first().click();
  await shows(page.getByRole("dialog").getByRole("cell"), "prime_factors");
  await page.keyboard.press("Escape");
  await page.getByRole("dialog").waitFor({ state: "detached" });
});
