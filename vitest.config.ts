import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["test/**/*.test.ts"],
    // Loading the tokenizer takes about a second, so test files share their worker's modules.
    isolate: false,
    testTimeout: 60_000,
    hookTimeout: 60_000,
  },
});
