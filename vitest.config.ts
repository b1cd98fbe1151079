import { availableParallelism } from "node:os";
import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["test/**/*.test.ts"],
    // Loading the tokenizer takes about a second, so test files share their worker's modules.
    isolate: false,
    // Many tests only wait: for a process, a timeout or a reload. So there are more workers than a small machine has cores.
    maxWorkers: Math.max(4, availableParallelism()),
    testTimeout: 60_000,
    hookTimeout: 60_000,
  },
});
