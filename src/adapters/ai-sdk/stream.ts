import type { Prepared, StreamPart } from "./types.ts";

/** Reports the usage at the stream's end, and puts an error in the place of a call to a tool that was taken out. */
export function watchStream({ format, reportUsage, refusalOf }: Prepared): TransformStream<StreamPart, StreamPart> {
  const refused = new Set<string>();
  // Claude's thinking has the id "0" in every answer. The OpenAI Agents SDK keeps only the last item of each id, and
  // Claude refuses the history that is left.
  const idPrefix = format === "anthropic" || format === "bedrock" ? `${crypto.randomUUID()}-` : "";

  return new TransformStream({
    transform(part, controller) {
      if (part.type === "finish" && part.usage.inputTokens.total) reportUsage(part.usage);
      if (part.type.startsWith("reasoning-") && "id" in part)
        return controller.enqueue({ ...part, id: idPrefix + part.id });
      if (!part.type.startsWith("tool-")) return controller.enqueue(part);

      const id = "toolCallId" in part ? part.toolCallId : (part as { id: string }).id;
      if (refused.has(id)) return;
      const error = "toolName" in part && refusalOf(part.toolName);
      if (error) refused.add(id);
      controller.enqueue(error ? { type: "error", error } : part);
    },
  });
}
