// Size, accessibility, and use on a phone or by keyboard.

import axe from "axe-core";
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { DIST } from "./site.js";
import { openTab, press, read, result, shows, visit, writeRules } from "./support.js";

test("the whole site is at most 2 MiB, compressed", (t) => {
  const files = readdirSync(DIST, { recursive: true, withFileTypes: true });
  const sizes = files
    .filter((file) => file.isFile())
    .map((file) => gzipSync(readFileSync(join(file.parentPath, file.name))).length);
  const total = sizes.reduce((sum, size) => sum + size);
  t.diagnostic(`${total} bytes`);
  assert.ok(total <= 2 * 2 ** 20, `${total} bytes`);
});

async function audit(page, view) {
  await page.evaluate(axe.source);
  const { violations } = await page.evaluate(() => window.axe.run());
  const found = violations.map(({ id, nodes }) => `${id}: ${nodes[0].html}`);
  assert.deepEqual(found, [], view);
  const spare = await page.evaluate(() => innerWidth - document.documentElement.scrollWidth);
  assert.ok(spare >= 0, `${view} scrolls sideways`);
}

for (const [colorScheme, width] of [
  ["light", 1280],
  ["dark", 360],
]) {
  test(`every view is accessible: ${colorScheme}, ${width} wide`, async (t) => {
    const page = await visit(t, undefined, { colorScheme, viewport: { width, height: 800 } });
    await result(page, "Rule").waitFor();
    await page.getByRole("gridcell", { name: "n = 6, k = 3:" }).click();
    for (const [tab, label] of [
      ["Map", "Answer"],
      ["Ask", "Answer"],
      ["Claim", "Match"],
      ["Count", "Total"],
      ["Contest input", "Output"],
      ["Play", "Match"],
      ["Take away", "Program"],
    ]) {
      await openTab(page, tab);
      await result(page, label).waitFor();
      await audit(page, tab);
    }
    for (const dialog of ["Games", "Reference", "Share"]) {
      await press(page, dialog);
      await audit(page, dialog);
      await press(page, "Close");
    }
    await writeRules(page, "state n  move take { m -= 1 }");
    await page.locator(".cm-lintRange-error").waitFor();
    await audit(page, "an error");
    await writeRules(page, read("games/deleting-divisors.game"));
    await result(page, "Rule").waitFor();
    await audit(page, "a conjecture");
  });
}

test("the keyboard alone picks a game, reads its map and plays it", async (t) => {
  const page = await visit(t);
  const tabTo = async (locator) => {
    await locator.waitFor();
    for (let step = 0; step < 60; step++) {
      if (await locator.evaluate((element) => element === document.activeElement)) return;
      await page.keyboard.press("Tab");
    }
    assert.fail(`Tab never reaches ${locator}`);
  };
  const activate = async (name) => {
    await tabTo(page.getByRole("button", { name }).first());
    await page.keyboard.press("Enter");
  };
  await activate("Games");
  await page.getByRole("dialog").waitFor();
  await page.keyboard.type("wythoff both");
  await activate(/^wythoff/);
  await tabTo(page.getByRole("gridcell", { name: "a = 0, b = 0:" }));
  for (const key of ["ArrowRight", "ArrowRight", "ArrowDown", "ArrowDown"]) {
    await page.keyboard.press(key);
  }
  await shows(result(page, "Answer"), "3 winning moves");
  await activate("Play from here");
  await activate("both 2");
  await shows(result(page, "Match"), "You win.");
  await tabTo(page.getByRole("tab", { name: "Play" }));
  await page.keyboard.press("ArrowRight");
  await shows(result(page, "Program"), "#include");
});
