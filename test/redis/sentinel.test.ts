import { expect, it } from "vitest";
import { connectRedis, type RedisEvent } from "../../src/redis/connection.ts";
import { describeRedis, eventually, LIMITS, openReplica, pinned, startSentinels } from "../sessions/harness.ts";
import { freePort } from "../support/redis.ts";

describeRedis("behind Sentinels", () => {
  it("wrong settings end the start with their cause, and without the password", async () => {
    const { sentinels } = await startSentinels({ password: "hunter2", sentinelPassword: "hunter3" });
    const host = `127.0.0.1:${sentinels[0].port}`;
    const causes = {
      [`redis+sentinel://:hunter2@${host}/main`]: /Sentinel wants a password.*NOAUTH/,
      [`redis+sentinel://:hunter2@${host}/main?sentinelPassword=hunter2`]: /Sentinel refuses.*WRONGPASS/,
      [`redis+sentinel://:hunter2@${host}/other?sentinelPassword=hunter3`]: /no primary of the name/,
      [`redis+sentinel://${host}/main?sentinelPassword=hunter3`]: /Redis wants a password.*NOAUTH/,
      [`redis+sentinel://:hunter3@${host}/main?sentinelPassword=hunter3`]: /Redis refuses the user.*WRONGPASS/,
      [`redis+sentinel://:hunter2@${host}/main/99?sentinelPassword=hunter3`]: /no database/,
      [`redis://:hunter3@${host}`]: /leads to a Sentinel/,
      [`redis://:hunter3@${host},${host}`]: /leads to a Sentinel/,
    };
    for (const [url, cause] of Object.entries(causes)) {
      const { message } = await connectRedis(url).catch((error) => error);
      expect(message, url).toMatch(cause);
      expect(message).not.toContain("hunter");
    }
  });

  it("a Sentinel user needs only the permissions that the refusal names", async () => {
    const { url, sentinels } = await startSentinels();
    await sentinels[0].command("ACL", "SETUSER", "gate", "on", ">hunter2");
    const asUser = `${url}?sentinelUser=gate&sentinelPassword=hunter2`;
    const { message } = await connectRedis(asUser).catch((error) => error);
    await sentinels[0].command("ACL", "SETUSER", "gate", ...message.split("`")[1].split(" "));
    await sentinels[0].command("ACL", "LOG", "RESET");
    expect(await (await openReplica(asUser)).write("k", pinned("task"))).toBe("stored");
    await eventually(() => sentinels[0].command("CLIENT", "LIST")).toMatch(/psub=[1-9].*user=gate/);
  });

  it("sessions go to the database in the URL, and stay in reach when the Sentinels are gone", async () => {
    const { url, servers, sentinels } = await startSentinels();
    const events: RedisEvent[] = [];
    const withDeadHost = url.replace("://", `://127.0.0.1:${await freePort()},`);
    const { write } = await openReplica(`${withDeadHost}/3`, LIMITS, { onEvent: (event) => events.push(event) });
    await sentinels[0].kill();
    expect(await write("k", pinned("task"))).toBe("stored");
    expect(await servers[0].command("INFO", "keyspace")).toMatch(/^# Keyspace\s+db3:\S+\s*$/);
    expect(events).toEqual([{ state: "connected", node: `127.0.0.1:${servers[0].port}` }]);
  });

  it("a replica starts while no Sentinel answers, and stores what it pinned once one does", async () => {
    const { url, servers, sentinels } = await startSentinels();
    await sentinels[0].kill();
    const events: RedisEvent[] = [];
    const { write, sessions } = await openReplica(url, LIMITS, { onEvent: (event) => events.push(event) });
    expect(events).toEqual([{ state: "unreachable", cause: "ECONNREFUSED" }]);
    expect(await write("k", pinned("task"))).toBe("held");
    await expect(sessions.list({})).rejects.toMatchObject({ code: "store-unavailable" });
    await sentinels[0].restart();
    await eventually(() => servers[0].command("EXISTS", "promptgate:session:k")).toBe(1);
  });
});
