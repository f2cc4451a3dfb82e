import assert from "node:assert/strict";
import { test } from "node:test";
import { downloaded, nimwit, press, read, result, rulesIn, shows, visit } from "./support.js";

const sand = { name: "sand", text: read("examples/sand.game"), tab: "take" };
const nim = "# Take any number.\nstate n\nmove take(x in 1..=n) { n -= x }\n";

test("each program is the command line's, and can be copied", async (t) => {
  const page = await visit(t, sand, { permissions: ["clipboard-read", "clipboard-write"] });
  for (const [label, language, mark] of [
    ["C++17", "cpp", "#include"],
    ["Python 3", "python", "import sys"],
    ["Rust", "rust", "fn main"],
  ]) {
    await page.getByLabel("Program in").selectOption(label);
    await shows(result(page, "Program"), mark);
    await press(page, "Copy program");
    await shows(result(page, "Program"), "Copied.");
    const copied = await page.evaluate(() => navigator.clipboard.readText());
    assert.equal(copied, nimwit(["emit", "examples/sand.game", "--lang", language]));
  }
});

test("the certificate, the picture and the rules download", async (t) => {
  const page = await visit(t, sand);
  const certificate = await downloaded(page, "Download certificate");
  assert.match(nimwit(["verify", certificate.path]), /^the certificate holds/);
  const rules = await downloaded(page, "Download rules");
  assert.deepEqual([rules.name, rules.bytes.toString()], ["sand.game", sand.text]);
  const png = await downloaded(page, "Download PNG");
  assert.equal(png.bytes.toString("latin1", 1, 4), "PNG");
  assert.match((await downloaded(page, "Download SVG")).bytes.toString(), /<svg/);
});

test("a file opens however it was saved, and one that is no text is refused", async (t) => {
  const page = await visit(t);
  const choose = async (name, buffer) => {
    const [chooser] = await Promise.all([
      page.waitForEvent("filechooser"),
      press(page, "Open file"),
    ]);
    await chooser.setFiles({ name, mimeType: "application/octet-stream", buffer });
  };
  await choose("notepad.game", Buffer.from(`\ufeff${nim.replaceAll("\n", "\r\n")}`, "utf16le"));
  await shows(page.locator(".cm-line"), "Take any number");
  assert.equal(await rulesIn(page), nim);
  assert.equal(await page.getByLabel("Name", { exact: true }).inputValue(), "notepad");

  await choose("huge.game", Buffer.alloc(6 << 20, "#"));
  await shows(page.locator(".notice"), "Could not open huge.game");
  assert.equal(await rulesIn(page), nim);
});

test("a file that is dropped on the editor is opened, and not pasted", async (t) => {
  const page = await visit(t);
  const dataTransfer = await page.evaluateHandle((text) => {
    const transfer = new DataTransfer();
    transfer.items.add(new File([text], "dropped.game"));
    return transfer;
  }, nim);
  await page.locator(".cm-content").dispatchEvent("drop", { dataTransfer });
  await shows(page.locator(".cm-line"), "Take any number");
  assert.equal(await rulesIn(page), nim);
  await press(page, "Games");
  assert.equal(await page.getByText("Your drafts").count(), 0);
});
