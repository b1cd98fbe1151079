/** A command for a POSIX shell. It names the token's variable, so that it is safe to paste into a chat. */
export function curlCommand(url: string, body: object, needsToken: boolean): string {
  const lines = [
    `curl -sS ${quote(url)}`,
    ...(needsToken ? ['-H "authorization: Bearer $PROMPTGATE_TOKEN"'] : []),
    "-H 'content-type: application/json'",
    `-d ${quote(printableJson(body))}`,
  ];
  return lines.join(" \\\n  ");
}

/** A link can put any text in the body, and a terminal acts on control characters before the shell sees a quote. */
function printableJson(body: object): string {
  return JSON.stringify(body).replace(/[^ -~]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`);
}

function quote(text: string): string {
  return `'${text.replaceAll("'", "'\\''")}'`;
}
