import type { TargetedSubmitEvent, VNode } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { isRefusal } from "./connection.ts";
import { Failure, Notice } from "./parts/notice.tsx";

interface Props {
  title: string;
  onToken(token: string): Promise<void>;
}

export function TokenForm({ title, onToken }: Props): VNode {
  const [error, setError] = useState<Error>();
  const input = useRef<HTMLInputElement>(null);
  useLayoutEffect(() => input.current?.focus(), []);

  function submit(event: TargetedSubmitEvent<HTMLFormElement>): void {
    event.preventDefault();
    setError(undefined);
    onToken(input.current?.value.trim() ?? "").catch(setError);
  }

  return (
    <form class="card token-form" onSubmit={submit}>
      <h2>{title}</h2>
      <p class="hint">
        <code>PROMPTGATE_TOKEN</code> opens everything. <code>PROMPTGATE_READ_TOKEN</code> shows sessions and stats,
        which hold no prompt text. A token from the access file opens what its entry says.
      </p>
      {isRefusal(error, "unauthorized") ? (
        <Notice tone="bad" title="The service refused that token." />
      ) : (
        error && <Failure title="The token could not be checked." error={error} />
      )}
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
