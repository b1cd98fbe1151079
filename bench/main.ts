/** `npm run bench` runs the usual ones, `npm run bench -- all` every one, and `npm run bench -- NAME…` those named. */
import { execFile } from "node:child_process";
import { availableParallelism, cpus } from "node:os";

const USUAL = { warm: "http", real: "http", library: "library", bill: "bill", catalog: "catalog" };
const MODULES: Record<string, string> = {
  ...USUAL,
  adapters: "adapters",
  prepare: "conversation",
  routes: "http",
  tenants: "http",
  continued: "http",
  redis: "http",
  start: "catalog",
  page: "page",
  limits: "limits",
  memory: "memory",
  prefixes: "memory",
  padded: "memory",
  replicas: "replicas",
  cluster: "failovers",
  sentinel: "failovers",
  capacity: "capacity",
};

const asked = process.argv.slice(2);
const names = asked.includes("all") ? Object.keys(MODULES) : asked.length > 0 ? asked : Object.keys(USUAL);
const unknown = names.find((name) => !Object.hasOwn(MODULES, name));
if (unknown) {
  console.error(`There is no benchmark "${unknown}". There are: ${Object.keys(MODULES).join(", ")}.`);
  process.exit(2);
}

console.log(`Node ${process.version}, ${availableParallelism()} cores of ${cpus()[0]?.model}`);

// These are long and measure no time, so several of them run side by side, after the others, each in its own process.
const untimed = names.filter((name) => MODULES[name] === "memory");
const together = untimed.length > 1 ? untimed : [];
for (const name of names) if (!together.includes(name)) await (await import(`./${MODULES[name]}.ts`))[name]();
for (const name of together) {
  execFile(process.execPath, [import.meta.filename, name], (error, stdout) => {
    process.stdout.write(stdout.slice(stdout.indexOf("\n") + 1));
    if (!error) return;
    console.error(error.message);
    process.exitCode = 1;
  });
}
