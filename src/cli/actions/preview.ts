import type { RequestFlags } from "../flags.ts";
import { openRequest } from "../input/open.ts";
import { inertText, print, printJson, printWarningsInBrief } from "../output/terminal.ts";

export async function preview(flags: RequestFlags & { explain?: boolean }): Promise<void> {
  const { gate, request, agentWarnings } = await openRequest(flags);
  if (flags.json) return printJson(await gate.preview(request));

  if (flags.explain) {
    const { explanation } = await import("../output/explanation.ts");
    const reply = await gate.preview(request);
    printWarningsInBrief([...agentWarnings, ...reply.warnings]);
    return print(...explanation(reply));
  }

  const { prefix, session, turn, warnings } = await gate.render(request);
  const prompt = [prefix, session, turn].filter(Boolean).join("\n\n");
  printWarningsInBrief([...agentWarnings, ...warnings]);
  // A pipe gets the very bytes that a model would.
  print([process.stdout.isTTY ? inertText(prompt) : prompt]);
}
