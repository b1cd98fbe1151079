/** What to change to pay less. Reported figures are used where there are any, and otherwise the estimates of builds. */
import type { ChangeCause } from "../contract/codes.ts";
import { listNames } from "../contract/error.ts";
import type { Advice } from "../contract/stats.ts";
import { type Account, OTHER, sumOf } from "./accounts.ts";

const MOST_ADVICE = 20;
/** A smaller share of an agent's bill is within the error of the figures. */
const WORTH_SAYING = 0.02;
const SENT_AS_UPDATES: readonly ChangeCause[] = ["context", "templates", "agent"];
const SETTINGS: Partial<Record<ChangeCause, string>> = {
  tools: "tools",
  mode: "mode",
  variant: "model",
  restrictions: "plan, unattended, role",
  budget: "budget",
};

type Finding = Omit<Advice, "agent">;

export function adviceFor(accounts: readonly Account[]): Advice[] {
  return [...Map.groupBy(accounts, ({ agent }) => agent)]
    .flatMap(([agent, own]) => {
      const least = WORTH_SAYING * costsOf(own).paid;
      const findings = [...aboutModes(own), ...aboutCaching(sumOf(own))].filter(({ dollars }) => dollars > least);
      return [...findings, ...aboutPrices(own)].map((finding) => ({ ...finding, agent }));
    })
    .sort((a, b) => b.dollars - a.dollars)
    .slice(0, MOST_ADVICE);
}

function costsOf(accounts: readonly Account[]): { paid: number; excess: number } {
  const { sums, estimated } = sumOf(accounts);
  if (sums.dollars > 0) return { paid: sums.dollars, excess: sums.dollars - sums.withOnePrompt };
  const paid = estimated?.withModesAndCache ?? 0;
  return { paid, excess: paid - (estimated?.withCacheOnly ?? 0) };
}

function aboutModes(accounts: readonly Account[]): Finding[] {
  const lighter = accounts.filter(({ mode }) => mode !== "full");
  const kindsOf = (some: Account[]): string => listNames(new Set(some.map(({ runKind }) => runKind)));
  if (lighter.length === 0) return [];
  // One prompt is warm because every run uses it, so the runs are judged together. A miss of ours has its own advice.
  const misses = Object.entries(sumOf(accounts).misses).filter(([cause]) => cause !== "expired");
  const excess = costsOf(accounts).excess - misses.reduce((sum, [, { dollars }]) => sum + dollars, 0);
  const setting = 'mode: "full"';
  const findings: Finding[] = [];

  const small = lighter.filter(({ sums }) => 2 * sums.buildsBelowMinimum > sums.builds);
  if (costsOf(small).excess > 0) {
    const message = `The tools and prefix of ${kindsOf(small)} runs are below the model's cache minimum, so each run pays for them in full, and a larger prompt that stays cached costs less. Send these runs in full mode, or on the chat's session key.`;
    // In full mode they would keep the prompt warm for the other runs too.
    findings.push({ code: "below-minimum", message, setting, dollars: Math.max(excess, costsOf(small).excess) });
  }
  const message = `Modes cost this agent more than one full prompt would. Its ${kindsOf(lighter)} runs come often enough to keep one prompt cached for all runs. Send them in full mode, or on the chat's session key.`;
  findings.push({ code: "modes-cost-more", message, setting, dollars: excess });
  return findings;
}

function aboutCaching({ sums, misses }: Account): Finding[] {
  const ofUpdates = SENT_AS_UPDATES.reduce((sum, cause) => sum + (misses[cause]?.dollars ?? 0), 0);
  return [
    {
      code: "use-auto",
      message: "Other cache lifetimes would have cost less for this traffic. Let promptgate choose them.",
      setting: 'retention: "auto"',
      dollars: sums.autoSaves,
    },
    {
      code: "send-after",
      message:
        "Changes of context or templates rewrote the system text, and histories were billed again. With prepare, or after, they go after the history where the model allows it. What changes with every call belongs in context.notes.",
      setting: "after",
      dollars: ofUpdates,
    },
    {
      code: "check-path",
      message:
        "Calls missed a cache that should have been warm, though their prompts had not changed. Look for something on the way to the provider that drops markers, reorders tools, edits earlier messages or spreads calls over accounts.",
      setting: "your framework or gateway",
      dollars: misses.unexplained?.dollars ?? 0,
    },
    ...Object.entries(SETTINGS).map(
      ([cause, setting]): Finding => ({
        code: "keep-stable",
        message: `A change of ${cause} within a conversation made the provider bill its history again. Keep it the same from a conversation's first call.`,
        setting,
        dollars: misses[cause as ChangeCause]?.dollars ?? 0,
      }),
    ),
  ];
}

function aboutPrices(accounts: readonly Account[]): Finding[] {
  const priced = accounts.filter(({ sums, estimated }) => estimated || sums.dollars > 0).map(({ model }) => model);
  const models = new Set(accounts.map(({ model }) => model ?? OTHER)).difference(new Set([OTHER, ...priced]));
  if (models.size === 0) return [];
  const message = `The dollars leave out ${listNames(models, 5)}, for want of a price. Give it in models.yaml.`;
  return [{ code: "add-price", message, setting: "inputPrice", dollars: 0 }];
}
