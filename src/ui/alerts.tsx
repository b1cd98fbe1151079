import type { VNode } from "preact";
import { isOutage } from "../client/error.ts";
import type { CatalogReply } from "../contract/replies.ts";
import { Failure, Notice } from "./parts/notice.tsx";

const SERVING = { "last-good": "Its last good version is served.", nothing: "Its calls are refused." };

/** What is wrong with the service as a whole. It stays in sight, however far the page is scrolled. */
export function Alerts({ error, catalog }: { error: Error | undefined; catalog: CatalogReply | undefined }): VNode {
  const heldBack = (catalog?.heldBack ?? []).map(({ agent, serving, faults }) => ({
    title: `The files of ${agent} did not load. ${SERVING[serving]}`,
    text: faults.map(({ file, line, message }) => `${file}:${line}: ${message}`).join("\n"),
  }));
  // `lastError` repeats the faults of the agents that are held back.
  const told = new Set(heldBack.flatMap(({ text }) => text.split("\n")));
  const rest = catalog?.lastError?.split("\n").filter((line) => !told.has(line)) ?? [];

  return (
    <div class="alerts">
      {error && (
        <Failure
          title={isOutage(error) ? "The service did not answer. Trying again." : "The service refuses this page."}
          error={error}
        />
      )}
      {rest.length > 0 && (
        <Notice
          tone="bad"
          title={`These files did not load. Revision ${catalog?.revision} is served without their edits.`}
        >
          <pre>{rest.join("\n")}</pre>
        </Notice>
      )}
      {heldBack.map(({ title, text }) => (
        <Notice key={title} tone="bad" title={title}>
          <pre>{text}</pre>
        </Notice>
      ))}
    </div>
  );
}
