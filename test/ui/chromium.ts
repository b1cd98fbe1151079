/** The benchmarks use this too, so it knows nothing of the test runner. */
import { type Browser, chromium } from "playwright-core";
import which from "which";

/** The headless shell comes first, since it takes half the time of the whole browser. */
export const CHROMIUM = ["chromium-headless-shell", "chromium", "chromium-browser", "google-chrome"]
  .map((name) => which.sync(name, { nothrow: true }))
  .find((path) => path !== null);

/** A name for loopback that the browser does not trust as it does localhost: plain HTTP on a private network. */
export const PLAIN_HOST = "promptgate.test";

export function launchChromium(): Promise<Browser> {
  if (!CHROMIUM) throw new Error("Chromium is not on PATH.");
  return chromium.launch({
    executablePath: CHROMIUM,
    args: [
      "--disable-gpu",
      "--disable-quic",
      "--disable-background-networking",
      "--disable-component-update",
      "--no-proxy-server",
      `--host-resolver-rules=MAP ${PLAIN_HOST} 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1`,
    ],
  });
}
