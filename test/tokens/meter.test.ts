import * as fc from "fast-check";
import { describe, expect, it } from "vitest";
import { pace } from "../../src/build/pace.ts";
import { finish } from "../../src/engine/work.ts";
import { createMeters } from "../../src/tokens/meter.ts";
import { trueTokens } from "../support/prompts.ts";

const createMeter = createMeters();
const count = (text, enough) => finish(createMeter()(text, enough));

const PROSE = {
  English: "The ferry didn't leave until 6:45, so WE'LL miss the market; it's a pity.",
  German: "Die Donaufähre legt später ab, weil der Kapitän seine Fahrtenbuchprüfung macht.",
  Vietnamese: "Chuyến phà sáng nay khởi hành muộn vì sương mù dày đặc.".normalize("NFD"),
  Russian: "Паром сегодня отходит позже, потому что над рекой стоит туман.",
  Greek: "Το πλοίο θα φύγει αργότερα σήμερα, επειδή έχει ομίχλη.",
  Arabic: "تأخرت العبّارة هذا الصباح بسبب الضباب، وستغادر في الساعة ٩:٣٠.",
  Hebrew: "המעבורת תצא היום מאוחר יותר בגלל הערפל.",
  Hindi: "घने कोहरे के कारण आज सुबह नाव देर से चलेगी, कृपया प्रतीक्षा करें।",
  Tamil: "அடர்ந்த மூடுபனி காரணமாக இன்று படகு தாமதமாகப் புறப்படும்.",
  Thai: "เช้านี้เรือข้ามฟากจะออกช้ากว่ากำหนดเพราะมีหมอกลงจัด กรุณารอที่ท่าเรือ",
  Chinese: "今天早上江面有大雾，渡轮推迟开航，请各位旅客在候船室耐心等候。",
  Japanese: "今朝は川に濃い霧が出ているため、フェリーの出発が遅れています。",
  Korean: "오늘 아침에는 안개가 짙어서 배가 늦게 출발합니다.",
  Amharic: "ዛሬ ጠዋት ጀልባው በጭጋግ ምክንያት ይዘገያል።",
  emoji: "⛴️ 👨‍👩‍👧 🇰🇷 👍🏽 1️⃣",
  code: "if (a?.b !== 0x1F) {\r\n\t\treturn `$x/y`; // 1234567\r\n}\n\n/** doc */\n\n    indented",
  Markdown: "\uFEFF# Title\n\n| a | b |\n|---|---|\n\n\n- [ ] item\u0085\u00a0\n\n\u3000<|endoftext|>",
};

/** Text that no memo helps with: the same every run, and never repeating. */
function noise(length, first, range) {
  let state = 1;
  return Array.from({ length }, () => {
    state = (state * 48271) % 2147483647;
    return String.fromCodePoint(first + (state % range));
  }).join("");
}

describe("the count of ordinary text", () => {
  it.each(Object.entries(PROSE))("equals tiktoken's in %s, in paragraphs or in one long line", (_, sentence) => {
    for (const gap of ["\n\n", "\n", " "]) {
      const text = Array.from({ length: 120 }, (_, at) => `${sentence}${at}`).join(gap);
      expect(count(text)).toEqual({ tokens: trueTokens(text), exact: true });
    }
  });

  it("is zero for no text", () => expect(count("")).toEqual({ tokens: 0, exact: true }));

  it("equals tiktoken's on generated text, wherever a block happens to end", async () => {
    const atoms = [
      ..."aZé中กि'’/.-=#7٣ \t\r\n\u00a0\u0085\u2028\u3000\uFEFF\u200d😀𝐀𝟘ſ",
      "\n\n",
      "'s",
      "'LL",
      "the",
      "  ",
    ];
    const text = fc.array(fc.constantFrom(...atoms), { maxLength: 60, size: "max" }).map((parts) => parts.join(""));
    await fc.assert(
      fc.property(text, fc.integer({ min: 480, max: 520 }), (drawn, words) => {
        for (const each of [drawn, `${"a ".repeat(words)}${drawn}${" a".repeat(600)}`])
          expect(count(each)).toEqual({ tokens: trueTokens(each), exact: true });
      }),
      { seed: 9, numRuns: 1500 },
    );
  });

  it("stops early only once it is above what was asked", () => {
    const text = `${PROSE.English}\n\n`.repeat(100);
    const all = trueTokens(text);
    expect(count(text, all).tokens).toBe(all);
    expect(count(text, 100).tokens).toSatisfy((tokens) => tokens > 100 && tokens < all);
  });
});

describe("the count of any text", () => {
  it.each([
    ["one sign", "=".repeat(4000)],
    ["spaces", " ".repeat(4000)],
    ["line breaks", "\n".repeat(4000)],
    ["letters", noise(4000, 0x61, 26)],
    ["Han", noise(4000, 0x4e00, 20_000)],
    ["emoji", noise(2000, 0x1f600, 64)],
    ["accents", `a${noise(4000, 0x300, 48)}`],
  ])("is close for a long run of %s, and says that it is no more than that", (_, text) => {
    const { tokens, exact } = count(text);
    expect(exact).toBe(false);
    expect(tokens).toBeGreaterThanOrEqual(trueTokens(text) * 0.99);
    expect(tokens).toBeLessThanOrEqual(trueTokens(text) * 1.1 + text.length / 64);
  });

  it("samples most of two megabytes without a break, and lets other callers in meanwhile", async () => {
    const text = noise(2 ** 21, 0x61, 26);
    const finished = [];
    setImmediate(() => finished.push("another caller"));
    const { tokens, exact } = await pace(createMeters()()(text));
    expect(finished).toEqual(["another caller"]);
    expect(exact).toBe(false);
    expect(tokens / trueTokens(text.slice(0, 2 ** 12))).toSatisfy((times) => times > 500 && times < 600);
  });

  it("is the same whatever the memos hold", () => {
    const cold = createMeters();
    const text = noise(60_000, 0x4e00, 3000).replace(/.{40}/g, "$&。\n\n");
    const first = finish(cold()(text));
    expect(first.exact).toBe(false);
    expect(finish(cold()(text))).toEqual(first);
    count(text.slice(text.length / 2));
    expect(count(text)).toEqual(first);
  });

  it("is a whole number no greater than its bytes, even with half a surrogate pair", async () => {
    const unit = fc.integer({ min: 0, max: 0xffff }).map((code) => String.fromCharCode(code));
    await fc.assert(
      fc.property(fc.string({ unit, minLength: 1, maxLength: 200 }), (text) => {
        expect(count(text).tokens).toSatisfy((n) => Number.isInteger(n) && n > 0 && n <= Buffer.byteLength(text));
      }),
      { seed: 10, numRuns: 300 },
    );
  });
});
