import type { VNode } from "preact";
import { useId, useLayoutEffect, useState } from "preact/hooks";

interface Field {
  label: string;
  value: string | undefined;
  /** A blank field is undefined. */
  onChange(value: string | undefined): void;
}

interface SelectProps extends Field {
  choices: readonly string[];
  /** What it is called to choose nothing, where that is allowed. */
  blank?: string;
}

export function Select({ label, value, choices, blank, onChange }: SelectProps): VNode {
  const id = useId();
  // An address may name what has since gone. The field still says what was asked for.
  const shown = value === undefined || choices.includes(value) ? choices : [value, ...choices];
  return (
    <div class="field">
      <label for={id}>{label}</label>
      <select id={id} value={value ?? ""} onChange={(event) => onChange(event.currentTarget.value || undefined)}>
        {blank && <option value="">{blank}</option>}
        {shown.map((choice) => (
          <option key={choice} value={choice}>
            {choice}
          </option>
        ))}
      </select>
    </div>
  );
}

interface TextProps extends Field {
  placeholder: string;
  suggestions?: readonly string[];
}

const PAUSE_MS = 200;

/** Reports its text when typing pauses or the field is left. */
export function TextField({ label, value = "", placeholder, suggestions, onChange }: TextProps): VNode {
  const id = useId();
  const [draft, setDraft] = useState<string>();

  function report(): void {
    if (draft === undefined) return;
    onChange(draft || undefined);
    setDraft(undefined);
  }
  useLayoutEffect(() => {
    const timer = setTimeout(report, PAUSE_MS);
    return () => clearTimeout(timer);
  }, [draft]);

  return (
    <div class="field">
      <label for={id}>{label}</label>
      <input
        id={id}
        type="text"
        list={suggestions && `${id}-list`}
        value={draft ?? value}
        placeholder={placeholder}
        autocomplete="off"
        autocapitalize="off"
        spellcheck={false}
        onInput={(event) => setDraft(event.currentTarget.value)}
        onChange={report}
      />
      {suggestions && (
        <datalist id={`${id}-list`}>
          {suggestions.map((suggestion) => (
            <option key={suggestion} value={suggestion} />
          ))}
        </datalist>
      )}
    </div>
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
