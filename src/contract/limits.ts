/** What one request may hold. Past any of these it is refused before work is spent on it. */
export const LIMITS = {
  bodyBytes: 2 * 1024 * 1024,
  /** Levels of arrays and objects. Tool schemas are the deepest thing that callers send. */
  depth: 100,
  /** Values in a body: the items of all its arrays and the fields of all its objects. A tool's schema has some dozens. */
  values: 50_000,
  /** Fields of any one JSON object. */
  fields: 5000,
  /** Fields of one tool, skill, file or section. Vendors' tool definitions have about a dozen. */
  entryFields: 20,
  keyLength: 512,
  nameLength: 256,
  tenantLength: 128,
  pathLength: 1024,
  tools: 2000,
  skills: 2000,
  files: 500,
  sections: 500,
  gates: 1000,
  /** In all the persona, instruction and team files of an inline agent. Each starts a part that must be classified. */
  headings: 2000,
  scalars: 200,
  /** A receipt has 16 characters a section, and some 25 for each private file. */
  receiptLength: 65_536,
  reports: 1000,
  /** Any one count in a usage object. It may be the sum of a long tool loop. */
  usageTokens: 100_000_000,
} as const;

export const DEFAULTS = {
  port: 8484,
  host: "127.0.0.1",
  maxPins: 100_000,
  tenantPins: 10_000,
  maxTenants: 1000,
  pinTtlSeconds: 24 * 60 * 60,
} as const;
