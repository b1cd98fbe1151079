/** What one would write first: Fastify, with a memoized prompt that is serialised on each reply. */
import { readFileSync } from "node:fs";
import Fastify from "fastify";

const reply = JSON.parse(readFileSync(process.argv[2] as string, "utf8"));
const app = Fastify().post("/build", () => reply);
console.log(`listening on ${await app.listen({ host: "127.0.0.1", port: 0 })}`);
