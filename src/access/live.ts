/** The tokens that a service takes: two from its environment, and those of an access file that is read again when it changes. */
import { createFootprint, type Footprint, isStale } from "../catalog/disk.ts";
import { CatalogError, fault } from "../catalog/fault.ts";
import { PERMISSIONS } from "../contract/codes.ts";
import { finish } from "../engine/work.ts";
import { grantOf, readAccessFile } from "./file.ts";
import { type Grant, indexGrants, sha256Of } from "./grant.ts";

export interface AccessOptions {
  token?: string;
  /** Opens only what holds no prompt text. */
  readToken?: string;
  /** The path of the access file. */
  access?: string;
  /** Called with the number of tokens in the file each time that it is loaded, or with its faults. */
  onAccess?(result: { tokens: number } | CatalogError): void;
}

export interface Access {
  /** False where no token and no file is set. A file that lists no tokens lets nobody in. */
  needsToken: boolean;
  grantFor(token: string): Grant | undefined;
  /** Why the file, as it is now, is not the one in force. */
  readonly lastError: CatalogError | undefined;
  close(): void;
}

interface Reading {
  footprint: Footprint;
  result: Grant[] | CatalogError;
}

const LOOK_EVERY_MS = 250;

/** Throws a `CatalogError` if the file has a fault now. A later fault leaves the last good tokens in force. */
export function openAccess({ token, readToken, access: file, onAccess }: AccessOptions): Access {
  const fixed: Grant[] = [];
  if (token) fixed.push({ name: "PROMPTGATE_TOKEN", sha256: sha256Of(token), can: PERMISSIONS });
  if (readToken) fixed.push({ name: "PROMPTGATE_READ_TOKEN", sha256: sha256Of(readToken), can: ["read"] });
  let grantFor = indexGrants(fixed);
  let lastError: CatalogError | undefined;

  function accept(result: Reading["result"]): void {
    lastError = result instanceof CatalogError ? result : undefined;
    if (!(result instanceof CatalogError)) grantFor = indexGrants([...fixed, ...result]);
    onAccess?.(result instanceof CatalogError ? result : { tokens: result.length });
  }

  /** A reading counts once the file has stayed as it was until the next look, so that none is taken half written. */
  function follow(path: string): NodeJS.Timeout {
    let reading = read(path, fixed);
    if (reading.result instanceof CatalogError) throw reading.result;
    accept(reading.result);
    let accepted = reading;
    return setInterval(() => {
      if (finish(isStale(reading.footprint))) reading = read(path, fixed);
      else if (reading !== accepted) {
        accepted = reading;
        accept(reading.result);
      }
    }, LOOK_EVERY_MS).unref();
  }

  const timer = file === undefined ? undefined : follow(file);
  return {
    needsToken: Boolean(token) || file !== undefined,
    grantFor: (given) => grantFor(given),
    get lastError() {
      return lastError;
    },
    close: () => clearInterval(timer),
  };
}

function read(file: string, fixed: readonly Grant[]): Reading {
  const footprint = createFootprint();
  try {
    return { footprint, result: readAccessFile(footprint, file, fixed).map(grantOf) };
  } catch (error) {
    // Whatever is wrong with a file, such as nesting too deep to parse, must not end a running service.
    return {
      footprint,
      result: error instanceof CatalogError ? error : fault(file, 1, `could not be loaded: ${error}`),
    };
  }
}
