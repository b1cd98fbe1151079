export function figure(count: number): string {
  return String(count).replace(/\B(?=(?:\d{3})+$)/g, ",");
}

export function counted(count: number, one: string, many = `${one}s`): string {
  return `${figure(count)} ${count === 1 ? one : many}`;
}

/** One argument of a command that the reader may paste into a shell. */
export function shellWord(word: string): string {
  return /^[\p{L}\p{N}_./,:@+-]+$/u.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}

export const ESTIMATE_NOTE = "Token counts are estimates. They are exact with a --model whose tokenizer is o200k_base.";
