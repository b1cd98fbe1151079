import type { SetUp } from "./sandbox.ts";

/** What one vendor's CLI needs to make a single turn against the mock. Its key in `PRESETS` is the executable's name. */
export type Preset = {
  args(model: string): string[];
  setUp: SetUp;
  /** What the CLI prints when it does not know the model, and so sends a generic prompt. */
  fallbackWarning?: RegExp;
};

const USER_MESSAGE = "Hello.";

export const PRESETS: Record<string, Preset> = {
  codex: {
    args: (model) => ["exec", USER_MESSAGE, "--model", model, "--skip-git-repo-check", "--ephemeral"],
    setUp: ({ mockUrl }) => ({
      files: {
        ".codex/config.toml": `
          model_provider = "capture"
          check_for_update_on_startup = false
          cli_auth_credentials_store = "file"
          project_root_markers = []
          analytics.enabled = false
          feedback.enabled = false
          otel.metrics_exporter = "none"
          features.plugins = false

          [model_providers.capture]
          name = "promptgate capture"
          base_url = "${mockUrl}/v1"
          env_key = "OPENAI_API_KEY"
          wire_api = "responses"
        `,
      },
    }),
    fallbackWarning: /fallback (model )?metadata/i,
  },

  claude: {
    // Not `--bare`: it would isolate more, but it changes the prompt.
    args: (model) => ["--print", USER_MESSAGE, "--model", model, "--no-session-persistence", "--strict-mcp-config"],
    setUp: ({ home, tmp }) => ({
      env: {
        CLAUDE_CONFIG_DIR: `${home}/.claude`,
        CLAUDE_CODE_TMPDIR: tmp,
        CLAUDE_CODE_DISABLE_CLAUDE_MDS: "1",
        CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
        DISABLE_AUTOUPDATER: "1",
        DISABLE_ERROR_REPORTING: "1",
        DISABLE_TELEMETRY: "1",
      },
    }),
    fallbackWarning: /claude-code:unrecognized_model/,
  },

  agy: {
    args: (model) => ["--model", model, "-p", USER_MESSAGE],
    setUp: ({ workspace }) => ({
      env: { AGY_CLI_DISABLE_AUTO_UPDATE: "true" },
      files: {
        // Without `modelProvider` it ignores the Gemini variables and asks for a Google account.
        ".gemini/antigravity-cli/settings.json": JSON.stringify({
          modelProvider: "gemini",
          enableTelemetry: false,
          trustedWorkspaces: [workspace],
        }),
      },
    }),
  },
};
