import { IncludeTag, LayoutTag, Liquid, LiquidError, RenderTag, type Template, toValueSync } from "liquidjs";
import type { LayerName } from "../contract/codes.ts";
import { VARIABLES } from "../engine/scope.ts";
import type { Body } from "../engine/sections.ts";
import { lineAt, replaceEach } from "../engine/text.ts";
import { type CatalogError, fault } from "./fault.ts";
import { limitRendering, RenderLimitError } from "./render-limits.ts";
import type { SourceFile } from "./yaml.ts";

/** Turns a template into a body, or throws a fault with its file and line. */
export type Compile = (source: SourceFile, layer: LayerName) => Body;

/** They would let the clock or chance into a prompt. */
const UNSTABLE_FILTERS = /^(?:date(?:_\w+)?|sample)$/;

export function createCompiler(partials: ReadonlyMap<string, SourceFile>): Compile {
  const liquid = new Liquid({
    templates: Object.fromEntries([...partials].map(([name, { text }]) => [name, text])),
    cache: true,
    strictVariables: true,
    strictFilters: true,
    lenientIf: true,
    parseLimit: 5e6,
    // Milliseconds. It catches what the counts of `limitRendering` do not: a few steps that are each slow.
    renderLimit: 2000,
  });
  for (const name of Object.keys(liquid.filters)) if (UNSTABLE_FILTERS.test(name)) liquid.unregisterFilter(name);
  liquid.registerFilter("wrap", wrap);
  const render = limitRendering(liquid);

  /** LiquidJS knows a partial by its name, and the template itself by none. */
  const fileOf = (name: string | undefined, own: SourceFile): string => (partials.get(name ?? "") ?? own).file;

  function located<T>(own: SourceFile, action: () => T): T {
    try {
      return action();
    } catch (error) {
      if (error instanceof RenderLimitError)
        throw fault(own.file, lineAt(own.text, own.text.search(/\S/)), error.message);
      if (!LiquidError.is(error)) throw error;
      // A token inside an expression knows the text that it came from, but not that text's name.
      const { file } = [own, ...partials.values()].find(({ text }) => text === error.token.input) ?? own;
      throw explain(error, file);
    }
  }

  /** Adds the partials that `templates` use to `found`. Each is read once, however many ways lead to it. */
  function findPartials(
    templates: readonly Template[],
    own: SourceFile,
    trail: readonly string[],
    found: Set<SourceFile>,
  ): void {
    for (const template of templates) {
      if (template.children) findPartials(toValueSync(template.children(false, true)), own, trail, found);
      if (!(template instanceof RenderTag || template instanceof IncludeTag || template instanceof LayoutTag)) continue;
      const refuse = (why: string): CatalogError => fault(own.file, template.token.getPosition()[0] ?? 1, why);
      const name: unknown = Reflect.get(template, "file");
      if (typeof name !== "string") throw refuse("a partial's name must be fixed text in quotes");
      const partial = partials.get(name);
      if (!partial)
        throw refuse(name.endsWith(".md") ? `name the partial without .md` : `there is no partials/${name}.md`);
      if (trail.includes(name)) throw refuse(`the partial "${name}" includes itself`);
      if (found.has(partial)) continue;
      found.add(partial);
      const body = located(partial, () => liquid.parse(partial.text));
      findPartials(body, partial, [...trail, name], found);
    }
  }

  return (source, layer) => {
    const templates = located(source, () => liquid.parse(source.text));
    const found = new Set([source]);
    findPartials(templates, source, [], found);
    const sources = [...found];
    const ownLength = sources.reduce((sum, { text }) => sum + text.length, 0);
    const reads = new Set<string>();
    for (const { segments, location } of Object.values(liquid.analyzeSync(templates).globals).flat()) {
      const dynamic = segments.findIndex((segment) => typeof segment === "object");
      const path = segments.slice(0, dynamic === -1 ? undefined : dynamic).map(String);
      const wrong = variableFault(path, layer);
      if (wrong) throw fault(fileOf(location.file, source), location.row, wrong);
      reads.add(path.join("."));
    }
    return {
      render: (scope) => located(source, () => render(templates, scope, ownLength)),
      reads: [...reads],
      sources,
    };
  };
}

/** Analysis gives the good message. The guarantee is that a layer is passed only its own variables. */
function variableFault([root = "", field]: readonly string[], layer: LayerName): string | undefined {
  const allowedIn = (name: LayerName): boolean => {
    const fields = Object.hasOwn(VARIABLES[name], root) && VARIABLES[name][root];
    return fields === true || (!!fields && (field === undefined || fields.includes(field)));
  };
  if (allowedIn(layer)) return undefined;
  const name = field === undefined ? root : `${root}.${field}`;
  const home = (["session", "turn"] as const).find(allowedIn);
  return home
    ? `\`${name}\` cannot be read in the ${layer} layer, whose cache it would spoil; it needs \`layer: ${home}\``
    : `there is no variable \`${name}\``;
}

function explain(error: LiquidError, file: string): CatalogError {
  const cause = error.message.replace(/(?:, file:[^,]*)?, line:\d+, col:\d+/g, "");
  const filter = /^undefined filter: (\w+)/.exec(cause)?.[1];
  const message =
    filter && UNSTABLE_FILTERS.test(filter)
      ? `the filter \`${filter}\` is not allowed, since the same inputs must give the same bytes; send the time as context.now`
      : cause;
  return fault(file, error.token.getPosition()[0] ?? 1, message);
}

/** `{{ file.content | wrap: "file", file.path }}` puts text in a tag that the text itself cannot close. */
function wrap(text: unknown, tag: unknown, path?: unknown): string {
  if (typeof tag !== "string" || !/^[\w-]+$/.test(tag))
    throw new Error('wrap needs a tag of letters, digits, _ and -, as in `wrap: "notes"`');
  if (text === null || text === undefined || text === "") return "";
  let inside = String(text);
  if (inside.includes("<"))
    inside = replaceEach(inside, new RegExp(String.raw`<(?=\s*/\s*${tag}(?![\w-]))`, "i"), "&lt;", /</g);
  const label = path ? ` path="${String(path).replace(/["<>]/g, (character) => `&#${character.charCodeAt(0)};`)}"` : "";
  return `<${tag}${label}>\n${inside}\n</${tag}>`;
}
