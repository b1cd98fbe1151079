import type { FastifyInstance, FastifyTypeProvider } from "fastify";
import type * as z from "zod";
import { parse, parseRequest } from "../contract/parse.ts";
import { BuildRequest } from "../contract/requests.ts";

/** Gives a route's body, query and parameters the types of their schemas. */
export interface ZodTypes extends FastifyTypeProvider {
  validator: z.output<this["schema"]>;
}

/** Routes carry Zod schemas. Those of replies serve the OpenAPI document; tests hold the replies to them. */
export function validateWithZod(app: FastifyInstance): void {
  app.setValidatorCompiler<z.ZodType>(({ schema }) => {
    const check = schema === BuildRequest ? parseRequest : (input: unknown): unknown => parse(schema, input);
    return (input) => {
      try {
        return { value: check(input) };
      } catch (error) {
        return { error: error as Error };
      }
    };
  });
  app.setSerializerCompiler(() => (data) => JSON.stringify(data));
}
