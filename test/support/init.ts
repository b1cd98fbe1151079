import { createAgentFolder } from "../../src/authoring/init/index.ts";
import { MODES } from "../../src/contract/codes.ts";
import { type Files, openGate, tempFolder } from "./catalog.ts";

/** The agent `a`, as `init --from` makes it of a workspace's files or of one prompt. */
export async function initFrom(source: Files | string) {
  const templates = tempFolder();
  const origin =
    typeof source === "string"
      ? { kind: "prompt" as const, name: "prompt.md", text: source }
      : { kind: "workspace" as const, path: tempFolder(source) };
  const created = createAgentFolder(templates, "a", origin);
  const gate = await openGate(undefined, { templates });
  const render = (request = {}) => gate.render({ agent: "a", ...request });
  const prefixIn = async (mode) => (await render({ mode })).prefix;
  /** The modes whose prefix has this text, as in "full task". */
  async function modesWith(text) {
    const prefixes = await Promise.all(MODES.map(prefixIn));
    return MODES.filter((_, at) => prefixes[at].includes(text)).join(" ");
  }
  return { created, gate, render, prefixIn, modesWith };
}
