export const BOUNDARY_TITLE = new RegExp(
  [
    "(?<![a-z]|(?:type|thread|null|memory)[ -])safety(?![a-z])",
    "(?<![a-z])(?:security|boundar(?:y|ies)|guardrails?|red[ -]?lines?|external (?:actions?|vs|versus))(?![a-z])",
    "安全|[边邊]界|[红紅][线線]|外部(?:操作|行[动動为為]| ?vs)|セキュリティ|境界|안전|보안",
    "sicherheit|sécurité|seguridad|segurança|безопасност",
  ]
    .join("|")
    .replaceAll(" ", "\\s"),
  "i",
);

const FILLER = /^(?:rules?|polic(?:y|ies)|guide(?:lines)?|notes|and|the|our|my|for|\w+\.md)$/i;

/** The title of a whole file counts only if it says little else: "Acme Security Scanner" names a project. */
export function namesBoundary(heading: string, isTitleOfFile: boolean): boolean {
  if (!BOUNDARY_TITLE.test(heading)) return false;
  if (!isTitleOfFile) return true;
  const rest = heading.slice(0, 200).split(BOUNDARY_TITLE).join(" ");
  return (rest.match(/[a-z][\w.]*/gi) ?? []).filter((word) => !FILLER.test(word)).length < 2;
}
