/** What of an event log's text is kept. Its settings, paths and commands may hold credentials. */

const NEEDED_SETTING =
  /^spark\.sql\.(autoBroadcastJoinThreshold|adaptive\.(autoBroadcastJoinThreshold|forceOptimizeSkewedJoin|skewJoin\.\w+))$/;

export function neededSettings(settings: Record<string, unknown> = {}): Record<string, string> {
  const kept = Object.entries(settings).filter(([name]) => NEEDED_SETTING.test(name));
  return Object.fromEntries(kept.map(([name, value]) => [name, String(value)]));
}

const PATH = /\b[a-z][a-z\d+]*:(?:[a-z\d]+:)*\/[^\s,\]'"`)]*|(?<=[\s['"`(]|^)\/[\w.-]+\/[^\s,\]'"`)]*/gi;

/** Gives a function that leaves of each path its last name, after a number that tells its folder from others. */
export function pathHider(): (text: string) => string {
  const folders = new Map<string, number>();
  return (text) =>
    text.replace(PATH, (path) => {
      const [address = ""] = path.split(/[?;]/);
      // The first part is the scheme, and the next a host or a bucket, with any password.
      const parts = address.replace(/^.*@|^[^/]*\/\/[^/]*/, "").split("/");
      const name = parts.findLast((part) => part && !/[=*:]/.test(part)) ?? "";
      if (!folders.has(path)) folders.set(path, folders.size + 1);
      return `path=${folders.get(path)}/${path.endsWith("...") ? "..." : name}`;
    });
}

/** The line of a command has its options, such as a database's password. */
export const isCommand = (name: string): boolean =>
  /^(Execute|Atomic|Create|Replace|Append|Overwrite|Write|CommandResult)/.test(name);

/** A description may be a statement, whose quoted values are not needed to tell it from others. */
export const withoutValues = (description: string): string => description.replace(/(['"]).*?(\1|$)/gs, "'…'");
