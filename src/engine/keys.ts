/**
 * Joins the parts of a memo's key, and gives the same string object for the same parts. A string that was just joined
 * must be flattened, hashed and compared before a map can use it, which cost a warm build more than its rules did.
 */
type Part = string | undefined;

interface Node {
  key: string | undefined;
  next: Map<Part, Node>;
}

const MOST_NODES = 4096;

let root: Node = { key: undefined, next: new Map() };
let nodes = 0;

/** Parts are no longer than a model id, and none but the last may hold a space. */
export function joinKey(...parts: Part[]): string {
  if (nodes > MOST_NODES) [root, nodes] = [{ key: undefined, next: new Map() }, 0];
  let node = root;
  for (const part of parts) {
    let child = node.next.get(part);
    if (!child) {
      child = { key: undefined, next: new Map() };
      node.next.set(part, child);
      nodes++;
    }
    node = child;
  }
  node.key ??= parts.join(" ");
  return node.key;
}
