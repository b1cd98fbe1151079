import { mkdir, mkdtemp, realpath, rm } from "node:fs/promises";
import { join } from "node:path";
import { writeFiles } from "./files.ts";
import { type Received, startMock } from "./mock.ts";
import { type Exit, type Limits, supervise } from "./supervise.ts";

const INHERITED_VARIABLES = ["PATH", "SHELL", "LANG", "TERM"];
const DUMMY_KEY = "promptgate-capture-dummy-key";

/** What differs from run to run. `root` holds the other three folders, and `date` is today as YYYY-MM-DD. */
export type Sandbox = { root: string; home: string; workspace: string; tmp: string; mockUrl: string; date: string };

/** What a CLI needs in its sandbox: more variables, and files by their path in the home folder. */
export type SetUp = (sandbox: Sandbox) => { env?: Record<string, string>; files?: Record<string, string> };

export type Launch = { executable: string; args: string[]; setUp?: SetUp };

export type Observation = Exit & { sandbox: Sandbox; args: string[]; received: Received[] };

/** Runs an executable against a mock of its own, away from the user's keys and settings, and removes what it leaves. */
export async function observe({ executable, args, setUp }: Launch, limits: Limits): Promise<Observation> {
  // Not TMPDIR, which may lie in the user's home or project: agents read instructions from their workspace's parents.
  const root = await realpath(await mkdtemp("/tmp/promptgate-capture-"));
  const folders = { home: join(root, "home"), workspace: join(root, "workspace"), tmp: join(root, "tmp") };
  const mock = await startMock();
  try {
    const sandbox = { root, ...folders, mockUrl: mock.url, date: new Date().toISOString().slice(0, 10) };
    const { env, files = {} } = setUp?.(sandbox) ?? {};
    for (const folder of Object.values(folders)) await mkdir(folder);
    await writeFiles(sandbox.home, files);
    const command = { executable, args, cwd: sandbox.workspace, env: { ...environmentOf(sandbox), ...env } };
    return { ...(await supervise(command, limits)), sandbox, args, received: mock.received };
  } finally {
    await mock.close();
    await rm(root, { recursive: true, force: true, maxRetries: 3 });
  }
}

function environmentOf({ home, tmp, mockUrl }: Sandbox): NodeJS.ProcessEnv {
  return {
    ...Object.fromEntries(INHERITED_VARIABLES.map((name) => [name, process.env[name]])),
    HOME: home,
    TMPDIR: tmp,
    TZ: "UTC",
    NO_COLOR: "1",
    DO_NOT_TRACK: "1",
    ANTHROPIC_API_KEY: DUMMY_KEY,
    ANTHROPIC_BASE_URL: mockUrl,
    OPENAI_API_KEY: DUMMY_KEY,
    OPENAI_BASE_URL: `${mockUrl}/v1`,
    GEMINI_API_KEY: DUMMY_KEY,
    GOOGLE_GEMINI_BASE_URL: mockUrl,
  };
}
