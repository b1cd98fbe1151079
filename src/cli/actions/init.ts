import { statSync } from "node:fs";
import { compareModes } from "../../authoring/compare.ts";
import { type Created, createAgentFolder, type Notice, type Origin } from "../../authoring/init/index.ts";
import { quote } from "../../contract/error.ts";
import { createPromptgate } from "../../service/index.ts";
import { DAILY_RUNS, type ReportFlags } from "../flags.ts";
import { nameOf, readText } from "../input/files.ts";
import { comparisonReport } from "../output/comparison.ts";
import { Failure } from "../output/failure.ts";
import { inertLine, paint, print, printJson, printWarningsInBrief } from "../output/terminal.ts";
import { counted, shellWord } from "../output/words.ts";

const AGENT_ID = /^[\p{L}\p{N}][\p{L}\p{M}\p{N}._-]{0,63}$/u;
const MOST_NOTICES_SHOWN = 10;
const ADVICE: Record<Notice["kind"], string> = {
  private:
    "These lines are private files, which now reach only a private audience. See that each ends where it should.",
  comment: "These comments are left out, since no prompt carries one. To send one, put it in a code fence.",
  date: "These lines look like dates. One that changes spoils the cache: delete it, and send it as context.now.",
  user: "These lines seem to name a user, and every user gets this prefix. Send that as context.memory.",
  placeholder: "These lines look like placeholders. Literal text fills none in: send the values in the context.",
  import: "These imports are kept as text and not followed. To follow them, give --from the folder.",
};

export async function init(
  dir: string,
  { agent, from, json }: ReportFlags & { agent: string; from?: string },
): Promise<void> {
  if (!AGENT_ID.test(agent))
    throw new Failure(
      2,
      `--agent: ${quote(agent)} must be up to 64 letters, digits and . _ -, starting with a letter or digit`,
    );
  const origin = await originOf(from);
  const created = createAgentFolder(dir, agent, origin);
  // Said before the catalog is loaded, since a fault in a workspace or a rule may stop that.
  if (!json) print([headline(created, origin), ...fitted(created)], ...noticeParagraphs(created.notices));

  const gate = await createPromptgate({ templates: dir });
  const comparison = await compareModes(gate, { agent }, DAILY_RUNS);
  if (json) return printJson({ ...created, comparison });
  printWarningsInBrief(comparison.warnings);
  const next = `promptgate preview --templates ${shellWord(dir)} --agent ${agent} --mode task`;
  process.stdout.write("\n");
  print(...comparisonReport(comparison), [inertLine(`Next: ${next}`)]);
}

async function originOf(path: string | undefined): Promise<Origin> {
  if (path === undefined) return { kind: "nothing" };
  if (path !== "-" && statSync(path, { throwIfNoEntry: false })?.isDirectory()) return { kind: "workspace", path };
  return { kind: "prompt", name: nameOf(path), text: await readText(path) };
}

function headline({ folder, files }: Created, origin: Origin): string {
  if (origin.kind === "nothing") return inertLine(`Wrote ${folder}: ${files.join(", ")}.`);
  if (origin.kind === "workspace") return inertLine(`Wrote ${folder}, which points at ${origin.path}.`);
  const sections = counted(files.filter((file) => file.startsWith("sections/")).length, "section");
  return inertLine(`Wrote ${folder}: ${sections} from ${origin.name}. Each file says why it got its modes.`);
}

function fitted({ gates = [], host }: Created): string[] {
  return [
    gates.length > 0 &&
      `Its agent.yaml has ${counted(gates.length, "gate")}, each with its reason. They are guesses, so read them.`,
    host && "Its host is this machine. If the agent's tools run on another, correct it.",
  ].filter((line) => typeof line === "string");
}

function noticeParagraphs(notices: readonly Notice[]): string[][] {
  return Object.entries(ADVICE).map(([kind, advice]) => {
    const found = notices.filter((notice) => notice.kind === kind);
    const lines = found.slice(0, MOST_NOTICES_SHOWN).map(({ line, text }) => inertLine(`  line ${line}: ${text}`));
    if (found.length > lines.length) lines.push(`  and ${found.length - lines.length} more`);
    return found.length > 0 ? [paint("yellow", advice), ...lines] : [];
  });
}
