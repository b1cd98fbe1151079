/** Whether caching a prefix pays, with the reason in words. */
import type { Verdict } from "../contract/codes.ts";
import { costRatio, type Usage } from "./terms.ts";

export function judge(usage: Usage): { verdict: Verdict; reason: string } {
  const { retention, terms, tokens, builds, warm, withSession, warmWithSession } = usage;
  if (retention === "off") {
    const reason = "These requests ask for no cache: retention is off, or their format has no marker for this model.";
    return { verdict: "caching-off", reason };
  }
  if (!terms) return { verdict: "unknown-model", reason: "models.yaml has no cache terms for this model." };

  const ratio = costRatio(usage, tokens);
  const verdict = ratio < 1 ? "repays" : "too-little-traffic";
  const outcome = `came within ${terms.lifetime / 60} minutes of the one before, so it costs ${ratio.toFixed(2)} of its uncached price.`;
  if (tokens >= terms.minimum) return { verdict, reason: `${warm} of ${builds} builds ${outcome}` };

  const small = `Its ${tokens} tokens are below the model's minimum of ${terms.minimum}`;
  const reason =
    withSession === 0
      ? `${small}, so by itself it is never cached.`
      : `${small}, but ${withSession} of ${builds} builds reach it with their session text. With the same text, ${warmWithSession} of those ${outcome}`;
  const tools = "Tool schemas also count toward the minimum, and promptgate does not see them.";
  return {
    verdict: 2 * withSession > builds ? verdict : "below-minimum",
    reason: `${reason}${lossToFull(usage)} ${tools}`,
  };
}

/** Fewer tokens are not always cheaper: a large prefix is read at a discount that a small one cannot get. */
function lossToFull(usage: Usage): string {
  const costOf = (tokens: number): number => Math.round(tokens * costRatio(usage, tokens));
  const own = costOf(usage.tokens);
  const full = costOf(usage.fullTokens);
  return full < own
    ? ` With this traffic, full mode's ${usage.fullTokens} tokens would cost less: the price of ${full} plain tokens a build, against ${own}.`
    : "";
}
