import type { Body, Scope, Section } from "../../engine/sections.ts";

/** A diff renders a section thousands of times, with few different values of what it reads. */
export function memoizeSection(section: Section): Section {
  const once = (body: Body): Body => memoized.getOrInsertComputed(body, memoizeBody);
  const variants = new Map(section.variants.entries().map(([name, body]) => [name, once(body)]));
  return { ...section, body: once(section.body), variants };
}

const memoized = new WeakMap<Body, Body>();

function memoizeBody(body: Body): Body {
  // An agent's view is large and never changes, so it is told apart by identity.
  const small = body.reads.filter((path) => !/^agent\b/.test(path));
  const textsByView = new WeakMap<object, Map<string, string>>();

  function render(scope: Scope): string {
    const view = small.length < body.reads.length ? (scope.agent as object) : body;
    const key = JSON.stringify(small.map((path) => valueAt(path, scope)));
    return textsByView.getOrInsertComputed(view, () => new Map()).getOrInsertComputed(key, () => body.render(scope));
  }

  return { ...body, render };
}

function valueAt(path: string, scope: Scope): unknown {
  const [root = "", field] = path.split(".");
  return root === "tool" && field ? (scope.tool as Record<string, string>)[field] : scope[root];
}
