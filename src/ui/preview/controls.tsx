import type { ComponentChildren, VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { LAYERS, RUN_KINDS } from "../../contract/codes.ts";
import type { CatalogReply, PreviewReply } from "../../contract/replies.ts";
import { plural } from "../format.ts";
import { Check, Select, TextField } from "../parts/fields.tsx";
import { bind, type Form, isObject, textAt, valueAt, withValue } from "./request.ts";
import { ToolControls } from "./tool-controls.tsx";

interface Props {
  form: Form;
  catalog: CatalogReply;
  reply: PreviewReply | undefined;
}

const trimmed = (text: string): string | undefined => text.trim() || undefined;

/** What is no whole number goes to the service as text, which then says so. */
const tokens = (text: string): unknown =>
  /^\d+(?:,\d{3})*$/.test(text.trim()) ? Number(text.replaceAll(",", "")) : trimmed(text);

export function Controls({ form, catalog, reply }: Props): VNode {
  const { request } = form;
  const heldBack = catalog.heldBack.map(({ agent }) => agent);
  const has = (...fields: string[]): boolean => fields.some((field) => Boolean(request[field]));
  const switchFor = (field: string, label: string): VNode => (
    <Check
      label={label}
      checked={request[field] === true}
      onChange={(on) => form.onChange(withValue(request, [field], on || undefined))}
    />
  );

  return (
    <>
      <div class="fields">
        <Select
          label="Agent"
          {...bind(form, ["agent"])}
          blank={typeof request.agent === "string" ? undefined : request.agent ? "Inline, in the JSON" : "None"}
          choices={[...new Set([...catalog.agents, ...heldBack])]}
          nameOf={(agent) => (heldBack.includes(agent) ? `${agent} (held back)` : agent)}
        />
        <TextField
          label="Model"
          {...bind(form, ["model"], trimmed)}
          placeholder="Any model id"
          suggestions={catalog.variants}
        />
        <Select label="Run kind" {...bind(form, ["runKind"])} blank="Not stated" choices={RUN_KINDS} />
        <Select label="Audience" {...bind(form, ["audience"])} blank="Not stated" choices={["private", "shared"]} />
      </div>
      <Group title="Tools" inUse={has("tools")} opensWhereWide>
        <ToolControls key={textAt(request, ["agent"])} form={form} reply={reply} />
      </Group>
      <Group title="Restrictions" inUse={has("role", "plan", "unattended")} opensWhereWide>
        <Select label="Role" {...bind(form, ["role"])} blank="Not a child" choices={catalog.roles} />
        <div class="checks">
          {switchFor("plan", "Plan only")}
          {switchFor("unattended", "Unattended")}
        </div>
      </Group>
      <Group title="Session" inUse={has("sessionKey", "parent", "tenant")}>
        <TextField label="Session key" {...bind(form, ["sessionKey"], trimmed)} />
        <TextField label="Parent's key" {...bind(form, ["parent"], trimmed)} />
        <TextField label="Tenant" {...bind(form, ["tenant"], trimmed)} />
      </Group>
      <Group title="Context" inUse={has("context")}>
        <TextField label="Recalled memory" {...bind(form, ["context", "memory"])} rows={2} />
        <TextField label="Notes" {...bind(form, ["context", "notes"])} rows={2} />
        <TextField label="Date and time" {...bind(form, ["context", "now"])} />
        <p class="hint">{restOfContext(form)}</p>
      </Group>
      <Group title="Budget" inUse={has("budget")}>
        <div class="budget">
          {LAYERS.map((layer) => (
            <TextField key={layer} label={layer} placeholder="tokens" {...bind(form, ["budget", layer], tokens)} />
          ))}
        </div>
      </Group>
    </>
  );
}

function restOfContext({ request }: Form): string {
  const sent = Object.entries({ files: "file", skills: "skill", environment: "environment value" }).flatMap(
    ([field, noun]) => {
      const value = valueAt(request, ["context", field]);
      return Array.isArray(value) || isObject(value) ? plural(Object.keys(value).length, noun) : [];
    },
  );
  return sent.length > 0 ? `In the JSON: ${sent.join(", ")}.` : "Files, skills and the environment go in the JSON.";
}

/** The width at which the controls stand beside the results, as in `preview.css`. */
const BESIDE_RESULTS = "(width >= 54rem)";

/** It opens when one of its fields is set, and only the reader closes it. */
function Group(props: { title: string; inUse: boolean; opensWhereWide?: true; children: ComponentChildren }): VNode {
  const details = useRef<HTMLDetailsElement>(null);
  const opens = props.inUse || (props.opensWhereWide && matchMedia(BESIDE_RESULTS).matches);
  useLayoutEffect(() => {
    if (opens && details.current) details.current.open = true;
  }, [opens]);
  return (
    <details ref={details} class="group">
      <summary>{props.title}</summary>
      <div>{props.children}</div>
    </details>
  );
}
