import type { VNode } from "preact";
import { Card } from "../parts/card.tsx";
import { TextField } from "../parts/fields.tsx";
import type { Outcome } from "./previews.ts";
import { bind, type Form, isObject, valueAt } from "./request.ts";

const VARIABLE = /^context\.(vars|environment)\.(.+)$/s;

export function lacksVariables(outcome: Outcome): boolean {
  return outcome instanceof Error && (outcome.issues ?? []).some(({ path }) => VARIABLE.test(path));
}

/** A field for each variable that the agent reads or the request sends. */
export function Variables({ form, read }: { form: Form; read: readonly string[] }): VNode | null {
  const vars = valueAt(form.request, ["context", "vars"]);
  const sent = Object.keys(isObject(vars) ? vars : {}).map((name) => `context.vars.${name}`);
  const paths = new Set([
    ...read,
    ...sent,
    ...form.issues.map(({ path }) => path).filter((path) => VARIABLE.test(path)),
  ]);
  if (paths.size === 0) return null;
  return (
    <Card title="Variables" class="variables" aside={<span class="hint">Sent in the request's context</span>}>
      <div>
        {[...paths].sort().map((path) => {
          const [, group = "", name = ""] = VARIABLE.exec(path) ?? [];
          return <TextField key={path} label={`${group}.${name}`} {...bind(form, ["context", group, name])} />;
        })}
      </div>
    </Card>
  );
}
