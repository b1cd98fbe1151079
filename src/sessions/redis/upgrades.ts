/** The steps from each format of a session record to the next. The first goes from format 1 to format 2. */
import * as z from "zod";

export const UPGRADES: { core: z.ZodType; bulk: z.ZodType }[] = [
  {
    // What children inherit was part of the last build.
    core: z.looseObject({ last: z.looseObject({}).optional() }).transform(({ last, ...core }) => ({
      ...core,
      last,
      limits: last && { plan: last.plan, unattended: last.unattended, toolsId: last.tools },
    })),
    // A signature listed the same inputs in another order, and did not count every child as unattended.
    bulk: z.looseObject({ saved: z.looseObject({ signature: z.string() }).optional() }).transform((bulk) => {
      if (!bulk.saved) return bulk;
      const [mode, variant, tools, audience, prefix, session, flags = "", ...agent] = bulk.saved.signature.split("\n");
      const restrictions = `${flags[0]}1${flags.slice(2)}`;
      const signature = [mode, variant, tools, restrictions, prefix, `${audience} child`, session, ...agent].join("\n");
      return { ...bulk, saved: { ...bulk.saved, signature } };
    }),
  },
];
