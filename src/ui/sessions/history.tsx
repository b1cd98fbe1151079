import type { VNode } from "preact";
import type { SessionReply } from "../../contract/replies.ts";
import { CAUSES } from "../causes.ts";
import { plural, time } from "../format.ts";
import { ModeTag } from "../parts/mode-tag.tsx";

export function ChangeHistory({ changes }: Pick<SessionReply, "changes">): VNode {
  return (
    <div class="body">
      <h3>Why its prompt changed</h3>
      {changes.length === 0 ? (
        <p class="hint">No build has changed its prefix or session text.</p>
      ) : (
        <ol class="timeline">
          {changes.toReversed().map(({ at, changed, mode, source, model, tokens, cacheKey }, index) => (
            <li key={index}>
              <strong>{changed.map((cause) => CAUSES[cause]).join(" · ")}</strong>
              <time dateTime={at}>{time(at)}</time>
              <p class="hint">
                <span>
                  <ModeTag mode={mode} /> by {source}
                </span>
                {model && <span>{model}</span>}
                <span>{plural(tokens, "token")}</span>
                <code title={`Cache key ${cacheKey}`}>{cacheKey.slice(0, 8)}</code>
              </p>
            </li>
          ))}
        </ol>
      )}
    </div>
  );
}
