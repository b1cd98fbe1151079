/** Two replicas on one Redis: races, then faults under load. */
import { buildThroughFaults } from "../test/sessions/faults.ts";
import { withFleet } from "../test/sessions/fleet.ts";
import { raceFirstCalls, raceOperators } from "../test/sessions/races.ts";
import { table } from "./support/report.ts";

const RACES = 10_000;
const SLOW_BUILDS = 200;
const SESSIONS = 2000;
const PHASE_MS = 3000;

function printTable(title: string, head: string[], rows: (string | number)[][]): void {
  const row = table(title, ...head);
  for (const cells of rows) row(...cells.map((cell) => cell.toLocaleString("en-US")));
}

export async function replicas(): Promise<void> {
  const { first, slow } = await withFleet(async (fleet) => ({
    first: await raceFirstCalls(fleet, RACES),
    slow: await raceOperators(fleet, SLOW_BUILDS),
  }));
  printTable(
    "Races over two replicas",
    ["Race", "Count"],
    [
      ["Keys with a first call on both replicas at once", RACES],
      ["One winner: the first replica", first.wins[0] ?? 0],
      ["One winner: the second replica", first.wins[1] ?? 0],
      ["Not judged, because Redis stalled", first.degraded],
      ["Replies that disagreed", first.wrong],
      ["Slow builds against a PUT or DELETE", SLOW_BUILDS],
      ["The operator finished first", slow.overtaken],
      ["The operator was undone", slow.undone],
    ],
  );

  const phases = await withFleet((fleet) => buildThroughFaults(fleet, { sessions: SESSIONS, phaseMs: PHASE_MS }));
  printTable(
    "Faults under load",
    ["Phase", "Builds", "From memory", "Failed", "Mode changed", "Slowest (ms)"],
    phases.map((it) => [it.name, it.builds, it.degraded, it.failed, it.changed, Math.round(it.slowestMs)]),
  );

  if (first.wrong > 0) throw new Error(`${first.wrong} racing first calls had no single winner.`);
  if (first.degraded > RACES / 100) throw new Error("Redis stalled too often to judge the races.");
  if (slow.undone > 0) throw new Error("A slow build undid a PUT or DELETE.");
  if (slow.overtaken === 0) throw new Error("No build was slow enough to be overtaken.");
  const broken = phases.find(({ failed, changed }) => failed + changed > 0);
  if (broken) throw new Error(`${broken.name}: ${broken.failed} builds failed, and ${broken.changed} changed mode.`);
}
