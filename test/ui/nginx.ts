import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { onTestFinished, vi } from "vitest";
import which from "which";
import { tempFolder } from "../support/catalog.ts";
import { freePort } from "../support/redis.ts";

/** Debian puts it in `/usr/sbin`, which is on root's PATH alone. */
export const NGINX = which.sync("nginx", { nothrow: true }) ?? which.sync("/usr/sbin/nginx", { nothrow: true });

/** Serves `target` under `path` as the manual says to, and nothing elsewhere. Gives the address of that path. */
export async function startNginx(target: string, path: string) {
  if (!NGINX) throw new Error("nginx is not on PATH.");
  const port = await freePort();
  const temporary = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"].map((name) => `${name}_temp_path ${name};`);
  const folder = tempFolder({
    "nginx.conf": `
      daemon off; master_process off; pid nginx.pid; events {}
      http {
        access_log off; ${temporary.join(" ")}
        server {
          listen 127.0.0.1:${port};
          location / { return 404; }
          location ${path}/ { proxy_pass ${target}/; client_max_body_size 2m; }
        }
      }`,
  });
  const nginx = spawn(NGINX, ["-p", folder, "-c", join(folder, "nginx.conf"), "-e", "stderr"], { stdio: "inherit" });
  const exit = once(nginx, "close");
  onTestFinished(async () => {
    nginx.kill();
    await exit;
  });
  const url = `http://127.0.0.1:${port}${path}`;
  await vi.waitFor(() => fetch(`${url}/healthz`), { timeout: 10_000 });
  return url;
}
