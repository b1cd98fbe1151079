import { expect, it } from "vitest";
import { openApp } from "../support/app.ts";

it("serves the page's files without a token, under a policy that allows only its own", async () => {
  const { app } = await openApp(undefined, { token: "s3cret" });
  for (const file of ["", "main.js", "main.css", "icon.svg"]) {
    const { statusCode, headers } = await app.inject(`/ui/${file}`);
    const policy = String(headers["content-security-policy"]);
    expect(statusCode).toBe(200);
    expect(policy).toContain("default-src 'none'");
    expect(new Set(policy.split("; ").flatMap((rule) => rule.split(" ").slice(1)))).toEqual(
      new Set(["'none'", "'self'", "'script'"]),
    );
  }
});

it("answers an unknown file in the API's error shape", async () => {
  const { app } = await openApp();
  expect((await app.inject("/ui/nothing.js")).json()).toMatchObject({ code: "not-found" });
});

it("keeps the page out of the API's description, and zod out of its bundle", async () => {
  const { app } = await openApp();
  const { paths } = (await app.inject("/openapi.json")).json();
  expect(Object.keys(paths).filter((path) => path.startsWith("/ui"))).toEqual([]);
  expect((await app.inject("/ui/main.js")).body).not.toContain("ZodError");
});
