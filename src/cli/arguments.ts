/** Readers of flags' values that several commands share. */
import { InvalidArgumentError, type Option } from "commander";

export function integerIn(least: number, most: number): (text: string) => number {
  return (text) => {
    if (/^\d+$/.test(text) && Number(text) >= least && Number(text) <= most) return Number(text);
    throw new InvalidArgumentError(`Give a whole number from ${least} to ${most}.`);
  };
}

export function addValue(text: string, earlier: string[] = []): string[] {
  return [...earlier, text];
}

export function addNames(text: string, earlier: string[] = []): string[] {
  return [...earlier, ...text.split(",").flatMap((name) => name.trim() || [])];
}

/** Lets `PROMPTGATE_<NAME>` stand in for the flag. */
export function withVariable(flag: Option): Option {
  const variable = `PROMPTGATE_${flag.name().toUpperCase().replaceAll("-", "_")}`;
  // Compose files, charts and CI pass an unset variable as an empty one.
  if (process.env[variable] === "") delete process.env[variable];
  return flag.env(variable);
}
