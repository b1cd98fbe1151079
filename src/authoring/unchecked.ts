import { CatalogError } from "../catalog/fault.ts";
import { type Catalog, loadCatalog } from "../catalog/load.ts";
import { finish } from "../engine/work.ts";
import { createMeters } from "../tokens/meter.ts";

/** A catalog as it is, whether or not it keeps its rules. Throws a `CatalogError` if it does not load. */
export function loadUnchecked(templates: string): Catalog {
  const { result } = finish(loadCatalog({ templates, rules: false, createMeter: createMeters() }));
  if (result instanceof CatalogError) throw result;
  return result;
}
