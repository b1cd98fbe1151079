import type { CatalogDiff, Change, ColdPrefix, DiffCase, RolloutLine } from "../../authoring/diff/index.ts";
import { listNames } from "../../contract/error.ts";
import { table } from "./table.ts";
import { inertLine, inertText, paint, type Style } from "./terminal.ts";
import { counted, figure, shellWord } from "./words.ts";

const LINE_STYLES: Record<string, Style> = { "+": "green", "-": "red", "@": "cyan" };

export function diffReport(diff: CatalogDiff): string[][] {
  const { changes, cold, tried } = diff;
  const variantsIn = (names: string[]): string => (names.length === tried.length ? "all" : listNames(names));
  const unchanged =
    diff.rollouts.length > 0
      ? "No prefix changes, but for the sessions that change sides in a rollout."
      : "No existing prefix changes, and no prefix cache goes cold.";
  const verdict =
    cold.length === 0
      ? unchanged
      : `${counted(changes.length, "change")}. The cache goes cold for ${counted(cold.length, "combination")} of agent, mode and variant.`;
  return [
    notices(diff).map(inertLine),
    ...changes.map((change) => changeLines(change, variantsIn(change.variants))),
    cold.length > 0 ? coldTable(cold, variantsIn) : [],
    [verdict],
  ];
}

function notices(diff: CatalogDiff): string[] {
  const names = (["agents", "roles", "variants"] as const).flatMap((kind) => [
    ...diff[kind].added.map((name) => `Added ${kind.slice(0, -1)}: ${name}`),
    ...diff[kind].removed.map((name) => `Removed ${kind.slice(0, -1)}: ${name}`),
  ]);
  const modes = diff.defaultModes.map((it) => `Default mode of ${it.agent}: ${it.before} -> ${it.after}`);
  const moved = (line: RolloutLine | null): string => (line ? `${line.share} from ${line.to}` : "none");
  const rollouts = diff.rollouts.map((it) => `Rollout of ${it.agent}: ${moved(it.before)} -> ${moved(it.after)}`);
  const later = groupBy(diff.later, ({ layer, section }) => `${layer} ${section}`).map((group) => {
    const [{ layer, section }] = group;
    return `Edited after the prefix: ${section} (${layer} layer) of ${listNames(group.map(({ agent }) => agent))}`;
  });
  const refused = diff.refused.map((it) => `Now refused (${previewFlags(it)}): ${it.message}`);
  return [...names, ...modes, ...rollouts, ...later, ...refused];
}

function changeLines({ section, patch, agents, modes, example }: Change, variants: string): string[] {
  const reach = [
    `agents    ${listNames(agents)}`,
    `modes     ${modes.join(", ")}`,
    `variants  ${variants}`,
    `example   ${previewFlags(example)}`,
  ];
  return [
    paint("bold", inertLine(section === null ? "Order or spacing of sections" : `Section ${section}`)),
    ...reach.map((line) => `  ${inertLine(line)}`),
    ...inertText(patch)
      .split("\n")
      .map((line) => paint(LINE_STYLES[line.charAt(0)], line)),
  ];
}

/** Variants count tokens differently, so a row that covers several gives a range. */
function coldTable(cold: ColdPrefix[], variantsIn: (names: string[]) => string): string[] {
  const keyOf = (it: ColdPrefix): string => JSON.stringify([it.agent, it.mode, it.request, !it.before, !it.after]);
  const signed = (count: number): string => (count > 0 ? `+${figure(count)}` : figure(count));
  const rows = groupBy(cold, keyOf).map((group) => {
    const [first] = group;
    const tokens = (side: "before" | "after"): string =>
      first[side] === null
        ? "refused"
        : range(
            group.map((it) => it[side] ?? 0),
            figure,
          );
    const change = range(
      group.map(({ before, after }) => (after ?? 0) - (before ?? 0)),
      signed,
    );
    const variants = variantsIn(group.map(({ variant }) => variant));
    return {
      cells: [first.agent, first.mode, tokens("before"), tokens("after"), change, variants, conditionFlags(first)],
    };
  });
  const head = ["Agent", "Mode", "Tokens before", "After", "Change", "Variants"];
  return table("llrrrll", [...head, cold.some(conditionFlags) ? "First seen with" : ""], rows);
}

function range(counts: number[], show: (count: number) => string): string {
  const [least, most] = [Math.min(...counts), Math.max(...counts)];
  return least === most ? show(least) : `${show(least)}..${show(most)}`;
}

/** The flags of `preview` that show the change. */
function previewFlags(diffCase: DiffCase): string {
  const { agent, mode, variant } = diffCase;
  const model = variant === "fallback" ? "" : ` --model ${shellWord(variant)}`;
  return `--agent ${shellWord(agent)} --mode ${mode}${model} ${conditionFlags(diffCase)}`.trimEnd();
}

function conditionFlags({ request: { tools, plan, unattended, role } }: DiffCase): string {
  return [
    role && `--role ${shellWord(role)}`,
    plan && "--plan",
    unattended && "--unattended",
    tools && `--tools ${shellWord(tools.map(({ name }) => name).join(","))}`,
  ]
    .filter(Boolean)
    .join(" ");
}

function groupBy<T>(items: readonly T[], keyOf: (item: T) => string): [T, ...T[]][] {
  return [...Map.groupBy(items, keyOf).values()] as [T, ...T[]][];
}
