/** The request that the page previews. It may be pasted, so it is any JSON object until the service has judged it. */
import type { Issue } from "../../contract/error.ts";

export type Request = Readonly<Record<string, unknown>>;
export type Path = readonly string[];

export function isObject(value: unknown): value is Request {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** Null means absent, as it does to the service. */
export function valueAt(request: Request, path: Path): unknown {
  const step = (holder: unknown, name: string): unknown =>
    isObject(holder) && Object.hasOwn(holder, name) ? holder[name] : undefined;
  return path.reduce(step, request) ?? undefined;
}

export function textAt(request: Request, path: Path): string | undefined {
  const value = valueAt(request, path);
  return value === undefined || typeof value === "object" ? undefined : String(value);
}

/** Undefined removes the field, and any object that is left empty by that. */
export function withValue(request: Request, [name = "", ...rest]: Path, value: unknown): Request {
  const inner = valueAt(request, [name]);
  const next = rest.length > 0 ? withValue(isObject(inner) ? inner : {}, rest, value) : value;
  const isGone = next === undefined || (rest.length > 0 && Object.keys(next as Request).length === 0);
  return isGone ? without(request, [name]) : { ...request, [name]: next };
}

export function without(request: Request, names: readonly string[]): Request {
  return Object.fromEntries(Object.entries(request).filter(([name]) => !names.includes(name)));
}

/** The request, with what the service found wrong in it. */
export interface Form {
  request: Request;
  issues: readonly Issue[];
  onChange(request: Request): void;
}

interface Bound {
  value: string | undefined;
  fault: string | undefined;
  onChange(text: string | undefined): void;
}

/** The props of a control for the field at `path`. `read` makes the field's value from the control's text. */
export function bind({ request, issues, onChange }: Form, path: Path, read: (text: string) => unknown = String): Bound {
  return {
    value: textAt(request, path),
    fault: faultAt(issues, path.join(".")),
    onChange: (text) => onChange(withValue(request, path, text === undefined ? undefined : read(text))),
  };
}

export function faultAt(issues: readonly Issue[], field: string): string | undefined {
  const messages = issues.flatMap(({ path, message }) => {
    if (path === field) return message;
    return path.startsWith(`${field}.`) ? `${path}: ${message}` : [];
  });
  return messages.join("; ") || undefined;
}
