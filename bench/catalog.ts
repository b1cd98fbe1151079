/** Start-up, the command line, and large catalogs. */
import { spawnSync } from "node:child_process";
import { appendFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { CLI, launchServer } from "../test/support/launch.ts";
import { prose } from "./support/corpus.ts";
import { scratch, sizedCatalog } from "./support/fixtures.ts";
import { cpuSeconds, residentMb, worstStall } from "./support/observe.ts";
import { median, table } from "./support/report.ts";

function timeCommand(args: () => string[], runs: number): number {
  const times = Array.from({ length: runs }, () => {
    const words = args();
    const start = performance.now();
    const { status, stderr } = spawnSync(process.execPath, [CLI, ...words], { stdio: ["ignore", "ignore", "pipe"] });
    if (status !== 0) throw new Error(`${words.join(" ")}: ${stderr}`);
    return performance.now() - start;
  });
  return median(times);
}

export async function start(): Promise<void> {
  const starts: number[] = [];
  let idleMb = 0;
  for (let run = 0; run < 5; run++) {
    const begin = performance.now();
    const server = await launchServer();
    starts.push(performance.now() - begin);
    await sleep(1000);
    idleMb = Math.max(idleMb, residentMb(server));
    await server.stop();
  }
  table("The server, with the shipped catalog", "Start to ready, ms", "Idle memory, MB")(median(starts), idleMb);

  const row = table("Commands, ms", "Command", "20 KB", "200 KB");
  const inputs = [20, 200].map((kb) => {
    const prompt = Array.from({ length: kb }, (_, index) => `## Part ${index}\n\n${prose(900, index * 50)}`).join(
      "\n\n",
    );
    const edited = sizedCatalog(kb);
    appendFileSync(join(edited, `agents/kb${kb}/AGENTS.md`), "\n\nOne more rule.");
    return {
      agent: `kb${kb}`,
      templates: sizedCatalog(kb),
      edited,
      file: join(scratch({ "prompt.md": prompt }), "prompt.md"),
    };
  });
  const commands: Record<string, (input: (typeof inputs)[number]) => string[]> = {
    "--help": () => ["--help"],
    preview: (it) => ["preview", "--templates", it.templates, "--agent", it.agent],
    "preview --explain": (it) => ["preview", "--templates", it.templates, "--agent", it.agent, "--explain"],
    compare: (it) => ["compare", "--templates", it.templates, "--agent", it.agent],
    check: (it) => ["check", "--templates", it.templates],
    gates: (it) => ["gates", "--templates", it.templates, "--agent", it.agent],
    token: () => ["token", "--name", "a"],
    diff: (it) => ["diff", it.templates, it.edited],
    "init --from": (it) => ["init", join(scratch(), "new"), "--agent", "a", "--from", it.file],
  };
  for (const [name, args] of Object.entries(commands))
    row(`\`${name}\``, ...inputs.map((input) => timeCommand(() => args(input), 5)));
}

function largeCatalog(agents: number): string {
  const files: Record<string, string> = {};
  for (let agent = 0; agent < agents; agent++) {
    files[`agents/a${agent}/agent.yaml`] = `name: Agent ${agent}\ntools: [read, exec]\npinnedSkills: [s0]\n`;
    files[`agents/a${agent}/SOUL.md`] = prose(2000, agent);
    files[`agents/a${agent}/AGENTS.md`] = prose(6000, agent + 3000);
    for (let skill = 0; skill < 50; skill++) {
      const description = `Does job ${skill} for agent ${agent}. Use it when a request names that job, or asks what came of it.`;
      files[`agents/a${agent}/skills/s${skill}/SKILL.md`] =
        `---\nname: s${skill}\ndescription: ${description}\n---\n\n${prose(1500, skill)}`;
    }
  }
  return scratch(files);
}

export async function catalog(): Promise<void> {
  const row = table(
    "Agents with 50 skills each",
    "Agents",
    "`check`, ms",
    "An edit arrives, ms",
    "Slowest request meanwhile, ms",
    "Idle CPU, %",
  );
  for (const agents of [200, 2000]) {
    const templates = largeCatalog(agents);
    const checkMs = timeCommand(() => ["check", "--templates", templates], 3);
    const server = await launchServer(["--templates", templates]);
    try {
      const edit = await worstStall(server, async () => {
        appendFileSync(join(templates, "agents/a7/SOUL.md"), "\n\nEDITED");
        for (let tries = 0; tries < 400; tries++) {
          if ((await (await fetch(`${server.url}/preview?agent=a7`)).text()).includes("EDITED")) return;
          await sleep(25);
        }
        throw new Error("The edit did not arrive.");
      });
      await sleep(20_000);
      const before = cpuSeconds(server);
      await sleep(10_000);
      row(agents, checkMs, edit.ms, edit.stallMs, (cpuSeconds(server) - before) * 10);
    } finally {
      await server.stop();
    }
  }
}
