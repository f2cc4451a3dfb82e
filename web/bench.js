// Times the built site beside the release binary. `python3 bench/run.py browser` builds both, and runs this.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fragmentOf, launch, result, ROOT, serve } from "./tests/site.js";

const GAMES = [
  ...["sand", "five-pile", "wythoff", "fibonacci-nim", "bachet", "one-two-k"],
  ...["misere-nim", "staircase", "greedy-nim", "wide-wythoff"],
];
const RUNS = 3;
const FIRST_VISITS = 9;

const site = await serve();
const browser = await launch();

function median(values) {
  return values.toSorted((a, b) => a - b)[values.length >> 1];
}

/** Runs in the page. It notes how long the workers take over each kind of request. */
function timeWorkers() {
  const post = Worker.prototype.postMessage;
  window.spent = {};
  Worker.prototype.postMessage = function (message) {
    const started = performance.now();
    const { kind } = typeof message.task === "string" ? JSON.parse(message.task) : {};
    const onMessage = ({ data }) => {
      if (!data.reply) return;
      window.spent[kind] = performance.now() - started;
      this.removeEventListener("message", onMessage);
    };
    this.addEventListener("message", onMessage);
    post.call(this, message);
  };
}

/** Runs in the page. */
function timeFirstRule() {
  new MutationObserver(() => {
    if (document.querySelector(".formula.proved")) window.shownAt ??= performance.now();
  }).observe(document, { childList: true, subtree: true });
}

async function asNewVisitor(prepare, fragment, measure) {
  const context = await browser.newContext();
  context.setDefaultTimeout(120_000);
  await context.addInitScript(prepare);
  const page = await context.newPage();
  // A visitor's browser is already running, and here it is still starting the tab's process.
  await page.waitForTimeout(1000);
  await page.goto(site + fragment);
  const milliseconds = await measure(page);
  await context.close();
  return milliseconds / 1000;
}

/** `prove` on the command line also seeks advice, so both are counted. */
function inBrowser(text) {
  return asNewVisitor(timeWorkers, fragmentOf({ text, seconds: 120, tab: "ask" }), async (page) => {
    await page.waitForFunction(() => window.spent.advise, null, { polling: 200 });
    assert.match(await result(page, "Rule").locator(".report").textContent(), /^proved/);
    return page.evaluate(() => window.spent.prove + window.spent.advise);
  });
}

function natively(path) {
  const started = performance.now();
  execFileSync(join(ROOT, "target", "release", "nimwit"), ["prove", path, "--time", "120"]);
  return (performance.now() - started) / 1000;
}

console.log("\n| Proof | Native | Browser | Ratio |\n|---|---|---|---|");
const logs = [];
for (const name of GAMES) {
  const folders = ["games", "tests/provable"];
  const path = folders.map((folder) => join(ROOT, folder, `${name}.game`)).find(existsSync);
  const runs = [];
  while (runs.length < RUNS)
    runs.push([natively(path), await inBrowser(readFileSync(path, "utf8"))]);
  const [native, web] = [0, 1].map((side) => median(runs.map((run) => run[side])));
  logs.push(Math.log(web / native));
  console.log(
    `| ${name} | ${native.toFixed(3)} s | ${web.toFixed(3)} s | ${(web / native).toFixed(1)} |`,
  );
}
const mean = Math.exp(logs.reduce((sum, log) => sum + log) / logs.length);
console.log(`| Geometric mean | | | ${mean.toFixed(1)} |`);

const visits = [];
while (visits.length < FIRST_VISITS) {
  const shownAt = async (page) => (await page.waitForFunction(() => window.shownAt)).jsonValue();
  visits.push(await asNewVisitor(timeFirstRule, "", shownAt));
}
console.log(`\nA first visit shows its proved rule after ${median(visits).toFixed(2)} s.`);
await browser.close();
