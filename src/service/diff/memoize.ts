import type { Body, Scope, Section } from "../../engine/sections.ts";

/** A diff renders a section thousands of times, with few different values of what it reads. */
export function memoizeSection(section: Section): Section {
  const variants = new Map([...section.variants].map(([name, body]) => [name, memoizeBody(body)]));
  return { ...section, body: memoizeBody(section.body), variants };
}

const memoized = new WeakMap<Body, Body>();

function memoizeBody(body: Body): Body {
  const known = memoized.get(body);
  if (known) return known;
  // An agent's view is large and never changes, so it is told apart by identity.
  const small = body.reads.filter((path) => !/^agent\b/.test(path));
  const textsByView = new WeakMap<object, Map<string, string>>();

  function render(scope: Scope): string {
    const view = small.length < body.reads.length ? (scope.agent as object) : body;
    const texts = textsByView.get(view) ?? new Map<string, string>();
    textsByView.set(view, texts);
    const key = JSON.stringify(small.map((path) => valueAt(path, scope)));
    const text = texts.get(key) ?? body.render(scope);
    texts.set(key, text);
    return text;
  }

  const result = { ...body, render };
  memoized.set(body, result);
  return result;
}

function valueAt(path: string, scope: Scope): unknown {
  const [root = "", field] = path.split(".");
  return root === "tool" && field ? (scope.tool as Record<string, string>)[field] : scope[root];
}
