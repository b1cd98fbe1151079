/** A first guess at a piece's modes, from its headings alone. In doubt a piece stays in task: that only costs tokens. */
import type { Keep, Mode } from "../../contract/codes.ts";
import { BOUNDARY_TITLE } from "../../engine/files/boundary-titles.ts";
import type { Piece } from "./split.ts";

export interface Proposal {
  modes: Mode[];
  keep: Keep;
  why: string;
}

const OPENING: Proposal = {
  modes: ["full", "task", "minimal", "none"],
  keep: "essential",
  why: "The opening line says who the agent is, which every run needs.",
};
const FRONT_MATTER: Proposal = {
  modes: ["full"],
  keep: "polish",
  why: "The original's front matter. Delete this file if it was never sent to the model.",
};
const SAFETY: Proposal = {
  modes: ["full", "task", "minimal"],
  keep: "essential",
  why: "Its heading, or one above it, is about safety, which holds in every run that can act.",
};
const TOOL_USE: Proposal = {
  modes: ["full", "task", "minimal"],
  keep: "normal",
  why: "Its heading, or one above it, is about tool use, which every working run needs.",
};
const MANNER: Proposal = {
  modes: ["full"],
  keep: "polish",
  why: "Its heading, or one above it, is about style or persona. Add task if people read what background runs write.",
};
const UNSURE: Proposal = {
  modes: ["full", "task"],
  keep: "normal",
  why: "No heading tells what this is for. Drop task if only a chat needs it; add minimal if a periodic check does.",
};

const TOOL_TITLE = /\btools?\b|\bfunction[ -]call|工具|ツール|도구/i;
/** "Style" alone, or of speech. The style of code or of commits is part of the work. */
const MANNER_TITLE = new RegExp(
  [
    String.raw`(?:^\W*|\b(?:your|writing|communication|conversation(?:al)?|response|reply|chat|speaking) )style\b(?! guide)`,
    String.raw`\b(?:tone|persona|personality|vibe|humou?r|emojis?|greetings?|small talk)\b|^\W*voice\W*$`,
    "[语語][气氣]|人[设設]|性格|[气氣][质質]|口吻|口調|말투",
    String.raw`(?:^\P{L}*|你的|沟通|溝通|回复|回覆|说话|說話|对话|對話|写作|寫作|语言|語言)[风風]格`,
  ].join("|"),
  "iu",
);

export function proposeModes({ kind, headings }: Pick<Piece, "kind" | "headings">): Proposal {
  if (kind === "opening") return OPENING;
  if (kind === "front-matter") return FRONT_MATTER;
  // Text pasted from a web page has no-break spaces.
  const titles = headings.map((title) => title.normalize("NFKC"));
  if (titles.some((title) => BOUNDARY_TITLE.test(title))) return SAFETY;
  for (const title of titles.toReversed()) {
    if (TOOL_TITLE.test(title)) return TOOL_USE;
    if (MANNER_TITLE.test(title)) return MANNER;
  }
  return UNSURE;
}
