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

const PRODUCT = /security\s+(?:scanner|tool(?:kit)?|platform|app|service|suite|sdk|library|cli|server|framework)\b/i;

/** A file with the title "Acme Security Scanner" is about a project. In any doubt, a part goes to every run. */
export function namesBoundary(heading: string, isTitleOfFile: boolean): boolean {
  return BOUNDARY_TITLE.test(isTitleOfFile ? heading.replace(PRODUCT, "") : heading);
}
