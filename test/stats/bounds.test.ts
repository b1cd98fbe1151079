import { expect, it } from "vitest";
import { createService } from "../../src/service/service.ts";

it("stats stay bounded under a flood of agents and models, and keep the busy prefix and the totals", async () => {
  const service = await createService({ rules: false });
  for (let n = 0; n < 3; n++) await service.build({ agent: "coder" });
  for (let n = 0; n < 2500; n++)
    await service.build({ agent: { id: `agent-${n}` }, model: `model-${n}`, mode: "none" });
  await service.build({ agent: "assistant" });

  const [[, ledger]] = service.vitals().ledgers;
  expect(ledger.agents.size).toBeLessThanOrEqual(1002);
  expect(ledger.prefixes.size).toBeLessThanOrEqual(2000);
  const stats = await service.stats(undefined);
  await service.close();
  expect(stats.modes.none.builds).toBe(2500);
  expect(stats.agents).toMatchObject({ "(other)": { builds: 1501 }, assistant: { builds: 1 } });
  expect(stats.prefixes).toHaveLength(100);
  expect(stats.prefixes[0]).toMatchObject({ agent: "coder", builds: 3 });
});
