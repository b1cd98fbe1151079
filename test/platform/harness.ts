import { join } from "node:path";
import { writeEntry } from "../../src/access/file.ts";
import { sha256Of } from "../../src/access/grant.ts";
import { openApp } from "../support/app.ts";
import { type Files, tempFolder } from "../support/catalog.ts";

export const ALL = ["build", "read", "pin"];
export const MODEL = "claude-opus-5-5";
export const USAGE = {
  input_tokens: 50,
  cache_read_input_tokens: 2000,
  cache_creation_input_tokens: 300,
  output_tokens: 9,
};

/** In these tests a token is its entry's name. */
export const accessText = (entries) =>
  entries.map((entry) => writeEntry({ sha256: sha256Of(entry.name), can: ALL, ...entry })).join("");

export const accessFile = (entries) => join(tempFolder({ "access.yaml": accessText(entries) }), "access.yaml");

/** The routes behind an access file. `as(token)` gives a function that makes one call. */
export async function openPlatform(entries, files?: Files, options = {}) {
  const access = accessFile(entries);
  const opened = await openApp(files, { access, ...options });
  const as = (token) => async (method, url, payload?) => {
    const headers = token === undefined ? {} : { authorization: `Bearer ${token}` };
    const { statusCode, body } = await opened.app.inject({ method, url, payload, headers });
    return { status: statusCode, body: body.startsWith("{") ? JSON.parse(body) : body };
  };
  return { ...opened, access, as };
}

const query = (fields) => {
  const given = Object.entries(fields).filter(([, value]) => value !== undefined);
  return given.length > 0 ? `?${new URLSearchParams(given)}` : "";
};
const session = ({ sessionKey, tenant }) => `/sessions/${encodeURIComponent(sessionKey)}${query({ tenant })}`;
const sessionByQuery = ({ sessionKey, tenant }) => `/session${query({ key: sessionKey, tenant })}`;

/**
 * How to call each operation of the OpenAPI document, given the fields of a request and a receipt. `needs` is what a token
 * must be allowed. `takesTenant` is false where a call cannot name one.
 */
export const OPERATIONS = {
  resolveMode: { needs: "build", call: (request) => ["POST", "/resolve-mode", request] },
  build: { needs: "build", call: (request) => ["POST", "/build", request] },
  preview: { needs: "build", call: (request) => ["POST", "/preview", request] },
  previewByQuery: {
    needs: "build",
    call: ({ agent, tenant }) => ["GET", `/preview${query({ agent: agent.id ?? agent, tenant })}`],
  },
  reportUsage: {
    needs: "build",
    call: ({ tenant }, receipt) => ["POST", "/usage", { tenant, reports: receipt ? [{ receipt, usage: USAGE }] : [] }],
  },
  catalog: { needs: "build", takesTenant: false, call: () => ["GET", "/catalog"] },
  listSessions: { needs: "read", call: ({ tenant }) => ["GET", `/sessions${query({ tenant })}`] },
  getSession: { needs: "read", call: (request) => ["GET", session(request)] },
  stats: { needs: "read", call: ({ tenant }) => ["GET", `/stats${query({ tenant })}`] },
  metrics: { needs: "read", takesTenant: false, coversAll: true, call: () => ["GET", "/metrics"] },
  pinSession: { needs: "pin", call: (request) => ["PUT", session(request), { mode: request.mode ?? "task" }] },
  releaseSession: { needs: "pin", call: (request) => ["DELETE", session(request)] },
  getSessionByQuery: { needs: "read", call: (request) => ["GET", sessionByQuery(request)] },
  pinSessionByQuery: {
    needs: "pin",
    call: (request) => ["PUT", sessionByQuery(request), { mode: request.mode ?? "task" }],
  },
  releaseSessionByQuery: { needs: "pin", call: (request) => ["DELETE", sessionByQuery(request)] },
  access: { needs: "nothing", takesTenant: false, call: () => ["GET", "/access"] },
  health: { takesTenant: false, call: () => ["GET", "/healthz"] },
  readiness: { takesTenant: false, call: () => ["GET", "/readyz"] },
};

export const operationsOf = (app) =>
  Object.values(app.swagger().paths).flatMap((path) => Object.values(path).map(({ operationId }) => operationId));
