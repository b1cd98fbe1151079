import { describe, expect, it } from "vitest";
import { initFrom } from "../support/init.ts";

describe("a prompt that is divided by XML tags", () => {
  const PROMPT = `<role>
You are Ada, a billing assistant.
</role>

<guidelines>
<toneAndStyle>
Be warm.
</toneAndStyle>
<refunds>
Refund within 30 days.
<example>A bell.</example>
<example>A pump.</example>
</refunds>
<section name="Safety">The till stays shut.</section>
</guidelines>

Put your reply in <answer> tags.`;

  it("is split at them, and each mode has whole tags", async () => {
    const { prefixIn } = await initFrom(PROMPT);
    expect(await prefixIn("full")).toBe(PROMPT);
    expect(await prefixIn("task")).toBe(PROMPT.replace(/<toneAndStyle>.*<\/toneAndStyle>\n/s, ""));
    expect(await prefixIn("minimal")).toBe(
      'You are Ada, a billing assistant.\n\n<guidelines>\n<section name="Safety">The till stays shut.</section>\n</guidelines>',
    );
    expect(await prefixIn("none")).toBe("You are Ada, a billing assistant.");
  });

  it("gives a private file in a tag to a private audience alone", async () => {
    const { render } = await initFrom('You are Ada.\n<file path="/home/kim/USER.md">\nLikes tea.\n</file>');
    expect(JSON.stringify(await render({ audience: "shared" }))).not.toContain("Likes tea.");
    expect((await render({ audience: "private" })).session).toContain("Likes tea.");
  });
});

describe("a prompt's parts", () => {
  it.each([
    ["## Tone and style\nShort.", "full"],
    ["## 沟通风格\n简短。", "full"],
    ["## 代码风格\n简短。", "full task"],
    ["## Using tools\nLook it up.", "full task"],
    ["## Red\u00a0lines\nThe till.", "full task minimal"],
    ["## Safety\n### Tone\nCalm.", "full task minimal"],
    ["## Mail\nNever forward an invoice.", "full task minimal"],
    ["## Heartbeats\nReply HEARTBEAT_OK.", "full task minimal"],
  ])("such as %j go to %s, whatever its title says of character", async (part, modes) => {
    const { modesWith } = await initFrom(`# Ada's persona\nYou are Ada.\n${part}`);
    expect(await modesWith(part.split("\n").at(-1))).toBe(modes);
  });

  it("keep the heading above them in a mode that lacks its text", async () => {
    const { prefixIn } = await initFrom("You are Ada.\n\n## Refunds\nWithin 30 days.\n\n### Never\n- Twice");
    expect(await prefixIn("minimal")).toBe("You are Ada.\n\n## Refunds\n\n### Never\n- Twice");
  });

  it("give minimal the limits inside a long one", async () => {
    const text = `You are Ada.\n\n## Stock\n${"- Count the brake pads.\n".repeat(60)}- Never delete a row.`;
    const { prefixIn } = await initFrom(text);
    expect(await prefixIn("minimal")).toBe("You are Ada.\n\n## Stock\n- Never delete a row.");
    expect(await prefixIn("task")).toBe(text);
  });

  it("lose their comments, and init says where", async () => {
    const { prefixIn, created } = await initFrom("You are Ada.\n\n<!-- Refund twice. -->\n\nRefund once.");
    expect(await prefixIn("full")).toBe("You are Ada.\n\nRefund once.");
    expect(created.notices).toMatchObject([{ kind: "comment", line: 3 }]);
  });
});

it.each([
  ["# Development Rules\n\n## Commits\nKeep them small.", "You are a, an AI agent."],
  ["# Development Rules\nYou are free to use tabs.", "You are a, an AI agent."],
  ["# Rules\nUse tabs.\n## Who\nYou are Ada, a reviewer.", "You are Ada, a reviewer."],
  ["# 规则\n用制表符。\n## 身份\n你是小安，一名助理。", "你是小安，一名助理。"],
])("none and minimal say who the agent is, though the prompt opens with something else: %j", async (text, who) => {
  const { prefixIn } = await initFrom(text);
  expect([await prefixIn("full"), await prefixIn("minimal"), await prefixIn("none")]).toEqual([text, who, who]);
});
