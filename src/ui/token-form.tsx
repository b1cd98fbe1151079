import type { TargetedSubmitEvent, VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { Notice } from "./parts/notice.tsx";

interface Props {
  why: "missing" | "refused" | "read-only";
  onToken(token: string): void;
}

export function TokenForm({ why, onToken }: Props): VNode {
  const input = useRef<HTMLInputElement>(null);
  useLayoutEffect(() => input.current?.focus(), []);

  function submit(event: TargetedSubmitEvent<HTMLFormElement>): void {
    event.preventDefault();
    onToken(input.current?.value.trim() ?? "");
  }

  return (
    <form class="card token-form" onSubmit={submit}>
      <h2>{why === "read-only" ? "Previews need the full token" : "This service needs a token"}</h2>
      <p class="hint">
        <code>PROMPTGATE_TOKEN</code> opens everything. <code>PROMPTGATE_READ_TOKEN</code> shows sessions and stats,
        which hold no prompt text.
      </p>
      {why === "refused" && <Notice tone="bad" title="The service refused that token." />}
      <label class="field">
        <span>Token</span>
        <input
          ref={input}
          type="password"
          autocomplete="off"
          required
          pattern="[ -~¡-ÿ]*"
          title="Only characters that an HTTP header can carry"
        />
      </label>
      <button type="submit" class="primary">
        Unlock
      </button>
      <p class="hint">It is kept in this tab until you close it.</p>
    </form>
  );
}
