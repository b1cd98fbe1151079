import * as z from "zod";
import { Name } from "../contract/fields.ts";
import { parse } from "../contract/parse.ts";
import type { ServiceOptions } from "./service.ts";

const Callback = z.custom((value) => typeof value === "function", "expected a function");

const FIELDS: Record<keyof ServiceOptions, z.ZodType> = {
  templates: z.string().min(1),
  watch: z.boolean(),
  rules: z.boolean(),
  disableTools: z.array(Name),
  maxPins: z.int().min(1),
  tenantPins: z.int().min(1),
  maxTenants: z.int().min(0),
  pinTtlSeconds: z.number().positive(),
  redis: z.string(),
  clock: Callback,
  onReload: Callback,
  onRedis: Callback,
};

/** Plain JavaScript has no compiler to say that `disableTools: "bash"` disables nothing. */
export function checkOptions(options: ServiceOptions): void {
  parse(z.strictObject(FIELDS).partial(), options);
}
