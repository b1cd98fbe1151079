import type { VNode } from "preact";
import { useRef, useState } from "preact/hooks";
import type { RemovalReason } from "../../contract/codes.ts";
import type { PreviewReply } from "../../contract/replies.ts";
import { Check, TextField } from "../parts/fields.tsx";
import { type Form, faultAt, withValue } from "./request.ts";
import { readTools, toolsByName } from "./tool-list.ts";

const REMOVED_BECAUSE: Record<RemovalReason, string> = {
  disabled: "disabled",
  plan: "plan only",
  unattended: "nobody to ask",
  child: "a child",
  "role-access": "role's access",
  "parent-lacks": "parent lacks it",
  mode: "not in mode",
};

export function ToolControls({ form, reply }: { form: Form; reply: PreviewReply | undefined }): VNode {
  const { request } = form;
  // Unticking only opens the list. The request keeps the agent's own tools until the list is edited.
  const [isOpen, setOpen] = useState(false);
  const isOwn = request.tools == null;
  const listed: readonly unknown[] = isOwn ? (reply?.agentTools ?? []) : [request.tools].flat();

  // A name that is deleted and typed again gets its definition back.
  const seen = useRef(new Map<string, unknown>()).current;
  for (const [name, tool] of toolsByName(listed)) if (tool !== name) seen.set(name, tool);

  const setTools = (tools: unknown[] | undefined): void => form.onChange(withValue(request, ["tools"], tools));
  function onType(text = ""): void {
    const read = readTools(text, seen);
    if ("tools" in read) setTools(read.tools);
  }
  function check(text: string): string | undefined {
    const read = readTools(text, seen);
    return "fault" in read ? read.fault : undefined;
  }
  function chooseOwn(own: boolean): void {
    setOpen(!own);
    if (own) setTools(undefined);
  }

  const unrecognised = reply?.unrecognisedTools ?? [];
  return (
    <>
      <Check label="The agent's own" checked={isOwn && !isOpen} onChange={chooseOwn} />
      {(isOpen || !isOwn) && (
        <TextField
          label="Names, or definitions as JSON"
          value={[...toolsByName(listed).keys()].join(", ")}
          fault={faultAt(form.issues, "tools")}
          placeholder={isOwn ? "Not stated" : "No tools"}
          rows={3}
          check={check}
          onChange={onType}
        />
      )}
      <ul class="tags" aria-label="Tools after the filters">
        {reply?.tools.map((name) => (
          <li key={name} class={unrecognised.includes(name) ? "tag unrecognised" : "tag"}>
            <code>{name}</code>
          </li>
        ))}
        {reply?.removedTools.map(({ name, reason }) => (
          <li key={name} class="tag removed">
            <del>{name}</del> {REMOVED_BECAUSE[reason]}
          </li>
        ))}
      </ul>
      {unrecognised.length > 0 && (
        <p class="hint" role="note">
          Not recognised: <code>{unrecognised.join(", ")}</code>. Such a tool opens no section, and plans lose it. Give
          it a <code>capability</code> or <code>readOnly</code> in the JSON, or name it in <code>tools.yaml</code>.
        </p>
      )}
    </>
  );
}
