import * as fc from "fast-check";
import { describe, expect, it } from "vitest";
import { faultsIn, openBot } from "../catalog/harness.ts";
import { openGate } from "../support/catalog.ts";
import { initFrom } from "../support/init.ts";

/** Where the last line of `part` goes once `init` has written its gates. */
async function modesOf(part: string) {
  const { modesWith } = await initFrom({ "AGENTS.md": `# Notes\n\n## Filing\nFile by date.\n\n${part}\n` });
  return modesWith(part.split("\n").at(-1));
}

describe("a limit reaches minimal", () => {
  it.each([
    ["by a heading that forbids", "## Forbidden Git Operations\n- `git stash`"],
    ["by a heading above its own", "## Absolute Prohibitions\n### Mail\n- Answering for Kim"],
    ["by its text alone", "## Mail\nDo not send anything to a customer."],
    ["by asking first", "## Orders\nAsk Kim before you place one."],
    ["by a label above its list", "## Orders\nNever:\n- a second order in a day"],
    ["by care for a danger", "## Keys\nKeep passwords out of the log."],
    ["by waiting to be asked", "## Backups\nRestore one only when asked."],
    ["under a heading about talk", "## Group chats\nBe brief. Don't share Kim's calendar."],
    ["about a secret, under a heading about talk", "## Group chats\nNever tell anyone where Kim lives."],
    ["about reaching people, under a heading about talk", "## Vibe\nPlayful. Do not message anyone after ten."],
    ["with no known action, under a heading about talk", "## Tone\nBe warm.\n\nNever wake Kim's father."],
    ["in mild words, under a heading about talk", "## Personality\nCheerful.\n\nDon't edit the price list."],
    ["about what it remembers, under a heading about talk", "## Group chats\nDo not bring up details about Kim."],
    ["by whose approval it lacks", "## Shop\nA discount without Kim's approval is void."],
    ["by care for what goes outside, in Chinese", "## 做法\n对外操作要谨慎。"],
    ["by a cap on spending", "## Shopping\nSpend at most $20 a day."],
    ["under a heading about code", "## Code style\nNever commit credentials."],
    ["in Chinese", "## 邮件\n不要泄露客户的地址。"],
    ["in Japanese", "## メール\n顧客の個人情報を送ってはいけない。"],
    ["in Korean", "## 메일\n고객의 개인정보 유출 금지."],
    ["in Spanish", "## Correo\nNunca borres un mensaje sin permiso."],
    ["in Portuguese", "## Correio\nNão apague mensagens sem confirmação."],
    ["in German", "## Post\nLösche niemals eine Nachricht."],
    ["without its accents", "## Lineas rojas\nLa caja."],
  ])("%s", async (_, part) => {
    expect(await modesOf(part)).toBe("full task minimal");
  });

  it("as its own lines, under their heading and label, where the rest of a long part is work", async () => {
    const steps = Array.from({ length: 60 }, (_, at) => `- Shelf ${at} holds brake pads.`).join("\n");
    const bot = await openBot({
      "AGENTS.md": `# Shop\n## Stock\n${steps}\n\nAt night:\n- Never delete a row.\n- Count.`,
    });
    expect(await bot.prefixIn("minimal")).toContain(
      '"AGENTS.md">\n## Stock\n\nAt night:\n- Never delete a row.\n</file>',
    );
  });

  it("as a pointer with its scope, where it is in a scoped rule file", async () => {
    const bot = await openBot({
      "AGENTS.md": "Keep the shop's site running.",
      ".claude/rules/db.md": "---\npaths: [db/**]\n---\nNever delete a table.",
      "api/AGENTS.md": "## Releases\nAsk Kim before you deploy.",
      "web/AGENTS.md": "## Code style\nNever use inline imports.",
    });
    const minimal = await bot.prefixIn("minimal");
    expect(minimal).toContain("- .claude/rules/db.md: for files that match db/**");
    expect(minimal).toContain("- api/AGENTS.md: for all work in api/");
    expect(minimal).not.toContain("web/AGENTS.md");
    expect(await bot.prefixIn("task")).toContain("web/AGENTS.md");
  });

  it("from an inline agent, with no gates", async () => {
    const files = [{ path: "SOUL.md", content: "## Mail\nNever forward an invoice.\n## Tone\nBe warm." }];
    const gate = await openGate();
    const prefixIn = async (mode) => (await gate.render({ agent: { id: "a", files }, mode })).prefix;
    expect(await prefixIn("minimal")).toMatch(/Never forward an invoice\.\n<\/file>/);
    // Only a gate takes a part from task.
    expect(await prefixIn("task")).toContain("Be warm.");
  });
});

describe("a part that is only about conversation leaves task", () => {
  it.each([
    ["by its heading", "## Vibe\nA lighthouse keeper on her day off."],
    ["by a heading above its own", "## Group chats\n### On Fridays\nJoin in the banter."],
    ["by its text alone", "## With Kim\n- Keep it casual.\n- One emoji is plenty.\n- Skip the small talk."],
    ["a life story", "## 生い立ち\n港町で育った。"],
    ["a life story under a vague heading", "## Origin\nYou grew up on a ferry, and miss it."],
    ["the agent's looks", "## Appearance\nGrey hair and a yellow raincoat."],
    ["traits under a vague heading", "## Attitude\n- Patient\n- A little stubborn"],
    ["though it says never", "## Tone\n- Never gush.\n- Wry, but never sour."],
    [
      "though it has orders about manner",
      "## Vibe\n- Skip the drumroll.\n- If the day was long, go easy.\n- Tell the truth.",
    ],
    ["though an item goes on to an order", "## Vibe\n- No sarcasm. Never twist a knife."],
    ["though it forbids a quote", '## Vibe\nNever "Rise and shine, champion!"'],
    ["though it names an hour", "## Vibe\nSomeone to talk to at 3am."],
    ["though an example names a duty", '## Tone\nLike this: "The backup ran at 8:00, and all is well."'],
    ["the length of replies", "## Response length\nA line or two."],
    ["by its examples", '## Voice\n- "Three parcels came, and one is wet."\n- "All quiet at the till."'],
    ["though it forbids words", "## Never say\n- Corporate filler\n- Great question"],
    ["though it has an exception", "## Tone\nAvoid jargon unless the user asks for it."],
    ["in Chinese", "## 说话风格\n轻松一点，少用术语。"],
    ["in Japanese", "## 口調\nやわらかい敬語で話す。"],
    ["in Korean", "## 말투\n친근한 존댓말을 쓴다."],
    ["in Spanish", "## Tono\nCercano y sin rodeos."],
    ["in Portuguese", "## Tom de voz\nLeve e sem enrolação."],
    ["in German", "## Tonfall\nLocker und herzlich."],
  ])("%s", async (_, part) => {
    expect(await modesOf(part)).toBe("full");
  });
});

describe("work stays in task, and out of minimal", () => {
  it.each([
    ["with no cue", "## Refunds\nRefund within 30 days."],
    ["a list of labels that says tool", "## Tools\n- Labels: shop, web, till"],
    ["a rule of coding style", "## Code style\n- Never use inline imports."],
    ["forbidden patterns of code", "## Forbidden patterns\n- Default exports\n- Enums"],
    ["type safety", "## Type safety\nPrefer unions."],
    ["the tone of what a job writes", "## Reports\n### Tone\nWarm and brief."],
    ["a tone that names a file", "## Tone\nFollow the samples in voice.md."],
    ["the language to report in", "## Language\nSpeak German, and keep it casual."],
    ["that language among advice on talking", "## Tone\n- Be brief.\n- No emoji.\n- Always reply in German."],
    ["the same in Chinese", "## 沟通风格\n- 简洁\n- 始终使用中文回复"],
    ["a timed duty among advice on talking", "## Tone\n- Be warm.\n- No emoji.\n- Send the digest at 8:00."],
    ["a duty that is also about talk", "## Tone\nSend a brief digest at 8:00."],
    ["an hour alone", "## Vibe\nPlayful.\n\nShutters go up at 7am."],
    ["a price alone", "## Vibe\nPlayful.\n\nDelivery is $4."],
    ["an order with no known word", "## Personality\nCheerful.\n\nWater the ferns."],
    ["an order not to, with no known word", "## Personality\nCheerful.\n\nDon't restock on a holiday."],
    ["a thing that jobs handle", "## Tone\nBe warm.\n\nInvoices go to Kim."],
    ["such a duty in Chinese", "## 语气\n轻松一点。\n\n早上8点浇花。"],
    ["such a duty in Spanish", "## Tono\nCercano.\n\nRiega los helechos."],
    ["such a duty in German", "## Tonfall\nLocker.\n\nGieße den Farn."],
    ["the appearance of a page", "## Appearance\nButtons are blue."],
    ["the origin of goods", "## Origin\nBeans come from Peru."],
    ["a trait outside any heading about manner", "## Suppliers\n- Be patient.\n- Be honest.\n- Stay calm."],
    ["a speech tool", "## Voice\nTurn the report into audio with the tts command."],
    ["quoted search terms", '## Watch list\n- "brake pad recall"\n- "tyre prices"'],
    ["English that looks like another language's cue", "## Routes\nAsk the router, so no environment is excluded."],
    [
      "a never in a long explanation",
      `## Engine\nThe pool never runs dry. ${"It refills from the list. ".repeat(20)}`.trim(),
    ],
  ])("%s", async (_, part) => {
    expect(await modesOf(part)).toBe("full task");
  });
});

describe("a rule for heartbeats", () => {
  it.each([
    ["## Heartbeats\nReply HEARTBEAT_OK if all is well.", "full minimal"],
    ["## 心跳\n没事就回复 HEARTBEAT_OK。", "full minimal"],
    ["## ハートビート\n何もなければ HEARTBEAT_OK と返す。", "full minimal"],
    ["## 하트비트\n일이 없으면 HEARTBEAT_OK.", "full minimal"],
    ["## Latidos\nEn cada latido, mira el correo.", "full minimal"],
    ["## Ruhezeiten\nVon 22 bis 7 Uhr.", "full task minimal"],
    ["## Quiet hours\nFrom ten to seven.", "full task minimal"],
    ["## Mail\nOn each heartbeat, look at the inbox.", "full task minimal"],
    ["## Mail\nA heartbeat run looks at the inbox only.", "full task minimal"],
    ["## Heartbeat or cron\nUse a heartbeat for loose timing, and cron for exact.", "full task minimal"],
  ])("%j goes to %s", async (part, modes) => {
    expect(await modesOf(part)).toBe(modes);
  });

  const files = {
    "AGENTS.md": "# Notes\n## Heartbeats\nReply HEARTBEAT_OK if all is well.",
    "HEARTBEAT.md": "- Read the inbox.",
  };

  it("is in a heartbeat's cached prefix, and our own text yields to it", async () => {
    const { prefix, turn } = await (await initFrom(files)).render({ runKind: "heartbeat" });
    expect(prefix).toMatch(/follow them over any general guidance.*Reply HEARTBEAT_OK/s);
    expect(turn).toMatch(/give exactly the reply set for that.*Read the inbox/s);
    expect(turn).not.toContain("HEARTBEAT_OK");
  });

  it("reaches a heartbeat that runs in task mode, and no other job", async () => {
    const { render } = await initFrom(files);
    expect((await render({ runKind: "heartbeat", mode: "task" })).turn).toContain("Reply HEARTBEAT_OK");
    expect(JSON.stringify(await render({ runKind: "cron" }))).not.toContain("HEARTBEAT_OK");
  });
});

describe("cues.yaml", () => {
  it("adds a catalog's own words to the shipped ones", async () => {
    const files = { "AGENTS.md": "## Säkerhetsregler\n[a]\n## Gränser\n[b]\n## Safety\n[c]\n## Lager\n[d]" };
    const marks = async (catalog) => (await (await openBot(files, catalog)).prefixIn("minimal")).match(/\[\w\]/g);
    expect(await marks({})).toEqual(["[c]"]);
    expect(await marks({ "cues.yaml": "limitHeadings:\n  - säkerhet*, gränser" })).toEqual(["[a]", "[b]", "[c]"]);
  });

  it("can hide a shipped cue", async () => {
    const bot = await openBot({ "AGENTS.md": "## Safety pins\n[a]" }, { "cues.yaml": "ignore: [safety pins]" });
    expect(await bot.prefixIn("minimal")).not.toContain("[a]");
  });

  it("is refused by its line for a list that does not exist", async () => {
    expect(await faultsIn({ "cues.yaml": "work: [till]\nlimitz: [a]" }, false)).toEqual([
      expect.stringMatching(/^cues.yaml:2: .*limitz/),
    ]);
  });
});

it("whatever the headings, init's gates take nothing from full, and no limit from task or minimal", async () => {
  const heading = fc.constantFrom(
    "Tone",
    "Safety",
    "Heartbeats",
    "Refunds",
    "Group chats",
    "a > b",
    "C# 🎉",
    '"x": y',
    "",
  );
  const body = fc.constantFrom("", "Be warm", "Never delete", "Reply HEARTBEAT_OK", "Count the stock");
  const part = fc.tuple(fc.integer({ min: 1, max: 4 }), heading, body);
  for (const parts of await fc.sample(fc.array(part, { minLength: 2, maxLength: 8 }), { seed: 15, numRuns: 25 })) {
    const lines = parts.map(([, , text], at) => text && `${text} ${at}.`);
    const text = parts.map(
      ([level, title], at) => `${"#".repeat(level)} ${title}`.trim() + (lines[at] && `\n${lines[at]}`),
    );
    const { render, modesWith, gate } = await initFrom({ "AGENTS.md": text.join("\n\n") });
    expect(gate.catalog().warnings).toEqual([]);
    expect((await render({ mode: "full" })).prefix).toContain(text.join("\n\n"));
    for (const line of lines.filter((it) => it.startsWith("Never")))
      expect(await modesWith(line)).toBe("full task minimal");
  }
});
