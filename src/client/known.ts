/** Tells the service which prefix the client holds, so that it is not sent again. */
import type { BuildReply } from "../contract/replies.ts";
import type { BuildRequest } from "../contract/requests.ts";
import { createRecent } from "./recent.ts";

type Build = (request: BuildRequest) => Promise<BuildReply>;

/** Wraps a build in the `parts` format. Its replies always have their prefix. */
export function withKnownPrefixes(build: Build): Build {
  const prefixes = createRecent(4_000_000);
  const guesses = createRecent(4_000_000);

  return async (request) => {
    const { tenant, agent, mode, runKind, role, model, plan, unattended, sessionKey } = request;
    // A wrong guess costs only the bytes. A new session guesses the prefix of the last request like it.
    const kind = JSON.stringify([
      tenant,
      typeof agent === "string" ? agent : agent?.id,
      mode,
      runKind,
      role,
      model,
      plan,
      unattended,
    ]);
    const session = JSON.stringify([sessionKey, kind]);
    const key = guesses.get(session) ?? guesses.get(kind);
    // Taken now, since other calls may push it out before the reply comes.
    const held = key === undefined ? undefined : prefixes.get(key);

    const reply = await build({ ...request, known: held === undefined ? undefined : key });
    reply.prompt.prefix ??= held as string;
    prefixes.set(reply.cache.key, reply.prompt.prefix);
    guesses.set(session, reply.cache.key);
    guesses.set(kind, reply.cache.key);
    return reply;
  };
}
