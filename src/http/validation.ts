import type { FastifyInstance } from "fastify";
import type * as z from "zod";
import { parse, parseRequest } from "../contract/parse.ts";
import { BuildRequest } from "../contract/requests.ts";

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
