import { Entry, writeEntry } from "../../access/file.ts";
import { createToken, sha256Of } from "../../access/grant.ts";
import { listProblems } from "../../contract/issues.ts";
import { Failure } from "../output/failure.ts";
import { printJson } from "../output/terminal.ts";
import type { TokenFlags } from "../token.ts";

export function token({ name, tenant, agents, can = ["build"], json }: TokenFlags): void {
  const secret = createToken();
  const fields = { name, sha256: sha256Of(secret), tenant, agents, can };
  const { data: entry, error } = Entry.safeParse(fields);
  if (!entry) {
    const problems = listProblems(error.issues, fields).map(({ path, message }) => `--${String(path[0])}: ${message}`);
    throw new Failure(2, problems.join("; "));
  }
  if (json) printJson({ token: secret, entry });
  else {
    // With a line break first, it can be added to a file whose last line has none.
    process.stdout.write(`\n${writeEntry(entry)}`);
    process.stderr.write(`The token, which is shown only now:\n${secret}\n`);
  }
}
