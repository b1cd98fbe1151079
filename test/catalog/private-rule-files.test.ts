import { expect, it } from "vitest";
import { openBot } from "./harness.ts";

it("names in a warning the instructions that are left out for lying in a folder called memory", async () => {
  const bot = await openBot({ "AGENTS.md": "Keep it tidy.", "src/memory/AGENTS.md": "Free each buffer once." });
  expect(bot.warned).toEqual(["file-unused src/memory/AGENTS.md"]);
  expect(bot.prefix).not.toContain("src/memory");
});
