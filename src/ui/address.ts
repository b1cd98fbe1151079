/** The page's state lives in the fragment, which reaches no server's log: it may hold a session key. */
import { useEffect, useState } from "preact/hooks";

export const VIEWS = ["preview", "sessions", "stats"] as const;
export type View = (typeof VIEWS)[number];

/** Undefined removes a parameter. */
export type Edits = Record<string, string | undefined>;

export interface Address {
  view: View | undefined;
  params: URLSearchParams;
  /** Edits the address in place, so that Back leaves the view and does not replay each keystroke. `view` is for an address that names none. */
  edit(edits: Edits, view?: View): void;
}

export function useAddress(): Address {
  const [fragment, setFragment] = useState(location.hash);
  useEffect(() => {
    const follow = (): void => setFragment(location.hash);
    addEventListener("hashchange", follow);
    follow();
    return () => removeEventListener("hashchange", follow);
  }, []);

  function edit(edits: Edits, named?: View): void {
    const { view, params } = read(location.hash);
    history.replaceState(null, "", linkTo(view ?? named, params, edits));
    setFragment(location.hash);
  }
  return { ...read(fragment), edit };
}

function read(fragment: string): Pick<Address, "view" | "params"> {
  const [name] = fragment.slice(1).split("?", 1);
  return { view: oneOf(VIEWS, name), params: new URLSearchParams(fragment.replace(/^[^?]*/, "")) };
}

export function linkTo(view: View | undefined, params?: URLSearchParams, edits: Edits = {}): string {
  const next = new URLSearchParams(params);
  for (const [name, value] of Object.entries(edits)) {
    if (value === undefined) next.delete(name);
    else next.set(name, value);
  }
  return `#${view ?? ""}${next.size > 0 ? `?${next}` : ""}`;
}

/** Anyone can write an address, so a value from a closed list is looked up in it. */
export function oneOf<T extends string>(choices: readonly T[], value: string | null | undefined): T | undefined {
  return choices.find((choice) => choice === value);
}
