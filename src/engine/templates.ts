import type { ModelTable } from "./models.ts";
import type { Role, Section } from "./sections.ts";
import type { ToolTable } from "./tools.ts";

/** The part of a catalog that all agents share. */
export interface Templates {
  hash: string;
  sections: readonly Section[];
  roles: ReadonlyMap<string, Role>;
  tools: ToolTable;
  models: ModelTable;
  /** Stands where a budget has cut a text short. */
  cutMark: string;
}
