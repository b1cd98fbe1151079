import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { expect, it } from "vitest";
import { button, describeInChromium, field, prefix, serve, unlock, visit } from "./browser.ts";
import { PLAIN_HOST } from "./chromium.ts";

async function run(command: string) {
  const env = { PATH: process.env.PATH, PROMPTGATE_TOKEN: "s3cret" };
  return JSON.parse((await promisify(execFile)("sh", ["-c", command], { env })).stdout);
}

describeInChromium("Copy as curl", () => {
  it("copies a command that gives the same prompt, and holds no token", async () => {
    const { url } = await serve(undefined, { token: "s3cret" });
    const page = await visit(`${url}/ui/#preview?mode=task&tools=read,it's $HOME`, {
      permissions: ["clipboard-read", "clipboard-write"],
      failures: ["401 /access"],
    });
    await unlock(page, "s3cret");
    await button(page, "Copy as curl").click();
    await page.getByText("Copied.").waitFor();
    const command = await page.evaluate(() => navigator.clipboard.readText());
    expect(command).not.toContain("s3cret");

    const reply = await run(command);
    expect(reply).toMatchObject({ mode: "task", tools: ["it's $HOME", "read"] });
    await prefix(page).toBe(reply.prompt.prefix);
  });

  it("selects the command where the browser gives no clipboard, so that the keys copy it", async () => {
    const { url } = await serve(undefined, { token: "s3cret" });
    const plain = url.replace("127.0.0.1", PLAIN_HOST);
    const page = await visit(`${plain}/ui/#preview?mode=task`, { failures: ["401 /access"] });
    expect(await page.evaluate(() => navigator.clipboard)).toBeUndefined();
    await unlock(page, "s3cret");
    await button(page, "Copy as curl").click();
    await field(page, "curl command").waitFor();
    await page.keyboard.press("ControlOrMeta+C");

    await page.evaluate(() => document.body.appendChild(document.createElement("textarea")).focus());
    await page.keyboard.press("ControlOrMeta+V");
    const pasted = await page.locator("body > textarea").inputValue();
    // Only the browser knows that host name.
    await prefix(page).toBe((await run(pasted.replace(plain, url))).prompt.prefix);
  });
});
