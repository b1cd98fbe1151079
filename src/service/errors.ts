/** The library's errors, for code that must tell them apart without loading the rest of it. */
export { CatalogError, type Fault } from "../catalog/fault.ts";
export { PromptgateError } from "../contract/error.ts";
