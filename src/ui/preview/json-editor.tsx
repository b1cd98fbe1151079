import type { VNode } from "preact";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { Card } from "../parts/card.tsx";
import { lineAt, placeOf, readJson, type TextFault } from "./json-text.ts";
import { type Form, isObject, type Request } from "./request.ts";

export interface JsonText {
  text: string;
  /** Why the text is no request. Until that is mended, the page keeps to the last one that was. */
  fault: TextFault | undefined;
  /** Undefined goes back to the text of the request. */
  onType(text: string | undefined): void;
}

interface Typed {
  text: string;
  /** The request that it stands for, as compact JSON. Undefined until typing has paused. */
  standsFor?: string;
  fault?: TextFault;
}

const PAUSE_MS = 300;

/** The text stays as it was typed, until a control or a link changes the request. */
export function useJsonText(request: Request, onChange: (request: Request) => void): JsonText {
  const [typed, setTyped] = useState<Typed>();
  const json = JSON.stringify(request);
  const shown = typed && (typed.standsFor ?? json) === json ? typed : undefined;

  useLayoutEffect(() => {
    if (!typed || typed.standsFor) return undefined;
    const { text } = typed;
    const timer = setTimeout(() => {
      const read = readJson(text);
      if ("value" in read && isObject(read.value)) {
        setTyped({ text, standsFor: JSON.stringify(read.value) });
        return onChange(read.value);
      }
      const fault = "fault" in read ? read.fault : { message: "a request is one JSON object", offset: 0, length: 1 };
      setTyped({ text, standsFor: json, fault });
    }, PAUSE_MS);
    return () => clearTimeout(timer);
  }, [typed, json]);

  const pretty = useMemo(() => JSON.stringify(request, null, 2), [json]);
  const onType = (text: string | undefined): void => setTyped(text === undefined ? undefined : { text });
  return { text: shown?.text ?? pretty, fault: shown?.fault, onType };
}

export function JsonEditor({ json, issues }: { json: JsonText; issues: Form["issues"] }): VNode {
  const { text, fault, onType } = json;
  const box = useRef<HTMLTextAreaElement>(null);
  const faults = useMemo(() => (fault ? [fault] : placeIssues(text, issues)), [fault, issues]);

  function select({ offset, length }: TextFault): void {
    box.current?.setSelectionRange(offset, offset + length);
    box.current?.focus();
  }

  return (
    <Card title="Request as JSON" class="json-editor" aside={<span class="hint">Any body that /build takes</span>}>
      <textarea
        ref={box}
        aria-label="Request as JSON"
        aria-invalid={faults.length > 0}
        rows={10}
        value={text}
        autocapitalize="off"
        spellcheck={false}
        onInput={(event) => onType(event.currentTarget.value)}
      />
      <ul class="faults" aria-label="Faults in the JSON" aria-live="polite">
        {faults.map((it, index) => (
          <li key={index} class="fault">
            <button type="button" class="link" onClick={() => select(it)}>
              Line {lineAt(text, it.offset)}
            </button>{" "}
            {it.message}
          </li>
        ))}
      </ul>
      {fault && (
        <p class="hint">
          The preview is of the request before this edit.{" "}
          <button type="button" class="link" onClick={() => onType(undefined)}>
            Discard the edit
          </button>
        </p>
      )}
    </Card>
  );
}

function placeIssues(text: string, issues: Form["issues"]): TextFault[] {
  return issues.map(({ path, message }) => ({ ...placeOf(text, path), message: `${path}: ${message}` }));
}
