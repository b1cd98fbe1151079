/** The floor: bare `node:http`, sending one fixed buffer. */
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";

const reply = readFileSync(process.argv[2] as string);
const headers = { "content-type": "application/json; charset=utf-8", "content-length": reply.length };
const server = createServer((_request, response) => response.writeHead(200, headers).end(reply));
server.listen(0, "127.0.0.1", () =>
  console.log(`listening on http://127.0.0.1:${(server.address() as AddressInfo).port}`),
);
