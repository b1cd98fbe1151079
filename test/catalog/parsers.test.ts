import * as fc from "fast-check";
import { describe, expect, it } from "vitest";
import { readShared } from "../../src/authoring/unchecked.ts";
import { parseSkillFile } from "../../src/catalog/agents/skill-file.ts";
import { CatalogError } from "../../src/catalog/fault.ts";
import { createCompiler } from "../../src/catalog/liquid.ts";
import { parseSection } from "../../src/catalog/section-file.ts";
import { gatherFiles, sentFiles } from "../../src/engine/files/gather.ts";
import { gateFiles } from "../../src/engine/files/heading-gates.ts";
import { splitBlocks } from "../../src/engine/files/markdown.ts";
import { agentSlot } from "../../src/engine/files/paths.ts";
import { normalizeLines } from "../../src/engine/text.ts";
import { finish } from "../../src/engine/work.ts";

const SPACE = ["\n", "\n", "\n\n", "\r\n", " ", "  ", "\t", "\u2028", "\uFEFF", "é", "🦦", "word"];
const MARKDOWN = ["---\n", "# ", "## Safety\n", "```", "~~~", "`", "==", "- ", "<!--", "-->", "<!-- modes: full -->\n"];
const IMPORTS = ["@", "@a.md", "@AGENTS.md", "../", "\\ ", "*", "."];
const YAML = [
  "name: ",
  "description: ",
  "when: ",
  "title: ",
  ": ",
  "[",
  "]",
  "{",
  "}",
  '"',
  "'",
  ">-",
  "|",
  "&a ",
  "*a",
  "!x ",
  "<<: ",
  "? ",
  "toString: 1",
  "__proto__: ",
];
const LIQUID = [
  "{{ ",
  " }}",
  "{% ",
  " %}",
  "if ",
  "endif",
  "for a in ",
  "endfor",
  "render ",
  "layout ",
  "liquid ",
  "'p'",
  "mode",
  "tool.",
  " | ",
  "wrap",
  "(1..3)",
  "[",
  "]",
  "raw",
  "assign a = ",
  "{{ mode }}",
];

const textOf = (...alphabets: string[][]) =>
  fc
    .array(fc.constantFrom(...SPACE, ...alphabets.flat()), { maxLength: 30, size: "max" })
    .map((parts) => parts.join(""));
const SEEDED = { seed: 20270102, numRuns: 1000 };

const { cues } = readShared(undefined);

function readAgent(texts: Record<string, string>) {
  const sent = Object.entries(texts).map(([path, content]) => ({ path, content }));
  return finish(gateFiles(finish(gatherFiles(sentFiles(sent, "files"), agentSlot)).files, {}, cues)).gated;
}

describe("on any text", () => {
  it("a section is loaded, or refused at a line that it has", async () => {
    const compile = createCompiler(new Map([["p", { file: "p.md", text: "P." }]]));
    const file = fc.oneof(
      textOf(YAML).map((yaml) => `---\nmodes: [full]\n${yaml}\n---\nOne.`),
      textOf(LIQUID).map((body) => `---\nmodes: [full]\n---\n${body}`),
      textOf(MARKDOWN, YAML),
    );
    const holds = fc.property(file.map(normalizeLines), (text) => {
      try {
        parseSection("x", { file: "x.md", text }, compile, []).body.render({ mode: "full", tool: {} });
      } catch (error) {
        expect(error).toBeInstanceOf(CatalogError);
        for (const { line } of (error as CatalogError).faults) {
          expect(line).toBeGreaterThan(0);
          expect(line).toBeLessThanOrEqual(text.split("\n").length);
        }
      }
    });
    await fc.assert(holds, SEEDED);
  });

  it("a skill has a description of one line, or a problem", async () => {
    const file = fc.oneof(
      textOf(YAML).map((yaml) => `---\n${yaml}\n---\n`),
      textOf(MARKDOWN, YAML),
    );
    const holds = fc.property(file, (text) => {
      const parsed = parseSkillFile(text);
      expect("problem" in parsed ? parsed.problem : `${parsed.name ?? ""}${parsed.description}`).toMatch(/^.+$/);
    });
    await fc.assert(holds, SEEDED);
  });

  it("Markdown's blocks join to give the text back", async () => {
    const holds = fc.property(textOf(MARKDOWN), (text) => {
      expect(finish(splitBlocks(text)).reduce((joined, block) => joined + block.text, "")).toBe(text);
    });
    await fc.assert(holds, SEEDED);
  });

  it("an agent's file loses nothing in full mode but its gates", async () => {
    const text = textOf(MARKDOWN, IMPORTS);
    const words = (content: string) => content.replaceAll("<!-- modes: full -->", "").replace(/\s/g, "");
    const holds = fc.property(text, text, (first, second) => {
      for (const { content, byMode } of readAgent({ "AGENTS.md": first, "a.md": second }))
        expect(words(byMode.full)).toBe(words(content));
    });
    await fc.assert(holds, SEEDED);
  });
});

// A pattern that is quadratic in any of these would take many minutes.
describe("a megabyte of one thing is read to its end", () => {
  it.each([
    ["#", " ", "x\u2028x"],
    ["", "~", "\u2028x"],
    ["", "`", "x`"],
    ["@a ", "`` `", ""],
    ["# A\n", "<!-- modes:\u2028", ""],
    ["# A ", "<!-- modes:", ""],
    ["# A\n<!--", " ", "x"],
    ["# A\n<!-- -->\n", " ", "x"],
    ["@a ", "<!--", ""],
    ["---\n", "\n", "x"],
    ["---\na: b\n", "key ", "\n---\n"],
    ["---\ndescription: a\n", "\n", "---\n"],
    ["---\n", "[", "\n---\n"],
    ["", " \t", "x"],
    ["@", ".", "x"],
    ["", "@a\\ ", ""],
    ["", "1", "x"],
    ["", "-", "x"],
    ["", "<   /", ""],
    ["", "# Safety\n<!-- modes: full -->\n@AGENTS.md\n", ""],
  ])("%j, %j…, %j", (head, unit, tail) => {
    const text = `${head}${unit.repeat(2 ** 20 / unit.length)}${tail}\nThe end.`;
    const [file] = readAgent({ "AGENTS.md": text, "HEARTBEAT.md": `${text}.` });
    expect(file?.byMode.full.endsWith("The end.")).toBe(true);
    expect(Object.keys(parseSkillFile(text)).join()).toMatch(/description|problem/);
  });
});
