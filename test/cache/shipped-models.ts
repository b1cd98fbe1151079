import { readFileSync } from "node:fs";
import { parseModelTable } from "../../src/catalog/tables.ts";
import { routeModel } from "../../src/engine/models.ts";

const shipped = readFileSync(new URL("../../templates/models.yaml", import.meta.url), "utf8");

/** A model as the shipped `models.yaml` has it, with an operator's file laid over that. */
export function modelOf(raw: string | undefined, operators = "") {
  const files = [shipped, operators].map((text) => ({ file: "models.yaml", text }));
  return routeModel(raw, parseModelTable(files, []));
}
