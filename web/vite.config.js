import { marked } from "marked";
import { defineConfig } from "vite";

/** Turns a page of the manual into its sections as HTML, so that the site needs no Markdown. */
const manual = {
  name: "manual",
  transform(text, id) {
    if (!id.endsWith(".md")) return null;
    // The other pages are not on the site, and a fragment would be taken for a shared link.
    const unlinked = text.replace(/\[([^\]]+)\]\((?:#|[a-z]+\.md)[^)]*\)/g, "$1");
    const withoutTerminal = unlinked.replace(/```console\n.*?```\n/gs, "");
    const sections = withoutTerminal.split(/^#{1,2} /m).slice(1);
    const rendered = sections.map((section) => {
      const end = section.indexOf("\n");
      const html = marked.parse(section.slice(end));
      // What scrolls sideways must be within the keyboard's reach.
      return {
        title: section.slice(0, end),
        html: html.replace(/<(pre|table)>/g, '<$1 tabindex="0">'),
      };
    });
    return { code: `export default ${JSON.stringify(rendered)};`, moduleType: "js" };
  },
};

export default defineConfig({
  base: "./",
  plugins: [manual],
  worker: { format: "es" },
  build: { target: "es2022", modulePreload: false, license: { fileName: "licences.txt" } },
});
