/** `npm run docs` writes the replies in the manual again. */
import { globSync, readFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { execa } from "execa";
import { expect, it } from "vitest";
import { openApp } from "../support/app.ts";

const PAGES = ["README.md", "CHANGELOG.md", ...globSync("docs/*.md")].map((path) => [path, readFileSync(path, "utf8")]);
/** A shell block that calls the shipped catalog with no token, and straight after it the block with what it prints. */
const EXAMPLE =
  /(```sh\n((?:(?!```|[Bb]earer)[\s\S])*?localhost:8484\/(?:(?!```|[Bb]earer)[\s\S])*)```\n\n```json\n)[\s\S]*?```/g;

it.each(PAGES.filter(([, text]) => text.match(EXAMPLE)))(
  "the requests in %s give the replies that it shows",
  async (path, text) => {
    const { host } = new URL(await (await openApp()).listen());
    let page = text;
    for (const [whole, opening, script] of text.matchAll(EXAMPLE)) {
      const options = { extendEnv: false, env: { PATH: process.env.PATH } };
      const { stdout } = await execa(
        "bash",
        ["-eo", "pipefail", "-c", script.replaceAll("localhost:8484", host)],
        options,
      );
      page = page.replace(whole, () => `${opening}${stdout}\n\`\`\``);
    }
    await expect(page).toMatchFileSnapshot(resolve(path));
  },
);

it.each(PAGES)("the links in %s lead somewhere", (path, text) => {
  const anchorOf = (heading) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, "")
      .trim()
      .replaceAll(" ", "-");
  const links = text.replace(/```[\s\S]*?```/g, "").matchAll(/\]\((?!http)([^)#]*)(?:#([^)]+))?\)/g);
  const broken = [...links].filter(([, file, anchor]) => {
    const [found] = globSync(file ? join(dirname(path), file) : path);
    return (
      !found ||
      (anchor &&
        !readFileSync(found, "utf8")
          .match(/^#+ .*/gm)
          .map(anchorOf)
          .includes(anchor))
    );
  });
  expect(broken.map(([link]) => link)).toEqual([]);
});
