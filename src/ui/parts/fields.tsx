import type { ComponentChildren, TargetedEvent, VNode } from "preact";
import { useId, useLayoutEffect, useState } from "preact/hooks";

interface Field {
  label: string;
  value: string | undefined;
  /** What is wrong with the value. */
  fault?: string;
  /** A blank field is undefined. */
  onChange(value: string | undefined): void;
}

/** Ties a control to its label, and to the message about its fault. */
function attributes(id: string, fault: string | undefined): object {
  return { id, "aria-invalid": fault ? true : undefined, "aria-describedby": fault && `${id}-fault` };
}

function Frame(props: { id: string; label: string; fault: string | undefined; children: ComponentChildren }): VNode {
  return (
    <div class="field">
      <label for={props.id}>{props.label}</label>
      {props.children}
      {props.fault && (
        <p id={`${props.id}-fault`} class="fault">
          {props.fault}
        </p>
      )}
    </div>
  );
}

interface SelectProps extends Field {
  choices: readonly string[];
  /** What it is called to choose nothing, where that is allowed. */
  blank?: string;
  nameOf?(choice: string): string;
}

export function Select({ label, value, fault, choices, blank, nameOf = String, onChange }: SelectProps): VNode {
  const id = useId();
  // An address may name what has since gone. The field still says what was asked for.
  const shown = value === undefined || choices.includes(value) ? choices : [value, ...choices];
  return (
    <Frame id={id} label={label} fault={fault}>
      <select
        {...attributes(id, fault)}
        value={value ?? ""}
        onChange={(event) => onChange(event.currentTarget.value || undefined)}
      >
        {blank && <option value="">{blank}</option>}
        {shown.map((choice) => (
          <option key={choice} value={choice}>
            {nameOf(choice)}
          </option>
        ))}
      </select>
    </Frame>
  );
}

interface TextProps extends Field {
  type?: "search";
  placeholder?: string;
  suggestions?: readonly string[];
  /** Makes it a box of this many lines. */
  rows?: number;
  /** Why a text cannot be taken. Such a text stays in the field, and is not reported. */
  check?(text: string): string | undefined;
}

const PAUSE_MS = 200;

/** Reports its text when typing pauses or the field is left. Until it is left, it shows the text as it was typed. */
export function TextField({ label, value = "", suggestions, rows, check, onChange, ...rest }: TextProps): VNode {
  const id = useId();
  const [draft, setDraft] = useState<{ text: string; seen?: true; refusal?: string }>();
  const fault = draft?.refusal ?? rest.fault;

  function report(isLeaving: boolean): void {
    if (!draft) return;
    const refusal = check?.(draft.text);
    if (!refusal && !draft.seen) onChange(draft.text || undefined);
    setDraft(isLeaving && !refusal ? undefined : { text: draft.text, seen: true, refusal });
  }
  useLayoutEffect(() => {
    if (!draft || draft.seen) return undefined;
    const timer = setTimeout(() => report(false), PAUSE_MS);
    return () => clearTimeout(timer);
  });

  const common = {
    ...attributes(id, fault),
    value: draft?.text ?? value,
    placeholder: rest.placeholder,
    autocomplete: "off",
    autocapitalize: "off",
    spellcheck: false,
    onInput: (event: TargetedEvent<HTMLInputElement | HTMLTextAreaElement>) =>
      setDraft({ text: event.currentTarget.value }),
    onBlur: () => report(true),
  } as const;
  return (
    <Frame id={id} label={label} fault={fault}>
      {rows ? (
        <textarea {...common} rows={rows} />
      ) : (
        <input {...common} type={rest.type ?? "text"} list={suggestions && `${id}-list`} />
      )}
      {suggestions && (
        <datalist id={`${id}-list`}>
          {suggestions.map((suggestion) => (
            <option key={suggestion} value={suggestion} />
          ))}
        </datalist>
      )}
    </Frame>
  );
}

export function Check(props: { label: string; checked: boolean; onChange(checked: boolean): void }): VNode {
  return (
    <label class="check">
      <input
        type="checkbox"
        checked={props.checked}
        onChange={(event) => props.onChange(event.currentTarget.checked)}
      />
      {props.label}
    </label>
  );
}
