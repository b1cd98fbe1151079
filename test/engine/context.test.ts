import { describe, expect, it } from "vitest";
import { openGate } from "../support/catalog.ts";
import { allText, codesOf, filesOf, numberedLines } from "../support/prompts.ts";

const timesIn = (reply, text) => allText(reply).split(text).length - 1;

describe("the caller's context", () => {
  const skills = [{ name: "deploy", description: "Ships a build." }];
  const files = filesOf({ "AGENTS.md": "Use tabs." });
  const agent = { id: "a", files, skills };

  it("does not repeat what the prefix says", async () => {
    const gate = await openGate();
    const reply = await gate.build({ agent, context: { files, skills } });
    expect([timesIn(reply, "Use tabs."), timesIn(reply, "Ships a build.")]).toEqual([1, 1]);
    expect(codesOf(reply).sort()).toEqual(["file-duplicate", "skill-duplicate"]);
  });

  it("does not repeat it when a budget has cut something else", async () => {
    const gate = await openGate();
    const { tokens } = await gate.build({ agent });
    const reply = await gate.build({ agent, context: { files, skills }, budget: { prefix: tokens.prefix - 1 } });
    expect([timesIn(reply, "Use tabs."), timesIn(reply, "Ships a build.")]).toEqual([1, 1]);
  });

  it("says what the prefix has left out", async () => {
    const gate = await openGate();
    const omitting = await gate.build({ agent: { ...agent, omit: ["instructions"] }, context: { files } });
    expect(omitting.prompt.session).toContain("Use tabs.");
    const searching = await gate.build({ agent, tools: ["skill_search"], context: { skills } });
    expect(searching.prompt.session).toContain("Ships a build.");
    const long = filesOf({ "AGENTS.md": numberedLines("Root", 300) });
    const cut = await gate.build({
      agent: { id: "a", files: long },
      context: { files: long },
      budget: { prefix: 1000 },
    });
    expect(cut.prompt.session).toContain("Root rule 299");
  });

  it("gives the heartbeat's checklist in place of the agent's", async () => {
    const gate = await openGate();
    const context = { files: filesOf({ "HEARTBEAT.md": "- Check the boiler." }) };
    const { prompt } = await gate.build({ agent: "assistant", runKind: "heartbeat", mode: "task", context });
    expect(prompt.turn).toContain("Check the boiler.");
    expect(prompt.turn).not.toContain("HEARTBEAT_OK");
    expect(prompt.session).toBe("");
  });

  it("takes a project's docs/heartbeat.md for a project file, not a checklist", async () => {
    const gate = await openGate();
    const context = { files: filesOf({ "docs/heartbeat.md": "Nodes ping each second." }) };
    const { prompt } = await gate.build({ agent: "assistant", runKind: "heartbeat", mode: "task", context });
    expect(prompt.session).toContain("Nodes ping each second.");
    expect(prompt.turn).toContain("HEARTBEAT_OK");
  });

  it("warns of whatever was sent that no section takes", async () => {
    const gate = await openGate();
    const omit = ["project", "session-skills", "memory", "heartbeat"];
    const sent = filesOf({ "AGENTS.md": "Use tabs.", "HEARTBEAT.md": "- Look.", "a.md": "---\ntitle: A\n---\n" });
    const reply = await gate.build({
      agent: { id: "a", omit },
      context: { files: sent, skills, memory: "Likes tea." },
    });
    expect(reply.warnings.map(({ code, message }) => `${code} ${message}`)).toEqual([
      "file-unused a.md: has nothing but front matter",
      "file-unused AGENTS.md: is taken by no section",
      "file-unused HEARTBEAT.md: is taken by no section",
      "file-unused No section lists context.skills.",
      "file-unused No section takes context.memory.",
    ]);
  });

  it("gives a text once, and names each other folder that it rules", async () => {
    const gate = await openGate();
    const paths = ["api/AGENTS.md", "api/CLAUDE.md", "api/v2/AGENTS.md", "web/AGENTS.md"];
    const context = { files: paths.map((path) => ({ path, content: "Use tabs." })) };
    const { prompt } = await gate.build({ agent: "coder", context });
    expect(prompt.session.match(/[\w/]+\/\w+\.md|Use tabs/g)).toEqual(["api/AGENTS.md", "Use tabs", "web/AGENTS.md"]);
  });

  it("keeps the front matter that says which files a rule is about", async () => {
    const gate = await openGate();
    const context = { files: filesOf({ ".claude/rules/db.md": "---\npaths: db/**\n---\nNo raw SQL." }) };
    expect((await gate.build({ agent: "coder", context })).prompt.session).toContain("paths: db/**");
  });

  it("takes one path twice if only the line ends differ", async () => {
    const gate = await openGate();
    const twice = ["One.\nTwo.", "One.\r\nTwo.\r\n"].map((content) => ({ path: "AGENTS.md", content }));
    expect(timesIn(await gate.build({ agent: "coder", context: { files: twice } }), "One.\nTwo.")).toBe(1);
  });

  it("is warned of as this call sent it, though a child's text is saved", async () => {
    const gate = await openGate();
    const child = { agent: "coder", role: "general", sessionKey: "agent:coder:subagent:1" };
    const codes = [];
    for (const memory of ["Private.", null, "Private."])
      codes.push(codesOf(await gate.build({ ...child, context: { memory } })));
    expect(codes).toEqual([["private-withheld"], [], ["private-withheld"]]);
  });

  it.each(["environment", "vars"])(
    "refuses a number in %s that parsing has rounded, and takes it in quotes",
    async (field) => {
      const gate = await openGate();
      const build = (id) => gate.build({ agent: "coder", context: JSON.parse(`{"${field}": {"channel": ${id}}}`) });
      await expect(build("1234567890123456789")).rejects.toMatchObject({
        status: 400,
        message: expect.stringMatching(/channel.*put it in quotes/),
      });
      await expect(build('"1234567890123456789"')).resolves.toMatchObject({ mode: "full" });
    },
  );

  it("gives each scalar of the environment, whatever its key", async () => {
    const gate = await openGate();
    const environment = { size: 0, length: 3, first: false, toString: "x", toLiquid: "y", unset: null };
    const { prompt } = await gate.build({ agent: "coder", context: { environment } });
    expect(prompt.session.match(/^- .*/gm)).toEqual([
      "- first: false",
      "- length: 3",
      "- size: 0",
      "- toLiquid: y",
      "- toString: x",
    ]);
  });
});

describe("a flood of warnings", () => {
  const files = Array.from({ length: 300 }, (_, at) => ({ path: `p${at}/AGENTS.md`, content: "Same." }));

  it("is cut short, with a true count of the rest", async () => {
    const gate = await openGate();
    const agent = { id: "a", pinnedSkills: ["gone"] };
    const { warnings } = await gate.build({ agent, context: { files } });
    expect(warnings.length).toBeLessThan(110);
    expect(warnings.at(-1).code).toBe("more-warnings");
    expect(warnings.length - 1 + Number(/\d+/.exec(warnings.at(-1).message))).toBe(299 + 1);
  });

  it("hides no other kind of warning", async () => {
    const gate = await openGate();
    const reply = await gate.build({ agent: "coder", audience: "shared", context: { files, memory: "Private." } });
    expect(codesOf(reply)).toContain("private-withheld");
  });
});
