import type { VNode } from "preact";
import type { Warning } from "../../contract/replies.ts";
import { plural } from "../format.ts";
import { Notice } from "../parts/notice.tsx";

export function Warnings({ warnings }: { warnings: Warning[] }): VNode | null {
  if (warnings.length === 0) return null;
  return (
    <Notice tone="warn" title={plural(warnings.length, "warning")}>
      <ul>
        {warnings.map(({ code, message, file, line }, index) => (
          <li key={index}>
            <code>{code}</code> {message} {file && <code>{line ? `${file}:${line}` : file}</code>}
          </li>
        ))}
      </ul>
    </Notice>
  );
}
