import type { ComponentChildren, RefObject, TargetedSubmitEvent, VNode } from "preact";
import { useRef, useState } from "preact/hooks";
import type { Client } from "../../client/index.ts";
import { MODES, type Mode } from "../../contract/codes.ts";
import { oneOf } from "../address.ts";
import { Select } from "../parts/fields.tsx";
import { Failure } from "../parts/notice.tsx";

interface Props {
  client: Client;
  sessionKey: string;
  tenant: string | undefined;
  pinned: Mode | undefined;
  onEdited(): void;
}

export function PinForm({ client, sessionKey, tenant, pinned, onEdited }: Props): VNode {
  const [mode, setMode] = useState(pinned ?? "full");
  const [error, setError] = useState<Error>();
  const mayPin = useRef<HTMLDialogElement>(null);
  const mayRelease = useRef<HTMLDialogElement>(null);

  function send(edit: Promise<unknown>): void {
    setError(undefined);
    edit.then(onEdited, setError);
  }
  const pin = (): void => send(client.pinSession(sessionKey, mode, { tenant }));
  const release = (): void => send(client.releaseSession(sessionKey, { tenant }));
  function submit(event: TargetedSubmitEvent<HTMLFormElement>): void {
    event.preventDefault();
    if (pinned) pin();
    else mayPin.current?.showModal();
  }

  return (
    <>
      <form class="pin-form" onSubmit={submit}>
        <Select label="Pin to" value={mode} choices={MODES} onChange={(next) => setMode(oneOf(MODES, next) ?? mode)} />
        <button type="submit" class={pinned && "primary"}>
          {pinned ? "Set pin" : "Pin this unused key…"}
        </button>
        {pinned && (
          <button type="button" class="danger" onClick={() => mayRelease.current?.showModal()}>
            Release…
          </button>
        )}
      </form>
      {error && <Failure title="The service did not confirm the change." error={error} />}
      <Question dialog={mayPin} title="Pin a key that is not in use?" no="Cancel" yes={`Pin to ${mode}`} onYes={pin}>
        The pin will hold only for calls whose <code>sessionKey</code> is exactly <code>{sessionKey}</code>, in the same
        case. A part of a key pins no session.
      </Question>
      <Question dialog={mayRelease} title="Release this pin?" no="Keep it" yes="Release pin" onYes={release}>
        The session's record goes with it, history included. Its next call chooses a mode afresh.
      </Question>
    </>
  );
}

interface QuestionProps {
  dialog: RefObject<HTMLDialogElement | null>;
  title: string;
  no: string;
  yes: string;
  onYes(): void;
  children: ComponentChildren;
}

/** "No" comes first, so that it has the focus and a second Enter changes nothing. */
function Question({ dialog, title, no, yes, onYes, children }: QuestionProps): VNode {
  function agree(): void {
    dialog.current?.close();
    onYes();
  }
  return (
    <dialog ref={dialog} class="card" aria-label={title}>
      <h2>{title}</h2>
      <p>{children}</p>
      <footer>
        <button type="button" onClick={() => dialog.current?.close()}>
          {no}
        </button>
        <button type="button" class="danger" onClick={agree}>
          {yes}
        </button>
      </footer>
    </dialog>
  );
}
