import type { Cues } from "./classify/cues.ts";
import type { ModelTable } from "./models.ts";
import type { Body, Role, Section } from "./sections.ts";
import type { KnownTools } from "./tools/filter.ts";

/** The part of a catalog that all agents share. */
export interface Templates extends KnownTools {
  hash: string;
  sections: readonly Section[];
  roles: ReadonlyMap<string, Role>;
  models: ModelTable;
  cues: Cues;
  /** Stands where a budget has cut a text short. */
  cutMark: string;
  /** What opens an update: one that revises instructions, and one that brings only recalled memory or the environment. */
  updates: { instructions: Body; context: Body };
}
