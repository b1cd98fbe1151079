import type { TargetedSubmitEvent, VNode } from "preact";
import { useRef, useState } from "preact/hooks";
import type { Client } from "../../client/index.ts";
import { MODES, type Mode } from "../../contract/codes.ts";
import { oneOf } from "../address.ts";
import { Select } from "../parts/fields.tsx";
import { Failure } from "../parts/notice.tsx";

interface Props {
  client: Client;
  sessionKey: string;
  pinned: Mode | undefined;
  onEdited(): void;
}

export function PinForm({ client, sessionKey, pinned, onEdited }: Props): VNode {
  const [mode, setMode] = useState(pinned ?? "full");
  const [error, setError] = useState<Error>();
  const question = useRef<HTMLDialogElement>(null);

  function send(edit: Promise<unknown>): void {
    setError(undefined);
    edit.then(onEdited, setError);
  }
  function pin(event: TargetedSubmitEvent<HTMLFormElement>): void {
    event.preventDefault();
    send(client.pinSession(sessionKey, mode));
  }
  function release(): void {
    question.current?.close();
    send(client.releaseSession(sessionKey));
  }

  return (
    <>
      <form class="pin-form" onSubmit={pin}>
        <Select label="Pin to" value={mode} choices={MODES} onChange={(next) => setMode(oneOf(MODES, next) ?? mode)} />
        <button type="submit" class="primary">
          Set pin
        </button>
        <button type="button" class="danger" disabled={!pinned} onClick={() => question.current?.showModal()}>
          Release…
        </button>
      </form>
      {error && <Failure title="The service did not confirm the change." error={error} />}
      <dialog ref={question} class="card" aria-label="Release this pin?">
        <h2>Release this pin?</h2>
        <p>The session's record goes with it, history included. Its next call chooses a mode afresh.</p>
        <footer>
          <button type="button" onClick={() => question.current?.close()}>
            Keep it
          </button>
          <button type="button" class="danger" onClick={release}>
            Release pin
          </button>
        </footer>
      </dialog>
    </>
  );
}
