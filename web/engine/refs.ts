/** Unique across pages, since refs are saved. */
export const newRef = (): string => crypto.getRandomValues(new BigUint64Array(1))[0]?.toString(36) ?? "";
