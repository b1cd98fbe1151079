/** The section files that one long prompt becomes, each with its modes and the reason for them. */
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { SHIPPED } from "../../catalog/layout.ts";
import { type Keep, MODES, type Mode } from "../../contract/codes.ts";
import { classify, type Verdict } from "../../engine/classify/classify.ts";
import type { Cues } from "../../engine/classify/cues.ts";
import { withoutMetadata } from "../../engine/files/front-matter.ts";
import { splitBlocks, splitFrontMatter } from "../../engine/files/markdown.ts";
import { oneLine } from "../../engine/text.ts";
import { finish } from "../../engine/work.ts";
import type { Heading, Tag } from "./outline.ts";
import { isTag, type Piece } from "./split.ts";

interface Choice {
  modes: readonly Mode[];
  keep: Keep;
  why: string;
  /** Lines of the piece that minimal gets in its place. */
  forMinimal?: string;
}

/** A piece that only opens or closes a tag has none. */
type Choices = ReadonlyMap<Piece, Choice | undefined>;
type Copy = Pick<Choice, "modes" | "why"> & { name: string; text: string };

const OPENING: Choice = {
  modes: MODES,
  keep: "essential",
  why: "The opening line says who the agent is, which every run needs.",
};
const FRONT_MATTER: Choice = {
  modes: ["full"],
  keep: "polish",
  why: "The original's front matter. Delete this file if it was never sent to the model.",
};
const KEEP: Record<Verdict["kind"], Keep> = {
  limit: "essential",
  heartbeat: "normal",
  work: "normal",
  conversation: "polish",
};

export function sectionFiles(
  pieces: readonly Piece[],
  introduction: string | undefined,
  cues: Cues,
): [string, string][] {
  const headed = pieces.filter(({ kind }) => kind !== "front-matter");
  const hasTitle = headed.every(({ under }) => under[0] && under[0] === headed[0]?.under[0]);
  const choices = new Map(
    pieces.map((piece) => [piece, piece.kind === "tag" ? undefined : choose(piece, hasTitle, cues)]),
  );
  // The number keeps a heading such as "Plan" from replacing the built-in section of that id.
  const digits = Math.max(2, String(pieces.length).length);
  const pathOf = (number: number, slug: string): string =>
    `sections/${String(number).padStart(digits, "0")}-${slug}.md`;

  const files = pieces.flatMap((piece, index): [string, string][] => {
    const choice = choices.get(piece) ?? aroundOthers(piece, choices);
    // A child's role (20) follows the opening, and `plan` (9000) stays last.
    const order = piece.kind === "opening" || piece.kind === "front-matter" ? 10 + index : 100 + 10 * index;
    const slug = slugOf(piece);
    const own: [string, string] = [pathOf(index + 1, slug), sectionFile(choice, order, piece.gap, piece.text)];
    const copies = copiesOf(piece, choice, choices).map(({ name, text, ...copy }): [string, string] => [
      pathOf(index + 1, `${slug}.${name}`),
      sectionFile({ ...copy, keep: "essential" }, order + 1, 1, text),
    ]);
    return [own, ...copies];
  });
  if (pieces.some(({ kind }) => kind === "opening")) return files;

  const holder = pieces.find(({ text }) => introduction && text.includes(introduction));
  const said = (holder && choices.get(holder)?.modes) ?? ["full", "task"];
  const unsaid = MODES.filter((mode) => !said.includes(mode));
  return [[pathOf(0, "identity"), identityFile(unsaid, introduction)], ...files];
}

function titleOf(mark: Heading | Tag): string {
  // <toneAndStyle> is three words.
  return isTag(mark) ? (mark.label ?? mark.name).replace(/(?<=[a-z])(?=[A-Z])/g, " ") : mark.title;
}

function choose({ kind, under, text }: Piece, hasTitle: boolean, cues: Cues): Choice {
  if (kind === "opening") return OPENING;
  if (kind === "front-matter" && withoutMetadata("", text) === "") return FRONT_MATTER;
  const blocks = finish(splitBlocks(text.replace(/^[ \t]*<[^<>\n]{1,600}>|<\/[^<>\n]{1,90}>$/gm, "")));
  const verdict = finish(classify({ headings: under.map(titleOf), underTitle: hasTitle, blocks }, cues));
  const heading = blocks[0]?.kind === "heading" ? blocks[0].text : "";
  return {
    // A heartbeat on a job's key gets task mode, and with the built-in sections off nothing else would bring it these.
    modes: verdict.kind === "heartbeat" ? ["full", "task", "minimal"] : verdict.modes,
    keep: KEEP[verdict.kind],
    why: verdict.why,
    forMinimal: verdict.forMinimal && heading + verdict.forMinimal,
  };
}

/** The modes that get anything of the pieces under this piece's heading or tag. */
function modesUnder({ under }: Piece, choices: Choices): Set<Mode> {
  const inside = [...choices].flatMap(([piece, choice]) =>
    choice && piece.under.some((it) => it === under.at(-1)) ? choice : [],
  );
  return new Set(inside.flatMap(({ modes, forMinimal }) => (forMinimal ? [...modes, "minimal" as const] : modes)));
}

/** What stands in for a piece in the modes that lack it: its lines for minimal, and its heading above other pieces. */
function copiesOf(piece: Piece, { modes, forMinimal }: Choice, choices: Choices): Copy[] {
  const copies: Copy[] = [];
  if (forMinimal) {
    const why = "A copy of the lines of the section before that a heartbeat needs too. Keep the two in step.";
    copies.push({ name: "minimal", modes: ["minimal"], why, text: forMinimal });
  }
  const [first] = finish(splitBlocks(piece.text));
  if (piece.kind !== "part" || first?.kind !== "heading") return copies;
  const used = modesUnder(piece, choices);
  const lacking = MODES.filter((it) => used.has(it) && !modes.includes(it) && !(forMinimal && it === "minimal"));
  const why = "The heading of the section before, for the modes that get only sections below it.";
  if (lacking.length > 0) copies.push({ name: "heading", modes: lacking, why, text: first.text.trimEnd() });
  return copies;
}

function aroundOthers(piece: Piece, choices: Choices): Choice {
  const used = modesUnder(piece, choices);
  return {
    modes: MODES.filter((mode) => mode === "full" || used.has(mode)),
    keep: "essential",
    why: "One end of a tag around other sections. It needs every mode that any of them has.",
  };
}

function identityFile(modes: readonly Mode[], introduction: string | undefined): string {
  const why = "Says who the agent is in the modes where nothing else does.";
  if (introduction) return sectionFile({ modes, keep: "essential", why }, 9, 1, introduction);
  const { body } = splitFrontMatter(readFileSync(join(SHIPPED, "sections", "identity.md"), "utf8"));
  return `---\n# ${why} Put it in your own words.\nmodes: [${modes.join(", ")}]\norder: 9\nkeep: essential\n---\n${body}`;
}

function slugOf({ kind, under, text }: Piece): string {
  const own = under.at(-1);
  const words = (own ? titleOf(own) : "").toLowerCase().match(/[\p{L}\p{N}][\p{L}\p{M}\p{N}]*/gu) ?? [];
  const slug = [...words.join("-").normalize()].slice(0, 40).join("").replace(/-$/, "");
  if (kind === "tag") return `${slug}-${text.includes("</") ? "end" : "start"}`;
  return kind === "part" && slug ? slug : kind;
}

function sectionFile({ modes, keep, why }: Choice, order: number, gap: number, text: string): string {
  const lines = [
    "---",
    `# ${oneLine(why)}`,
    `modes: [${modes.join(", ")}]`,
    `order: ${order}`,
    keep !== "normal" && `keep: ${keep}`,
    gap !== 1 && `gap: ${gap}`,
    "literal: true",
    "---",
    text,
  ];
  return `${lines.filter(Boolean).join("\n")}\n`;
}
