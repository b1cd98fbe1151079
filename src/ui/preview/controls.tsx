import type { VNode } from "preact";
import { type RemovalReason, RUN_KINDS } from "../../contract/codes.ts";
import type { CatalogReply, PreviewReply } from "../../contract/replies.ts";
import type { Address } from "../address.ts";
import { Check, Select, TextField } from "../parts/fields.tsx";
import { type PreviewRequest, STATED_AUDIENCES } from "./request.ts";

interface Props {
  address: Address;
  catalog: CatalogReply;
  request: PreviewRequest;
  reply: PreviewReply | undefined;
}

const REMOVED_BECAUSE: Record<RemovalReason, string> = {
  disabled: "disabled",
  plan: "plan only",
  unattended: "nobody to ask",
  child: "a child",
  "role-access": "role's access",
  "parent-lacks": "parent lacks it",
};

export function Controls({ address: { params, edit }, catalog, request, reply }: Props): VNode {
  const offered = [...(reply?.tools ?? []), ...(reply?.removedTools.map((tool) => tool.name) ?? [])];
  return (
    <>
      <fieldset>
        <legend>Request</legend>
        <Select label="Agent" value={request.agent} choices={catalog.agents} onChange={(agent) => edit({ agent })} />
        <TextField
          label="Model"
          value={params.get("model") ?? undefined}
          placeholder="Any model id"
          suggestions={catalog.variants}
          onChange={(model) => edit({ model })}
        />
        <Select
          label="Run kind"
          value={request.runKind}
          blank="Not stated"
          choices={RUN_KINDS}
          onChange={(runKind) => edit({ runKind })}
        />
        <Select
          label="Audience"
          value={request.audience}
          blank="Not stated"
          choices={STATED_AUDIENCES}
          onChange={(audience) => edit({ audience })}
        />
      </fieldset>
      <fieldset>
        <legend>Restrictions</legend>
        <Select
          label="Role"
          value={request.role}
          blank="Not a child"
          choices={catalog.roles}
          onChange={(role) => edit({ role })}
        />
        <div class="checks">
          <Check
            label="Plan only"
            checked={!!request.plan}
            onChange={(on) => edit({ plan: on ? "true" : undefined })}
          />
          <Check
            label="Unattended"
            checked={!!request.unattended}
            onChange={(on) => edit({ unattended: on ? "true" : undefined })}
          />
        </div>
      </fieldset>
      <fieldset class="tools">
        <legend>Tools</legend>
        <Check
          label="The agent's own"
          checked={!request.tools}
          onChange={(own) => edit({ tools: own ? undefined : offered.join(", ") })}
        />
        {request.tools && (
          <TextField
            label="Names, with commas"
            value={params.get("tools") ?? undefined}
            placeholder="No tools"
            onChange={(tools = "") => edit({ tools })}
          />
        )}
        <ul class="tags" aria-label="Tools after the filters">
          {reply?.tools.map((name) => (
            <li key={name} class="tag">
              <code>{name}</code>
            </li>
          ))}
          {reply?.removedTools.map(({ name, reason }) => (
            <li key={name} class="tag removed">
              <del>{name}</del> {REMOVED_BECAUSE[reason]}
            </li>
          ))}
        </ul>
      </fieldset>
    </>
  );
}
