/** What the formats' histories have in common. Nothing here changes its input. */

/** The helper reads few of a block's fields, and carries the rest over as they are. */
export type Block = Record<string, unknown>;

export interface Message extends Block {
  role?: string;
  content?: string | readonly Block[] | null;
  /** Gemini's name for the content. */
  parts?: readonly Block[];
}

export interface Prepared<Request, Item> {
  /** The fields to spread into the SDK's call. */
  request: Request;
  /** The history with the turn in it, and no marker added. Add the model's answer to this one, and keep it. */
  history: Item[];
}

/** A string is short for one text block. */
export function blocksOf(content: Message["content"], type = "text"): readonly Block[] {
  return typeof content === "string" ? [{ type, text: content }] : (content ?? []);
}

export function hasText(block: Block): boolean {
  return typeof block.text === "string" && block.text.trim() !== "";
}

/**
 * A tool loop that reuses one reply would otherwise repeat its turn at every step. After the model's answer, though,
 * the turn may be all that a new run has to say.
 */
export function needsTurn(turn: string, history: readonly Message[]): boolean {
  const isModels = (message: Message | undefined): boolean =>
    message?.role === "assistant" || message?.role === "model";
  if (turn === "") return false;
  if (isModels(history.at(-1))) return true;
  const said = history
    .filter(({ role, parts }) => role === "user" || role === "developer" || (!role && parts))
    .flatMap((message) => message.parts ?? blocksOf(message.content));
  const lastText = said.findLast(hasText)?.text as string | undefined;
  return !lastText?.endsWith(turn);
}

/** Replaces the last item for which `mark` gives something. */
export function markLast<T>(items: readonly T[], mark: (item: T) => T | undefined): T[] | undefined {
  for (let at = items.length - 1; at >= 0; at--) {
    const marked = mark(items[at] as T);
    if (marked) return items.with(at, marked);
  }
  return undefined;
}

/** Where blocks hold other blocks. A tool's `input` is the model's own data, and is never searched. */
const HOLDERS = ["content", "output", "source"];

export function withoutField<T extends Block>(block: T, field: string): T {
  const { [field]: _dropped, ...rest }: Block = block;
  const strip = (value: unknown): unknown =>
    typeof value === "object" && value !== null ? withoutField(value as Block, field) : value;
  for (const holder of HOLDERS) {
    const held = rest[holder];
    if (Array.isArray(held)) rest[holder] = held.map(strip);
    else if (held && holder === "source") rest[holder] = strip(held);
  }
  return rest as T;
}
