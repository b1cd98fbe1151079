/** Requests drawn from small pools, so that two of them often differ in one field and meet in a memo. */
import * as fc from "fast-check";
import { MODES, RUN_KINDS } from "../../src/contract/codes.ts";
import { EVERY_TOOL, filesOf, numberedLines, numberedSkills } from "../support/prompts.ts";

const maybe = (...values) => fc.constantFrom(undefined, ...values);
const rarely = (...values) => fc.oneof({ arbitrary: fc.constant(undefined), weight: 3 }, fc.constantFrom(...values));
const some = (values) => fc.shuffledSubarray(values);

const files = some(
  filesOf({
    "AGENTS.md": `${numberedLines("Root", 20)}\n\n# Safety\n\nSpend nothing.`,
    "CLAUDE.md": "Shared text.",
    "api/AGENTS.md": "Shared text.",
    "api/db/AGENTS.md": "表を消さないこと。👩‍💻".repeat(20),
    "SOUL.md": numberedLines("Soul", 5),
    "TEAM.md": "Two agents.",
    "MEMORY.md": numberedLines("Private", 5),
    "HEARTBEAT.md": "- Check the queue.",
  }),
);
const skills = some([...numberedSkills(4), { name: "skill-000", description: "A twin.", location: "b/SKILL.md" }]);
const scalars = some(Object.entries({ cwd: "/srv", b: 1, 10: true, 9: "nine", gone: null })).map(Object.fromEntries);
const tools = some([
  ...EVERY_TOOL,
  "exec",
  "crm",
  { name: "crm", readOnly: true },
  { name: "grep", capability: "shell" },
]);
const sections = some(
  ["prefix", "session", "turn"].flatMap((layer) =>
    ["polish", "normal"].map((keep) => ({ id: layer + keep, layer, keep, modes: ["full", "task"], text: keep })),
  ),
);

const inlineAgent = fc.record({
  id: fc.constantFrom("a", "b"),
  name: maybe("Quill"),
  mode: rarely(...MODES),
  files,
  skills,
  sections,
  vars: scalars,
  pinnedSkills: some(["skill-001", "skill-003"]),
  disabledTools: some(["web-fetch", "EXEC"]),
  omit: some(["style", "instructions"]),
});

export const FIELDS = {
  agent: fc.oneof(fc.constantFrom("assistant", "coder"), inlineAgent),
  sessionKey: maybe("agent:a:main", "agent:a:x:group:1", "cron:x", "k"),
  mode: rarely(...MODES),
  runKind: rarely(...RUN_KINDS),
  audience: maybe("private", "shared"),
  model: maybe("gpt-5", "gpt-5.1", "claude-haiku-4-5", "claude-opus-4-7", "claude-opus-5-5"),
  tools: fc.option(tools),
  plan: rarely(true),
  unattended: rarely(true),
  role: rarely("general", "verifier", "explorer", "reviewer"),
  context: fc.record(
    {
      files,
      skills,
      environment: scalars,
      vars: scalars,
      memory: maybe("Rain."),
      now: rarely("Monday", "Tuesday"),
      notes: rarely("Hurry."),
    },
    { requiredKeys: [] },
  ),
  budget: fc.record({ prefix: rarely(600, 1100), session: rarely(60, 250), turn: rarely(15, 400) }),
};

export const request = fc.record(FIELDS);

/** A request, and then others that each differ from the one before in one field. */
export const walk = fc
  .tuple(
    request,
    fc.array(fc.oneof(...Object.entries(FIELDS).map(([name, values]) => fc.record({ [name]: values }))), {
      minLength: 6,
      maxLength: 6,
    }),
  )
  .map(([first, edits]) => [first, ...edits.map((_, at) => Object.assign({}, first, ...edits.slice(0, at + 1)))]);

/** Sections that print every variable of their layer, so that any input missing from a memo's key shows. */
export const TELLING_SECTIONS = Object.fromEntries(
  Object.entries({
    prefix: ["mode", "variant", "tools", "tool", "plan", "unattended", "role", "agent.vars"],
    session: ["audience", "context.vars", "mode", "tools"],
    turn: ["runKind", "model", "audience", "context.memory", "context.files.size", "private.size", "role"],
  }).map(([layer, names]) => [
    `sections/tell-${layer}.md`,
    `---\nmodes: [${MODES}]\nlayer: ${layer}\n---\n${names.map((name) => `{{ ${name} | json }}`).join(" ")}`,
  ]),
);
